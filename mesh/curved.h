/* Segments through a cylindrical or a spherical mesh, in the manner of Amanatides and Woo.
 *
 * Each coordinate sweeps over its own bins and says at what distance it next changes bin. A
 * cursor merges its sweeps, and never works out a position. So rounding can move a boundary between
 * two voxels by a little, but cannot lose length, and a surface is never found twice.
 *
 * A lane that has missed the mesh or is done may go on stepping with the others. It stays done, and
 * its lengths are not positive. */
#ifndef TT_MESH_CURVED_H
#define TT_MESH_CURVED_H

#include "mesh/azimuth.h"
#include "mesh/height.h"
#include "mesh/polar.h"
#include "mesh/radius.h"

#define TT_CURVED_CURSORS(X)                                                                       \
    X(rings, TT_CURSOR_RINGS)                                                                      \
    X(cylinder, TT_CURSOR_CYLINDER)                                                                \
    X(shells, TT_CURSOR_SHELLS)                                                                    \
    X(sphere, TT_CURSOR_SPHERE)

/* What is left of a segment, as distances along it. */
typedef struct tt_stretch {
    tt_reals at, end;
} tt_stretch;

TT_LANE_FUNCTION tt_stretch tt_stretch_of(const tt_lane_segments *segment, tt_mask may_score)
{
    const tt_stretch whole = {tt_all(0), tt_pick(may_score, segment->length, -TT_NEVER)};
    return whole;
}

TT_LANE_FUNCTION tt_mask tt_goes_on(const tt_stretch *rest)
{
    return tt_less(rest->at, rest->end);
}

/* Nothing scores until a coordinate that is outside the mesh comes back. */
TT_LANE_FUNCTION void tt_skip_outside(tt_stretch *rest, const tt_sweep *sweep,
                                      const tt_grid_axis *axis)
{
    const tt_mask stays =
        tt_in_range(sweep->index, axis->count) | tt_at_most(sweep->next, rest->at);
    rest->at = tt_pick(stays, rest->at, sweep->next);
}

/* Moves on to the nearest change of bin, and gives the voxel before it. Its length is positive
 * only inside the mesh, since the cursor has skipped to the next change of a sweep outside.
 * Returns the lanes that go on. */
TT_LANE_FUNCTION tt_mask tt_move_on(tt_stretch *rest, tt_reals nearest, tt_integers i,
                                    tt_integers j, tt_integers k, tt_lane_crossings *crossing)
{
    const tt_reals reached = tt_smaller(nearest, rest->end);
    crossing->index[0] = i;
    crossing->index[1] = j;
    crossing->index[2] = k;
    crossing->length = reached - rest->at;
    rest->at = tt_larger(reached, rest->at);
    return tt_goes_on(rest);
}

TT_LANE_FUNCTION tt_mask tt_is_due(const tt_sweep *sweep, const tt_stretch *rest)
{
    return tt_at_most(sweep->next, rest->at);
}

