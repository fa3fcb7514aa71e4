/* Walks on CPU threads, in rounds: each thread walks a run of histories into its own cache, and
 * once all their lengths are known copies it to its place. Nothing is walked twice. */
#include "core/error.h"
#include "walk/flight.h"
#include "walk/internal.h"

#include <omp.h>
#include <stdlib.h>

enum { SEGMENTS_PER_RUN = 16384 };

typedef struct history_run {
    int64_t first_history, end_history;
    tt_segment *segments;
    int64_t count, capacity;
    int64_t offset; /* in the caller's buffer */
} history_run;

static bool grow(history_run *run)
{
    const int64_t capacity = tt_max(2 * run->capacity, 1024);
    tt_segment *grown = realloc(run->segments, (size_t)capacity * sizeof *grown);
    if (grown != NULL) {
        run->segments = grown;
        run->capacity = capacity;
    }
    return grown != NULL;
}

/* Returns false if memory runs out. */
TT_INLINE bool walk_run(const tt_walk_model *model, bool has_regions, history_run *run)
{
    int64_t count = 0;
    for (int64_t history = run->first_history; history < run->end_history; history++) {
        tt_walker walker;
        tt_walker_start(&walker, model, has_regions, history);
        do {
            if (count == run->capacity && !grow(run)) {
                return false;
            }
        } while (tt_walker_fly(&walker, model, has_regions, &run->segments[count++]));
    }
    run->count = count;
    return true;
}

/* Gives each run its place. A buffer that must grow is sized for later rounds too. */
static tt_status place_runs(history_run *runs, int run_count, double share_done, tt_buffer *buffer,
                            tt_error *error)
{
    int64_t needed = buffer->count;
    for (int index = 0; index < run_count; index++) {
        runs[index].offset = needed;
        needed += runs[index].count;
    }
    if (needed > buffer->capacity) {
        const double foreseen = fmin(1.1 * (double)needed / share_done, 0x1p62);
        TT_TRY(tt_buffer_reserve(buffer, (int64_t)foreseen, error));
    }
    buffer->count = needed;
    return TT_OK;
}

static tt_status walk_round(const tt_walk_model *model, history_run *runs, int run_count,
                            double share_done, tt_buffer *buffer, tt_error *error)
{
    bool walked = true;
#pragma omp parallel for schedule(static, 1) reduction(&& : walked) if (run_count > 1)
    for (int index = 0; index < run_count; index++) {
        walked = (model->has_regions ? walk_run(model, true, &runs[index])
                                     : walk_run(model, false, &runs[index])) &&
                 walked;
    }
    if (!walked) {
        return TT_OUT_OF_MEMORY(error);
    }
    TT_TRY(place_runs(runs, run_count, share_done, buffer, error));
#pragma omp parallel for schedule(static, 1) if (run_count > 1)
    for (int index = 0; index < run_count; index++) {
        const history_run run = runs[index];
        for (int64_t segment = 0; segment < run.count; segment++) {
            tt_buffer_put(buffer, run.offset + segment, &run.segments[segment]);
        }
    }
    return TT_OK;
}

tt_status tt_walk_on_cpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_buffer *buffer, tt_error *error)
{
    const int threads = omp_get_max_threads();
    history_run *runs = calloc((size_t)threads, sizeof *runs);
    if (runs == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const int64_t longest_run = (int64_t)ceil(SEGMENTS_PER_RUN / walk->expected_segments);
    const int64_t run_length = tt_min(longest_run, tt_max(count / threads + 1, longest_run / 16));
    tt_status status = TT_OK;
    for (int64_t done = 0; done < count && status == TT_OK;) {
        int run_count = 0;
        for (; run_count < threads && done < count; run_count++) {
            runs[run_count].first_history = first_history + done;
            done += tt_min(run_length, count - done);
            runs[run_count].end_history = first_history + done;
        }
        status =
            walk_round(&walk->model, runs, run_count, (double)done / (double)count, buffer, error);
    }
    for (int index = 0; index < threads; index++) {
        free(runs[index].segments);
    }
    free(runs);
    return status;
}
