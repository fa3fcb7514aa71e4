/* How the datasets of an OpenMC run make up histories and batches. */
#ifndef TT_IO_TRACKS_OPENMC_BATCHES_H
#define TT_IO_TRACKS_OPENMC_BATCHES_H

#include "io/tracks/openmc_index.h"

typedef struct tt_openmc_batches {
    int64_t sources; /* source particles in the files */
    int64_t first_batch, batches;
    bool even;        /* no batch is missing, and each has as many source particles */
    bool shared_bank; /* secondaries are datasets of their own, tied to a batch but to no history */
} tt_openmc_batches;

/* With a shared bank, the source particle's place in a secondary's dataset is empty. */
static inline bool tt_is_secondary(const tt_openmc_track *track)
{
    return track->particles > 1 && track->offsets[1] == 0;
}

/* Creates the index of the active batches, checks that they are whole, and sets the reader's
 * histories and batches. `track` is room to read into. Free the index whatever the outcome. */
tt_status tt_openmc_plan(tt_openmc_batches *run, tt_track_reader *reader, tt_openmc_index *index,
                         const tt_track_options *options, tt_openmc_track *track, tt_error *error);
/* The position of the nth dataset's history. */
int64_t tt_openmc_position(const tt_openmc_batches *run, const tt_track_reader *reader,
                           const tt_openmc_index *index, int64_t n);

#endif
