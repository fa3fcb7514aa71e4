#include "tally/source/sift.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/source/gather.h"

enum {
    HOST_ROUND = 1 << 20, /* segments, and pieces, at a time */
    LONGEST_TASK = 1 << 10,
    FEWEST_DEVICE_PIECES = 1 << 17,
    MOST_DEVICE_PIECES = 1 << 26
};
_Static_assert(TT_MAX_TIME_BINS <= FEWEST_DEVICE_PIECES, "one segment's pieces must fit");
#define SHARE_OF_SPARE_MEMORY 0.1
#define USUAL_MARGIN 1.25

static tt_array_buffer shape_of_pieces(const tt_sieve *sieve, const tt_arrays *segments,
                                       int64_t capacity)
{
    return (tt_array_buffer){.memory = segments->memory == TT_DEVICE ? TT_DEVICE : TT_HOST,
                             .fields = tt_fields_of_pieces(sieve, tt_optional_arrays(segments)),
                             .capacity = capacity};
}

static tt_status lay_out(tt_sifter *sifter, tt_array_buffer *pieces, void *stream, tt_error *error)
{
    const size_t bytes = tt_array_buffer_bytes(pieces);
    sifter->pieces.memory = pieces->memory;
    TT_TRY(tt_block_reserve(&sifter->pieces, bytes, stream, error));
    tt_array_buffer_lay_out(pieces, sifter->pieces.data);
    return TT_OK;
}

static tt_status consume(const tt_sift_target *target, const tt_array_buffer *pieces,
                         bool in_buckets, tt_error *error)
{
    const tt_arrays arrays = tt_arrays_in(pieces);
    return arrays.count > 0 ? target->consume(target->context, &arrays, in_buckets, error) : TT_OK;
}

/* ---- On the host: one pass counts the pieces and another cuts them, so they keep their order */

/* A thread's share of a pass. */
typedef struct task {
    tt_sifted_counts counted;
    int64_t pieces, place;
} task;

typedef struct host_round {
    tt_sifting sifting;
    tt_arrays segments;
    int64_t task_length, task_count;
    task *tasks;
    tt_span *spans;
} host_round;

static void count_pieces(const host_round *round)
{
#pragma omp parallel for schedule(static) if (round->task_count > 1)
    for (int64_t n = 0; n < round->task_count; n++) {
        const host_round own = *round; /* which the compiler knows that no span overwrites */
        const int64_t end = tt_min((n + 1) * own.task_length, own.segments.count);
        task done = {0};
        for (int64_t index = n * own.task_length; index < end; index++) {
            const tt_segment segment = tt_timed_segment_in(&own.segments, index);
            own.spans[index] = tt_sift(&own.sifting, &segment, &done.counted);
            done.pieces += own.spans[index].pieces;
        }
        own.tasks[n] = done;
    }
}

static void cut_pieces(const host_round *round, int64_t first_task, int64_t end_task,
                       const tt_array_buffer *pieces)
{
#pragma omp parallel for schedule(static) if (end_task - first_task > 1)
    for (int64_t n = first_task; n < end_task; n++) {
        const host_round own = *round;
        const tt_array_buffer to = *pieces;
        const int64_t end = tt_min((n + 1) * own.task_length, own.segments.count);
        int64_t place = own.tasks[n].place;
        for (int64_t index = n * own.task_length; index < end; index++) {
            const tt_span span = own.spans[index];
            for (int32_t number = 0; number < span.pieces; number++) {
                const tt_segment segment = tt_timed_segment_in(&own.segments, index);
                const tt_segment piece = tt_piece_of(&own.sifting.sieve, &segment, span, number);
                tt_array_buffer_put(&to, place++, &piece);
            }
        }
    }
}

static tt_status sift_round(tt_sifter *sifter, host_round *round, const tt_sift_target *target,
                            tt_error *error)
{
    round->task_count = tt_divide_up(round->segments.count, round->task_length);
    TT_TRY(tt_block_reserve(
        &sifter->scratch,
        round->task_count * sizeof(task) + round->segments.count * sizeof(tt_span), NULL, error));
    round->tasks = sifter->scratch.data;
    round->spans = (tt_span *)(round->tasks + round->task_count);
    count_pieces(round);
    for (int64_t first = 0, end = 0; first < round->task_count; first = end) {
        int64_t count = 0;
        for (; end < round->task_count && count + round->tasks[end].pieces <= HOST_ROUND; end++) {
            round->tasks[end].place = count;
            count += round->tasks[end].pieces;
            tt_add_sifted_counts(target->counted, &round->tasks[end].counted);
        }
        tt_array_buffer pieces =
            shape_of_pieces(&round->sifting.sieve, &round->segments, tt_max(count, 1));
        TT_TRY(lay_out(sifter, &pieces, NULL, error));
        cut_pieces(round, first, end, &pieces);
        pieces.count = count;
        TT_TRY(consume(target, &pieces, false, error));
    }
    return TT_OK;
}

