/* Means and deviations of the ended batches. */
#include "core/error.h"
#include "tally/planned.h"
#include "tally/results/readout.h"

enum { PARALLEL_BINS = 1 << 14 };
#define CONVERGED_ERROR 0.1

static tt_status fetch_statistics(tt_tally *tally, bool with_deviation, tt_estimator *estimator,
                                  tt_error *error)
{
    TT_TRY(tt_tally_fetch(tally, error));
    return tt_estimator_of(&tally->batches, with_deviation, estimator, error);
}

static tt_status check_estimates(const tt_tally *tally, bool underflowed, tt_error *error)
{
    TT_TRY(tt_check_range(&tally->batches, error));
    return underflowed ? tt_refuse_underflow(error) : TT_OK;
}

/* What turns an estimate per source history into the one that is reported. */
static double scale_of(const tt_tally *tally)
{
    return tally->details.source_rate > 0 ? tally->details.source_rate : 1;
}

/* Checks and fills in all but the estimator. */
static tt_status start_readout(const tt_tally *tally, const tt_box *box, tt_readout *readout,
                               tt_error *error)
{
    TT_NEED(tally, error);
    const tt_layout *layout = &tally->bins.layout;
    readout->box = tt_box_or_whole(layout, box);
    box = &readout->box;
    TT_TRY(tt_check_box(layout, box, readout->group, readout->column, error));
    if (box->count[0] * box->count[1] * box->count[2] > 0) {
        const double *mean = readout->mean;
        TT_NEED(mean, error);
    }
    readout->layout = *layout;
    readout->scale = scale_of(tally);
    readout->stride[0] = 1;
    readout->stride[1] = box->count[0];
    readout->stride[2] = box->count[0] * box->count[1];
    return TT_OK;
}

// NOLINTBEGIN(readability-non-const-parameter)
tt_status tt_tally_read(tt_tally *tally, const tt_box *box, int32_t group, int32_t column,
                        double *mean, double *deviation, tt_error *error)
{
    tt_readout readout = {.group = group, .column = column, .mean = mean, .deviation = deviation};
    TT_TRY(start_readout(tally, box, &readout, error));
    TT_TRY(fetch_statistics(tally, deviation != NULL, &readout.estimator, error));
    bool underflowed = false;
    const int64_t *count = readout.box.count;
    const int64_t rows = count[1] * count[2];
#pragma omp parallel for reduction(| : underflowed) if (rows * count[0] >= PARALLEL_BINS)
    for (int64_t number = 0; number < rows; number++) {
        const tt_box_row row = tt_row_of_box(&readout, number);
        for (int64_t i = 0; i < count[0]; i++) {
            const tt_estimate bin = tt_estimate_in_row(&readout, row, i);
            underflowed |= bin.underflowed;
            tt_put_estimate(&readout, row, i, &bin);
        }
    }
    return check_estimates(tally, underflowed, error);
}

tt_status tt_tally_queue_read(tt_tally *tally, const tt_box *box, int32_t group, int32_t column,
                              const int64_t stride[3], double *mean, double *deviation,
                              tt_error *error)
{
    tt_readout readout = {.group = group, .column = column, .mean = mean, .deviation = deviation};
    TT_TRY(start_readout(tally, box, &readout, error));
    TT_TRY(tt_require_flushed(tally, error));
    for (int a = 0; a < 3 && stride != NULL; a++) {
        readout.stride[a] = stride[a];
    }
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose_for_queue(tally, 0, &kernel, error));
    TT_TRY(tt_estimator_of(&tally->batches, deviation != NULL, &readout.estimator, error));
    tt_workspace *device = &tally->workspaces.device;
    device->unreported = true; /* so that the next wait covers the read */
    const tt_report *report = device->reports.data;
    readout.layout = device->bins.layout;
    return tt_queue_readout(&readout, tally->workspaces.lost > 0, &report->lost,
                            tally->options.stream, error);
}
// NOLINTEND(readability-non-const-parameter)

tt_status tt_tally_read_bins(tt_tally *tally, int64_t count, const int64_t *bins, double *mean,
                             double *deviation, tt_error *error)
{
    TT_NEED(tally, error);
    if (count > 0) {
        TT_NEED(mean, error);
    }
    TT_TRY(tt_check_bins(&tally->bins.layout, count, bins, error));
    tt_estimator estimator;
    TT_TRY(fetch_statistics(tally, deviation != NULL, &estimator, error));
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view *view = &estimator.view;
    bool underflowed = false;
#pragma omp parallel for reduction(| : underflowed) if (count >= PARALLEL_BINS)
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(layout, &view->pages, address, column);
            const tt_estimate bin = tt_estimate_at(&estimator, place);
            underflowed |= bin.underflowed;
            mean[n * layout->columns + column] = bin.mean * scale_of(tally);
            if (deviation != NULL) {
                deviation[n * layout->columns + column] = bin.deviation * scale_of(tally);
            }
        }
    }
    return check_estimates(tally, underflowed, error);
}

/* Of exact sums, only the planes that scores have reached take up memory. */
static int planes_in_use(const tt_store *store, const tt_sums *sums)
{
    const int64_t places = store->frames * TT_PAGE_WORDS;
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
    const int totals = planes_in_use(store, &view.sums[TT_TOTAL]);
    /* Open sums that have been erased still hold the planes that they handed to the totals. */
    int64_t planes = totals + tt_max(planes_in_use(store, &view.sums[TT_OPEN_SUM]),
                                     store->pool.sums[TT_OPEN_SUM].data != NULL ? totals : 0);
    for (int kind = TT_TOTAL + 1; kind < TT_SUM_KINDS; kind++) {
        planes += planes_in_use(store, &view.sums[kind]) * tt_width_of(kind);
    }
    return planes * places * (int64_t)sizeof(tt_word) + (int64_t)store->pool.index.bytes;
}

tt_status tt_tally_summarize(tt_tally *tally, tt_summary *summary, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_NEED(summary, error);
    TT_TRY(tt_release_held(tally, error));
    tt_estimator estimator;
    TT_TRY(fetch_statistics(tally, true, &estimator, error));
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view *view = &estimator.view;
    bool underflowed = false;
    const int64_t places =
        view->sums[TT_TOTAL].words != NULL ? tally->batches.store.frames * TT_PAGE_WORDS : 0;
    double inside = 0;
    double square_errors = 0;
    int64_t scored = 0;
    int64_t converged = 0;
#pragma omp parallel for reduction(+ : inside, square_errors, scored, converged) reduction(| : underflowed) if (places >= PARALLEL_BINS)
    for (int64_t place = 0; place < places; place++) {
        if ((!estimator.bits_dropped && tt_is_blank(&view->sums[TT_TOTAL], place)) ||
            tt_address_at(&view->pages, place) / layout->column_stride % layout->columns != 0) {
            continue;
        }
        const tt_estimate bin = tt_estimate_at(&estimator, place);
        underflowed |= bin.underflowed;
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
    return check_estimates(tally, underflowed, error);
}
