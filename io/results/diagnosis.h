/* The three figures of a diagnosis, as every result format names and holds them. */
#ifndef TT_IO_RESULTS_DIAGNOSIS_H
#define TT_IO_RESULTS_DIAGNOSIS_H

#include "io/results/writers.h"

typedef enum tt_figure { TT_VOV, TT_TOP_SHARE, TT_TOP_HISTORY, TT_FIGURES } tt_figure;

/* What follows a response's name, such as "_vov". Without the "_" it is the track length's name. */
const char *tt_figure_suffix(tt_figure figure);
/* Refuses a response that has the name of a figure, in any letter case. */
tt_status tt_check_figure_names(const tt_binning *binning, tt_error *error);

/* A double or, for TT_TOP_HISTORY, an integer. */
typedef union tt_figure_value {
    double real;
    int64_t whole;
} tt_figure_value;

/* Room for the diagnoses of a slab, and one figure of each. */
typedef struct tt_diagnosed_slab {
    tt_diagnosis diagnoses[TT_SLAB_VOXELS];
    tt_figure_value values[TT_SLAB_VOXELS];
} tt_diagnosed_slab;

/* Fills in the first `count` values from the diagnoses. */
void tt_pick_figure(tt_diagnosed_slab *slab, int64_t count, tt_figure figure);

#endif
