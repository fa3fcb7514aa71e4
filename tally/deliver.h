/* Handing a feed to a kernel. */
#ifndef TT_TALLY_DELIVER_H
#define TT_TALLY_DELIVER_H

#include "tally/delivery/gathering.h"

/* Adds a feed to the open sums or, given their map, to the copies of small batches. */
tt_status tt_deliver(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                     const tt_batch_map *copies, tt_error *error);

#endif
