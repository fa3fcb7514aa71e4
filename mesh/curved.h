/* Segments through a cylindrical or a spherical mesh.
 *
 * Each coordinate sweeps over its own bins and says at what distance it next changes bin. The
 * cursor merges the three, and never works out a position. So rounding can move a boundary between
 * two voxels by a little, but cannot lose length, and a surface is never found twice. */
#ifndef TT_MESH_CURVED_H
#define TT_MESH_CURVED_H

#include "mesh/azimuth.h"
#include "mesh/height.h"
#include "mesh/polar.h"
#include "mesh/radius.h"

typedef struct tt_curved_cursor {
    double at, end; /* distances along the segment */
    tt_radius r;
    tt_azimuth phi;
    tt_height z;    /* of a cylinder */
    tt_polar theta; /* of a sphere */
} tt_curved_cursor;

/* Nothing scores until a coordinate that is outside the mesh comes back. False if that is never. */
TT_INLINE bool tt_curved_skip(tt_curved_cursor *cursor, const tt_sweep *sweep,
                              const tt_grid_axis *axis)
{
    if ((uint32_t)sweep->index >= (uint32_t)axis->count && !(sweep->next <= cursor->at)) {
        cursor->at = sweep->next;
    }
    return cursor->at < cursor->end;
}

/* False if the segment is seen to miss the mesh; the cursor is then not to be used. */
TT_INLINE bool tt_curved_start(tt_curved_cursor *cursor, const tt_grid *grid,
                               const tt_segment *segment)
{
    tt_line line;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        line.position[a] = segment->position[a] - grid->origin[a];
        line.direction[a] = segment->direction[a];
    }
    line.norm = sqrt(tt_square_norm(segment->direction));
    line.edge_rule = grid->edge_rule;
    memset(cursor, 0, sizeof *cursor);
    cursor->end = segment->length;

    const tt_grid_axis *axis = grid->axis;
    tt_radius_start(&cursor->r, &axis[0], &line, grid->kind == TT_SPHERICAL);
    if (!tt_curved_skip(cursor, &cursor->r.sweep, &axis[0])) {
        return false;
    }
    if (grid->kind == TT_SPHERICAL) {
        tt_polar_start(&cursor->theta, &axis[1], &line, &cursor->r);
        tt_azimuth_start(&cursor->phi, &axis[2], &line);
        return tt_curved_skip(cursor, &cursor->theta.sweep, &axis[1]) &&
               tt_curved_skip(cursor, &cursor->phi.sweep, &axis[2]);
    }
    tt_height_start(&cursor->z, &axis[2], &line, cursor->at);
    if (!tt_curved_skip(cursor, &cursor->z.sweep, &axis[2])) {
        return false;
    }
    tt_azimuth_start(&cursor->phi, &axis[1], &line);
    return tt_curved_skip(cursor, &cursor->phi.sweep, &axis[1]);
}

/* Moves on to the nearest change of bin, and gives the stretch before it. Its length is positive
 * only inside the mesh, since the cursor has skipped to the next change of a sweep outside.
 * `spherical` is a constant at each call, so that every index here is one too. */
TT_INLINE void tt_curved_step(tt_curved_cursor *cursor, const tt_grid *grid, bool spherical,
                              tt_crossing *crossing)
{
    const tt_grid_axis *axis = grid->axis;
    const tt_sweep *sweeps[3] = {&cursor->r.sweep,
                                 spherical ? &cursor->theta.sweep : &cursor->phi.sweep,
                                 spherical ? &cursor->phi.sweep : &cursor->z.sweep};
    double nearest = cursor->end;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        crossing->index[a] = sweeps[a]->index;
        nearest = sweeps[a]->next < nearest ? sweeps[a]->next : nearest;
    }
    crossing->length = nearest - cursor->at;
    cursor->at = nearest > cursor->at ? nearest : cursor->at;
    if (!(cursor->at < cursor->end)) {
        return;
    }
    if (cursor->r.sweep.next <= cursor->at) {
        tt_radius_advance(&cursor->r, &axis[0]);
    }
    if (cursor->phi.sweep.next <= cursor->at) {
        tt_azimuth_advance(&cursor->phi, &axis[spherical ? 2 : 1]);
    }
    if (spherical && cursor->theta.sweep.next <= cursor->at) {
        tt_polar_advance(&cursor->theta, &axis[1]);
    }
    if (!spherical && cursor->z.sweep.next <= cursor->at) {
        tt_height_advance(&cursor->z, &axis[2]);
    }
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        if (!tt_curved_skip(cursor, sweeps[a], &axis[a])) {
            return;
        }
    }
}

/* Gives the next voxel in which the segment has length. Each step ends the segment or advances a
 * sweep, and no sweep passes an edge more than twice: so it ends. */
TT_INLINE bool tt_curved_next(tt_curved_cursor *cursor, const tt_grid *grid, tt_crossing *crossing)
{
    while (cursor->at < cursor->end) {
        if (grid->kind == TT_SPHERICAL) {
            tt_curved_step(cursor, grid, true, crossing);
        } else {
            tt_curved_step(cursor, grid, false, crossing);
        }
        if (crossing->length > 0) {
            return true;
        }
    }
    return false;
}

#endif
