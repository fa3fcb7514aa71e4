/* How many crossings of a curved mesh a segment has, at a fraction of the cost of a cursor's start.
 * The number is rough, but it is 0 only if the cursor would score nothing. */
#ifndef TT_MESH_ESTIMATE_H
#define TT_MESH_ESTIMATE_H

#include "mesh/lanes.h"

/* The mesh is widened by this share of the sizes at hand, which is far above any rounding. */
#define TT_ESTIMATE_MARGIN 0x1p-30

TT_LANE_FUNCTION tt_reals tt_dot(const tt_reals a[3], const tt_reals b[3], int dimensions)
{
    const tt_reals in_plane = tt_fma(a[0], b[0], a[1] * b[1]);
    return dimensions == 3 ? tt_fma(a[2], b[2], in_plane) : in_plane;
}

/* Bins passed per unit of length at a point, in r and in the angles. */
TT_LANE_FUNCTION tt_reals tt_bins_per_length(const tt_grid *grid, tt_cursor_kind kind,
                                             const tt_reals p[3], const tt_reals d[3],
                                             int dimensions)
{
    const tt_grid_axis *axis = grid->axis;
    const tt_reals inverse_r = tt_crude_inverse_root(tt_dot(p, p, dimensions));
    const tt_reals outward = tt_dot(p, d, dimensions) * inverse_r;
    tt_reals rate = tt_abs(outward) * axis[0].bins_per_unit;
    const tt_reals moment = tt_abs(p[0] * d[1] - p[1] * d[0]);
    if (kind == TT_CURSOR_CYLINDER) {
        rate += moment * inverse_r * inverse_r * axis[1].bins_per_unit;
    }
    if (kind == TT_CURSOR_SPHERE) {
        const tt_reals inverse_rho = tt_crude_inverse_root(tt_dot(p, p, 2));
        const tt_reals tilt = tt_abs(d[2] - p[2] * inverse_r * outward);
        rate += inverse_rho *
                (tilt * axis[1].bins_per_unit + moment * inverse_rho * axis[2].bins_per_unit);
    }
    return rate;
}

/* `kind` is the grid's cursor, as a constant. A comparison with NaN never makes a miss. */
TT_LANE_FUNCTION tt_reals tt_estimate_crossings(const tt_grid *grid, tt_cursor_kind kind,
                                                const tt_lane_segments *segment)
{
    const int dimensions = kind == TT_CURSOR_RINGS || kind == TT_CURSOR_CYLINDER ? 2 : 3;
    const tt_reals *d = segment->direction;
    tt_reals p[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        p[a] = segment->position[a] - grid->origin[a];
    }
    /* Clips to the outer radius. Times are in units of the direction, which may be a little short.
     */
    const double outer = grid->axis[0].high;
    const tt_reals longest = segment->length * (1 + 2 * TT_DIRECTION_TOLERANCE);
    const tt_reals start_square = tt_dot(p, p, dimensions);
    const tt_reals speed_square = tt_dot(d, d, dimensions);
    const tt_reals inverse = tt_ordinary_reciprocal(speed_square);
    const tt_reals outward = tt_dot(p, d, dimensions);
    const tt_reals to_least = -outward * inverse;
    const tt_reals room = outer * outer * (1 + TT_ESTIMATE_MARGIN) -
                          start_square * (1 - TT_ESTIMATE_MARGIN) - outward * to_least;
    const tt_reals half = tt_root(tt_abs(room) * inverse);
    const tt_mask ordinary = tt_less(tt_all(TT_SMALLEST_ORDINARY), speed_square) &
                             tt_less(start_square, tt_all(1 / TT_SMALLEST_ORDINARY));
    const tt_reals enter = tt_pick(ordinary, tt_larger(to_least - half, tt_all(0)), tt_all(0));
    const tt_reals leave = tt_pick(ordinary, tt_smaller(to_least + half, longest), longest);
    tt_mask misses = (ordinary & tt_is_negative(room)) | tt_at_most(leave, enter);

    tt_reals middle[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        middle[a] = tt_fma(0.5 * (enter + leave), d[a], p[a]);
    }
    tt_reals rate = tt_bins_per_length(grid, kind, middle, d, dimensions);
    if (dimensions == 2) {
        const tt_grid_axis *z = &grid->axis[2];
        const tt_reals first = tt_fma(enter, d[2], p[2]);
        const tt_reals last = tt_fma(leave, d[2], p[2]);
        const tt_reals margin = (tt_abs(p[2]) + grid->radius) * TT_ESTIMATE_MARGIN;
        misses = misses | tt_less(tt_larger(first, last), z->low - margin) |
                 tt_less(z->high + margin, tt_smaller(first, last));
        rate += tt_abs(d[2]) * z->bins_per_unit;
    }
    return tt_pick(misses, tt_all(0), tt_larger(1 + (leave - enter) * rate, tt_all(1)));
}

#endif
