/* A table of numbers in a text file, however people saved it (see docs/tracks.md). It streams:
 *
 *     tt_table_open, then tt_table_bind for each column wanted;
 *     tt_table_read_rows until row_count is 0, and tt_table_parse on each row. */
#ifndef TT_IO_TEXT_TABLE_H
#define TT_IO_TEXT_TABLE_H

#include "io/text/units.h"

enum { TT_MAX_TABLE_COLUMNS = 1024 };

typedef struct tt_table {
    tt_lines lines;
    char separator, decimal_mark;
    char *header;        /* the header's text; NULL if the table has none */
    int64_t header_line; /* or that of the first row */
    bool is_ntuple;      /* Geant4 wrote it; `header` is then the line of the first column */
    int64_t declared;    /* columns of the ntuple's further headers, in files that were joined */
    int64_t units_line;  /* a title or comment with a row of units, not all cm and eV; else 0 */
    const tt_unit *mentioned[TT_DIMENSIONS]; /* by another title or comment; NULL if none */
    int column_count;
    char *names[TT_MAX_TABLE_COLUMNS]; /* as written; NULL without a header */
    int slots[TT_MAX_TABLE_COLUMNS];   /* where tt_table_parse puts each column; -1: nowhere */
    bool empty_is_nan;                 /* set this to accept empty cells */
    int row_count;
    tt_line rows[TT_BLOCK_ROWS];
} tt_table;

/* The header is the line near the top with most of `known_names`, which end with NULL; a unit
 * may follow each. With none of them, it is a line with a word for each column.
 * The path ("-": standard input) must outlive the table. */
tt_status tt_table_open(const char *path, const char *const *known_names, tt_table **table,
                        tt_error *error);
void tt_table_close(tt_table *table);
/* The column with this name in any letter case, or -1. */
int tt_table_find(const tt_table *table, const char *name);
/* Sends the named column to values[slot]. Fails if it is missing or doubled. */
tt_status tt_table_bind(tt_table *table, const char *name, int slot, tt_error *error);
/* Replaces `rows` with the next ones, less blank rows and comments. None marks the end. */
tt_status tt_table_read_rows(tt_table *table, tt_error *error);
/* Checks a row's shape and reads its bound columns. Safe on several threads. */
tt_status tt_table_parse(const tt_table *table, const tt_line *row, double *values,
                         tt_error *error);
/* The same, with NaN for an empty cell. */
tt_status tt_table_parse_blanks(const tt_table *table, const tt_line *row, double *values,
                                tt_error *error);
/* The text of one cell; empty if the row is too short. */
tt_span tt_table_cell(const tt_table *table, const tt_line *row, int column);
/* Reads one cell, and checks nothing else. False if it is no number. */
bool tt_table_peek(const tt_table *table, const tt_line *row, int column, double *value);

/* Fails as bad input, with the file and line before the message. */
#define TT_TABLE_FAIL(table, line, error, ...)                                                     \
    (tt_table_describe((table), (line), (error), __VA_ARGS__), TT_BAD_INPUT)
void tt_table_describe(const tt_table *table, int64_t line, tt_error *error, const char *format,
                       ...) __attribute__((format(printf, 4, 5)));

#endif
