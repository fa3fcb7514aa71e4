/* r along a line, from the z axis or from the origin. It falls to a least value, then rises, and
 * meets an edge half a chord before and after that point.
 *
 * Only two squares are double-doubles, and both are worked out once: that of the least radius, so
 * that a tangent loses no digits, and that of the start's, so that a start on a surface is on its
 * true side. A step is a root and a few plain operations. */
#ifndef TT_MESH_RADIUS_H
#define TT_MESH_RADIUS_H

#include "mesh/locate.h"
#include "mesh/sweep.h"

/* For a cylinder, lengths are those of the line's shadow on the x-y plane, and a pace turns them
 * into distances. A sphere's pace is 1. */
typedef struct tt_radius {
    tt_sweep sweep;
    tt_wide least_square;
    tt_reals to_least; /* from the start to the point of least radius */
} tt_radius;

/* The edge that the radius comes to next. */
typedef struct tt_chord {
    tt_mask exists;
    tt_reals edge;
    tt_reals half; /* from the point of least radius: negative on the way in */
} tt_chord;

TT_LANE_FUNCTION tt_reals tt_square_less(tt_reals edge, tt_wide square)
{
    return tt_fma(edge, edge, -square.head) - square.tail;
}

/* Turns the sweep outwards if it falls short of its bin's inner edge. */
TT_LANE_FUNCTION tt_chord tt_radius_aim(tt_radius *radius, const tt_grid_axis *axis)
{
    tt_sweep *sweep = &radius->sweep;
    const tt_mask in_hole = tt_not(tt_exceeds(sweep->index, -1));
    const tt_mask beyond = tt_exceeds(sweep->index, axis->count - 1);
    tt_reals low;
    tt_reals high;
    tt_look_up_two(axis->edges, tt_no_more_than(tt_no_less_than(sweep->index, 0), axis->count - 1),
                   &low, &high);
    const tt_reals inner = tt_pick(beyond, high, low);
    const tt_reals inner_square = tt_square_less(inner, radius->least_square);
    const tt_mask inwards = tt_not(tt_rises(sweep) | in_hole) & tt_is_positive(inner_square);
    sweep->step = tt_either(inwards, -1, 1);
    tt_chord chord;
    chord.exists = inwards | tt_not(beyond);
    chord.edge = tt_pick(inwards | in_hole, inner, high);
    const tt_reals square =
        tt_pick(inwards | in_hole, inner_square, tt_square_less(high, radius->least_square));
    /* Rounding alone can make the square of a chord that exists negative, by a hair. */
    const tt_reals half = tt_root(tt_abs(square));
    chord.half = tt_pick(inwards, -half, half);
    return chord;
}

/* The square of the radius after `time` times the direction. At the least radius, an error in the
 * time changes it only in second order, so the time can be a plain double. */
TT_LANE_FUNCTION tt_wide tt_square_at(const tt_reals start[3], const tt_reals direction[3],
                                      tt_reals time, int dimensions)
{
    tt_reals heads[3];
    tt_reals mixed = tt_all(0);
    TT_UNROLL
    for (int a = 0; a < dimensions; a++) {
        const tt_wide part = tt_wide_fma(time, direction[a], start[a]);
        heads[a] = part.head;
        mixed = tt_fma(part.head, part.tail, mixed);
    }
    tt_wide square = tt_wide_square_norm(heads, dimensions);
    square.tail = tt_fma(tt_all(2), mixed, square.tail);
    return square;
}

/* `outward` is the dot product of the start and `direction`, which may have any size.
 * Gives the lanes that may score: a start so far off that its square overflows does not. */
TT_LANE_FUNCTION tt_mask tt_radius_start(tt_radius *radius, const tt_grid_axis *axis,
                                         const tt_line *line, const tt_reals direction[3],
                                         int dimensions, tt_reals outward, tt_reals inverse_speed)
{
    tt_sweep *sweep = &radius->sweep;
    const tt_wide start_square = tt_wide_square_norm(line->position, dimensions);
    const tt_reals to_least = -outward * inverse_speed;
    radius->to_least = to_least;
    radius->least_square =
        tt_square_at(line->position, direction, to_least * inverse_speed, dimensions);
    sweep->step = tt_either(tt_is_negative(outward), -1, 1);
    sweep->index =
        tt_locate(axis, line->upper, TT_PROBE_SQUARE, start_square.head, start_square.tail);

    /* The first edge may be as near as it likes, and then the sum cancels. The other root of the
     * quadratic does not, and their product is known. Later edges are a bin's width away. */
    const tt_chord chord = tt_radius_aim(radius, axis);
    const tt_mask cancels = (tt_is_negative(to_least) & tt_rises(sweep)) | tt_not(tt_rises(sweep));
    tt_reals root = to_least + chord.half;
    if (tt_often(cancels)) {
        const tt_reals product = tt_square_less(chord.edge, start_square);
        root = tt_pick(cancels, product / (chord.half - to_least), root);
    }
    sweep->next = tt_pick(chord.exists, root, TT_NEVER);
    return tt_less(start_square.head, tt_all(DBL_MAX));
}

TT_LANE_FUNCTION tt_mask tt_sphere_radius_start(tt_radius *radius, const tt_grid_axis *axis,
                                                const tt_line *line)
{
    const tt_reals *p = line->position;
    const tt_reals *d = line->direction;
    const tt_reals outward = tt_fma(p[0], d[0], tt_fma(p[1], d[1], p[2] * d[2]));
    return tt_radius_start(radius, axis, line, d, 3, outward, line->inverse_norm);
}

TT_LANE_FUNCTION tt_mask tt_cylinder_radius_start(tt_radius *radius, const tt_grid_axis *axis,
                                                  const tt_line *line, tt_reals *pace)
{
    const tt_magnified shadow = tt_magnify(line->direction, 2);
    const tt_reals *d = shadow.part;
    const tt_reals speed_square = tt_fma(d[0], d[0], d[1] * d[1]);
    const tt_mask moves = tt_is_positive(speed_square);
    const tt_reals inverse_speed =
        tt_ordinary_reciprocal(tt_root(tt_pick(moves, speed_square, tt_all(1))));
    const tt_reals outward = tt_cross(line->position[0], -line->position[1], d[1], d[0]);
    const tt_mask near = tt_radius_start(radius, axis, line, d, 2, outward, inverse_speed);
    *pace = tt_finite_pace(line->norm * inverse_speed * shadow.scale);
    radius->sweep.next = tt_pick(moves, radius->sweep.next * *pace, TT_NEVER);
    return near;
}

TT_LANE_FUNCTION void tt_radius_advance(tt_radius *radius, const tt_grid_axis *axis, tt_reals pace,
                                        tt_mask moves)
{
    if (tt_often(moves)) {
        tt_change_bin(&radius->sweep, moves);
        const tt_chord chord = tt_radius_aim(radius, axis);
        const tt_reals next =
            tt_pick(chord.exists, (radius->to_least + chord.half) * pace, TT_NEVER);
        radius->sweep.next = tt_pick(moves, next, radius->sweep.next);
    }
}

#endif
