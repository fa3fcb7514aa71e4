/* Segments as an event-based transport code makes them. */
#ifndef TT_BENCH_TALLIES_EVENT_ORDER_H
#define TT_BENCH_TALLIES_EVENT_ORDER_H

#include "tracktally.h"

/* Fills a buffer in any memory with every history's first flight, then every second flight, and so
 * on. `tracks` are on the host, in history order, with weights and history numbers. The buffer's
 * fields must be TT_WEIGHT. */
tt_status put_in_event_order(const tt_segments *tracks, tt_buffer *events, tt_error *error);

#endif
