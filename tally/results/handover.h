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
    const int64_t *group_offsets; /* or NULL */
} tt_handover;

/* Where a group starts in the caller's arrays. Padding counts as a group too. */
TT_INLINE int64_t tt_element_of_group(const tt_handover *from, int64_t group)
{
    const bool listed = from->group_offsets != NULL && group >= 0 && group < from->layout->groups;
    return listed ? from->group_offsets[group] : group * from->stride[3];
}

/* For exact or sparse sums. */
unsigned tt_hand_frames_over(const tt_handover *from, int64_t frames);

#endif
