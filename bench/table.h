/* Rows of text under a header: a CSV file in memory. */
#ifndef TT_BENCH_TABLE_H
#define TT_BENCH_TABLE_H

#include "tracktally.h"

#include <stdio.h>

/* Start from zeros. A failure to add is kept in `broken`, and reported when the table is saved. */
typedef struct table {
    char **cells; /* the header, then row after row */
    int columns, count, capacity;
    bool broken;
} table;

/* Adds a row whose cells are parted by tabs; the first is the header. NaN gives an empty cell. */
void table_add(table *rows, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds one cell of `length` characters. */
void table_add_cell(table *rows, const char *text, size_t length);
void table_free(table *rows);

/* Rows below the header, which is row -1. */
int table_rows(const table *rows);
const char *table_cell(const table *rows, int row, int column);
/* A cell by its column's name; "" if there is no such row or column. */
const char *table_text(const table *rows, int row, const char *column);
/* NaN unless the cell is a number. */
double table_number(const table *rows, int row, const char *column);

void table_write_csv(const table *rows, FILE *file);

#endif
