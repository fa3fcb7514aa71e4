/* A result as CSV, a row per bin. docs/results.md lists the columns. */
#include "io/core.h"
#include "io/digits.h"
#include "io/results/diagnosis.h"
#include "io/results/filters.h"
#include "io/results/tetrahedra.h"

#include <stdlib.h>
#include <strings.h>

enum {
    CHUNK_BINS = 16384,
    MAX_FIXED_FIELDS = 32 + TT_CORNER_VALUES,
    MAX_FIELDS = MAX_FIXED_FIELDS + 2 * TT_MAX_RESPONSES + TT_FIGURES * (1 + TT_MAX_RESPONSES)
};

/* The coordinates of a curved mesh that x, y, z do not already give. */
static int curved_coordinates(tt_mesh_kind kind)
{
    return kind == TT_SPHERICAL ? 3 : kind == TT_CYLINDRICAL ? 2 : 0;
}

bool tt_is_fixed_column(tt_mesh_kind kind, const char *name)
{
    static const char *const names[] = {"i",
                                        "j",
                                        "k",
                                        "group",
                                        "x",
                                        "y",
                                        "z",
                                        "volume",
                                        "energy_low",
                                        "energy_high",
                                        "track_length",
                                        "track_length_sd",
                                        "flux",
                                        "flux_sd",
                                        "rel_err"};
    bool fixed = false;
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        fixed |= strcasecmp(name, names[n]) == 0;
    }
    const char *coordinate = name + (name[0] == 'd' || name[0] == 'D');
    for (int a = 0; a < 3; a++) {
        fixed |= strcasecmp(coordinate, tt_coordinate_name(kind, a)) == 0;
    }
    for (int n = 0; n < TT_CORNER_VALUES && kind == TT_TETRAHEDRAL; n++) {
        fixed |= strcasecmp(name, tt_corner_names[n]) == 0;
    }
    return fixed;
}

bool tt_is_formula(const char *text)
{
    return strspn(text + strspn(text, "' "), "=+-@\t\r") > 0;
}

static void write_name(tt_output *output, const char *name, const char *suffix)
{
    const char *quote = strpbrk(name, "\",; \t\r\n") ? "\"" : "";
    tt_output_print(output, ",%s%s", quote, tt_is_formula(name) ? "'" : "");
    for (; *name; name++) {
        tt_output_print(output, "%s%c", *name == '"' ? "\"" : "", *name);
    }
    tt_output_print(output, "%s%s", suffix, quote);
}

/* The group stands with i, j and k. The indices of other filters come before their bounds. */
static void write_filter_names(const tt_binning *binning, tt_output *output)
{
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        const tt_filter_names *names = tt_filter_names_of(a);
        const char *const columns[] = {names->index, names->bounds[0], names->bounds[1], NULL};
        for (int n = a == TT_GROUP; binning->has[a] && columns[n]; n++) {
            tt_output_print(output, ",%s", columns[n]);
        }
    }
}

static void write_header(const tt_write_job *job, tt_output *output)
{
    const tt_binning *binning = &job->binning;
    const tt_mesh_kind kind = binning->mesh->kind;
    tt_output_print(output, "i,j,k,group,x,y,z,volume,track_length,track_length_sd,flux,flux_sd,"
                            "rel_err");
    for (int32_t column = 1; column < binning->columns; column++) {
        write_name(output, tt_column_name(binning->options, column), "");
        write_name(output, tt_column_name(binning->options, column), "_sd");
    }
    for (int a = 0; a < curved_coordinates(kind); a++) {
        tt_output_print(output, ",%s", tt_coordinate_name(kind, a));
    }
    for (int a = 0; a < 3 && !binning->tetrahedra; a++) {
        tt_output_print(output, ",d%s", tt_coordinate_name(kind, a));
    }
    for (int n = 0; n < TT_CORNER_VALUES && binning->tetrahedra; n++) {
        tt_output_print(output, ",%s", tt_corner_names[n]);
    }
    write_filter_names(binning, output);
    tt_output_print(output, "%s", job->source_rate > 0 ? ",source_rate" : "");
    for (int32_t column = 0; job->has_diagnosis && column < binning->columns; column++) {
        for (tt_figure figure = 0; figure < TT_FIGURES; figure++) {
            write_name(output, column > 0 ? tt_column_name(binning->options, column) : "",
                       tt_figure_suffix(figure) + (column == 0));
        }
    }
    tt_output_print(output, "\n");
}

/* Most fields repeat the one above, whose digits are then used again. */
typedef struct field {
    double value;
    size_t length; /* 0 before the first row */
    char text[TT_MAX_DIGITS];
} field;

typedef struct row_text {
    field fields[MAX_FIELDS], *next;
    char line[MAX_FIELDS * (TT_MAX_DIGITS + 1)], *end;
} row_text;

static void put(row_text *row, double value)
{
    field *kept = row->next++;
    if (kept->length == 0 || kept->value != value) {
        kept->value = value;
        kept->length = tt_put_double(kept->text, value + 0.0) - kept->text; /* never -0 */
    }
    memcpy(row->end, kept->text, sizeof kept->text);
    row->end += kept->length;
    *row->end++ = ',';
}

static void put_error(const tt_write_job *job, row_text *row, double value)
{
    if (job->has_errors) {
        put(row, value);
    } else {
        *row->end++ = ',';
    }
}

