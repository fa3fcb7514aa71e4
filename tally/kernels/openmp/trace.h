/* The traversal of mesh/cartesian.h with a segment in each vector lane, to the same bits. */
#ifndef TT_TALLY_KERNELS_OPENMP_TRACE_H
#define TT_TALLY_KERNELS_OPENMP_TRACE_H

#include "mesh/cartesian.h"
#include "tally/kernels/openmp/rays.h"

/* A step waits on the one before it, so this many packs take turns. */
enum { PACKS_IN_FLIGHT = 8 };

/* A tt_cartesian_cursor in each lane. */
typedef struct pack {
    reals position[3], reciprocal[3], next[3];
    reals enter, leave, weight;
    integers stop[3];         /* in words from the first */
    reals nearest;            /* of `next` */
    int64_t following[LANES]; /* the stop beyond it */
    integers address;
    integers segment; /* in the bundle */
} pack;

/* Replaces wrong guesses, which are rare, by what the scalar search finds. */
TT_OUTLINE void correct_stops(const tt_worker *worker, const rays *clipped, int a, int first,
                              unsigned lanes, int64_t *stop)
{
    const tt_grid_axis *axis = &worker->job.grid.axis[a];
    const tt_axis_routes *routes = &worker->routes->axis[a];
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const int64_t n = clipped->order[first + lane] / 2;
        tt_ray ray = {.enter = clipped->span[n][0]};
        ray.position[a] = clipped->line[a][n][0];
        ray.reciprocal[a] = clipped->line[a][n][1];
        const int32_t bin =
            tt_entry_bin(&ray, a, worker->bundle.direction[a][n], axis, axis->edges);
        stop[lane] =
            (ray.reciprocal[a] > 0 ? routes->rising + bin : routes->falling - bin) * STOP_WORDS;
    }
}

/* Puts a pack at stops of one axis, and gives their offsets. Returns the lanes that are
 * not there. */
LANE_FUNCTION unsigned aim(const tt_stop *stops, const int64_t *stop, int a, pack *cursors,
                           reals *offset)
{
    reals entry;
    reals exit;
    reals step;
    load_pairs(&stops->entry, stop, &entry, offset);
    load_pairs(&stops->exit, stop, &exit, &step);
    const reals behind = (entry - cursors->position[a]) * cursors->reciprocal[a];
    cursors->next[a] = (exit - cursors->position[a]) * cursors->reciprocal[a];
    return lanes_of(less(cursors->enter, behind) | ~less(cursors->enter, cursors->next[a]));
}

/* Finds the plane that each lane meets next. This is done a step early, so that the stops have
 * reached memory when they are loaded from it one by one. */
LANE_FUNCTION void look_ahead(pack *cursors)
{
    const reals *next = cursors->next;
    const reals of_y_and_z = smaller(next[1], next[2]);
    const integers stop = pick_integers(less(next[2], next[1]), cursors->stop[2], cursors->stop[1]);
    cursors->nearest = smaller(next[0], of_y_and_z);
    /* Even past the end of a route, where the table has room for it. */
    store(cursors->following,
          (reals)(pick_integers(less(of_y_and_z, next[0]), stop, cursors->stop[0]) + STOP_WORDS));
}

/* tt_cartesian_start, for the rays from `first` in sorted order. */
LANE_FUNCTION void start(const tt_worker *worker, const rays *clipped, int first, pack *cursors)
{
    const int64_t *order = &clipped->order[first];
    reals base;
    load_pairs(clipped->span, order, &cursors->enter, &cursors->leave);
    load_pairs(clipped->scoring, order, &cursors->weight, &base);
    cursors->segment = (integers)load(order) >> 1;
    integers address = (integers)base;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        load_pairs(clipped->line[a], order, &cursors->position[a], &cursors->reciprocal[a]);
        int64_t stop[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            stop[lane] = clipped->stop[a][order[lane] >> 1];
        }
        reals offset;
        const unsigned wrong = aim(worker->routes->stops, stop, a, cursors, &offset);
        if (wrong != 0) {
            correct_stops(worker, clipped, a, first, wrong, stop);
            aim(worker->routes->stops, stop, a, cursors, &offset);
        }
        memcpy(&cursors->stop[a], stop, sizeof stop);
        address += (integers)offset;
    }
    cursors->address = address;
    look_ahead(cursors);
}

