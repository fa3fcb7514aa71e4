/* Frees one lane of a pack that is stuck among tetrahedra. That takes the cursor of plain doubles,
 * which no file of vectors can include. */
#ifndef TT_TALLY_KERNELS_OPENMP_RECOVERY_H
#define TT_TALLY_KERNELS_OPENMP_RECOVERY_H

#include "tally/kernels/openmp/worker.h"

/* What a cursor holds beyond its segment and the images of its vertices. */
typedef struct tt_foothold {
    double reached, length;
    tt_link next;
    int32_t vertex[3];
} tt_foothold;

/* One step of a segment of the bundle. */
tt_crossing tt_recover_lane(const tt_worker *worker, int64_t segment, tt_foothold *foothold);

#endif
