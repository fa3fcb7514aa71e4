/* One layer of a result. A first pass over the rows chooses it, and a second collects it. */
#include "io/core.h"
#include "io/results/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct slicer {
    const tt_slice_options *options;
    tt_rows rows;
    int quantity;
    int axis;                 /* the fixed one; -1 until it is chosen */
    double first[4], last[4]; /* the indices of all scored bins lie between these */
    double peak[4], peak_value;
} slicer;

static tt_status open_rows(slicer *cut, const char *path, tt_error *error)
{
    tt_rows *rows = &cut->rows;
    tt_rows_close(rows);
    TT_TRY(tt_rows_open(rows, path, error));
    if (!rows->kind_known) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s lacks the centres or widths of its voxels, such as x and dx; keep all "
                       "the columns of a result",
                       path);
    }
    const char *name = cut->options->response ? cut->options->response : "flux";
    cut->quantity = tt_rows_find(rows, name);
    if (cut->quantity >= 0) {
        return TT_OK;
    }
    char names[512] = "";
    for (size_t n = 0, used = 0; n < (size_t)rows->quantity_count && used < sizeof names; n++) {
        used += snprintf(names + used, sizeof names - used, "%s%s", n ? ", " : "", rows->names[n]);
    }
    return TT_FAIL(error, TT_BAD_INPUT, "%s has no '%s'; it has %s", path, name, names);
}

static tt_status find_axis(slicer *cut, tt_error *error)
{
    const tt_mesh_kind kind = cut->rows.kind;
    const char *name = cut->options->axis;
    const bool needed = name || cut->options->index >= 0;
    cut->axis = needed && !name ? (kind == TT_CYLINDRICAL ? 1 : 2) : -1;
    for (int a = 0; name && a < 3; a++) {
        cut->axis = strcasecmp(name, tt_coordinate_name(kind, a)) == 0 ? a : cut->axis;
    }
    if (name && cut->axis < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s has no axis '%s'; its axes are %s, %s and %s",
                       cut->rows.path, name, tt_coordinate_name(kind, 0),
                       tt_coordinate_name(kind, 1), tt_coordinate_name(kind, 2));
    }
    return TT_OK;
}

static tt_status survey(slicer *cut, tt_error *error)
{
    const tt_slice_options *options = cut->options;
    const double *row = cut->rows.row;
    while (!cut->rows.ended) {
        const double value = fabs(tt_rows_score(&cut->rows, cut->quantity)[0]);
        const bool wanted = (options->group < 0 || row[TT_GROUP] == (double)options->group) &&
                            (options->index < 0 || row[cut->axis] == (double)options->index);
        const bool highest = wanted && value > cut->peak_value;
        cut->peak_value = highest ? value : cut->peak_value;
        for (int a = 0; a < 4 && value > 0; a++) {
            cut->first[a] = fmin(cut->first[a], row[a]);
            cut->last[a] = fmax(cut->last[a], row[a]);
            cut->peak[a] = highest ? row[a] : cut->peak[a];
        }
        TT_TRY(tt_rows_next(&cut->rows, error));
    }
    return TT_OK;
}

/* The usual axis, unless the scores lie in a single layer of another. */
static int choose_axis(const slicer *cut)
{
    const int usual = cut->rows.kind == TT_CYLINDRICAL ? 1 : 2;
    for (int n = 0; n < 3; n++) {
        const int a = (usual + 3 - n) % 3;
        if (cut->first[a] == cut->last[a]) {
            return a;
        }
    }
    return usual;
}

static tt_status check_scored(const slicer *cut, tt_error *error)
{
    if (isnan(cut->first[0])) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: nothing scored, so there is nothing to draw",
                       cut->rows.path);
    }
    if (cut->peak_value == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: nothing scored in that slice; the scores lie at %s index %.0f to %.0f, "
                       "in groups %.0f to %.0f",
                       cut->rows.path, tt_coordinate_name(cut->rows.kind, cut->axis),
                       cut->first[cut->axis], cut->last[cut->axis], cut->first[TT_GROUP],
                       cut->last[TT_GROUP]);
    }
    return TT_OK;
}

static tt_status add_cell(const slicer *cut, const int axes[3], tt_slice *slice, tt_error *error)
{
    const double *row = cut->rows.row;
    const double *score = tt_rows_score(&cut->rows, cut->quantity);
    if ((slice->count & (slice->count + 1)) == 0) { /* full at 0, 1, 3, 7... */
        tt_slice_cell *cells = realloc(slice->cells, (2 * slice->count + 1) * sizeof *cells);
        if (!cells) {
            return TT_OUT_OF_MEMORY(error);
        }
        slice->cells = cells;
    }
    const double *middle = &row[TT_ROW_MIDDLE];
    const double *width = &row[TT_ROW_WIDTH];
    slice->has_errors = !isnan(score[1]);
    slice->cells[slice->count++] =
        (tt_slice_cell){{middle[axes[0]], middle[axes[1]]},
                        {width[axes[0]], width[axes[1]]},
                        score[0],
                        slice->has_errors ? tt_relative_error(score[0], score[1]) : 0};
    slice->low = middle[axes[2]] - width[axes[2]] / 2;
    slice->high = middle[axes[2]] + width[axes[2]] / 2;
    slice->energy_low = row[TT_ROW_ENERGY];
    slice->energy_high = row[TT_ROW_ENERGY + 1];
    return TT_OK;
}

static tt_status collect(slicer *cut, tt_slice *slice, tt_error *error)
{
    const int axes[3] = {cut->axis == 0 ? 1 : 0, cut->axis == 2 ? 1 : 2, cut->axis};
    for (int n = 0; n < 3; n++) {
        slice->coordinate[n] = tt_coordinate_name(cut->rows.kind, axes[n]);
        slice->unit[n] = tt_coordinate_unit(cut->rows.kind, axes[n]);
    }
    slice->index = (int64_t)cut->peak[cut->axis];
    slice->group = (int64_t)cut->peak[TT_GROUP];
    const double *row = cut->rows.row;
    while (!cut->rows.ended) {
        if (row[cut->axis] == cut->peak[cut->axis] && row[TT_GROUP] == cut->peak[TT_GROUP] &&
            tt_rows_score(&cut->rows, cut->quantity)[0] != 0) {
            TT_TRY(add_cell(cut, axes, slice, error));
        }
        TT_TRY(tt_rows_next(&cut->rows, error));
    }
    return TT_OK;
}

static tt_status read_slice(slicer *cut, const char *path, tt_slice *slice, tt_error *error)
{
    TT_TRY(open_rows(cut, path, error));
    TT_TRY(find_axis(cut, error));
    TT_TRY(survey(cut, error));
    cut->axis = cut->axis < 0 ? choose_axis(cut) : cut->axis;
    TT_TRY(check_scored(cut, error));
    TT_TRY(open_rows(cut, path, error));
    return collect(cut, slice, error);
}

tt_status tt_slice_read(const char *path, const tt_slice_options *options, tt_slice *slice,
                        tt_error *error)
{
    TT_NEED(slice, error);
    *slice = (tt_slice){0};
    TT_NEED(path, error);
    TT_NEED(options, error);
    slicer cut = {.options = options, .first = {NAN, NAN, NAN, NAN}};
    const tt_status status = read_slice(&cut, path, slice, error);
    tt_rows_close(&cut.rows);
    if (status != TT_OK) {
        tt_slice_free(slice);
    }
    return status;
}

void tt_slice_free(tt_slice *slice)
{
    if (slice) {
        free(slice->cells);
        *slice = (tt_slice){0};
    }
}
