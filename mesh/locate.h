/* Finds the bin in which a sweep starts. Every comparison with an edge has the exact sign. */
#ifndef TT_MESH_LOCATE_H
#define TT_MESH_LOCATE_H

#include "mesh/wide.h"

/* How a pair of numbers gives a coordinate. */
typedef enum tt_probe {
    TT_PROBE_SUM,    /* x + y */
    TT_PROBE_SQUARE, /* the square root of x + y */
    TT_PROBE_ANGLE   /* the angle of (x, y), in [0, 2 pi) */
} tt_probe;

/* `upper` says whether a coordinate that is on the edge counts as above it. */
TT_LANE_FUNCTION tt_mask tt_is_above(const tt_grid_axis *axis, tt_integers edge, tt_mask upper,
                                     tt_probe probe, tt_reals x, tt_reals y)
{
    const tt_reals value = tt_look_up(axis->edges, edge);
    tt_reals side = probe == TT_PROBE_SUM ? (x - value) + y : tt_fma(-value, value, x) + y;
    if (probe == TT_PROBE_ANGLE) {
        tt_reals cosine;
        tt_reals sine;
        tt_look_up_trig(axis, edge, &cosine, &sine);
        side = tt_cross(cosine, sine, x, y);
    }
    const tt_mask above =
        tt_is_positive(side) | (tt_is_zero(side) & (upper | tt_not(tt_exceeds(edge, 0))));
    if (probe != TT_PROBE_ANGLE) {
        return above;
    }
    /* A cross product orders two angles only within the same half turn. */
    const tt_mask late = tt_is_negative(y) | (tt_is_zero(y) & tt_is_negative(x));
    const tt_mask early_edge = tt_less(value, tt_all(M_PI));
    return (early_edge & (late | above)) | (late & above & tt_less(value, tt_all(2 * M_PI)));
}

/* The coordinate itself, roughly. The arctangent is Hastings's polynomial, good to 7e-4. */
TT_LANE_FUNCTION tt_reals tt_rough_coordinate(tt_probe probe, tt_reals x, tt_reals y)
{
    if (probe != TT_PROBE_ANGLE) {
        return probe == TT_PROBE_SUM ? x + y : tt_rough_root(x + DBL_MIN);
    }
    const tt_reals t = (tt_abs(x) - tt_abs(y)) * tt_rough_reciprocal(tt_abs(x) + tt_abs(y));
    const tt_reals from_y_axis = M_PI_4 + t * (0.995354 + t * t * (t * t * 0.079331 - 0.288679));
    return M_PI - tt_copy_sign(M_PI_2 + tt_copy_sign(from_y_axis, x), y + 0.0);
}

/* The bin of a coordinate, from -1 to `count`. On an even axis the nearest edge settles it. On
 * others, that edge's neighbour is tried next, and bisection goes on from there. */
TT_LANE_FUNCTION tt_integers tt_locate(const tt_grid_axis *axis, tt_mask upper, tt_probe probe,
                                       tt_reals x, tt_reals y)
{
    const tt_reals place = (tt_rough_coordinate(probe, x, y) - axis->low) * axis->bins_per_unit;
    tt_integers edge = tt_round_within(place, axis->count);
    tt_mask above = tt_is_above(axis, edge, upper, probe, x, y);
    if (axis->even) {
        return tt_pick_integers(above, edge, edge - 1);
    }
    tt_integers first = tt_pick_integers(above, edge, tt_all_integers(-1));
    tt_integers last = tt_pick_integers(above, tt_all_integers(axis->count), edge - 1);
    edge = tt_no_more_than(tt_pick_integers(above, edge + 1, last), axis->count);
    do {
        edge = tt_no_less_than(edge, 0);
        above = tt_is_above(axis, edge, upper, probe, x, y);
        first = tt_pick_integers(above, edge, first);
        last = tt_pick_integers(above, last, edge - 1);
        edge = (first + last + 1) >> 1;
    } while (tt_any(tt_less_integers(first, last)));
    return first;
}

#endif
