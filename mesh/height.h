/* z along a line, in a cylindrical mesh. */
#ifndef TT_MESH_HEIGHT_H
#define TT_MESH_HEIGHT_H

#include "mesh/locate.h"
#include "mesh/sweep.h"

typedef struct tt_height {
    tt_sweep sweep;
    tt_reals start;
    tt_reals pace; /* negative if z falls */
} tt_height;

TT_LANE_FUNCTION tt_reals tt_height_reach(const tt_height *height, const tt_grid_axis *axis)
{
    const tt_integers ahead = tt_edge_ahead(&height->sweep);
    const tt_reals edge = tt_look_up(axis->edges, tt_some_edge(axis, ahead));
    return tt_pick(tt_has_edge(axis, ahead), (edge - height->start) * height->pace, TT_NEVER);
}

/* Starts the sweep at distance `from`. */
TT_LANE_FUNCTION void tt_height_start(tt_height *height, const tt_grid_axis *axis,
                                      const tt_line *line, tt_reals from)
{
    const tt_reals w = line->direction[2];
    height->start = line->position[2];
    height->pace = tt_copy_sign(tt_finite_pace(line->norm / tt_abs(w)), w);
    height->sweep.step = tt_either(tt_is_positive(w), 1, -1);
    height->sweep.index =
        tt_locate(axis, line->upper, TT_PROBE_SUM, height->start, from * w * line->inverse_norm);
    height->sweep.next = tt_pick(tt_is_zero(w), TT_NEVER, tt_height_reach(height, axis));
}

TT_LANE_FUNCTION void tt_height_advance(tt_height *height, const tt_grid_axis *axis, tt_mask moves)
{
    if (tt_often(moves)) {
        tt_change_bin(&height->sweep, moves);
        height->sweep.next = tt_pick(moves, tt_height_reach(height, axis), height->sweep.next);
    }
}

#endif
