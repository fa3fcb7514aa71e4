#include "io/hdf5.h"

#include "io/core.h"
#include "io/hdf5_driver.h"
#include "io/signature.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Passes on an identifier or a status, both negative after a failure. */
static hid_t note(tt_hdf5 *file, hid_t result)
{
    file->failed |= result < 0;
    return result;
}

static hid_t timeless_properties(tt_hdf5 *file, hid_t kind)
{
    const hid_t properties = H5Pcreate(kind);
    note(file, H5Pset_obj_track_times(properties, false));
    return properties;
}

void tt_hdf5_create(tt_hdf5 *file, tt_output *output)
{
    *file = (tt_hdf5){.driver = tt_hdf5_register_driver(), .output = output};
    const hid_t creation = timeless_properties(file, H5P_FILE_CREATE);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    file->root = H5I_INVALID_HID;
    if (note(file, H5Pset_driver(access, file->driver, &output)) >= 0) {
        file->root = note(file, H5Fcreate(output->path, H5F_ACC_TRUNC, creation, access));
    }
    H5Pclose(access);
    H5Pclose(creation);
}

tt_status tt_hdf5_status(const tt_hdf5 *file, tt_error *error)
{
    TT_TRY(tt_output_status(file->output, error));
    if (file->failed) {
        return TT_FAIL(error, TT_NO_RESOURCE, "%s: cannot write: the HDF5 library failed",
                       file->output->path);
    }
    return TT_OK;
}

tt_status tt_hdf5_finish(tt_hdf5 *file, tt_error *error)
{
    TT_HDF5_GUARD;
    file->failed |= !tt_hdf5_close(file->root);
    H5FDunregister(file->driver);
    file->root = file->driver = H5I_INVALID_HID;
    return tt_hdf5_status(file, error);
}

void tt_hdf5_put_numbers(tt_hdf5 *file, hid_t object, const char *name, hid_t type, int64_t count,
                         const void *values)
{
    const hsize_t size = (hsize_t)count;
    const hid_t space = count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, NULL);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    note(file, H5Awrite(attribute, type, values));
    note(file, H5Aclose(attribute));
    H5Sclose(space);
}

void tt_hdf5_put_text(tt_hdf5 *file, hid_t object, const char *name, const char *text)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    note(file, H5Tset_size(type, H5T_VARIABLE));
    note(file, H5Tset_cset(type, H5T_CSET_UTF8));
    tt_hdf5_put_numbers(file, object, name, type, 1, &text);
    H5Tclose(type);
}

hid_t tt_hdf5_group(tt_hdf5 *file, hid_t parent, const char *name)
{
    const hid_t creation = timeless_properties(file, H5P_GROUP_CREATE);
    const hid_t group = note(file, H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT));
    H5Pclose(creation);
    return group;
}

hid_t tt_hdf5_dataset(tt_hdf5 *file, hid_t parent, const char *name, hid_t type,
                      const tt_hdf5_shape *shape)
{
    const hid_t creation = timeless_properties(file, H5P_DATASET_CREATE);
    hsize_t limit[TT_HDF5_MAX_RANK];
    memcpy(limit, shape->size, sizeof limit);
    if (shape->chunk[0] > 0) {
        limit[0] = limit[0] == 0 ? H5S_UNLIMITED : limit[0];
        note(file, H5Pset_chunk(creation, shape->rank, shape->chunk));
    }
    if (shape->compress) {
        note(file, H5Pset_deflate(creation, 1));
    }
    if (shape->fill) {
        note(file, H5Pset_fill_value(creation, type, shape->fill));
    }
    if (shape->checksum) {
        note(file, H5Pset_fletcher32(creation));
    }
    const hid_t space = H5Screate_simple(shape->rank, shape->size, limit);
    const hid_t dataset = H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(creation);
    return note(file, dataset);
}

/* Selects a box of a dataset's space, and returns the space of the same box in memory. */
static hid_t select_box(hid_t space, const hsize_t *first, const hsize_t *count)
{
    if (H5Sselect_hyperslab(space, H5S_SELECT_SET, first, NULL, count, NULL) < 0) {
        return H5I_INVALID_HID;
    }
    return H5Screate_simple(H5Sget_simple_extent_ndims(space), count, NULL);
}

void tt_hdf5_write_box(tt_hdf5 *file, hid_t dataset, hid_t type, const hsize_t *first,
                       const hsize_t *count, const void *values)
{
    const hid_t space = H5Dget_space(dataset);
    const hid_t memory = select_box(space, first, count);
    note(file, H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, values));
    H5Sclose(memory);
    H5Sclose(space);
}

/* Returns the rank, which is below 1 after a failure. */
static int get_sizes(hid_t dataset, hsize_t size[H5S_MAX_RANK])
{
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space);
    return rank;
}

