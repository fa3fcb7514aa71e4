/* The automatic choices: kernel and storage. */
#ifndef TT_TALLY_CHOOSE_H
#define TT_TALLY_CHOOSE_H

#include "tally/kernels/kernel.h"
#include "tally/source/feed.h"
#include "tally/store/store.h"

typedef struct tt_choice {
    const tt_kernel *fixed; /* NULL: auto */
    const tt_kernel *last;
    double seconds_forgone; /* what auto has lost by not moving to the other processor */
    bool gpu_ruled_out;
    tt_error gpu_obstacle; /* why, if the machine has a GPU; otherwise its status is TT_OK */
} tt_choice;

/* Refuses device segments if the kernel that was asked for runs on the CPU. */
tt_status tt_require_readable(const tt_choice *choice, const tt_arrays *segments, tt_error *error);
/* Picks the kernel and the storage for a feed, and brings the store to the kernel. */
tt_status tt_choose(tt_tally *tally, const tt_feed *feed, const tt_kernel **kernel,
                    tt_error *error);
/* The same for a call that queues work on the device, for that many segments or none. */
tt_status tt_choose_for_queue(tt_tally *tally, int64_t segments, const tt_kernel **kernel,
                              tt_error *error);
/* Picks the storage alone, ahead of about this many segments. */
tt_status tt_choose_storage(tt_tally *tally, double segments, tt_error *error);
bool tt_starts_sparse(tt_storage storage, const tt_store *store, tt_memory memory);

#endif
