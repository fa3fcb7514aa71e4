/* One pass that moves the open batch's sums into the caller's arrays, and clears them. */
#ifndef TT_TALLY_RESULTS_HANDOVER_H
#define TT_TALLY_RESULTS_HANDOVER_H

#include "tally/accumulators/sums.h"
#include "tally/bins/layout.h"
#include "tally/store/pages.h"

enum { TT_PARALLEL_HANDOVER_PLACES = 1 << 18 };
/* What a pass may find. */
enum { TT_FOUND_OVERFLOW = 1, TT_FOUND_UNDERFLOW = 2 };

typedef struct tt_handover {
    const tt_layout *layout;
    tt_sums sums; /* on the host */
    tt_pages pages;
    bool bits_dropped; /* by some exact sum */
    double *const *columns;
    int64_t stride[4];
} tt_handover;

/* For exact or sparse sums. */
unsigned tt_hand_frames_over(const tt_handover *from, int64_t frames);

#endif
