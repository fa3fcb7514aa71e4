/* A text file or pipe, read a block of whole lines at a time. */
#ifndef TT_IO_TEXT_LINES_H
#define TT_IO_TEXT_LINES_H

#include "tracktally.h"

#include <stdio.h>

/* A fuzzer's inputs are small, and must still meet the ends of blocks. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { TT_MAX_LINE_BYTES = 1 << 8, TT_BLOCK_BYTES = 1 << 9, TT_BLOCK_ROWS = 1 << 2 };
#else
enum { TT_MAX_LINE_BYTES = 1 << 16, TT_BLOCK_BYTES = 1 << 21, TT_BLOCK_ROWS = 1 << 15 };
#endif

typedef struct tt_span {
    const char *start, *end;
} tt_span;

typedef struct tt_line {
    tt_span text;   /* without its line end */
    int64_t number; /* from 1 */
} tt_line;

typedef struct tt_lines {
    const char *name; /* for messages */
    FILE *file;
    char *block;
    size_t filled;
    tt_span unread; /* whole lines of the block; empty after a refill only at the end of the file */
    int64_t lines_read, bytes_read;
} tt_lines;

/* What messages call a path: "-" is standard input. */
const char *tt_input_name(const char *path);
/* Opens the path, which must outlive the reader, and reads the first block. Close it either way. */
tt_status tt_lines_open(tt_lines *lines, const char *path, tt_error *error);
void tt_lines_close(tt_lines *lines);
/* Replaces a block that is all read. Earlier lines become invalid. */
tt_status tt_lines_refill(tt_lines *lines, tt_error *error);
/* Takes the next line of a block that has unread ones. */
tt_status tt_lines_next(tt_lines *lines, tt_line *line, tt_error *error);

#endif
