#include "io/results/view_cut.h"

#include "io/core.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

/* Of the numbers that a bound comes from: the rounding in a middle less half a width. */
#define ON_BOUND 1e-12
/* Of a bin's width: how far beyond the last bin a point still counts as on its face. */
#define ON_LAST_FACE 1e-6

typedef struct chooser {
    tt_cut *cut;
    const char *path;
    const tt_view_options *options;
    int axis; /* that a map holds or a line runs along; -1 until it is chosen */
    double first[TT_CUT_AXES], last[TT_CUT_AXES]; /* the indices of scored bins lie between these */
    double point[3], point_index[3]; /* in the mesh's coordinates; NaN where no score holds it */
    double low[3], high[3];          /* of all scored voxels */
    double peak_centre[3];           /* of the highest tetrahedron */
} chooser;

static double row_value(const tt_cut *cut)
{
    return tt_rows_score(&cut->rows, cut->quantity)[0];
}

static bool meets_probe(const tt_cut *cut)
{
    const bool *is_held = cut->probe.is_held;
    tt_section section;
    return !(is_held[0] || is_held[1] || is_held[2]) ||
           tt_section_find(&cut->rows.row[TT_ROW_CORNERS], &cut->probe, &section);
}

bool tt_cut_takes_row(const tt_cut *cut)
{
    bool takes = row_value(cut) != 0;
    for (int a = 0; a < TT_CUT_AXES; a++) {
        takes &= cut->role[a] != TT_HELD || cut->index[a] < 0 || cut->rows.row[a] == cut->index[a];
    }
    return takes && meets_probe(cut);
}

static tt_status open_rows(const chooser *choice, tt_error *error)
{
    tt_rows *rows = &choice->cut->rows;
    TT_TRY(tt_rows_reopen(rows, choice->path, error));
    if (!rows->kind_known) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s lacks the centres or widths of its voxels, such as x and dx, or the "
                       "corners of its tetrahedra; keep all the columns of a result",
                       choice->path);
    }
    const char *name = choice->options->response ? choice->options->response : "flux";
    choice->cut->quantity = tt_rows_find(rows, name);
    if (choice->cut->quantity >= 0) {
        return TT_OK;
    }
    char names[512] = "";
    for (size_t n = 0, used = 0; n < (size_t)rows->quantity_count && used < sizeof names; n++) {
        used += snprintf(names + used, sizeof names - used, "%s%s", n ? ", " : "", rows->names[n]);
    }
    return TT_FAIL(error, TT_BAD_INPUT, "%s has no '%s'; it has %s", choice->path, name, names);
}

static int usual_axis(tt_mesh_kind kind)
{
    return kind == TT_CYLINDRICAL ? 1 : 2;
}

static tt_status find_axis(chooser *choice, tt_error *error)
{
    const tt_mesh_kind kind = choice->cut->rows.kind;
    const char *name = choice->options->axis;
    choice->axis = !name && choice->options->index >= 0 ? usual_axis(kind) : -1;
    for (int a = 0; name && a < 3; a++) {
        choice->axis = strcasecmp(name, tt_coordinate_name(kind, a)) == 0 ? a : choice->axis;
    }
    if (name && choice->axis < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s has no axis '%s'; its axes are %s, %s and %s",
                       choice->path, name, tt_coordinate_name(kind, 0), tt_coordinate_name(kind, 1),
                       tt_coordinate_name(kind, 2));
    }
    return TT_OK;
}

/* The usual axis, unless the scores lie in a single layer of another. */
static int flat_axis(const chooser *choice)
{
    const int usual = usual_axis(choice->cut->rows.kind);
    for (int n = 0; n < 3; n++) {
        const int a = (usual + 3 - n) % 3;
        if (choice->first[a] == choice->last[a]) {
            return a;
        }
    }
    return usual;
}

