/* A bin's mean and deviation, from its accumulators. */
#ifndef TT_TALLY_RESULTS_ESTIMATE_H
#define TT_TALLY_RESULTS_ESTIMATE_H

#include "tally/batches/batches.h"
#include "tally/results/places.h"

/* Dropped bits matter if they could change a result by this share. */
#define TT_NEGLIGIBLE 0x1p-32

/* What estimates are made from. It stands until the tally next changes. */
typedef struct tt_estimator {
    tt_store_view view;
    tt_counts counts;
    bool with_deviation;
    bool bits_dropped; /* by some exact sum */
} tt_estimator;

typedef struct tt_estimate {
    double total, mean, deviation;
    bool underflowed; /* an exact sum has dropped bits that matter to these */
} tt_estimate;

/* Whether the bits that that many scores dropped could matter to an exact sum. */
TT_INLINE bool tt_losses_matter(double losses, double sum)
{
    return losses * tt_power_of_two(TT_SUM_LOWEST_BIT) > TT_NEGLIGIBLE * fabs(sum);
}

/* Each square may have dropped up to its lowest bit, and so may their mean. That matters unless it
 * is negligible beside the variance, or under the rounding of the mean square itself. */
TT_INLINE bool tt_squares_underflow(double mean_square, double variance)
{
    return tt_power_of_two(TT_SQUARE_LOWEST_BIT) >
           fmax(TT_NEGLIGIBLE * variance, 0x1p-53 * mean_square);
}

/* sum(n (x - mean)^2) / ((B - 1) N), where sum(n x^2) / N is sum(x^2) / B if every n is N / B. */
TT_INLINE void tt_add_deviation(const tt_estimator *estimator, int64_t place, tt_estimate *estimate)
{
    const tt_counts *counts = &estimator->counts;
    const tt_sums *sums = estimator->view.sums;
    const bool weighted = sums[TT_WEIGHTED_SQUARES].words != NULL;
    const double squares = tt_value_at(&sums[weighted ? TT_WEIGHTED_SQUARES : TT_SQUARES], place);
    const double unit = squares < 0 ? tt_root_of(squares) : 1; /* see accumulators/squares.h */
    const double mean = estimate->mean / unit;
    const double mean_square =
        (squares < 0 ? 1 : squares) / (double)(weighted ? counts->histories : counts->batches);
    const double variance = mean_square - mean * mean; /* rounding can take it below 0 */
    estimate->deviation = variance > 0 ? unit * sqrt(variance / (double)(counts->batches - 1)) : 0;
    estimate->underflowed |=
        estimator->bits_dropped && mean != 0 && tt_squares_underflow(mean_square, variance);
}

TT_INLINE tt_estimate tt_estimate_at(const tt_estimator *estimator, int64_t place)
{
    const tt_sums *sums = estimator->view.sums;
    tt_estimate estimate = {tt_value_at(&sums[TT_TOTAL], place), 0, 0, false};
    estimate.mean = estimate.total / (double)tt_max(estimator->counts.histories, 1);
    estimate.underflowed = estimator->bits_dropped &&
                           tt_losses_matter(tt_value_at(&sums[TT_LOSSES], place), estimate.total);
    if (estimator->with_deviation) {
        tt_add_deviation(estimator, place, &estimate);
    }
    return estimate;
}

/* Of a store on a device it leaves `bits_dropped` to be read there, and does not wait. */
tt_status tt_estimator_of(tt_batches *batches, bool with_deviation, tt_estimator *estimator,
                          tt_error *error);
tt_status tt_refuse_underflow(tt_error *error);

#endif
