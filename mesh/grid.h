/* A mesh as kernels see it: plain data, in the memory of the processor that reads it. */
#ifndef TT_MESH_GRID_H
#define TT_MESH_GRID_H

#include "core/qualifiers.h"
#include "mesh/tetrahedra/tables.h"
#include "tracktally.h"

typedef struct tt_grid_axis {
    int32_t count;
    bool undivided;      /* an angle of one bin over its whole range, which needs no work */
    bool even;           /* enough for a rough coordinate to tell the nearest edge */
    const double *edges; /* count + 1 */
    /* For an angle, the cosine and sine of each edge, 2 * (count + 1) values; else NULL. */
    const double *trig;
    double low, high;
    double bins_per_unit; /* count / (high - low), to guess a bin before checking its edges */
} tt_grid_axis;

/* Which cursor follows a segment. */
typedef enum tt_cursor_kind {
    TT_CURSOR_CARTESIAN,
    TT_CURSOR_RINGS, /* cylindrical, with no division of phi */
    TT_CURSOR_CYLINDER,
    TT_CURSOR_SHELLS, /* spherical, with no division of theta or phi */
    TT_CURSOR_SPHERE,
    TT_CURSOR_TETRAHEDRA
} tt_cursor_kind;

typedef struct tt_grid {
    tt_mesh_kind kind;
    tt_cursor_kind cursor;
    tt_edge_rule edge_rule;
    tt_grid_axis axis[3];
    double origin[3];
    double centre[3], radius;    /* of a sphere that holds the mesh */
    double diameter, far_length; /* see approach.h; worked out in a kernel, they hold registers */
    tt_tet_tables tetrahedra;    /* in place of the axes */
} tt_grid;

/* One segment's visit to one voxel. */
typedef struct tt_crossing {
    int32_t index[3];
    double length;
} tt_crossing;

TT_BEGIN_C
/* The grid points into the mesh. */
tt_grid tt_mesh_grid(const tt_mesh *mesh, tt_edge_rule edge_rule);
/* A cursor numbers tetrahedra as their tables do. This gives each one's number in the caller's
 * order; NULL for another kind of mesh. */
const int32_t *tt_mesh_given_cells(const tt_mesh *mesh);
TT_END_C

#endif
