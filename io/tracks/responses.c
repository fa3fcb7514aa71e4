/* Response files: ranges or points of energy, optionally by material and particle, and a column
 * for each response. */
#include "io/core.h"
#include "io/text/cells.h"
#include "io/text/number.h"
#include "io/tracks/particles.h"
#include "io/tracks/response_particles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_ROWS = 1 << 22, MAX_NAME_BYTES = 100 };
/* Where a row keeps its values. */
enum { LINE, PARTICLE, MATERIAL, ENERGY, ENERGY_HIGH, FIRST_VALUE };

/* In MeV a neutron table starts near 1e-9 and ends by 1e4; in eV it starts at 1e-5 or above. */
#define HIGHEST_START_IN_MEV 1e-6
#define HIGHEST_END_IN_MEV 1e4
/* Those of photons and charged particles start between 1 keV and 1 MeV. */
#define HIGHEST_OTHER_START_IN_MEV 1.0

static const char *const key_names[] = {"material",    "energy",   "energy_low",
                                        "energy_high", "particle", NULL};

typedef struct sheet {
    tt_table *table;
    bool ranges, by_material;
    tt_particle_column particles;
    const tt_unit *units[FIRST_VALUE]; /* NULL where none is stated */
    int count;
    const char *names[TT_MAX_RESPONSES];
    double *cells; /* FIRST_VALUE + count to a row */
    int64_t rows, capacity;
} sheet;

static double *row_of(const sheet *file, int64_t row)
{
    return file->cells + row * (FIRST_VALUE + file->count);
}

/* The first column that has this name, with a unit after it if one is allowed; else NULL. */
static const char *find_energies(const tt_table *table, const char *name, bool with_unit)
{
    for (int column = 0; column < table->column_count && table->header != NULL; column++) {
        const tt_span text = tt_span_of(table->names[column]);
        if (tt_cell_is(with_unit ? tt_heading_split(text).name : text, name)) {
            return table->names[column];
        }
    }
    return NULL;
}

static tt_status bind_energies(sheet *file, const char *name, int slot, tt_error *error)
{
    tt_table *table = file->table;
    TT_TRY(tt_table_bind(table, name, slot, error));
    const tt_span stated = tt_heading_split(tt_span_of(name)).unit;
    const tt_unit *unit = file->units[slot] = tt_unit_of(stated, TT_OF_ENERGY);
    return unit != NULL || stated.start == stated.end
               ? TT_OK
               : TT_TABLE_FAIL(table, table->header_line, error, "column \"%.40s\" must be in %s",
                               name, tt_unit_choices(TT_OF_ENERGY));
}

static tt_status bind_keys(sheet *file, tt_error *error)
{
    tt_table *table = file->table;
    const char *point = NULL;
    const char *low = NULL;
    const char *high = NULL;
    /* Beside a plain name, one with a unit is a response. */
    for (int with_unit = 0; with_unit < 2 && point == NULL; with_unit++) {
        point = file->ranges ? NULL : find_energies(table, "energy", with_unit);
        low = low != NULL ? low : find_energies(table, "energy_low", with_unit);
        high = high != NULL ? high : find_energies(table, "energy_high", with_unit);
        file->ranges = low != NULL || high != NULL;
    }
    file->by_material = tt_table_find(table, "material") >= 0;
    if ((point != NULL) == file->ranges) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "a response needs a header of either energy,NAME... or "
                             "energy_low,energy_high,NAME...");
    }
    if (point != NULL) {
        TT_TRY(bind_energies(file, point, ENERGY, error));
    } else {
        TT_TRY(bind_energies(file, low != NULL ? low : "energy_low", ENERGY, error));
        TT_TRY(bind_energies(file, high != NULL ? high : "energy_high", ENERGY_HIGH, error));
        if ((file->units[ENERGY] == NULL) != (file->units[ENERGY_HIGH] == NULL)) {
            return TT_TABLE_FAIL(table, table->header_line, error,
                                 "give a unit to both energy_low and energy_high, or to neither");
        }
    }
    return file->by_material ? tt_table_bind(table, "material", MATERIAL, error) : TT_OK;
}

