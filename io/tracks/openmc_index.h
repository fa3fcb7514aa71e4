/* The histories in the track files of an OpenMC run, in order, and the reading of each. */
#ifndef TT_IO_TRACKS_OPENMC_INDEX_H
#define TT_IO_TRACKS_OPENMC_INDEX_H

#include "io/tracks/reader.h"
#include "io/tracks/runs.h"

#include <hdf5.h>

/* Laid out as OpenMC writes it, so that HDF5 has nothing to convert. */
typedef struct tt_state {
    double position[3], direction[3];
    double energy, time, weight;
    int32_t cell, cell_instance, material;
} tt_state;

/* Dataset track_BATCH_GENERATION_ID is number ID in group BATCH << 32 | GENERATION. */
typedef struct tt_openmc_index {
    const tt_track_input *inputs;
    int32_t file_count;
    hid_t *files; /* each is opened when needed */
    int32_t last_opened;
    hid_t state_type;
    tt_runs set;
    int64_t datasets;
} tt_openmc_index;

/* One dataset. Particle p, of PDG code kinds[p], has states offsets[p] to offsets[p + 1] - 1. */
typedef struct tt_openmc_track {
    const tt_run *run;
    int64_t id;
    int32_t particles;
    int32_t *offsets, *kinds;
    tt_state *states;
    int64_t particle_capacity, state_capacity;
} tt_openmc_track;

static inline int64_t tt_run_batch(const tt_run *run)
{
    return run->group >> 32;
}

/* The HDF5 type of a state, to close. */
hid_t tt_state_type_create(void);
/* Lists the datasets of batches `first_batch` to `last_batch`. Free the index either way. */
tt_status tt_openmc_index_create(tt_openmc_index *index, const tt_track_reader *reader,
                                 int64_t first_batch, int64_t last_batch, tt_error *error);
void tt_openmc_index_free(tt_openmc_index *index);
/* Points a track, which starts from zeros, at the nth dataset. */
void tt_openmc_seek(const tt_openmc_index *index, int64_t n, tt_openmc_track *track);
/* Reads the nth dataset's particles and, if asked, its states. */
tt_status tt_openmc_read(tt_openmc_index *index, int64_t n, bool states, tt_openmc_track *track,
                         tt_error *error);
void tt_openmc_track_free(tt_openmc_track *track);
/* Writes "tracks.h5, track_1_1_7". */
void tt_openmc_locate(const tt_openmc_index *index, const tt_openmc_track *track, char *text,
                      size_t size);

#endif
