/* The cursors of mesh/curved.h with a segment in each vector lane. `kind` is a constant. */
#ifndef TT_TALLY_KERNELS_OPENMP_CURVED_PACK_H
#define TT_TALLY_KERNELS_OPENMP_CURVED_PACK_H

#include "tally/kernels/openmp/mesh_lanes.h"
#include "tally/kernels/openmp/worker.h"

#include "mesh/curved.h"
#include "mesh/estimate.h"

typedef struct curved_pack {
    integers base;
    mask goes_on; /* unless it is taken apart */
    union {
#define MEMBER(NAME, KIND) tt_##NAME##_cursor NAME;
        TT_CURVED_CURSORS(MEMBER)
#undef MEMBER
    };
} curved_pack;

/* Whether a cursor's steps are taken apart, and each part done for all packs. One lane gains
 * nothing by that. */
LANE_FUNCTION bool is_taken_apart(tt_cursor_kind kind)
{
#define IS(NAME, KIND) || kind == (KIND)
    return LANES > 1 && (false TT_SWEPT_CURSORS(IS));
#undef IS
}

/* The bundle's segments from `first`. */
LANE_FUNCTION tt_lane_segments segments_from(const tt_worker *worker, int first)
{
    const tt_bundle *bundle = &worker->bundle;
    tt_lane_segments segments;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        segments.position[a] = load(&bundle->position[a][first]);
        segments.direction[a] = load(&bundle->direction[a][first]);
    }
    segments.length = load(&bundle->length[first]);
    return segments;
}

/* About how many crossings the segments from `first` have: 0 only for a miss. */
LANE_FUNCTION reals curved_estimate(const tt_worker *worker, int first, tt_cursor_kind kind)
{
    const tt_lane_segments segments = segments_from(worker, first);
    if (!is_taken_apart(kind)) {
        return pick(less(all(0), segments.length), all(1), all(0));
    }
    return tt_estimate_crossings(&worker->job.grid, kind, &segments);
}

LANE_FUNCTION tt_sweeps sweeps_of(curved_pack *cursors, tt_cursor_kind kind)
{
#define GIVE(NAME, KIND)                                                                           \
    if (kind == (KIND)) {                                                                          \
        return tt_##NAME##_sweeps(&cursors->NAME);                                                 \
    }
    TT_SWEPT_CURSORS(GIVE)
#undef GIVE
    __builtin_unreachable();
}

/* These segments of the bundle. Lanes that are not `wanted` have no length. */
LANE_FUNCTION tt_lane_segments segments_of(const tt_worker *worker, const int64_t *segment,
                                           mask wanted)
{
    const tt_bundle *bundle = &worker->bundle;
    tt_lane_segments segments;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        segments.position[a] = gather_from(bundle->position[a], segment);
        segments.direction[a] = gather_from(bundle->direction[a], segment);
    }
    segments.length = pick(wanted, gather_from(bundle->length, segment), -TT_NEVER);
    return segments;
}

/* Starts packs on the first `hits` of these segments of the bundle. */
LANE_FUNCTION void curved_start(const tt_worker *worker, const int64_t *segment, int hits,
                                curved_pack *packs, int count, tt_cursor_kind kind)
{
    tt_line lines[TT_PACKS_IN_TURN];
    for (int n = 0; n < count; n++) {
        const mask wanted = first_lanes(hits - n * LANES);
        const tt_lane_segments segments = segments_of(worker, &segment[n * LANES], wanted);
        packs[n].base = (integers)gather_from(worker->bundle.base, &segment[n * LANES]);
        if (is_taken_apart(kind)) {
            lines[n] = tt_line_of(&worker->job.grid, &segments);
            continue;
        }
#define START(NAME, KIND)                                                                          \
    if (kind == (KIND)) {                                                                          \
        packs[n].goes_on =                                                                         \
            wanted & tt_##NAME##_start(&packs[n].NAME, &worker->job.grid, &segments);              \
    }
        TT_CURVED_CURSORS(START)
#undef START
    }
    if (!is_taken_apart(kind)) {
        return;
    }
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        for (int n = 0; n < count; n++) {
            tt_sweeps_place(sweeps_of(&packs[n], kind), &worker->job.grid, &lines[n], a);
        }
        for (int n = 0; n < count; n++) {
            tt_sweeps_depart(sweeps_of(&packs[n], kind), &worker->job.grid, &lines[n], a);
        }
    }
}

LANE_FUNCTION mask curved_goes_on(curved_pack *cursors, tt_cursor_kind kind)
{
    return is_taken_apart(kind) ? tt_goes_on(sweeps_of(cursors, kind).rest) : cursors->goes_on;
}

LANE_FUNCTION void take_whole_step(const tt_grid *grid, curved_pack *cursors,
                                   tt_lane_crossings *crossing, tt_cursor_kind kind)
{
    const mask stepping = cursors->goes_on;
#define STEP(NAME, KIND)                                                                           \
    if (kind == (KIND) && tt_any(stepping)) {                                                      \
        tt_##NAME##_step(&cursors->NAME, grid, crossing);                                          \
        cursors->goes_on = stepping & tt_not(tt_##NAME##_is_done(&cursors->NAME));                 \
    }
    TT_CURVED_CURSORS(STEP)
#undef STEP
    crossing->length = pick(stepping, crossing->length, all(0));
}

/* Begins a step, and returns the lengths. A lane that crosses nothing has length 0, in some voxel
 * of the mesh. */
LANE_FUNCTION reals curved_cross(const tt_job *job, curved_pack *cursors, integers *address,
                                 tt_cursor_kind kind)
{
    tt_lane_crossings crossing = {0};
    if (is_taken_apart(kind)) {
        tt_sweeps_skip(sweeps_of(cursors, kind), &job->grid, 0);
        tt_sweeps_cross(sweeps_of(cursors, kind), &crossing);
    } else {
        take_whole_step(&job->grid, cursors, &crossing, kind);
    }
    *address = cursors->base;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        if (!is_taken_apart(kind) || sweeps_of(cursors, kind).coordinate[a] != TT_UNSWEPT) {
            const mask inside = tt_in_range(crossing.index[a], job->grid.axis[a].count);
            const integers index = pick_integers(inside, crossing.index[a], (integers){0});
            *address += (integers)gather(job->layout.offset[a], index);
        }
    }
    return larger(crossing.length, all(0));
}

/* Ends the step of the packs whose numbers are `live`. */
LANE_FUNCTION void curved_advance(const tt_grid *grid, curved_pack *packs, const int *live,
                                  int count, tt_cursor_kind kind)
{
    if (!is_taken_apart(kind)) {
        return;
    }
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        /* Often no lane changes an angle's bin. A list skips those packs without a branch. */
        const bool seldom = tt_is_angle(sweeps_of(packs, kind).coordinate[a]);
        int due[TT_PACKS_IN_TURN];
        int found = 0;
        for (int n = 0; seldom && n < count; n++) {
            due[found] = live[n];
            found += tt_any(tt_is_due(sweeps_of(&packs[live[n]], kind), a));
        }
        for (int n = 0; n < (seldom ? found : count); n++) {
            tt_sweeps_advance(sweeps_of(&packs[seldom ? due[n] : live[n]], kind), grid, a);
        }
    }
}

#endif
