#include "tally/collector/queue.h"

#include "core/arrays.h"
#include "core/device.h"
#include "core/error.h"
#include "tally/deliver.h"
#include "tally/planned.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* One is scored, one is filled, and one evens out their paces. */
enum { PARTS = 3 };

/* The value of cudaStreamPerThread, which would name another stream on the queue's thread. */
enum { PER_THREAD_STREAM = 2 };

typedef struct part {
    tt_array_buffer buffer; /* its count includes segments that are still being copied */
    int writers;
    bool last; /* before a flush */
} part;

struct tt_queue {
    tt_tally *tally;
    int64_t largest_put;
    int threads, device; /* the maker's, as a new thread starts with the defaults */
    pthread_t scorer;
    bool has_scorer;
    pthread_mutex_t lock; /* of all below; never held over copying or scoring */
    pthread_cond_t filled, emptied;
    part parts[PARTS];
    int64_t closed, scored; /* parts so far; the next after the closed ones is being filled */
    bool stopping;
    tt_error failure;
};

static tt_status score_part(const tt_queue *queue, const part *full, tt_error *error)
{
    tt_tally *tally = queue->tally;
    const tt_arrays segments = tt_arrays_in(&full->buffer);
    if (tally->choice.fixed->on_gpu) {
        TT_TRY(tt_device_select(queue->device, error));
    }
    if (segments.count > 0) {
        TT_TRY(tt_release_held(tally, error));
        TT_TRY(tt_score_checked(tally, segments, 0, error));
    }
    return full->last ? tt_finish_deliveries(tally, error) : TT_OK;
}

static void *score_parts(void *argument)
{
    tt_queue *queue = argument;
    omp_set_num_threads(queue->threads);
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopping) {
        part *next = &queue->parts[queue->scored % PARTS];
        if (queue->scored == queue->closed || next->writers > 0) {
            pthread_cond_wait(&queue->filled, &queue->lock);
            continue;
        }
        tt_error failure = queue->failure;
        pthread_mutex_unlock(&queue->lock);
        if (failure.status == TT_OK) {
            tt_error error;
            if (tt_lose_batch_on(score_part(queue, next, &error), &queue->tally->batches) !=
                TT_OK) {
                failure = error;
            }
        }
        pthread_mutex_lock(&queue->lock);
        queue->failure = failure;
        next->buffer.count = 0;
        next->last = false;
        queue->scored++;
        pthread_cond_broadcast(&queue->emptied);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static tt_status reserve_parts(tt_queue *queue, int64_t bytes, tt_error *error)
{
    const tt_array_buffer shape = {.memory =
                                       queue->tally->choice.fixed->on_gpu ? TT_PINNED : TT_HOST,
                                   .fields = queue->tally->intake.fields};
    const tt_array_buffer unit = {.fields = shape.fields, .capacity = queue->largest_put};
    const int64_t puts = bytes / PARTS / (int64_t)tt_array_buffer_bytes(&unit);
    TT_ASSERT(puts > 0);
    for (int n = 0; n < PARTS; n++) {
        queue->parts[n].buffer = shape;
        TT_TRY(tt_array_buffer_reserve(&queue->parts[n].buffer, puts * queue->largest_put, error));
    }
    return TT_OK;
}

tt_status tt_queue_create(tt_tally *tally, int64_t bytes, int64_t largest_put, tt_queue **queue,
                          tt_error *error)
{
    if ((uintptr_t)tally->options.stream == PER_THREAD_STREAM) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a collector cannot use cudaStreamPerThread; give the tally another stream");
    }
    tt_queue *made = *queue = malloc(sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    *made = (tt_queue){.tally = tally,
                       .largest_put = largest_put,
                       .threads = omp_get_max_threads(),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .filled = PTHREAD_COND_INITIALIZER,
                       .emptied = PTHREAD_COND_INITIALIZER};
    if (tally->choice.fixed->on_gpu) {
        TT_TRY(tt_device_current(&made->device, error));
    }
    TT_TRY(reserve_parts(made, bytes, error));
    made->has_scorer = pthread_create(&made->scorer, NULL, score_parts, made) == 0;
    return made->has_scorer ? TT_OK
                            : TT_FAIL(error, TT_NO_RESOURCE, "cannot start the collector's thread");
}

void tt_queue_destroy(tt_queue *queue)
{
    if (queue == NULL) {
        return;
    }
    if (queue->has_scorer) {
        pthread_mutex_lock(&queue->lock);
        queue->stopping = true;
        pthread_cond_signal(&queue->filled);
        pthread_mutex_unlock(&queue->lock);
        pthread_join(queue->scorer, NULL);
    }
    for (int n = 0; n < PARTS; n++) {
        tt_array_buffer_free(&queue->parts[n].buffer);
    }
    pthread_cond_destroy(&queue->filled);
    pthread_cond_destroy(&queue->emptied);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

/* The caller of these two holds the lock. */
static part *wait_for_room(tt_queue *queue)
{
    while (queue->closed - queue->scored == PARTS) {
        pthread_cond_wait(&queue->emptied, &queue->lock);
    }
    return &queue->parts[queue->closed % PARTS];
}

static tt_status report_failure(const tt_queue *queue, tt_error *error)
{
    if (queue->failure.status != TT_OK && error != NULL) {
        *error = queue->failure;
    }
    return queue->failure.status;
}

tt_status tt_queue_put(tt_queue *queue, const tt_arrays *segments, tt_error *error)
{
    pthread_mutex_lock(&queue->lock);
    part *open = wait_for_room(queue);
    const tt_arrays before = tt_arrays_in(&open->buffer);
    open->buffer.count += segments->count;
    open->writers++;
    queue->closed += open->buffer.capacity - open->buffer.count < queue->largest_put;
    pthread_mutex_unlock(&queue->lock);

    const tt_arrays place = tt_arrays_slice(&before, before.count, segments->count);
    tt_arrays_copy(&place, segments);

    pthread_mutex_lock(&queue->lock);
    if (--open->writers == 0 && queue->closed > queue->scored) {
        pthread_cond_signal(&queue->filled);
    }
    const tt_status status = report_failure(queue, error);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

tt_status tt_queue_finish(tt_queue *queue, tt_error *error)
{
    pthread_mutex_lock(&queue->lock);
    wait_for_room(queue)->last = true;
    queue->closed++;
    pthread_cond_signal(&queue->filled);
    while (queue->scored < queue->closed) {
        pthread_cond_wait(&queue->emptied, &queue->lock);
    }
    const tt_status status = report_failure(queue, error);
    queue->failure.status = TT_OK;
    pthread_mutex_unlock(&queue->lock);
    return status;
}
