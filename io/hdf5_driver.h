/* An HDF5 file driver that writes to a tt_output. */
#ifndef TT_IO_HDF5_DRIVER_H
#define TT_IO_HDF5_DRIVER_H

#include <hdf5.h>

/* Its driver information is a pointer to the output. Unregister it after the file is closed. */
hid_t tt_hdf5_register_driver(void);

#endif
