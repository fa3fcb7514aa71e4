/* VTK's cells have straight sides, so a bin that spans a wide angle is drawn as several: facets. */
#ifndef TT_IO_RESULTS_FACETS_H
#define TT_IO_RESULTS_FACETS_H

#include "io/results/binning.h"

/* How many a bin has along one axis: 1 unless that is an angle. */
int64_t tt_facets_of_bin(const tt_binning *binning, int axis, int64_t bin);
int64_t tt_facets_of_axis(const tt_binning *binning, int axis);
/* Of the whole mesh. The facets of a voxel come together, in the order of the voxels. */
int64_t tt_facets_of_mesh(const tt_binning *binning);
int64_t tt_facets_of_voxel(const tt_binning *binning, const int64_t index[3]);

/* The angle axis on which one cell a bin would no longer look like the mesh, or -1. */
int tt_axis_too_coarse(const tt_binning *binning, double *widest_degrees);

#endif
