/* Segments through a cylindrical or a spherical mesh.
 *
 * Each coordinate sweeps over its own bins and says at what distance it next changes bin. A
 * cursor merges its sweeps, and never works out a position. So rounding can move a boundary between
 * two voxels by a little, but cannot lose length, and a surface is never found twice. */
#ifndef TT_MESH_CURVED_H
#define TT_MESH_CURVED_H

#include "mesh/azimuth.h"
#include "mesh/height.h"
#include "mesh/polar.h"
#include "mesh/radius.h"

/* What is left of a segment, as distances along it. */
typedef struct tt_stretch {
    double at, end;
} tt_stretch;

TT_INLINE tt_line tt_line_of(const tt_grid *grid, const tt_segment *segment)
{
    tt_line line;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        line.position[a] = segment->position[a] - grid->origin[a];
        line.direction[a] = segment->direction[a];
    }
    line.norm = sqrt(tt_square_norm(segment->direction));
    line.edge_rule = grid->edge_rule;
    return line;
}

/* Nothing scores until a coordinate that is outside the mesh comes back. False if that is never. */
TT_INLINE bool tt_skip_outside(tt_stretch *rest, const tt_sweep *sweep, const tt_grid_axis *axis)
{
    if ((uint32_t)sweep->index >= (uint32_t)axis->count && !(sweep->next <= rest->at)) {
        rest->at = sweep->next;
    }
    return rest->at < rest->end;
}

TT_INLINE double tt_nearer(const tt_sweep *sweep, double distance)
{
    return sweep->next < distance ? sweep->next : distance;
}

/* Moves on to the nearest change of bin, and gives the voxel before it. Its length is positive
 * only inside the mesh, since the cursor has skipped to the next change of a sweep outside.
 * False at the segment's end. */
TT_INLINE bool tt_move_on(tt_stretch *rest, double nearest, int32_t i, int32_t j, int32_t k,
                          tt_crossing *crossing)
{
    crossing->index[0] = i;
    crossing->index[1] = j;
    crossing->index[2] = k;
    crossing->length = nearest - rest->at;
    rest->at = nearest > rest->at ? nearest : rest->at;
    return rest->at < rest->end;
}

typedef struct tt_rings_cursor {
    tt_stretch rest;
    tt_radius r;
    tt_height z;
} tt_rings_cursor;

typedef struct tt_cylinder_cursor {
    tt_rings_cursor rings;
    tt_azimuth phi;
} tt_cylinder_cursor;

typedef struct tt_shells_cursor {
    tt_stretch rest;
    tt_radius r;
} tt_shells_cursor;

typedef struct tt_sphere_cursor {
    tt_shells_cursor shells;
    tt_polar theta;
    tt_azimuth phi;
} tt_sphere_cursor;

TT_INLINE bool tt_rings_start(tt_rings_cursor *cursor, const tt_grid *grid,
                              const tt_segment *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    memset(cursor, 0, sizeof *cursor);
    cursor->rest.end = segment->length;
    tt_radius_start(&cursor->r, &grid->axis[0], &line, false);
    if (!tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0])) {
        return false;
    }
    tt_height_start(&cursor->z, &grid->axis[2], &line, cursor->rest.at);
    return tt_skip_outside(&cursor->rest, &cursor->z.sweep, &grid->axis[2]);
}

TT_INLINE void tt_rings_advance(tt_rings_cursor *cursor, const tt_grid *grid)
{
    if (cursor->r.sweep.next <= cursor->rest.at) {
        tt_radius_advance(&cursor->r, &grid->axis[0]);
    }
    if (cursor->z.sweep.next <= cursor->rest.at) {
        tt_height_advance(&cursor->z, &grid->axis[2]);
    }
    tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
    tt_skip_outside(&cursor->rest, &cursor->z.sweep, &grid->axis[2]);
}

TT_INLINE void tt_rings_step(tt_rings_cursor *cursor, const tt_grid *grid, tt_crossing *crossing)
{
    const tt_sweep *r = &cursor->r.sweep;
    const tt_sweep *z = &cursor->z.sweep;
    const double nearest = tt_nearer(z, tt_nearer(r, cursor->rest.end));
    if (tt_move_on(&cursor->rest, nearest, r->index, 0, z->index, crossing)) {
        tt_rings_advance(cursor, grid);
    }
}

TT_INLINE bool tt_rings_is_done(const tt_rings_cursor *cursor)
{
    return !(cursor->rest.at < cursor->rest.end);
}

