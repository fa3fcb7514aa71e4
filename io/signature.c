#include "io/signature.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const tt_signature signatures[] = {
    {"\x1f\x8b", "is compressed with gzip; unpack it", "zcat"},
    {"\xfd\x37zXZ", "is compressed with xz; unpack it", "xzcat"},
    {"BZh", "is compressed with bzip2; unpack it", "bzcat"},
    {"\x28\xb5\x2f\xfd", "is compressed with zstd; unpack it", "zstdcat"},
    {"\x04\x22\x4d\x18", "is compressed with lz4; unpack it", "lz4cat"},
    {"7z\xbc\xaf", "is compressed, as a 7z archive; unpack it", "7z x -so"},
    {"PK\x03\x04", "is a compressed zip archive or a spreadsheet; unzip it, or save it as CSV",
     NULL},
    {"\xd0\xcf\x11\xe0", "is a spreadsheet; save the table as CSV", NULL},
    {"\xff\xfe", "is UTF-16 text; save it as UTF-8", NULL},
    {"\xfe\xff", "is UTF-16 text; save it as UTF-8", NULL},
    {"\x89HDF", "is HDF5, which must be a file named .h5, not text or a pipe", NULL}};

const tt_signature *tt_signature_of(const char *start, size_t size)
{
    for (size_t kind = 0; kind < sizeof signatures / sizeof *signatures; kind++) {
        const size_t length = strlen(signatures[kind].start);
        if (size >= length && memcmp(start, signatures[kind].start, length) == 0) {
            return &signatures[kind];
        }
    }
    /* The zero byte belongs to it, as a title may start with the word. */
    static const tt_signature root = {"root", "is a ROOT file; have Geant4 write the ntuple as CSV",
                                      NULL};
    return size > 4 && memcmp(start, root.start, 5) == 0 ? &root : NULL;
}

const char *tt_compression_of(const char *path)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    if (file == NULL) {
        return NULL;
    }
    char start[8];
    const tt_signature *signature = tt_signature_of(start, fread(start, 1, sizeof start, file));
    fclose(file);
    return signature != NULL && signature->cat != NULL ? signature->complaint : NULL;
}
