/* Reads two results side by side, checks that their bins are the same, and pairs them up. */
#include "io/core.h"
#include "io/results/judge.h"
#include "io/results/place.h"
#include "io/results/scaling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct side {
    tt_rows rows;
    int quantity[TT_MAX_QUANTITIES];  /* where the compared ones are in its rows */
    double count, extent[TT_INDICES]; /* of the rows so far */
    double scored_extent[TT_INDICES];
    bool lists_zeros, out_of_order;
} side;

typedef struct pairing {
    side sides[2];
    tt_judge judge;
} pairing;

static tt_status fail_different(const pairing *pair, const char *what, const double *bin,
                                tt_error *error)
{
    char name[128];
    char where[sizeof name + 16] = "";
    if (bin) {
        snprintf(where, sizeof where, " (see bin %s)",
                 tt_row_name(&pair->sides[0].rows, bin, name));
    }
    return TT_FAIL(error, TT_BAD_INPUT, "%s and %s have different %s%s, so they cannot be compared",
                   pair->sides[0].rows.path, pair->sides[1].rows.path, what, where);
}

static tt_status check_place(const pairing *pair, const double *a, const double *b, tt_error *error)
{
    const tt_rows *described = &pair->sides[!pair->sides[0].rows.kind_known].rows;
    const char *difference =
        tt_place_difference(described->kind, a, b, pair->judge.relative_tolerance);
    return difference ? fail_different(pair, difference, a, error) : TT_OK;
}

/* Checks a row against the same bin of a result that knows its whole mesh. */
static tt_status check_in_binning(const pairing *pair, const double *row, const tt_binning *binning,
                                  tt_error *error)
{
    double place[TT_ROW_SCORES] = {0};
    memcpy(place, row, TT_INDICES * sizeof *row);
    for (int a = TT_GROUP + 1; a < TT_INDICES; a++) {
        if (row[a] >= (double)binning->extent[a]) {
            return fail_different(pair, tt_filter_names_of(a)->plural, row, error);
        }
    }
    return tt_row_locate(binning, place) ? check_place(pair, row, place, error)
                                         : fail_different(pair, "meshes or groups", row, error);
}

/* One line of bins along each axis shows all of a binning's edges. */
static tt_status check_binning(const pairing *pair, const tt_binning *binning,
                               const tt_binning *other, tt_error *error)
{
    for (int a = 0; a < TT_INDICES; a++) {
        for (int64_t n = 0; n < binning->extent[a]; n++) {
            double row[TT_ROW_SCORES] = {0};
            row[a] = (double)n;
            tt_row_locate(binning, row);
            TT_TRY(check_in_binning(pair, row, other, error));
        }
    }
    return TT_OK;
}

static tt_status check_descriptions(const pairing *pair, tt_error *error)
{
    const tt_rows *a = &pair->sides[0].rows;
    const tt_rows *b = &pair->sides[1].rows;
    if (a->kind_known && b->kind_known &&
        (a->kind != b->kind || a->has[TT_GROUP] != b->has[TT_GROUP])) {
        return fail_different(
            pair, a->kind != b->kind ? "meshes" : "energy groups (one has no energy_low)", NULL,
            error);
    }
    for (int axis = TT_GROUP + 1; axis < TT_INDICES; axis++) {
        if (a->has[axis] != b->has[axis]) {
            char what[64];
            snprintf(what, sizeof what, "%s (one has none)", tt_filter_names_of(axis)->plural);
            return fail_different(pair, what, NULL, error);
        }
    }
    /* A CSV file without rows, or one that another program wrote, does not tell its rate. */
    const bool tell_rates =
        a->kind_known && b->kind_known && (a->binning || !a->ended) && (b->binning || !b->ended);
    if (tell_rates && a->source_rate != b->source_rate) {
        char rates[2][48];
        char what[128];
        snprintf(what, sizeof what, "source rates, %s and %s",
                 tt_rate_text(a->source_rate, rates[0]), tt_rate_text(b->source_rate, rates[1]));
        return fail_different(pair, what, NULL, error);
    }
    if (a->binning && b->binning) {
        TT_TRY(check_binning(pair, a->binning, b->binning, error));
        TT_TRY(check_binning(pair, b->binning, a->binning, error));
    }
    return TT_OK;
}

static bool fills_a_box(const side *own)
{
    double bins = 1;
    for (int a = 0; a < TT_INDICES; a++) {
        bins *= own->extent[a];
    }
    return own->count > 0 && own->count == bins;
}

