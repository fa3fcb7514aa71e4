/* On tetrahedra, OpenMC finds a segment's crossings from 1e-8 cm before its start, and then takes
 * their distances from the start itself. So the cells at its two ends gain or lose that much. */
#ifndef TT_IO_TRACKS_OPENMC_NUDGE_H
#define TT_IO_TRACKS_OPENMC_NUDGE_H

#include "tracktally.h"

/* Scores, for host segments, a bound on what the nudge moves into or out of each bin. */
tt_status tt_score_nudges(tt_tally *tally, const tt_segments *segments, tt_error *error);

#endif
