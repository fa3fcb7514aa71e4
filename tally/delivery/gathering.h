/* When small calls are gathered, and when those are scored. */
#ifndef TT_TALLY_DELIVERY_GATHERING_H
#define TT_TALLY_DELIVERY_GATHERING_H

#include "tally/delivery/pieces.h"

bool tt_is_gathered(const tt_delivery *to, const tt_arrays *segments);
/* Takes device segments. `context` is a tt_delivery. */
tt_status tt_deliver_gathered(void *context, const tt_arrays *segments, int64_t first_index,
                              tt_error *error);
/* Scores what has been gathered, waits, and takes in the kernels' reports. */
tt_status tt_finish_deliveries(tt_tally *tally, tt_error *error);

#endif
