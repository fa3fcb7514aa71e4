#include "tally/planned.h"

#include "core/error.h"
#include "tally/copies.h"
#include "tally/deliver.h"
#include "tally/diagnosed.h"

#include <inttypes.h>

tt_status tt_score_small_batches(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                                 int64_t count, tt_error *error)
{
    tt_batches *batches = &tally->batches;
    tt_plan *plan = &tally->plan;
    tt_small_pass pass = {.copies = count, .segments = tt_feed_segments(&tally->intake, feed)};
    TT_TRY(tt_require_whole_batch(batches, error));
    TT_TRY(
        tt_lose_batch_on(tt_score_copies(tally, kernel, feed, &plan->map, &pass, error), batches));
    TT_TRY(tt_lose_batch_on(tt_diagnoses_small_batches(tally)
                                ? tt_fold_with_diagnosis(tally, feed, count, error)
                                : tt_fold_copies(batches, &plan->map, NULL, error),
                            batches));
    plan->pass_segments = tt_next_pass_segments(batches, plan->pass_segments, pass.segments);
    return tt_check_range(batches, error);
}

tt_status tt_score_checked(tt_tally *tally, tt_arrays segments, int64_t small_batches,
                           tt_error *error)
{
    const tt_feed feed = {.segments = &segments};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_lose_batch_on(tt_choose(tally, &feed, &kernel, error), &tally->batches));
    if (small_batches > 0) {
        tally->plan.map.first_history = 0;
        return tt_score_small_batches(tally, kernel, &feed, small_batches, error);
    }
    segments.history = NULL;
    return tt_deliver(tally, kernel, &feed, NULL, error);
}

static tt_status score_held(tt_tally *tally, int64_t small_batches, tt_error *error)
{
    const tt_arrays held = tt_arrays_in(&tally->plan.held);
    tally->plan.held.count = 0;
    return held.count > 0 ? tt_score_checked(tally, held, small_batches, error) : TT_OK;
}

tt_status tt_release_held(tt_tally *tally, tt_error *error)
{
    return score_held(tally, 0, error);
}

/* Scores that stayed behind would join the new plan's first batch, without their histories. */
static tt_status check_open_batch_goes_on(const tt_tally *tally, int64_t start, tt_error *error)
{
    const tt_batch_map *map = &tally->plan.map;
    if (map->first_batch == map->batches || tt_open_batch_is_blank(tally) ||
        tt_map_start(map, map->first_batch) == start) {
        return TT_OK;
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "batch %" PRId64 " of the earlier plan is still open; finish that plan first",
                   map->first_batch);
}

tt_status tt_tally_plan(tt_tally *tally, int64_t histories, int64_t batches, int64_t start,
                        tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_check_plan(histories, batches, start, error));
    TT_TRY(tt_check_more_histories(&tally->batches, histories - start, error));
    TT_TRY(check_open_batch_goes_on(tally, start, error));
    TT_TRY(tt_release_held(tally, error));
    tt_start_plan(&tally->plan, histories, batches, start);
    tally->batches.sizes.uneven_plan = histories % batches != 0;
    return TT_OK;
}

tt_status tt_end_batches_before(tt_tally *tally, int64_t batch, tt_error *error)
{
    if (batch > tally->plan.map.first_batch) {
        TT_TRY(tt_finish_history(tally, error));
        TT_TRY(score_held(tally, 1, error));
        TT_TRY(tt_tally_flush(tally, error));
        TT_TRY(
            tt_fold_open_batch(&tally->batches, tt_histories_in_copy(&tally->plan.map, 0), error));
        tt_pass_to(&tally->plan, batch, &tally->batches.counts);
        tt_close_diagnosis(tally);
    }
    return TT_OK;
}

tt_status tt_tally_advance(tt_tally *tally, int64_t position, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_require_plan(&tally->plan, error));
    if (position < 0 || position > tally->plan.map.histories) {
        return TT_FAIL(error, TT_BAD_INPUT, "position %" PRId64 " is outside the plan", position);
    }
    TT_TRY(tt_tally_wait(tally, error));
    return tt_end_batches_before(tally, tt_map_batch(&tally->plan.map, position), error);
}

bool tt_open_batch_is_blank(const tt_tally *tally)
{
    return tally->plan.held.count == 0 && !tally->batches.store.pool.written[TT_OPEN_SUM];
}
