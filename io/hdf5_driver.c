/* HDF5 cannot close a file once a write has failed, and then crashes when the program exits. So
 * this driver tells it that every write went well, and notes the failure in the output. */
#include "io/hdf5_driver.h"

#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRITEBACK_BYTES = 4 << 20 };

typedef struct driver_file {
    H5FD_t base;
    tt_output *output;
    haddr_t allocated, written; /* the ends of both */
    size_t unsent;              /* bytes written since the disk was last set to work */
} driver_file;

static H5FD_t *open_file(const char *name, unsigned flags, hid_t access, haddr_t limit)
{
    (void)name, (void)flags, (void)limit;
    tt_output *const *output = H5Pget_driver_info(access);
    driver_file *file = output ? calloc(1, sizeof *file) : NULL;
    if (file) {
        file->output = *output;
    }
    return (H5FD_t *)file;
}

static herr_t close_file(H5FD_t *file)
{
    free(file);
    return 0;
}

static herr_t list_features(const H5FD_t *file, unsigned long *features)
{
    (void)file;
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA |
                H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
}

static haddr_t get_allocated(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return ((const driver_file *)file)->allocated;
}

static herr_t set_allocated(H5FD_t *file, H5FD_mem_t type, haddr_t end)
{
    (void)type;
    ((driver_file *)file)->allocated = end;
    return 0;
}

static haddr_t get_written(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return ((const driver_file *)file)->written;
}

static herr_t read_bytes(H5FD_t *base, H5FD_mem_t type, hid_t transfer, haddr_t address,
                         size_t size, void *bytes)
{
    (void)type, (void)transfer;
    tt_output *output = ((driver_file *)base)->output;
    memset(bytes, 0, size); /* for what lies past the end */
    if (pread(fileno(output->stream), bytes, size, (off_t)address) < 0 && !output->failure) {
        output->failure = errno;
    }
    return 0;
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t type, hid_t transfer, haddr_t address,
                          size_t size, const void *bytes)
{
    (void)type, (void)transfer;
    driver_file *file = (driver_file *)base;
    for (size_t done = 0; done < size && !file->output->failure;) {
        const ssize_t count = pwrite(fileno(file->output->stream), (const char *)bytes + done,
                                     size - done, (off_t)(address + done));
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            file->output->failure = errno;
        }
    }
    /* The disk then works while we do, and the fsync at the end has less to wait for. */
    if ((file->unsent += size) >= WRITEBACK_BYTES) {
        file->unsent = 0;
        (void)sync_file_range(fileno(file->output->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    if (address + size > file->written) {
        file->written = address + size;
    }
    return 0;
}

static herr_t truncate_file(H5FD_t *base, hid_t transfer, hbool_t closing)
{
    (void)transfer, (void)closing;
    driver_file *file = (driver_file *)base;
    tt_output *output = file->output;
    if (output->target && !output->failure &&
        ftruncate(fileno(output->stream), (off_t)file->allocated) != 0) {
        output->failure = errno;
    }
    file->written = file->allocated;
    return 0;
}

hid_t tt_hdf5_register_driver(void)
{
    static const H5FD_class_t driver = {
#ifdef H5FD_CLASS_VERSION
        .version = H5FD_CLASS_VERSION,
        .value = H5_VFD_RESERVED, /* the first that is free for private use */
#endif
        .name = "tracktally",
        .maxaddr = INT64_MAX,
        .fc_degree = H5F_CLOSE_WEAK,
        .fapl_size = sizeof(tt_output *),
        .open = open_file,
        .close = close_file,
        .query = list_features,
        .get_eoa = get_allocated,
        .set_eoa = set_allocated,
        .get_eof = get_written,
        .read = read_bytes,
        .write = write_bytes,
        .truncate = truncate_file,
        .fl_map = H5FD_FLMAP_DICHOTOMY,
    };
    return H5FDregister(&driver);
}
