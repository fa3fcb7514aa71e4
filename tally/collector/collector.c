/* Making, flushing and freeing a collector and its feeders. */
#include "tally/collector/collector.h"

#include "core/error.h"
#include "tally/tally.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

/* A longer queue falls out of the processor's cache, and feeding then costs half as much again. */
enum { LEAST_QUEUE_BYTES = 1 << 20, USUAL_QUEUE_BYTES = 1 << 25, USUAL_SPARE_BYTES = 1 << 25 };
/* Arrays that lay a power of two apart would all compete for the same sets of the cache. */
enum { PADDING_SEGMENTS = 8 };

static tt_status complete_options(const tt_collector_options *given, tt_collector_options *options,
                                  tt_error *error)
{
    if (given != NULL) {
        TT_NEED_SIZE(given, tt_collector_options, error);
    }
    *options = given != NULL ? *given : (tt_collector_options){0};
    options->queue_bytes = options->queue_bytes != 0 ? options->queue_bytes : USUAL_QUEUE_BYTES;
    options->spare_bytes = options->spare_bytes != 0 ? options->spare_bytes : USUAL_SPARE_BYTES;
    if (options->queue_bytes < LEAST_QUEUE_BYTES ||
        (uint64_t)options->queue_bytes > tt_host_memory()) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "queue_bytes is %" PRId64 "; it must be from %d to the machine's memory",
                       options->queue_bytes, LEAST_QUEUE_BYTES);
    }
    return TT_OK;
}

tt_status tt_collector_create_tuned(tt_tally *tally, const tt_collector_options *options,
                                    int64_t longest_round, tt_collector **collector,
                                    tt_error *error)
{
    TT_NEED(collector, error);
    *collector = NULL;
    TT_NEED(tally, error);
    tt_collector_options complete;
    TT_TRY(complete_options(options, &complete, error));
    if (tally->details.diagnose) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a collector mixes the histories that a diagnosis must tell apart; score "
                       "them in order with tt_tally_score");
    }
    if (tally->has_collector) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the tally has a collector already; make more feeders of that one");
    }
    tt_collector *made = malloc(sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    *made = (tt_collector){.tally = tally, .lock = PTHREAD_MUTEX_INITIALIZER};
    const tt_status status =
        tt_team_suits(tally)
            ? tt_team_create(tally, complete.spare_bytes, longest_round, &made->team, error)
            : tt_queue_create(tally, complete.queue_bytes, &made->queue, error);
    if (status != TT_OK) {
        tt_collector_destroy(made);
        return status;
    }
    tally->has_collector = true;
    *collector = made;
    return TT_OK;
}

tt_status tt_collector_create(tt_tally *tally, const tt_collector_options *options,
                              tt_collector **collector, tt_error *error)
{
    return tt_collector_create_tuned(tally, options, TT_ADDITIONS_BETWEEN_CARRIES / 4, collector,
                                     error);
}

static void note_failure(tt_collector *collector, const tt_error *failure)
{
    pthread_mutex_lock(&collector->lock);
    if (!collector->has_failed) {
        collector->failure = *failure;
        collector->has_failed = true;
    }
    pthread_mutex_unlock(&collector->lock);
}

static tt_status report_failure(const tt_collector *collector, tt_error *error)
{
    return collector->has_failed
               ? TT_FAIL(error, collector->failure.status, "%s", collector->failure.message)
               : TT_OK;
}

/* OpenMP would keep a whole pool of threads for each feeder that it had not started itself. Returns
 * the number to set again. */
static int work_alone(void)
{
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return threads;
}

static tt_status score_pieces(tt_feeder *feeder, tt_error *error)
{
    const tt_arrays pieces = tt_arrays_in(&feeder->pieces);
    feeder->pieces.count = 0;
    return tt_team_score(feeder->collector->team, feeder->member, &pieces, error);
}

/* A team goes straight to the kernel, so its members do the sifting that delivery would. */
static tt_status score_in_team(tt_feeder *feeder, const tt_arrays *segments, tt_error *error)
{
    tt_collector *collector = feeder->collector;
    const tt_bins *bins = &collector->tally->bins;
    if (!tt_sifts(&bins->sieve)) {
        return tt_team_score(collector->team, feeder->member, segments, error);
    }
    const tt_sifting sifting = {bins->sieve, bins->filters, bins->responses};
    tt_sifted_counts counted = {0};
    for (int64_t index = 0; index < segments->count; index++) {
        const tt_segment segment = tt_timed_segment_in(segments, index);
        const tt_span span = tt_sift(&sifting, &segment, &counted);
        for (int32_t number = 0; number < span.pieces; number++) {
            if (feeder->pieces.count == TT_FEEDER_SEGMENTS) {
                TT_TRY(score_pieces(feeder, error));
            }
            const tt_segment piece = tt_piece_of(&sifting.sieve, &segment, span, number);
            tt_array_buffer_put(&feeder->pieces, feeder->pieces.count++, &piece);
        }
    }
    pthread_mutex_lock(&collector->lock);
    tt_add_sifted_counts(&collector->sifted, &counted);
    pthread_mutex_unlock(&collector->lock);
    return score_pieces(feeder, error);
}

