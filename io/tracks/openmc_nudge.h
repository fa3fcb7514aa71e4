/* On tetrahedra, OpenMC lengthens each segment by 1e-8 cm at both ends, and shares out its true
 * length among the cells in proportion. */
#ifndef TT_IO_TRACKS_OPENMC_NUDGE_H
#define TT_IO_TRACKS_OPENMC_NUDGE_H

#include "tracktally.h"

/* Scores host segments as OpenMC would. */
tt_status tt_score_nudged(tt_tally *tally, const tt_segments *segments, tt_error *error);

#endif
