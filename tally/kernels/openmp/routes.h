/* A Cartesian mesh as tables that vector lanes can follow without branches. */
#ifndef TT_TALLY_KERNELS_OPENMP_ROUTES_H
#define TT_TALLY_KERNELS_OPENMP_ROUTES_H

#include "core/memory.h"
#include "tally/job.h"

/* An axis has two routes, which list its bins in rising and in falling order. So whichever axis a
 * ray crosses, and in whichever direction, it moves on to the next stop of one table. */
typedef struct tt_stop {
    double exit;  /* the edge by which the ray leaves the bin */
    int64_t step; /* the change in address on coming from the stop before */
} tt_stop;

typedef struct tt_axis_routes {
    /* Bin b is stop `rising + b` and stop `falling - b`. Each route has a stop before its first
     * bin, whose exit is the outer face. */
    int64_t rising, falling;
    /* Even cells along the axis, to guess a bin from. If the bins are even, they are the cells. */
    double cells, cells_per_unit;
    const int64_t *bin_of_cell; /* NULL if they are */
} tt_axis_routes;

typedef struct tt_routes {
    tt_axis_routes axis[3];
    tt_stop stops[];
} tt_routes;

/* Builds the routes in a block, unless an earlier call for the same tally has. */
tt_status tt_routes_build(const tt_job *job, tt_block *block, tt_error *error);

#endif
