/* Dealing the caller's segments out to the planned batches. */
#include "core/error.h"
#include "core/fields.h"
#include "tally/planned.h"

#include <inttypes.h>

enum { MOST_HELD_SEGMENTS = 1 << 18 };

static tt_status add_to_open_batch(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    tt_buffer *held = &tally->plan.held;
    const int64_t count = held->count + segments->count;
    const unsigned fields = tt_optional_fields(segments);
    if (tally->batches.store.pool.written[TT_OPEN_SUM] || count > MOST_HELD_SEGMENTS ||
        !tt_batch_is_small(&tally->batches, &tally->plan, (double)count) ||
        (held->count > 0 && held->fields != fields)) {
        TT_TRY(tt_release_held(tally, error));
        return tt_score_checked(tally, *segments, false, error);
    }
    tt_buffer_set_fields(held, fields);
    return tt_buffer_append(held, segments, error);
}

/* The index after the run of segments, from `first`, that share a batch. */
static int64_t end_of_run(const tt_batch_map *map, const tt_segments *segments, int64_t first)
{
    const int64_t limit = tt_map_start(map, tt_map_batch(map, segments->history[first]) + 1);
    if (segments->history[segments->count - 1] < limit) {
        return segments->count;
    }
    while (segments->history[first] < limit) {
        first++;
    }
    return first;
}

/* The index after the whole, small batches from `first` that make one pass. */
static int64_t end_of_pass(const tt_tally *tally, const tt_segments *segments, int64_t first)
{
    const tt_plan *plan = &tally->plan;
    int64_t end = first;
    while (end == first || (double)(end - first) < plan->pass_segments) {
        const int64_t next = end_of_run(&plan->map, segments, end);
        const int64_t copy =
            tt_map_batch(&plan->map, segments->history[end]) - plan->map.first_batch;
        if (next == segments->count || copy >= tt_most_copies(&tally->batches) ||
            !tt_batch_is_small(&tally->batches, &tally->plan, (double)(next - end))) {
            break;
        }
        end = next;
    }
    return end;
}

static tt_status check_order(const tt_batch_map *map, const tt_segments *segments, tt_error *error)
{
    int64_t start = tt_map_start(map, map->first_batch);
    int64_t limit = start;
    for (int64_t index = 0; index < segments->count; index++) {
        const int64_t position = segments->history[index];
        if (position < start || position >= map->histories) {
            tt_describe_error(error, TT_BAD_INPUT,
                              "segment %" PRId64 ": its history, at position %" PRId64 ", %s",
                              index, position,
                              position < 0 || position >= map->histories
                                  ? "is outside the planned histories"
                                  : "is out of order: its batch has ended; sort by history, or "
                                    "use one batch");
            if (error != NULL) {
                error->segment = index;
            }
            return TT_BAD_INPUT;
        }
        if (position >= limit) {
            const int64_t batch = tt_map_batch(map, position);
            start = tt_map_start(map, batch);
            limit = tt_map_start(map, batch + 1);
        }
    }
    return TT_OK;
}

tt_status tt_tally_score_histories(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    TT_TRY(tt_require_plan(&tally->plan, error));
    tt_segments all;
    TT_TRY(tt_select_fields(&tally->intake, segments, &all, error));
    all.history = segments->history;
    if (all.count > 0 && (all.history == NULL || all.memory == TT_DEVICE)) {
        return TT_FAIL(error, TT_BAD_INPUT, "planned batches need host segments with histories");
    }
    const tt_batch_map *map = &tally->plan.map;
    tt_profile_start(&tally->profile);
    TT_TRY(tt_segments_check(&all, error));
    TT_TRY(check_order(map, &all, error));
    TT_TRY(tt_profile_lap(&tally->profile, "check", error));
    for (int64_t first = 0; first < all.count;) {
        TT_TRY(tt_end_batches_before(tally, tt_map_batch(map, all.history[first]), error));
        const int64_t pass_end =
            tt_open_batch_is_blank(tally) ? end_of_pass(tally, &all, first) : first;
        const int64_t end = pass_end > first ? pass_end : end_of_run(map, &all, first);
        const tt_segments slice = tt_segments_slice(&all, first, end - first);
        if (pass_end > first) {
            TT_TRY(tt_score_checked(tally, slice, true, error));
            tt_pass_to(&tally->plan, tt_map_batch(map, all.history[end - 1]) + 1,
                       &tally->batches.counts);
        } else {
            TT_TRY(add_to_open_batch(tally, &slice, error));
        }
        first = end;
    }
    return TT_OK;
}
