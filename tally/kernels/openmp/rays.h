/* Clips a bundle's segments in vector lanes, and counts their crossings of a Cartesian mesh. */
#ifndef TT_TALLY_KERNELS_OPENMP_RAYS_H
#define TT_TALLY_KERNELS_OPENMP_RAYS_H

#include "tally/kernels/openmp/lanes.h"
#include "tally/kernels/openmp/worker.h"

enum { STOP_WORDS = sizeof(tt_stop) / sizeof(double) };

/* The segments of a bundle, clipped to the mesh. Two values that lie together load as one. */
typedef struct rays {
    _Alignas(TT_CACHE_LINE) double line[3][TT_BUNDLE_ROW][2]; /* position and reciprocal */
    double enter[TT_BUNDLE_ROW], leave[TT_BUNDLE_ROW];
    union {
        double reciprocal[3][TT_BUNDLE_ROW]; /* until the estimate */
        int64_t stop[3][TT_BUNDLE_ROW]; /* a guess at where each enters, in words from the first */
    };
} rays;

/* Guesses the stop at a coordinate. One that is on an edge leans towards the bin ahead. */
LANE_FUNCTION integers guess_stop(const tt_axis_routes *routes, reals from_low, mask rising)
{
    const reals centre = pick(rising, all(0.5 - 1e-7), all(0.5 + 1e-7));
    const reals place = larger(from_low * routes->cells_per_unit - centre, all(0));
    const integers cell = rounded(smaller(place, all(routes->cells - 1)));
    const integers bin =
        routes->bin_of_cell != NULL ? (integers)gather(routes->bin_of_cell, cell) : cell;
    return pick_integers(rising, routes->rising + bin, routes->falling - bin);
}

/* tt_ray_clip, for the segments from `first`. */
LANE_FUNCTION void clip(const tt_worker *worker, rays *clipped, int first)
{
    const tt_bundle *bundle = &worker->bundle;
    const tt_grid *grid = &worker->job.grid;
    const reals u = load(&bundle->direction[0][first]);
    const reals v = load(&bundle->direction[1][first]);
    const reals w = load(&bundle->direction[2][first]);
    const reals norm = square_root(u * u + v * v + w * w);
    const reals leaning = all(grid->edge_rule == TT_EDGE_LOWER ? -HUGE_VAL : HUGE_VAL);
    reals enter = all(0);
    reals leave = load(&bundle->length[first]);
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const reals low = all(grid->axis[a].low);
        const reals high = all(grid->axis[a].high);
        const reals position = load(&bundle->position[a][first]);
        const reals direction = load(&bundle->direction[a][first]);
        const mask still = equal(direction, all(0));
        const reals reciprocal = pick(still, pick(equal(position, low), all(HUGE_VAL), leaning),
                                      norm / pick(still, all(1), direction));
        const mask rising = less(all(0), reciprocal);
        const reals near = (pick(rising, low, high) - position) * reciprocal;
        const reals far = (pick(rising, high, low) - position) * reciprocal;
        enter = larger(near, enter);
        leave = smaller(larger(far, all(0)), leave);
        store_pairs(clipped->line[a][first], position, reciprocal);
        store(&clipped->reciprocal[a][first], reciprocal);
    }
    store(&clipped->enter[first], enter);
    store(&clipped->leave[first], leave);
}

/* Guesses where the clipped segments from `first` enter and leave. Returns the number of
 * bins in between, which is 0 only for a miss. */
LANE_FUNCTION reals cartesian_estimate(const tt_worker *worker, rays *clipped, int first)
{
    const tt_bundle *bundle = &worker->bundle;
    const reals enter = load(&clipped->enter[first]);
    const reals leave = load(&clipped->leave[first]);
    integers planes = {0};
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const tt_axis_routes *routes = &worker->routes->axis[a];
        const reals start = load(&bundle->position[a][first]) - worker->job.grid.axis[a].low;
        const reals direction = load(&bundle->direction[a][first]);
        const mask rising = less(all(0), load(&clipped->reciprocal[a][first]));
        const integers in = guess_stop(routes, start + enter * direction, rising);
        planes += guess_stop(routes, start + leave * direction, rising) - in;
        store(&clipped->stop[a][first], (reals)(in * STOP_WORDS));
    }
    return pick(less(enter, leave), larger(as_reals(planes + 1), all(1)), all(0));
}

#endif
