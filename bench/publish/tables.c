/* Reading tables, and printing them for people. */
#include "bench/publish/publish.h"
#include "core/error.h"

#include <csv.h>
#include <errno.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

static void end_cell(void *text, size_t length, void *rows)
{
    table_add_cell(rows, text ? text : "", length);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    table *rows = context;
    rows->columns = rows->columns > 0 ? rows->columns : rows->count;
    rows->broken |= rows->columns == 0 || rows->count % rows->columns != 0;
}

tt_status table_load(table *rows, const char *folder, const char *name, tt_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.csv", folder, name);
    *rows = (table){0};
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return errno == ENOENT ? TT_OK
                               : TT_FAIL(error, TT_BAD_INPUT, "%s: %s", path, strerror(errno));
    }
    struct csv_parser parser;
    csv_init(&parser, 0);
    char text[4096];
    for (size_t size = 0; !rows->broken && (size = fread(text, 1, sizeof text, file)) > 0;) {
        const size_t parsed = csv_parse(&parser, text, size, end_cell, end_row, rows);
        rows->broken |= parsed != size;
    }
    csv_fini(&parser, end_cell, end_row, rows);
    csv_free(&parser);
    const bool unread = ferror(file) != 0;
    fclose(file);
    if (unread || rows->broken || rows->columns == 1 || rows->columns > MOST_COLUMNS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is not as the benchmark wrote it: commas, and as many in each row",
                       path);
    }
    return TT_OK;
}

static void print_cell(const char *text, int width, bool markdown, FILE *file)
{
    fputs(markdown ? "| " : "", file);
    for (const char *letter = text; *letter != '\0'; letter++) {
        if (markdown && strchr("|<*`[\\", *letter) != NULL) {
            fputc('\\', file);
        }
        fputc(*letter == '\n' ? ' ' : *letter, file);
    }
    fprintf(file, "%*s", width - (int)strlen(text) + (markdown ? 1 : 2), "");
}

void table_print(const table *rows, bool markdown, FILE *file)
{
    const int columns = rows->columns < MOST_COLUMNS ? rows->columns : MOST_COLUMNS;
    int widths[MOST_COLUMNS] = {0};
    for (int row = -1; row < table_rows(rows); row++) {
        for (int column = 0; column < columns; column++) {
            const int width = (int)strlen(table_cell(rows, row, column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (int row = -1; row < table_rows(rows); row++) {
        for (int column = 0; column < columns; column++) {
            print_cell(table_cell(rows, row, column), widths[column], markdown, file);
        }
        fputs(markdown ? "|\n" : "\n", file);
        for (int column = 0; column < columns && markdown && row < 0; column++) {
            fputs(column + 1 < columns ? "|---" : "|---|\n", file);
        }
    }
}
