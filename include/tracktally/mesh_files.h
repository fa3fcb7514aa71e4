/* Reading tetrahedral meshes. Part of <tracktally.h>.
 * This function is in libtracktally-io, which needs HDF5. */
#ifndef TRACKTALLY_MESH_FILES_H
#define TRACKTALLY_MESH_FILES_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* Reads Gmsh 2.2 or 4.1, legacy VTK, MOAB's .h5m, Exodus II, or the mesh of an HDF5 result; the
 * contents tell which. `unit` is of the file's lengths: "um", "mm", "cm" or "m"; NULL means cm.
 * Cells keep the file's order. Points, lines and surfaces are passed over, and other volume cells
 * are refused. */
TT_API tt_status tt_mesh_read(const char *path, const char *unit, tt_mesh **mesh, tt_error *error);

#endif
