/* HDF5 plumbing. All of it but tt_hdf5_finish and tt_hdf5_close needs a TT_HDF5_GUARD. */
#ifndef TT_IO_HDF5_H
#define TT_IO_HDF5_H

#include "io/hdf5_guard.h"
#include "io/output.h"

#include <hdf5.h>

enum { TT_HDF5_MAX_RANK = 6 };

/* ---- Writing. Calls only note a failure; tt_hdf5_status and tt_hdf5_finish report it. Files
 * hold no times, so the same calls give the same bytes. `type` is an H5T_NATIVE type. ---- */

typedef struct tt_hdf5 {
    hid_t root; /* the file, which also stands for its root group */
    hid_t driver;
    tt_output *output;
    bool failed;
} tt_hdf5;

/* Starts a file in an open output. Call tt_hdf5_finish whatever happens. */
void tt_hdf5_create(tt_hdf5 *file, tt_output *output);
tt_status tt_hdf5_status(const tt_hdf5 *file, tt_error *error);
/* Closes the file and every group and dataset in it. The output is then ready to commit. */
tt_status tt_hdf5_finish(tt_hdf5 *file, tt_error *error);

/* Attributes. A single number is stored as a scalar. */
void tt_hdf5_put_text(tt_hdf5 *file, hid_t object, const char *name, const char *text);
void tt_hdf5_put_numbers(tt_hdf5 *file, hid_t object, const char *name, hid_t type, int64_t count,
                         const void *values);

typedef struct tt_hdf5_shape {
    int rank;
    hsize_t size[TT_HDF5_MAX_RANK];  /* a first size of 0 grows by tt_hdf5_append */
    hsize_t chunk[TT_HDF5_MAX_RANK]; /* zeros: in one piece, which cannot grow or be filtered */
    bool compress, checksum;
    const void *fill; /* the value of what is never written; NULL: 0 */
} tt_hdf5_shape;

hid_t tt_hdf5_group(tt_hdf5 *file, hid_t parent, const char *name);
/* Chunks that are never written take no space, and read as zeros. */
hid_t tt_hdf5_dataset(tt_hdf5 *file, hid_t parent, const char *name, hid_t type,
                      const tt_hdf5_shape *shape);
void tt_hdf5_write_box(tt_hdf5 *file, hid_t dataset, hid_t type, const hsize_t *first,
                       const hsize_t *count, const void *values);
void tt_hdf5_append(tt_hdf5 *file, hid_t dataset, hid_t type, int64_t rows, const void *values);
/* A whole dataset of one dimension. Returns it, for attributes. */
hid_t tt_hdf5_put_array(tt_hdf5 *file, hid_t parent, const char *name, hid_t type, int64_t count,
                        const void *values);

/* ---- Reading ---- */

tt_status tt_hdf5_open(const char *path, hid_t *file, tt_error *error);
/* Closes a file, if it is open, and all that was opened through this identifier of it. */
bool tt_hdf5_close(hid_t file);
/* A text attribute of fixed or variable length, to free; NULL if there is none. */
char *tt_hdf5_get_text(hid_t object, const char *name);
/* False unless the attribute holds exactly `count` numbers. */
bool tt_hdf5_get_numbers(hid_t object, const char *name, hid_t type, int64_t count, void *values);
/* The first size of a dataset whose rows hold `width` elements; -1 for any other. */
int64_t tt_hdf5_rows(hid_t dataset, int64_t width);
bool tt_hdf5_read_rows(hid_t dataset, hid_t type, int64_t first, int64_t rows, void *values);

#endif
