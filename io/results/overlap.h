/* Finding the inputs of a merge whose samples show the same segments. */
#ifndef TT_IO_RESULTS_OVERLAP_H
#define TT_IO_RESULTS_OVERLAP_H

#include "io/results/sample.h"

typedef struct tt_held_sample {
    tt_sample *sample;
    int input; /* the result that holds it */
} tt_held_sample;

/* Fails, naming both, if two inputs share more segments than independent runs would. */
tt_status tt_refuse_overlap(int64_t count, const tt_held_sample *samples, const char *const *inputs,
                            tt_error *error);

#endif
