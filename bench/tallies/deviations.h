/* The check of a tally's deviations, for the cases that end batches. They are compared as the root
 * of the sum of the squared batch scores: a length, to which the rule for sums applies. */
#ifndef TT_BENCH_TALLIES_DEVIATIONS_H
#define TT_BENCH_TALLIES_DEVIATIONS_H

#include "bench/reference.h"
#include "bench/tallies/feed.h"

/* Gives each core some of the batches of a feed of host segments, to score with `sequential`.
 * `sums` is the reference of the same segments; only its first group and column are taken. */
tt_status deviations_compute(reference *expected, const reference *sums, const case_feed *feed,
                             tt_error *error);
tt_status deviations_compare(const reference *expected, tt_tally *tally, tt_agreement *agreement,
                             tt_error *error);

#endif