/* a - b, or 0 if that is only the rounding of numbers as large as these and `size`. */
static double difference(double a, double b, double size)
{
    return fabs(a - b) <= ON_BOUND * (fabs(a) + size) ? 0 : a - b;
}

/* A CSV file does not state the origin, but any row's centre and middle give it. */
static tt_status find_origin(tt_cut *cut, tt_error *error)
{
    const tt_mesh_kind kind = cut->rows.kind;
    if (kind == TT_CARTESIAN || kind == TT_TETRAHEDRAL || cut->rows.ended) {
        return TT_OK;
    }
    const double *middle = &cut->rows.row[TT_ROW_MIDDLE];
    const bool spherical = kind == TT_SPHERICAL;
    const double across = middle[0] * (spherical ? sin(middle[1]) : 1);
    const double phi = middle[usual_axis(kind)];
    const double offset[3] = {across * cos(phi), across * sin(phi), middle[0] * cos(middle[1])};
    for (int a = 0; a < 2 + spherical; a++) {
        cut->origin[a] = difference(cut->rows.row[TT_ROW_CENTRE + a], offset[a], middle[0]);
        if (isnan(cut->origin[a])) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s lacks the column %s; keep all the columns of a result",
                           cut->rows.path, tt_coordinate_name(TT_CARTESIAN, a));
        }
    }
    return TT_OK;
}

static void convert_point(chooser *choice)
{
    const tt_cut *cut = choice->cut;
    const tt_mesh_kind kind = cut->rows.kind;
    double *point = choice->point;
    for (int a = 0; a < 3; a++) {
        const double size = kind == TT_CARTESIAN ? 0 : cut->rows.row[TT_ROW_MIDDLE];
        point[a] = difference(choice->options->at[a], cut->origin[a], size);
    }
    if (kind == TT_CARTESIAN) {
        return;
    }
    const double across = hypot(point[0], point[1]);
    const double phi = atan2(point[1], point[0]);
    point[0] = kind == TT_SPHERICAL ? hypot(across, point[2]) : across;
    point[1] = atan2(across, point[2]);
    point[usual_axis(kind)] = phi < 0 ? phi + 2 * M_PI : phi;
}

/* Of two scored layers that share the point on a face, the upper wins. */
static void note_scored_row(chooser *choice, const double *row)
{
    for (int a = 0; a < TT_CUT_AXES; a++) {
        choice->first[a] = fmin(choice->first[a], row[a]);
        choice->last[a] = fmax(choice->last[a], row[a]);
    }
    for (int a = 0; choice->options->at && a < 3; a++) {
        const double width = row[TT_ROW_WIDTH + a];
        const double low = row[TT_ROW_MIDDLE + a] - width / 2;
        choice->low[a] = fmin(choice->low[a], low);
        choice->high[a] = fmax(choice->high[a], low + width);
        const double above = difference(choice->point[a], low, width);
        if (above >= 0 && above <= width * (1 + ON_LAST_FACE)) {
            choice->point_index[a] = fmax(choice->point_index[a], row[a]);
        }
    }
}

/* Notes where the scores lie, and finds the highest that the cut takes so far; NaN if none. */
static tt_status survey(chooser *choice, double peak[TT_CUT_AXES], tt_error *error)
{
    tt_cut *cut = choice->cut;
    peak[0] = NAN;
    for (double highest = 0; !cut->rows.ended;) {
        const double value = fabs(row_value(cut));
        if (value > 0) {
            note_scored_row(choice, cut->rows.row);
        }
        if (value > highest && tt_cut_takes_row(cut)) {
            highest = value;
            for (int a = 0; a < TT_CUT_AXES; a++) {
                peak[a] = cut->rows.row[a];
            }
            if (cut->rows.kind == TT_TETRAHEDRAL) {
                tt_cell_centre(&cut->rows.row[TT_ROW_CORNERS], choice->peak_centre);
            }
        }
        TT_TRY(tt_rows_next(&cut->rows, error));
    }
    if (isnan(choice->first[0])) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: nothing scored, so there is nothing to draw",
                       choice->path);
    }
    return open_rows(choice, error);
}

