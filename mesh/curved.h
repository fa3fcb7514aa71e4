/* The cursors of cylindrical and spherical meshes. Each holds only the sweeps that it needs. */
#ifndef TT_MESH_CURVED_H
#define TT_MESH_CURVED_H

#include "mesh/merge.h"

/* Those that merge sweeps. A kernel may take their steps apart, to overlap them. */
#define TT_SWEPT_CURSORS(X)                                                                        \
    X(rings, TT_CURSOR_RINGS)                                                                      \
    X(cylinder, TT_CURSOR_CYLINDER)                                                                \
    X(shells, TT_CURSOR_SHELLS)                                                                    \
    X(sphere, TT_CURSOR_SPHERE)
/* All but the Cartesian one. */
#define TT_CURVED_CURSORS(X) TT_SWEPT_CURSORS(X)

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

TT_LANE_FUNCTION tt_sweeps tt_rings_sweeps(tt_rings_cursor *cursor)
{
    const tt_sweeps sweeps = {TT_CURSOR_RINGS,
                              {TT_RADIUS, TT_UNSWEPT, TT_HEIGHT},
                              &cursor->rest,
                              &cursor->r,
                              &cursor->r_pace,
                              &cursor->z,
                              NULL,
                              NULL};
    return sweeps;
}

TT_LANE_FUNCTION tt_sweeps tt_cylinder_sweeps(tt_cylinder_cursor *cursor)
{
    tt_sweeps sweeps = tt_rings_sweeps(&cursor->rings);
    sweeps.kind = TT_CURSOR_CYLINDER;
    sweeps.coordinate[1] = TT_AZIMUTH;
    sweeps.phi = &cursor->phi;
    return sweeps;
}

TT_LANE_FUNCTION tt_sweeps tt_shells_sweeps(tt_shells_cursor *cursor)
{
    const tt_sweeps sweeps = {TT_CURSOR_SHELLS,
                              {TT_RADIUS, TT_UNSWEPT, TT_UNSWEPT},
                              &cursor->rest,
                              &cursor->r,
                              NULL,
                              NULL,
                              NULL,
                              NULL};
    return sweeps;
}

TT_LANE_FUNCTION tt_sweeps tt_sphere_sweeps(tt_sphere_cursor *cursor)
{
    tt_sweeps sweeps = tt_shells_sweeps(&cursor->shells);
    sweeps.kind = TT_CURSOR_SPHERE;
    sweeps.coordinate[1] = TT_POLAR;
    sweeps.coordinate[2] = TT_AZIMUTH;
    sweeps.theta = &cursor->theta;
    sweeps.phi = &cursor->phi;
    return sweeps;
}

#define TT_DEFINE_CURSOR(NAME, KIND)                                                               \
    TT_LANE_FUNCTION tt_mask tt_##NAME##_start(tt_##NAME##_cursor *cursor, const tt_grid *grid,    \
                                               const tt_lane_segments *segment)                    \
    {                                                                                              \
        return tt_sweeps_start(tt_##NAME##_sweeps(cursor), grid, segment);                         \
    }                                                                                              \
    TT_LANE_FUNCTION void tt_##NAME##_step(tt_##NAME##_cursor *cursor, const tt_grid *grid,        \
                                           tt_lane_crossings *crossing)                            \
    {                                                                                              \
        tt_sweeps_step(tt_##NAME##_sweeps(cursor), grid, crossing);                                \
    }                                                                                              \
    TT_LANE_FUNCTION tt_mask tt_##NAME##_is_done(const tt_##NAME##_cursor *cursor)                 \
    {                                                                                              \
        return tt_not(tt_goes_on(tt_##NAME##_sweeps((tt_##NAME##_cursor *)cursor).rest));          \
    }
TT_SWEPT_CURSORS(TT_DEFINE_CURSOR)
#undef TT_DEFINE_CURSOR

#endif
