#include "tally/results/estimate.h"

#include "core/error.h"
#include "tally/results/places.h"

/* Dropped bits matter if they could change a result by this share. */
#define NEGLIGIBLE 0x1p-32

tt_status tt_estimator_of(tt_batches *batches, bool with_deviation, tt_estimator *estimator,
                          tt_error *error)
{
    TT_ASSERT(batches->store.pool.memory == TT_HOST);
    with_deviation = with_deviation && batches->counts.batches > 1;
    if (with_deviation) {
        TT_TRY(tt_complete_squares(batches, error));
    }
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(&batches->store, &range, error));
    *estimator = (tt_estimator){tt_store_view_of(&batches->store), batches->counts, with_deviation,
                                range == TT_BITS_DROPPED};
    return TT_OK;
}

bool tt_losses_matter(double losses, double sum)
{
    return losses * tt_power_of_two(TT_SUM_LOWEST_BIT) > NEGLIGIBLE * fabs(sum);
}

/* Each square may have dropped up to its lowest bit, and so may their mean. That matters unless it
 * is negligible beside the variance, or under the rounding of the mean square itself. */
static bool squares_underflow(double mean_square, double variance)
{
    return tt_power_of_two(TT_SQUARE_LOWEST_BIT) >
           fmax(NEGLIGIBLE * variance, 0x1p-53 * mean_square);
}

/* sum(n (x - mean)^2) / ((B - 1) N), where sum(n x^2) / N is sum(x^2) / B if every n is N / B. */
static void add_deviation(const tt_estimator *estimator, int64_t place, tt_estimate *estimate)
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
        estimator->bits_dropped && mean != 0 && squares_underflow(mean_square, variance);
}

tt_estimate tt_estimate_at(const tt_estimator *estimator, int64_t place)
{
    const tt_sums *sums = estimator->view.sums;
    tt_estimate estimate = {.total = tt_value_at(&sums[TT_TOTAL], place)};
    estimate.mean = estimate.total / (double)tt_max(estimator->counts.histories, 1);
    estimate.underflowed = estimator->bits_dropped &&
                           tt_losses_matter(tt_value_at(&sums[TT_LOSSES], place), estimate.total);
    if (estimator->with_deviation) {
        add_deviation(estimator, place, &estimate);
    }
    return estimate;
}

tt_status tt_refuse_underflow(tt_error *error)
{
    return TT_FAIL(error, TT_BAD_INPUT,
                   "a bin's scores are below the range of exact sums (about 1e-55); scale the "
                   "weights or the response up, or do without exact sums");
}
