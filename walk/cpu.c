/* Walks on CPU threads, in rounds: each thread walks a run of histories into its own cache, and
 * once all their lengths are known copies it to its place. Nothing is walked twice. A run that
 * fills its cache pauses in mid-history, and the runs after it wait their turn. */
#include "core/arrays.h"
#include "core/error.h"
#include "walk/flight.h"
#include "walk/internal.h"

#include <omp.h>
#include <stdlib.h>

enum { SEGMENTS_PER_RUN = 1 << 14, MOST_CACHED = 1 << 17 };

typedef struct history_run {
    int64_t history, end_history; /* those not yet ended */
    tt_walker paused;             /* the first of them, if its `flight` is above 0 */
    double clock;                 /* of that history */
    tt_segment *segments;
    int64_t count, capacity;
    int64_t offset; /* in the caller's buffer */
} history_run;

struct tt_walk_stream {
    const tt_walk *walk;
    int64_t first_history, next_history, end_history, run_length;
    int threads, run_count;
    tt_array_buffer own; /* for a caller who brings none */
    history_run runs[];  /* the first `run_count` are under way, in order of histories */
};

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

/* Walks until the run ends or its cache is full. Returns false if memory runs out. */
TT_INLINE bool walk_run(const tt_walk_model *model, bool has_regions, history_run *shared)
{
    history_run run = *shared;
    tt_walker walker = run.paused;
    while (run.history < run.end_history && run.count < MOST_CACHED &&
           (run.count < run.capacity || grow(&run))) {
        if (walker.flight == 0) {
            tt_walker_start(&walker, model, has_regions, run.history);
            run.clock = 0;
        }
        tt_segment *segment = &run.segments[run.count++];
        const bool goes_on = tt_walker_fly(&walker, model, has_regions, segment);
        if (model->speed > 0) {
            tt_time_flight(model, &run.clock, segment);
        }
        if (!goes_on) {
            walker.flight = 0;
            run.history++;
        }
    }
    run.paused = walker;
    *shared = run;
    return run.history == run.end_history || run.count == MOST_CACHED;
}

static tt_status walk_runs(tt_walk_stream *stream, tt_error *error)
{
    while (stream->run_count < stream->threads && stream->next_history < stream->end_history) {
        history_run *run = &stream->runs[stream->run_count++];
        run->history = stream->next_history;
        stream->next_history += tt_min(stream->run_length, stream->end_history - run->history);
        run->end_history = stream->next_history;
    }
    const tt_walk_model *model = &stream->walk->model;
    bool walked = true;
#pragma omp parallel for schedule(static, 1) reduction(&& : walked) if (stream->run_count > 1)
    for (int index = 0; index < stream->run_count; index++) {
        history_run *run = &stream->runs[index];
        walked = (model->has_regions ? walk_run(model, true, run) : walk_run(model, false, run)) &&
                 walked;
    }
    return walked ? TT_OK : TT_OUT_OF_MEMORY(error);
}

/* Gives the first runs their places. A buffer that must grow is sized for later rounds too. */
static tt_status place_runs(tt_walk_stream *stream, int run_count, int64_t enough,
                            tt_array_buffer *buffer, tt_error *error)
{
    int64_t needed = buffer->count;
    for (int index = 0; index < run_count; index++) {
        stream->runs[index].offset = needed;
        needed += stream->runs[index].count;
    }
    if (needed > buffer->capacity) {
        const double share_done = (double)(stream->next_history - stream->first_history) /
                                  (double)(stream->end_history - stream->first_history);
        const double foreseen = fmin((double)needed / share_done, (double)tt_max(needed, enough));
        TT_TRY(tt_array_buffer_reserve(buffer, (int64_t)fmin(1.1 * foreseen, 0x1p62), error));
    }
    buffer->count = needed;
    return TT_OK;
}

