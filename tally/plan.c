/* Ending batches as planned, while segments or a walk pass through them. */
#include "core/error.h"
#include "core/fields.h"
#include "tally/tally.h"
#include "walk/walk.h"

#include <inttypes.h>

enum { FIRST_PASS_SEGMENTS = 256, MOST_HELD_SEGMENTS = 1 << 18 };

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

static tt_status require_plan(const tt_tally *tally, tt_error *error)
{
    return tally->plan.map.batches > 0
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT, "no batches are planned; call tt_tally_plan first");
}

/* Counts the batches before `batch` as ended; their scores have been folded. */
static void pass_to(tt_tally *tally, int64_t batch)
{
    tt_plan *plan = &tally->plan;
    const int64_t start = tt_map_start(&plan->map, batch);
    tt_tally_add_counts(
        tally, &(tt_counts){.histories = start - tt_map_start(&plan->map, plan->map.first_batch),
                            .batches = batch - plan->map.first_batch});
    plan->map.first_batch = batch;
    plan->position = tt_max(plan->position, start);
}

static tt_status score_checked(tt_tally *tally, tt_segments segments, bool in_slots,
                               tt_error *error)
{
    const tt_feed feed = {.segments = &segments};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose(tally, &feed, &kernel, error));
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
    return held.count > 0 ? score_checked(tally, held, in_slots, error) : TT_OK;
}

tt_status tt_release_held(tt_tally *tally, tt_error *error)
{
    return score_held(tally, false, error);
}

static tt_status end_batches_before(tt_tally *tally, int64_t batch, tt_error *error)
{
    if (batch > tally->plan.map.first_batch) {
        TT_TRY(score_held(tally, true, error));
        TT_TRY(tt_fold_open_batch(tally, tt_histories_in_slot(&tally->plan.map, 0), error));
        pass_to(tally, batch);
    }
    return TT_OK;
}

tt_status tt_tally_advance(tt_tally *tally, int64_t position, tt_error *error)
{
    TT_TRY(require_plan(tally, error));
    if (position < 0 || position > tally->plan.map.histories) {
        return TT_FAIL(error, TT_BAD_INPUT, "position %" PRId64 " is outside the plan", position);
    }
    TT_TRY(tt_tally_wait(tally, error));
    return end_batches_before(tally, tt_map_batch(&tally->plan.map, position), error);
}

static bool open_batch_is_blank(const tt_tally *tally)
{
    return tally->plan.held.count == 0 && !tally->store.pool.written[TT_OPEN_SUM];
}

/* ---- Segments ---- */

static tt_status add_to_open_batch(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    tt_buffer *held = &tally->plan.held;
    const int64_t count = held->count + segments->count;
    const unsigned fields = tt_optional_fields(segments);
    if (tally->store.pool.written[TT_OPEN_SUM] || count > MOST_HELD_SEGMENTS ||
        !tt_suits_slots(tally, (double)count) || (held->count > 0 && held->fields != fields)) {
        TT_TRY(tt_release_held(tally, error));
        return score_checked(tally, *segments, false, error);
    }
    if (held->fields != fields) {
        tt_buffer_free(held);
        held->fields = fields;
    }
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

/* The index after the whole, small batches from `first` that make one pass in slots. */
static int64_t end_of_pass(const tt_tally *tally, const tt_segments *segments, int64_t first)
{
    const tt_plan *plan = &tally->plan;
    int64_t end = first;
    while (end == first || (double)(end - first) < plan->pass_segments) {
        const int64_t next = end_of_run(&plan->map, segments, end);
        const int64_t slot =
            tt_map_batch(&plan->map, segments->history[end]) - plan->map.first_batch;
        if (next == segments->count || slot >= tt_most_slots(tally) ||
            !tt_suits_slots(tally, (double)(next - end))) {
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
    TT_TRY(require_plan(tally, error));
    tt_segments all;
    TT_TRY(tt_select_fields(tally, segments, &all, error));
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
        TT_TRY(end_batches_before(tally, tt_map_batch(map, all.history[first]), error));
        const int64_t pass_end =
            open_batch_is_blank(tally) ? end_of_pass(tally, &all, first) : first;
        const int64_t end = pass_end > first ? pass_end : end_of_run(map, &all, first);
        const tt_segments slice = tt_segments_slice(&all, first, end - first);
        if (pass_end > first) {
            TT_TRY(score_checked(tally, slice, true, error));
            pass_to(tally, tt_map_batch(map, all.history[end - 1]) + 1);
        } else {
            TT_TRY(add_to_open_batch(tally, &slice, error));
        }
        first = end;
    }
    return TT_OK;
}

/* ---- Walks ---- */

/* How many whole batches of the rest of a run make one pass in slots; 0 if that does not suit. */
static int64_t batches_in_pass(const tt_tally *tally, const tt_feed *rest)
{
    const tt_plan *plan = &tally->plan;
    const double batch_segments = tt_feed_segments(tally, rest) / (double)rest->count *
                                  (double)plan->map.histories / (double)plan->map.batches;
    if (!open_batch_is_blank(tally) || !tt_suits_slots(tally, batch_segments)) {
        return 0;
    }
    const int64_t whole =
        tt_map_batch(&plan->map, plan->position + rest->count) - plan->map.first_batch;
    const int64_t fitting = tt_max((int64_t)(plan->pass_segments / batch_segments), 1);
    return tt_min(whole, tt_min(fitting, tt_most_slots(tally)));
}

/* Walks the start of the rest of a run: a pass in slots, or up to the end of the open batch. */
static tt_status run_step(tt_tally *tally, tt_feed *rest, tt_error *error)
{
    tt_plan *plan = &tally->plan;
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_choose(tally, rest, &kernel, error));
    const int64_t batches = batches_in_pass(tally, rest);
    const int64_t end = tt_map_start(&plan->map, plan->map.first_batch + tt_max(batches, 1));
    tt_feed step = *rest;
    step.count = tt_min(rest->count, end - plan->position);
    plan->map.first_history = rest->first_history - plan->position;
    TT_TRY(batches > 0 ? tt_score_in_slots(tally, kernel, &step, error)
                       : tt_deliver(tally, kernel, &step, NULL, error));
    plan->position += step.count;
    rest->first_history += step.count;
    rest->count -= step.count;
    return end_batches_before(tally, tt_map_batch(&plan->map, plan->position), error);
}

tt_status tt_tally_run(tt_tally *tally, const tt_walk *walk, int64_t first_history, int64_t count,
                       tt_error *error)
{
    TT_TRY(tt_walk_check_range(first_history, count, error));
    const tt_plan *plan = &tally->plan;
    if (plan->map.batches > 0 && count > plan->map.histories - plan->position) {
        return TT_FAIL(error, TT_BAD_INPUT, "the plan has only %" PRId64 " histories left",
                       plan->map.histories - plan->position);
    }
    TT_TRY(tt_release_held(tally, error));
    tt_feed rest = {.walk = walk, .first_history = first_history, .count = count};
    if (plan->map.batches == 0 && count > 0) {
        const tt_kernel *kernel = NULL;
        TT_TRY(tt_choose(tally, &rest, &kernel, error));
        return tt_deliver(tally, kernel, &rest, NULL, error);
    }
    while (rest.count > 0) {
        TT_TRY(run_step(tally, &rest, error));
    }
    return TT_OK;
}