typedef struct tt_rings_cursor {
    tt_stretch rest;
    tt_radius r;
    tt_reals r_pace;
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

TT_LANE_FUNCTION void tt_rings_place(tt_rings_cursor *cursor, const tt_grid *grid,
                                     const tt_lane_segments *segment, const tt_line *line)
{
    const tt_mask near =
        tt_cylinder_radius_start(&cursor->r, &grid->axis[0], line, &cursor->r_pace);
    cursor->rest = tt_stretch_of(segment, near);
    tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
    tt_height_start(&cursor->z, &grid->axis[2], line, cursor->rest.at);
    tt_skip_outside(&cursor->rest, &cursor->z.sweep, &grid->axis[2]);
}

TT_LANE_FUNCTION tt_mask tt_rings_start(tt_rings_cursor *cursor, const tt_grid *grid,
                                        const tt_lane_segments *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    tt_rings_place(cursor, grid, segment, &line);
    return tt_goes_on(&cursor->rest);
}

TT_LANE_FUNCTION void tt_rings_advance(tt_rings_cursor *cursor, const tt_grid *grid, tt_mask live)
{
    tt_stretch *rest = &cursor->rest;
    tt_radius_advance(&cursor->r, &grid->axis[0], cursor->r_pace,
                      live & tt_is_due(&cursor->r.sweep, rest));
    tt_height_advance(&cursor->z, &grid->axis[2], live & tt_is_due(&cursor->z.sweep, rest));
    tt_skip_outside(rest, &cursor->r.sweep, &grid->axis[0]);
    tt_skip_outside(rest, &cursor->z.sweep, &grid->axis[2]);
}

TT_LANE_FUNCTION void tt_rings_step(tt_rings_cursor *cursor, const tt_grid *grid,
                                    tt_lane_crossings *crossing)
{
    const tt_sweep *r = &cursor->r.sweep;
    const tt_sweep *z = &cursor->z.sweep;
    const tt_mask live = tt_move_on(&cursor->rest, tt_smaller(r->next, z->next), r->index,
                                    tt_all_integers(0), z->index, crossing);
    if (tt_any(live)) {
        tt_rings_advance(cursor, grid, live);
    }
}

TT_LANE_FUNCTION tt_mask tt_rings_is_done(const tt_rings_cursor *cursor)
{
    return tt_not(tt_goes_on(&cursor->rest));
}

TT_LANE_FUNCTION tt_mask tt_cylinder_start(tt_cylinder_cursor *cursor, const tt_grid *grid,
                                           const tt_lane_segments *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    tt_rings_place(&cursor->rings, grid, segment, &line);
    tt_azimuth_start(&cursor->phi, &grid->axis[1], &line);
    tt_skip_outside(&cursor->rings.rest, &cursor->phi.sweep, &grid->axis[1]);
    return tt_goes_on(&cursor->rings.rest);
}

TT_LANE_FUNCTION void tt_cylinder_step(tt_cylinder_cursor *cursor, const tt_grid *grid,
                                       tt_lane_crossings *crossing)
{
    tt_stretch *rest = &cursor->rings.rest;
    const tt_sweep *r = &cursor->rings.r.sweep;
    const tt_sweep *phi = &cursor->phi.sweep;
    const tt_sweep *z = &cursor->rings.z.sweep;
    const tt_reals nearest = tt_smaller(phi->next, tt_smaller(r->next, z->next));
    const tt_mask live = tt_move_on(rest, nearest, r->index, phi->index, z->index, crossing);
    if (!tt_any(live)) {
        return;
    }
    tt_azimuth_advance(&cursor->phi, &grid->axis[1], live & tt_is_due(phi, rest));
    tt_rings_advance(&cursor->rings, grid, live);
    tt_skip_outside(rest, phi, &grid->axis[1]);
}

TT_LANE_FUNCTION tt_mask tt_cylinder_is_done(const tt_cylinder_cursor *cursor)
{
    return tt_rings_is_done(&cursor->rings);
}

TT_LANE_FUNCTION void tt_shells_place(tt_shells_cursor *cursor, const tt_grid *grid,
                                      const tt_lane_segments *segment, const tt_line *line)
{
    cursor->rest = tt_stretch_of(segment, tt_sphere_radius_start(&cursor->r, &grid->axis[0], line));
    tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
}

TT_LANE_FUNCTION tt_mask tt_shells_start(tt_shells_cursor *cursor, const tt_grid *grid,
                                         const tt_lane_segments *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    tt_shells_place(cursor, grid, segment, &line);
    return tt_goes_on(&cursor->rest);
}

TT_LANE_FUNCTION void tt_shells_advance(tt_shells_cursor *cursor, const tt_grid *grid,
                                        tt_mask moves)
{
    tt_radius_advance(&cursor->r, &grid->axis[0], tt_all(1), moves);
    tt_skip_outside(&cursor->rest, &cursor->r.sweep, &grid->axis[0]);
}

TT_LANE_FUNCTION void tt_shells_step(tt_shells_cursor *cursor, const tt_grid *grid,
                                     tt_lane_crossings *crossing)
{
    const tt_sweep *r = &cursor->r.sweep;
    const tt_integers only = tt_all_integers(0);
    const tt_mask live = tt_move_on(&cursor->rest, r->next, r->index, only, only, crossing);
    if (tt_any(live)) {
        tt_shells_advance(cursor, grid, live);
    }
}

TT_LANE_FUNCTION tt_mask tt_shells_is_done(const tt_shells_cursor *cursor)
{
    return tt_not(tt_goes_on(&cursor->rest));
}

TT_LANE_FUNCTION tt_mask tt_sphere_start(tt_sphere_cursor *cursor, const tt_grid *grid,
                                         const tt_lane_segments *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    tt_shells_place(&cursor->shells, grid, segment, &line);
    if (grid->axis[1].undivided) {
        memset(&cursor->theta, 0, sizeof cursor->theta);
        cursor->theta.sweep.next = TT_NEVER;
    } else {
        tt_polar_start(&cursor->theta, &grid->axis[1], &line, cursor->shells.r.to_least);
    }
    if (grid->axis[2].undivided) {
        memset(&cursor->phi, 0, sizeof cursor->phi);
        cursor->phi.sweep.next = TT_NEVER;
    } else {
        tt_azimuth_start(&cursor->phi, &grid->axis[2], &line);
    }
    tt_stretch *rest = &cursor->shells.rest;
    tt_skip_outside(rest, &cursor->theta.sweep, &grid->axis[1]);
    tt_skip_outside(rest, &cursor->phi.sweep, &grid->axis[2]);
    return tt_goes_on(rest);
}

TT_LANE_FUNCTION void tt_sphere_step(tt_sphere_cursor *cursor, const tt_grid *grid,
                                     tt_lane_crossings *crossing)
{
    tt_stretch *rest = &cursor->shells.rest;
    const tt_sweep *r = &cursor->shells.r.sweep;
    const tt_sweep *theta = &cursor->theta.sweep;
    const tt_sweep *phi = &cursor->phi.sweep;
    const tt_reals nearest = tt_smaller(phi->next, tt_smaller(theta->next, r->next));
    const tt_mask live = tt_move_on(rest, nearest, r->index, theta->index, phi->index, crossing);
    if (!tt_any(live)) {
        return;
    }
    tt_polar_advance(&cursor->theta, &grid->axis[1], cursor->shells.r.to_least,
                     live & tt_is_due(theta, rest));
    tt_azimuth_advance(&cursor->phi, &grid->axis[2], live & tt_is_due(phi, rest));
    tt_shells_advance(&cursor->shells, grid, live & tt_is_due(r, rest));
    tt_skip_outside(rest, theta, &grid->axis[1]);
    tt_skip_outside(rest, phi, &grid->axis[2]);
}

TT_LANE_FUNCTION tt_mask tt_sphere_is_done(const tt_sphere_cursor *cursor)
{
    return tt_shells_is_done(&cursor->shells);
}

#endif