/* A CSV file that fills a box shows the size of its mesh. With no zero in it, though, it may be the
 * scored part of a larger one, so then only a whole mesh with scores outside the box counts. */
static tt_status check_extent(const pairing *pair, const side *own, const side *other,
                              tt_error *error)
{
    const tt_binning *binning = other->rows.binning;
    if (own->rows.binning || !fills_a_box(own) ||
        !(own->lists_zeros || binning || fills_a_box(other))) {
        return TT_OK;
    }
    for (int a = 0; a < TT_INDICES; a++) {
        const double size = binning ? (double)binning->extent[a] : other->extent[a];
        if ((own->lists_zeros ? size : other->scored_extent[a]) > own->extent[a]) {
            return fail_different(pair, a >= TT_GROUP ? tt_filter_names_of(a)->plural : "meshes",
                                  NULL, error);
        }
    }
    return TT_OK;
}

static void list_quantity(tt_comparison *comparison, const char *name, bool first, bool second)
{
    tt_compared *compared = &comparison->quantities[comparison->count++];
    *compared = (tt_compared){.found = {first, second},
                              .agreement.worst_bin = -1,
                              .has_deviations = first && second,
                              .deviation_agreement.worst_bin = -1};
    snprintf(compared->name, sizeof compared->name, "%s", name);
}

/* Lists the shared quantities first, for the judge. */
static tt_status match_quantities(pairing *pair, tt_comparison *comparison, tt_error *error)
{
    side *sides = pair->sides;
    comparison->count = 0;
    for (int n = 0; n < sides[0].rows.quantity_count; n++) {
        const int match = tt_rows_find(&sides[1].rows, sides[0].rows.names[n]);
        if (match >= 0) {
            sides[0].quantity[comparison->count] = n;
            sides[1].quantity[comparison->count] = match;
            list_quantity(comparison, sides[0].rows.names[n], true, true);
        }
    }
    pair->judge.count = comparison->count;
    pair->judge.quantities = comparison->quantities;
    for (int s = 0; s < 2; s++) {
        for (int n = 0; n < sides[s].rows.quantity_count; n++) {
            if (tt_rows_find(&sides[1 - s].rows, sides[s].rows.names[n]) < 0) {
                list_quantity(comparison, sides[s].rows.names[n], s == 0, s == 1);
            }
        }
    }
    return pair->judge.count > 0 ? TT_OK : fail_different(pair, "columns", NULL, error);
}

/* Puts a side's row into the entry, as its value or its reference, and reads the next. */
static tt_status take_row(const pairing *pair, side *own, int part, double *entry, bool *scored,
                          tt_error *error)
{
    const double *row = own->rows.row;
    bool zero = true;
    for (int n = 0; n < pair->judge.count; n++) {
        const double *score = tt_rows_score(&own->rows, own->quantity[n]);
        double *parts = &entry[TT_INDICES + TT_ENTRY_PARTS * n];
        parts[part] = score[0];
        parts[part + 1] = score[1];
        pair->judge.quantities[n].has_deviations &= !isnan(score[1]);
        /* Where weights of both signs cancel, the deviation shows the size of the terms. */
        parts[TT_ENTRY_SIZE] = fmax(parts[TT_ENTRY_SIZE], fmax(fabs(score[0]), score[1]));
        zero &= score[0] == 0 && !(score[1] > 0);
    }
    *scored |= !zero;
    own->lists_zeros |= zero;
    own->count++;
    for (int a = 0; a < TT_INDICES; a++) {
        entry[a] = row[a];
        own->extent[a] = fmax(own->extent[a], row[a] + 1);
        own->scored_extent[a] = fmax(own->scored_extent[a], zero ? 0 : row[a] + 1);
    }
    TT_TRY(tt_rows_next(&own->rows, error));
    own->out_of_order = !own->rows.ended && tt_row_order(entry, row) >= 0;
    return TT_OK;
}

