#include "tally/source/runs.h"

#include "core/arrays.h"
#include "core/error.h"

#include <inttypes.h>

static tt_status refuse_position(tt_run_finder finder, const tt_batch_map *map, int64_t index,
                                 int64_t position, tt_error *error)
{
    tt_describe_error(
        error, TT_BAD_INPUT, "segment %" PRId64 ": its history, at position %" PRId64 ", %s", index,
        position,
        position < 0 || position >= map->histories ? "is outside the planned histories"
        : finder.diagnoses
            ? "is out of order: a diagnosis needs the segments sorted by history"
            : "is out of order: its batch has ended; sort by history, or use one batch");
    if (error != NULL) {
        error->segment = index;
    }
    return TT_BAD_INPUT;
}

static tt_status check_on_host(tt_run_finder finder, const tt_batch_map *map,
                               const tt_arrays *segments, tt_error *error)
{
    TT_TRY(tt_arrays_check(segments, error));
    int64_t start = tt_map_start(map, map->first_batch);
    int64_t limit = start;
    for (int64_t index = 0; index < segments->count; index++) {
        const int64_t position = segments->history[index];
        if (position < start || position >= map->histories) {
            return refuse_position(finder, map, index, position, error);
        }
        if (position >= limit) {
            const int64_t batch = tt_map_batch(map, position);
            start = tt_map_start(map, batch);
            limit = tt_map_start(map, batch + 1);
        }
    }
    return TT_OK;
}

static tt_status refuse_device_segment(tt_run_finder finder, const tt_batch_map *map,
                                       const tt_arrays *segments, int64_t index, tt_error *error)
{
    const tt_arrays bad = tt_arrays_slice(segments, index, 1);
    tt_array_buffer copy = {.memory = TT_HOST, .fields = tt_optional_arrays(segments)};
    tt_status status = tt_array_buffer_append(&copy, &bad, error);
    if (status == TT_OK) {
        const tt_arrays on_host = tt_arrays_in(&copy);
        const tt_segment segment = tt_timed_segment_in(&on_host, 0);
        status = tt_timed_segment_is_valid(&segment)
                     ? refuse_position(finder, map, index, segment.history, error)
                     : tt_segment_refuse(&segment, index, error);
    }
    tt_array_buffer_free(&copy);
    return status;
}

static tt_status reserve_answer(tt_run_finder finder, tt_error *error)
{
    finder.answer->memory = TT_DEVICE;
    return tt_block_reserve(finder.answer, sizeof(tt_run), finder.stream, error);
}

tt_status tt_check_runs(tt_run_finder finder, const tt_batch_map *map, const tt_arrays *segments,
                        tt_error *error)
{
    if (segments->memory != TT_DEVICE || segments->count == 0) {
        return check_on_host(finder, map, segments, error);
    }
    TT_TRY(reserve_answer(finder, error));
    uint64_t *answer = finder.answer->data;
    uint64_t lowest_bad = 0;
    TT_TRY(tt_memory_clear(TT_DEVICE, answer, sizeof *answer, finder.stream, error));
    TT_TRY(tt_queue_run_check(map, segments, answer, finder.stream, error));
    TT_TRY(tt_memory_copy(TT_HOST, &lowest_bad, TT_DEVICE, answer, sizeof *answer, finder.stream,
                          error));
    return lowest_bad == 0
               ? TT_OK
               : refuse_device_segment(finder, map, segments, (int64_t)~lowest_bad, error);
}

tt_status tt_find_run(tt_run_finder finder, const tt_run_query *query, tt_run *run, tt_error *error)
{
    if (query->segments.memory != TT_DEVICE) {
        *run = tt_run_of(query);
        return TT_OK;
    }
    TT_TRY(reserve_answer(finder, error));
    TT_TRY(tt_queue_run_search(query, finder.answer->data, finder.stream, error));
    return tt_memory_copy(TT_HOST, run, TT_DEVICE, finder.answer->data, sizeof *run, finder.stream,
                          error);
}
