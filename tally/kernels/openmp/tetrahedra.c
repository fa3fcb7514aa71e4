/* Follows a bundle through tetrahedra. A step is a long chain of loads and arithmetic with no
 * branch to mispredict, so many cursors take turns, and each asks early for what it will load next.
 */
#include "mesh/tetrahedra/cursor.h"
#include "tally/kernels/openmp/worker.h"

/* Their cursors, and what they have prefetched, fit the nearest cache. */
enum { TRACKS_IN_TURN = 48 };

typedef struct hit {
    double enter;
    int32_t segment; /* in the bundle */
    int32_t seed;    /* at first, its place */
} hit;

typedef struct track {
    tt_tetrahedra_cursor cursor;
    int64_t segment;
} track;

TT_INLINE tt_segment segment_of(const tt_bundle *bundle, int n)
{
    return (tt_segment){
        .position = {bundle->position[0][n], bundle->position[1][n], bundle->position[2][n]},
        .direction = {bundle->direction[0][n], bundle->direction[1][n], bundle->direction[2][n]},
        .length = bundle->length[n]};
}

static int find_hits(const tt_worker *worker, hit *hits)
{
    const tt_grid *grid = &worker->job.grid;
    const tt_tet_tables *tables = &grid->tetrahedra;
    int count = 0;
    for (int n = 0; n < worker->bundle.count; n++) {
        const tt_segment segment = segment_of(&worker->bundle, n);
        hits[count].segment = n;
        count += tt_tetrahedra_clip(grid, &segment, &hits[count].enter);
    }
    for (hit *own = hits; own < hits + count; own++) {
        const tt_segment segment = segment_of(&worker->bundle, own->segment);
        own->seed = tables->seeds[tt_tetrahedra_seed(tables, &segment, own->enter)];
        __builtin_prefetch(&tables->corners[tt_max(own->seed, 0)]);
        __builtin_prefetch(&tables->links[4 * tt_max(own->seed, 0)]);
    }
    for (const hit *own = hits; own < hits + count; own++) {
        for (int n = 0; n < 4 && own->seed != TT_NO_CELL; n++) {
            __builtin_prefetch(&tables->vertices[tables->corners[own->seed].vertex[n]]);
        }
    }
    return count;
}

TT_INLINE void fetch_next_cell(const tt_tet_tables *tables, const tt_tetrahedra_cursor *cursor)
{
    __builtin_prefetch(&tables->vertices[tt_max(cursor->next.apex, 0)]);
    __builtin_prefetch(&tables->links[4 * tt_max(cursor->next.cell, 0)]);
}

TT_INLINE void list_crossing(tt_worker *worker, int64_t segment, const tt_crossing *crossing)
{
    const tt_layout *layout = &worker->job.layout;
    if (!(crossing->length > 0)) {
        return;
    }
    worker->counters.crossings++;
    int64_t address = worker->bundle.base[segment] + tt_cell_address(layout, crossing->index[0]);
    for (int column = 0; column < layout->columns; column++, address += layout->column_stride) {
        worker->scores[worker->listed++] =
            (tt_score){address, crossing->length * worker->bundle.factor[column][segment]};
        if (worker->listed == TT_LIST_SCORES) {
            tt_pass_scores_on(worker);
        }
    }
}

void tt_follow_tetrahedra(tt_worker *worker)
{
    const tt_grid *grid = &worker->job.grid;
    const tt_tet_tables *tables = &grid->tetrahedra;
    hit hits[TT_BUNDLE_SEGMENTS];
    const hit *const end = hits + find_hits(worker, hits);
    track tracks[TRACKS_IN_TURN];
    track *turns[TRACKS_IN_TURN]; /* the live ones first */
    for (int n = 0; n < TRACKS_IN_TURN; n++) {
        turns[n] = &tracks[n];
    }
    int live = 0;
    for (const hit *next = hits; next < end || live > 0;) {
        for (; next < end && live < TRACKS_IN_TURN; next++) {
            track *own = turns[live];
            const tt_segment segment = segment_of(&worker->bundle, next->segment);
            tt_tetrahedra_enter(&own->cursor, tables, &segment, next->enter, next->seed);
            own->segment = next->segment;
            fetch_next_cell(tables, &own->cursor);
            live += !tt_tetrahedra_is_done(&own->cursor);
        }
        int kept = 0;
        for (int n = 0; n < live; n++) {
            track *own = turns[n];
            tt_crossing crossing;
            tt_tetrahedra_step(&own->cursor, grid, &crossing);
            fetch_next_cell(tables, &own->cursor);
            list_crossing(worker, own->segment, &crossing);
            turns[n] = turns[kept];
            turns[kept] = own;
            kept += !tt_tetrahedra_is_done(&own->cursor);
        }
        live = kept;
    }
}
