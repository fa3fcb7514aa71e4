/* The vertices and tetrahedra that a reader has found so far, and the reader of each format. */
#ifndef TT_IO_MESHES_DRAFT_H
#define TT_IO_MESHES_DRAFT_H

#include "io/meshes/scanner.h"

enum { TT_TET_CORNERS = 4 };
/* Deflate packs no tighter than 1032 to 1, and a stored number has four bytes or more. */
enum { TT_MOST_NUMBERS_IN_A_BYTE = 258 };

/* Start from zeros and set `path`. */
typedef struct tt_mesh_draft {
    const char *path;
    int unit_exponent; /* lengths are in 10^this cm */
    int64_t vertex_count, vertex_capacity, cell_count, cell_capacity;
    double *vertices;
    int64_t *corners; /* count from 0 */
} tt_mesh_draft;

/* These lengthen an array, and leave its new part to be filled in. */
tt_status tt_draft_add_vertices(tt_mesh_draft *draft, int64_t count, tt_error *error);
tt_status tt_draft_add_cells(tt_mesh_draft *draft, int64_t count, tt_error *error);
/* Makes the corners of all cells count from 0, not from `first_node`, and checks them. */
tt_status tt_draft_renumber(tt_mesh_draft *draft, int64_t first_node, tt_error *error);
/* Turns the coordinates into cm, and builds the mesh. */
tt_status tt_draft_finish(tt_mesh_draft *draft, tt_mesh **mesh, tt_error *error);
void tt_draft_free(tt_mesh_draft *draft);

/* Ends the message about a volume cell of another shape. */
#define TT_ONLY_TETRAHEDRA "only tetrahedra can be tallied, so mesh the volume with those alone"

/* Refuses a count of rows of so many numbers that a file could not hold, even compressed. */
tt_status tt_check_stored_count(const tt_scanner *file, int64_t count, int numbers,
                                const char *things, tt_error *error);

/* Each takes the file from its start. */
tt_status tt_read_gmsh(tt_scanner *file, tt_mesh_draft *draft, tt_error *error);
tt_status tt_read_legacy_vtk(tt_scanner *file, tt_mesh_draft *draft, tt_error *error);
tt_status tt_read_exodus(tt_scanner *file, tt_mesh_draft *draft, tt_error *error);

/* Refuses a file that is `what`, and gives the command that converts it. */
tt_status tt_refuse_mesh_format(const char *path, const char *what, tt_error *error);

#endif
