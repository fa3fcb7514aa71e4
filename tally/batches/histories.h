/* How far a diagnosis has come among the caller's histories, and what it calls them. */
#ifndef TT_TALLY_BATCHES_HISTORIES_H
#define TT_TALLY_BATCHES_HISTORIES_H

#include "core/arrays.h"
#include "core/memory.h"
#include "tally/bins/history_numbers.h"

/* Start from zeros, and clear it. */
typedef struct tt_histories {
    int64_t next;         /* the lowest that may still come in the open batch */
    tt_array_buffer held; /* the segments of that one so far, as it may go on in the next call */
    double pass_segments; /* how many to score at once */
    tt_renumbering *steps;
    int64_t step_count, step_capacity;
    tt_block device_steps;
} tt_histories;

void tt_histories_free(tt_histories *histories);
void tt_histories_clear(tt_histories *histories);
tt_status tt_renumber(tt_histories *histories, tt_renumbering step, tt_error *error);
/* The numbers of `count` histories from `first`, for a pass in `memory`. Those of earlier histories
 * are forgotten. */
tt_status tt_numbers_for_pass(tt_histories *histories, int64_t first, int64_t count,
                              tt_memory memory, void *stream, tt_history_numbers *numbers,
                              tt_error *error);

#endif
