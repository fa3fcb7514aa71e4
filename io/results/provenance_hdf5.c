/* The group /provenance of an HDF5 result: a table of walks' histories, or one of track files with
 * the samples of their segments. */
#include "io/core.h"
#include "io/fingerprint.h"
#include "io/results/provenance.h"

#include <stdlib.h>

enum { ORIGINS_PER_CHUNK = 16, SEGMENTS_PER_CHUNK = 256 };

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

static hid_t sample_type(void)
{
    const hid_t type = H5Tcreate(H5T_COMPOUND, offsetof(tt_sample, segments));
    H5Tinsert(type, "digest", offsetof(tt_sample, digest), H5T_NATIVE_UINT64);
    H5Tinsert(type, "segments", offsetof(tt_sample, count), H5T_NATIVE_INT64);
    return type;
}

static hid_t segment_type(void)
{
    const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(tt_sampled));
    H5Tinsert(type, "hash", offsetof(tt_sampled, hash), H5T_NATIVE_UINT64);
    H5Tinsert(type, "direction", offsetof(tt_sampled, direction), H5T_NATIVE_UINT32);
    H5Tinsert(type, "times", offsetof(tt_sampled, times), H5T_NATIVE_UINT32);
    return type;
}

/* Those of earlier runs, and then the two of this one; NULL for one that would tell nothing. */
static const tt_sample *sample_to_write(const tt_provenance *provenance, int64_t n)
{
    if (n < provenance->sample_count) {
        return provenance->samples[n].sample;
    }
    const tt_sampler *sampler = provenance->sampler;
    if (!sampler || sampler->whole.count == 0) {
        return NULL;
    }
    if (n > provenance->sample_count) {
        return &sampler->whole;
    }
    return sampler->whole.count == TT_SAMPLE_SIZE ? &sampler->start : NULL;
}

static void write_samples(const tt_provenance *provenance, tt_hdf5 *file, hid_t group)
{
    if (provenance->sample_count == 0 && !sample_to_write(provenance, 1)) {
        return;
    }
    const hid_t types[] = {sample_type(), segment_type()};
    const hid_t samples = tt_hdf5_dataset(
        file, group, "samples", types[0],
        &(tt_hdf5_shape){.rank = 1, .chunk = {ORIGINS_PER_CHUNK}, .checksum = true});
    const hid_t segments = tt_hdf5_dataset(
        file, group, "segments", types[1],
        &(tt_hdf5_shape){.rank = 1, .chunk = {SEGMENTS_PER_CHUNK}, .checksum = true});
    for (int64_t n = 0; n < provenance->sample_count + 2; n++) {
        const tt_sample *sample = sample_to_write(provenance, n);
        if (sample) {
            tt_hdf5_append(file, samples, types[0], 1, sample);
            tt_hdf5_append(file, segments, types[1], sample->count, sample->segments);
        }
    }
    H5Tclose(types[0]);
    H5Tclose(types[1]);
}

static bool read_samples(tt_provenance *provenance, hid_t group)
{
    if (H5Lexists(group, "samples", H5P_DEFAULT) == 0) {
        return true;
    }
    const hid_t types[] = {sample_type(), segment_type()};
    const hid_t samples = H5Dopen2(group, "samples", H5P_DEFAULT);
    const hid_t segments = H5Dopen2(group, "segments", H5P_DEFAULT);
    const int64_t rows = tt_hdf5_rows(samples, 1);
    bool sound = rows >= 0;
    tt_sample sample = {0};
    for (int64_t n = 0, first = 0; sound && n < rows; n++, first += sound ? sample.count : 0) {
        sound = tt_hdf5_read_rows(samples, types[0], n, 1, &sample) && sample.count >= 0 &&
                sample.count <= TT_SAMPLE_SIZE &&
                tt_hdf5_read_rows(segments, types[1], first, sample.count, sample.segments) &&
                tt_sample_is_sound(&sample) &&
                tt_provenance_add_sample(provenance, &sample, 0, NULL) == TT_OK;
    }
    H5Tclose(types[0]);
    H5Tclose(types[1]);
    return sound;
}

tt_status tt_provenance_write(const tt_provenance *provenance, tt_tally *tally, tt_hdf5 *file,
                              tt_error *error)
{
    const tt_provenance *known = provenance ? provenance : &(tt_provenance){.streamed = true};
    tt_origin stream = {.file = "a stream"};
    const bool needs_stream = known->streamed && !known->sampler;
    if (needs_stream) {
        TT_TRY(tt_fingerprint_tally(tally, &stream.key, error));
    }
    const hid_t group = tt_hdf5_group(file, file->root, "provenance");
    tt_hdf5_put_text(file, group, "program", "tracktally " TT_VERSION);
    if (known->problem) {
        tt_hdf5_put_text(file, group, "problem", known->problem);
    }
    if (known->particle) {
        tt_hdf5_put_text(file, group, "particle", known->particle);
    }
    write_samples(known, file, group);
    const hid_t type = origin_type(known->problem);
    const hid_t packed = H5Tcopy(type);
    H5Tpack(packed);
    const hid_t table = tt_hdf5_dataset(file, group, known->problem ? "walks" : "files", packed,
                                        &(tt_hdf5_shape){.rank = 1, .chunk = {ORIGINS_PER_CHUNK}});
    tt_hdf5_append(file, table, type, known->count, known->origins);
    tt_hdf5_append(file, table, type, needs_stream, &stream);
    H5Tclose(packed);
    H5Tclose(type);
    return TT_OK;
}

bool tt_provenance_read(tt_provenance *provenance, hid_t file)
{
    TT_HDF5_GUARD;
    const hid_t group = H5Gopen2(file, "provenance", H5P_DEFAULT);
    provenance->problem = tt_hdf5_get_text(group, "problem");
    provenance->particle = tt_hdf5_get_text(group, "particle");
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
    /* Under this guard: HDF5 shares an open table among the readers of its file, and reads its
     * texts through the first of them, even after that one has closed. */
    H5Dclose(table);
    return sound && read_samples(provenance, group);
}
