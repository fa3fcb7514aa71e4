/* Meshes of tetrahedra. Part of <tracktally.h>.
 *
 * Such a mesh has the kind TT_TETRAHEDRAL and describes itself as cells x 1 x 1 voxels: `i` is a
 * cell's number in the order given. tt_mesh_volume and tt_mesh_bounds take it like any other. Its
 * own coordinates are x, y and z. */
#ifndef TRACKTALLY_TETRAHEDRA_H
#define TRACKTALLY_TETRAHEDRA_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* Of cells, and of vertices. */
#define TT_MAX_TETRAHEDRA (INT64_C(1) << 28)

/* Set `size` to the struct's sizeof. A cell may list its corners in any order. */
typedef struct tt_tetrahedra {
    size_t size;
    int64_t vertex_count, cell_count;
    const double *vertices; /* x, y, z of each vertex in turn */
    const int64_t *cells;   /* four vertex numbers, from 0, for each cell in turn */
} tt_tetrahedra;

/* Checks and copies the arrays, and builds the mesh. It may have any shape. */
TT_API tt_status tt_mesh_create_tetrahedra(const tt_tetrahedra *tetrahedra, tt_mesh **mesh,
                                           tt_error *error);
/* The cube of tt_mesh_create_cube with each voxel cut into six tetrahedra. Inner vertices move at
 * random by up to `shake` widths along each axis, from 0 to TT_MAX_SHAKE. Cells, vertices and
 * corners are numbered at random. A seed gives the same mesh on every machine. */
TT_API tt_status tt_mesh_create_shaken_cube(int64_t count, double width, double shake,
                                            uint64_t seed, tt_mesh **mesh, tt_error *error);
/* Up to here, no cell can turn inside out. */
#define TT_MAX_SHAKE 0.16

/* A mesh of any kind again, to be destroyed on its own. Tetrahedra are shared, at no cost. */
TT_API tt_status tt_mesh_copy(const tt_mesh *mesh, tt_mesh **copy, tt_error *error);
/* The arrays as they were given, valid as long as the mesh. NULL for another kind of mesh. */
TT_API const tt_tetrahedra *tt_mesh_tetrahedra(const tt_mesh *mesh);

/* Cells that a user should hear of: how many, and the first, or -1. */
typedef struct tt_cell_faults {
    /* Their volume is 0, and they score nothing. Do not divide by it. */
    int64_t flat, first_flat;
    /* Flat but for the rounding of their corners. They score, but their flux means little. */
    int64_t thin, first_thin;
    /* Cells with a face that no other shares, which reach into another cell; the first, and that
     * other. A track scores once where cells overlap, in one of them. */
    int64_t overlapping, first_overlap[2];
} tt_cell_faults;

/* Valid as long as the mesh. NULL for another kind of mesh. */
TT_API const tt_cell_faults *tt_mesh_faults(const tt_mesh *mesh);
/* Whether a mesh of any kind has such cells. If so, writes a line on each sort to `text`, with a
 * newline between lines. 1024 bytes hold them all. */
TT_API bool tt_mesh_warning(const tt_mesh *mesh, char *text, size_t size);

#endif
