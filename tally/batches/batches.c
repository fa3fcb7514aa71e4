#include "tally/batches/batches.h"

#include "core/error.h"
#include "tally/store/windows.h"

void tt_batches_free(tt_batches *batches)
{
    tt_store_free(&batches->store);
    tt_store_free(&batches->small.store);
    tt_block_free(&batches->small.keys);
    tt_block_free(&batches->snapshot);
}

tt_status tt_batches_clear(tt_batches *batches, tt_error *error)
{
    batches->counts = (tt_counts){0};
    batches->outside = (tt_filter_counts){0};
    batches->sizes = (tt_sizes){0};
    batches->additions = 0;
    batches->unsquared_histories = 0;
    batches->revision++;
    batches->lost = false;
    batches->diagnosis_is_open = false;
    return tt_store_clear(&batches->store, error);
}

tt_status tt_make_headroom(tt_batches *batches, int64_t additions, tt_error *error)
{
    if (batches->store.exact && batches->additions + additions > TT_ADDITIONS_BETWEEN_CARRIES) {
        TT_TRY(tt_store_update(&batches->store, (tt_pass){.kind = TT_PASS_CARRY}, error));
        batches->additions = 0;
    }
    batches->additions += additions;
    return TT_OK;
}

tt_status tt_check_more_histories(const tt_batches *batches, int64_t histories, tt_error *error)
{
    return histories <= TT_MAX_HISTORIES - batches->counts.histories
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT, "a tally holds at most 2^53 histories in all");
}

tt_status tt_check_range(const tt_batches *batches, tt_error *error)
{
    const tt_store *store = &batches->store;
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(store, &range, error));
    if (range != TT_OVERFLOWED) {
        return TT_OK;
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "a score is out of the range of %s; scale the weights or the response down",
                   store->exact ? "exact sums (4.7e21 for one crossing, 1.9e25 a history, 2.5e30 "
                                  "in all)"
                                : "a double (1.8e308)");
}

tt_status tt_lose_batch_on(tt_status status, tt_batches *batches)
{
    batches->lost |= status != TT_OK;
    return status;
}

tt_status tt_require_whole_batch(const tt_batches *batches, tt_error *error)
{
    if (batches->lost) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "an earlier failure left the open batch incomplete; call "
                       "tt_tally_discard_batch and score it again");
    }
    return TT_OK;
}

static tt_status square_lone_batch(tt_batches *batches, tt_error *error)
{
    if (batches->unsquared_histories > 0) {
        const tt_pass pass = {.kind = TT_PASS_SQUARE, .histories = batches->unsquared_histories};
        TT_TRY(tt_store_prepare(&batches->store, TT_SQUARES, error));
        TT_TRY(tt_store_run(&batches->store, pass, error));
        batches->unsquared_histories = 0;
    }
    return TT_OK;
}

tt_status tt_complete_squares(tt_batches *batches, tt_error *error)
{
    TT_TRY(square_lone_batch(batches, error));
    TT_TRY(tt_size_imported_squares(&batches->sizes, &batches->store, &batches->counts, error));
    return tt_admit_blank_batches(&batches->sizes, &batches->store, &batches->counts, error);
}

tt_status tt_open_statistics(tt_batches *batches, tt_error *error)
{
    TT_TRY(square_lone_batch(batches, error));
    TT_TRY(tt_store_prepare(&batches->store, TT_TOTAL, error));
    return tt_store_prepare(&batches->store, TT_SQUARES, error);
}

static tt_status prepare_all_but_losses(tt_batches *batches, int64_t histories, tt_error *error)
{
    tt_store *store = &batches->store;
    tt_sizes *sizes = &batches->sizes;
    TT_TRY(tt_size_imported_squares(sizes, store, &batches->counts, error));
    TT_TRY(tt_open_statistics(batches, error));
    TT_TRY(tt_admit_size(sizes, store, &batches->counts, (tt_batch_size){histories, 1}, error));
    return sizes->uneven_plan ? tt_start_weighing(sizes, store, error) : TT_OK;
}

tt_status tt_prepare_statistics(tt_batches *batches, int64_t histories, tt_error *error)
{
    tt_store *store = &batches->store;
    TT_TRY(prepare_all_but_losses(batches, histories, error));
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(store, &range, error));
    return store->exact && range != TT_IN_RANGE ? tt_store_prepare(store, TT_LOSSES, error) : TT_OK;
}

tt_status tt_prepare_diagnosis(tt_batches *batches, tt_error *error)
{
    for (int kind = TT_DIAGNOSIS; kind < tt_end_of_diagnosis(batches->store.exact); kind++) {
        TT_TRY(tt_store_prepare(&batches->store, kind, error));
    }
    return TT_OK;
}

/* For statistics that have been readied. */
static tt_status fold(tt_batches *batches, int64_t histories, tt_error *error)
{
    tt_store *store = &batches->store;
    TT_TRY(tt_make_headroom(batches, 1, error));
    TT_TRY(tt_store_update(store, (tt_pass){.kind = TT_PASS_FOLD, .histories = histories}, error));
    store->pool.written[TT_OPEN_SUM] = false;
    return tt_profile_lap(batches->profile, "fold batches", error);
}

tt_status tt_fold_open_batch(tt_batches *batches, int64_t histories, tt_error *error)
{
    TT_TRY(tt_require_whole_batch(batches, error));
    tt_store *store = &batches->store;
    if (!store->pool.written[TT_OPEN_SUM]) {
        return TT_OK;
    }
    batches->revision++;
    /* A lone batch needs no squares. Exact ones are formed anyway, as they check the range. */
    if (!store->pool.written[TT_TOTAL] && !store->exact) {
        tt_store_adopt_open_sums(store);
        batches->unsquared_histories = histories;
        batches->sizes.common = (tt_batch_size){histories, 1};
        return TT_OK;
    }
    tt_profile_start(batches->profile);
    TT_TRY(tt_prepare_statistics(batches, histories, error));
    TT_TRY(fold(batches, histories, error));
    return tt_check_range(batches, error);
}

tt_status tt_queue_fold(tt_batches *batches, int64_t histories, tt_error *error)
{
    TT_TRY(tt_require_whole_batch(batches, error));
    tt_store *store = &batches->store;
    if (!store->pool.written[TT_OPEN_SUM]) {
        return TT_OK;
    }
    batches->revision++;
    tt_profile_start(batches->profile);
    TT_TRY(prepare_all_but_losses(batches, histories, error));
    if (store->exact) {
        TT_TRY(tt_store_prepare(store, TT_LOSSES, error));
    }
    return fold(batches, histories, error);
}

tt_status tt_discard_open_batch(tt_batches *batches, tt_error *error)
{
    TT_TRY(tt_store_erase(&batches->store, TT_OPEN_SUM, error));
    batches->revision++;
    batches->lost = false;
    return TT_OK;
}
