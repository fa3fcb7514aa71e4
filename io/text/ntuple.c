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

tt_status tt_table_read_ntuple(tt_table *table, tt_error *error)
{
    table->separator = ',';
    tt_lines ahead = table->lines;
    while (ahead.unread.start < ahead.unread.end) {
        tt_line line;
        TT_TRY(tt_lines_next(&ahead, &line, error));
        tt_cells words = tt_cells_of(line.text, ' ');
        tt_span key;
        tt_span value;
        const bool blank = !tt_cells_next(&words, &key);
        if (!blank && *key.start != '#') {
            break;
        }
        if (blank || !tt_cells_next(&words, &value)) {
            continue;
        }
        double code;
        if (tt_cell_is(key, "#separator") && tt_number_read(value.start, value.end, '.', &code) &&
            tt_is_whole(code, '\t', '~') && !isalnum((int)code)) {
            table->separator = (char)code;
        } else if (tt_cell_is(key, "#column") && is_type(value) && words.next != NULL) {
            TT_TRY(add_column(table, &line, tt_trim((tt_span){words.next, words.end}), error));
            table->lines = ahead;
        }
    }
    return TT_OK;
}
