/* The geometry of a VTK XML file. Arrays follow the XML raw, each after its size in bytes. */
#ifndef TT_IO_RESULTS_VTK_GRID_H
#define TT_IO_RESULTS_VTK_GRID_H

#include "io/output.h"
#include "io/results/binning.h"

typedef struct tt_vtk_file {
    const tt_binning *binning;
    tt_output *output;
    bool faceted; /* an unstructured grid of facets; else a cell a voxel */
    int64_t cells;
    int32_t first_group, end_group; /* as the library counts them */
    int32_t time_bin;               /* the one that those lie in; -1 in a file with all */
    int64_t offset;                 /* of the next array to be declared */
} tt_vtk_file;

/* Starts the XML of a file that holds that kind of grid. */
void tt_vtk_open_file(tt_output *output, const char *grid);
/* Ends the element of an array of a VTK type, and moves the offset past its data. */
void tt_vtk_end_array(tt_vtk_file *file, const char *type, int64_t bytes);
void tt_vtk_start_data(const tt_vtk_file *file, uint64_t bytes);
void tt_vtk_write_edges(const tt_vtk_file *file, const double *edges, int64_t bins);

/* The kind of grid, as its element is named. */
const char *tt_vtk_grid_name(const tt_vtk_file *file);
void tt_vtk_open_grid(const tt_vtk_file *file);
/* Opens the piece, and declares its geometry. */
void tt_vtk_open_piece(tt_vtk_file *file);
void tt_vtk_write_geometry(const tt_vtk_file *file);

#endif
