#include "io/text/ntuple.h"

#include "io/core.h"
#include "io/text/cells.h"
#include "io/text/number.h"

#include <ctype.h>
#include <stdlib.h>

/* Tells a declaration from a remark such as "#column 1 is x". */
static bool is_type(tt_span word)
{
    static const char *const stems[] = {"double", "float", "int",  "string", "char",
                                        "short",  "long",  "bool", "byte",   "vector"};
    for (size_t index = 0; index < sizeof stems / sizeof *stems; index++) {
        if (memmem(word.start, word.end - word.start, stems[index], strlen(stems[index])) != NULL) {
            return true;
        }
    }
    return false;
}

static tt_status add_column(tt_table *table, const tt_line *line, tt_span name, tt_error *error)
{
    if (table->column_count == TT_MAX_TABLE_COLUMNS) {
        return TT_TABLE_FAIL(table, line->number, error, "past the limit of %d columns",
                             TT_MAX_TABLE_COLUMNS);
    }
    if (table->column_count == 0) {
        table->is_ntuple = true;
        table->header_line = line->number;
        table->header = strndup(line->text.start, line->text.end - line->text.start);
    }
    char *copy = table->names[table->column_count++] = strndup(name.start, name.end - name.start);
    return copy != NULL && table->header != NULL ? TT_OK : TT_OUT_OF_MEMORY(error);
}

/* A line of the header, less the quotes and empty cells that a spreadsheet adds. */
typedef struct declaration {
    tt_span key, value, rest;
} declaration;

static declaration read_declaration(tt_span line)
{
    line.start += line.start < line.end && *line.start == '"';
    while (line.end > line.start && strchr(" \t,;\"", line.end[-1]) != NULL) {
        line.end--;
    }
    const tt_span none = {line.end, line.end};
    declaration parts = {none, none, none};
    tt_cells words = tt_cells_of(line, ' ');
    if (tt_cells_next(&words, &parts.key) && tt_cells_next(&words, &parts.value) &&
        words.next != NULL) {
        parts.rest = tt_trim((tt_span){words.next, words.end});
    }
    return parts;
}

static bool is_column(const declaration *parts)
{
    return tt_cell_is(parts->key, "#column") && is_type(parts->value) &&
           parts->rest.start < parts->rest.end;
}

tt_status tt_table_read_ntuple(tt_table *table, int64_t title_lines, tt_error *error)
{
    table->separator = ',';
    tt_lines ahead = table->lines;
    while (ahead.unread.start < ahead.unread.end) {
        tt_line line;
        TT_TRY(tt_lines_next(&ahead, &line, error));
        const declaration parts = read_declaration(line.text);
        const bool is_text = parts.key.start < parts.key.end && *parts.key.start != '#';
        if (is_text && (table->is_ntuple || line.number > title_lines)) {
            break;
        }
        double code;
        if (tt_cell_is(parts.key, "#separator") &&
            tt_number_read(parts.value.start, parts.value.end, '.', &code) &&
            tt_is_whole(code, '\t', '~') && !isalnum((int)code)) {
            table->separator = (char)code;
        } else if (is_column(&parts)) {
            TT_TRY(add_column(table, &line, parts.rest, error));
            table->lines = ahead;
        }
    }
    return TT_OK;
}

bool tt_is_ntuple_title(tt_span line)
{
    return tt_cell_is(read_declaration(line).key, "#title");
}

tt_status tt_ntuple_check_comment(tt_table *table, const tt_line *line, tt_error *error)
{
    const declaration parts = read_declaration(line->text);
    if (!is_column(&parts)) {
        return TT_OK;
    }
    const char *name = table->names[table->declared++ % table->column_count];
    return tt_cell_is(parts.rest, name)
               ? TT_OK
               : TT_TABLE_FAIL(table, line->number, error,
                               "another ntuple starts, with another column in the place of "
                               "\"%.40s\"; give joined files separately",
                               name);
}
