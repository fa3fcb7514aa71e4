/* theta along a line. Seen from the origin, the line is half a great circle, on which theta turns
 * back once; or, if it meets the origin, theta is constant but for one jump.
 *
 * With psi the angle from the line's nearest point, cos(theta) = nearest_z cos(psi) + w sin(psi).
 * Solving this for psi, and not the cone's quadratic for the distance, leaves no mirror cone to
 * rule out and no double root at the equator or the origin. */
#ifndef TT_MESH_POLAR_H
#define TT_MESH_POLAR_H

#include "mesh/radius.h"

typedef struct tt_polar {
    tt_sweep sweep;
    bool turned;
    int32_t after_jump;
    double nearest, to_nearest; /* the nearest point's distances from the origin and the start */
    double nearest_z, w;        /* z of the unit vectors towards that point and along the line */
    double normal_xy_square, normal_z_square; /* of the great circle's unit normal */
    double to_equator;
} tt_polar;

/* The distance to the cone ahead. False if theta turns back, or levels off, short of it. */
TT_INLINE bool tt_polar_reach(const tt_polar *theta, const tt_grid_axis *axis, double *distance)
{
    const int32_t ahead = tt_edge_ahead(&theta->sweep);
    if (!tt_has_edge(axis, ahead)) {
        return false;
    }
    const double cosine = tt_edge_trig(axis, ahead)[0];
    const double sine = tt_edge_trig(axis, ahead)[1];
    const double step = theta->sweep.step;
    if (cosine == 0) {
        *distance = theta->to_equator;
        return step * theta->w < 0;
    }
    const double discriminant =
        sine * sine * theta->normal_xy_square - cosine * cosine * theta->normal_z_square;
    if (!(discriminant > 0)) {
        /* The circle misses the cone. If that is behind it, rounding put the start across. */
        *distance = 0;
        return step * cosine > 0;
    }
    const double root = step * sqrt(discriminant);
    const double cos_psi = theta->nearest_z * cosine - theta->w * root; /* times a common factor */
    const double sin_psi = theta->w * cosine + theta->nearest_z * root;
    /* The circle's other half comes before the line's first piece, and after its second. */
    *distance = cos_psi > 0 ? theta->to_nearest + theta->nearest * sin_psi / cos_psi : 0;
    return cos_psi > 0 || !theta->turned;
}

TT_INLINE void tt_polar_aim(tt_polar *theta, const tt_grid_axis *axis)
{
    while (!tt_polar_reach(theta, axis, &theta->sweep.next)) {
        if (theta->turned) {
            theta->sweep.next = TT_NEVER;
            return;
        }
        theta->turned = true;
        theta->sweep.step = -theta->sweep.step;
    }
}

/* The bin of a magnified vector. */
TT_INLINE int32_t tt_polar_locate(const tt_grid_axis *axis, tt_edge_rule rule,
                                  const double vector[3])
{
    const double from_axis = sqrt(vector[0] * vector[0] + vector[1] * vector[1]);
    const int32_t index = tt_locate(axis, rule, TT_PROBE_ANGLE, vector[2], from_axis);
    return index == axis->count && axis->high == M_PI ? index - 1 : index;
}

/* Sets up the great circle, from a normal of any length but 0, and finds the start's piece. */
TT_INLINE void tt_polar_orient(tt_polar *theta, const tt_line *line, const double moment[3])
{
    double normal[3];
    tt_magnify(moment, true, normal);
    const double square = tt_square_norm(normal);
    theta->normal_xy_square = (normal[0] * normal[0] + normal[1] * normal[1]) / square;
    theta->normal_z_square = normal[2] * normal[2] / square;
    theta->nearest_z = (line->direction[0] * normal[1] - line->direction[1] * normal[0]) /
                       (line->norm * sqrt(square));
    theta->w = line->direction[2] / line->norm;
    theta->to_equator = -line->position[2] / line->direction[2] * line->norm;
    /* theta turns in the hemisphere of the nearest point, where tan(psi) = w / nearest_z. */
    const bool north = theta->nearest_z > 0 || (theta->nearest_z == 0 && theta->w > 0);
    const double turn_ahead = theta->to_nearest * theta->nearest_z + theta->nearest * theta->w;
    theta->turned = north ? turn_ahead < 0 : turn_ahead > 0;
    theta->sweep.step = north == theta->turned ? 1 : -1;
}

TT_INLINE void tt_polar_start(tt_polar *theta, const tt_grid_axis *axis, const tt_line *line,
                              const tt_radius *radius)
{
    double p[3];
    double d[3];
    tt_magnify(line->position, true, p);
    tt_magnify(line->direction, true, d);
    const double moment[3] = {tt_cross(p[1], p[2], d[1], d[2]), tt_cross(p[2], p[0], d[2], d[0]),
                              tt_cross(p[0], p[1], d[0], d[1])};
    theta->nearest = sqrt(radius->least_square.head);
    theta->to_nearest = radius->to_least;
    if (moment[0] != 0 || moment[1] != 0 || moment[2] != 0) {
        theta->sweep.index = tt_polar_locate(axis, line->edge_rule, p);
        tt_polar_orient(theta, line, moment);
        tt_polar_aim(theta, axis);
        return;
    }
    const bool jumps = theta->to_nearest > 0;
    theta->after_jump = tt_polar_locate(axis, line->edge_rule, d);
    theta->sweep.index = jumps ? tt_polar_locate(axis, line->edge_rule, p) : theta->after_jump;
    theta->sweep.step = 0;
    theta->sweep.next = jumps ? theta->to_nearest : TT_NEVER;
}

TT_INLINE void tt_polar_advance(tt_polar *theta, const tt_grid_axis *axis)
{
    if (theta->sweep.step == 0) {
        theta->sweep.index = theta->after_jump;
        theta->sweep.next = TT_NEVER;
        return;
    }
    theta->sweep.index += theta->sweep.step;
    tt_polar_aim(theta, axis);
}

#endif
