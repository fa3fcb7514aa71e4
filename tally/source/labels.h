/* Naming a bad segment that is found on a device, where no error can be returned. */
#ifndef TT_TALLY_SOURCE_LABELS_H
#define TT_TALLY_SOURCE_LABELS_H

#include "core/arrays.h"
#include "core/atomic.h"

/* A segment's label is its call's number above its index. */
enum { TT_INDEX_BITS = 44 };
/* Segments that have been moved count from here, above all true labels. A bad one among them is
 * also reported under its true label, and the lowest label wins. */
#define TT_MOVED_LABEL (INT64_C(1) << 62)
#define TT_MAX_LABELLED_CALLS ((TT_MOVED_LABEL >> TT_INDEX_BITS) - 1)

typedef struct tt_labels {
    uint64_t *lowest_bad; /* the complement of that label; 0: none */
    int64_t first;        /* of segment 0 */
} tt_labels;

TT_INLINE bool tt_check_labelled(const tt_segment *segment, tt_labels labels, int64_t index)
{
    const bool valid = tt_timed_segment_is_valid(segment);
    if (!valid) {
        tt_atomic_max(labels.lowest_bad, ~(uint64_t)(labels.first + index));
    }
    return valid;
}

#endif
