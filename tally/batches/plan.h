/* A plan of batches, and how far a tally has come in it. */
#ifndef TT_TALLY_BATCHES_PLAN_H
#define TT_TALLY_BATCHES_PLAN_H

#include "core/arrays.h"
#include "tally/bins/batch_map.h"

enum { TT_FIRST_PASS_SEGMENTS = 256 };

typedef struct tt_plan {
    tt_batch_map map;     /* `first_batch` is the open one; no `batches`, no plan */
    int64_t position;     /* of the next history that a run walks */
    tt_array_buffer held; /* the open batch's segments, while it may yet turn out small */
    double pass_segments; /* how many to score at once as small batches */
} tt_plan;

tt_status tt_check_plan(int64_t histories, int64_t batches, int64_t start, tt_error *error);
/* Starts on a plan that has been checked. */
void tt_start_plan(tt_plan *plan, int64_t histories, int64_t batches, int64_t start);
tt_status tt_require_plan(const tt_plan *plan, tt_error *error);
/* Counts the batches before `batch` as ended; their scores have been folded. */
void tt_pass_to(tt_plan *plan, int64_t batch, tt_counts *counts);

#endif
