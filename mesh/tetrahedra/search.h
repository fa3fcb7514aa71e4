/* The search of the tree for the next cell along a line. */
#ifndef TT_MESH_TETRAHEDRA_SEARCH_H
#define TT_MESH_TETRAHEDRA_SEARCH_H

#include "mesh/tetrahedra/tour.h"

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
 * which it enters before `to`. It works outwards from the cell `nearby`, if there is one. */
TT_OUTLINE bool tt_search_tree(const tt_needle *needle, double from, double to, int32_t nearby,
                               int32_t skipped, tt_passage *first)
{
    tt_tour tour;
    tt_begin_tour(&tour, needle, from, to, nearby);
    bool found = false;
    for (int32_t cell; from < to && (cell = tt_next_cell(&tour, needle->tables)) != TT_NO_CELL;) {
        tt_passage passage;
        if (cell != skipped && tt_may_pierce(needle, cell, from, to) &&
            tt_pierce(needle, cell, &passage) && passage.in.distance < to &&
            passage.out.distance > from && passage.out.distance > passage.in.distance) {
            *first = passage;
            to = passage.in.distance;
            tt_limit_tour(&tour, needle->tables, to - from);
            found = true;
        }
    }
    return found;
}

#endif