static tt_status sift_on_host(tt_sifter *sifter, const tt_sifting *sifting,
                              const tt_arrays *segments, const tt_sift_target *target,
                              tt_error *error)
{
    /* A task's pieces fit in the buffer even if each of its segments spans every bin. */
    host_round round = {.sifting = *sifting,
                        .task_length =
                            tt_min(LONGEST_TASK, HOST_ROUND / tt_max(sifting->sieve.time_bins, 1))};
    for (int64_t first = 0; first < segments->count; first += HOST_ROUND) {
        round.segments =
            tt_arrays_slice(segments, first, tt_min(HOST_ROUND, segments->count - first));
        TT_TRY(sift_round(sifter, &round, target, error));
    }
    return TT_OK;
}

/* ---- On a device: one pass, which is tried again if its pieces did not fit */

/* Room for the pieces that are wanted, or for as many as there is memory to spare. */
static tt_status reserve_on_device(tt_sifter *sifter, const tt_sieve *sieve,
                                   const tt_arrays *segments, double wanted,
                                   const tt_sift_target *target, tt_array_buffer *pieces,
                                   tt_error *error)
{
    const tt_array_buffer unit = shape_of_pieces(sieve, segments, FEWEST_DEVICE_PIECES);
    const double unit_bytes = (double)tt_array_buffer_bytes(&unit);
    double units = floor((double)sifter->pieces.bytes / unit_bytes);
    wanted = ceil(fmin(wanted, MOST_DEVICE_PIECES) / FEWEST_DEVICE_PIECES);
    if (units < wanted) {
        size_t free_bytes = 0;
        TT_TRY(tt_device_free_bytes(&free_bytes, error));
        const double spare = (double)(free_bytes + sifter->pieces.bytes) - target->promised_bytes;
        units = fmax(fmin(wanted, floor(SHARE_OF_SPARE_MEMORY * spare / unit_bytes)), units);
    }
    *pieces = shape_of_pieces(sieve, segments, (int64_t)fmax(units, 1) * FEWEST_DEVICE_PIECES);
    return lay_out(sifter, pieces, target->stream, error);
}

static tt_status sift_on_device(tt_sifter *sifter, const tt_sifting *sifting,
                                const tt_arrays *segments, const tt_sift_target *target,
                                tt_error *error)
{
    if (!tt_can_gather_on(target->stream)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a tally with time or material bins may wait for its stream, so it cannot "
                       "be captured in a graph");
    }
    sifter->scratch.memory = TT_DEVICE;
    TT_TRY(tt_block_reserve(&sifter->scratch, sizeof(tt_sift_answer), target->stream, error));
    tt_sift_answer *on_device = sifter->scratch.data;
    double margin = USUAL_MARGIN;
    for (int64_t first = 0; first < segments->count;) {
        const double each = fmax(sifter->yield, 1) * margin;
        const int64_t rest = segments->count - first;
        tt_array_buffer pieces;
        TT_TRY(reserve_on_device(sifter, &sifting->sieve, segments, (double)rest * each, target,
                                 &pieces, error));
        const int64_t fitting = tt_max((int64_t)((double)pieces.capacity / each), 1);
        const tt_arrays slice =
            tt_arrays_slice(segments, first, tt_divide_up(rest, tt_divide_up(rest, fitting)));
        tt_sift_target of_slice = *target;
        of_slice.labels.first += first;
        tt_sift_answer answer;
        TT_TRY(tt_memory_clear(TT_DEVICE, on_device, sizeof answer, target->stream, error));
        TT_TRY(tt_queue_sifting(sifting, &slice, &of_slice, &pieces, on_device, error));
        TT_TRY(tt_memory_copy(TT_HOST, &answer, TT_DEVICE, on_device, sizeof answer, target->stream,
                              error));
        pieces.count = (int64_t)answer.pieces;
        sifter->yield = (double)pieces.count / (double)slice.count;
        if (pieces.count > pieces.capacity) {
            margin *= 2;
            continue;
        }
        margin = USUAL_MARGIN;
        first += slice.count;
        tt_add_sifted_counts(target->counted, &answer.counted);
        TT_TRY(consume(target, &pieces, answer.end[TT_SIFT_BUCKETS - 1] > 0, error));
    }
    return TT_OK;
}

tt_status tt_sift_segments(tt_sifter *sifter, const tt_sifting *sifting, const tt_arrays *segments,
                           const tt_sift_target *target, tt_error *error)
{
    return segments->memory == TT_DEVICE ? sift_on_device(sifter, sifting, segments, target, error)
                                         : sift_on_host(sifter, sifting, segments, target, error);
}

void tt_sifter_free(tt_sifter *sifter)
{
    tt_block_free(&sifter->pieces);
    tt_block_free(&sifter->scratch);
}
