/* Walking and scoring histories, with or without a plan. */
#include "core/error.h"
#include "tally/deliver.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"
#include "walk/walk.h"

#include <inttypes.h>

/* How many whole batches of the rest of a run make one pass; 0 if they are not small. */
static int64_t batches_in_pass(const tt_tally *tally, const tt_feed *rest)
{
    const tt_plan *plan = &tally->plan;
    const double batch_segments = tt_feed_segments(&tally->intake, rest) / (double)rest->count *
                                  (double)plan->map.histories / (double)plan->map.batches;
    if (!tt_open_batch_is_blank(tally) ||
        !tt_batch_is_small(&tally->batches, &tally->plan, batch_segments)) {
        return 0;
    }
    const int64_t whole =
        tt_map_batch(&plan->map, plan->position + rest->count) - plan->map.first_batch;
    const int64_t fitting = tt_max((int64_t)(plan->pass_segments / batch_segments), 1);
    return tt_min(whole, tt_min(fitting, tt_most_copies(&tally->batches)));
}

/* Walks the start of the rest of a run: a pass of small batches, or up to the end of the open
 * batch. */
static tt_status run_step(tt_tally *tally, const tt_kernel *kernel, tt_feed *rest, tt_error *error)
{
    tt_plan *plan = &tally->plan;
    const int64_t batches = batches_in_pass(tally, rest);
    const int64_t end = tt_map_start(&plan->map, plan->map.first_batch + tt_max(batches, 1));
    tt_feed step = *rest;
    step.count = tt_min(rest->count, end - plan->position);
    plan->map.first_history = rest->first_history - plan->position;
    TT_TRY(batches > 0 ? tt_score_small_batches(tally, kernel, &step, batches, error)
                       : tt_deliver(tally, kernel, &step, NULL, error));
    if (batches == 0 || !tt_diagnoses_small_batches(tally)) {
        TT_TRY(tt_diagnose_walk(tally, &step, error));
    }
    plan->position += step.count;
    rest->first_history += step.count;
    rest->count -= step.count;
    return tt_end_batches_before(tally, tt_map_batch(&plan->map, plan->position), error);
}

tt_status tt_tally_run(tt_tally *tally, const tt_walk *walk, int64_t first_history, int64_t count,
                       tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_NEED(walk, error);
    TT_TRY(tt_walk_check_range(first_history, count, error));
    if (tally->intake.fields & TT_PARTICLE) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a walk has no kinds of particle, which a response by particle needs");
    }
    if (tally->details.time_bins > 0 && tt_walk_host_model(walk)->speed == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "time bins need a walk with a speed");
    }
    const tt_plan *plan = &tally->plan;
    if (plan->map.batches > 0 && count > plan->map.histories - plan->position) {
        return TT_FAIL(error, TT_BAD_INPUT, "the plan has only %" PRId64 " histories left",
                       plan->map.histories - plan->position);
    }
    TT_TRY(tt_release_held(tally, error));
    tt_feed rest = {.walk = walk, .first_history = first_history, .count = count};
    while (rest.count > 0) {
        /* The first choice weighs the whole run. Later ones must not count its work again. */
        const tt_feed weighed = {.walk = walk, .count = rest.count == count ? count : 0};
        const tt_kernel *kernel = NULL;
        TT_TRY(tt_choose(tally, &weighed, &kernel, error));
        if (plan->map.batches == 0) {
            TT_TRY(tt_deliver(tally, kernel, &rest, NULL, error));
            return tt_diagnose_walk(tally, &rest, error);
        }
        TT_TRY(run_step(tally, kernel, &rest, error));
    }
    return TT_OK;
}
