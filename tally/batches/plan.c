#include "tally/batches/plan.h"

#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>

int64_t tt_batch_of(int64_t histories, int64_t batches, int64_t position)
{
    if (histories < 1 || batches < 1 || position < 0) {
        return -1;
    }
    return tt_map_batch(&(tt_batch_map){.histories = histories, .batches = batches}, position);
}

int64_t tt_batch_start(int64_t histories, int64_t batches, int64_t batch)
{
    if (histories < 0 || batches < 1 || batch < 0) {
        return -1;
    }
    return tt_map_start(&(tt_batch_map){.histories = histories, .batches = batches}, batch);
}

tt_status tt_check_plan(int64_t histories, int64_t batches, int64_t start, tt_error *error)
{
    if (histories < 1 || histories > TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT, "histories must be 1 to 2^53, not %" PRId64, histories);
    }
    if (batches < 1 || batches > histories) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "batches must be 1 to the number of histories (%" PRId64 "), not %" PRId64,
                       histories, batches);
    }
    const int64_t batch =
        start >= 0 && start <= histories ? tt_batch_of(histories, batches, start) : 0;
    if (tt_batch_start(histories, batches, batch) != start) {
        return TT_FAIL(error, TT_BAD_INPUT, "position %" PRId64 " does not start a batch", start);
    }
    return TT_OK;
}

void tt_start_plan(tt_plan *plan, int64_t histories, int64_t batches, int64_t start)
{
    plan->map = (tt_batch_map){histories, batches, tt_batch_of(histories, batches, start), 0};
    plan->position = start;
    plan->pass_segments = TT_FIRST_PASS_SEGMENTS;
}

tt_status tt_require_plan(const tt_plan *plan, tt_error *error)
{
    return plan->map.batches > 0
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT, "no batches are planned; call tt_tally_plan first");
}

void tt_pass_to(tt_plan *plan, int64_t batch, tt_counts *counts)
{
    TT_ASSERT(batch >= plan->map.first_batch && batch <= plan->map.batches);
    const int64_t start = tt_map_start(&plan->map, batch);
    counts->histories += start - tt_map_start(&plan->map, plan->map.first_batch);
    counts->batches += batch - plan->map.first_batch;
    plan->map.first_batch = batch;
    plan->position = tt_max(plan->position, start);
}
