/* Tracks as text: a table with a header, or the eight bare columns of event_history.txt. */
#include "io/core.h"
#include "io/text/number.h"
#include "io/text/table.h"
#include "io/tracks/columns.h"
#include "io/tracks/particles.h"
#include "io/tracks/row_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BARE_COLUMNS = 8, ROWS_PER_TASK = 256 };

typedef struct text_tracks {
    tt_row_file base;
    tt_table *table;
    int history_column;
    int64_t started; /* histories so far, where the file does not number them */
} text_tracks;

/* A step of no length may leave the cells of its direction empty. */
static bool reads_as_at_rest(const text_tracks *tracks, int32_t row, double *values)
{
    const tt_table *table = tracks->table;
    bool at_rest = !tracks->base.choice.ends &&
                   tt_table_parse_blanks(table, &table->rows[row], values, NULL) == TT_OK &&
                   values[TT_LENGTH_COLUMN] == 0;
    for (int field = 0; field < TT_ROW_FIELDS; field++) {
        at_rest &= (field >= TT_U_COLUMN && field < TT_LENGTH_COLUMN) || !isnan(values[field]);
    }
    return at_rest;
}

/* A time that is not needed is not bound to a slot, and reads as NaN if it is no number. */
static double time_of(const text_tracks *tracks, int32_t row, int field, const double *values)
{
    const tt_table *table = tracks->table;
    const int column = tracks->base.choice.column[field];
    double time = values[field];
    return column < 0 || table->slots[column] >= 0 ||
                   tt_table_peek(table, &table->rows[row], column, &time)
               ? time
               : NAN;
}

static tt_status read_segment(const text_tracks *tracks, int32_t row, tt_segment *segment,
                              tt_error *error)
{
    const tt_table *table = tracks->table;
    double values[TT_ROW_FIELDS] = {[TT_WEIGHT_COLUMN] = 1};
    if (tt_table_parse(table, &table->rows[row], values, error) != TT_OK &&
        !reads_as_at_rest(tracks, row, values)) {
        return TT_BAD_INPUT;
    }
    const double material = values[TT_MATERIAL_COLUMN];
    if (!tt_is_whole(material, INT32_MIN, INT32_MAX)) {
        return TT_TABLE_FAIL(table, table->rows[row].number, error,
                             "material is %.17g; it must be a whole number of 32 bits", material);
    }
    *segment = (tt_segment){.position = {values[0], values[1], values[2]},
                            .direction = {values[3], values[4], values[5]},
                            .length = values[6],
                            .energy = values[TT_ENERGY_COLUMN],
                            .weight = values[TT_WEIGHT_COLUMN],
                            .material = (int32_t)material,
                            .time = time_of(tracks, row, TT_TIME_FIELD, values),
                            .time_end = time_of(tracks, row, TT_TIME_END_FIELD, values)};
    return TT_OK;
}

static tt_status read_rows(tt_row_file *file, const int32_t *rows, tt_array_buffer *chunk,
                           tt_error *error)
{
    const text_tracks *tracks = (text_tracks *)file;
    tt_array_buffer values = *chunk;
    values.history = NULL;
    int32_t bad = INT32_MAX;
#pragma omp parallel for reduction(min                                                             \
                                   : bad)                                                          \
    schedule(dynamic, ROWS_PER_TASK) if (values.count > ROWS_PER_TASK)
    for (int64_t index = 0; index < values.count; index++) {
        tt_segment segment;
        if (read_segment(tracks, rows[index], &segment, NULL) == TT_OK) {
            tt_array_buffer_put(&values, index, &segment);
        } else if (rows[index] < bad) {
            bad = rows[index];
        }
    }
    tt_segment segment;
    return bad == INT32_MAX ? TT_OK : read_segment(tracks, bad, &segment, error);
}

/* Whether a row's first digits show that x is not 0, which spares reading the number. */
static bool is_plainly_off_origin(tt_span text)
{
    const char *at = tt_skip_spaces(text.start, text.end);
    at += at < text.end && *at == '-';
    while (at < text.end && (*at == '0' || *at == '.')) {
        at++;
    }
    return at < text.end && *at >= '1' && *at <= '9';
}

/* A row's history number or, in a bare table, 1 if it starts at the origin. -1 if it is bad. */
static int64_t read_mark(const text_tracks *tracks, int32_t row)
{
    const tt_table *table = tracks->table;
    double value = 0;
    if (tracks->history_column >= 0) {
        const bool good = tt_table_peek(table, &table->rows[row], tracks->history_column, &value) &&
                          tt_is_whole(value, 0, (double)(TT_MAX_HISTORIES - 1));
        return good ? (int64_t)value : -1;
    }
    if (table->header == NULL && is_plainly_off_origin(table->rows[row].text)) {
        return 0;
    }
    for (int axis = 0; axis < 3 && value == 0 && table->header == NULL; axis++) {
        if (!tt_table_peek(table, &table->rows[row], axis, &value)) {
            return -1;
        }
    }
    return value == 0;
}

static tt_status fail_mark(const text_tracks *tracks, int32_t row, tt_error *error)
{
    double values[TT_ROW_FIELDS] = {0};
    TT_TRY(tt_table_parse(tracks->table, &tracks->table->rows[row], values, error));
    return TT_ROW_FAIL(&tracks->base, row, error,
                       "history is %.17g; it must be a whole number from 0 to 2^53 - 1",
                       values[TT_HISTORY_COLUMN]);
}

