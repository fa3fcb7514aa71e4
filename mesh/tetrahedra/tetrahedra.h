/* What a mesh of tetrahedra holds. It never changes, so the copies of a mesh share one. */
#ifndef TT_MESH_TETRAHEDRA_TETRAHEDRA_H
#define TT_MESH_TETRAHEDRA_TETRAHEDRA_H

#include "core/memory.h"
#include "mesh/tetrahedra/tables.h"

enum { TT_TET_TABLES = 7 };

typedef struct tt_tet_mesh {
    uint64_t owners; /* atomic */
    tt_tetrahedra given;
    double *numbers; /* 0 to the number of cells: the edges of the axis that stands for them */
    double *volumes; /* in the order given, and negative for a left-handed cell */
    double low[3], high[3];
    tt_cell_faults faults;
    tt_tet_tables tables;
    int32_t *given_cell;            /* for each cell of the tables, its number in the order given */
    tt_block blocks[TT_TET_TABLES]; /* that hold the tables */
} tt_tet_mesh;

/* Gives a mesh of one owner. */
tt_status tt_tet_mesh_create(const tt_tetrahedra *given, tt_tet_mesh **mesh, tt_error *error);
tt_tet_mesh *tt_tet_mesh_share(tt_tet_mesh *mesh);
void tt_tet_mesh_release(tt_tet_mesh *mesh);
/* Refuses more cells or vertices than the limit or the memory allows. */
tt_status tt_tet_mesh_check_size(double cells, double vertices, tt_error *error);

#endif
