/* A map, profile or spectrum of a result: the bins of a cut, in order and summed where asked. */
#include "io/core.h"
#include "io/results/view_cut.h"

#include <math.h>
#include <stdlib.h>

typedef struct collector {
    tt_cut cut;
    tt_view *view;
    int source[TT_CUT_AXES]; /* the result's axis behind each of the view's */
    int64_t capacity;
} collector;

static void add_axis(collector *work, int axis)
{
    const tt_cut *cut = &work->cut;
    tt_view *view = work->view;
    const tt_filter_names *filter = axis >= TT_GROUP ? tt_filter_names_of(axis) : NULL;
    work->source[view->axis_count] = axis;
    view->axes[view->axis_count++] = (tt_view_axis){
        .name = filter ? filter->axis : tt_coordinate_name(cut->rows.kind, axis),
        .unit = filter ? filter->unit : tt_coordinate_unit(cut->rows.kind, axis),
        .index = cut->role[axis] == TT_SUMMED ? TT_ALL_GROUPS : (int64_t)cut->index[axis],
        .low = NAN,
        .high = NAN};
}

static tt_status list_axes(collector *work, tt_error *error)
{
    const tt_cut *cut = &work->cut;
    tt_view *view = work->view;
    view->axes = calloc(TT_CUT_AXES, sizeof *view->axes);
    if (!view->axes) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int held = 0; held <= 1; held++) {
        view->varying = view->axis_count;
        for (int a = 0; a < TT_CUT_AXES; a++) {
            if ((a < TT_GROUP || cut->rows.has[a]) && (cut->role[a] != TT_VARYING) == held) {
                add_axis(work, a);
            }
        }
    }
    view->source_rate = cut->rows.source_rate;
    view->mesh_kind = cut->rows.kind;
    for (int a = 0; a < 3; a++) {
        view->origin[a] = cut->origin[a];
    }
    return TT_OK;
}

static int bin_order(const void *left, const void *right)
{
    const int64_t *a = ((const tt_view_bin *)left)->index;
    const int64_t *b = ((const tt_view_bin *)right)->index;
    const int n = a[1] != b[1];
    return (a[n] > b[n]) - (a[n] < b[n]);
}

static bool sums_a_filter(const tt_cut *cut)
{
    bool sums = false;
    for (int a = TT_GROUP; a < TT_CUT_AXES; a++) {
        sums |= cut->role[a] == TT_SUMMED;
    }
    return sums;
}

/* One history scores in many groups, and a result holds no covariances: a sum has no deviation. */
static tt_status merge_bins(const collector *work, tt_error *error)
{
    tt_view *view = work->view;
    if (view->count == 0) {
        return TT_OK;
    }
    qsort(view->bins, view->count, sizeof *view->bins, bin_order);
    tt_view_bin *last = view->bins;
    for (int64_t n = 1; n < view->count; n++) {
        if (bin_order(last, &view->bins[n]) != 0) {
            *++last = view->bins[n];
            continue;
        }
        if (!sums_a_filter(&work->cut)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s lists a bin twice; to join two results, merge their .h5 files",
                           work->cut.rows.path);
        }
        last->value += view->bins[n].value;
        last->deviation = NAN;
        view->sums_groups = true;
    }
    view->count = last + 1 - view->bins;
    return TT_OK;
}

/* Merges before it grows, so that memory follows the voxels and not the groups. */
static tt_status make_room(collector *work, tt_error *error)
{
    tt_view *view = work->view;
    TT_TRY(merge_bins(work, error));
    const int64_t capacity = tt_max(work->capacity, 2 * view->count + 1);
    tt_view_bin *bins = realloc(view->bins, capacity * sizeof *bins);
    if (!bins) {
        return TT_OUT_OF_MEMORY(error);
    }
    view->bins = bins;
    work->capacity = capacity;
    return TT_OK;
}

static void add_section(const collector *work, tt_view_bin *bin)
{
    const tt_cut *cut = &work->cut;
    tt_view *view = work->view;
    tt_section section;
    tt_section_find(&cut->rows.row[TT_ROW_CORNERS], &cut->probe, &section);
    memcpy(bin->outline, section.outline, sizeof bin->outline);
    for (int n = 0; n < view->axis_count; n++) {
        const int a = work->source[n];
        tt_view_axis *axis = &view->axes[n];
        if (a < 3 && n >= view->varying) {
            axis->low = axis->high = cut->probe.point[a];
            axis->index = (int64_t)cut->index[0];
        } else if (a < 3) {
            axis->low = fmin(axis->low, section.low[n]);
            axis->high = fmax(axis->high, section.high[n]);
            bin->index[n] = n == 0 ? (int64_t)cut->rows.row[0] : 0;
            bin->middle[n] = (section.low[n] + section.high[n]) / 2;
            bin->width[n] = section.high[n] - section.low[n];
        }
    }
}

