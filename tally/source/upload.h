/* Streams host segments to the GPU in pieces, each copied while the one before it is scored. */
#ifndef TT_TALLY_SOURCE_UPLOAD_H
#define TT_TALLY_SOURCE_UPLOAD_H

#include "core/arrays.h"
#include "tally/profile.h"

/* The buffers, kept from call to call. */
typedef struct tt_upload tt_upload;

typedef struct tt_upload_target {
    /* Queues work on a piece of device segments, the first of which has that index. */
    tt_status (*consume)(void *context, const tt_arrays *piece, int64_t first_index,
                         tt_error *error);
    void *context;
    void *stream;
    tt_profile *profile;
} tt_upload_target;

TT_BEGIN_C
/* Makes `*upload` if it is NULL. Returns when the host arrays are no longer needed, unless they are
 * `lent` as in tt_feed. */
tt_status tt_upload_segments(tt_upload **upload, const tt_arrays *segments, bool lent,
                             const tt_upload_target *target, tt_error *error);
void tt_upload_destroy(tt_upload *upload);
TT_END_C

#endif
