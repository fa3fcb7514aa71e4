#include "io/text/table.h"

#include "io/core.h"
#include "io/text/cells.h"
#include "io/text/layout.h"
#include "io/text/ntuple.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 40 };

void tt_table_describe(const tt_table *table, int64_t line, tt_error *error, const char *format,
                       ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* The cause quotes the file, whose control characters must not reach a terminal. */
    for (char *at = cause; *at != '\0'; at++) {
        *at = (char)((unsigned char)*at < ' ' ? '?' : *at);
    }
    tt_describe_error(error, TT_BAD_INPUT, "%s, line %" PRId64 ": %s", table->lines.name, line,
                      cause);
}

tt_status tt_table_open(const char *path, const char *const *known_names, tt_table **table,
                        tt_error *error)
{
    *table = calloc(1, sizeof **table);
    if (*table == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    memset((*table)->slots, -1, sizeof(*table)->slots);
    tt_status status = tt_lines_open(&(*table)->lines, path, error);
    if (status == TT_OK) {
        status = tt_table_find_layout(*table, known_names, error);
    }
    if (status != TT_OK) {
        tt_table_close(*table);
        *table = NULL;
    }
    return status;
}

void tt_table_close(tt_table *table)
{
    if (table == NULL) {
        return;
    }
    for (int column = 0; column < table->column_count; column++) {
        free(table->names[column]);
    }
    free(table->header);
    tt_lines_close(&table->lines);
    free(table);
}

static int find_from(const tt_table *table, const char *name, int first)
{
    for (int column = first; column < table->column_count; column++) {
        const char *own = table->names[column];
        if (own != NULL && tt_cell_is(tt_span_of(own), name)) {
            return column;
        }
    }
    return -1;
}

int tt_table_find(const tt_table *table, const char *name)
{
    return find_from(table, name, 0);
}

tt_status tt_table_bind(tt_table *table, const char *name, int slot, tt_error *error)
{
    const int column = tt_table_find(table, name);
    if (table->header == NULL) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "found no header that names a column \"%s\"", name);
    }
    if (column < 0) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "the header has no column \"%s\"; it reads: %.200s", name,
                             table->header);
    }
    const int twin = find_from(table, name, column + 1);
    if (twin >= 0) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "columns %d and %d are both named \"%s\"; remove or rename one",
                             column + 1, twin + 1, name);
    }
    table->slots[column] = slot;
    return TT_OK;
}

static bool is_header(const tt_table *table, tt_span line)
{
    if (line.end - line.start >= 3 && memcmp(line.start, "\xef\xbb\xbf", 3) == 0) {
        line.start += 3;
    }
    return table->header != NULL && !table->is_ntuple && tt_cell_is(line, table->header);
}

/* #N/A, #DIV/0! and #NAME? look like comments, but stand in a row of data. */
static bool is_spreadsheet_error(const tt_table *table, tt_span line)
{
    tt_cells cells = tt_cells_of(line, table->separator);
    tt_span cell;
    return tt_cells_next(&cells, &cell) && cell.end - cell.start > 3 &&
           memchr(cell.start, ' ', cell.end - cell.start) == NULL &&
           (tt_cell_is(cell, "#N/A") || cell.end[-1] == '!' || cell.end[-1] == '?');
}

static bool is_row(const tt_table *table, tt_span line)
{
    const char *at = tt_skip_spaces(line.start, line.end);
    while (at < line.end && tt_is_blank(*at)) {
        at++;
    }
    if (at < line.end && *at == '#') {
        return is_header(table, line) || is_spreadsheet_error(table, line);
    }
    while (at < line.end && (tt_is_blank(*at) || *at == table->separator || *at == '"')) {
        at++;
    }
    return at < line.end;
}

tt_status tt_table_read_rows(tt_table *table, tt_error *error)
{
    const tt_span *unread = &table->lines.unread;
    table->row_count = 0;
    while (table->row_count == 0) {
        if (unread->start == unread->end) {
            TT_TRY(tt_lines_refill(&table->lines, error));
        }
        if (unread->start == unread->end) {
            break;
        }
        while (unread->start < unread->end && table->row_count < TT_BLOCK_ROWS) {
            tt_line *row = &table->rows[table->row_count];
            TT_TRY(tt_lines_next(&table->lines, row, error));
            if (is_row(table, row->text)) {
                table->row_count++;
            } else if (table->is_ntuple) {
                TT_TRY(tt_ntuple_check_comment(table, row, error));
            }
        }
    }
    return TT_OK;
}

