/* The one scoring body, for every vector width and every cursor: a bundle of segments goes through
 * the bins, a cursor and the list of scores. A pack is a vector of cursors. `kind` is a constant.
 */
#ifndef TT_TALLY_KERNELS_OPENMP_BODY_H
#define TT_TALLY_KERNELS_OPENMP_BODY_H

#include "tally/kernels/openmp/cartesian_pack.h"
#include "tally/kernels/openmp/curved_pack.h"
#include "tally/kernels/openmp/factors.h"
#include "tally/kernels/openmp/order.h"

/* A step waits on the one before it, so this many packs take turns. */
enum { PACKS_IN_FLIGHT = 8 };

typedef struct pack {
    const int64_t *segment; /* of each lane, in the bundle */
    reals weight;
    union {
        cartesian_pack cartesian;
        curved_pack curved;
    };
} pack;

LANE_FUNCTION void start(const tt_worker *worker, const rays *clipped, const int64_t *segment,
                         mask wanted, pack *cursors, tt_cursor_kind kind)
{
    const integers base = (integers)gather_from(worker->bundle.base, segment);
    cursors->segment = segment;
    cursors->weight = gather_from(worker->bundle.factor[0], segment);
    if (kind == TT_CURSOR_CARTESIAN) {
        cartesian_start(worker, clipped, segment, wanted, base, &cursors->cartesian);
    } else {
        curved_start(worker, segment, wanted, base, &cursors->curved, kind);
    }
}

LANE_FUNCTION bool is_done(const pack *cursors, tt_cursor_kind kind)
{
    return lanes_of(kind == TT_CURSOR_CARTESIAN ? cartesian_goes_on(&cursors->cartesian)
                                                : curved_goes_on(&cursors->curved, kind)) == 0;
}

LANE_FUNCTION void list(tt_worker *worker, integers address, reals product)
{
    const int place = worker->listed;
    store_pairs(&worker->scores[place], (reals)address, product);
    if (worker->fetch_as_listed && place >= 2 * LANES) {
        /* Spread out like this, the misses overlap with tracing. */
        const tt_score *earlier = &worker->scores[place - 2 * LANES];
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            __builtin_prefetch(&worker->job.sums.words[earlier[lane].address], 0, 2);
        }
    }
    worker->listed = place + LANES;
    if (place + LANES == TT_LIST_SCORES) {
        tt_pass_scores_on(worker);
    }
}

/* Steps packs, the longest first, to their ends. */
LANE_FUNCTION void finish(tt_worker *worker, pack *packs, int count, tt_cursor_kind kind)
{
    const tt_stop *stops = kind == TT_CURSOR_CARTESIAN ? worker->routes->stops : NULL;
    const int columns = worker->job.layout.columns;
    integers crossings = {0};
    pack *live[PACKS_IN_FLIGHT];
    for (int n = 0; n < count; n++) {
        live[n] = &packs[n];
    }
    while (count > 0) {
        int kept = 0;
        for (int n = 0; n < count; n++) {
            pack *cursors = live[n];
            integers address;
            const reals length = kind == TT_CURSOR_CARTESIAN
                                     ? cartesian_step(stops, &cursors->cartesian, &address)
                                     : curved_step(&worker->job, &cursors->curved, &address, kind);
            live[kept] = cursors;
            kept += !is_done(cursors, kind);
            const mask crossed = less(all(0), length);
            crossings = pick_integers(crossed, crossings + 1, crossings);
            list(worker, address, length * cursors->weight);
            for (int column = 1; column < columns; column++) {
                const reals factor = gather_from(worker->bundle.factor[column], cursors->segment);
                address += worker->job.layout.column_stride;
                list(worker, address, pick(crossed, length * factor, all(0)));
            }
        }
        count = kept;
    }
    for (int lane = 0; lane < LANES; lane++) {
        worker->counters.crossings += crossings[lane];
    }
}

LANE_FUNCTION void prefetch_segments(const tt_segments *segments, int first)
{
    const double *arrays[] = {segments->x,      segments->y,      segments->z,
                              segments->u,      segments->v,      segments->w,
                              segments->length, segments->weight, segments->energy};
    for (size_t n = 0; n < sizeof arrays / sizeof *arrays; n++) {
        if (arrays[n] != NULL) {
            __builtin_prefetch(&arrays[n][first], 0, 2);
        }
    }
}

LANE_FUNCTION void follow_segments(tt_worker *worker, tt_cursor_kind kind)
{
    rays clipped;
    int64_t rank[TT_BUNDLE_ROW];
    int64_t order[TT_BUNDLE_ROW];
    for (int first = 0; first < worker->bundle.count; first += LANES) {
        if (first % TT_LINE_WORDS == 0 && first < worker->upcoming.count) {
            prefetch_segments(&worker->upcoming, first);
        }
        const reals crossings = kind == TT_CURSOR_CARTESIAN
                                    ? cartesian_survey(worker, &clipped, first)
                                    : curved_survey(worker, first, kind);
        store(&rank[first], (reals)rank_of(crossings));
    }
    const int hits = sort(rank, worker->bundle.count, order);
    for (int first = 0; first < hits;) {
        pack packs[PACKS_IN_FLIGHT];
        int count = 0;
        for (; count < PACKS_IN_FLIGHT && first < hits; first += LANES) {
            start(worker, &clipped, &order[first], first_lanes(hits - first), &packs[count++],
                  kind);
        }
        finish(worker, packs, count, kind);
    }
}

LANE_FUNCTION void score_bundle(tt_worker *worker)
{
    worker->paths |= WIDTH_TECHNIQUES;
    tt_admit_bundle(worker);
    if (worker->job.responses.count > 0) {
        find_factors(worker);
    }
#define FOLLOW(NAME, KIND)                                                                         \
    if (worker->job.grid.cursor == (KIND)) {                                                       \
        follow_segments(worker, KIND);                                                             \
    }
    FOLLOW(cartesian, TT_CURSOR_CARTESIAN)
    TT_CURVED_CURSORS(FOLLOW)
#undef FOLLOW
}

#endif
