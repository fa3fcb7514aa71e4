/* The length of a flight between two of OpenMC's states. Through a periodic wall it comes from the
 * positions and the wall. Time is the last resort, as a late birth rounds it. */
#ifndef TT_IO_TRACKS_OPENMC_LENGTHS_H
#define TT_IO_TRACKS_OPENMC_LENGTHS_H

#include "io/tracks/openmc_speeds.h"
#include "io/tracks/periodic_walls.h"

/* Start from zeros. Walls and speeds are learnt when first needed, always from the start of the
 * run, so that a length does not depend on which histories a reader takes. */
typedef struct tt_lengths {
    tt_walls walls;
    int64_t datasets_read;
    tt_openmc_track track;
    tt_speeds speeds;
} tt_lengths;

/* Of the flight that starts at `state`, a particle of this kind. NaN if it can't be known. */
tt_status tt_flight_length(tt_lengths *lengths, tt_openmc_index *index, const tt_state *state,
                           int32_t kind, double *length, tt_error *error);
void tt_lengths_free(tt_lengths *lengths);

#endif