/* Whether a column holds text, or nothing, all the way down the first block: a note. */
static bool is_note(const tt_table *table, int column)
{
    double value;
    for (int row = 0; row < table->row_count; row++) {
        if (tt_table_peek(table, &table->rows[row], column, &value)) {
            return false;
        }
    }
    return true;
}

static tt_status bind_values(sheet *file, const tt_response_list *list, tt_error *error)
{
    tt_table *table = file->table;
    for (int column = 0; column < table->column_count; column++) {
        const char *name = table->names[column];
        if (table->slots[column] >= 0 || name[0] == '\0' || column == file->particles.column ||
            is_note(table, column)) {
            continue;
        }
        if (list->response_count + file->count == TT_MAX_RESPONSES ||
            strlen(name) > MAX_NAME_BYTES) {
            return TT_TABLE_FAIL(
                table, table->header_line, error,
                "column %d is past the limit of %d responses, or of %d bytes a name", column + 1,
                TT_MAX_RESPONSES, MAX_NAME_BYTES);
        }
        for (int32_t earlier = 0; earlier < list->response_count; earlier++) {
            if (strcasecmp(list->responses[earlier].name, name) == 0) {
                return TT_TABLE_FAIL(table, table->header_line, error,
                                     "an earlier file has a response \"%s\" too; rename one", name);
            }
        }
        TT_TRY(tt_table_bind(table, name, FIRST_VALUE + file->count, error));
        file->names[file->count++] = name;
    }
    if (file->count == 0) {
        return TT_TABLE_FAIL(table, table->header_line, error,
                             "no named column of numbers follows the energies");
    }
    return TT_OK;
}

static tt_status check_row(const sheet *file, const double *row, tt_error *error)
{
    const tt_table *table = file->table;
    const int64_t line = (int64_t)row[LINE];
    for (int column = 0; column < table->column_count; column++) {
        if (table->slots[column] >= 0 && !isfinite(row[table->slots[column]])) {
            return TT_TABLE_FAIL(table, line, error, "%s is %g; it must be a finite number",
                                 table->names[column], row[table->slots[column]]);
        }
    }
    if (!tt_is_whole(row[MATERIAL], INT32_MIN, INT32_MAX)) {
        return TT_TABLE_FAIL(table, line, error,
                             "material is %.17g; it must be a whole number of 32 bits",
                             row[MATERIAL]);
    }
    if (file->ranges && row[ENERGY] >= row[ENERGY_HIGH]) {
        return TT_TABLE_FAIL(table, line, error, "energy_low %g is not below energy_high %g",
                             row[ENERGY], row[ENERGY_HIGH]);
    }
    return TT_OK;
}

