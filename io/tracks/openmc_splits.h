/* How many copies of a particle the weight windows must have made, as its weights show. A split
 * into n leaves the particle 1/n of its weight, and sends n - 1 copies to the bank. */
#ifndef TT_IO_TRACKS_OPENMC_SPLITS_H
#define TT_IO_TRACKS_OPENMC_SPLITS_H

#include "io/tracks/number_set.h"
#include "io/tracks/openmc_track.h"

/* What collisions do to a weight apart from splitting. Start from zeros. */
typedef struct tt_splits {
    int64_t collisions;
    tt_number_set losses;  /* by material, energy and the ratio of the weights */
    tt_number_set entries; /* by material and energy */
    bool keeps_weight;     /* in some collision */
    bool is_analog;        /* so in all, at energies too many to look up */
} tt_splits;

/* Learn from all the tracks, then finish, then count. */
tt_status tt_splits_learn(tt_splits *splits, const tt_openmc_track *track, tt_error *error);
tt_status tt_splits_finish(tt_splits *splits, tt_error *error);
/* The least that there were: a split may hide behind implicit capture. */
int64_t tt_splits_count_copies(const tt_splits *splits, const tt_openmc_track *track);
void tt_splits_free(tt_splits *splits);

#endif
