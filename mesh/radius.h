/* r along a line, from the z axis or from the origin. It falls to a least value, then rises.
 * Squares of radii are wide numbers, so tangents and starts on a surface lose no digits. */
#ifndef TT_MESH_RADIUS_H
#define TT_MESH_RADIUS_H

#include "mesh/sweep.h"

/* For a cylinder, lengths are those of the line's shadow on the x-y plane. */
typedef struct tt_radius {
    tt_sweep sweep;
    tt_wide start_square, least_square;
    double to_least; /* from the start to the point of least radius */
    double pace;
} tt_radius;

TT_INLINE double tt_half_chord_square(const tt_radius *radius, double edge)
{
    return fma(edge, edge, -radius->least_square.head) - radius->least_square.tail;
}

TT_INLINE void tt_radius_aim(tt_radius *radius, const tt_grid_axis *axis)
{
    tt_sweep *sweep = &radius->sweep;
    if (sweep->step < 0 &&
        (sweep->index < 0 || !(tt_half_chord_square(radius, axis->edges[sweep->index]) > 0))) {
        sweep->step = 1;
    }
    const int32_t ahead = tt_edge_ahead(sweep);
    if (sweep->step == 0 || ahead > axis->count) {
        sweep->next = TT_NEVER;
        return;
    }
    const double edge = axis->edges[ahead];
    const double square = tt_half_chord_square(radius, edge);
    const double half_chord = sweep->step * sqrt(square > 0 ? square : 0);
    double root = radius->to_least + half_chord;
    if (sweep->step * radius->to_least < 0) { /* that sum cancels; the other root does not */
        const double product_of_roots = tt_side_of_edge(
            axis, ahead, TT_PROBE_SQUARE, radius->start_square.head, radius->start_square.tail);
        root = product_of_roots / (radius->to_least - half_chord);
    }
    sweep->next = root * radius->pace;
}

TT_INLINE void tt_radius_start(tt_radius *radius, const tt_grid_axis *axis, const tt_line *line,
                               bool spherical)
{
    const double start[3] = {line->position[0], line->position[1],
                             spherical ? line->position[2] : 0};
    double direction[3];
    const double scale = tt_magnify(line->direction, spherical, direction);
    const tt_wide speed_square = tt_wide_dot(direction, direction);
    const tt_wide outward = tt_wide_dot(start, direction);
    const bool moves = speed_square.head > 0;
    const double speed = sqrt(speed_square.head);
    radius->start_square = tt_wide_dot(start, start);
    const tt_wide least = tt_wide_subtract(
        radius->start_square, tt_wide_multiply(outward, tt_wide_divide(outward, speed_square)));
    radius->least_square = least.head < 0 ? tt_wide_of(0) : least;
    radius->to_least = -outward.head / speed;
    radius->pace = tt_finite_pace(line->norm * scale / speed);

    /* A start so far off that its square overflows is outside, and stays there. */
    const bool near = tt_is_finite(radius->start_square.head);
    radius->sweep.step = moves && near ? (outward.head < 0 ? -1 : 1) : 0;
    radius->sweep.index = near ? tt_locate(axis, line->edge_rule, TT_PROBE_SQUARE,
                                           radius->start_square.head, radius->start_square.tail)
                               : axis->count;
    tt_radius_aim(radius, axis);
}

TT_INLINE void tt_radius_advance(tt_radius *radius, const tt_grid_axis *axis)
{
    radius->sweep.index += radius->sweep.step;
    tt_radius_aim(radius, axis);
}

#endif
