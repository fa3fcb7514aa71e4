/* Scoring and ending planned batches: what planned_segments.c and run.c share. */
#ifndef TT_TALLY_PLANNED_H
#define TT_TALLY_PLANNED_H

#include "tally/batches/small_batches.h"
#include "tally/tally.h"

bool tt_open_batch_is_blank(const tt_tally *tally);
/* Scores and folds a feed that holds `count` whole batches, from the plan's open one on. */
tt_status tt_score_small_batches(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                                 int64_t count, tt_error *error);
/* Scores segments that have been checked: as that many small batches or, given 0, into the open
 * one. */
tt_status tt_score_checked(tt_tally *tally, tt_arrays segments, int64_t small_batches,
                           tt_error *error);
/* Puts the segments that the plan holds into the open sums. */
tt_status tt_release_held(tt_tally *tally, tt_error *error);
tt_status tt_end_batches_before(tt_tally *tally, int64_t batch, tt_error *error);

#endif
