/* The voxels of a segment, in order, on any kind of mesh.
 *
 * A row X(NAME, KIND) of TT_CURVED_CURSORS stands for these:
 *
 *     tt_NAME_cursor    plain data, which is done if it is all zeros
 *     tt_NAME_start     false if the segment is seen to miss; the cursor is then not to be used
 *     tt_NAME_step      one step of a cursor that is not done. The crossing's index is valid only
 *                       if its length is positive
 *     tt_NAME_is_done
 *
 * The cursor of tetrahedra has the same calls. Its usual path is on lanes too. */
#ifndef TT_MESH_CURSOR_H
#define TT_MESH_CURSOR_H

#include "mesh/cartesian.h"
#include "mesh/curved.h"
#include "mesh/tetrahedra/cursor.h"

/* The kinds of mesh that a plain loop is compiled for. */
typedef enum tt_mesh_family { TT_OF_BOXES, TT_OF_CURVES, TT_OF_TETRAHEDRA } tt_mesh_family;

/* For plain loops, which choose the kind at every step. `family` is a constant at every call. */
typedef struct tt_cursor {
    tt_cartesian_cursor cartesian;
    tt_tetrahedra_cursor tetrahedra;
    bool done; /* of a curved one */
    union {
#define TT_MEMBER(NAME, KIND) tt_##NAME##_cursor NAME;
        TT_CURVED_CURSORS(TT_MEMBER)
#undef TT_MEMBER
    } curved;
} tt_cursor;

/* False if the segment is seen to miss the mesh; the cursor is then not to be used. */
TT_INLINE bool tt_cursor_start(tt_cursor *cursor, tt_mesh_family family, const tt_grid *grid,
                               const tt_segment *segment)
{
    if (family == TT_OF_TETRAHEDRA) {
        return tt_tetrahedra_start(&cursor->tetrahedra, grid, segment);
    }
    if (family == TT_OF_BOXES) {
        return tt_cartesian_start(&cursor->cartesian, grid, segment);
    }
    cursor->done = true;
    memset(&cursor->curved, 0, sizeof cursor->curved);
#define TT_START(NAME, KIND)                                                                       \
    if (grid->cursor == (KIND)) {                                                                  \
        cursor->done = !tt_##NAME##_start(&cursor->curved.NAME, grid, segment);                    \
    }
    TT_CURVED_CURSORS(TT_START)
#undef TT_START
    return !cursor->done;
}

/* Gives the next voxel, which is valid only if its length is positive. False after the last. */
TT_INLINE bool tt_cursor_next(tt_cursor *cursor, tt_mesh_family family, const tt_grid *grid,
                              tt_crossing *crossing)
{
    while (family == TT_OF_TETRAHEDRA) {
        if (tt_tetrahedra_is_done(&cursor->tetrahedra)) {
            return false;
        }
        tt_tetrahedra_step(&cursor->tetrahedra, grid, crossing);
        if (crossing->length > 0) {
            return true;
        }
    }
    if (family == TT_OF_BOXES) {
        return tt_cartesian_next(&cursor->cartesian, grid, crossing);
    }
#define TT_STEP(NAME, KIND)                                                                        \
    while (grid->cursor == (KIND) && !cursor->done) {                                              \
        tt_##NAME##_step(&cursor->curved.NAME, grid, crossing);                                    \
        cursor->done = tt_##NAME##_is_done(&cursor->curved.NAME);                                  \
        if (crossing->length > 0) {                                                                \
            return true;                                                                           \
        }                                                                                          \
    }
    TT_CURVED_CURSORS(TT_STEP)
#undef TT_STEP
    return false;
}

#endif
