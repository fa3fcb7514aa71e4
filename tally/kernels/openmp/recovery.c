#include "tally/kernels/openmp/recovery.h"

#include "mesh/tetrahedra/cursor.h"

tt_crossing tt_recover_lane(const tt_worker *worker, int64_t segment, tt_foothold *foothold)
{
    tt_segment line;
    for (int a = 0; a < 3; a++) {
        line.position[a] = worker->bundle.position[a][segment];
        line.direction[a] = worker->bundle.direction[a][segment];
    }
    tt_tetrahedra_cursor cursor = {.sight = tt_sight_along(&line),
                                   .reached = foothold->reached,
                                   .length = foothold->length,
                                   .next = {foothold->next.cell, foothold->next.apex}};
    tt_crossing crossing = {{0}, 0};
    tt_tetrahedra_recover_in_place(&cursor, &worker->job.grid, &crossing);
    *foothold = (tt_foothold){cursor.reached,
                              cursor.length,
                              {cursor.next.cell, cursor.next.apex},
                              {cursor.vertex[0], cursor.vertex[1], cursor.vertex[2]}};
    return crossing;
}
