/* Gathers small calls in a device buffer, in stream order, to be scored as one large call.
 *
 * A tuned kernel spends some 20 microseconds a launch on filling its tables, emptying its cache and
 * waiting for its last warp. That is the time of 400,000 segments, and copying them takes no more.
 */
#ifndef TT_TALLY_SOURCE_GATHER_H
#define TT_TALLY_SOURCE_GATHER_H

#include "core/memory.h"
#include "tally/source/labels.h"

enum { TT_LARGEST_GATHERED_CALL = 400000 };

typedef struct tt_gather {
    tt_block block;
    tt_array_buffer held; /* lies in the block */
    bool starts_early;    /* see tt_launch_shape */
} tt_gather;

TT_BEGIN_C
/* A stream that is being captured in a graph takes no gathering: a replay would not be counted. */
bool tt_can_gather_on(void *stream);
/* Makes room for `capacity` segments with these optional arrays, while it holds none. */
tt_status tt_gather_reserve(tt_gather *gather, int64_t capacity, unsigned fields, void *stream,
                            tt_error *error);
/* Queues the checking and copying of device segments, for which there is room. */
tt_status tt_gather_append(tt_gather *gather, const tt_arrays *segments, tt_labels labels,
                           void *stream, tt_error *error);
TT_END_C

#endif
