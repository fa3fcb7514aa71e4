/* Ending the open batch, or giving it up. */
#include "core/error.h"
#include "tally/counts.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"

#include <inttypes.h>

static tt_status check_ending(const tt_tally *tally, int64_t histories, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    if (histories < 1 || histories > TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT, "a batch must have 1 to 2^53 histories, not %" PRId64,
                       histories);
    }
    if (tally->plan.map.first_batch < tally->plan.map.batches) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the open batch is a planned one; advance the plan to end it");
    }
    return tt_check_more_histories(&tally->batches, histories, error);
}

tt_status tt_tally_end_batch(tt_tally *tally, int64_t histories, tt_error *error)
{
    TT_TRY(check_ending(tally, histories, error));
    TT_TRY(tt_tally_wait(tally, error));
    TT_TRY(tt_finish_history(tally, error));
    TT_TRY(tt_fold_open_batch(&tally->batches, histories, error));
    tt_add_counts(&tally->batches.counts, &(tt_counts){.histories = histories, .batches = 1});
    tt_close_diagnosis(tally);
    return TT_OK;
}

tt_status tt_tally_queue_end_batch(tt_tally *tally, int64_t histories, tt_error *error)
{
    TT_TRY(check_ending(tally, histories, error));
    if (tally->batches.store.pool.memory != TT_DEVICE || tally->details.diagnose) {
        return tt_tally_end_batch(tally, histories, error);
    }
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose_for_queue(tally, 0, &kernel, error));
    TT_TRY(tt_tally_flush(tally, error));
    TT_TRY(tt_queue_fold(&tally->batches, histories, error));
    tally->workspaces.device.unreported = true; /* so that the next wait covers the fold */
    tt_add_counts(&tally->batches.counts, &(tt_counts){.histories = histories, .batches = 1});
    return TT_OK;
}

tt_status tt_tally_discard_batch(tt_tally *tally, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_discard_diagnosis(tally, error));
    TT_TRY(tt_release_held(tally, error));
    tt_tally_flush(tally, NULL); /* for the counts; the scores go whether or not it fails */
    TT_TRY(tt_discard_open_batch(&tally->batches, error));
    tt_plan *plan = &tally->plan;
    if (plan->map.batches > 0) {
        plan->position = tt_map_start(&plan->map, plan->map.first_batch);
    }
    return TT_OK;
}