static tt_status read_kinds(text_tracks *tracks, tt_error *error)
{
    tt_row_file *file = &tracks->base;
    const tt_table *table = tracks->table;
    const int column = file->choice.particle;
#pragma omp parallel for if (file->row_count > ROWS_PER_TASK)
    for (int32_t row = 0; row < file->row_count; row++) {
        file->kinds[row] =
            tt_particle_read(tt_table_cell(table, &table->rows[row], column), table->decimal_mark);
    }
    for (int32_t row = 0; row < file->row_count && (file->options->needed & TT_PARTICLE); row++) {
        if (file->kinds[row] == TT_UNKNOWN_PARTICLE) {
            tt_segment segment;
            TT_TRY(read_segment(tracks, row, &segment, error));
            const tt_span cell = tt_table_cell(table, &table->rows[row], column);
            return TT_TABLE_FAIL(
                table, table->rows[row].number, error,
                "column %d (%.40s) holds \"%.*s\"; --particle needs " TT_PARTICLE_CHOICES,
                column + 1, table->names[column], (int)tt_min(cell.end - cell.start, 40),
                cell.start);
        }
    }
    return TT_OK;
}

static tt_status next_block(tt_row_file *file, tt_error *error)
{
    text_tracks *tracks = (text_tracks *)file;
    TT_TRY(tt_table_read_rows(tracks->table, error));
    file->row_count = tracks->table->row_count;
    file->bytes_read = tracks->table->lines.bytes_read;
    /* A first column is read sooner than threads start. */
#pragma omp parallel for if (tracks->history_column > 0 && file->row_count > ROWS_PER_TASK)
    for (int32_t row = 0; row < file->row_count; row++) {
        file->numbers[row] = read_mark(tracks, row);
    }
    for (int32_t row = 0; row < file->row_count; row++) {
        if (file->numbers[row] < 0) {
            return fail_mark(tracks, row, error);
        }
        if (tracks->history_column >= 0) {
            continue;
        }
        tracks->started += file->numbers[row];
        if (tracks->started == 0) {
            return TT_ROW_FAIL(file, row, error,
                               "without a header, a history starts at each row at the origin, and "
                               "this first row is elsewhere; add a header line, such as "
                               "\"x y z u v w length energy\"");
        }
        file->numbers[row] = tracks->started - 1;
    }
    return file->choice.particle >= 0 ? read_kinds(tracks, error) : TT_OK;
}

static int64_t line_of(const tt_row_file *file, int32_t row)
{
    return ((const text_tracks *)file)->table->rows[row].number;
}

static void close_text(tt_row_file *file)
{
    tt_table_close(((text_tracks *)file)->table);
    free(file);
}

static tt_status check_bare_columns(const text_tracks *tracks, tt_error *error)
{
    const tt_table *table = tracks->table;
    if (tracks->base.options->text != NULL) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "found no header with the names that --columns gives");
    }
    if (table->column_count != BARE_COLUMNS) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "found neither a header, such as history,x,y,z,u,v,w,length,energy,"
                             "weight, nor %d bare columns x y z u v w length energy (but %d)",
                             BARE_COLUMNS, table->column_count);
    }
    return TT_OK;
}

static tt_status bind_columns(text_tracks *tracks, tt_error *error)
{
    tt_table *table = tracks->table;
    tt_row_file *file = &tracks->base;
    const bool bare = table->header == NULL;
    if (bare) {
        TT_TRY(check_bare_columns(tracks, error));
    }
    char doubt[96];
    snprintf(doubt, sizeof doubt, "line %" PRId64 " holds units, which are not read from there",
             table->units_line);
    const tt_headings headings = {
        .count = table->column_count,
        .names = bare ? tt_column_names : (const char *const *)table->names,
        .unit_doubt = table->is_ntuple        ? "a Geant4 ntuple does not state its units"
                      : table->units_line > 0 ? doubt
                                              : NULL};
    tt_error fault;
    if (tt_columns_choose(file->options, &headings, &file->choice, &fault) != TT_OK) {
        return TT_TABLE_FAIL(table, table->header_line, error, "%s", fault.message);
    }
    const int bound = file->options->needed & TT_TIME ? TT_ROW_FIELDS : TT_FIELD_COUNT;
    for (int field = 0; field < bound; field++) {
        if (file->choice.column[field] >= 0) {
            table->slots[file->choice.column[field]] = field;
        }
    }
    tracks->history_column = file->choice.column[TT_HISTORY_COLUMN];
    file->fields = file->choice.fields | (bare ? TT_HISTORY : 0);
    const unsigned used = file->options->keeps_all ? ~0U : file->options->needed;
    const bool matters[TT_DIMENSIONS] = {true, used & TT_ENERGY, used & TT_TIME};
    for (tt_dimension dimension = 0; dimension < TT_DIMENSIONS; dimension++) {
        if (file->mentioned == NULL && file->choice.assumes[dimension] && matters[dimension]) {
            file->mentioned = table->mentioned[dimension];
        }
    }
    const int like_particle = file->choice.like_particle;
    file->like_particle = like_particle >= 0 ? headings.names[like_particle] : NULL;
    return TT_OK;
}

tt_status tt_text_tracks_open(const char *path, const tt_column_options *options,
                              tt_row_file **file, tt_error *error)
{
    text_tracks *tracks = calloc(1, sizeof *tracks);
    if (tracks == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    *file = &tracks->base;
    tracks->base.next_block = next_block;
    tracks->base.read_rows = read_rows;
    tracks->base.place_of = line_of;
    tracks->base.close = close_text;
    tracks->base.name = tt_input_name(path);
    tracks->base.place_word = "line";
    tracks->base.options = options;
    TT_TRY(tt_table_open(path, options->header_words, &tracks->table, error));
    return bind_columns(tracks, error);
}
