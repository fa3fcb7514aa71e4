/* z along a line, in a cylindrical mesh. */
#ifndef TT_MESH_HEIGHT_H
#define TT_MESH_HEIGHT_H

#include "mesh/sweep.h"

typedef struct tt_height {
    tt_sweep sweep;
    double start;
    double pace; /* negative if z falls */
} tt_height;

TT_INLINE void tt_height_aim(tt_height *height, const tt_grid_axis *axis)
{
    tt_sweep *sweep = &height->sweep;
    const int32_t ahead = tt_edge_ahead(sweep);
    sweep->next = sweep->step != 0 && tt_has_edge(axis, ahead)
                      ? (axis->edges[ahead] - height->start) * height->pace
                      : TT_NEVER;
}

/* Starts the sweep at distance `from`. */
TT_INLINE void tt_height_start(tt_height *height, const tt_grid_axis *axis, const tt_line *line,
                               double from)
{
    const double w = line->direction[2];
    height->sweep.step = (w > 0) - (w < 0);
    height->start = line->position[2];
    height->pace = height->sweep.step * tt_finite_pace(line->norm / fabs(w));
    height->sweep.index =
        tt_locate(axis, line->edge_rule, TT_PROBE_SUM, height->start, from * w / line->norm);
    tt_height_aim(height, axis);
}

TT_INLINE void tt_height_advance(tt_height *height, const tt_grid_axis *axis)
{
    height->sweep.index += height->sweep.step;
    tt_height_aim(height, axis);
}

#endif
