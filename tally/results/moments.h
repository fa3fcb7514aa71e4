/* The central moments of the scores that all histories, with those that missed it, made in a bin.
 */
#ifndef TT_TALLY_RESULTS_MOMENTS_H
#define TT_TALLY_RESULTS_MOMENTS_H

#include "tally/accumulators/table.h"

/* Both are 0 if the scores are equal but for rounding. A lone history has an error of 1. */
typedef struct tt_spread {
    double relative_error; /* of the mean, with a batch for each history */
    double vov;
} tt_spread;

/* For a place that holds a score. `sums` has one array for each kind, on the host. */
tt_spread tt_spread_at(const tt_sums *sums, int64_t place, int64_t histories);

#endif