tt_status tt_pass_segments_on(tt_feeder *feeder, tt_error *error)
{
    tt_collector *collector = feeder->collector;
    const tt_arrays segments = tt_arrays_in(&feeder->held);
    if (segments.count == 0) {
        return TT_OK;
    }
    feeder->held.count = 0;
    TT_TRY(report_failure(collector, error)); /* the batch is lost */
    const int threads = work_alone();
    tt_error failure;
    if ((collector->team != NULL ? score_in_team(feeder, &segments, &failure)
                                 : tt_queue_put(collector->queue, &segments, &failure)) != TT_OK) {
        note_failure(collector, &failure);
    }
    omp_set_num_threads(threads);
    return report_failure(collector, error);
}

tt_status tt_collector_flush(tt_collector *collector, tt_error *error)
{
    TT_NEED(collector, error);
    if (tt_atomic_load(&collector->tally->collecting) == 0) {
        return TT_OK;
    }
    for (int member = 0; member < collector->members; member++) {
        if (collector->feeders[member] != NULL) {
            tt_pass_segments_on(collector->feeders[member], NULL);
        }
    }
    tt_error failure;
    if ((collector->team != NULL ? tt_team_finish(collector->team, &failure)
                                 : tt_queue_finish(collector->queue, &failure)) != TT_OK) {
        note_failure(collector, &failure);
    }
    tt_add_counts(&collector->tally->batches.counts, &collector->sifted.counts);
    tt_add_filter_counts(&collector->tally->batches.outside, &collector->sifted.outside);
    collector->sifted = (tt_sifted_counts){0};
    tt_atomic_store(&collector->tally->collecting, 0);
    const tt_status status = report_failure(collector, error);
    collector->has_failed = false;
    return status;
}

static void free_feeder(tt_feeder *feeder)
{
    if (feeder != NULL) {
        tt_array_buffer_free(&feeder->held);
        tt_array_buffer_free(&feeder->pieces);
        free(feeder);
    }
}

void tt_collector_destroy(tt_collector *collector)
{
    if (collector == NULL) {
        return;
    }
    tt_collector_flush(collector, NULL); /* after a failure, the tally refuses to end the batch */
    for (int member = 0; member < collector->members; member++) {
        free_feeder(collector->feeders[member]);
    }
    tt_team_destroy(collector->team);
    tt_queue_destroy(collector->queue);
    collector->tally->has_collector = false;
    pthread_mutex_destroy(&collector->lock);
    free((void *)collector->feeders);
    free(collector);
}

/* Takes the place of a feeder that has left, or a new one. The caller holds the lock. */
static tt_status enrol(tt_collector *collector, tt_feeder *feeder, tt_error *error)
{
    int member = 0;
    while (member < collector->members && collector->feeders[member] != NULL) {
        member++;
    }
    if (member == collector->members) {
        void *longer = realloc((void *)collector->feeders, (member + 1) * sizeof(tt_feeder *));
        if (longer == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        collector->feeders = (tt_feeder **)longer;
        collector->members++;
        if (collector->team != NULL) {
            const int threads = work_alone();
            tt_team_resize(collector->team, collector->members);
            omp_set_num_threads(threads);
        }
    }
    collector->feeders[member] = feeder;
    feeder->member = member;
    return TT_OK;
}

tt_status tt_feeder_create(tt_collector *collector, tt_feeder **feeder, tt_error *error)
{
    TT_NEED(feeder, error);
    *feeder = NULL;
    TT_NEED(collector, error);
    tt_feeder *made = aligned_alloc(_Alignof(tt_feeder), sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    *made = (tt_feeder){.held.fields = collector->tally->intake.fields, .collector = collector};
    tt_status status =
        tt_array_buffer_reserve(&made->held, TT_FEEDER_SEGMENTS + PADDING_SEGMENTS, error);
    const tt_sieve *sieve = &collector->tally->bins.sieve;
    if (status == TT_OK && collector->team != NULL && tt_sifts(sieve)) {
        made->pieces.fields = tt_fields_of_pieces(sieve, made->held.fields);
        status = tt_array_buffer_reserve(&made->pieces, made->held.capacity, error);
    }
    if (status == TT_OK) {
        pthread_mutex_lock(&collector->lock);
        status = enrol(collector, made, error);
        pthread_mutex_unlock(&collector->lock);
    }
    if (status != TT_OK) {
        free_feeder(made);
        return status;
    }
    *feeder = made;
    return TT_OK;
}

void tt_feeder_destroy(tt_feeder *feeder)
{
    if (feeder == NULL) {
        return;
    }
    tt_collector *collector = feeder->collector;
    tt_pass_segments_on(feeder, NULL); /* the next flush reports a failure */
    pthread_mutex_lock(&collector->lock);
    collector->feeders[feeder->member] = NULL;
    pthread_mutex_unlock(&collector->lock);
    free_feeder(feeder);
}
