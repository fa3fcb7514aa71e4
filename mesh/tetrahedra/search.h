/* The search of the tree for the next cell along a line. */
#ifndef TT_MESH_TETRAHEDRA_SEARCH_H
#define TT_MESH_TETRAHEDRA_SEARCH_H

#include "mesh/tetrahedra/pierce.h"

/* False for most cells that the line misses between two distances, at a fraction of the cost of
 * tt_pierce. The line passes beside a cell if the three edges of some corner all swing left. */
TT_INLINE bool tt_may_pierce(const tt_needle *needle, int32_t cell, double from, double to)
{
    int32_t vertex[4];
    tt_load_corners(needle->tables, cell, vertex);
    if (vertex[0] == TT_NO_CELL) {
        return false;
    }
    tt_image v[4];
    double offsets = 0;
    double nearest = HUGE_VAL;
    double furthest = -HUGE_VAL;
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        v[n] = tt_image_of(needle->tables, &needle->sight, vertex[n]);
        offsets += tt_offset_of(v[n]);
        nearest = tt_smaller(v[n].z, nearest);
        furthest = tt_larger(v[n].z, furthest);
    }
    double beside = 0;
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        const double least = tt_smaller(tt_swing(v[n], v[n ^ 1]), tt_swing(v[n], v[n ^ 2]));
        beside = tt_larger(tt_smaller(least, tt_swing(v[n], v[n ^ 3])), beside);
    }
    return (beside <= tt_swing_error(offsets, tt_larger(furthest, -nearest))) & (furthest >= from) &
           (nearest <= to);
}

/* Finds the first cell, other than `skipped`, in which the line has some length beyond `from` and
 * which it enters before `to`. It starts at the cell `nearby`, if there is one. */
TT_OUTLINE bool tt_search_tree(const tt_needle *needle, double from, double to, int32_t nearby,
                               int32_t skipped, tt_passage *first)
{
    const tt_tet_tables *tables = needle->tables;
    double slowness[3];
    tt_slowness_of(needle->direction, slowness);
    bool found = false;
    tt_descent descent = tt_descent_from(tables, nearby);
    while (descent.node != 0 && from < to) {
        const tt_bounds *box = &tables->tree[descent.node];
        double enter = from;
        const bool meets =
            box->low[0] <= box->high[0] &&
            tt_meets_box(box->low, box->high, needle->position, slowness, &enter, to);
        const tt_cell_range cells =
            tt_visit(&descent, tables, meets, needle->direction[box->axis] < 0);
        for (int32_t cell = cells.first; cell < cells.end && from < to; cell++) {
            tt_passage passage;
            if (cell != skipped && tt_may_pierce(needle, cell, from, to) &&
                tt_pierce(needle, cell, &passage) && passage.in.distance < to &&
                passage.out.distance > from && passage.out.distance > passage.in.distance) {
                *first = passage;
                to = passage.in.distance;
                found = true;
            }
        }
    }
    return found;
}

#endif
