/* Handing a feed to a kernel, in pieces that memory and the exact sums' digits can take. */
#ifndef TT_TALLY_DELIVER_H
#define TT_TALLY_DELIVER_H

#include "tally/tally.h"

/* The job of adding to the open sums of a store, which have been readied. */
tt_job tt_job_for(const tt_workspace *workspace, const tt_store *store);
/* Adds a feed to the open sums or, given their map, to the copies of small batches. */
tt_status tt_deliver(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                     const tt_batch_map *copies, tt_error *error);
/* Scores what has been gathered, waits, and takes in the kernels' reports. */
tt_status tt_finish_deliveries(tt_tally *tally, tt_error *error);

#endif
