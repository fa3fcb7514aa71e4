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

/* Zeros that kernels will read at random; NULL if memory runs out. */
void *tt_allocate_table(tt_tet_mesh *mesh, size_t bytes);

/* Numbers the cells, calls tt_list_corners, and builds the tree. */
tt_status tt_build_tree(tt_tet_mesh *mesh, tt_error *error);
/* Fills the vertices and corners. */
tt_status tt_list_corners(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_links(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_seeds(tt_tet_mesh *mesh, tt_error *error);
tt_status tt_build_clearances(tt_tet_mesh *mesh, tt_error *error);
void tt_find_overlaps(tt_tet_mesh *mesh);

#endif
