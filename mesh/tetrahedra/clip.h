/* Drops the segments that stay clear of all tetrahedra, and the clear start of others. A search of
 * the tree would do the same, at the cost of dozens of crossings. */
#ifndef TT_MESH_TETRAHEDRA_CLIP_H
#define TT_MESH_TETRAHEDRA_CLIP_H

#include "mesh/tetrahedra/guess.h"

/* Beside a long wall, leaps are short and the tree does better. */
enum { TT_MOST_LEAPS = 12 };

/* Whether the segment meets the mesh's box beyond `*enter`, which it moves up to the box. */
TT_LANE_FUNCTION tt_mask tt_clip_to_box(const tt_grid *grid, const tt_lane_segments *segment,
                                        tt_reals *enter)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    const tt_reals longest = segment->length * (1 + 2 * TT_DIRECTION_TOLERANCE);
    tt_mask outside = tt_is_positive(*enter); /* or it may be, by then */
    tt_mask aside = tt_not(tt_is_positive(segment->length));
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const tt_reals below = tables->low[a] - segment->position[a];
        const tt_reals above = segment->position[a] - tables->high[a];
        const tt_reals gap = tt_larger(below, above);
        const tt_reals closing =
            tt_pick(tt_less(above, below), segment->direction[a], -segment->direction[a]);
        outside = outside | tt_is_positive(gap);
        /* tt_approach has brought every segment that could meet the mesh nearer than this. */
        aside = aside | (tt_is_positive(gap) & tt_less(closing * longest, gap)) |
                tt_less(tt_all(2 * grid->far_length), gap);
    }
    if (!tt_any(outside & tt_not(aside))) {
        return tt_not(aside);
    }
    /* For a start inside the box, this changes nothing. */
    tt_reals slowness[3];
    tt_slowness_of(segment->direction, slowness);
    return tt_not(aside) & tt_meets_box(tables->low, tables->high, segment->position, slowness,
                                        enter, segment->length);
}

/* Moves `*enter` on through empty voxels, and gives the `hits` that still may. A leap leaves the
 * cube of voxels that the clearance vouches for, by less than their margin. */
TT_LANE_FUNCTION tt_mask tt_leap_void(const tt_tet_tables *tables, const tt_lane_segments *segment,
                                      tt_mask hits, tt_reals *enter)
{
    const tt_reals scale = 1 / tt_norm_of(segment->direction);
    tt_reals start[3];
    tt_reals rate[3];
    tt_reals slowness[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        start[a] = (segment->position[a] - tables->low[a]) * tables->seeds_per_unit[a];
        rate[a] = segment->direction[a] * tables->seeds_per_unit[a] * scale;
        slowness[a] = 1 / tt_larger(tt_abs(rate[a]), tt_all(0x1p-1000));
    }
    TT_NO_UNROLL
    for (int leaps = 0; leaps < TT_MOST_LEAPS; leaps++) {
        tt_reals at[3];
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            at[a] = start[a] + *enter * rate[a];
        }
        const tt_reals clearance = tt_load_clearance(tables, tt_take_coarse_voxel(tables, at));
        const tt_mask is_clear = hits & tt_is_positive(clearance);
        if (!tt_any(is_clear)) {
            break;
        }
        tt_reals leap = segment->length;
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            const tt_reals behind = tt_pick(tt_is_negative(rate[a]), 1 - at[a], at[a]);
            const tt_reals ahead = clearance + TT_VOXEL_MARGIN / 2 - behind;
            leap = tt_smaller(ahead * slowness[a], leap);
            /* Only a point that has left the box is beyond its nearest voxel. */
            hits = hits & tt_not(is_clear & tt_less(tt_all(1 + TT_VOXEL_MARGIN / 4), behind));
        }
        *enter = tt_pick(is_clear & hits, *enter + leap, *enter);
        hits = hits & tt_less(*enter, segment->length);
    }
    return hits;
}

/* Whether the segment may score. `*enter` comes as its lead, and moves on past empty space. */
TT_LANE_FUNCTION tt_mask tt_tetrahedra_clip(const tt_grid *grid, const tt_lane_segments *segment,
                                            tt_reals *enter)
{
    const tt_mask hits = tt_clip_to_box(grid, segment, enter);
    return grid->tetrahedra.clearances != NULL && tt_any(hits)
               ? tt_leap_void(&grid->tetrahedra, segment, hits, enter)
               : hits;
}

#endif
