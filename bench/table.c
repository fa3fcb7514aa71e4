#include "bench/table.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void table_add_cell(table *rows, const char *text, size_t length)
{
    if (rows->count == rows->capacity) {
        const int capacity = 2 * rows->capacity + 64;
        char **cells = reallocarray(rows->cells, capacity, sizeof *cells);
        if (cells == NULL) {
            rows->broken = true;
            return;
        }
        rows->cells = cells;
        rows->capacity = capacity;
    }
    char *cell = strndup(text, length);
    if (cell == NULL) {
        rows->broken = true;
        return;
    }
    rows->cells[rows->count++] = cell;
}

void table_add(table *rows, const char *format, ...)
{
    char *line = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    if (length < 0) {
        rows->broken = true;
        return;
    }
    const int before = rows->count;
    for (char *rest = line; rest != NULL;) {
        const char *cell = strsep(&rest, "\t");
        const bool missing = strcmp(cell, "nan") == 0 || strcmp(cell, "-nan") == 0;
        table_add_cell(rows, cell, missing ? 0 : strlen(cell));
    }
    free(line);
    if (rows->columns == 0) {
        rows->columns = rows->count;
    }
    rows->broken |= rows->count - before != rows->columns;
}

void table_free(table *rows)
{
    for (int cell = 0; cell < rows->count; cell++) {
        free(rows->cells[cell]);
    }
    free(rows->cells);
    *rows = (table){0};
}

int table_rows(const table *rows)
{
    return rows->columns > 0 ? rows->count / rows->columns - 1 : 0;
}

const char *table_cell(const table *rows, int row, int column)
{
    return rows->cells[(row + 1) * rows->columns + column];
}

const char *table_text(const table *rows, int row, const char *column)
{
    for (int n = 0; n < rows->columns && row >= 0 && row < table_rows(rows); n++) {
        if (strcmp(rows->cells[n], column) == 0) {
            return table_cell(rows, row, n);
        }
    }
    return "";
}

double table_number(const table *rows, int row, const char *column)
{
    const char *text = table_text(rows, row, column);
    char *end = NULL;
    const double value = strtod(text, &end);
    return end != text && *end == '\0' ? value : NAN;
}

static void write_cell(const char *text, FILE *file)
{
    if (strpbrk(text, ",\"\r\n") == NULL) {
        fputs(text, file);
        return;
    }
    fputc('"', file);
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            fputc('"', file);
        }
        fputc(*text, file);
    }
    fputc('"', file);
}

void table_write_csv(const table *rows, FILE *file)
{
    for (int cell = 0; cell < rows->count; cell++) {
        write_cell(rows->cells[cell], file);
        fputc((cell + 1) % rows->columns == 0 ? '\n' : ',', file);
    }
}
