/* Scoring behind the feeding threads: they fill a ring of large buffers, pinned for a GPU kernel,
 * and a thread of the queue's own hands each to the tally as one call. */
#ifndef TT_TALLY_COLLECTOR_QUEUE_H
#define TT_TALLY_COLLECTOR_QUEUE_H

#include "core/arrays.h"

typedef struct tt_queue tt_queue;

/* Destroy the queue even if this fails. `largest_put` is in segments. */
tt_status tt_queue_create(tt_tally *tally, int64_t bytes, int64_t largest_put, tt_queue **queue,
                          tt_error *error);
/* The queue must be empty. */
void tt_queue_destroy(tt_queue *queue);
/* Copies checked segments, and waits for room if it must. Fails if earlier ones have. */
tt_status tt_queue_put(tt_queue *queue, const tt_arrays *segments, tt_error *error);
/* Waits until all are scored. Reports a failure for the last time. */
tt_status tt_queue_finish(tt_queue *queue, tt_error *error);

#endif
