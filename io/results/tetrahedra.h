/* The geometry that a result on tetrahedra carries. */
#ifndef TT_IO_RESULTS_TETRAHEDRA_H
#define TT_IO_RESULTS_TETRAHEDRA_H

#include "io/hdf5.h"

/* x, y and z of each corner in turn. */
enum { TT_CORNER_VALUES = 12 };
/* Their columns in a CSV result. */
extern const char *const tt_corner_names[TT_CORNER_VALUES];

void tt_cell_corners(const tt_tetrahedra *mesh, int64_t cell, double corners[TT_CORNER_VALUES]);
void tt_cell_centre(const double corners[TT_CORNER_VALUES], double centre[3]);
/* Whether each cell has the same corners in both, however the vertices are numbered. */
bool tt_same_tetrahedra(const tt_tetrahedra *a, const tt_tetrahedra *b);
/* A cell's vertices, in the order that gives it a positive volume in VTK. */
void tt_cell_right_handed(const tt_tetrahedra *mesh, int64_t cell, int64_t vertices[4]);

/* These take a result's group /mesh, and need a TT_HDF5_GUARD. */
void tt_write_tetrahedra(const tt_mesh *mesh, tt_hdf5 *file, hid_t group);
/* Shares `likely`, which may be NULL, if it has the same arrays: a mesh takes seconds to build. */
tt_status tt_read_tetrahedra(hid_t group, const char *path, const tt_mesh *likely, tt_mesh **mesh,
                             tt_error *error);

#endif
