#include "io/text/layout.h"

#include "io/core.h"
#include "io/text/cells.h"
#include "io/text/ntuple.h"
#include "io/text/number.h"
#include "io/text/titles.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TITLE_LINES = 1000,
    /* Above any header, fewer numbers than this may be a date or a run's details. */
    HEADERLESS_NUMBERS = 5,
    /* A line with fewer known names than this may be a title that uses them. */
    SURE_NAMES = 3
};

/* What a line holds when it is split at one separator. */
typedef struct census {
    char separator;
    int cells, names, numbers, words;
} census;

static bool is_number(tt_span cell, char decimal_mark)
{
    double value;
    return tt_number_read(cell.start, cell.end, decimal_mark, &value);
}

/* Between spaces, "x (mm)" is still one name. */
static bool next_name(tt_cells *cells, tt_span *name)
{
    if (!tt_cells_next(cells, name)) {
        return false;
    }
    tt_cells ahead = *cells;
    tt_span unit;
    if (cells->separator == ' ' && tt_cells_next(&ahead, &unit) && unit.start < unit.end) {
        const tt_heading parts = tt_heading_split(unit);
        if (parts.bracketed && parts.name.start == parts.name.end) {
            name->end = unit.end;
            *cells = ahead;
        }
    }
    return true;
}

static bool is_known(tt_span cell, const char *const *known_names)
{
    const tt_span bare = tt_heading_split(cell).name;
    for (const char *const *name = known_names; *name != NULL; name++) {
        if (tt_cell_is(cell, *name) || tt_cell_is(bare, *name)) {
            return true;
        }
    }
    return false;
}

static census take_census(tt_span line, char separator, const char *const *known_names)
{
    census found = {.separator = separator};
    tt_cells cells = tt_cells_of(line, separator);
    tt_span cell;
    for (int column = 1; next_name(&cells, &cell); column++) {
        found.cells = cell.start < cell.end ? column : found.cells;
        const bool number = is_number(cell, '.') || is_number(cell, ',');
        found.numbers += number;
        found.words += !number && cell.start < cell.end;
        found.names += !number && is_known(cell, known_names);
    }
    return found;
}

static census best_census(tt_span line, const char *const *known_names)
{
    census best = take_census(line, ',', known_names);
    for (const char *separator = ";\t "; *separator != '\0'; separator++) {
        const census other = take_census(line, *separator, known_names);
        if (other.names > best.names || (best.names == 0 && other.numbers > best.numbers)) {
            best = other;
        }
    }
    return best;
}

int tt_count_numbers(tt_span line)
{
    return best_census(line, (const char *[]){NULL}).numbers;
}

/* NumPy writes its header as a comment. */
static tt_span uncomment(tt_span line)
{
    while (line.start < line.end && (*line.start == '#' || *line.start == ' ')) {
        line.start++;
    }
    return line;
}

static char *copy_name(tt_span cell)
{
    char *name = strndup(cell.start, cell.end - cell.start);
    for (char *quote = name; quote != NULL && (quote = strstr(quote, "\"\"")) != NULL; quote++) {
        memmove(quote, quote + 1, strlen(quote));
    }
    return name;
}

static tt_status keep_header(tt_table *table, tt_span line, tt_error *error)
{
    table->header = strndup(line.start, line.end - line.start);
    bool copied = table->header != NULL;
    tt_cells cells = tt_cells_of(uncomment(line), table->separator);
    tt_span cell;
    for (int column = 0; column < table->column_count && next_name(&cells, &cell); column++) {
        table->names[column] = copy_name(cell);
        copied = copied && table->names[column] != NULL;
    }
    return copied ? TT_OK : TT_OUT_OF_MEMORY(error);
}

/* Finds the header, or else the first row of numbers. `shape` stays zero if there is neither. */
static tt_status find_top(tt_table *table, const char *const *known_names, tt_line *top,
                          census *shape, tt_error *error)
{
    tt_lines ahead = table->lines;
    while (ahead.unread.start < ahead.unread.end && ahead.lines_read < MAX_TITLE_LINES) {
        const tt_lines before = ahead;
        tt_line line;
        TT_TRY(tt_lines_next(&ahead, &line, error));
        const tt_span text = uncomment(line.text);
        const bool comment = memchr(line.text.start, '#', text.start - line.text.start) != NULL;
        const census found = best_census(text, known_names);
        if (!comment && found.numbers >= HEADERLESS_NUMBERS && shape->names < SURE_NAMES &&
            found.cells > shape->cells && shape->separator == ' ') {
            shape->names = 0; /* that was a title with a known word in it */
        }
        if (!comment && found.numbers >= HEADERLESS_NUMBERS && shape->names == 0) {
            *top = line;
            *shape = (census){.separator = found.separator, .cells = found.cells};
            table->lines = before;
            break;
        }
        if (!comment && found.numbers > 0 && found.names == 0 && shape->names > 0 &&
            2 * found.numbers > found.cells) {
            break;
        }
        /* A comment that merely uses a known word does not displace a header. */
        const bool displaces = !comment || *top->text.start == '#';
        if (found.names > shape->names ||
            (found.names > 0 && found.names == shape->names && found.numbers == 0 && displaces)) {
            *top = line;
            *shape = found;
            table->lines = ahead;
        }
    }
    return TT_OK;
}

/* Whether a line above rows that have no known header is one all the same. A sentence is one only
 * if it names the axes, or its words are as many as the columns of a table that spaces divide. */
