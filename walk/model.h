/* What a flight reads: plain data that a kernel takes by value. */
#ifndef TT_WALK_MODEL_H
#define TT_WALK_MODEL_H

#include "tracktally.h"

/* One material in one group. */
typedef struct tt_medium {
    double mean_free_path; /* infinite in a void */
    double scatter_ratio;
    double energy;
    int32_t material;
    int32_t first_group, last_group; /* that a scattered particle can reach */
} tt_medium;

/* A problem's boxes, cut by all their planes into a grid of cells of one material each. A walker
 * knows its cell by integers, so rounding can neither lose nor trap it at a face or corner. */
typedef struct tt_regions {
    const double *planes[3];
    const uint16_t *cell_material; /* index of the material, x varying fastest */
    const tt_medium *media;        /* by material index, then group */
    const double *transfer;        /* for each medium, the cumulative share of each new group */
    const double *spectrum;        /* cumulative share of the source in each group */
    int32_t cells[3], groups;
    int32_t first_source_cell[3], last_source_cell[3];
    int32_t first_source_group, last_source_group;
    uint32_t reflecting; /* bit 2 * axis for the low face, the next for the high one */
    /* A weight that a collision takes below the cutoff plays roulette for the survivor's weight.
     * Analog absorption is the game with an infinite cutoff and survivors of weight 1. */
    double weight_cutoff, survivor_weight;
} tt_regions;

typedef struct tt_walk_model {
    uint64_t seed;
    tt_source source; /* its direction is a unit vector */
    bool has_regions;
    tt_medium medium; /* without regions */
    double radius;    /* without regions; 0: no sphere */
    tt_regions regions;
    double speed; /* 0: the walk keeps no time */
} tt_walk_model;

#endif
