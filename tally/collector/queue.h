/* Scoring in large calls: feeders fill the parts of a ring, pinned for a GPU kernel, and the one
 * that completes a part hands it to the tally. A thread of the queue's own would wait milliseconds
 * for a core, as a transport code keeps them all busy. */
#ifndef TT_TALLY_COLLECTOR_QUEUE_H
#define TT_TALLY_COLLECTOR_QUEUE_H

#include "core/arrays.h"

typedef struct tt_queue tt_queue;

/* Destroy the queue even if this fails. */
tt_status tt_queue_create(tt_tally *tally, int64_t bytes, tt_queue **queue, tt_error *error);
/* The queue must be empty. */
void tt_queue_destroy(tt_queue *queue);
/* Copies checked segments, waiting for room if it must, and hands over a part that they fill. */
tt_status tt_queue_put(tt_queue *queue, const tt_arrays *segments, tt_error *error);
/* Waits until all are scored. No put may be under way. */
tt_status tt_queue_finish(tt_queue *queue, tt_error *error);

#endif
