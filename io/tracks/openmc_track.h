/* One dataset of OpenMC's track file. */
#ifndef TT_IO_TRACKS_OPENMC_TRACK_H
#define TT_IO_TRACKS_OPENMC_TRACK_H

#include "io/hdf5_direct.h"
#include "io/tracks/runs.h"

#include <hdf5.h>

/* Laid out as OpenMC writes it, so that HDF5 has nothing to convert. */
typedef struct tt_state {
    double position[3], direction[3];
    double energy, time, weight;
    int32_t cell, cell_instance, material;
} tt_state;

/* One dataset. Particle p, of PDG code kinds[p], has states offsets[p] to offsets[p + 1] - 1. */
typedef struct tt_openmc_track {
    const tt_run *run;
    int64_t id;
    int32_t particles;
    int32_t *offsets, *kinds;
    tt_state *states;
    int64_t particle_capacity, state_capacity;
} tt_openmc_track;

/* The HDF5 type of a state, to close. */
hid_t tt_state_type_create(void);
/* Reads the particles and, if asked, the states. On bad input, `fault` says what is damaged. */
tt_status tt_openmc_track_read(hid_t dataset, hid_t state_type, bool states, tt_openmc_track *track,
                               const char **fault);
/* Whether the dataset's records are tt_state, byte for byte. */
bool tt_openmc_holds_states(hid_t dataset, hid_t state_type);
/* tt_openmc_track_read for a dataset of such records. False leaves it to that call. */
bool tt_openmc_track_read_direct(tt_direct_file *file, const tt_direct_dataset *dataset,
                                 bool states, tt_openmc_track *track);
void tt_openmc_track_free(tt_openmc_track *track);

#endif