static void assign_mesh_roles(chooser *choice)
{
    const tt_view_kind kind = choice->options->kind;
    if (kind == TT_VIEW_MAP && choice->axis < 0) {
        choice->axis = flat_axis(choice);
    }
    for (int a = 0; a < 3; a++) {
        const bool varies = kind == TT_VIEW_MAP    ? a != choice->axis
                            : kind == TT_VIEW_LINE ? a == choice->axis
                                                   : false;
        choice->cut->role[a] = varies ? TT_VARYING : TT_HELD;
    }
}

static tt_status hold_at_point(const chooser *choice, tt_error *error)
{
    tt_cut *cut = choice->cut;
    for (int a = 0; a < 3; a++) {
        cut->index[a] = choice->point_index[a];
        if (cut->role[a] == TT_HELD && isnan(cut->index[a])) {
            const char *unit = tt_coordinate_unit(cut->rows.kind, a);
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: nothing scored at that point's %s of %.10g %s; the scores lie from "
                           "%.10g to %.10g %s",
                           choice->path, tt_coordinate_name(cut->rows.kind, a), choice->point[a],
                           unit, choice->low[a], choice->high[a], unit);
        }
    }
    return TT_OK;
}

/* Such as "in groups 0 to 3 and time bins 2 to 9". */
static const char *name_scored_filters(const chooser *choice, char text[160])
{
    int used = 0;
    for (int a = TT_GROUP; a < TT_CUT_AXES; a++) {
        if (a == TT_GROUP || choice->cut->rows.has[a]) {
            used += sprintf(text + used, "%s %s %d to %d", a == TT_GROUP ? "in" : " and",
                            a == TT_GROUP ? "groups" : tt_filter_names_of(a)->plural,
                            (int)choice->first[a], (int)choice->last[a]);
        }
    }
    return text;
}

static tt_status fail_unscored(const chooser *choice, tt_error *error)
{
    const tt_cut *cut = choice->cut;
    char where[256] = "";
    for (size_t a = 0, used = 0; a < 3; a++) {
        if (cut->role[a] == TT_HELD) {
            used += snprintf(where + used, sizeof where - used, "%s index %.0f to %.0f, ",
                             tt_coordinate_name(cut->rows.kind, (int)a), choice->first[a],
                             choice->last[a]);
        }
    }
    static const char *const names[] = {"slice", "line", "voxel", "voxel"};
    char filters[160];
    return TT_FAIL(error, TT_BAD_INPUT, "%s: nothing scored in that %s; the scores lie at %s%s",
                   choice->path, names[choice->options->kind], where,
                   name_scored_filters(choice, filters));
}

/* Cuts through the given point, or else the centre of the highest cell. */
static tt_status probe_tetrahedra(chooser *choice, double peak[TT_CUT_AXES], tt_error *error)
{
    tt_cut *cut = choice->cut;
    const double *at = choice->options->at;
    for (int a = 0; a < 3; a++) {
        cut->probe.is_held[a] = cut->role[a] == TT_HELD;
        cut->probe.point[a] = at ? at[a] : choice->peak_centre[a];
        cut->probe.is_below[a] =
            at && difference(at[a], choice->high[a], choice->high[a] - choice->low[a]) == 0;
    }
    if (at) {
        TT_TRY(survey(choice, peak, error));
    }
    if (isnan(peak[0])) {
        char where[256] = "";
        for (size_t a = 0, used = 0; at && a < 3; a++) {
            used += snprintf(where + used, sizeof where - used, "%c %.10g to %.10g cm, ", "xyz"[a],
                             choice -> low[a], choice -> high[a]);
        }
        char filters[160];
        return TT_FAIL(error, TT_BAD_INPUT, "%s: nothing scored there; the scores lie %s%s%s",
                       choice->path, at ? "within " : "", where,
                       name_scored_filters(choice, filters));
    }
    if (choice->options->kind == TT_VIEW_MAP || choice->options->kind == TT_VIEW_LINE) {
        peak[0] = -1;
    }
    return TT_OK;
}

