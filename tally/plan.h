/* What the two ways through a plan share: planned_segments.c and run.c. */
#ifndef TT_TALLY_PLAN_H
#define TT_TALLY_PLAN_H

#include "tally/tally.h"

/* plan.c */
tt_status tt_require_plan(const tt_tally *tally, tt_error *error);
bool tt_open_batch_is_blank(const tt_tally *tally);
/* Scores host segments that have been checked: into the open batch, or as whole batches. */
tt_status tt_score_checked(tt_tally *tally, tt_segments segments, bool in_slots, tt_error *error);
/* Counts the batches before `batch` as ended; their scores have been folded. */
void tt_pass_to(tt_tally *tally, int64_t batch);
tt_status tt_end_batches_before(tt_tally *tally, int64_t batch, tt_error *error);

/* slots.c. Scores and folds the whole batches from the plan's open one on that a feed holds. */
tt_status tt_score_in_slots(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                            tt_error *error);
bool tt_suits_slots(const tt_tally *tally, double batch_segments);
int64_t tt_most_slots(const tt_tally *tally);

#endif