static void put_scores(const tt_write_job *job, row_text *row, double volume, const double *mean,
                       const double *deviation)
{
    put(row, volume);
    put(row, mean[0]);
    put_error(job, row, deviation[0]);
    for (int32_t column = 0; column < job->binning.columns; column++) {
        put(row, tt_per_volume(mean[column], volume));
        put_error(job, row, tt_per_volume(deviation[column], volume));
        if (column == 0) {
            put_error(job, row, tt_relative_error(mean[0], deviation[0]));
        }
    }
}

static void put_whole(row_text *row, int64_t value)
{
    row->end = tt_put_integer(row->end, value);
    *row->end++ = ',';
}

static void put_filters(const tt_binning *binning, row_text *row, const int64_t *index)
{
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        if (!binning->has[a]) {
            continue;
        }
        if (a != TT_GROUP) {
            put_whole(row, index[a]);
        }
        double bounds[2];
        tt_filter_bounds(binning, a, index[a], bounds);
        if (a == TT_MATERIAL_BIN) {
            put_whole(row, (int64_t)bounds[0]);
        } else {
            put(row, bounds[0]);
            put(row, bounds[1]);
        }
    }
}

static void format_row(const tt_write_job *job, row_text *row, int64_t bin, const double *mean,
                       const double *deviation)
{
    const tt_tally_options *options = job->binning.options;
    const tt_mesh_options *mesh = job->binning.mesh;
    int64_t index[TT_INDICES];
    tt_binning_index(&job->binning, bin, index);
    tt_split_group(&job->binning, index);
    row->next = row->fields;
    row->end = row->line;
    for (int a = 0; a < 4; a++) {
        put_whole(row, index[a]);
    }
    double middle[3];
    for (int a = 0; a < 3; a++) {
        middle[a] = tt_axis_middle(&mesh->axis[a], index[a]);
    }
    double centre[3];
    double corners[TT_CORNER_VALUES];
    const tt_tetrahedra *tetrahedra = job->binning.tetrahedra;
    if (tetrahedra) {
        tt_cell_corners(tetrahedra, index[0], corners);
        tt_cell_centre(corners, centre);
    } else {
        tt_mesh_point(options->mesh, middle, centre);
    }
    for (int a = 0; a < 3; a++) {
        put(row, centre[a]);
    }
    put_scores(job, row, tt_mesh_volume(options->mesh, index[0], index[1], index[2]), mean,
               deviation);
    for (int a = 0; a < curved_coordinates(mesh->kind); a++) {
        put(row, middle[a]);
    }
    for (int a = 0; a < 3 && !tetrahedra; a++) {
        put(row, mesh->axis[a].edges[index[a] + 1] - mesh->axis[a].edges[index[a]]);
    }
    for (int n = 0; n < TT_CORNER_VALUES && tetrahedra; n++) {
        put(row, corners[n]);
    }
    put_filters(&job->binning, row, index);
    if (job->source_rate > 0) {
        put(row, job->source_rate);
    }
}

static void put_diagnoses(row_text *row, const tt_diagnosis *diagnoses, int32_t columns)
{
    for (int32_t column = 0; column < columns; column++) {
        put(row, diagnoses[column].vov);
        put(row, diagnoses[column].top_share);
        row->end = tt_put_integer(row->end, diagnoses[column].top_history);
        *row->end++ = ',';
    }
}

static tt_status list_bins(const tt_write_job *job, int64_t first, int64_t *bins, int64_t *count,
                           tt_error *error)
{
    if (job->options.nonzero) {
        return tt_tally_scored_bins(job->tally, first, CHUNK_BINS, bins, count, error);
    }
    *count = tt_min(CHUNK_BINS, job->binning.bins - first);
    for (int64_t n = 0; n < *count; n++) {
        bins[n] = first + n;
    }
    return TT_OK;
}

static tt_status write_rows(const tt_write_job *job, tt_output *output, int64_t *bins, double *mean,
                            double *deviation, tt_diagnosis *diagnoses, tt_error *error)
{
    const int32_t columns = job->binning.columns;
    row_text row = {0};
    for (int64_t first = 0; first < job->binning.bins;) {
        int64_t count = 0;
        TT_TRY(list_bins(job, first, bins, &count, error));
        TT_TRY(tt_tally_read_bins(job->tally, count, bins, mean, deviation, error));
        if (job->has_diagnosis) {
            TT_TRY(tt_tally_diagnose_bins(job->tally, count, bins, diagnoses, error));
        }
        for (int64_t n = 0; n < count; n++) {
            format_row(job, &row, bins[n], &mean[n * columns], &deviation[n * columns]);
            put_diagnoses(&row, &diagnoses[n * columns], job->has_diagnosis ? columns : 0);
            row.end[-1] = '\n';
            tt_output_write(output, row.line, row.end - row.line);
        }
        TT_TRY(tt_output_status(output, error));
        first = count == CHUNK_BINS ? bins[count - 1] + 1 : job->binning.bins;
    }
    return TT_OK;
}

tt_status tt_write_csv(const tt_write_job *job, tt_output *output, tt_error *error)
{
    write_header(job, output);
    const size_t values = (size_t)CHUNK_BINS * job->binning.columns;
    int64_t *bins = malloc(CHUNK_BINS * sizeof *bins);
    double *mean = malloc(2 * values * sizeof *mean);
    tt_diagnosis *diagnoses = malloc(values * sizeof *diagnoses);
    const tt_status status = bins && mean && diagnoses ? write_rows(job, output, bins, mean,
                                                                    mean + values, diagnoses, error)
                                                       : TT_OUT_OF_MEMORY(error);
    free(bins);
    free(mean);
    free(diagnoses);
    return status;
}
