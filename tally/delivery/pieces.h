/* Launching a kernel on pieces that memory and the exact sums' digits can take. */
#ifndef TT_TALLY_DELIVERY_PIECES_H
#define TT_TALLY_DELIVERY_PIECES_H

#include "tally/tally.h"

typedef struct tt_delivery {
    tt_tally *tally;
    const tt_kernel *kernel;
    tt_workspace *workspace;
    tt_store *store;
    const tt_batch_map *copies;
    const uint32_t *live_count; /* see tt_live_count */
} tt_delivery;

/* One launch's worth: segments in the kernel's memory, or histories for it to walk. */
typedef struct tt_piece {
    const tt_arrays *segments;
    const struct tt_walk_model *model;
    int64_t first, count; /* the label of the first segment, or the histories */
    bool in_buckets;      /* the segments need no sorting */
} tt_piece;

/* The job of adding to the open sums of a store, which have been readied. */
tt_job tt_job_for(const tt_workspace *workspace, const tt_store *store);
/* Launches again for as long as a sparse store overflows and grows. */
tt_status tt_deliver_piece(const tt_delivery *to, const tt_piece *piece, tt_error *error);
/* The segments that one piece may hold, up to `most`. */
int64_t tt_piece_limit(const tt_delivery *to, int64_t most);
/* What a report calls a segment of the current call. */
int64_t tt_label_of(const tt_delivery *to, int64_t index);
/* These take segments in the kernel's own memory. `context` is a tt_delivery. */
tt_status tt_deliver_labelled(const tt_delivery *to, const tt_arrays *segments, int64_t first_label,
                              tt_error *error);
tt_status tt_deliver_in_place(void *context, const tt_arrays *segments, int64_t first_index,
                              tt_error *error);

#endif
