/* What a file is, by its first bytes, to tell the user why it can't be read. */
#ifndef TT_IO_SIGNATURE_H
#define TT_IO_SIGNATURE_H

#include <stddef.h>

typedef struct tt_signature {
    const char *start;
    const char *complaint; /* what the file is, and the remedy: "is UTF-16 text; save it as..." */
    const char *cat;       /* the program that unpacks it to a pipe; NULL if it is not compressed */
} tt_signature;

/* NULL if the bytes may be text. */
const tt_signature *tt_signature_of(const char *start, size_t size);
/* The complaint about a regular file that is compressed; NULL for any other. */
const char *tt_compression_of(const char *path);

#endif
