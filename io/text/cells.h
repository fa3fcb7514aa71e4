/* Splitting a line into cells, without a copy. */
#ifndef TT_IO_TEXT_CELLS_H
#define TT_IO_TEXT_CELLS_H

#include "io/text/lines.h"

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

static inline tt_cells tt_cells_of(tt_span line, char separator)
{
    return (tt_cells){line.start, line.end, separator, false};
}

/* Takes the next cell, less the blanks and quotes around it. False if there is none. */
bool tt_cells_next(tt_cells *cells, tt_span *cell);
/* Whether a cell is `name`, in any letter case, with a space or an underscore alike. */
bool tt_cell_is(tt_span cell, const char *name);

#endif