static bool names_the_columns(tt_span line, const census *rows, census *header)
{
    for (const char *separator = ",;\t "; *separator != '\0'; separator++) {
        const census found = take_census(line, *separator, (const char *[]){NULL});
        const bool fits = *separator == ' ' ? (rows->separator == ' ' || rows->separator == '\t') &&
                                                  found.words == rows->cells
                                            : found.words >= rows->cells - 1;
        if ((fits && found.numbers == 0) || (*separator == ' ' && tt_lists_columns(line))) {
            *header = found;
            return true;
        }
    }
    return false;
}

static void note_units(tt_table *table, const tt_line *title)
{
    for (tt_dimension dimension = 0; dimension < TT_DIMENSIONS; dimension++) {
        const tt_unit *unit = tt_unit_mentioned(title->text, dimension);
        table->mentioned[dimension] = unit != NULL ? unit : table->mentioned[dimension];
    }
}

/* Goes through what else stands above the first row, for units and for a header of unknown names.
 * Returns whether the table has a header. */
static bool read_titles(tt_table *table, tt_lines ahead, tt_line *top, census *shape)
{
    const census rows = *shape;
    const int64_t top_line = top->number;
    bool has_header = shape->names > 0;
    tt_line line;
    while (ahead.unread.start < ahead.unread.end && ahead.lines_read < MAX_TITLE_LINES &&
           tt_lines_next(&ahead, &line, NULL) == TT_OK) {
        const tt_span text = uncomment(line.text);
        if (line.number > table->lines.lines_read && text.start < text.end &&
            memchr(line.text.start, '#', text.start - line.text.start) == NULL) {
            break;
        }
        if (line.number == top_line) {
            continue;
        }
        if (tt_is_row_of_units(text, rows.separator) && !tt_names_the_axes(text)) {
            table->units_line = line.number;
        } else if (rows.names == 0 && rows.cells > 0 && names_the_columns(text, &rows, shape)) {
            *top = line;
            has_header = true;
        } else {
            note_units(table, &line);
        }
    }
    return has_header;
}

/* The first row's, where the header's does not divide it: NumPy takes the two apart, and a
 * spreadsheet saves an ntuple with its own. */
static char find_row_separator(const tt_table *table)
{
    const char *const no_names[] = {NULL};
    tt_lines ahead = table->lines;
    tt_line line;
    while (ahead.unread.start < ahead.unread.end && tt_lines_next(&ahead, &line, NULL) == TT_OK) {
        const census best = best_census(line.text, no_names);
        if (best.numbers > 0 && *line.text.start != '#') {
            const census own = take_census(line.text, table->separator, no_names);
            const bool fits = best.cells == table->column_count && best.numbers > own.numbers;
            return (char)(fits && (own.cells == 1 || table->is_ntuple) ? best.separator
                                                                       : table->separator);
        }
    }
    return table->separator;
}

/* Like 1,234 or 1.234, where the mark may part thousands. */
static bool may_be_thousands(tt_span cell, const char *mark)
{
    const char *digits = cell.start + (*cell.start == '-');
    return cell.end - mark == 4 && mark - digits <= 3 && *digits != '0';
}

/* The first number that can be read in one way only decides. */
static char find_decimal_mark(const tt_table *table)
{
    char likely = table->separator == ';' ? ',' : '.';
    tt_lines ahead = table->lines;
    tt_line line;
    while (ahead.unread.start < ahead.unread.end && tt_lines_next(&ahead, &line, NULL) == TT_OK) {
        tt_cells cells = tt_cells_of(line.text, table->separator);
        tt_span cell;
        while (tt_cells_next(&cells, &cell) && *line.text.start != '#') {
            for (const char *mark = ".,"; *mark != '\0'; mark++) {
                const char *at = memchr(cell.start, *mark, cell.end - cell.start);
                if (at == NULL || !is_number(cell, *mark)) {
                    continue;
                }
                if (!may_be_thousands(cell, at)) {
                    return *mark;
                }
                likely = (char)(*mark == '.' ? '.' : likely);
            }
        }
    }
    return likely;
}

tt_status tt_table_find_layout(tt_table *table, const char *const *known_names, tt_error *error)
{
    tt_line top = {{"", ""}, 1};
    census shape = {.separator = ','};
    const tt_lines start = table->lines;
    TT_TRY(find_top(table, known_names, &top, &shape, error));
    if (shape.names < SURE_NAMES || tt_is_ntuple_title(top.text)) {
        const tt_lines found = table->lines;
        table->lines = start;
        TT_TRY(tt_table_read_ntuple(table, found.lines_read, error));
        if (table->is_ntuple) {
            table->separator = find_row_separator(table);
            table->decimal_mark = find_decimal_mark(table);
            return TT_OK;
        }
        table->lines = found;
    }
    const bool has_header = read_titles(table, start, &top, &shape);
    table->header_line = top.number;
    if (shape.cells > TT_MAX_TABLE_COLUMNS) {
        return TT_TABLE_FAIL(table, top.number, error, "%d columns are past the limit of %d",
                             shape.cells, TT_MAX_TABLE_COLUMNS);
    }
    table->separator = shape.separator;
    table->column_count = shape.cells;
    if (has_header) {
        TT_TRY(keep_header(table, top.text, error));
        table->separator = find_row_separator(table);
    }
    table->decimal_mark = find_decimal_mark(table);
    return TT_OK;
}
