/* theta along a line. Seen from the origin, the line is half a great circle, on which theta turns
 * back once; or, if it meets the origin, theta is constant but for one jump.
 *
 * With psi the angle from the line's nearest point, cos(theta) = nearest_z cos(psi) + w sin(psi).
 * Solving this for psi, and not the cone's quadratic for the distance, leaves no mirror cone to
 * rule out and no double root at the equator or the origin. */
#ifndef TT_MESH_POLAR_H
#define TT_MESH_POLAR_H

#include "mesh/locate.h"
#include "mesh/sweep.h"

/* Its functions take `to_nearest`, the distance from the start to the nearest point. */
typedef struct tt_polar {
    tt_sweep sweep;
    tt_reals nearest;      /* that point's distance from the origin */
    tt_reals nearest_z, w; /* z of the unit vectors towards that point and along the line */
    tt_reals normal_xy_square, normal_z_square; /* of the great circle's unit normal */
    tt_reals to_equator;
    tt_integers pieces; /* left to follow: 2 before theta turns, 1 after, 0 on a radial line */
} tt_polar;

typedef struct tt_cone {
    tt_reals cosine, discriminant;
    tt_mask reached; /* by the great circle, before theta turns back or levels off */
} tt_cone;

/* The cone that theta would come to if it rose, or else fell. */
TT_LANE_FUNCTION tt_cone tt_cone_ahead(const tt_polar *theta, const tt_grid_axis *axis,
                                       tt_mask rises)
{
    const tt_integers ahead = tt_pick_integers(rises, theta->sweep.index + 1, theta->sweep.index);
    tt_cone cone;
    tt_reals sine;
    tt_look_up_trig(axis, tt_some_edge(axis, ahead), &cone.cosine, &sine);
    cone.discriminant =
        sine * sine * theta->normal_xy_square - cone.cosine * cone.cosine * theta->normal_z_square;
    const tt_reals sign = tt_pick(rises, tt_all(1), tt_all(-1));
    const tt_mask flat = tt_is_zero(cone.cosine);
    /* If the circle misses a cone that is behind it, rounding put the start across. */
    const tt_mask met = tt_is_positive(cone.discriminant) | tt_is_positive(sign * cone.cosine);
    cone.reached = tt_has_edge(axis, ahead) &
                   ((flat & tt_is_negative(sign * theta->w)) | (tt_not(flat) & met));
    return cone;
}

/* The distance to the cone ahead, after turning back if theta falls short of it. */
TT_LANE_FUNCTION tt_reals tt_polar_aim(tt_polar *theta, const tt_grid_axis *axis,
                                       tt_reals to_nearest)
{
    tt_sweep *sweep = &theta->sweep;
    const tt_mask rose = tt_rises(sweep);
    tt_cone cone = tt_cone_ahead(theta, axis, rose);
    const tt_mask turns = tt_not(cone.reached) & tt_exceeds(theta->pieces, 1);
    if (tt_often(turns)) {
        theta->pieces = tt_pick_integers(turns, tt_all_integers(1), theta->pieces);
        sweep->step = tt_pick_integers(turns, -sweep->step, sweep->step);
        const tt_cone behind = tt_cone_ahead(theta, axis, tt_not(rose));
        cone.cosine = tt_pick(turns, behind.cosine, cone.cosine);
        cone.discriminant = tt_pick(turns, behind.discriminant, cone.discriminant);
        cone.reached = cone.reached | (turns & behind.reached);
    }
    const tt_mask reached = cone.reached & tt_exceeds(theta->pieces, 0);
    if (!tt_often(reached)) {
        return TT_NEVER;
    }
    const tt_reals size = tt_root(tt_abs(cone.discriminant));
    const tt_reals root = tt_pick(tt_rises(sweep), size, -size);
    /* Both times a common factor. */
    const tt_reals cos_psi = theta->nearest_z * cone.cosine - theta->w * root;
    const tt_reals sin_psi = theta->w * cone.cosine + theta->nearest_z * root;
    /* The circle's other half comes before the line's first piece, and after its second. */
    const tt_reals off_line = tt_pick(tt_exceeds(theta->pieces, 1), tt_all(0), TT_NEVER);
    const tt_reals on_circle =
        tt_pick(tt_is_positive(cos_psi), to_nearest + theta->nearest * sin_psi / cos_psi, off_line);
    const tt_reals to_cone = tt_pick(tt_is_positive(cone.discriminant), on_circle, tt_all(0));
    return tt_pick(reached, tt_pick(tt_is_zero(cone.cosine), theta->to_equator, to_cone), TT_NEVER);
}

