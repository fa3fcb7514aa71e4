/* Scoring a feed into copies of the address space: one for each small batch, or each history. */
#ifndef TT_TALLY_COPIES_H
#define TT_TALLY_COPIES_H

#include "tally/batches/small_batches.h"
#include "tally/tally.h"

/* Leaves in `pass` the segments that there were. */
tt_status tt_score_copies(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                          const tt_batch_map *map, tt_small_pass *pass, tt_error *error);

#endif
