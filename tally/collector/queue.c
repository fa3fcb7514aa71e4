#include "tally/collector/queue.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/deliver.h"
#include "tally/planned.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The bus idles until the first is full, and each costs a few calls to the driver. */
enum { PARTS = 8 };
/* Parts hold a multiple of this many segments, so that their arrays leave no gaps. */
enum { GRAIN = 32 };

/* The value of cudaStreamPerThread, which would name another stream on each feeder's thread. */
enum { PER_THREAD_STREAM = 2 };

typedef struct part {
    _Alignas(128) _Atomic int64_t filled; /* places */
    _Alignas(128) tt_array_buffer buffer;
} part;

/* Places and parts are numbered on from the first, round after round of the ring. */
struct tt_queue {
    _Alignas(128) _Atomic int64_t claimed; /* places */
    _Alignas(128) _Atomic int64_t handed;  /* parts; a GPU may still be reading the last */
    tt_tally *tally;
    void *context; /* of the GPU, where the queue was made */
    int64_t part_places;
    pthread_mutex_t lock; /* for waiting alone */
    pthread_cond_t turn, room;
    part parts[PARTS];
};

tt_status tt_queue_create(tt_tally *tally, int64_t bytes, tt_queue **queue, tt_error *error)
{
    if ((uintptr_t)tally->options.stream == PER_THREAD_STREAM) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a collector cannot use cudaStreamPerThread; give the tally another stream");
    }
    tt_queue *made = *queue = aligned_alloc(_Alignof(tt_queue), sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const bool on_gpu = tally->choice.fixed->on_gpu;
    const tt_array_buffer grain = {.fields = tally->intake.fields, .capacity = GRAIN};
    *made =
        (tt_queue){.tally = tally,
                   .part_places = bytes / PARTS / (int64_t)tt_array_buffer_bytes(&grain) * GRAIN,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn = PTHREAD_COND_INITIALIZER,
                   .room = PTHREAD_COND_INITIALIZER};
    for (int n = 0; n < PARTS; n++) {
        tt_array_buffer *buffer = &made->parts[n].buffer;
        *buffer = (tt_array_buffer){.memory = on_gpu ? TT_PINNED : TT_HOST, .fields = grain.fields};
        TT_TRY(tt_array_buffer_reserve(buffer, made->part_places, error));
    }
    return on_gpu ? tt_device_context(&made->context, error) : TT_OK;
}

void tt_queue_destroy(tt_queue *queue)
{
    if (queue == NULL) {
        return;
    }
    for (int n = 0; n < PARTS; n++) {
        tt_array_buffer_free(&queue->parts[n].buffer);
    }
    pthread_cond_destroy(&queue->turn);
    pthread_cond_destroy(&queue->room);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static tt_status deliver(tt_tally *tally, const tt_arrays *segments, tt_error *error)
{
    const tt_feed feed = {.segments = segments, .lent = segments->memory == TT_PINNED};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_choose(tally, &feed, &kernel, error));
    return tt_deliver(tally, kernel, &feed, NULL, error);
}

/* The part that is not full is a flush's, and the last. */
static tt_status score_part(const tt_queue *queue, const tt_arrays *segments, tt_error *error)
{
    const tt_status status = segments->count > 0 ? deliver(queue->tally, segments, error) : TT_OK;
    if (status != TT_OK) {
        tt_finish_deliveries(queue->tally, NULL); /* which ends the loan of the part before */
        return status;
    }
    return segments->count < queue->part_places ? tt_finish_deliveries(queue->tally, error) : TT_OK;
}

/* A feeder's thread may work with another GPU, or none, and is left as it was. */
static tt_status score_in_context(const tt_queue *queue, const tt_arrays *segments, tt_error *error)
{
    if (queue->context == NULL) {
        return score_part(queue, segments, error);
    }
    TT_TRY(tt_device_enter(queue->context, error));
    const tt_status status = score_part(queue, segments, error);
    tt_device_leave();
    return status;
}

static void await_handed(tt_queue *queue, int64_t parts, pthread_cond_t *signal)
{
    if (queue->handed < parts) {
        pthread_mutex_lock(&queue->lock);
        while (queue->handed < parts) {
            pthread_cond_wait(signal, &queue->lock);
        }
        pthread_mutex_unlock(&queue->lock);
    }
}

static tt_status hand_over(tt_queue *queue, int64_t number, int64_t count, tt_error *error)
{
    await_handed(queue, number, &queue->turn);
    part *full = &queue->parts[number % PARTS];
    tt_arrays segments = tt_arrays_in(&full->buffer);
    segments.count = count;
    const tt_status status =
        tt_lose_batch_on(score_in_context(queue, &segments, error), &queue->tally->batches);
    full->filled = 0;
    pthread_mutex_lock(&queue->lock);
    queue->handed++;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_broadcast(&queue->turn);
    pthread_cond_broadcast(&queue->room);
    return status;
}

/* Puts segments that fit one part at a claimed place. */
static tt_status fill(tt_queue *queue, int64_t place, const tt_arrays *segments, tt_error *error)
{
    const int64_t number = place / queue->part_places;
    part *open = &queue->parts[number % PARTS];
    const int64_t after_its_last_use = number - PARTS + 1;
    await_handed(queue, after_its_last_use + 1, &queue->room);
    const tt_arrays all = tt_arrays_in(&open->buffer);
    const tt_arrays own = tt_arrays_slice(&all, place % queue->part_places, segments->count);
    tt_arrays_copy(&own, segments);
    const int64_t filled = atomic_fetch_add(&open->filled, segments->count) + segments->count;
    return filled == queue->part_places ? hand_over(queue, number, filled, error) : TT_OK;
}

tt_status tt_queue_put(tt_queue *queue, const tt_arrays *segments, tt_error *error)
{
    const int64_t first = atomic_fetch_add(&queue->claimed, segments->count);
    tt_status status = TT_OK;
    /* Goes on after a failure, or others would wait for these places. */
    for (int64_t done = 0; done < segments->count;) {
        const int64_t room = queue->part_places - (first + done) % queue->part_places;
        const tt_arrays some =
            tt_arrays_slice(segments, done, tt_min(segments->count - done, room));
        const tt_status filled = fill(queue, first + done, &some, status == TT_OK ? error : NULL);
        status = status == TT_OK ? filled : status;
        done += some.count;
    }
    return status;
}

tt_status tt_queue_finish(tt_queue *queue, tt_error *error)
{
    const int64_t number = queue->claimed / queue->part_places;
    const int64_t count = queue->claimed % queue->part_places;
    queue->claimed = (number + 1) * queue->part_places;
    return hand_over(queue, number, count, error);
}
