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

enum { TT_PRONGS = 8 };

/* Three levels of the tree at once, or a leaf with its cells as children, in two lines of a cache.
 * The children's boxes may have slanted sides, to fit the wall or the needles that they hold.
 * Points are measured from the mesh's low corner, with its size as the unit. */
typedef struct __attribute__((aligned(16))) tt_fork {
    double base[3];
    float slant[3][3]; /* each row times a point is a coordinate of the boxes */
    float step[3];
    uint8_t halvings[3]; /* for each axis, bits 1 to 7 for the nodes that are halved along it */
    uint8_t filled;      /* a bit for each child that holds a cell */
    bool is_slanted;     /* or else the rows are the axes */
    /* The low one, and 256 times the high, in steps from the base. */
    __attribute__((aligned(16))) uint16_t sides[3][TT_PRONGS];
} tt_fork;

/* A crowded voxel of the seeds is cut into this many along each axis, again and again. */
enum { TT_SEED_SPLIT = 4, TT_SEED_BLOCK = TT_SEED_SPLIT * TT_SEED_SPLIT * TT_SEED_SPLIT };

/* A cell counts as reaching a voxel if it comes within this share of the voxel's width. */
#define TT_VOXEL_MARGIN 0x1p-6

typedef struct tt_tet_tables {
    const tt_vertex *vertices;
    const tt_corners *corners;
    /* Four a cell, for the faces opposite its corners in rising order of their vertex numbers. */
    const tt_link *links;
    /* The root is node 1, and n has the children 2n and 2n + 1. Leaves share the cells evenly.
     * Only the set-up reads it, and a GPU gets no copy. */
    const tt_bounds *tree;
    const tt_fork *forks; /* row by row from the root, whose last children may be empty */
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
    double inverse_size;    /* of the mesh, for forks */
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

TT_INLINE int32_t tt_leaf_of(const tt_tet_tables *tables, int32_t cell)
{
    return (int32_t)(((((int64_t)cell + 1) << tables->depth) - 1) / tables->cell_count);
}

/* The forks of leaves have height 0. */
TT_INLINE int tt_root_height(const tt_tet_tables *tables)
{
    return (tables->depth + 2) / 3;
}

TT_INLINE int32_t tt_first_fork(const tt_tet_tables *tables, int height)
{
    return (int32_t)((((1U << tables->depth) >> 3 * height) + 5) / 7);
}

TT_INLINE const tt_fork *tt_fork_at(const tt_tet_tables *tables, int height, int32_t place)
{
    return &tables->forks[tt_first_fork(tables, height) + place];
}

TT_INLINE int32_t tt_fork_count(const tt_tet_tables *tables)
{
    return tt_first_fork(tables, 0) + (1 << tables->depth);
}

TT_INLINE double tt_slanted(const tt_fork *fork, int axis, const double vector[3])
{
    const float *slant = fork->slant[axis];
    return slant[0] * vector[0] + slant[1] * vector[1] + slant[2] * vector[2];
}

#endif
