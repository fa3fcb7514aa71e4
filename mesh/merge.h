/* Segments through a cylindrical or a spherical mesh, in the manner of Amanatides and Woo.
 *
 * Each coordinate sweeps over its own bins and says at what distance it next changes bin. A
 * cursor merges its sweeps, and never works out a position. So rounding can move a boundary between
 * two voxels by a little, but cannot lose length, and a surface is never found twice.
 *
 * A start and a step are made of stages, each a short chain of dependent operations. A GPU thread
 * runs them in a row. The CPU kernel runs one stage on many cursors, so that their chains overlap.
 *
 * A lane that has missed the mesh or is done may go on stepping with the others. It stays done, and
 * its lengths are not positive. */
#ifndef TT_MESH_MERGE_H
#define TT_MESH_MERGE_H

#include "mesh/azimuth.h"
#include "mesh/height.h"
#include "mesh/polar.h"
#include "mesh/radius.h"

/* What is left of a segment, as distances along it. */
typedef struct tt_stretch {
    tt_reals at, end;
} tt_stretch;

TT_LANE_FUNCTION tt_stretch tt_stretch_of(const tt_line *line, tt_mask may_score)
{
    const tt_stretch whole = {tt_all(0), tt_pick(may_score, line->length, -TT_NEVER)};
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

typedef enum tt_coordinate { TT_UNSWEPT, TT_RADIUS, TT_HEIGHT, TT_POLAR, TT_AZIMUTH } tt_coordinate;

TT_INLINE bool tt_is_angle(tt_coordinate coordinate)
{
    return coordinate == TT_POLAR || coordinate == TT_AZIMUTH;
}

/* A cursor, by its parts. Its kind, its coordinates and an axis `a` are constants in what follows,
 * so only the code of the parts that it has is left. */
typedef struct tt_sweeps {
    tt_cursor_kind kind;
    tt_coordinate coordinate[3]; /* of each axis */
    tt_stretch *rest;
    tt_radius *r;
    tt_reals *r_pace;
    tt_height *z;
    tt_polar *theta;
    tt_azimuth *phi;
} tt_sweeps;

/* A sphere's cursor has both angles even if the mesh divides only one. */
TT_LANE_FUNCTION bool tt_is_idle(tt_sweeps sweeps, const tt_grid_axis *angle)
{
    return sweeps.kind == TT_CURSOR_SPHERE && angle->undivided;
}

/* Of an axis that is swept. */
TT_LANE_FUNCTION tt_sweep *tt_sweep_of(tt_sweeps sweeps, int a)
{
    switch (sweeps.coordinate[a]) {
    case TT_HEIGHT:
        return &sweeps.z->sweep;
    case TT_POLAR:
        return &sweeps.theta->sweep;
    case TT_AZIMUTH:
        return &sweeps.phi->sweep;
    default:
        return &sweeps.r->sweep;
    }
}

/* Sets up one axis and finds its first bin. The radius must come first. */
TT_LANE_FUNCTION void tt_sweeps_place(tt_sweeps sweeps, const tt_grid *grid, const tt_line *line,
                                      int a)
{
    const tt_grid_axis *axis = &grid->axis[a];
    const tt_coordinate coordinate = sweeps.coordinate[a];
    if (coordinate == TT_RADIUS) {
        const tt_mask near = sweeps.coordinate[2] == TT_HEIGHT
                                 ? tt_cylinder_radius_start(sweeps.r, axis, line, sweeps.r_pace)
                                 : tt_sphere_radius_start(sweeps.r, axis, line);
        *sweeps.rest = tt_stretch_of(line, near);
        tt_skip_outside(sweeps.rest, &sweeps.r->sweep, axis);
    } else if (coordinate == TT_HEIGHT) {
        tt_height_start(sweeps.z, axis, line, sweeps.rest->at);
    } else if (coordinate == TT_POLAR && tt_is_idle(sweeps, axis)) {
        memset(sweeps.theta, 0, sizeof *sweeps.theta);
    } else if (coordinate == TT_POLAR) {
        tt_polar_place(sweeps.theta, axis, line, sweeps.r->to_least);
    } else if (coordinate == TT_AZIMUTH && tt_is_idle(sweeps, axis)) {
        memset(sweeps.phi, 0, sizeof *sweeps.phi);
    } else if (coordinate == TT_AZIMUTH) {
        tt_azimuth_place(sweeps.phi, axis, line);
    }
}

/* Finds the first change of bin of an angle that has been placed. */
TT_LANE_FUNCTION void tt_sweeps_depart(tt_sweeps sweeps, const tt_grid *grid, const tt_line *line,
                                       int a)
{
    const tt_grid_axis *axis = &grid->axis[a];
    if (!tt_is_angle(sweeps.coordinate[a])) {
        return;
    }
    if (tt_is_idle(sweeps, axis)) {
        tt_sweep_of(sweeps, a)->next = TT_NEVER;
    } else if (sweeps.coordinate[a] == TT_POLAR) {
        tt_polar_depart(sweeps.theta, axis, line, sweeps.r->to_least);
    } else {
        tt_azimuth_depart(sweeps.phi, axis, line);
    }
}

/* Comes before each crossing. Axes before `first` have been skipped already. */
TT_LANE_FUNCTION void tt_sweeps_skip(tt_sweeps sweeps, const tt_grid *grid, int first)
{
    TT_UNROLL
    for (int a = first; a < 3; a++) {
        if (sweeps.coordinate[a] != TT_UNSWEPT) {
            tt_skip_outside(sweeps.rest, tt_sweep_of(sweeps, a), &grid->axis[a]);
        }
    }
}

/* Moves on to the nearest change of bin, and gives the voxel before it. Its length is positive
 * only inside the mesh, since the cursor has skipped to the next change of a sweep outside. */
TT_LANE_FUNCTION void tt_sweeps_cross(tt_sweeps sweeps, tt_lane_crossings *crossing)
{
    tt_stretch *rest = sweeps.rest;
    tt_reals reached = rest->end;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        crossing->index[a] = tt_all_integers(0);
        if (sweeps.coordinate[a] != TT_UNSWEPT) {
            reached = tt_smaller(tt_sweep_of(sweeps, a)->next, reached);
            crossing->index[a] = tt_sweep_of(sweeps, a)->index;
        }
    }
    crossing->length = reached - rest->at;
    rest->at = tt_larger(reached, rest->at);
}

