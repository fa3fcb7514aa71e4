/* netCDF trusts the counts in a classic file's header, and a damaged one can crash it. */
#ifndef TT_IO_MESHES_NETCDF_HEADER_H
#define TT_IO_MESHES_NETCDF_HEADER_H

#include "io/meshes/scanner.h"

/* Refuses a header whose lists do not fit in the file. Leaves the scanner where it was. */
tt_status tt_check_netcdf_header(const tt_scanner *file, tt_error *error);

#endif
