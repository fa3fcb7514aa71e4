/* A quick estimate of the work in host segments, to choose a processor and threads by. */
#ifndef TT_TALLY_KERNELS_WORK_H
#define TT_TALLY_KERNELS_WORK_H

#include "core/arrays.h"
#include "core/numbers.h"
#include "mesh/cartesian.h"

enum {
    TT_SAMPLED_SEGMENTS = 16,
    TT_USUAL_CROSSINGS = 6, /* of a segment that cannot be sampled */
    TT_CURVED_COST = 3      /* of a crossing, in Cartesian ones */
};

/* The mean number of bin widths that a sample of the segments spans. */
TT_INLINE double tt_crossings_per_segment(const tt_grid *grid, const tt_arrays *segments)
{
    if (segments == NULL || grid->kind != TT_CARTESIAN) {
        return TT_USUAL_CROSSINGS;
    }
    const int64_t samples = tt_min(segments->count, TT_SAMPLED_SEGMENTS);
    double crossings = 0;
    for (int64_t n = 0; n < samples; n++) {
        const tt_segment segment = tt_segment_in(segments, n * (segments->count / samples));
        tt_ray ray;
        if (tt_segment_is_valid(&segment) && tt_ray_clip(&ray, grid, &segment)) {
            crossings += 1;
            for (int a = 0; a < 3; a++) {
                crossings += (ray.leave - ray.enter) * fabs(segment.direction[a]) *
                             grid->axis[a].bins_per_unit;
            }
        }
    }
    return crossings / (double)tt_max(samples, 1);
}

#endif
