/* Ending the open batch, or giving it up. */
#include "core/error.h"
#include "tally/tally.h"

#include <inttypes.h>

tt_status tt_check_range(const tt_store *store, tt_error *error)
{
    bool overflowed = false;
    TT_TRY(tt_store_overflowed(store, &overflowed, error));
    if (!overflowed) {
        return TT_OK;
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "a score is out of the range of %s; scale the weights or the response down",
                   store->exact ? "exact sums (4.7e21 for one crossing, 1.9e25 a history, 2.5e30 "
                                  "in all)"
                                : "a double (1.8e308)");
}

tt_status tt_lose_batch_on(tt_status status, tt_tally *tally)
{
    tally->batch_lost |= status != TT_OK;
    return status;
}

tt_status tt_require_whole_batch(const tt_tally *tally, tt_error *error)
{
    if (tally->batch_lost) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "an earlier failure left the open batch incomplete; call "
                       "tt_tally_discard_batch and score it again");
    }
    return TT_OK;
}

tt_status tt_complete_squares(tt_tally *tally, tt_error *error)
{
    if (tally->unsquared_histories > 0) {
        const tt_pass pass = {.kind = TT_PASS_SQUARE, .histories = tally->unsquared_histories};
        TT_TRY(tt_store_prepare(&tally->store, TT_SQUARES, error));
        TT_TRY(tt_store_run(&tally->store, pass, error));
        tally->unsquared_histories = 0;
    }
    return TT_OK;
}

tt_status tt_prepare_statistics(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_complete_squares(tally, error));
    TT_TRY(tt_store_prepare(&tally->store, TT_TOTAL, error));
    return tt_store_prepare(&tally->store, TT_SQUARES, error);
}

tt_status tt_fold_open_batch(tt_tally *tally, int64_t histories, tt_error *error)
{
    TT_TRY(tt_require_whole_batch(tally, error));
    tt_store *store = &tally->store;
    if (!store->pool.written[TT_OPEN_SUM]) {
        return TT_OK;
    }
    tally->scored.valid = false;
    /* A lone batch needs no squares. Exact ones are formed anyway, as they check the range. */
    if (!store->pool.written[TT_TOTAL] && !store->exact) {
        tt_store_adopt_open_sums(store);
        tally->unsquared_histories = histories;
        return TT_OK;
    }
    tt_profile_start(&tally->profile);
    TT_TRY(tt_make_headroom(tally, 1, error));
    TT_TRY(tt_prepare_statistics(tally, error));
    TT_TRY(tt_store_run(store, (tt_pass){.kind = TT_PASS_FOLD, .histories = histories}, error));
    store->pool.written[TT_OPEN_SUM] = false;
    TT_TRY(tt_profile_lap(&tally->profile, "fold batches", error));
    return tt_check_range(store, error);
}

tt_status tt_tally_end_batch(tt_tally *tally, int64_t histories, tt_error *error)
{
    if (histories < 1 || histories > TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT, "a batch must have 1 to 2^53 histories, not %" PRId64,
                       histories);
    }
    if (tally->plan.map.first_batch < tally->plan.map.batches) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the open batch is a planned one; advance the plan to end it");
    }
    TT_TRY(tt_tally_wait(tally, error));
    TT_TRY(tt_fold_open_batch(tally, histories, error));
    tt_tally_add_counts(tally, &(tt_counts){.histories = histories, .batches = 1});
    return TT_OK;
}

tt_status tt_tally_discard_batch(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_store_erase(&tally->store, TT_OPEN_SUM, error));
    tally->scored.valid = false;
    tally->batch_lost = false;
    tt_plan *plan = &tally->plan;
    if (plan->map.batches > 0) {
        plan->position = tt_map_start(&plan->map, plan->map.first_batch);
    }
    return TT_OK;
}
