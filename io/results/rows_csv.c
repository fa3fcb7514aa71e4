/* The rows of a CSV result, also after a spreadsheet or a script has saved it again. */
#include "io/core.h"
#include "io/results/rows.h"
#include "io/results/writers.h"
#include "io/text/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a header is known by. The first are the indices that every result has. */
static const char *const place_names[] = {"i", "j",      "k",          "group",       "x", "y",
                                          "z", "volume", "energy_low", "energy_high", NULL};

typedef struct csv_reader {
    tt_table *table;
    int position;
} csv_reader;

static tt_status check_row(const tt_rows *rows, const tt_table *table, int64_t line,
                           tt_error *error)
{
    for (int column = 0; column < table->column_count; column++) {
        const int slot = table->slots[column];
        const bool is_deviation =
            slot >= TT_ROW_SCORES && slot < TT_ROW_CORNERS && (slot - TT_ROW_SCORES) % 2 == 1;
        if (slot < 0 || is_deviation) {
            continue;
        }
        const double value = rows->row[slot];
        if (!isfinite(value)) {
            return TT_TABLE_FAIL(table, line, error, "%s needs a finite number",
                                 table->names[column]);
        }
        if (slot < TT_INDICES &&
            (value < 0 || value >= TT_MAX_TETRAHEDRA || value != floor(value))) {
            return TT_TABLE_FAIL(table, line, error, "%s is %g, which is no index of a bin",
                                 table->names[column], value);
        }
    }
    return TT_OK;
}

static tt_status next_row(tt_rows *rows, tt_error *error)
{
    csv_reader *reader = rows->reader;
    tt_table *table = reader->table;
    if (reader->position == table->row_count) {
        TT_TRY(tt_table_read_rows(table, error));
        reader->position = 0;
    }
    rows->ended = table->row_count == 0;
    if (rows->ended) {
        return TT_OK;
    }
    const tt_line *line = &table->rows[reader->position++];
    TT_TRY(tt_table_parse(table, line, rows->row, error));
    for (int a = 0; a < 3; a++) {
        if (rows->kind == TT_CARTESIAN || (rows->kind == TT_CYLINDRICAL && a == 2)) {
            rows->row[TT_ROW_MIDDLE + a] = rows->row[TT_ROW_CENTRE + a];
        }
    }
    rows->row[tt_row_bounds(TT_MATERIAL_BIN) + 1] = rows->row[tt_row_bounds(TT_MATERIAL_BIN)];
    if (rows->kind == TT_TETRAHEDRAL) {
        tt_row_enclose(rows->row, &rows->row[TT_ROW_CORNERS]);
    }
    TT_TRY(check_row(rows, table, line->number, error));
    const double rate = rows->row[TT_ROW_RATE];
    if (rate <= 0 || (rows->source_rate > 0 && rate != rows->source_rate)) {
        return TT_TABLE_FAIL(table, line->number, error,
                             "source_rate must be above 0, and the same in every row");
    }
    rows->source_rate = isnan(rate) ? 0 : rate;
    return TT_OK;
}

static void release(void *opaque)
{
    csv_reader *reader = opaque;
    tt_table_close(reader->table);
    free(reader);
}

/* The column whose name is the two parts joined, or -1. */
static int find_joined(const tt_table *table, const char *start, const char *end)
{
    char *name = NULL;
    if (asprintf(&name, "%s%s", start, end) < 0) {
        return -1;
    }
    const int column = tt_table_find(table, name);
    free(name);
    return column;
}

static tt_status bind_if_present(tt_table *table, const char *name, int slot, tt_error *error)
{
    return name && tt_table_find(table, name) >= 0 ? tt_table_bind(table, name, slot, error)
                                                   : TT_OK;
}

static tt_status bind_places(tt_table *table, tt_error *error)
{
    for (int slot = 0; slot <= TT_GROUP; slot++) {
        TT_TRY(tt_table_bind(table, place_names[slot], slot, error));
    }
    for (int a = 0; a < 3; a++) {
        TT_TRY(
            bind_if_present(table, tt_coordinate_name(TT_CARTESIAN, a), TT_ROW_CENTRE + a, error));
    }
    return bind_if_present(table, "volume", TT_ROW_VOLUME, error);
}

