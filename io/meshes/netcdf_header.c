#include "io/meshes/netcdf_header.h"

enum { WORD = 4, LONG_WORD = 8, MAGIC_BYTES = 4 };

typedef struct header {
    tt_scanner file;
    int count_bytes, offset_bytes;
} header;

/* All is padded to whole words. */
static tt_status skip_bytes(header *walk, int64_t bytes, tt_error *error)
{
    const int64_t words = (bytes + WORD - 1) / WORD;
    TT_TRY(tt_scan_check_count(&walk->file, words, 1, "more words", error));
    walk->file.at += WORD * words;
    return TT_OK;
}

static tt_status read_count(header *walk, int64_t *count, tt_error *error)
{
    tt_scanner *file = &walk->file;
    TT_TRY(tt_scan_integer(file, walk->count_bytes, "a count", count, error));
    return *count >= 0 && *count <= file->end - file->at
               ? TT_OK
               : TT_SCAN_FAIL(file, error, "a count is too high; the file is cut short or damaged");
}

static tt_status skip_array(header *walk, int item_bytes, tt_error *error)
{
    int64_t count;
    TT_TRY(read_count(walk, &count, error));
    return skip_bytes(walk, count * item_bytes, error);
}

/* A list has a tag and a count, and each of its items starts with a name. */
static tt_status skip_list(header *walk, tt_status (*skip_rest)(header *, tt_error *),
                           tt_error *error)
{
    int64_t count;
    TT_TRY(skip_bytes(walk, WORD, error));
    TT_TRY(read_count(walk, &count, error));
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(skip_array(walk, 1, error));
        TT_TRY(skip_rest(walk, error));
    }
    return TT_OK;
}

static tt_status read_type(header *walk, int *bytes, tt_error *error)
{
    static const int bytes_of_type[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    int64_t type;
    TT_TRY(tt_scan_integer(&walk->file, WORD, "a type", &type, error));
    if (type < 1 || (size_t)type >= sizeof bytes_of_type / sizeof *bytes_of_type) {
        return TT_SCAN_FAIL(&walk->file, error, "a type of number is damaged");
    }
    *bytes = bytes_of_type[type];
    return TT_OK;
}

static tt_status skip_dimension(header *walk, tt_error *error)
{
    return skip_bytes(walk, walk->count_bytes, error);
}

static tt_status skip_attribute(header *walk, tt_error *error)
{
    int bytes;
    TT_TRY(read_type(walk, &bytes, error));
    return skip_array(walk, bytes, error);
}

static tt_status skip_variable(header *walk, tt_error *error)
{
    int bytes;
    TT_TRY(skip_array(walk, walk->count_bytes, error)); /* its dimensions */
    TT_TRY(skip_list(walk, skip_attribute, error));
    TT_TRY(read_type(walk, &bytes, error));
    return skip_bytes(walk, walk->count_bytes + walk->offset_bytes, error);
}

tt_status tt_check_netcdf_header(const tt_scanner *file, tt_error *error)
{
    const char version = file->start[MAGIC_BYTES - 1];
    header walk = {*file, version == 5 ? LONG_WORD : WORD, version == 1 ? WORD : LONG_WORD};
    walk.file.is_binary = walk.file.is_big_endian = true;
    TT_TRY(skip_bytes(&walk, MAGIC_BYTES + walk.count_bytes, error)); /* and the count of records */
    TT_TRY(skip_list(&walk, skip_dimension, error));
    TT_TRY(skip_list(&walk, skip_attribute, error));
    return skip_list(&walk, skip_variable, error);
}
