/* The cursor of a tetrahedral mesh, for one segment. It walks as walk.h does, and where that is
 * stuck it recovers by the exact means of pierce.h and search.h.
 *
 * A length is always the rise of `reached`, so none is scored twice, even where cells overlap. A
 * walk goes forwards in exact arithmetic, and every search of the tree ends beyond a cell that no
 * later one can find, so a segment always ends. */
#ifndef TT_MESH_TETRAHEDRA_CURSOR_H
#define TT_MESH_TETRAHEDRA_CURSOR_H

#include "mesh/tetrahedra/search.h"
#include "mesh/tetrahedra/walk.h"

/* False if the segment is seen to miss; the cursor is then not to be used. */
TT_INLINE bool tt_tetrahedra_start(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                   const tt_segment *segment)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    double enter = segment->lead;
    if (!tt_tetrahedra_clip(grid, segment, &enter)) {
        return false;
    }
    tt_tetrahedra_sow(cursor, tables, segment, enter);
    tt_guess guess;
    tt_guess_at(&guess, tables, cursor->next.cell);
    tt_look_at_guess(&guess, tables, &cursor->sight);
    tt_walk_towards(&guess, tables, &cursor->sight, tt_distance_to_aim_at(&guess, enter));
    tt_tetrahedra_adopt(cursor, tables, &guess);
    return !tt_tetrahedra_is_done(cursor);
}

/* Whether no cell can score between the distance reached and a passage. */
TT_INLINE bool tt_is_first_passage(const tt_tet_tables *tables, const tt_passage *passage,
                                   double reached)
{
    const tt_door *in = &passage->in;
    return in->distance <= reached ||
           tt_link_opposite(tables, passage->cell, in->opposite, in->vertex, 3).apex ==
               TT_FINAL_FACE;
}

/* Neither reads nor writes the images of the face. */
TT_OUTLINE void tt_tetrahedra_recover_in_place(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                               tt_crossing *crossing)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    const tt_needle needle =
        tt_needle_of(tables, &cursor->sight, grid->edge_rule == TT_EDGE_UPPER ? 1 : -1);
    const tt_lane_link stuck = cursor->next;
    tt_passage passage;
    bool found =
        stuck.apex != TT_OPEN_FACE && stuck.cell != TT_NO_CELL &&
        tt_pierce(&needle, stuck.cell, &passage) &&
        (stuck.apex == TT_DOUBTFUL_EXIT || tt_is_first_passage(tables, &passage, cursor->reached));
    TT_ASSERT(found || stuck.apex != TT_DOUBTFUL_EXIT);
    found = found || tt_search_tree(&needle, cursor->reached, cursor->length, stuck.cell,
                                    stuck.apex == TT_OPEN_FACE ? stuck.cell : TT_NO_CELL, &passage);
    if (!found) {
        cursor->length = 0;
        return;
    }
    if (stuck.apex != TT_DOUBTFUL_EXIT && passage.in.distance > cursor->reached) {
        cursor->reached = passage.in.distance;
    }
    for (int n = 0; n < 3; n++) {
        cursor->vertex[n] = passage.out.vertex[n];
    }
    cursor->next.cell = passage.cell;
    const bool touches = passage.out.distance == passage.in.distance;
    tt_tetrahedra_leave(cursor, tables, true, touches ? 0 : passage.out.distance,
                        passage.out.opposite, crossing);
}

/* The step of a stuck cursor that is not done. A copy lets the caller's stay in registers; one of
 * the whole struct would hold a register for each byte of its padding. */
TT_INLINE void tt_tetrahedra_recover(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                     tt_crossing *crossing)
{
    tt_tetrahedra_cursor copy;
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        copy.sight.position[n] = cursor->sight.position[n];
        copy.sight.direction[n] = cursor->sight.direction[n];
        copy.vertex[n] = 0;
    }
    copy.sight.pace = cursor->sight.pace;
    copy.sight.steepest = cursor->sight.steepest;
    copy.reached = cursor->reached;
    copy.length = cursor->length;
    copy.next = cursor->next;
    tt_crossing crossed = {{0, 0, 0}, 0};
    tt_tetrahedra_recover_in_place(&copy, grid, &crossed);
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        cursor->vertex[n] = copy.vertex[n];
    }
    tt_tetrahedra_look(cursor, &grid->tetrahedra);
    cursor->reached = copy.reached;
    cursor->length = copy.length;
    cursor->next = copy.next;
    crossing->index[0] = crossed.index[0];
    crossing->length = crossed.length;
}

/* One step of a cursor that is not done. The crossing has index[0] alone, which is the cell's
 * number in the tables, and only if its length is positive. */
TT_INLINE void tt_tetrahedra_step(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                  tt_crossing *crossing)
{
    if (tt_tetrahedra_is_stuck(cursor)) {
        tt_tetrahedra_recover(cursor, grid, crossing);
    } else {
        tt_tetrahedra_walk(cursor, &grid->tetrahedra, crossing);
    }
}

#endif
