/* One axis of a mesh: its checks, edges and share of each voxel's volume. */
#ifndef TT_MESH_AXIS_H
#define TT_MESH_AXIS_H

#include "tracktally.h"

/* The largest edge or origin. Up to here, no volume overflows. */
#define TT_MAX_COORDINATE 1e100

typedef enum tt_axis_role {
    TT_AXIS_X,
    TT_AXIS_Y,
    TT_AXIS_Z,
    TT_AXIS_RING,  /* r of a cylinder */
    TT_AXIS_SHELL, /* r of a sphere */
    TT_AXIS_THETA,
    TT_AXIS_PHI
} tt_axis_role;

typedef struct tt_axis_tables {
    double *edges;
    double *measures; /* by bin; a voxel's volume is the product of its three */
    double *trig;     /* as in tt_grid_axis */
} tt_axis_tables;

/* Checks the number of bins alone, which allocates nothing. */
tt_status tt_axis_check_count(const tt_axis *axis, tt_axis_role role, tt_error *error);
/* Checks the edges and fills zeroed tables, which are to be freed even after a failure. */
tt_status tt_axis_build(const tt_axis *axis, tt_axis_role role, tt_axis_tables *tables,
                        tt_error *error);
void tt_axis_free(tt_axis_tables *tables);

#endif
