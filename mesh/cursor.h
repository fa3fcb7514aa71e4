/* The voxels of a segment, in order, on any kind of mesh. */
#ifndef TT_MESH_CURSOR_H
#define TT_MESH_CURSOR_H

#include "mesh/cartesian.h"
#include "mesh/curved.h"

/* `curved` is a constant at every call, so only one member is ever kept. */
typedef struct tt_cursor {
    tt_cartesian_cursor cartesian;
    tt_curved_cursor curved;
} tt_cursor;

TT_INLINE bool tt_cursor_start(tt_cursor *cursor, bool curved, const tt_grid *grid,
                               const tt_segment *segment)
{
    return curved ? tt_curved_start(&cursor->curved, grid, segment)
                  : tt_cartesian_start(&cursor->cartesian, grid, segment);
}

TT_INLINE bool tt_cursor_next(tt_cursor *cursor, bool curved, const tt_grid *grid,
                              tt_crossing *crossing)
{
    return curved ? tt_curved_next(&cursor->curved, grid, crossing)
                  : tt_cartesian_next(&cursor->cartesian, grid, crossing);
}

/* Whether the cursor is at the segment's end, which tt_cursor_next would take a call to say. */
TT_INLINE bool tt_cursor_is_done(const tt_cursor *cursor, bool curved)
{
    const tt_ray *ray = &cursor->cartesian.ray;
    return !(curved ? cursor->curved.at < cursor->curved.end : ray->enter < ray->leave);
}

#endif
