/* A plan of batches, and ending them in turn. */
#include "tally/plan.h"

#include "core/error.h"

#include <inttypes.h>

enum { FIRST_PASS_SEGMENTS = 256 };

int64_t tt_batch_of(int64_t histories, int64_t batches, int64_t position)
{
    return tt_map_batch(&(tt_batch_map){.histories = histories, .batches = batches}, position);
}

int64_t tt_batch_start(int64_t histories, int64_t batches, int64_t batch)
{
    return tt_map_start(&(tt_batch_map){.histories = histories, .batches = batches}, batch);
}

tt_status tt_tally_plan(tt_tally *tally, int64_t histories, int64_t batches, int64_t start,
                        tt_error *error)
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
    TT_TRY(tt_release_held(tally, error));
    tally->plan.map = (tt_batch_map){histories, batches, batch, 0};
    tally->plan.position = start;
    tally->plan.pass_segments = FIRST_PASS_SEGMENTS;
    return TT_OK;
}

tt_status tt_require_plan(const tt_tally *tally, tt_error *error)
{
    return tally->plan.map.batches > 0
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT, "no batches are planned; call tt_tally_plan first");
}

void tt_pass_to(tt_tally *tally, int64_t batch)
{
    tt_plan *plan = &tally->plan;
    const int64_t start = tt_map_start(&plan->map, batch);
    tt_tally_add_counts(
        tally, &(tt_counts){.histories = start - tt_map_start(&plan->map, plan->map.first_batch),
                            .batches = batch - plan->map.first_batch});
    plan->map.first_batch = batch;
    plan->position = tt_max(plan->position, start);
}

tt_status tt_score_checked(tt_tally *tally, tt_segments segments, bool in_slots, tt_error *error)
{
    const tt_feed feed = {.segments = &segments};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_lose_batch_on(tt_choose(tally, &feed, &kernel, error), tally));
    if (in_slots) {
        tally->plan.map.first_history = 0;
        return tt_score_in_slots(tally, kernel, &feed, error);
    }
    segments.history = NULL;
    return tt_deliver(tally, kernel, &feed, NULL, error);
}

static tt_status score_held(tt_tally *tally, bool in_slots, tt_error *error)
{
    const tt_segments held = tt_buffer_segments(&tally->plan.held);
    tally->plan.held.count = 0;
    return held.count > 0 ? tt_score_checked(tally, held, in_slots, error) : TT_OK;
}

tt_status tt_release_held(tt_tally *tally, tt_error *error)
{
    return score_held(tally, false, error);
}

tt_status tt_end_batches_before(tt_tally *tally, int64_t batch, tt_error *error)
{
    if (batch > tally->plan.map.first_batch) {
        TT_TRY(score_held(tally, true, error));
        TT_TRY(tt_fold_open_batch(tally, tt_histories_in_slot(&tally->plan.map, 0), error));
        tt_pass_to(tally, batch);
    }
    return TT_OK;
}

tt_status tt_tally_advance(tt_tally *tally, int64_t position, tt_error *error)
{
    TT_TRY(tt_require_plan(tally, error));
    if (position < 0 || position > tally->plan.map.histories) {
        return TT_FAIL(error, TT_BAD_INPUT, "position %" PRId64 " is outside the plan", position);
    }
    TT_TRY(tt_tally_wait(tally, error));
    return tt_end_batches_before(tally, tt_map_batch(&tally->plan.map, position), error);
}

bool tt_open_batch_is_blank(const tt_tally *tally)
{
    return tally->plan.held.count == 0 && !tally->store.pool.written[TT_OPEN_SUM];
}
