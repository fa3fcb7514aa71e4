/* A sifting that the host does not wait for. It cannot be tried again with more room, so pieces
 * that find none are scored by a plain loop. */
#ifndef TT_TALLY_KERNELS_QUEUED_SIFT_H
#define TT_TALLY_KERNELS_QUEUED_SIFT_H

#include "tally/kernels/job.h"
#include "tally/source/inbox.h"
#include "tally/source/sift.h"

/* A segment whose pieces found no room, from this one on. */
typedef struct tt_leftover {
    uint32_t segment;
    int32_t first_piece;
} tt_leftover;

/* All that it points to is on the device. */
typedef struct tt_queued_sift {
    tt_sifting sifting;
    tt_arrays segments; /* of a sealed inbox */
    tt_inbox_state *state;
    tt_array_buffer pieces;
    tt_leftover *leftovers; /* room for every segment; NULL if all their pieces must fit */
} tt_queued_sift;

TT_BEGIN_C
/* For a job with dense sums. The pieces that were written are then still to be scored. */
tt_status tt_queue_sift(const tt_job *job, const tt_queued_sift *sift, void *stream,
                        tt_error *error);
TT_END_C

#endif