static tt_status assign_filter_roles(chooser *choice, tt_error *error)
{
    static const char *const remedies[TT_CUT_AXES] = {[TT_GROUP] =
                                                          ", so no spectrum; tally with --energy",
                                                      "; tally with --materials",
                                                      "; tally with --time"};
    tt_cut *cut = choice->cut;
    const tt_view_options *options = choice->options;
    const int64_t chosen[TT_CUT_AXES] = {
        [TT_GROUP] = options->group, options->material_bin, options->time_bin};
    const int along = options->kind == TT_VIEW_SPECTRUM ? TT_GROUP
                      : options->kind == TT_VIEW_TIME   ? TT_TIME_BIN
                                                        : -1;
    for (int a = TT_GROUP; a < TT_CUT_AXES; a++) {
        if (!cut->rows.has[a] && (a == along || (a != TT_GROUP && chosen[a] > 0))) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s has no %s%s", choice->path,
                           tt_filter_names_of(a)->plural, remedies[a]);
        }
        if (cut->rows.has[a] && !cut->rows.ended &&
            isnan(cut->rows.row[tt_row_bounds(a)] + cut->rows.row[tt_row_bounds(a) + 1])) {
            return TT_FAIL(
                error, TT_BAD_INPUT,
                "%s lacks the bounds of its %s, such as %s; keep all the columns of a result",
                choice->path, tt_filter_names_of(a)->plural, tt_filter_names_of(a)->bounds[0]);
        }
        cut->index[a] = (double)chosen[a];
        cut->role[a] = a == along ? TT_VARYING : chosen[a] == TT_ALL_GROUPS ? TT_SUMMED : TT_HELD;
    }
    return TT_OK;
}

/* Holds what the options fix, and leaves the other indices open, at -1. */
static tt_status start(chooser *choice, tt_error *error)
{
    tt_cut *cut = choice->cut;
    const tt_view_options *options = choice->options;
    TT_TRY(open_rows(choice, error));
    TT_TRY(find_axis(choice, error));
    TT_TRY(find_origin(cut, error));
    TT_TRY(assign_filter_roles(choice, error));
    const bool is_tetrahedral = cut->rows.kind == TT_TETRAHEDRAL;
    if (is_tetrahedral && options->index >= 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is on tetrahedra, which have no layers to index; give a point with --at",
                       choice->path);
    }
    for (int a = 0; a < 3; a++) {
        cut->index[a] = a == choice->axis ? (double)options->index : -1;
        choice->point_index[a] = choice->low[a] = choice->high[a] = NAN;
    }
    for (int a = 0; a < TT_CUT_AXES; a++) {
        choice->first[a] = NAN;
    }
    if (options->at && !is_tetrahedral) {
        convert_point(choice);
    }
    return TT_OK;
}

tt_status tt_cut_choose(tt_cut *cut, const char *path, const tt_view_options *options,
                        tt_error *error)
{
    chooser choice = {.cut = cut, .path = path, .options = options};
    double peak[TT_CUT_AXES] = {0};
    TT_TRY(start(&choice, error));
    TT_TRY(survey(&choice, peak, error));
    assign_mesh_roles(&choice);
    if (cut->rows.kind == TT_TETRAHEDRAL) {
        TT_TRY(probe_tetrahedra(&choice, peak, error));
    } else if (options->at) {
        TT_TRY(hold_at_point(&choice, error));
        TT_TRY(survey(&choice, peak, error));
    }
    if (isnan(peak[0])) {
        return fail_unscored(&choice, error);
    }
    for (int a = 0; a < TT_CUT_AXES; a++) {
        cut->index[a] = peak[a];
    }
    return TT_OK;
}