/* Every result has a group. Other filters show by their index, unless a response has that name. */
static tt_status bind_filters(tt_rows *rows, tt_table *table, tt_error *error)
{
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        const tt_filter_names *names = tt_filter_names_of(a);
        const char *sign = a == TT_GROUP ? names->bounds[0] : names->index;
        rows->has[a] = tt_table_find(table, sign) >= 0 && find_joined(table, sign, "_sd") < 0;
        if (a != TT_GROUP && rows->has[a]) {
            TT_TRY(tt_table_bind(table, names->index, a, error));
        }
        for (int side = 0; side < 2 && rows->has[a]; side++) {
            TT_TRY(bind_if_present(table, names->bounds[side], tt_row_bounds(a) + side, error));
        }
    }
    return TT_OK;
}

/* The columns of the widths tell the kind of mesh. */
static void bind_coordinates(tt_rows *rows, tt_table *table)
{
    for (tt_mesh_kind kind = TT_CARTESIAN; kind <= TT_SPHERICAL && !rows->kind_known; kind++) {
        int middle[3];
        int width[3];
        rows->kind_known = true;
        for (int a = 0; a < 3; a++) {
            middle[a] = tt_table_find(table, tt_coordinate_name(kind, a));
            width[a] = find_joined(table, "d", tt_coordinate_name(kind, a));
            rows->kind_known &= middle[a] >= 0 && width[a] >= 0;
        }
        for (int a = 0; a < 3 && rows->kind_known; a++) {
            rows->kind = kind;
            table->slots[width[a]] = TT_ROW_WIDTH + a;
            if (table->slots[middle[a]] < 0) {
                table->slots[middle[a]] = TT_ROW_MIDDLE + a;
            }
        }
    }
}

/* Tetrahedra have corners in place of widths. */
static void bind_corners(tt_rows *rows, tt_table *table)
{
    for (int n = 0; n < TT_CORNER_VALUES; n++) {
        if (rows->kind_known || tt_table_find(table, tt_corner_names[n]) < 0) {
            return;
        }
    }
    for (int n = 0; n < TT_CORNER_VALUES; n++) {
        table->slots[tt_table_find(table, tt_corner_names[n])] = TT_ROW_CORNERS + n;
    }
    rows->kind_known = true;
    rows->kind = TT_TETRAHEDRAL;
}

/* A response is a column with a deviation. Any other column is the user's own. */
static tt_status bind_quantities(tt_rows *rows, tt_table *table, tt_error *error)
{
    for (int column = 0; column < table->column_count; column++) {
        const char *name = table->names[column];
        const int deviation = find_joined(table, name, "_sd");
        const bool fixed = column == tt_table_find(table, "track_length") ||
                           column == tt_table_find(table, "flux");
        if (table->slots[column] >= 0 || (deviation < 0 && !fixed)) {
            continue;
        }
        if (rows->quantity_count == TT_MAX_QUANTITIES) {
            return TT_TABLE_FAIL(table, table->header_line, error, "more than %d responses",
                                 TT_MAX_RESPONSES);
        }
        const int slot = TT_ROW_SCORES + 2 * rows->quantity_count;
        TT_TRY(tt_table_bind(table, name, slot, error));
        if (deviation >= 0) {
            table->slots[deviation] = slot + 1;
        }
        rows->names[rows->quantity_count++] = name + (name[0] == '\'' && tt_is_formula(name));
    }
    return rows->quantity_count > 0 ? TT_OK : tt_table_bind(table, "flux", TT_ROW_SCORES, error);
}

tt_status tt_rows_open_csv(tt_rows *rows, tt_error *error)
{
    csv_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return TT_OUT_OF_MEMORY(error);
    }
    rows->reader = reader;
    rows->next = next_row;
    rows->release = release;
    TT_TRY(tt_table_open(rows->path, place_names, &reader->table, error));
    tt_table *table = reader->table;
    table->empty_is_nan = true;
    TT_TRY(bind_places(table, error));
    TT_TRY(bind_filters(rows, table, error));
    /* A response by that name has a deviation. */
    if (tt_table_find(table, "source_rate") >= 0 && tt_table_find(table, "source_rate_sd") < 0) {
        TT_TRY(tt_table_bind(table, "source_rate", TT_ROW_RATE, error));
    }
    bind_coordinates(rows, table);
    bind_corners(rows, table);
    return bind_quantities(rows, table, error);
}
