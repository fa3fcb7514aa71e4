/* Handing a walk's histories to a kernel: as segments, or for it to walk. */
#ifndef TT_TALLY_DELIVERY_WALKS_H
#define TT_TALLY_DELIVERY_WALKS_H

#include "tally/delivery/pieces.h"

tt_status tt_deliver_walk(tt_delivery *to, const tt_feed *feed, tt_error *error);

#endif
