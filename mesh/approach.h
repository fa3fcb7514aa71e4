/* Keeps the digits of segments that start far from the mesh. */
#ifndef TT_MESH_APPROACH_H
#define TT_MESH_APPROACH_H

#include "core/segment.h"
#include "mesh/grid.h"

/* A segment shorter than this many mesh radii loses too few digits to matter. */
#define TT_FAR_RADII 64.0
/* Tetrahedra have slanted faces, and the rounding of a move could take a track out of one. */
#define TT_FAR_RADII_OF_TETRAHEDRA 1024.0

/* Moves a distant start along the segment's line to just outside the mesh, so that distances to
 * the mesh's surfaces are small numbers. The fused product keeps the new start on the line. */
TT_INLINE void tt_approach(const tt_grid *grid, tt_segment *segment)
{
    const double far = grid->far_length;
    /* A move gains 15 digits, and a double spans 616 decades. */
    for (int move = 0; move < 48 && segment->length > far; move++) {
        const double square = tt_square_norm(segment->direction);
        double ahead = 0;
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            ahead += (grid->centre[a] - segment->position[a]) * segment->direction[a];
        }
        if (!(ahead > far && tt_is_finite(ahead))) {
            return;
        }
        /* Stops short by more than its own rounding, so that it cannot pass the mesh. */
        const double step = ahead / square * (1 - 4 * DBL_EPSILON) - grid->diameter;
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            segment->position[a] = fma(step, segment->direction[a], segment->position[a]);
        }
        const double remaining = fma(-step, sqrt(square), segment->length);
        segment->length = remaining > 0 ? remaining : 0;
        segment->lead = fmax(fma(-step, sqrt(square), segment->lead), 0.0);
    }
}

#endif
