/* The scoring body in one lane, to measure what vectors gain. */
#include "tally/kernels/openmp/worker.h"

enum { LANES = 1, WIDTH_TECHNIQUES = 0 };

#include "tally/kernels/openmp/plain_lanes.h"

#include "tally/kernels/openmp/body.h"

void tt_score_bundle_scalar(tt_worker *worker)
{
    score_bundle(worker);
}
