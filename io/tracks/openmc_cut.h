/* Whether max_tracks cut a run's last batch short among its secondaries, which leaves the ids and
 * the count of source particles whole. */
#ifndef TT_IO_TRACKS_OPENMC_CUT_H
#define TT_IO_TRACKS_OPENMC_CUT_H

#include "io/tracks/openmc_batches.h"

typedef struct tt_cut {
    const char *sign; /* NULL if there is none */
    bool is_proof;
    bool is_plausible; /* there is a sign, or the file ends where max_tracks would end it */
} tt_cut;

/* For a run of even batches. `track` is room to read into. */
tt_status tt_openmc_find_cut(const tt_openmc_batches *run, tt_openmc_index *index,
                             tt_openmc_track *track, tt_cut *cut, tt_error *error);

#endif
