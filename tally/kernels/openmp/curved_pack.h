/* The cursors of mesh/curved.h with a segment in each vector lane. `kind` is a constant. */
#ifndef TT_TALLY_KERNELS_OPENMP_CURVED_PACK_H
#define TT_TALLY_KERNELS_OPENMP_CURVED_PACK_H

#include "tally/kernels/openmp/mesh_lanes.h"
#include "tally/kernels/openmp/worker.h"

#include "mesh/curved.h"
#include "mesh/estimate.h"

typedef struct curved_pack {
    integers base;
    union {
#define MEMBER(NAME, KIND) tt_##NAME##_cursor NAME;
        TT_CURVED_CURSORS(MEMBER)
#undef MEMBER
    };
} curved_pack;

/* About how many crossings the segments from `first` have: 0 only for a miss. */
LANE_FUNCTION reals curved_survey(const tt_worker *worker, int first, tt_cursor_kind kind)
{
    const tt_bundle *bundle = &worker->bundle;
    tt_lane_segments segments;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        segments.position[a] = load(&bundle->position[a][first]);
        segments.direction[a] = load(&bundle->direction[a][first]);
    }
    segments.length = load(&bundle->length[first]);
    return tt_estimate_crossings(&worker->job.grid, kind, &segments);
}

/* For these segments of the bundle. Lanes that are not `wanted` are done. */
LANE_FUNCTION void curved_start(const tt_worker *worker, const int64_t *segment, mask wanted,
                                integers base, curved_pack *cursors, tt_cursor_kind kind)
{
    const tt_bundle *bundle = &worker->bundle;
    tt_lane_segments segments;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        segments.position[a] = gather_from(bundle->position[a], segment);
        segments.direction[a] = gather_from(bundle->direction[a], segment);
    }
    segments.length = pick(wanted, gather_from(bundle->length, segment), -TT_NEVER);
    cursors->base = base;
#define START(NAME, KIND)                                                                          \
    if (kind == (KIND)) {                                                                          \
        tt_##NAME##_start(&cursors->NAME, &worker->job.grid, &segments);                           \
    }
    TT_CURVED_CURSORS(START)
#undef START
}

/* Returns the lengths. A lane that crosses nothing has length 0, in the mesh's first voxel. */
LANE_FUNCTION reals curved_step(const tt_job *job, curved_pack *cursors, integers *address,
                                tt_cursor_kind kind)
{
    tt_lane_crossings crossing;
#define STEP(NAME, KIND)                                                                           \
    if (kind == (KIND)) {                                                                          \
        tt_##NAME##_step(&cursors->NAME, &job->grid, &crossing);                                   \
    }
    TT_CURVED_CURSORS(STEP)
#undef STEP
    const mask crossed = less(all(0), crossing.length);
    *address = cursors->base;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        if (job->layout.count[a] > 1) {
            const integers index = pick_integers(crossed, crossing.index[a], (integers){0});
            *address += (integers)gather(job->layout.offset[a], index);
        }
    }
    return larger(crossing.length, all(0));
}

LANE_FUNCTION mask curved_goes_on(const curved_pack *cursors, tt_cursor_kind kind)
{
    mask done = first_lanes(LANES);
#define ASK(NAME, KIND)                                                                            \
    if (kind == (KIND)) {                                                                          \
        done = tt_##NAME##_is_done(&cursors->NAME);                                                \
    }
    TT_CURVED_CURSORS(ASK)
#undef ASK
    return tt_not(done);
}

#endif