TT_INLINE bool tt_cylinder_start(tt_cylinder_cursor *cursor, const tt_grid *grid,
                                 const tt_segment *segment)
{
    memset(cursor, 0, sizeof *cursor);
    if (!tt_rings_start(&cursor->rings, grid, segment)) {
        return false;
    }
    const tt_line line = tt_line_of(grid, segment);
    tt_azimuth_start(&cursor->phi, &grid->axis[1], &line);
    return tt_skip_outside(&cursor->rings.rest, &cursor->phi.sweep, &grid->axis[1]);
}

TT_INLINE void tt_cylinder_step(tt_cylinder_cursor *cursor, const tt_grid *grid,
                                tt_crossing *crossing)
{
    tt_stretch *rest = &cursor->rings.rest;
    const tt_sweep *r = &cursor->rings.r.sweep;
    const tt_sweep *phi = &cursor->phi.sweep;
    const tt_sweep *z = &cursor->rings.z.sweep;
    const double nearest = tt_nearer(z, tt_nearer(phi, tt_nearer(r, rest->end)));
    if (!tt_move_on(rest, nearest, r->index, phi->index, z->index, crossing)) {
        return;
    }
    if (phi->next <= rest->at) {
        tt_azimuth_advance(&cursor->phi, &grid->axis[1]);
    }
    tt_rings_advance(&cursor->rings, grid);
    tt_skip_outside(rest, phi, &grid->axis[1]);
}

TT_INLINE bool tt_cylinder_is_done(const tt_cylinder_cursor *cursor)
{
    return tt_rings_is_done(&cursor->rings);
}

TT_INLINE bool tt_shells_start(tt_shells_cursor *cursor, const tt_grid *grid,
                               const tt_segment *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    cursor->rest.at = 0;
    cursor->rest.end = segment->length;
    tt_radius_start(&cursor->r, &grid->axis[0], &line, true);
    return tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
}

TT_INLINE void tt_shells_advance(tt_shells_cursor *cursor, const tt_grid *grid)
{
    if (cursor->r.sweep.next <= cursor->rest.at) {
        tt_radius_advance(&cursor->r, &grid->axis[0]);
    }
    tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
}

TT_INLINE void tt_shells_step(tt_shells_cursor *cursor, const tt_grid *grid, tt_crossing *crossing)
{
    const tt_sweep *r = &cursor->r.sweep;
    if (tt_move_on(&cursor->rest, tt_nearer(r, cursor->rest.end), r->index, 0, 0, crossing)) {
        tt_shells_advance(cursor, grid);
    }
}

TT_INLINE bool tt_shells_is_done(const tt_shells_cursor *cursor)
{
    return !(cursor->rest.at < cursor->rest.end);
}

TT_INLINE bool tt_sphere_start(tt_sphere_cursor *cursor, const tt_grid *grid,
                               const tt_segment *segment)
{
    memset(cursor, 0, sizeof *cursor);
    if (!tt_shells_start(&cursor->shells, grid, segment)) {
        return false;
    }
    const tt_line line = tt_line_of(grid, segment);
    tt_polar_start(&cursor->theta, &grid->axis[1], &line, &cursor->shells.r);
    tt_azimuth_start(&cursor->phi, &grid->axis[2], &line);
    return tt_skip_outside(&cursor->shells.rest, &cursor->theta.sweep, &grid->axis[1]) &&
           tt_skip_outside(&cursor->shells.rest, &cursor->phi.sweep, &grid->axis[2]);
}

TT_INLINE void tt_sphere_step(tt_sphere_cursor *cursor, const tt_grid *grid, tt_crossing *crossing)
{
    tt_stretch *rest = &cursor->shells.rest;
    const tt_sweep *r = &cursor->shells.r.sweep;
    const tt_sweep *theta = &cursor->theta.sweep;
    const tt_sweep *phi = &cursor->phi.sweep;
    const double nearest = tt_nearer(phi, tt_nearer(theta, tt_nearer(r, rest->end)));
    if (!tt_move_on(rest, nearest, r->index, theta->index, phi->index, crossing)) {
        return;
    }
    if (theta->next <= rest->at) {
        tt_polar_advance(&cursor->theta, &grid->axis[1]);
    }
    if (phi->next <= rest->at) {
        tt_azimuth_advance(&cursor->phi, &grid->axis[2]);
    }
    tt_shells_advance(&cursor->shells, grid);
    tt_skip_outside(rest, theta, &grid->axis[1]);
    tt_skip_outside(rest, phi, &grid->axis[2]);
}

TT_INLINE bool tt_sphere_is_done(const tt_sphere_cursor *cursor)
{
    return tt_shells_is_done(&cursor->shells);
}

#endif
