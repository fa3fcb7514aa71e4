/* Tetrahedra as kernels see them. Cells are numbered along a space-filling curve, and vertices in
 * the order of their first use. No two vertices are at one place. */
#ifndef TT_MESH_TETRAHEDRA_TABLES_H
#define TT_MESH_TETRAHEDRA_TABLES_H

#include "core/qualifiers.h"

#include <stdbool.h>
#include <stdint.h>

/* x, y, z and x again: one sector of a GPU's cache, in which any two axes lie side by side. */
typedef struct __attribute__((aligned(16))) tt_vertex {
    double at[4];
} tt_vertex;

/* Right-handed. Those of a flat cell are all TT_NO_CELL, and nothing leads to it. */
typedef struct __attribute__((aligned(16))) tt_corners {
    int32_t vertex[4];
} tt_corners;

enum {
    TT_NO_CELL = -1,
    /* In place of an apex, on a face with no neighbour. The link's cell is then the face's own. */
    TT_OPEN_FACE = -1,
    TT_FINAL_FACE = -2, /* the whole mesh is behind it */
    /* In place of an apex, in a cursor. */
    TT_DOUBTFUL_EXIT = -3, /* the line has entered the cell */
    TT_DOUBTFUL_START = -4 /* the cell is a guess, or TT_NO_CELL */
};

/* The cell beyond a face, and its corner that is not on the face. */
typedef struct __attribute__((aligned(8))) tt_link {
    int32_t cell, apex;
} tt_link;

/* A node of the tree. Boxes are a little too large, by more than a test of one can be wrong. */
typedef struct tt_bounds {
    double low[3], high[3];
    int32_t axis; /* along which its first child lies below its second */
} tt_bounds;

/* A crowded voxel of the seeds is cut into this many along each axis, again and again. */
enum { TT_SEED_SPLIT = 4, TT_SEED_BLOCK = TT_SEED_SPLIT * TT_SEED_SPLIT * TT_SEED_SPLIT };

/* A cell counts as reaching a voxel if it comes within this share of the voxel's width. */
#define TT_VOXEL_MARGIN 0x1p-6

typedef struct tt_tet_tables {
    const tt_vertex *vertices;
    const tt_corners *corners;
    /* Four a cell, for the faces opposite its corners in rising order of their vertex numbers. */
    const tt_link *links;
    /* The root is node 1, and n has the children 2n and 2n + 1. Leaves share the cells evenly. */
    const tt_bounds *tree;
    /* For each voxel of an even grid, a cell near its centre, or TT_NO_CELL, or minus the place of
     * its block of finer voxels, less 1. */
    const int32_t *seeds;
    /* For each voxel of that grid, how many voxels off the nearest lies that a cell may reach,
     * along the furthest axis. NULL if cells may reach them all. */
    const uint8_t *clearances;
    int32_t vertex_count, cell_count, seed_count;
    int32_t depth; /* of the leaves */
    int32_t seed_voxels[3];
    double low[3], high[3]; /* the root's box, which the seeds divide */
    double seeds_per_unit[3];
    double faces_per_unit; /* about how many a line crosses, for ranking segments */
} tt_tet_tables;

TT_INLINE int32_t tt_coarse_voxels(const tt_tet_tables *tables)
{
    return tables->seed_voxels[0] * tables->seed_voxels[1] * tables->seed_voxels[2];
}

/* The first cell of a node at some depth, given its place in that row of the tree. */
TT_INLINE int32_t tt_first_cell(const tt_tet_tables *tables, int depth, int64_t place)
{
    return (int32_t)(place * tables->cell_count >> depth);
}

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
        descent.node = (uint32_t)(leaves + ((cell + 1) * leaves - 1) / tables->cell_count);
        descent.trail = (uint32_t)(leaves - 1);
    }
    return descent;
}

/* Goes on to the next node that is not below this one. */
TT_INLINE void tt_pass_by(tt_descent *descent)
{
#ifdef __CUDA_ARCH__
    const int levels = __ffs((int)descent->trail) - 1;
#else
    const int levels = __builtin_ffs((int)descent->trail) - 1;
#endif
    descent->node = levels < 0 ? 0 : (descent->node >> levels) ^ 1;
    descent->trail = levels < 0 ? 0 : (descent->trail >> levels) ^ 1;
}

typedef struct tt_cell_range {
    int32_t first, end;
} tt_cell_range;

/* Goes on from a node, into it if it is wanted. Gives the cells of a wanted leaf, or else none. */
TT_INLINE tt_cell_range tt_visit(tt_descent *descent, const tt_tet_tables *tables, bool wanted,
                                 bool second_child_first)
{
    const int64_t leaf = (int64_t)descent->node - (INT64_C(1) << tables->depth);
    tt_cell_range cells = {0, 0};
    if (wanted && leaf < 0) {
        descent->node = 2 * descent->node + second_child_first;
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

#endif