/* The lanes that go on, and have come to a change of bin on a swept axis. */
TT_LANE_FUNCTION tt_mask tt_is_due(tt_sweeps sweeps, int a)
{
    const tt_mask live = tt_goes_on(sweeps.rest);
    return sweeps.kind == TT_CURSOR_SHELLS
               ? live
               : live & tt_at_most(tt_sweep_of(sweeps, a)->next, sweeps.rest->at);
}

/* Changes the bin of one axis in the lanes where that is due. */
TT_LANE_FUNCTION void tt_sweeps_advance(tt_sweeps sweeps, const tt_grid *grid, int a)
{
    const tt_grid_axis *axis = &grid->axis[a];
    const tt_mask due = tt_is_due(sweeps, a);
    switch (sweeps.coordinate[a]) {
    case TT_UNSWEPT:
        return;
    case TT_RADIUS:
        tt_radius_advance(sweeps.r, axis,
                          sweeps.coordinate[2] == TT_HEIGHT ? *sweeps.r_pace : tt_all(1), due);
        return;
    case TT_HEIGHT:
        tt_height_advance(sweeps.z, axis, due);
        return;
    case TT_POLAR:
        tt_polar_advance(sweeps.theta, axis, sweeps.r->to_least, due);
        return;
    case TT_AZIMUTH:
        tt_azimuth_advance(sweeps.phi, axis, due);
        return;
    }
}

TT_LANE_FUNCTION tt_mask tt_sweeps_start(tt_sweeps sweeps, const tt_grid *grid,
                                         const tt_lane_segments *segment)
{
    const tt_line line = tt_line_of(grid, segment);
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        tt_sweeps_place(sweeps, grid, &line, a);
        tt_sweeps_depart(sweeps, grid, &line, a);
    }
    tt_sweeps_skip(sweeps, grid, 1);
    return tt_goes_on(sweeps.rest);
}

TT_LANE_FUNCTION void tt_sweeps_step(tt_sweeps sweeps, const tt_grid *grid,
                                     tt_lane_crossings *crossing)
{
    tt_sweeps_cross(sweeps, crossing);
    if (tt_any(tt_goes_on(sweeps.rest))) {
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            tt_sweeps_advance(sweeps, grid, a);
        }
        tt_sweeps_skip(sweeps, grid, 0);
    }
}

#endif
