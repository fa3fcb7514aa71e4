/* phi along a line. It turns one way, through less than pi; or, if the line meets the z axis or
 * runs parallel to it, it is constant but for one jump. Every choice rests on an exact sign. */
#ifndef TT_MESH_AZIMUTH_H
#define TT_MESH_AZIMUTH_H

#include "mesh/locate.h"
#include "mesh/sweep.h"

typedef struct tt_azimuth {
    tt_sweep sweep;
    tt_reals x, y, u, v; /* the start and the direction, each magnified */
    tt_reals pace;
    tt_integers edges_left; /* a line crosses a half plane once at most */
} tt_azimuth;

/* The distance to the half plane ahead. */
TT_LANE_FUNCTION tt_reals tt_azimuth_aim(tt_azimuth *phi, const tt_grid_axis *axis)
{
    tt_sweep *sweep = &phi->sweep;
    const tt_mask rises = tt_rises(sweep);
    /* Bins -1 and `count` are the same gap, which in a full circle has no width. */
    sweep->index = tt_pick_integers(tt_has_edge(axis, tt_edge_ahead(sweep)), sweep->index,
                                    tt_either(rises, -1, axis->count));
    tt_reals cosine;
    tt_reals sine;
    tt_look_up_trig(axis, tt_edge_ahead(sweep), &cosine, &sine);
    const tt_reals side = tt_cross(cosine, sine, phi->x, phi->y);
    const tt_reals rate = tt_cross(cosine, sine, phi->u, phi->v);
    /* The far half of the plane would be crossed the other way. */
    const tt_mask behind = tt_is_negative(side);
    const tt_mask crosses =
        tt_exceeds(phi->edges_left, 0) &
        ((rises & behind & tt_is_positive(rate)) | (tt_not(rises | behind) & tt_is_negative(rate)));
    return tt_often(crosses) ? tt_pick(crosses, -side / rate * phi->pace, TT_NEVER) : TT_NEVER;
}

TT_LANE_FUNCTION void tt_azimuth_place(tt_azimuth *phi, const tt_grid_axis *axis,
                                       const tt_line *line)
{
    const tt_magnified start = tt_magnify(line->position, 2);
    const tt_magnified direction = tt_magnify(line->direction, 2);
    const tt_reals x = phi->x = start.part[0];
    const tt_reals y = phi->y = start.part[1];
    const tt_reals u = phi->u = direction.part[0];
    const tt_reals v = phi->v = direction.part[1];
    phi->pace = tt_finite_pace(direction.scale * start.inverse_scale * line->norm);

    const tt_reals moment = tt_cross(x, y, u, v);
    const tt_mask radial = tt_is_zero(moment);
    const tt_mask on_axis = tt_is_zero(x) & tt_is_zero(y);
    /* phi is 0 along the axis. */
    const tt_reals along_x = tt_pick(tt_is_zero(u) & tt_is_zero(v), tt_all(1), u);
    tt_sweep *sweep = &phi->sweep;
    sweep->step = tt_either(tt_is_positive(moment), 1, -1);
    sweep->index = tt_locate(axis, line->upper | tt_not(radial), TT_PROBE_ANGLE,
                             tt_pick(on_axis, along_x, x), tt_pick(on_axis, v, y));
    phi->edges_left = tt_either(radial, 0, axis->count + 1);
}

TT_LANE_FUNCTION void tt_azimuth_depart(tt_azimuth *phi, const tt_grid_axis *axis,
                                        const tt_line *line)
{
    tt_sweep *sweep = &phi->sweep;
    sweep->next = tt_azimuth_aim(phi, axis);

    const tt_reals u = phi->u;
    const tt_reals v = phi->v;
    const tt_reals inward = -tt_fma(phi->x, u, phi->y * v);
    const tt_mask jumps = tt_not(tt_exceeds(phi->edges_left, 0)) & tt_is_positive(inward);
    if (tt_any(jumps)) {
        const tt_integers beyond = tt_locate(axis, line->upper, TT_PROBE_ANGLE, u, v);
        sweep->step = tt_pick_integers(jumps, beyond - sweep->index, sweep->step);
        sweep->next = tt_pick(jumps, inward / tt_fma(u, u, v * v) * phi->pace, sweep->next);
    }
}

TT_LANE_FUNCTION void tt_azimuth_advance(tt_azimuth *phi, const tt_grid_axis *axis, tt_mask moves)
{
    if (tt_often(moves)) {
        tt_change_bin(&phi->sweep, moves);
        phi->edges_left = tt_pick_integers(moves, phi->edges_left - 1, phi->edges_left);
        phi->sweep.next = tt_pick(moves, tt_azimuth_aim(phi, axis), phi->sweep.next);
    }
}

#endif
