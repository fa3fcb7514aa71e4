/* Promising room in a tally's inbox, and scoring what has come. */
#ifndef TT_TALLY_DELIVERY_INBOX_H
#define TT_TALLY_DELIVERY_INBOX_H

#include "tally/delivery/pieces.h"

/* Queues the scoring of the inbox, if any room has been promised. */
tt_status tt_flush_inbox(tt_tally *tally, tt_error *error);
/* For a tally whose sums are on the device: promises room for one call of the kernel's. */
tt_status tt_promise_room(tt_tally *tally, const tt_kernel *kernel, int64_t room,
                          tt_appender *appender, tt_error *error);
/* The segments that are worth holding back, to be scored together. */
int64_t tt_most_held(const tt_store *store);

#endif