/* tt_cartesian_next, but across one plane at a time: a tie gives a crossing of length 0, and so
 * does a lane that has finished. Returns the lengths, in the voxels that the pack was in. */
LANE_FUNCTION reals step(const tt_stop *stops, pack *cursors)
{
    const reals nearest = cursors->nearest;
    const reals reached = smaller(nearest, cursors->leave);
    const reals length = reached - cursors->enter;
    const mask moves = less(nearest, cursors->leave);
    const mask x = equal(cursors->next[0], nearest);
    const mask y = equal(cursors->next[1], nearest);
    const mask crosses[3] = {moves & x, moves & ~x & y, moves & ~(x | y)};
    const integers stop = (integers)load(cursors->following);
    const reals position =
        pick(x, cursors->position[0], pick(y, cursors->position[1], cursors->position[2]));
    const reals reciprocal =
        pick(x, cursors->reciprocal[0], pick(y, cursors->reciprocal[1], cursors->reciprocal[2]));
    reals exit;
    reals stride;
    load_pairs(&stops->exit, cursors->following, &exit, &stride);
    const reals next = (exit - position) * reciprocal;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        cursors->stop[a] = pick_integers(crosses[a], stop, cursors->stop[a]);
        cursors->next[a] = pick(crosses[a], next, cursors->next[a]);
    }
    cursors->address += (integers)pick(moves, stride, all(0));
    cursors->enter = reached;
    look_ahead(cursors);
    return length;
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
LANE_FUNCTION void finish(tt_worker *worker, pack *packs, int count)
{
    const tt_stop *stops = worker->routes->stops;
    const int columns = worker->job.layout.columns;
    integers crossings = {0};
    while (count > 0) {
        for (pack *cursors = packs; cursors < packs + count; cursors++) {
            integers address = cursors->address;
            const reals length = step(stops, cursors);
            const mask crossed = less(all(0), length);
            crossings = pick_integers(crossed, crossings + 1, crossings);
            list(worker, address, length * cursors->weight);
            for (int column = 1; column < columns; column++) {
                const reals factor = gather(worker->bundle.factor[column], cursors->segment);
                address += worker->job.layout.column_stride;
                list(worker, address, pick(crossed, length * factor, all(0)));
            }
        }
        while (count > 0 && lanes_of(less(packs[count - 1].enter, packs[count - 1].leave)) == 0) {
            count--;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        worker->counters.crossings += crossings[lane];
    }
}

LANE_FUNCTION void prefetch_segments(const tt_segments *segments, int first)
{
    const double *arrays[] = {segments->x, segments->y, segments->z,      segments->u,
                              segments->v, segments->w, segments->length, segments->weight};
    for (size_t n = 0; n < sizeof arrays / sizeof *arrays && arrays[n] != NULL; n++) {
        __builtin_prefetch(&arrays[n][first], 0, 2);
    }
}

LANE_FUNCTION void trace(tt_worker *worker)
{
    rays clipped;
    for (int first = 0; first < worker->bundle.count; first += LANES) {
        if (first % TT_LINE_WORDS == 0 && first < worker->upcoming.count) {
            prefetch_segments(&worker->upcoming, first);
        }
        prepare(worker, &clipped, first);
    }
    const int hits = sort(&clipped, worker->bundle.count);
    /* Spare lanes of the last pack repeat a ray, with no length left. */
    for (int spare = hits; spare % LANES != 0; spare++) {
        clipped.order[spare] = clipped.order[0];
    }
    for (int first = 0; first < hits;) {
        pack packs[PACKS_IN_FLIGHT];
        int count = 0;
        for (; count < PACKS_IN_FLIGHT && first < hits; first += LANES) {
            start(worker, &clipped, first, &packs[count++]);
        }
        for (int spare = hits; spare < first; spare++) {
            packs[count - 1].leave[spare % LANES] = packs[count - 1].enter[spare % LANES];
        }
        finish(worker, packs, count);
    }
}

#endif
