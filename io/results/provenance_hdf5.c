/* The group /provenance of an HDF5 result: a table of walks' histories, or one of track files. */
#include "io/core.h"
#include "io/fingerprint.h"
#include "io/results/provenance.h"

#include <stdlib.h>

enum { ORIGINS_PER_CHUNK = 16 };

/* The type of a row, for origins in memory. */
static hid_t origin_type(bool of_walk)
{
    const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(tt_origin));
    H5Tinsert(type, of_walk ? "seed" : "fingerprint", offsetof(tt_origin, key), H5T_NATIVE_UINT64);
    if (of_walk) {
        H5Tinsert(type, "first_history", offsetof(tt_origin, first), H5T_NATIVE_INT64);
        H5Tinsert(type, "last_history", offsetof(tt_origin, last), H5T_NATIVE_INT64);
    } else {
        const hid_t text = H5Tcopy(H5T_C_S1);
        H5Tset_size(text, H5T_VARIABLE);
        H5Tinsert(type, "name", offsetof(tt_origin, file), text);
        H5Tclose(text);
    }
    return type;
}

tt_status tt_provenance_write(const tt_provenance *provenance, tt_tally *tally, tt_hdf5 *file,
                              tt_error *error)
{
    const tt_provenance *known = provenance ? provenance : &(tt_provenance){.streamed = true};
    tt_origin stream = {.file = "a stream"};
    if (known->streamed) {
        TT_TRY(tt_fingerprint_tally(tally, &stream.key, error));
    }
    const hid_t group = tt_hdf5_group(file, file->root, "provenance");
    tt_hdf5_put_text(file, group, "program", "tracktally " TT_VERSION);
    if (known->problem) {
        tt_hdf5_put_text(file, group, "problem", known->problem);
    }
    const hid_t type = origin_type(known->problem);
    const hid_t packed = H5Tcopy(type);
    H5Tpack(packed);
    const hid_t table = tt_hdf5_dataset(file, group, known->problem ? "walks" : "files", packed,
                                        &(tt_hdf5_shape){.rank = 1, .chunk = {ORIGINS_PER_CHUNK}});
    tt_hdf5_append(file, table, type, known->count, known->origins);
    tt_hdf5_append(file, table, type, known->streamed, &stream);
    H5Tclose(packed);
    H5Tclose(type);
    return TT_OK;
}

bool tt_provenance_read(tt_provenance *provenance, hid_t file)
{
    TT_HDF5_GUARD;
    const hid_t group = H5Gopen2(file, "provenance", H5P_DEFAULT);
    provenance->problem = tt_hdf5_get_text(group, "problem");
    const hid_t table = H5Dopen2(group, provenance->problem ? "walks" : "files", H5P_DEFAULT);
    const hid_t type = origin_type(provenance->problem);
    const int64_t rows = tt_hdf5_rows(table, 1);
    bool sound = rows >= 0;
    for (int64_t n = 0; sound && n < rows; n++) {
        tt_origin origin = {0};
        sound = tt_hdf5_read_rows(table, type, n, 1, &origin) &&
                (provenance->problem || origin.file) && origin.first >= 0 &&
                origin.first <= origin.last &&
                tt_provenance_add(provenance, &origin, NULL) == TT_OK;
        H5free_memory(origin.file);
    }
    H5Tclose(type);
    return sound;
}
