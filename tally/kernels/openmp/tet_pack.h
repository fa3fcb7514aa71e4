/* The walk of mesh/tetrahedra/walk.h with a segment in each vector lane. Each load from the tables
 * waits on the one before, so the packs take turns at every stage, and ask early for the next. */
#ifndef TT_TALLY_KERNELS_OPENMP_TET_PACK_H
#define TT_TALLY_KERNELS_OPENMP_TET_PACK_H

#include "tally/kernels/openmp/curved_pack.h"
#include "tally/kernels/openmp/recovery.h"

#include "mesh/tetrahedra/walk.h"

typedef struct tet_pack {
    integers base;
    tt_tetrahedra_cursor cursor;
} tet_pack;

typedef struct tet_guess {
    tt_guess guess;
    tt_move move;
    reals distance;
} tet_guess;

/* Prefetches the rows of a table, which has at least one. */
LANE_FUNCTION void fetch_rows(const void *table, int64_t row_bytes, integers rows)
{
    int64_t offset[LANES];
    spill(offset, tt_no_less_than(rows, 0) * row_bytes);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch((const char *)table + offset[lane]);
    }
}

LANE_FUNCTION void fetch_beyond(const tt_tet_tables *tables, tt_lane_link link)
{
    fetch_rows(tables->vertices, sizeof(tt_vertex), link.apex);
    fetch_rows(tables->links, sizeof(tt_link[4]), link.cell);
}

/* About how many crossings the segments from `first` have: 0 only for a miss. Gives how far along
 * each is clear of cells. */
LANE_FUNCTION reals tet_estimate(const tt_worker *worker, int first, double *enters)
{
    const tt_tet_tables *tables = &worker->job.grid.tetrahedra;
    const tt_lane_segments segments = segments_from(worker, first);
    reals enter = worker->segments.lead != NULL ? load(&worker->bundle.lead[first]) : all(0);
    const mask hits = tt_tetrahedra_clip(&worker->job.grid, &segments, &enter);
    store(&enters[first], enter);
    return pick(hits, 1 + (segments.length - enter) * tables->faces_per_unit, all(0));
}

LANE_FUNCTION void walk_to_starts(const tt_tet_tables *tables, const tet_pack *packs,
                                  tet_guess *guesses, int count)
{
    int live[TT_PACKS_IN_TURN];
    for (int n = 0; n < count; n++) {
        live[n] = n;
    }
    for (int moves = 0; moves < TT_MOST_GUESSES && count > 0; moves++) {
        int kept = 0;
        for (int turn = 0; turn < count; turn++) {
            tet_guess *own = &guesses[live[turn]];
            live[kept] = live[turn];
            kept += tt_plan_move(&own->guess, tables, own->distance, &own->move);
            fetch_beyond(tables, own->move.link);
        }
        count = kept;
        for (int turn = 0; turn < count; turn++) {
            const int n = live[turn];
            tt_make_move(&guesses[n].guess, tables, &packs[n].cursor.sight, &guesses[n].move);
        }
    }
}

/* Starts packs on the first `hits` of these segments of the bundle. */
LANE_FUNCTION void tet_start(const tt_worker *worker, const double *enters, const int64_t *segment,
                             int hits, tet_pack *packs, int count)
{
    const tt_tet_tables *tables = &worker->job.grid.tetrahedra;
    tet_guess guesses[TT_PACKS_IN_TURN];
    for (int n = 0; n < count; n++) {
        const int64_t *own = &segment[n * LANES];
        const tt_lane_segments segments = segments_of(worker, own, first_lanes(hits - n * LANES));
        packs[n].base = (integers)gather_from(worker->bundle.base, own);
        guesses[n].distance = gather_from(enters, own);
        tt_tetrahedra_sow(&packs[n].cursor, tables, &segments, guesses[n].distance);
        fetch_rows(tables->corners, sizeof(tt_corners), packs[n].cursor.next.cell);
    }
    for (int n = 0; n < count; n++) {
        tt_guess *guess = &guesses[n].guess;
        tt_guess_at(guess, tables, packs[n].cursor.next.cell);
        fetch_rows(tables->links, sizeof(tt_link[4]), guess->cell);
        TT_UNROLL
        for (int corner = 0; corner < 4; corner++) {
            fetch_rows(tables->vertices, sizeof(tt_vertex), guess->vertex[corner]);
        }
    }
    for (int n = 0; n < count; n++) {
        tt_look_at_guess(&guesses[n].guess, tables, &packs[n].cursor.sight);
        guesses[n].distance = tt_distance_to_aim_at(&guesses[n].guess, guesses[n].distance);
        guesses[n].move.link = packs[n].cursor.next;
    }
    walk_to_starts(tables, packs, guesses, count);
    for (int n = 0; n < count; n++) {
        tt_tetrahedra_adopt(&packs[n].cursor, tables, &guesses[n].guess);
    }
}

LANE_FUNCTION mask tet_goes_on(const tet_pack *cursors)
{
    return tt_not(tt_tetrahedra_is_done(&cursors->cursor));
}

/* A step of the stuck lanes alone. */
LANE_FUNCTION void recover(const tt_worker *worker, tt_tetrahedra_cursor *cursor,
                           const int64_t *segment, unsigned stuck, tt_lane_crossings *crossings)
{
    for (; stuck != 0; stuck &= stuck - 1) {
        const int lane = __builtin_ctz(stuck);
        tt_foothold foothold = {
            .reached = cursor->reached[lane],
            .length = cursor->length[lane],
            .next = {(int32_t)cursor->next.cell[lane], (int32_t)cursor->next.apex[lane]}};
        const tt_crossing crossing = tt_recover_lane(worker, segment[lane], &foothold);
        crossings->index[0][lane] = crossing.index[0];
        crossings->length[lane] = crossing.length;
        cursor->reached[lane] = foothold.reached;
        cursor->length[lane] = foothold.length;
        cursor->next.cell[lane] = foothold.next.cell;
        cursor->next.apex[lane] = foothold.next.apex;
        for (int n = 0; n < 3; n++) {
            cursor->vertex[n][lane] = foothold.vertex[n];
        }
    }
    tt_tetrahedra_look(cursor, &worker->job.grid.tetrahedra);
}

/* Takes a step, and returns the lengths. A lane that crosses nothing has length 0, in some cell.
 * `segment` names each lane's in the bundle. */
LANE_FUNCTION reals tet_step(const tt_worker *worker, tet_pack *cursors, const int64_t *segment,
                             integers *address)
{
    const tt_tet_tables *tables = &worker->job.grid.tetrahedra;
    tt_tetrahedra_cursor *cursor = &cursors->cursor;
    const mask goes_on = tet_goes_on(cursors);
    const unsigned stuck = lanes_of(goes_on & tt_tetrahedra_is_stuck(cursor));
    tt_lane_crossings crossings = {0};
    if (__builtin_expect(stuck != 0, false)) {
        tt_lane_crossings recovered = {0};
        recover(worker, cursor, segment, stuck, &recovered);
        crossings = recovered;
    } else {
        /* Lanes that are done keep to a cell that is in the cache. */
        cursor->next.cell = pick_integers(goes_on, cursor->next.cell, (integers){0});
        cursor->next.apex = pick_integers(goes_on, cursor->next.apex, (integers){0});
        tt_tetrahedra_walk(cursor, tables, &crossings);
    }
    fetch_beyond(tables, cursor->next);
    *address = cursors->base + crossings.index[0] * worker->job.layout.voxel_stride;
    return crossings.length;
}

#endif
