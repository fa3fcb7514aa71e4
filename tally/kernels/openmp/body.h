/* The one scoring body, for every vector width and every cursor: a bundle of segments goes through
 * the bins, a cursor and the list of scores. `kind` is a constant. */
#ifndef TT_TALLY_KERNELS_OPENMP_BODY_H
#define TT_TALLY_KERNELS_OPENMP_BODY_H

#include "tally/kernels/openmp/cartesian_pack.h"
#include "tally/kernels/openmp/curved_pack.h"
#include "tally/kernels/openmp/factors.h"
#include "tally/kernels/openmp/listing.h"
#include "tally/kernels/openmp/order.h"
#include "tally/kernels/openmp/tet_pack.h"

/* Segments. Their steps are short, and more of them would only crowd the nearest cache. */
enum { CARTESIAN_AT_ONCE = 64 };

/* The packs that take turns. */
typedef struct pack_set {
    int count;
    const int64_t *segment; /* of each lane of each pack, in the bundle */
    reals weight[TT_PACKS_IN_TURN];
    union {
        cartesian_pack cartesian[TT_PACKS_IN_TURN];
        curved_pack curved[TT_PACKS_IN_TURN];
        tet_pack tetrahedra[TT_PACKS_IN_TURN];
    };
} pack_set;

/* Starts on as many of `hits` segments as the packs hold. */
LANE_FUNCTION void start(const tt_worker *worker, const rays *clipped, const int64_t *segment,
                         int hits, pack_set *packs, tt_cursor_kind kind)
{
    const int64_t begun = kind == TT_CURSOR_CARTESIAN ? tt_min(hits, CARTESIAN_AT_ONCE) : hits;
    const int count = (int)tt_min(tt_divide_up(begun, LANES), TT_PACKS_IN_TURN);
    packs->count = count;
    packs->segment = segment;
    for (int n = 0; n < count; n++) {
        const int64_t *own = &segment[n * LANES];
        packs->weight[n] = gather_from(worker->bundle.factor[0], own);
        if (kind == TT_CURSOR_CARTESIAN) {
            const integers base = worker->bundle.has_bases
                                      ? (integers)gather_from(worker->bundle.base, own)
                                      : (integers){0};
            cartesian_start(worker, clipped, own, first_lanes(hits - n * LANES), base,
                            &packs->cartesian[n]);
        }
    }
    if (kind == TT_CURSOR_TETRAHEDRA) {
        tet_start(worker, clipped->enter, segment, hits, packs->tetrahedra, count);
    } else if (kind != TT_CURSOR_CARTESIAN) {
        curved_start(worker, segment, hits, packs->curved, count, kind);
    }
}

/* Steps packs, the longest first, to their ends. */
LANE_FUNCTION void finish_cartesian(tt_worker *worker, pack_set *packs, int columns)
{
    const tt_stop *stops = worker->routes->stops;
    listing scores = open_listing(worker, columns);
    for (int count = packs->count; count > 0;) {
        for (int n = 0; n < count; n++) {
            integers address;
            const reals length = cartesian_step(stops, &packs->cartesian[n], &address);
            list_crossings(&scores, address, length, packs->weight[n], &packs->segment[n * LANES]);
        }
        while (count > 0 && !tt_any(cartesian_goes_on(&packs->cartesian[count - 1]))) {
            count--;
        }
    }
    close_listing(&scores);
}

/* Their order rests on an estimate, so any of them may end first. */
LANE_FUNCTION void finish_in_any_order(tt_worker *worker, pack_set *packs, tt_cursor_kind kind)
{
    listing scores = open_listing(worker, worker->job.layout.columns);
    int live[TT_PACKS_IN_TURN];
    for (int n = 0; n < packs->count; n++) {
        live[n] = n;
    }
    for (int count = packs->count; count > 0;) {
        int kept = 0;
        for (int turn = 0; turn < count; turn++) {
            const int n = live[turn];
            integers address;
            reals length;
            live[kept] = n;
            if (kind == TT_CURSOR_TETRAHEDRA) {
                length =
                    tet_step(worker, &packs->tetrahedra[n], &packs->segment[n * LANES], &address);
                kept += tt_any(tet_goes_on(&packs->tetrahedra[n]));
            } else {
                length = curved_cross(&worker->job, &packs->curved[n], &address, kind);
                kept += tt_any(curved_goes_on(&packs->curved[n], kind));
            }
            list_crossings(&scores, address, length, packs->weight[n], &packs->segment[n * LANES]);
        }
        count = kept;
        curved_advance(&worker->job.grid, packs->curved, live, count, kind);
    }
    close_listing(&scores);
}

