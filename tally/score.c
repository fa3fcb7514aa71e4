/* Scoring the open batch. */
#include "core/arrays.h"
#include "core/error.h"
#include "tally/deliver.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"

/* Checking fewer host segments than this costs less than being able to undo them. */
enum { SMALLEST_UNDONE_INPUT = 1 << 15, MOST_SNAPSHOT_BYTES_PER_SEGMENT = 256 };

/* Lets the GPU check host segments as it scores them, and undoes the call if one is bad: a pass
 * over them on the host would take as long as sending them. */
static tt_status score_or_undo(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                               tt_error *error)
{
    TT_TRY(tt_finish_deliveries(tally, error));
    tt_store *store = &tally->batches.store;
    const tt_block *open = &store->pool.sums[TT_OPEN_SUM];
    const size_t saved_bytes = store->pool.written[TT_OPEN_SUM] ? open->bytes : 0;
    const tt_counts counts = tally->batches.counts;
    const tt_filter_counts outside = tally->batches.outside;
    const int64_t bad_label = tally->workspaces.bad_label;
    const int64_t additions = tally->batches.additions;
    TT_TRY(tt_memory_copy(TT_DEVICE, tally->batches.snapshot.data, TT_DEVICE, open->data,
                          saved_bytes, store->stream, error));
    tally->workspaces.bad_label = -1;
    tt_status status = tt_deliver(tally, kernel, feed, NULL, error);
    status = status == TT_OK ? tt_finish_deliveries(tally, error) : status;
    const bool bad = tally->workspaces.bad_label >= 0;
    tally->workspaces.bad_label = bad_label;
    if (status != TT_OK || !bad) {
        return status;
    }
    tally->batches.counts = counts;
    tally->batches.outside = outside;
    tally->batches.additions = additions;
    if (store->exact) {
        TT_TRY(tt_store_erase(store, TT_OPEN_LOSSES, error));
        TT_TRY(tt_store_prepare(store, TT_OPEN_LOSSES, error));
    }
    TT_TRY(saved_bytes == 0
               ? tt_store_erase(store, TT_OPEN_SUM, error)
               : tt_memory_copy(TT_DEVICE, open->data, TT_DEVICE, tally->batches.snapshot.data,
                                saved_bytes, store->stream, error));
    return tt_arrays_check(feed->segments, error);
}

static bool can_undo(tt_tally *tally, int64_t segments)
{
    const tt_pool *pool = &tally->batches.store.pool;
    if (pool->memory != TT_DEVICE || pool->sparse || segments < SMALLEST_UNDONE_INPUT) {
        return false;
    }
    tt_range range = TT_IN_RANGE; /* the snapshot holds no losses, so there must be none */
    if (tt_store_range(&tally->batches.store, &range, NULL) != TT_OK || range != TT_IN_RANGE) {
        return false;
    }
    const size_t bytes = pool->written[TT_OPEN_SUM] ? pool->sums[TT_OPEN_SUM].bytes : 0;
    return bytes <= (size_t)segments * MOST_SNAPSHOT_BYTES_PER_SEGMENT &&
           tt_block_reserve(&tally->batches.snapshot, bytes, tally->options.stream, NULL) == TT_OK;
}

static tt_status score_and_diagnose(tt_tally *tally, const tt_arrays *segments, tt_error *error)
{
    if (segments->history == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "a diagnosis needs segments with histories");
    }
    TT_TRY(tt_require_readable(&tally->choice, segments, error));
    TT_TRY(tt_check_histories(tally, segments, 0, TT_MAX_HISTORIES, error));
    TT_TRY(tt_diagnose_segments(tally, segments, false, error));
    return tt_score_checked(tally, *segments, 0, error);
}

tt_status tt_tally_score_extended(tt_tally *tally, const tt_extended_segments *segments,
                                  tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(segments, error);
    TT_TRY(tt_require_flushed(tally, error));
    tt_arrays selected;
    TT_TRY(tt_select_fields(&tally->intake, segments, &selected, error));
    if (selected.count == 0) {
        return TT_OK;
    }
    TT_TRY(tt_release_held(tally, error));
    if (tally->details.diagnose) {
        selected.history = segments->segments.history;
        return score_and_diagnose(tally, &selected, error);
    }
    const tt_feed feed = {.segments = &selected};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose(tally, &feed, &kernel, error));
    if (selected.memory == TT_DEVICE) {
        const tt_status status = tt_deliver(tally, kernel, &feed, NULL, error);
        tt_count_device_call(&tally->workspaces);
        return status;
    }
    if (can_undo(tally, selected.count)) {
        return score_or_undo(tally, kernel, &feed, error);
    }
    tt_profile_start(&tally->profile);
    TT_TRY(tt_arrays_check(&selected, error));
    TT_TRY(tt_profile_lap(&tally->profile, "check", error));
    return tt_deliver(tally, kernel, &feed, NULL, error);
}

tt_status tt_tally_score(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(segments, error);
    const tt_extended_segments extended = {.size = sizeof extended, .segments = *segments};
    return tt_tally_score_extended(tally, &extended, error);
}