/* The bin of a magnified vector. */
TT_LANE_FUNCTION tt_integers tt_polar_locate(const tt_grid_axis *axis, tt_mask upper,
                                             const tt_reals vector[3])
{
    const tt_reals from_axis = tt_root(vector[0] * vector[0] + vector[1] * vector[1]);
    const tt_integers index = tt_locate(axis, upper, TT_PROBE_ANGLE, vector[2], from_axis);
    return tt_no_more_than(index, axis->count - (axis->high == M_PI));
}

/* Sets up the great circle and finds the start's piece. Gives the lanes that have no such circle,
 * as their line meets the origin. */
TT_LANE_FUNCTION tt_mask tt_polar_orient(tt_polar *theta, const tt_line *line,
                                         const tt_magnified *start, const tt_magnified *direction,
                                         tt_reals to_nearest)
{
    const tt_reals *p = start->part;
    const tt_reals *d = direction->part;
    const tt_reals moment[3] = {tt_cross(p[1], p[2], d[1], d[2]), tt_cross(p[2], p[0], d[2], d[0]),
                                tt_cross(p[0], p[1], d[0], d[1])};
    const tt_magnified normal = tt_magnify(moment, 3);
    const tt_reals *n = normal.part;
    const tt_reals xy_square = tt_fma(n[0], n[0], n[1] * n[1]);
    const tt_reals square = tt_fma(n[2], n[2], xy_square);
    const tt_mask radial = tt_is_zero(square);
    const tt_reals size = tt_root(tt_pick(radial, tt_all(1), square));
    const tt_reals inverse = tt_ordinary_reciprocal(size);
    theta->nearest = size * line->inverse_norm * normal.inverse_scale * direction->inverse_scale *
                     start->inverse_scale;
    theta->normal_xy_square = xy_square * (inverse * inverse);
    theta->normal_z_square = n[2] * n[2] * (inverse * inverse);
    theta->nearest_z =
        (line->direction[0] * n[1] - line->direction[1] * n[0]) * (line->inverse_norm * inverse);
    theta->w = line->direction[2] * line->inverse_norm;
    theta->to_equator = -line->position[2] / line->direction[2] * line->norm;

    /* theta turns in the hemisphere of the nearest point, where tan(psi) = w / nearest_z. */
    const tt_mask north = tt_is_positive(theta->nearest_z) |
                          (tt_is_zero(theta->nearest_z) & tt_is_positive(theta->w));
    const tt_reals turn_ahead = to_nearest * theta->nearest_z + theta->nearest * theta->w;
    const tt_mask turned = tt_is_negative(tt_pick(north, turn_ahead, -turn_ahead));
    theta->pieces = tt_pick_integers(radial, tt_all_integers(0), tt_either(turned, 1, 2));
    theta->sweep.step = tt_either((north & turned) | tt_not(north | turned), 1, -1);
    return radial;
}

TT_LANE_FUNCTION void tt_polar_place(tt_polar *theta, const tt_grid_axis *axis, const tt_line *line,
                                     tt_reals to_nearest)
{
    const tt_magnified start = tt_magnify(line->position, 3);
    const tt_magnified direction = tt_magnify(line->direction, 3);
    const tt_mask radial = tt_polar_orient(theta, line, &start, &direction, to_nearest);
    const tt_mask jumps = radial & tt_is_positive(to_nearest);
    tt_reals first[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        first[a] = tt_pick(radial & tt_not(jumps), direction.part[a], start.part[a]);
    }
    theta->sweep.index = tt_polar_locate(axis, line->upper, first);
}

TT_LANE_FUNCTION void tt_polar_depart(tt_polar *theta, const tt_grid_axis *axis,
                                      const tt_line *line, tt_reals to_nearest)
{
    tt_sweep *sweep = &theta->sweep;
    const tt_mask jumps = tt_not(tt_exceeds(theta->pieces, 0)) & tt_is_positive(to_nearest);
    sweep->next = tt_polar_aim(theta, axis, to_nearest);
    if (tt_any(jumps)) {
        const tt_magnified direction = tt_magnify(line->direction, 3);
        const tt_integers beyond = tt_polar_locate(axis, line->upper, direction.part);
        sweep->step = tt_pick_integers(jumps, beyond - sweep->index, sweep->step);
        sweep->next = tt_pick(jumps, to_nearest, sweep->next);
    }
}

TT_LANE_FUNCTION void tt_polar_advance(tt_polar *theta, const tt_grid_axis *axis,
                                       tt_reals to_nearest, tt_mask moves)
{
    if (tt_often(moves)) {
        tt_change_bin(&theta->sweep, moves);
        theta->sweep.next =
            tt_pick(moves, tt_polar_aim(theta, axis, to_nearest), theta->sweep.next);
    }
}

#endif
