/* Turns the crossings of a pack into scores on the worker's list. */
#ifndef TT_TALLY_KERNELS_OPENMP_LISTING_H
#define TT_TALLY_KERNELS_OPENMP_LISTING_H

#include "tally/kernels/openmp/lanes.h"
#include "tally/kernels/openmp/worker.h"

/* Apart from the worker, so that it can stay in registers. */
typedef struct listing {
    tt_worker *worker;
    const tt_word *fetched; /* the sums to prefetch, or NULL */
    int columns;
    int64_t listed;
    integers crossings;
} listing;

LANE_FUNCTION listing open_listing(tt_worker *worker, int columns)
{
    return (listing){.worker = worker,
                     .fetched = worker->fetch_as_listed ? worker->job.sums.words : NULL,
                     .columns = columns,
                     .listed = worker->listed};
}

LANE_FUNCTION void fetch_sums(const listing *scores, int64_t first)
{
    const tt_score *earlier = &scores->worker->scores[first];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch(&scores->fetched[earlier[lane].address], 0, 2);
    }
}

LANE_FUNCTION void list(listing *scores, integers address, reals product)
{
    tt_worker *worker = scores->worker;
    store_pairs(&worker->scores[scores->listed], (reals)address, product);
    if (scores->fetched != NULL && scores->listed >= 2 * LANES) {
        /* Spread out like this, the misses overlap with tracing. */
        fetch_sums(scores, scores->listed - 2 * LANES);
    }
    scores->listed += LANES;
    if (__builtin_expect(scores->listed == TT_LIST_SCORES, 0)) {
        if (scores->fetched != NULL) {
            fetch_sums(scores, TT_LIST_SCORES - 2 * LANES);
            fetch_sums(scores, TT_LIST_SCORES - LANES);
        }
        worker->listed = TT_LIST_SCORES;
        tt_pass_scores_on(worker);
        scores->listed = 0;
    }
}

/* `segment` names each lane's in the bundle. */
LANE_FUNCTION void list_crossings(listing *scores, integers address, reals length, reals weight,
                                  const int64_t *segment)
{
    const tt_worker *worker = scores->worker;
    const mask crossed = less(all(0), length);
    scores->crossings += pick_integers(crossed, 1 + (integers){0}, (integers){0});
    list(scores, address, length * weight);
    for (int column = 1; column < scores->columns; column++) {
        const reals factor = gather_from(worker->bundle.factor[column], segment);
        address += worker->job.layout.column_stride;
        list(scores, address, pick(crossed, length * factor, all(0)));
    }
}

LANE_FUNCTION void close_listing(const listing *scores)
{
    scores->worker->listed = (int)scores->listed;
    for (int lane = 0; lane < LANES; lane++) {
        scores->worker->counters.crossings += scores->crossings[lane];
    }
}

#endif
