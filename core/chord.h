/* Making a segment of a step that is known by its ends. */
#ifndef TT_CORE_CHORD_H
#define TT_CORE_CHORD_H

#include "core/segment.h"

/* A path with no chord lies on this share of its length, at a weight that makes up for it. That is
 * less than positions resolve, and as a power of two it leaves the product exact. */
#define TT_POINT_SHARE 0x1p-60
/* In cm: the square of a shorter chord loses digits. */
#define TT_SHORTEST_CHORD 1e-150

/* Along z, a point on a plane or a cylinder scores by the edge rule. */
TT_INLINE void tt_head_along_z(tt_segment *step, tt_edge_rule rule)
{
    step->direction[0] = step->direction[1] = 0;
    step->direction[2] = rule == TT_EDGE_LOWER ? -1 : 1;
}

/* The step's direction holds the way to its end, which is `chord` long. Its length holds its true
 * path if `has_path`. False if it is a point, which is then still to be given a direction. */
TT_INLINE bool tt_spread_over_chord(tt_segment *step, double chord, bool has_path)
{
    const double path = has_path ? step->length : chord;
    if (chord < TT_SHORTEST_CHORD || chord < path * TT_POINT_SHARE) {
        step->length = has_path ? path * TT_POINT_SHARE : 0;
        step->weight /= TT_POINT_SHARE;
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        step->direction[axis] /= chord;
    }
    step->length = path;
    /* Otherwise the check of segments names it. */
    if (has_path && tt_is_finite(path) && tt_is_finite(chord)) {
        step->weight *= path / chord;
        step->length = chord;
    }
    return true;
}

#endif