/* A line of half the arrays of the next bundle. Too many fetches at once would stall. */
LANE_FUNCTION void prefetch_segments(const tt_arrays *segments, int first, int half)
{
    const double *arrays[2][5] = {
        {segments->x, segments->y, segments->z, segments->length},
        {segments->u, segments->v, segments->w, segments->weight, segments->energy}};
    if (first % TT_LINE_WORDS != 0 || first >= segments->count) {
        return;
    }
    TT_UNROLL
    for (int n = 0; n < 5; n++) {
        if (arrays[half][n] != NULL) {
            __builtin_prefetch(&arrays[half][n][first], 0, 2);
        }
    }
}

LANE_FUNCTION void follow_segments(tt_worker *worker, tt_cursor_kind kind)
{
    rays clipped;
    int64_t rank[TT_BUNDLE_ROW];
    int64_t order[TT_BUNDLE_ROW];
    /* Two loops, as one would be a chain too long for its turns to overlap. */
    for (int first = 0; kind == TT_CURSOR_CARTESIAN && first < worker->bundle.count;
         first += LANES) {
        prefetch_segments(&worker->upcoming, first, 0);
        clip(worker, &clipped, first);
    }
    for (int first = 0; first < worker->bundle.count; first += LANES) {
        if (kind != TT_CURSOR_CARTESIAN) {
            prefetch_segments(&worker->upcoming, first, 0);
        }
        prefetch_segments(&worker->upcoming, first, 1);
        const reals crossings =
            kind == TT_CURSOR_CARTESIAN    ? cartesian_estimate(worker, &clipped, first)
            : kind == TT_CURSOR_TETRAHEDRA ? tet_estimate(worker, first, clipped.enter)
                                           : curved_estimate(worker, first, kind);
        store(&rank[first], (reals)rank_of(crossings));
    }
    const int hits = sort(rank, worker->bundle.count, order);
    pack_set packs;
    for (int first = 0; first < hits; first += packs.count * LANES) {
        start(worker, &clipped, &order[first], hits - first, &packs, kind);
        if (kind != TT_CURSOR_CARTESIAN) {
            finish_in_any_order(worker, &packs, kind);
        } else if (worker->job.layout.columns == 1) {
            /* This step is short enough to notice a loop over columns. */
            finish_cartesian(worker, &packs, 1);
        } else {
            finish_cartesian(worker, &packs, worker->job.layout.columns);
        }
    }
}

/* A function for each kind of cursor, as in one they would all be compiled worse. */
#define ALL_CURSORS(X)                                                                             \
    X(cartesian, TT_CURSOR_CARTESIAN) TT_CURVED_CURSORS(X) X(tetrahedra, TT_CURSOR_TETRAHEDRA)
#define DEFINE(NAME, KIND)                                                                         \
    static TARGET __attribute__((noinline)) void follow_##NAME(tt_worker *worker)                  \
    {                                                                                              \
        follow_segments(worker, KIND);                                                             \
    }
ALL_CURSORS(DEFINE)
#undef DEFINE

LANE_FUNCTION void score_bundle(tt_worker *worker)
{
    worker->paths |= WIDTH_TECHNIQUES;
    tt_admit_bundle(worker);
    if (worker->job.responses.count > 0) {
        find_factors(worker);
    }
#define FOLLOW(NAME, KIND)                                                                         \
    if (worker->job.grid.cursor == (KIND)) {                                                       \
        follow_##NAME(worker);                                                                     \
    }
    ALL_CURSORS(FOLLOW)
#undef FOLLOW
}

#endif
