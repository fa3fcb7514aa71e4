/* phi along a line. It turns one way, through less than pi; or, if the line meets the z axis or
 * runs parallel to it, it is constant but for one jump. Every choice rests on an exact sign. */
#ifndef TT_MESH_AZIMUTH_H
#define TT_MESH_AZIMUTH_H

#include "mesh/sweep.h"

typedef struct tt_azimuth {
    tt_sweep sweep;
    double x, y, u, v; /* the start and the direction, each magnified */
    double pace;
    int32_t edges_left; /* a line crosses a half plane once at most */
    int32_t after_jump;
} tt_azimuth;

TT_INLINE void tt_azimuth_aim(tt_azimuth *phi, const tt_grid_axis *axis)
{
    tt_sweep *sweep = &phi->sweep;
    /* Bins -1 and `count` are the same gap, which in a full circle has no width. */
    if (!tt_has_edge(axis, tt_edge_ahead(sweep))) {
        sweep->index = sweep->step > 0 ? -1 : axis->count;
    }
    const double *trig = tt_edge_trig(axis, tt_edge_ahead(sweep));
    const double side = tt_cross(trig[0], trig[1], phi->x, phi->y);
    const double rate = tt_cross(trig[0], trig[1], phi->u, phi->v);
    /* The far half of the plane would be crossed the other way. */
    const bool crosses = sweep->step > 0 ? side < 0 && rate > 0 : side >= 0 && rate < 0;
    sweep->next = crosses && phi->edges_left > 0 ? -side / rate * phi->pace : TT_NEVER;
}

TT_INLINE void tt_azimuth_start(tt_azimuth *phi, const tt_grid_axis *axis, const tt_line *line)
{
    double start[3];
    double direction[3];
    const double start_scale = tt_magnify(line->position, false, start);
    const double direction_scale = tt_magnify(line->direction, false, direction);
    phi->x = start[0];
    phi->y = start[1];
    phi->u = direction[0];
    phi->v = direction[1];
    phi->pace = tt_finite_pace(direction_scale / start_scale * line->norm);
    phi->edges_left = axis->count + 1;
    phi->after_jump = 0;

    const double moment = tt_cross(phi->x, phi->y, phi->u, phi->v);
    const bool on_axis = phi->x == 0 && phi->y == 0;
    const double along_x = phi->u == 0 && phi->v == 0 ? 1 : phi->u; /* phi is 0 along the axis */
    phi->sweep.step = (moment > 0) - (moment < 0);
    phi->sweep.index =
        tt_locate(axis, moment == 0 ? line->edge_rule : TT_EDGE_UPPER, TT_PROBE_ANGLE,
                  on_axis ? along_x : phi->x, on_axis ? phi->v : phi->y);
    phi->sweep.next = TT_NEVER;
    const double inward = -(phi->x * phi->u + phi->y * phi->v);
    if (moment != 0) {
        tt_azimuth_aim(phi, axis);
    } else if (inward > 0) {
        phi->after_jump = tt_locate(axis, line->edge_rule, TT_PROBE_ANGLE, phi->u, phi->v);
        phi->sweep.next = inward / tt_square_norm(direction) * phi->pace;
    }
}

TT_INLINE void tt_azimuth_advance(tt_azimuth *phi, const tt_grid_axis *axis)
{
    if (phi->sweep.step == 0) {
        phi->sweep.index = phi->after_jump;
        phi->sweep.next = TT_NEVER;
        return;
    }
    phi->sweep.index += phi->sweep.step;
    phi->edges_left--;
    tt_azimuth_aim(phi, axis);
}

#endif
