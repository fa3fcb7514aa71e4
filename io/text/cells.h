/* Splitting a line into cells, without a copy. */
#ifndef TT_IO_TEXT_CELLS_H
#define TT_IO_TEXT_CELLS_H

#include "io/text/lines.h"

#include <endian.h>
#include <string.h>

typedef struct tt_cells {
    const char *next; /* NULL after the last cell */
    const char *end;
    char separator; /* a space stands for any run of spaces and tabs */
    bool unclosed;  /* a quote ran to the end of the line */
} tt_cells;

static inline bool tt_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Eight at a time, since padding varies too much for a branch on each space. */
static inline const char *tt_skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ') {
        uint64_t bytes = 0;
        if (end - at >= 8) {
            memcpy(&bytes, at, sizeof bytes);
            bytes = le64toh(bytes) ^ ' ' * (UINT64_MAX / 0xff);
            at += bytes != 0 ? __builtin_ctzll(bytes) / 8 : 8;
        } else {
            at++;
        }
    }
    return at;
}

static inline tt_span tt_span_of(const char *text)
{
    const tt_span span = {text, text + strlen(text)};
    return span;
}

static inline tt_cells tt_cells_of(tt_span line, char separator)
{
    const tt_cells cells = {line.start, line.end, separator, false};
    return cells;
}

/* Leaves out the blanks at both ends. */
tt_span tt_trim(tt_span text);
/* Takes the next cell, less the blanks and quotes around it. False if there is none. */
bool tt_cells_next(tt_cells *cells, tt_span *cell);
/* Whether a cell is `name`, in any letter case, with a space or an underscore alike. */
bool tt_cell_is(tt_span cell, const char *name);

#endif
