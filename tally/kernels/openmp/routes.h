/* A Cartesian mesh as tables that vector lanes can follow without branches. */
#ifndef TT_TALLY_KERNELS_OPENMP_ROUTES_H
#define TT_TALLY_KERNELS_OPENMP_ROUTES_H

#include "core/memory.h"
#include "tally/kernels/job.h"

/* An axis has two routes, which list its bins in rising and in falling order. So whichever axis a
 * ray crosses, and in whichever direction, it moves on to the next stop of one table. */
typedef struct tt_stop {
    double entry;   /* the edge by which a ray enters the bin */
    int64_t offset; /* the bin's part of an address */
    double exit;
    int64_t step; /* the offset less that of the stop before */
} tt_stop;

typedef struct tt_axis_routes {
    int64_t rising, falling; /* bin b is stop `rising + b` and stop `falling - b` */
    /* Even cells along the axis, to guess a bin from. If the bins are even, they are the cells. */
    double cells, cells_per_unit;
    const int64_t *bin_of_cell; /* NULL if they are */
} tt_axis_routes;

typedef struct tt_routes {
    tt_axis_routes axis[3];
    _Alignas(sizeof(tt_stop)) tt_stop stops[];
} tt_routes;

/* Builds the routes in a block, unless an earlier call for the same tally has. */
tt_status tt_routes_build(const tt_job *job, tt_block *block, tt_error *error);

#endif
