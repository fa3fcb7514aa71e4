/* Scoring the open batch, and waiting for it. */
#include "core/error.h"
#include "core/fields.h"
#include "tally/tally.h"

#include <inttypes.h>

/* Checking fewer host segments than this costs less than being able to undo them. */
enum { SMALLEST_UNDONE_INPUT = 1 << 15, MOST_SNAPSHOT_BYTES_PER_SEGMENT = 256 };
#define MAX_LABELLED_CALLS ((INT64_C(1) << (63 - TT_INDEX_BITS)) - 1)

unsigned tt_fields_in_use(const tt_tally *tally)
{
    const tt_tally_options *options = &tally->options;
    unsigned fields = TT_WEIGHT | (options->groups > 0 ? TT_ENERGY : 0);
    for (int n = 0; n < options->response_count; n++) {
        fields |= TT_ENERGY | (options->responses[n].material != NULL ? TT_MATERIAL : 0);
    }
    return fields;
}

tt_status tt_select_fields(const tt_tally *tally, const tt_segments *segments,
                           tt_segments *selected, tt_error *error)
{
    if (segments->count < 0 || segments->count >> TT_INDEX_BITS != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segment count is negative or past any memory");
    }
    const unsigned fields = tt_fields_in_use(tally);
    *selected = *segments;
    selected->energy = fields & TT_ENERGY ? segments->energy : NULL;
    selected->material = fields & TT_MATERIAL ? segments->material : NULL;
    selected->history = NULL;
    if (segments->count == 0) {
        return TT_OK;
    }
    if (!segments->x || !segments->y || !segments->z || !segments->u || !segments->v ||
        !segments->w || !segments->length) {
        return TT_FAIL(error, TT_BAD_INPUT, "segments need the arrays x, y, z, u, v, w and length");
    }
    const unsigned missing = fields & ~tt_optional_fields(segments);
    if (missing & TT_ENERGY) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no energy, which groups and responses need");
    }
    if (missing & TT_MATERIAL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no material, which a response by material needs");
    }
    return TT_OK;
}

/* Lets the GPU check host segments as it scores them, and undoes the call if one is bad: a pass
 * over them on the host would take as long as sending them. */
static tt_status score_or_undo(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                               tt_error *error)
{
    TT_TRY(tt_collect_reports(tally, error));
    tt_store *store = &tally->store;
    const tt_block *open = &store->pool.sums[TT_OPEN_SUM];
    const size_t saved_bytes = store->pool.written[TT_OPEN_SUM] ? open->bytes : 0;
    const tt_counts counts = tally->counts;
    const int64_t bad_label = tally->bad_label;
    const int64_t segments_since_carry = tally->segments_since_carry;
    TT_TRY(tt_memory_copy(TT_DEVICE, tally->snapshot.data, TT_DEVICE, open->data, saved_bytes,
                          store->stream, error));
    tally->bad_label = -1;
    tt_status status = tt_deliver(tally, kernel, feed, NULL, error);
    status = status == TT_OK ? tt_collect_reports(tally, error) : status;
    const bool bad = tally->bad_label >= 0;
    tally->bad_label = bad_label;
    if (status != TT_OK || !bad) {
        return status;
    }
    tally->counts = counts;
    tally->segments_since_carry = segments_since_carry;
    TT_TRY(saved_bytes == 0 ? tt_store_erase(store, TT_OPEN_SUM, error)
                            : tt_memory_copy(TT_DEVICE, open->data, TT_DEVICE, tally->snapshot.data,
                                             saved_bytes, store->stream, error));
    return tt_segments_check(feed->segments, error);
}

static bool can_undo(tt_tally *tally, int64_t segments)
{
    const tt_pool *pool = &tally->store.pool;
    if (pool->memory != TT_DEVICE || pool->sparse || segments < SMALLEST_UNDONE_INPUT) {
        return false;
    }
    const size_t bytes = pool->written[TT_OPEN_SUM] ? pool->sums[TT_OPEN_SUM].bytes : 0;
    return bytes <= (size_t)segments * MOST_SNAPSHOT_BYTES_PER_SEGMENT &&
           tt_block_reserve(&tally->snapshot, bytes, tally->options.stream, NULL) == TT_OK;
}

tt_status tt_tally_score(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    tt_segments selected;
    TT_TRY(tt_select_fields(tally, segments, &selected, error));
    if (selected.count == 0) {
        return TT_OK;
    }
    TT_TRY(tt_release_held(tally, error));
    const tt_feed feed = {.segments = &selected};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose(tally, &feed, &kernel, error));
    if (selected.memory == TT_DEVICE) {
        const tt_status status = tt_deliver(tally, kernel, &feed, NULL, error);
        tally->device_calls = tt_min(tally->device_calls + 1, MAX_LABELLED_CALLS);
        return status;
    }
    if (can_undo(tally, selected.count)) {
        return score_or_undo(tally, kernel, &feed, error);
    }
    tt_profile_start(&tally->profile);
    TT_TRY(tt_segments_check(&selected, error));
    TT_TRY(tt_profile_lap(&tally->profile, "check", error));
    return tt_deliver(tally, kernel, &feed, NULL, error);
}

tt_status tt_tally_wait(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_collect_reports(tally, error));
    const int64_t label = tally->bad_label;
    tally->bad_label = -1;
    tally->device_calls = 0;
    if (label < 0) {
        return tt_check_range(&tally->store, error);
    }
    const int64_t index = label & ((INT64_C(1) << TT_INDEX_BITS) - 1);
    tt_describe_error(error, TT_BAD_INPUT,
                      "segment %" PRId64 " of device call %" PRId64 " since the last wait was "
                      "skipped: values must be finite, the length not negative and the direction a "
                      "unit vector",
                      index, (label >> TT_INDEX_BITS) + 1);
    if (error != NULL) {
        error->segment = index;
    }
    return TT_BAD_INPUT;
}

tt_status tt_tally_fetch(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_tally_wait(tally, error));
    if (tally->store.pool.memory == TT_HOST) {
        return TT_OK;
    }
    tt_profile_start(&tally->profile);
    TT_TRY(tt_store_move(&tally->store, TT_HOST, error));
    return tt_profile_lap(&tally->profile, "copy from the GPU", error);
}
