/* Means and deviations of the ended batches. */
#include "core/error.h"
#include "tally/results/places.h"
#include "tally/tally.h"

enum { PARALLEL_BINS = 1 << 14 };
#define CONVERGED_ERROR 0.1

typedef struct estimate {
    double total, mean, deviation;
} estimate;

static double deviation_of(double mean, double squares, double batches)
{
    const double unit =
        squares < 0 ? tt_root_of(squares) : 1; /* see tally/accumulators/squares.h */
    mean /= unit;
    const double variance = ((squares < 0 ? 1 : squares) / batches - mean * mean) / (batches - 1);
    return variance > 0 ? unit * sqrt(variance) : 0; /* rounding can take it below 0 */
}

static tt_status fetch_statistics(tt_tally *tally, bool with_deviation, tt_error *error)
{
    TT_TRY(tt_tally_fetch(tally, error));
    return with_deviation && tally->batches.counts.batches > 1
               ? tt_complete_squares(&tally->batches, error)
               : TT_OK;
}

static estimate estimate_at(const tt_store_view *view, const tt_counts *counts, int64_t place,
                            bool with_deviation)
{
    estimate result = {.total = tt_value_at(&view->sums[TT_TOTAL], place)};
    result.mean = result.total / (double)tt_max(counts->histories, 1);
    if (with_deviation && counts->batches > 1) {
        const double squares = tt_value_at(&view->sums[TT_SQUARES], place);
        result.deviation = deviation_of(result.mean, squares, (double)counts->batches);
    }
    return result;
}

static tt_status check_box(const tt_layout *layout, const tt_box *box, int32_t group,
                           int32_t column, tt_error *error)
{
    for (int a = 0; a < 3; a++) {
        if (box->first[a] < 0 || box->count[a] < 0 ||
            box->count[a] > layout->count[a] - box->first[a]) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "the box leaves the mesh, whose axis %d has %d bins", a,
                           layout->count[a]);
        }
    }
    if (group < 0 || group >= layout->groups || column < 0 || column >= layout->columns) {
        return TT_FAIL(error, TT_BAD_INPUT, "no group %d, column %d: there are %d and %d, from 0",
                       group, column, layout->groups, layout->columns);
    }
    return TT_OK;
}

tt_status tt_tally_read(tt_tally *tally, const tt_box *box, int32_t group, int32_t column,
                        double *mean, double *deviation, tt_error *error)
{
    const tt_layout *layout = &tally->bins.layout;
    const tt_box whole = {{0, 0, 0}, {layout->count[0], layout->count[1], layout->count[2]}};
    box = box != NULL ? box : &whole;
    TT_TRY(check_box(layout, box, group, column, error));
    TT_TRY(fetch_statistics(tally, deviation != NULL, error));
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    const int64_t rows = box->count[1] * box->count[2];
#pragma omp parallel for if (rows * box->count[0] >= PARALLEL_BINS)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t row_address = group * layout->group_stride +
                                    layout->offset[1][box->first[1] + row % box->count[1]] +
                                    layout->offset[2][box->first[2] + row / box->count[1]];
        for (int64_t i = 0; i < box->count[0]; i++) {
            const int64_t address = row_address + layout->offset[0][box->first[0] + i];
            const int64_t place = tt_place_of_bin(layout, &view.pages, address, column);
            const estimate bin =
                estimate_at(&view, &tally->batches.counts, place, deviation != NULL);
            mean[row * box->count[0] + i] = bin.mean;
            if (deviation != NULL) {
                deviation[row * box->count[0] + i] = bin.deviation;
            }
        }
    }
    return tt_check_range(&tally->batches, error);
}

tt_status tt_tally_read_bins(tt_tally *tally, int64_t count, const int64_t *bins, double *mean,
                             double *deviation, tt_error *error)
{
    TT_TRY(tt_check_bins(&tally->bins.layout, count, bins, error));
    TT_TRY(fetch_statistics(tally, deviation != NULL, error));
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
#pragma omp parallel for if (count >= PARALLEL_BINS)
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(layout, &view.pages, address, column);
            const estimate bin =
                estimate_at(&view, &tally->batches.counts, place, deviation != NULL);
            mean[n * layout->columns + column] = bin.mean;
            if (deviation != NULL) {
                deviation[n * layout->columns + column] = bin.deviation;
            }
        }
    }
    return tt_check_range(&tally->batches, error);
}

/* Of exact sums, only the planes that scores have reached take up memory. */
static int planes_in_use(const tt_sums *sums, int64_t places)
{
    if (sums->words == NULL || !tt_is_exact(sums)) {
        return sums->words != NULL;
    }
    int used = 0;
#pragma omp parallel for reduction(+ : used) schedule(dynamic) if (places >= PARALLEL_BINS)
    for (int plane = 0; plane < sums->planes; plane++) {
        int64_t place = 0;
        while (place < places && tt_word_at(sums, plane, place)->bits == 0) {
            place++;
        }
        used += place < places;
    }
    return used;
}

static int64_t bytes_in_use(const tt_store *store)
{
    const tt_store_view view = tt_store_view_of(store);
    const int64_t places = store->frames * TT_PAGE_WORDS;
    const int totals = planes_in_use(&view.sums[TT_TOTAL], places);
    /* Open sums that have been erased still hold the planes that they handed to the totals. */
    const int64_t open = tt_max(planes_in_use(&view.sums[TT_OPEN_SUM], places),
                                store->pool.sums[TT_OPEN_SUM].data != NULL ? totals : 0);
    const int64_t planes = open + totals + planes_in_use(&view.sums[TT_SQUARES], places);
    return planes * places * (int64_t)sizeof(tt_word) + (int64_t)store->pool.index.bytes;
}

tt_status tt_tally_summarize(tt_tally *tally, tt_summary *summary, tt_error *error)
{
    TT_TRY(fetch_statistics(tally, true, error));
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    const int64_t places =
        view.sums[TT_TOTAL].words != NULL ? tally->batches.store.frames * TT_PAGE_WORDS : 0;
    double inside = 0;
    double square_errors = 0;
    int64_t scored = 0;
    int64_t converged = 0;
#pragma omp parallel for reduction(+ : inside, square_errors, scored, converged) if (places >= PARALLEL_BINS)
    for (int64_t place = 0; place < places; place++) {
        if (tt_is_blank(&view.sums[TT_TOTAL], place) ||
            tt_address_at(&view.pages, place) / layout->column_stride % layout->columns != 0) {
            continue;
        }
        const estimate bin = estimate_at(&view, &tally->batches.counts, place, true);
        inside += bin.total;
        if (bin.mean != 0) {
            const double relative_error = bin.deviation / fabs(bin.mean);
            square_errors += relative_error * relative_error;
            scored++;
            converged += tally->batches.counts.batches > 1 && relative_error < CONVERGED_ERROR;
        }
    }
    *summary = (tt_summary){
        .counts = tally->batches.counts,
        .length_inside = inside,
        .bins = tt_layout_bins(layout),
        .scored_bins = scored,
        .converged_bins = converged,
        .mean_square_error = square_errors / (double)tt_max(scored, 1),
        .kernel = tally->choice.last != NULL ? tally->choice.last->name : tally->options.kernel,
        .storage = tally->batches.store.pool.sparse ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE,
        .bytes = bytes_in_use(&tally->batches.store)};
    return tt_check_range(&tally->batches, error);
}
