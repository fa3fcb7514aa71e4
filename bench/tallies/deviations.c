#include "bench/tallies/deviations.h"

#include "core/error.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* Undoes the formula of the deviation, for equal batches. */
static tt_status add_squares(tt_tally *tally, int64_t voxels, double *squares, tt_error *error)
{
    tt_counts counts;
    TT_TRY(tt_tally_counts(tally, &counts, error));
    double *mean = malloc(2 * voxels * sizeof *mean);
    if (mean == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    double *deviation = mean + voxels;
    const tt_status status = tt_tally_read(tally, NULL, 0, 0, mean, deviation, error);
    const double batches = (double)counts.batches;
    const double scale = (double)counts.histories * (double)counts.histories / batches;
#pragma omp critical
    for (int64_t n = 0; n < voxels && status == TT_OK; n++) {
        squares[n] += scale * ((batches - 1) * deviation[n] * deviation[n] + mean[n] * mean[n]);
    }
    free(mean);
    return status;
}

static void take_roots(double *values, int64_t count)
{
    for (int64_t n = 0; n < count; n++) {
        values[n] = sqrt(values[n]);
    }
}

static tt_status add_share(const reference *expected, case_feed feed, tt_error *error)
{
    const int64_t first = feed_batches(&feed) * omp_get_thread_num() / omp_get_num_threads();
    const int64_t end = feed_batches(&feed) * (omp_get_thread_num() + 1) / omp_get_num_threads();
    if (first == end) {
        return TT_OK;
    }
    tally_case undiagnosed = *feed.which;
    undiagnosed.diagnose = false;
    TT_TRY(case_create_tally(&undiagnosed, "sequential", false, &feed.tally, error));
    tt_status status = feed_score_batches(&feed, first, end, error);
    if (status == TT_OK) {
        status = add_squares(feed.tally, window_voxels(&expected->window), expected->sums, error);
    }
    tt_tally_destroy(feed.tally);
    return status;
}

tt_status deviations_compute(reference *expected, const reference *sums, const case_feed *feed,
                             tt_error *error)
{
    *expected = (reference){sums->window, 1, 1, .lightest = sums->lightest, .width = sums->width};
    expected->sums = calloc(window_voxels(&sums->window), sizeof(double));
    if (expected->sums == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_status status = TT_OK;
#pragma omp parallel
    {
        tt_error own;
        if (add_share(expected, *feed, &own) != TT_OK) {
#pragma omp critical
            status = TT_FAIL(error, own.status, "%s", own.message);
        }
    }
    take_roots(expected->sums, window_voxels(&sums->window));
    if (status != TT_OK) {
        reference_free(expected);
    }
    return status;
}

tt_status deviations_compare(const reference *expected, tt_tally *tally, tt_agreement *agreement,
                             tt_error *error)
{
    const int64_t voxels = window_voxels(&expected->window);
    double *values = calloc(voxels, sizeof *values);
    if (values == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_status status = add_squares(tally, voxels, values, error);
    take_roots(values, voxels);
    *agreement = reference_compare_values(expected, values);
    free(values);
    return status;
}
