/* HDF5's state belongs to the host program. Every function that calls HDF5, or names an H5T_NATIVE
 * type, starts with TT_HDF5_GUARD unless all of its callers do. */
#ifndef TT_IO_HDF5_GUARD_H
#define TT_IO_HDF5_GUARD_H

/* Until the end of the block, HDF5 reports no error to the host's handler, and our other threads
 * stay out of it, as not every build is thread-safe. Guards nest. Read no pipe under one. */
#define TT_HDF5_GUARD                                                                              \
    const int hdf5_guard __attribute__((cleanup(tt_hdf5_leave), unused)) = tt_hdf5_enter()

int tt_hdf5_enter(void);
void tt_hdf5_leave(const int *outer_guards);

#endif
