/* What the coordinates of a curved mesh share. Each follows a line on its own, as a sweep over its
 * bins, and mesh/merge.h merges the three. */
#ifndef TT_MESH_SWEEP_H
#define TT_MESH_SWEEP_H

#include "mesh/lanes.h"

#define TT_NEVER tt_all(HUGE_VAL)

/* A segment's line, relative to the mesh's origin. The direction is as given, since to normalise
 * it would round a track off the surface or axis that it lies in. */
typedef struct tt_line {
    tt_reals position[3], direction[3], length;
    tt_reals norm, inverse_norm; /* of the direction */
    tt_mask upper;               /* the edge rule */
} tt_line;

typedef struct tt_sweep {
    tt_reals next;     /* the distance at which the bin changes */
    tt_integers index; /* the bin; -1 below the first edge, and `count` above the last */
    tt_integers step;  /* the change: 1 or -1, but for a jump through the axis or the centre */
} tt_sweep;

TT_LANE_FUNCTION tt_line tt_line_of(const tt_grid *grid, const tt_lane_segments *segment)
{
    tt_line line;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        line.position[a] = segment->position[a] - grid->origin[a];
        line.direction[a] = segment->direction[a];
    }
    line.length = segment->length;
    const tt_reals *d = line.direction;
    line.norm = tt_root(tt_fma(d[0], d[0], tt_fma(d[1], d[1], d[2] * d[2])));
    line.inverse_norm = tt_ordinary_reciprocal(line.norm);
    line.upper = tt_all_if(grid->edge_rule == TT_EDGE_UPPER);
    return line;
}

TT_LANE_FUNCTION tt_mask tt_rises(const tt_sweep *sweep)
{
    return tt_exceeds(sweep->step, 0);
}

/* The edge that a moving sweep comes to next: -1 or count + 1 if it has left the last behind. */
TT_LANE_FUNCTION tt_integers tt_edge_ahead(const tt_sweep *sweep)
{
    return tt_pick_integers(tt_rises(sweep), sweep->index + 1, sweep->index);
}

TT_LANE_FUNCTION tt_mask tt_has_edge(const tt_grid_axis *axis, tt_integers edge)
{
    return tt_in_range(edge, axis->count + 1);
}

/* The same edge if there is one, else one that is safe to look up. */
TT_LANE_FUNCTION tt_integers tt_some_edge(const tt_grid_axis *axis, tt_integers edge)
{
    return tt_pick_integers(tt_has_edge(axis, edge), edge, tt_all_integers(0));
}

TT_LANE_FUNCTION void tt_change_bin(tt_sweep *sweep, tt_mask moves)
{
    sweep->index = tt_pick_integers(moves, sweep->index + sweep->step, sweep->index);
}

/* A vector times a power of two that makes its largest part about 2^250, so that products neither
 * overflow nor lose a denormal part. */
typedef struct tt_magnified {
    tt_reals part[3];
    tt_reals scale, inverse_scale;
} tt_magnified;

/* In two dimensions, z becomes 0. */
TT_LANE_FUNCTION tt_magnified tt_magnify(const tt_reals vector[3], int dimensions)
{
    tt_reals size = 0x1p-750 + tt_abs(vector[0]);
    TT_UNROLL
    for (int a = 1; a < dimensions; a++) {
        size += tt_abs(vector[a]);
    }
    tt_magnified large;
    large.inverse_scale = tt_binade(size) * 0x1p-250;
    large.scale = tt_invert_binade(large.inverse_scale);
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        large.part[a] = a < dimensions ? vector[a] * large.scale : tt_all(0);
    }
    return large;
}

/* A pace is the distance along the line per unit of something else. It is kept finite, so that an
 * edge that the line starts on is at distance 0 and not NaN. */
TT_LANE_FUNCTION tt_reals tt_finite_pace(tt_reals pace)
{
    return tt_smaller(pace, tt_all(DBL_MAX));
}

#endif