static const char *remedy(const tt_table *table, const tt_line *row, tt_span cell)
{
    const bool points = table->decimal_mark == '.';
    if (memchr(cell.start, points ? ',' : '.', cell.end - cell.start) != NULL) {
        return points ? "keep to decimal points, with no thousands separators"
                      : "keep to decimal commas, with no thousands separators";
    }
    return row->number == table->header_line + 1 && table->header != NULL
               ? "write it plainly, or remove the row if it holds units"
               : "write it plainly, or start the row with # if it is a note";
}

static tt_status fail_cell(const tt_table *table, const tt_line *row, int column, tt_span cell,
                           tt_error *error)
{
    if (is_header(table, row->text)) {
        return TT_TABLE_FAIL(table, row->number, error,
                             "the header appears again; give joined files separately");
    }
    char label[SHOWN_BYTES + 32];
    snprintf(label, sizeof label, table->header != NULL ? "column %d (%.40s)" : "column %d",
             column + 1, table->names[column]);
    const ptrdiff_t size = cell.end - cell.start;
    if (size == 0) {
        return TT_TABLE_FAIL(table, row->number, error, "%s is empty; it needs a number", label);
    }
    ptrdiff_t shown = size < SHOWN_BYTES ? size : SHOWN_BYTES;
    while (shown > 0 && shown < size && (cell.start[shown] & 0xc0) == 0x80) {
        shown--; /* to the start of a UTF-8 character */
    }
    return TT_TABLE_FAIL(table, row->number, error, "%s holds \"%.*s\", which is not a number; %s",
                         label, (int)shown, cell.start, remedy(table, row, cell));
}

static tt_status check_row_end(const tt_table *table, const tt_line *row, tt_cells *cells,
                               tt_error *error)
{
    tt_span cell;
    while (tt_cells_next(cells, &cell)) {
        if (cell.start < cell.end) {
            return TT_TABLE_FAIL(table, row->number, error,
                                 "more than the table's %d columns; look for a stray separator, a "
                                 "decimal comma or a missing line end",
                                 table->column_count);
        }
    }
    return TT_OK;
}

static tt_status parse(const tt_table *table, const tt_line *row, bool empty_is_nan, double *values,
                       tt_error *error)
{
    tt_cells cells = tt_cells_of(row->text, table->separator);
    for (int column = 0; column < table->column_count; column++) {
        column += tt_number_cells(&cells, table->decimal_mark, &table->slots[column],
                                  table->column_count - column, values);
        if (column == table->column_count) {
            break;
        }
        double *value = table->slots[column] < 0 ? NULL : &values[table->slots[column]];
        tt_span cell;
        if (!tt_cells_next(&cells, &cell)) {
            return TT_TABLE_FAIL(table, row->number, error,
                                 "the row is cut short, with %d of %d columns", column,
                                 table->column_count);
        }
        if (cells.unclosed) {
            return TT_TABLE_FAIL(table, row->number, error,
                                 "the quote in column %d is not closed; a cell can't span lines",
                                 column + 1);
        }
        if (value != NULL && cell.start == cell.end && empty_is_nan) {
            *value = NAN;
        } else if (value != NULL &&
                   !tt_number_read(cell.start, cell.end, table->decimal_mark, value)) {
            return fail_cell(table, row, column, cell, error);
        }
    }
    return cells.next == NULL ? TT_OK : check_row_end(table, row, &cells, error);
}

tt_status tt_table_parse(const tt_table *table, const tt_line *row, double *values, tt_error *error)
{
    return parse(table, row, table->empty_is_nan, values, error);
}

tt_status tt_table_parse_blanks(const tt_table *table, const tt_line *row, double *values,
                                tt_error *error)
{
    return parse(table, row, true, values, error);
}

tt_span tt_table_cell(const tt_table *table, const tt_line *row, int column)
{
    tt_cells cells = tt_cells_of(row->text, table->separator);
    tt_span cell = row->text;
    for (int taken = 0; taken <= column; taken++) {
        if (!tt_cells_next(&cells, &cell)) {
            return tt_span_of("");
        }
    }
    return cell;
}

bool tt_table_peek(const tt_table *table, const tt_line *row, int column, double *value)
{
    tt_cells cells = tt_cells_of(row->text, table->separator);
    tt_span cell;
    for (int skipped = 0; skipped < column; skipped++) {
        tt_cells_next(&cells, &cell);
    }
    return tt_number_cells(&cells, table->decimal_mark, &(int){0}, 1, value) == 1 ||
           (tt_cells_next(&cells, &cell) &&
            tt_number_read(cell.start, cell.end, table->decimal_mark, value));
}
