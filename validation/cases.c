/* The problems with known answers. README.md in this folder gives the sources of the figures. */
#include "core/error.h"
#include "io/problem/problem.h"
#include "io/text/table.h"
#include "validation/validation.h"

#include <math.h>
#include <stdio.h>

#define KOBAYASHI_SOURCE 1000.0 /* particles a second in the octant */
#define VOXEL_WIDTH 2.0
/* The allowance for averaging is the absorber's own difference between voxel and point, plus a
 * margin: for the error of that figure or, with scattering, for the scattered flux's curvature. */
#define ABSORBER_MARGIN 0.001
#define SCATTERING_MARGIN 0.01

enum { RATIO_COUNT = 3, KOBAYASHI_COUNT = 3, MAX_COLUMNS = 8 };
static const double scatter_ratios[RATIO_COUNT] = {0, 0.5, 0.9};

/* Adds a row of references to the cases that it belongs to; false if there is none with room. */
typedef bool row_reader(const double *row, check_case *cases);

static bool add_point(check_case *owner, const check_point *point)
{
    if (owner->point_count == MAX_POINTS) {
        return false;
    }
    owner->points[owner->point_count++] = *point;
    return true;
}

static const char *const shell_columns[] = {"c", "r_inner", "r_outer", "path_length_per_history",
                                            NULL};

static bool read_shell(const double *row, check_case *cases)
{
    check_point shell = {.low = {row[1], 0, 0},
                         .high = {row[2], M_PI, 2 * M_PI},
                         .reference = row[3],
                         .wanted_sd = 0.02};
    snprintf(shell.name, sizeof shell.name, "r %g-%g", row[1], row[2]);
    for (int ratio = 0; ratio < RATIO_COUNT; ratio++) {
        if (row[0] == scatter_ratios[ratio]) {
            return add_point(&cases[ratio], &shell);
        }
    }
    return false;
}

enum { PROBLEM, X, Y, Z, ABSORBER, ABSORBER_MEAN, SCATTERING, SCATTERING_PERCENT };
static const char *const kobayashi_columns[] = {"problem",
                                                "x",
                                                "y",
                                                "z",
                                                "absorber_flux",
                                                "absorber_voxel_mean",
                                                "scattering_flux",
                                                "scattering_sd_percent",
                                                NULL};

static check_point kobayashi_point(const double *row, double flux, double percent, double margin)
{
    check_point point = {.reference = flux,
                         .reference_sd = flux * percent / 100,
                         .allowance =
                             flux * (fabs(row[ABSORBER_MEAN] / row[ABSORBER] - 1) + margin),
                         .wanted_sd = flux >= 1e-4 ? 0.02 : 0.1};
    snprintf(point.name, sizeof point.name, "%g %g %g", row[X], row[Y], row[Z]);
    for (int axis = 0; axis < 3; axis++) {
        point.low[axis] = row[X + axis] - VOXEL_WIDTH / 2;
        point.high[axis] = row[X + axis] + VOXEL_WIDTH / 2;
    }
    return point;
}

static bool read_kobayashi(const double *row, check_case *cases)
{
    if (!(row[PROBLEM] >= 1 && row[PROBLEM] <= KOBAYASHI_COUNT)) {
        return false;
    }
    check_case *pair = &cases[2 * ((int)row[PROBLEM] - 1)];
    const check_point absorber = kobayashi_point(row, row[ABSORBER], 0, ABSORBER_MARGIN);
    const check_point scattering =
        kobayashi_point(row, row[SCATTERING], row[SCATTERING_PERCENT], SCATTERING_MARGIN);
    return add_point(&pair[0], &absorber) && add_point(&pair[1], &scattering);
}

static tt_status read_rows(tt_table *table, const char *const *columns, row_reader *reader,
                           check_case *cases, tt_error *error)
{
    for (int column = 0; columns[column] != NULL; column++) {
        TT_TRY(tt_table_bind(table, columns[column], column, error));
    }
    do {
        TT_TRY(tt_table_read_rows(table, error));
        for (int row = 0; row < table->row_count; row++) {
            double values[MAX_COLUMNS];
            TT_TRY(tt_table_parse(table, &table->rows[row], values, error));
            if (!reader(values, cases)) {
                return TT_TABLE_FAIL(table, table->rows[row].number, error,
                                     "an unknown problem, or more than %d points in one",
                                     MAX_POINTS);
            }
        }
    } while (table->row_count > 0);
    return TT_OK;
}

static tt_status read_references(const char *path, const char *const *columns, row_reader *reader,
                                 check_case *cases, tt_error *error)
{
    tt_table *table = NULL;
    TT_TRY(tt_table_open(path, columns, &table, error));
    const tt_status status = read_rows(table, columns, reader, cases, error);
    tt_table_close(table);
    return status;
}

static tt_status make_point_source(double scatter_ratio, uint64_t seed, check_case *made,
                                   tt_error *error)
{
    tt_walk_options options = tt_walk_defaults();
    options.seed = seed;
    options.mean_free_path = 1;
    options.scatter_ratio = scatter_ratio;
    snprintf(made->name, sizeof made->name, "point_source_c%g", scatter_ratio);
    made->mesh_kind = TT_SPHERICAL;
    made->scale = made->chord = 1;
    return tt_walk_create(&options, &made->walk, error);
}

static tt_status make_kobayashi(int number, bool scatters, uint64_t seed, check_case *made,
                                tt_error *error)
{
    char path[64];
    snprintf(path, sizeof path, "examples/kobayashi%d.json", number);
    snprintf(made->name, sizeof made->name, "kobayashi%d_%s", number,
             scatters ? "scattering" : "absorber");
    made->mesh_kind = TT_CARTESIAN;
    made->scale = KOBAYASHI_SOURCE / (VOXEL_WIDTH * VOXEL_WIDTH * VOXEL_WIDTH);
    made->chord = VOXEL_WIDTH;
    tt_problem_file file;
    tt_status status = tt_problem_file_read(path, &file, error);
    if (status == TT_OK) {
        for (int material = 0; material < file.problem.material_count && !scatters; material++) {
            file.materials[material].scatter = NULL;
        }
        status = tt_walk_create_problem(&file.problem, seed, &made->walk, error);
    }
    tt_problem_file_free(&file);
    return status;
}

tt_status cases_load(uint64_t seed, check_case cases[CASE_COUNT], tt_error *error)
{
    check_case *kobayashi = cases + RATIO_COUNT;
    for (int ratio = 0; ratio < RATIO_COUNT; ratio++) {
        TT_TRY(make_point_source(scatter_ratios[ratio], seed++, &cases[ratio], error));
    }
    for (int index = 0; index < 2 * KOBAYASHI_COUNT; index++) {
        TT_TRY(make_kobayashi(1 + index / 2, index % 2, seed++, &kobayashi[index], error));
    }
    TT_TRY(read_references("validation/point_source.csv", shell_columns, read_shell, cases, error));
    return read_references("validation/kobayashi.csv", kobayashi_columns, read_kobayashi, kobayashi,
                           error);
}
