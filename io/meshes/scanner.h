/* Words and numbers, as text or binary, from a mesh file that is mapped into memory. */
#ifndef TT_IO_MESHES_SCANNER_H
#define TT_IO_MESHES_SCANNER_H

#include "io/core.h"
#include "io/text/lines.h"

/* Zeros follow the file's bytes, and may be written to. */
enum { TT_SCANNER_PADDING = 1 << 14 };

typedef struct tt_scanner {
    const char *path;
    char *start, *end;
    const char *at;
    const char *item; /* the start of what was read last, for messages */
    bool is_binary;   /* numbers are, apart from those of the tt_scan_text calls */
    bool is_big_endian;
} tt_scanner;

/* The path must outlive the scanner. Close it whatever happens. */
tt_status tt_scanner_open(tt_scanner *file, const char *path, tt_error *error);
void tt_scanner_close(tt_scanner *file);

/* Refuses the file, and names the line or byte of the last item. */
void tt_scan_describe_fault(const tt_scanner *file, tt_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define TT_SCAN_FAIL(file, error, ...)                                                             \
    (tt_scan_describe_fault((file), (error), __VA_ARGS__), TT_BAD_INPUT)
/* Refuses the last item, or the end of the file, in the place of `wanted`. */
void tt_scan_describe_surprise(const tt_scanner *file, const char *wanted, tt_error *error);
#define TT_SCAN_EXPECTED(file, wanted, error)                                                      \
    (tt_scan_describe_surprise((file), (wanted), (error)), TT_BAD_INPUT)

/* Empty at the end of the file. */
tt_span tt_scan_word(tt_scanner *file);
/* In any letter case. */
bool tt_word_is(tt_span word, const char *text);
tt_status tt_scan_keyword(tt_scanner *file, const char *keyword, tt_error *error);
/* Passes the end of a line that has nothing left. */
tt_status tt_scan_line_end(tt_scanner *file, tt_error *error);
void tt_scan_skip_line(tt_scanner *file);
/* Moves to the next line that starts with these two texts joined. False if there is none. */
bool tt_scan_find_line(tt_scanner *file, const char *prefix, tt_span name);

/* `what` is for messages. `bytes`, 4 or 8, is the size of a binary number. */
tt_status tt_scan_text_integer(tt_scanner *file, const char *what, int64_t *value, tt_error *error);
tt_status tt_scan_integer(tt_scanner *file, int bytes, const char *what, int64_t *value,
                          tt_error *error);
tt_status tt_scan_coordinates(tt_scanner *file, int bytes, int count, double *values,
                              tt_error *error);
/* Refuses a count of things, each of so many numbers, that the rest of the file cannot hold. */
tt_status tt_scan_check_count(const tt_scanner *file, int64_t count, int numbers,
                              const char *things, tt_error *error);

#endif
