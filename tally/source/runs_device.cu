#include "core/cuda_call.cuh"
#include "tally/source/labels.h"
#include "tally/source/runs.h"

namespace
{

__device__ __forceinline__ bool is_in_order(const tt_batch_map &map, const int64_t *history,
                                            int64_t index)
{
    const int64_t position = history[index];
    if (position < 0 || position >= map.histories) {
        return false;
    }
    /* An earlier position that is outside the plan is named first, whatever comes of it here. */
    return index == 0 ? tt_map_batch(&map, position) >= map.first_batch
                      : position >= history[index - 1] ||
                            tt_map_batch(&map, position) == tt_map_batch(&map, history[index - 1]);
}

__global__ void check_runs(const __grid_constant__ tt_batch_map map,
                           const __grid_constant__ tt_arrays segments, uint64_t *lowest_bad)
{
    for (int64_t index = tt_thread_index(); index < segments.count; index += tt_thread_count()) {
        const tt_segment segment = tt_timed_segment_in(&segments, index);
        if (!tt_timed_segment_is_valid(&segment) || !is_in_order(map, segments.history, index)) {
            tt_atomic_max(lowest_bad, ~static_cast<uint64_t>(index));
        }
    }
}

__global__ void find_run(const __grid_constant__ tt_run_query query, tt_run *run)
{
    *run = tt_run_of(&query);
}

} // namespace

tt_status tt_queue_run_check(const tt_batch_map *map, const tt_arrays *segments,
                             uint64_t *lowest_bad, void *stream, tt_error *error)
{
    return tt_launch(check_runs, {segments->count}, stream, error, *map, *segments, lowest_bad);
}

tt_status tt_queue_run_search(const tt_run_query *query, tt_run *run, void *stream, tt_error *error)
{
    return tt_launch(find_run, {1, 1}, stream, error, *query, run);
}
