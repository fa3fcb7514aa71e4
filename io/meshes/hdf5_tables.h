/* Meshes that HDF5 holds as two tables: in MOAB's files, OpenMC's statepoints and our results.
 * All of this needs a TT_HDF5_GUARD. */
#ifndef TT_IO_MESHES_HDF5_TABLES_H
#define TT_IO_MESHES_HDF5_TABLES_H

#include "io/hdf5.h"
#include "io/meshes/draft.h"

/* Append the rows of a dataset: x, y and z, or the first four of a cell's nodes. */
tt_status tt_draft_read_vertices(tt_mesh_draft *draft, hid_t dataset, tt_error *error);
tt_status tt_draft_read_cells(tt_mesh_draft *draft, hid_t dataset, tt_error *error);
/* Both, from a group's datasets `vertices` and `connectivity`. */
tt_status tt_draft_read_group(tt_mesh_draft *draft, hid_t group, tt_error *error);

/* Takes the group /tstt. */
tt_status tt_read_moab(hid_t group, tt_mesh_draft *draft, tt_error *error);

#endif
