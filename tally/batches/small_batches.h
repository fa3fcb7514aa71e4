/* Small batches, down to single histories, at a cost that follows their crossings.
 *
 * Folding the open sums visits the whole store. Here a pass scores many batches at once, each in
 * its own copy of the address space, and only the words that they touch are kept and folded. */
#ifndef TT_TALLY_BATCHES_SMALL_BATCHES_H
#define TT_TALLY_BATCHES_SMALL_BATCHES_H

#include "tally/batches/batches.h"
#include "tally/batches/plan.h"

typedef struct tt_small_pass {
    int64_t copies;
    double segments;
    double room; /* for that many scores; 0 before the first try */
} tt_small_pass;

/* Whether planned batches of this many segments count as small. */
bool tt_batch_is_small(const tt_batches *batches, const tt_plan *plan, double batch_segments);
int64_t tt_most_copies(const tt_batches *batches);
/* Readies blank copies in the memory of the main store. */
tt_status tt_ready_copies(tt_batches *batches, tt_small_pass *pass, tt_error *error);
/* To follow a try that made `scores`. Sets `repeat`, and gives more room, if they did not fit. */
tt_status tt_settle_copies(tt_batches *batches, tt_small_pass *pass, double scores, bool *repeat,
                           tt_error *error);
/* Empties the copies: into the statistics, given the `map` of their batches, and into the
 * diagnosis, given the `numbers` of their single histories. Either may be NULL. */
tt_status tt_fold_copies(tt_batches *batches, const tt_batch_map *map,
                         const tt_history_numbers *numbers, tt_error *error);
/* How many segments the next pass should take, after one that was allowed `pass_segments` and
 * took `segments`. */
double tt_next_pass_segments(const tt_batches *batches, double pass_segments, double segments);

#endif
