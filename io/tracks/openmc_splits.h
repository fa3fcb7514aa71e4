/* Whether the copies that weight windows made of particles are in the file. A split into n leaves
 * the particle 1/n of its weight, and banks n - 1 copies. But implicit capture lowers a weight too,
 * and roulette raises it again, so the weights alone seldom prove a split. */
#ifndef TT_IO_TRACKS_OPENMC_SPLITS_H
#define TT_IO_TRACKS_OPENMC_SPLITS_H

#include "io/tracks/number_set.h"
#include "io/tracks/openmc_track.h"

/* A collision that did not raise the weight. */
typedef struct tt_loss {
    int64_t entry; /* a hash of the material and energy */
    double weight, ratio;
} tt_loss;

/* The sets hold hashes. Start from zeros. */
typedef struct tt_splits {
    tt_loss *learnt;        /* from the first collisions */
    int64_t collisions;     /* how many those are */
    tt_number_set killed;   /* by roulette after a collision, by material, energy and weight */
    tt_number_set captures; /* materials and energies at which a collision took a fraction */
    tt_number_set energies; /* after collisions */
    tt_number_set losses;   /* in collisions, by material, energy and the ratio of the weights */
    tt_number_set births;   /* of secondaries, by position and direction */
    /* Kinds of collision after which a copy was born, and those after which none was. */
    tt_number_set copied, uncopied;
    bool keeps_weight, loses_fraction; /* in some collision */
    int64_t sure_copies, likely_copies;
} tt_splits;

typedef enum tt_copies {
    TT_COPIES_UNKNOWN,
    TT_COPIES_ARE_THERE, /* and the secondaries are all copies */
    TT_COPIES_SEEM_MISSING,
    TT_COPIES_ARE_MISSING
} tt_copies;

/* Call these in this order: learn from all the tracks, finish, examine them all again, and judge.
 * Only the tracks that are `in_doubt` are judged, by the number of their secondaries. */
tt_status tt_splits_learn(tt_splits *splits, const tt_openmc_track *track, tt_error *error);
tt_status tt_splits_finish(tt_splits *splits, tt_error *error);
tt_status tt_splits_examine(tt_splits *splits, const tt_openmc_track *track, bool in_doubt,
                            tt_error *error);
tt_status tt_splits_judge(tt_splits *splits, int64_t secondaries, tt_copies *copies,
                          tt_error *error);
void tt_splits_free(tt_splits *splits);

#endif
