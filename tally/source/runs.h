/* Where the planned batches begin and end among segments in host or device memory. */
#ifndef TT_TALLY_SOURCE_RUNS_H
#define TT_TALLY_SOURCE_RUNS_H

#include "core/arrays.h"
#include "core/memory.h"
#include "core/numbers.h"
#include "tally/bins/batch_map.h"

typedef struct tt_run_query {
    tt_batch_map map;
    tt_arrays segments; /* that have passed tt_check_runs */
    int64_t first;
    int64_t pass_segments, pass_batches; /* the most of each, bar the first batch's segments */
} tt_run_query;

/* The segments of one batch from `first`, and a pass of whole batches from there. The last batch of
 * the segments may go on in the next call, so it is in no pass. */
typedef struct tt_run {
    int64_t batch, end;
    int64_t batch_after_pass, pass_end;
} tt_run;

/* The first index from `first` on that is in the batch or a later one. */
TT_INLINE int64_t tt_start_of_run(const tt_run_query *query, int64_t batch)
{
    const int64_t position = tt_map_start(&query->map, batch);
    int64_t first = query->first;
    for (int64_t end = query->segments.count; first < end;) {
        const int64_t middle = first + (end - first) / 2;
        if (query->segments.history[middle] < position) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

TT_INLINE tt_run tt_run_of(const tt_run_query *query)
{
    const int64_t *history = query->segments.history;
    const int64_t beyond = tt_min(query->first + query->pass_segments, query->segments.count - 1);
    const int64_t batch = tt_map_batch(&query->map, history[query->first]);
    const int64_t batches = tt_map_batch(&query->map, history[beyond]) - batch;
    const int64_t after = batch + tt_max(tt_min(batches, query->pass_batches), 1);
    const tt_run run = {batch, tt_start_of_run(query, batch + 1), after,
                        tt_start_of_run(query, after)};
    return run;
}

/* Device segments are looked at on `stream`, which is waited for, with `answer` as scratch. */
typedef struct tt_run_finder {
    tt_block *answer;
    void *stream;
    bool diagnoses; /* the map's batches are then the histories of a diagnosis, for messages */
} tt_run_finder;

TT_BEGIN_C
/* Fails with the index and cause of a segment that is invalid, or is not in the order of the plan's
 * batches from the open one on. */
tt_status tt_check_runs(tt_run_finder finder, const tt_batch_map *map, const tt_arrays *segments,
                        tt_error *error);
tt_status tt_find_run(tt_run_finder finder, const tt_run_query *query, tt_run *run,
                      tt_error *error);

/* Their device halves. `lowest_bad` starts as 0 and gets an index's complement. */
tt_status tt_queue_run_check(const tt_batch_map *map, const tt_arrays *segments,
                             uint64_t *lowest_bad, void *stream, tt_error *error);
tt_status tt_queue_run_search(const tt_run_query *query, tt_run *run, void *stream,
                              tt_error *error);
TT_END_C

#endif