void tt_hdf5_append(tt_hdf5 *file, hid_t dataset, hid_t type, int64_t rows, const void *values)
{
    hsize_t size[H5S_MAX_RANK] = {0};
    if (rows == 0 || note(file, get_sizes(dataset, size)) < 0) {
        return;
    }
    const hsize_t first[H5S_MAX_RANK] = {size[0]};
    size[0] += (hsize_t)rows;
    note(file, H5Dset_extent(dataset, size));
    size[0] = (hsize_t)rows;
    tt_hdf5_write_box(file, dataset, type, first, size, values);
}

hid_t tt_hdf5_put_array(tt_hdf5 *file, hid_t parent, const char *name, hid_t type, int64_t count,
                        const void *values)
{
    const tt_hdf5_shape shape = {.rank = 1, .size = {(hsize_t)count}};
    const hid_t dataset = tt_hdf5_dataset(file, parent, name, type, &shape);
    if (count > 0) {
        note(file, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    }
    return dataset;
}

tt_status tt_hdf5_open(const char *path, hid_t *file, tt_error *error)
{
    *file = H5I_INVALID_HID;
    if (access(path, R_OK) != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    }
    /* If the host has the file open too, HDF5 insists on the way of closing that the host chose. */
    const H5F_close_degree_t degrees[] = {H5F_CLOSE_DEFAULT, H5F_CLOSE_SEMI, H5F_CLOSE_STRONG};
    const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
    for (size_t n = 0; n < sizeof degrees / sizeof *degrees && *file < 0; n++) {
        H5Pset_fclose_degree(properties, degrees[n]);
        *file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    }
    H5Pclose(properties);
    if (*file >= 0) {
        return TT_OK;
    }
    const char *compression = tt_compression_of(path);
    if (compression != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s %s", path, compression);
    }
    return TT_FAIL(error, TT_BAD_INPUT, "%s: %s", path,
                   H5Fis_hdf5(path) > 0
                       ? "this HDF5 file is cut short, damaged, or still being written"
                       : "not an HDF5 file");
}

bool tt_hdf5_close(hid_t file)
{
    if (file <= 0) {
        return true;
    }
    TT_HDF5_GUARD;
    const unsigned ours = H5F_OBJ_LOCAL | H5F_OBJ_DATASET | H5F_OBJ_GROUP;
    bool closed = true;
    for (hid_t object; closed && H5Fget_obj_ids(file, ours, 1, &object) > 0;) {
        closed = H5Oclose(object) >= 0;
    }
    return H5Fclose(file) >= 0 && closed;
}

static bool holds(hid_t attribute, int64_t count)
{
    const hid_t space = H5Aget_space(attribute);
    const bool matches = H5Sget_simple_extent_npoints(space) == count;
    H5Sclose(space);
    return matches;
}

static char *read_text(hid_t attribute, hid_t type)
{
    char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *stored = NULL;
        if (H5Aread(attribute, type, &stored) >= 0) {
            text = strdup(stored ? stored : "");
        }
        H5free_memory(stored);
        return text;
    }
    text = calloc(H5Tget_size(type) + 1, 1);
    if (text && H5Aread(attribute, type, text) < 0) {
        free(text);
        return NULL;
    }
    return text;
}

char *tt_hdf5_get_text(hid_t object, const char *name)
{
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    const bool is_text = H5Tget_class(type) == H5T_STRING && holds(attribute, 1);
    char *text = is_text ? read_text(attribute, type) : NULL;
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}

bool tt_hdf5_get_numbers(hid_t object, const char *name, hid_t type, int64_t count, void *values)
{
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const bool found = holds(attribute, count) && H5Aread(attribute, type, values) >= 0;
    H5Aclose(attribute);
    return found;
}

int64_t tt_hdf5_rows(hid_t dataset, int64_t width)
{
    hsize_t size[H5S_MAX_RANK] = {0, 1};
    const int rank = get_sizes(dataset, size);
    const bool matches = (rank == 1 || rank == 2) && size[1] == (hsize_t)width;
    return matches && size[0] <= INT64_MAX ? (int64_t)size[0] : -1;
}

bool tt_hdf5_read_rows(hid_t dataset, hid_t type, int64_t first, int64_t rows, void *values)
{
    hsize_t count[H5S_MAX_RANK] = {0};
    if (get_sizes(dataset, count) < 1) {
        return false;
    }
    const hsize_t start[H5S_MAX_RANK] = {(hsize_t)first};
    count[0] = (hsize_t)rows;
    const hid_t space = H5Dget_space(dataset);
    const hid_t memory = select_box(space, start, count);
    const bool done = rows == 0 || H5Dread(dataset, type, memory, space, H5P_DEFAULT, values) >= 0;
    H5Sclose(memory);
    H5Sclose(space);
    return done;
}
