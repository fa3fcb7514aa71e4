/* Small HDF5 datasets, read from the file's own bytes. libhdf5 takes far longer to open one than
 * to read it, and OpenMC writes one for each history.
 *
 * This knows one plain form: a list in one unfiltered piece, with its attributes in its header.
 * For anything else, damage included, a call returns false, and libhdf5 must be asked. */
#ifndef TT_IO_HDF5_DIRECT_H
#define TT_IO_HDF5_DIRECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TT_DIRECT_ATTRIBUTES = 8 };

typedef struct tt_bytes {
    const uint8_t *data;
    size_t size;
} tt_bytes;

/* Its bytes are valid until the file's next dataset is opened. */
typedef struct tt_direct_dataset {
    int64_t rows;
    uint64_t address, size; /* of the values */
    tt_bytes type;          /* as the file encodes it */
    int attribute_count;
    struct {
        tt_bytes name, type, values;
        int64_t count;
    } attributes[TT_DIRECT_ATTRIBUTES];
} tt_direct_dataset;

typedef struct tt_direct_file tt_direct_file;

/* NULL if the file is not one for this. */
tt_direct_file *tt_direct_open(const char *path);
void tt_direct_close(tt_direct_file *file);
/* `address` is that of a hard link. */
bool tt_direct_open_dataset(tt_direct_file *file, uint64_t address, tt_direct_dataset *dataset);
/* Copies all `size` bytes of the values. */
bool tt_direct_read(tt_direct_file *file, const tt_direct_dataset *dataset, void *values);
/* An attribute of exactly `count` integers. */
bool tt_direct_get_integers(const tt_direct_dataset *dataset, const char *name, int64_t count,
                            int32_t *values);

#endif