static tt_status add_row(sheet *file, const tt_line *line, tt_error *error)
{
    if (file->rows == MAX_ROWS) {
        return TT_TABLE_FAIL(file->table, line->number, error, "past the limit of %d rows",
                             MAX_ROWS);
    }
    const size_t row_bytes = (FIRST_VALUE + file->count) * sizeof(double);
    if (file->rows == file->capacity) {
        file->capacity = 2 * file->capacity + 64;
        double *cells = realloc(file->cells, file->capacity * row_bytes);
        if (cells == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        file->cells = cells;
    }
    double *row = memset(row_of(file, file->rows++), 0, row_bytes);
    row[LINE] = (double)line->number;
    TT_TRY(tt_table_parse(file->table, line, row, error));
    row[PARTICLE] = tt_particle_column_read(&file->particles, file->table, line);
    for (int slot = ENERGY; slot <= ENERGY_HIGH; slot++) {
        if (file->units[slot] != NULL) {
            row[slot] = tt_shift_decimal(row[slot], file->units[slot]->exponent);
        }
    }
    return check_row(file, row, error);
}

static int by_table_and_energy(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    int key = PARTICLE;
    while (key <= ENERGY && a[key] == b[key]) {
        key++;
    }
    key = key <= ENERGY ? key : LINE;
    return (a[key] > b[key]) - (a[key] < b[key]);
}

/* The tally checks this too, but can't name the lines. */
static tt_status check_overlaps(sheet *file, tt_error *error)
{
    qsort(file->cells, file->rows, (FIRST_VALUE + file->count) * sizeof(double),
          by_table_and_energy);
    for (int64_t index = 1; index < file->rows; index++) {
        const double *below = row_of(file, index - 1);
        const double *row = row_of(file, index);
        if (row[PARTICLE] == below[PARTICLE] && row[MATERIAL] == below[MATERIAL] &&
            (file->ranges ? row[ENERGY] < below[ENERGY_HIGH] : row[ENERGY] == below[ENERGY])) {
            return TT_TABLE_FAIL(file->table, (int64_t)row[LINE], error,
                                 "energy %g is already covered by line %.0f", row[ENERGY],
                                 below[LINE]);
        }
    }
    return TT_OK;
}

static bool is_by_particle(const sheet *file)
{
    return file->particles.takes_all && file->particles.column >= 0;
}

/* A tally of one kind needs that kind's rows alone, as a plain table. */
static void keep_one_particle(sheet *file)
{
    int64_t kept = 0;
    for (int64_t index = 0; index < file->rows; index++) {
        double *row = row_of(file, index);
        if (!file->particles.is_mixed || row[PARTICLE] == file->particles.wanted) {
            row[PARTICLE] = TT_ALL_PARTICLES;
            memmove(row_of(file, kept++), row, (FIRST_VALUE + file->count) * sizeof *row);
        }
    }
    file->rows = kept;
}

static tt_status read_sheet(sheet *file, const tt_response_list *list, const char *particle,
                            tt_error *error)
{
    tt_table *table = file->table;
    TT_TRY(bind_keys(file, error));
    TT_TRY(tt_table_read_rows(table, error));
    if (table->row_count == 0) {
        return TT_TABLE_FAIL(table, table->header_line, error, "no rows follow the header");
    }
    TT_TRY(tt_particle_column_find(&file->particles, table, particle, error));
    TT_TRY(bind_values(file, list, error));
    do {
        for (int row = 0; row < table->row_count; row++) {
            TT_TRY(add_row(file, &table->rows[row], error));
        }
        TT_TRY(tt_table_read_rows(table, error));
    } while (table->row_count > 0);
    TT_TRY(tt_particle_column_check(&file->particles, table, error));
    if (!is_by_particle(file)) {
        keep_one_particle(file);
    }
    return check_overlaps(file, error);
}

/* A response's arrays and name share one allocation, which starts at `energy`. */
static tt_status make_response(const sheet *file, int index, tt_response *response,
                               const int32_t **particles, tt_error *error)
{
    const int64_t rows = file->rows;
    const size_t name_bytes = strlen(file->names[index]) + 1;
    double *energy = malloc(rows * (3 * sizeof(double) + 2 * sizeof(int32_t)) + name_bytes);
    if (energy == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    double *energy_high = energy + rows;
    double *value = energy_high + rows;
    int32_t *material = (int32_t *)(value + rows);
    int32_t *particle = material + rows;
    for (int64_t at = 0; at < rows; at++) {
        const double *row = row_of(file, at);
        energy[at] = row[ENERGY];
        energy_high[at] = row[ENERGY_HIGH];
        value[at] = row[FIRST_VALUE + index];
        material[at] = (int32_t)row[MATERIAL];
        particle[at] = (int32_t)row[PARTICLE];
    }
    *particles = is_by_particle(file) ? particle : NULL;
    *response = (tt_response){.name = memcpy(particle + rows, file->names[index], name_bytes),
                              .rows = rows,
                              .energy = energy,
                              .energy_high = file->ranges ? energy_high : NULL,
                              .value = value,
                              .material = file->by_material ? material : NULL};
    return TT_OK;
}

static void truncate_list(tt_response_list *list, int32_t count)
{
    while (list->response_count > count) {
        free((void *)list->responses[--list->response_count].energy);
    }
}

/* Whether the energies of one particle's table, which starts at `*row`, are as small as MeV would
 * be, and if so which. Moves `*row` past the table. */
static bool looks_like_mev(const sheet *file, int64_t *row, char *cause, size_t size)
{
    const double kind = row_of(file, *row)[PARTICLE];
    double low = INFINITY; /* above 0, which is the same in any unit */
    double top = 0;
    for (; *row < file->rows && row_of(file, *row)[PARTICLE] == kind; ++*row) {
        for (int slot = ENERGY; slot <= ENERGY_HIGH; slot++) {
            const double energy = row_of(file, *row)[slot];
            low = energy > 0 ? fmin(low, energy) : low;
            top = fmax(top, energy);
        }
    }
    const bool is_named = kind != TT_ALL_PARTICLES;
    char number[16];
    snprintf(cause, size, "%s%senergies of %g to %g look like MeV",
             is_named ? tt_particle_name((int32_t)kind, number) : "", is_named ? " " : "", low,
             top);
    return top <= HIGHEST_END_IN_MEV &&
           low <=
               (is_named && kind != TT_NEUTRON ? HIGHEST_OTHER_START_IN_MEV : HIGHEST_START_IN_MEV);
}

static void doubt_unit(const sheet *file, char *warning, size_t size)
{
    const tt_unit *mentioned = file->table->mentioned[TT_OF_ENERGY];
    char cause[112];
    bool is_doubted = mentioned != NULL;
    if (is_doubted) {
        snprintf(cause, sizeof cause, "a title mentions %s", mentioned->name);
    }
    for (int64_t row = 0; row < file->rows && !is_doubted;) {
        is_doubted = looks_like_mev(file, &row, cause, sizeof cause);
    }
    if (!is_doubted) {
        return;
    }
    const char *column = file->ranges ? "energy_low" : "energy";
    snprintf(warning, size,
             "%s: %s, but eV is assumed; put the unit in the header, as \"%s (%s)\" or \"%s (eV)\"",
             file->table->lines.name, cause, column, mentioned != NULL ? mentioned->name : "MeV",
             column);
}

tt_status tt_response_list_read_for(tt_response_list *list, const char *path, const char *particle,
                                    const int32_t *particles[TT_MAX_RESPONSES], int32_t *only_kind,
                                    char *warning, size_t size, tt_error *error)
{
    size = warning != NULL ? size : 0;
    if (size > 0) {
        *warning = '\0';
    }
    TT_NEED(list, error);
    TT_NEED(path, error);
    TT_NEED(particles, error);
    sheet file = {0};
    TT_TRY(tt_table_open(path, key_names, &file.table, error));
    const int32_t before = list->response_count;
    tt_status status = read_sheet(&file, list, particle, error);
    for (int index = 0; index < file.count && status == TT_OK; index++) {
        status = make_response(&file, index, &list->responses[list->response_count],
                               &particles[list->response_count], error);
        list->response_count += status == TT_OK;
    }
    if (status != TT_OK) {
        truncate_list(list, before);
    } else if (size > 0 && file.units[ENERGY] == NULL) {
        doubt_unit(&file, warning, size);
    }
    if (only_kind != NULL) {
        *only_kind = tt_particle_column_only_kind(&file.particles);
    }
    free(file.cells);
    tt_table_close(file.table);
    return status;
}

tt_status tt_response_list_read_and_warn(tt_response_list *list, const char *path, char *warning,
                                         size_t size, tt_error *error)
{
    const int32_t *particles[TT_MAX_RESPONSES];
    return tt_response_list_read_for(list, path, NULL, particles, NULL, warning, size, error);
}

tt_status tt_response_list_read(tt_response_list *list, const char *path, tt_error *error)
{
    return tt_response_list_read_and_warn(list, path, NULL, 0, error);
}

void tt_response_list_free(tt_response_list *list)
{
    if (list != NULL) {
        truncate_list(list, 0);
    }
}
