/* The cursor of mesh/cartesian.h with a segment in each vector lane, to the same bits. */
#ifndef TT_TALLY_KERNELS_OPENMP_CARTESIAN_PACK_H
#define TT_TALLY_KERNELS_OPENMP_CARTESIAN_PACK_H

#include "mesh/cartesian.h"
#include "tally/kernels/openmp/rays.h"

/* A tt_cartesian_cursor in each lane. */
typedef struct cartesian_pack {
    reals position[3], reciprocal[3], next[3];
    reals enter, leave;
    integers stop[3];         /* in words from the first */
    reals nearest;            /* of `next` */
    int64_t following[LANES]; /* the stop beyond it */
    integers address;
} cartesian_pack;

/* Replaces wrong guesses, which are rare, by what the scalar search finds. */
TT_OUTLINE void correct_stops(const tt_worker *worker, const rays *clipped, int a,
                              const int64_t *segment, unsigned lanes, int64_t *stop)
{
    const tt_grid_axis *axis = &worker->job.grid.axis[a];
    const tt_axis_routes *routes = &worker->routes->axis[a];
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const int64_t n = segment[lane];
        tt_ray ray = {.enter = clipped->enter[n]};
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
LANE_FUNCTION unsigned aim(const tt_stop *stops, const int64_t *stop, int a,
                           cartesian_pack *cursors, reals *offset)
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
LANE_FUNCTION void look_ahead(cartesian_pack *cursors)
{
    const reals *next = cursors->next;
    const reals of_y_and_z = smaller(next[1], next[2]);
    const integers stop = pick_integers(less(next[2], next[1]), cursors->stop[2], cursors->stop[1]);
    cursors->nearest = smaller(next[0], of_y_and_z);
    /* Even past the end of a route, where the table has room for it. */
    store(cursors->following,
          (reals)(pick_integers(less(of_y_and_z, next[0]), stop, cursors->stop[0]) + STOP_WORDS));
}

/* tt_cartesian_start, for these segments of the bundle. Lanes that are not `wanted` are done. */
LANE_FUNCTION void cartesian_start(const tt_worker *worker, const rays *clipped,
                                   const int64_t *segment, mask wanted, integers base,
                                   cartesian_pack *cursors)
{
    int64_t pair[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        pair[lane] = 2 * segment[lane];
    }
    cursors->enter = gather_from(clipped->enter, segment);
    cursors->leave = pick(wanted, gather_from(clipped->leave, segment), cursors->enter);
    integers address = base;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        load_pairs(clipped->line[a], pair, &cursors->position[a], &cursors->reciprocal[a]);
        int64_t stop[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            stop[lane] = clipped->stop[a][segment[lane]];
        }
        reals offset;
        const unsigned wrong = aim(worker->routes->stops, stop, a, cursors, &offset);
        if (wrong != 0) {
            correct_stops(worker, clipped, a, segment, wrong, stop);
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
LANE_FUNCTION reals cartesian_step(const tt_stop *stops, cartesian_pack *cursors, integers *address)
{
    *address = cursors->address;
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

LANE_FUNCTION mask cartesian_goes_on(const cartesian_pack *cursors)
{
    return less(cursors->enter, cursors->leave);
}

#endif