static int order_along_line(const void *left, const void *right)
{
    const double a = ((const tt_view_bin *)left)->middle[0];
    const double b = ((const tt_view_bin *)right)->middle[0];
    return (a > b) - (a < b);
}

static void add_row(const collector *work)
{
    tt_view *view = work->view;
    const double *row = work->cut.rows.row;
    const double *score = tt_rows_score(&work->cut.rows, work->cut.quantity);
    tt_view_bin bin = {.value = score[0], .deviation = score[1]};
    const bool is_tetrahedral = view->mesh_kind == TT_TETRAHEDRAL;
    if (is_tetrahedral) {
        add_section(work, &bin);
    }
    for (int n = 0; n < view->axis_count; n++) {
        const int a = work->source[n];
        if (is_tetrahedral && a < 3) {
            continue;
        }
        const double *edges = a >= TT_GROUP ? &row[tt_row_bounds(a)] : NULL;
        const double middle = edges ? (edges[0] + edges[1]) / 2 : row[TT_ROW_MIDDLE + a];
        const double width = edges ? edges[1] - edges[0] : row[TT_ROW_WIDTH + a];
        tt_view_axis *axis = &view->axes[n];
        axis->low = fmin(axis->low, edges ? edges[0] : middle - width / 2);
        axis->high = fmax(axis->high, edges ? edges[1] : middle + width / 2);
        if (n < view->varying) {
            bin.index[n] = (int64_t)row[a];
            bin.middle[n] = middle;
            bin.width[n] = width;
        }
    }
    view->bins[view->count++] = bin;
}

static tt_status collect(collector *work, tt_error *error)
{
    tt_view *view = work->view;
    TT_TRY(list_axes(work, error));
    while (!work->cut.rows.ended) {
        if (tt_cut_takes_row(&work->cut)) {
            TT_TRY(view->count == work->capacity ? make_room(work, error) : TT_OK);
            add_row(work);
        }
        TT_TRY(tt_rows_next(&work->cut.rows, error));
    }
    TT_TRY(merge_bins(work, error));
    if (view->count == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: its highest cell is too thin to cut; give a point with --at",
                       work->cut.rows.path);
    }
    if (view->mesh_kind == TT_TETRAHEDRAL && view->varying == 1 && work->source[0] < 3) {
        qsort(view->bins, view->count, sizeof *view->bins, order_along_line);
    }
    view->has_errors = true;
    for (int64_t n = 0; n < view->count; n++) {
        view->has_errors &= !isnan(view->bins[n].deviation);
    }
    return TT_OK;
}

static const char *find_fault(const tt_view_options *options)
{
    if (options->size != sizeof *options) {
        return "the size in tt_view_options is not one that this library knows";
    }
    if ((unsigned)options->kind > TT_VIEW_TIME) {
        return "the kind of view is not known";
    }
    if (options->kind == TT_VIEW_LINE && !options->axis) {
        return "a line needs the axis that it runs along";
    }
    if (options->index >= 0 && (options->at || options->kind != TT_VIEW_MAP)) {
        return "an index is for a map that is given no point to pass through";
    }
    if (options->kind == TT_VIEW_SPECTRUM && (options->axis || options->group != -1)) {
        return "a spectrum takes no axis and no group";
    }
    if (options->kind == TT_VIEW_TIME && (options->axis || options->time_bin != -1)) {
        return "a profile in time takes no axis and no time bin";
    }
    const double *at = options->at;
    return at && !isfinite(at[0] + at[1] + at[2]) ? "the point must be finite" : NULL;
}

tt_status tt_view_read(const char *path, const tt_view_options *options, tt_view *view,
                       tt_error *error)
{
    TT_NEED(view, error);
    *view = (tt_view){0};
    TT_NEED(path, error);
    TT_NEED(options, error);
    const char *fault = find_fault(options);
    if (fault) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s", fault);
    }
    collector work = {.view = view};
    tt_status status = tt_cut_choose(&work.cut, path, options, error);
    if (status == TT_OK) {
        status = collect(&work, error);
    }
    tt_rows_close(&work.cut.rows);
    if (status != TT_OK) {
        tt_view_free(view);
    }
    return status;
}

void tt_view_free(tt_view *view)
{
    if (view) {
        free(view->axes);
        free(view->bins);
        *view = (tt_view){0};
    }
}
