/* The scoring body in two lanes, which the compiler maps to what any processor has. */
#include "tally/kernels/openmp/worker.h"

enum { LANES = 2, WIDTH_TECHNIQUES = TT_VECTORS };

#include "tally/kernels/openmp/plain_lanes.h"

#include "tally/kernels/openmp/body.h"

void tt_score_bundle_portable(tt_worker *worker)
{
    score_bundle(worker);
}
