/* Giving the diagnosis the score of each history.
 *
 * Small batches of one history each have those at hand. Otherwise the segments are scored a second
 * time, a history to a copy, and the batches never know. The diagnosis then runs ahead into the
 * open batch, and cannot be taken back. */
#ifndef TT_TALLY_DIAGNOSED_H
#define TT_TALLY_DIAGNOSED_H

#include "tally/tally.h"

tt_status tt_require_diagnosed(const tt_tally *tally, tt_error *error);
/* Refuses while the diagnosis has histories of the open batch. */
tt_status tt_require_closed_diagnosis(const tt_tally *tally, tt_error *error);
/* Refuses while it has both those and ended ones. `deed` cannot then be done to the open batch. */
tt_status tt_require_lone_open_batch(const tt_tally *tally, const char *deed, tt_error *error);

/* Whether the next small batches of the plan are to be folded by tt_fold_with_diagnosis. */
bool tt_diagnoses_small_batches(const tt_tally *tally);
tt_status tt_fold_with_diagnosis(tt_tally *tally, const tt_feed *feed, int64_t count,
                                 tt_error *error);

/* Checks segments, and that their histories rise and lie from `first` to `end` - 1. */
tt_status tt_check_histories(tt_tally *tally, const tt_arrays *segments, int64_t first, int64_t end,
                             tt_error *error);

/* The rest do nothing for a tally without a diagnosis. The first takes checked segments, whose
 * last history may go on in the next call unless they are `complete`. */
tt_status tt_diagnose_segments(tt_tally *tally, const tt_arrays *segments, bool complete,
                               tt_error *error);
tt_status tt_diagnose_walk(tt_tally *tally, const tt_feed *feed, tt_error *error);
/* Takes the last history to be complete. */
tt_status tt_finish_history(tt_tally *tally, tt_error *error);
/* To follow the end of the open batch, whose last history has been finished. */
void tt_close_diagnosis(tt_tally *tally);
tt_status tt_discard_diagnosis(tt_tally *tally, tt_error *error);

#endif