/* Moves what is in order to the buffer: the runs that have ended, and the one that follows them. */
static tt_status empty_runs(tt_walk_stream *stream, int64_t enough, tt_array_buffer *buffer,
                            tt_error *error)
{
    history_run *runs = stream->runs;
    int ended = 0;
    while (ended < stream->run_count && runs[ended].history == runs[ended].end_history) {
        ended++;
    }
    const int ready = ended + (ended < stream->run_count);
    TT_TRY(place_runs(stream, ready, enough, buffer, error));
#pragma omp parallel for schedule(static, 1) if (ready > 1)
    for (int index = 0; index < ready; index++) {
        const history_run run = runs[index];
        for (int64_t segment = 0; segment < run.count; segment++) {
            tt_array_buffer_put(buffer, run.offset + segment, &run.segments[segment]);
        }
        runs[index].count = 0;
    }
    stream->run_count -= ended;
    for (int index = 0; index < stream->run_count; index++) {
        const history_run idle = runs[index];
        runs[index] = runs[index + ended];
        runs[index + ended] = idle;
    }
    return TT_OK;
}

tt_status tt_walk_stream_create(const tt_walk *walk, int64_t first_history, int64_t count,
                                tt_walk_stream **stream, tt_error *error)
{
    TT_NEED(stream, error);
    *stream = NULL;
    TT_NEED(walk, error);
    TT_TRY(tt_walk_check_range(first_history, count, error));
    const int threads = omp_get_max_threads();
    *stream = calloc(1, sizeof **stream + (size_t)threads * sizeof(history_run));
    if (*stream == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const int64_t longest_run = (int64_t)ceil(SEGMENTS_PER_RUN / walk->expected_segments);
    **stream = (tt_walk_stream){
        .walk = walk,
        .first_history = first_history,
        .next_history = first_history,
        .end_history = first_history + count,
        .run_length = tt_min(longest_run, tt_max(count / threads, longest_run / 16) + 1),
        .threads = threads};
    return TT_OK;
}

tt_status tt_walk_stream_fill(tt_walk_stream *stream, int64_t enough, tt_array_buffer *buffer,
                              tt_error *error)
{
    if (buffer->memory == TT_DEVICE || enough < 1) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a stream of tracks fills a host buffer, with 1 segment or more");
    }
    buffer->count = 0;
    while (buffer->count < enough &&
           (stream->run_count > 0 || stream->next_history < stream->end_history)) {
        TT_TRY(walk_runs(stream, error));
        TT_TRY(empty_runs(stream, enough, buffer, error));
    }
    return TT_OK;
}

tt_status tt_walk_stream_next(tt_walk_stream *stream, int64_t enough, tt_buffer *buffer,
                              tt_error *error)
{
    TT_NEED(stream, error);
    TT_NEED(buffer, error);
    tt_array_buffer wide = tt_array_buffer_of(buffer);
    const tt_status status = tt_walk_stream_fill(stream, enough, &wide, error);
    tt_buffer_take(buffer, &wide);
    return status;
}

tt_status tt_walk_stream_next_extended(tt_walk_stream *stream, int64_t enough,
                                       tt_extended_segments *segments, tt_error *error)
{
    TT_NEED(stream, error);
    TT_NEED(segments, error);
    TT_NEED_SIZE(segments, tt_extended_segments, error);
    tt_array_buffer_set_fields(&stream->own,
                               TT_ALL_FIELDS | (stream->walk->model.speed > 0 ? TT_TIME : 0));
    TT_TRY(tt_walk_stream_fill(stream, enough, &stream->own, error));
    const tt_arrays arrays = tt_arrays_in(&stream->own);
    *segments = tt_extended_of(&arrays);
    return TT_OK;
}

void tt_walk_stream_destroy(tt_walk_stream *stream)
{
    if (stream == NULL) {
        return;
    }
    for (int index = 0; index < stream->threads; index++) {
        free(stream->runs[index].segments);
    }
    tt_array_buffer_free(&stream->own);
    free(stream);
}

tt_status tt_walk_on_cpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_array_buffer *buffer, tt_error *error)
{
    tt_walk_stream *stream = NULL;
    TT_TRY(tt_walk_stream_create(walk, first_history, count, &stream, error));
    const tt_status status = tt_walk_stream_fill(stream, INT64_MAX, buffer, error);
    tt_walk_stream_destroy(stream);
    return status;
}