static tt_status pair_next_bin(pairing *pair, tt_error *error)
{
    const tt_rows *a = &pair->sides[0].rows;
    const tt_rows *b = &pair->sides[1].rows;
    const int order = a->ended ? 1 : b->ended ? -1 : tt_row_order(a->row, b->row);
    const tt_binning *binning_of_absent = order < 0 ? b->binning : a->binning;
    if (order == 0) {
        TT_TRY(check_place(pair, a->row, b->row, error));
    } else if (binning_of_absent) {
        TT_TRY(check_in_binning(pair, order < 0 ? a->row : b->row, binning_of_absent, error));
    }
    double entry[TT_INDICES + TT_ENTRY_PARTS * TT_MAX_QUANTITIES] = {0};
    bool scored = false;
    if (order <= 0) {
        TT_TRY(take_row(pair, &pair->sides[0], TT_ENTRY_VALUE, entry, &scored, error));
    }
    if (order >= 0) {
        TT_TRY(take_row(pair, &pair->sides[1], TT_ENTRY_REFERENCE, entry, &scored, error));
    }
    return scored ? tt_judge_add(&pair->judge, entry, error) : TT_OK;
}

static tt_status pair_bins(pairing *pair, const char *const paths[2], bool sort,
                           tt_comparison *comparison, tt_error *error)
{
    side *sides = pair->sides;
    for (int s = 0; s < 2; s++) {
        TT_TRY(tt_rows_open(&sides[s].rows, paths[s], error));
        if (sort && !sides[s].rows.binning) {
            TT_TRY(tt_rows_sort(&sides[s].rows, error));
        }
    }
    TT_TRY(check_descriptions(pair, error));
    TT_TRY(match_quantities(pair, comparison, error));
    pair->judge.lacks_neighbours =
        sides[0].rows.kind == TT_TETRAHEDRAL || sides[1].rows.kind == TT_TETRAHEDRAL;
    while (!sides[0].rows.ended || !sides[1].rows.ended) {
        TT_TRY(pair_next_bin(pair, error));
        if (sides[0].out_of_order || sides[1].out_of_order) {
            const tt_rows *rows = &sides[sides[1].out_of_order].rows;
            char name[128];
            return TT_FAIL(error, TT_BAD_INPUT, "%s lists bin %s %s", rows->path,
                           tt_row_name(rows, rows->row, name),
                           sort ? "twice" : "out of order; give a file, which can be sorted");
        }
    }
    tt_judge_finish(&pair->judge);
    TT_TRY(check_extent(pair, &sides[0], &sides[1], error));
    return check_extent(pair, &sides[1], &sides[0], error);
}

static bool can_be_read_again(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static void give_details(const pairing *pair, tt_comparison_details *details)
{
    const bool *has = pair->sides[0].rows.has;
    *details = pair->judge.details;
    details->size = sizeof *details;
    for (int n = 0; n < 2 * TT_MAX_QUANTITIES; n++) {
        tt_further_index *index = &(n % 2 ? details->worst : details->worst_deviation)[n / 2];
        index->material_bin = has[TT_MATERIAL_BIN] ? index->material_bin : -1;
        index->time_bin = has[TT_TIME_BIN] ? index->time_bin : -1;
    }
}

tt_status tt_results_compare(const char *path, const char *reference_path,
                             double relative_tolerance, tt_comparison *comparison, tt_error *error)
{
    return tt_results_compare_with(path, reference_path, relative_tolerance, comparison, NULL,
                                   error);
}

tt_status tt_results_compare_with(const char *path, const char *reference_path,
                                  double relative_tolerance, tt_comparison *comparison,
                                  tt_comparison_details *details, tt_error *error)
{
    if (details) {
        TT_NEED_SIZE(details, tt_comparison_details, error);
    }
    TT_NEED(path, error);
    TT_NEED(reference_path, error);
    TT_NEED(comparison, error);
    if (!(relative_tolerance >= 0)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the relative tolerance is %g; it must be 0 or more",
                       relative_tolerance);
    }
    const char *const paths[2] = {path, reference_path};
    /* Rows stream. Only if they prove to be out of order are they read again, and sorted. */
    for (bool sort = false;; sort = true) {
        pairing pair = {.judge.relative_tolerance = relative_tolerance};
        const tt_status status = pair_bins(&pair, paths, sort, comparison, error);
        if (details) {
            give_details(&pair, details);
        }
        tt_rows_close(&pair.sides[0].rows);
        tt_rows_close(&pair.sides[1].rows);
        free(pair.judge.window.values);
        const bool out_of_order = pair.sides[0].out_of_order || pair.sides[1].out_of_order;
        if (sort || !out_of_order || !can_be_read_again(path) ||
            !can_be_read_again(reference_path)) {
            return status;
        }
    }
}
