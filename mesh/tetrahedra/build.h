/* The stages that build a mesh's tables, in the order in which they run. What they allocate belongs
 * to the mesh, even after a failure. The number of threads changes no result. */
#ifndef TT_MESH_TETRAHEDRA_BUILD_H
#define TT_MESH_TETRAHEDRA_BUILD_H

#include "mesh/tetrahedra/tetrahedra.h"

/* Smaller meshes are built by one thread. */
enum { TT_PARALLEL_CELLS = 20000 };
/* The caller's cells and vertices may lie in any order, so passes prefetch this far ahead. */
enum { TT_CELLS_AHEAD = 8 };
/* The boxes of slanted needles or plates all overlap. So that the time stays linear, a search of
 * the tree for a voxel gives up after this many nodes. */
enum { TT_MOST_NODES_A_VOXEL = 256 };

/* A walk through the tree that needs no stack. It is over at node 0. */
typedef struct tt_descent {
    uint32_t node;
    uint32_t trail; /* a bit for each level up from the node: whether the sibling is yet to come */
} tt_descent;

/* Starts at a cell's leaf and works outwards, or for TT_NO_CELL starts at the root. */
TT_INLINE tt_descent tt_descent_from(const tt_tet_tables *tables, int32_t cell)
{
    tt_descent descent = {1, 0};
    if (cell != TT_NO_CELL) {
        const int64_t leaves = INT64_C(1) << tables->depth;
        descent.node = (uint32_t)(leaves + tt_leaf_of(tables, cell));
        descent.trail = (uint32_t)(leaves - 1);
    }
    return descent;
}

/* Goes on to the next node that is not below this one. */
TT_INLINE void tt_pass_by(tt_descent *descent)
{
    const int levels = __builtin_ffs((int)descent->trail) - 1;
    descent->node = levels < 0 ? 0 : (descent->node >> levels) ^ 1;
    descent->trail = levels < 0 ? 0 : (descent->trail >> levels) ^ 1;
}

typedef struct tt_cell_range {
    int32_t first, end;
} tt_cell_range;

/* Goes on from a node, into it if it is wanted. Gives the cells of a wanted leaf, or else none. */
TT_INLINE tt_cell_range tt_visit(tt_descent *descent, const tt_tet_tables *tables, bool wanted)
{
    const int64_t leaf = (int64_t)descent->node - (INT64_C(1) << tables->depth);
    tt_cell_range cells = {0, 0};
    if (wanted && leaf < 0) {
        descent->node = 2 * descent->node;
        descent->trail = 2 * descent->trail + 1;
        return cells;
    }
    if (wanted) {
        cells.first = tt_first_cell(tables, tables->depth, leaf);
        cells.end = tt_first_cell(tables, tables->depth, leaf + 1);
    }
    tt_pass_by(descent);
    return cells;
}

/* Zeros that kernels will read at random; NULL if memory runs out. */
void *tt_allocate_table(tt_tet_mesh *mesh, size_t bytes);

/* Numbers the cells, calls tt_list_corners, and builds the tree. */
tt_status tt_build_tree(tt_tet_mesh *mesh, tt_error *error);
/* Fills the vertices and corners. */
tt_status tt_list_corners(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_links(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_seeds(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_clearances(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_forks(tt_tet_mesh *mesh, tt_error *error);
void tt_find_overlaps(tt_tet_mesh *mesh);

#endif
