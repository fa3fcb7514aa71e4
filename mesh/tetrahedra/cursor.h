/* The cursor of a tetrahedral mesh.
 *
 * It walks from a face to the next, and a step loads one vertex and one link. A step checks its own
 * result against a bound on the rounding. If that leaves doubt, or the face has no neighbour, the
 * cursor is stuck, and recovers by the exact means of pierce.h.
 *
 * A length is always the rise of `reached`, so none is scored twice, even where cells overlap. A
 * walk goes forwards in exact arithmetic, and every search of the tree ends beyond a cell that no
 * later one can find, so a segment always ends. */
#ifndef TT_MESH_TETRAHEDRA_CURSOR_H
#define TT_MESH_TETRAHEDRA_CURSOR_H

#include "mesh/grid.h"
#include "mesh/tetrahedra/guess.h"
#include "mesh/tetrahedra/pierce.h"

/* More reasons for having no apex. */
enum {
    TT_DOUBTFUL_EXIT = -3, /* the line has entered the cell */
    TT_DOUBTFUL_START = -4 /* the cell is a guess, or TT_NO_CELL */
};

typedef struct tt_tetrahedra_cursor {
    tt_sight sight;
    double reached, length;
    tt_image face[3]; /* by which the line enters the next cell, anticlockwise */
    tt_link next;
    int32_t vertex[3]; /* of that face */
    int32_t steepest;
} tt_tetrahedra_cursor;

TT_INLINE bool tt_tetrahedra_is_done(const tt_tetrahedra_cursor *cursor)
{
    return !(cursor->reached < cursor->length);
}

TT_INLINE bool tt_tetrahedra_is_stuck(const tt_tetrahedra_cursor *cursor)
{
    return cursor->next.apex < 0;
}

/* Whether the segment meets the mesh's box, and how far along it does. */
TT_INLINE bool tt_tetrahedra_clip(const tt_grid *grid, const tt_segment *segment, double *enter)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    const double longest = segment->length * (1 + 2 * TT_DIRECTION_TOLERANCE);
    bool inside = true;
    bool aside = !(segment->length > 0);
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const double below = tables->low[a] - segment->position[a];
        const double above = segment->position[a] - tables->high[a];
        const double gap = below > above ? below : above;
        const double closing = below > above ? segment->direction[a] : -segment->direction[a];
        inside &= gap <= 0;
        /* tt_approach has brought every segment that could meet the mesh nearer than this. */
        aside |= ((gap > 0) & (gap > closing * longest)) | (gap > 2 * grid->far_length);
    }
    *enter = 0;
    if (inside | aside) {
        return !aside;
    }
    double slowness[3];
    tt_slowness_of(segment->direction, sqrt(tt_square_norm(segment->direction)), slowness);
    return tt_meets_box(tables->low, tables->high, segment->position, slowness, enter,
                        segment->length);
}

/* The place of the seed where a segment meets the mesh's box. */
TT_INLINE int32_t tt_tetrahedra_seed(const tt_tet_tables *tables, const tt_segment *segment,
                                     double enter)
{
    double point[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        point[a] = segment->position[a] + enter * segment->direction[a];
    }
    return tt_seed_place(tables, point);
}

/* Takes up a guess if the line surely enters that cell before the segment starts, or from outside
 * the whole mesh. */
TT_INLINE void tt_tetrahedra_adopt(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                   tt_guess *guess)
{
    const int ahead = tt_corner_ahead(guess);
    const int32_t apex = tt_swap_vertex(guess->vertex, 4, ahead, guess->vertex[3]);
    tt_put_image(guess->image, 4, ahead, guess->image[3]);
    /* The order comes from the cell's hand, so a face by which the line leaves fails the check. */
    const bool reversed = (ahead == 3) != (guess->hand > 0);
    cursor->face[0] = reversed ? guess->image[1] : guess->image[0];
    cursor->face[1] = reversed ? guess->image[0] : guess->image[1];
    cursor->face[2] = guess->image[2];
    cursor->vertex[0] = reversed ? guess->vertex[1] : guess->vertex[0];
    cursor->vertex[1] = reversed ? guess->vertex[0] : guess->vertex[1];
    cursor->vertex[2] = guess->vertex[2];
    double distance;
    const int32_t *face = cursor->vertex;
    if (tt_distance_to_face(cursor->face, &distance) &&
        (distance <= 0 ||
         tt_link_opposite(tables, guess->cell, apex, face[0], face[1], face[2]).apex ==
             TT_FINAL_FACE)) {
        cursor->next.apex = apex;
        cursor->reached = distance > 0 ? distance : 0;
    }
}

/* Starts from a seed, on a segment that meets the mesh's box at `enter`. */
TT_INLINE void tt_tetrahedra_enter(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                   const tt_segment *segment, double enter, int32_t seed)
{
    cursor->steepest = tt_steepest_axis(segment->direction);
    cursor->sight = tt_sight_along(segment, cursor->steepest);
    cursor->reached = 0;
    cursor->length = segment->length;
    cursor->next.cell = seed;
    cursor->next.apex = TT_DOUBTFUL_START;
    if (seed == TT_NO_CELL) {
        return;
    }
    tt_guess guess;
    tt_guess_at(&guess, tables, &cursor->sight, cursor->steepest, seed);
    /* Of the cells around a start on a face or vertex, this aims at the one that the line enters.
     */
    const double lead = 0x1p-20 * (fabs(guess.image[0].z - guess.image[1].z) +
                                   fabs(guess.image[1].z - guess.image[2].z) +
                                   fabs(guess.image[2].z - guess.image[3].z));
    tt_walk_towards(&guess, tables, &cursor->sight, cursor->steepest, enter + lead);
    cursor->next.cell = guess.cell;
    tt_tetrahedra_adopt(cursor, tables, &guess);
}

/* False if the segment is seen to miss; the cursor is then not to be used. */
TT_INLINE bool tt_tetrahedra_start(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                   const tt_segment *segment)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    double enter;
    if (!tt_tetrahedra_clip(grid, segment, &enter)) {
        return false;
    }
    tt_tetrahedra_enter(cursor, tables, segment, enter,
                        tables->seeds[tt_tetrahedra_seed(tables, segment, enter)]);
    return !tt_tetrahedra_is_done(cursor);
}

/* Leaves the cell by the cursor's face, which is at a distance and opposite a corner. */
TT_INLINE void tt_tetrahedra_leave(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                   double distance, int32_t opposite, tt_crossing *crossing)
{
    const int32_t *face = cursor->vertex;
    double end = distance < cursor->length ? distance : cursor->length;
    end = end > cursor->reached ? end : cursor->reached;
    crossing->index[0] = cursor->next.cell;
    crossing->length = end - cursor->reached;
    cursor->reached = end;
    cursor->next = tt_link_opposite(tables, cursor->next.cell, opposite, face[0], face[1], face[2]);
    if (cursor->next.apex == TT_FINAL_FACE) {
        cursor->length = 0;
    }
}

/* The step of a cursor that is neither done nor stuck. */
TT_INLINE void tt_tetrahedra_walk(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                  tt_crossing *crossing)
{
    const tt_image apex = tt_image_of(tables, &cursor->sight, cursor->steepest, cursor->next.apex);
    const int first = tt_swing(apex, cursor->face[0]) > 0;
    const int second = tt_swing(apex, cursor->face[1]) > 0;
    const int third = tt_swing(apex, cursor->face[2]) > 0;
    const int slot = (third & !first) + 2 * (first & !second);
    tt_put_image(cursor->face, 3, slot, apex);
    const int32_t opposite = tt_swap_vertex(cursor->vertex, 3, slot, cursor->next.apex);
    double distance;
    if (__builtin_expect(tt_distance_to_face(cursor->face, &distance), true)) {
        tt_tetrahedra_leave(cursor, tables, distance, opposite, crossing);
    } else {
        cursor->next.apex = TT_DOUBTFUL_EXIT;
        crossing->length = 0;
    }
}

/* Whether a passage is the first of a segment. */
TT_INLINE bool tt_is_first_passage(const tt_tet_tables *tables, const tt_passage *passage)
{
    const tt_door *in = &passage->in;
    const int32_t *face = in->vertex;
    return in->distance <= 0 ||
           tt_link_opposite(tables, passage->cell, in->opposite, face[0], face[1], face[2]).apex ==
               TT_FINAL_FACE;
}

TT_OUTLINE void tt_tetrahedra_recover_in_place(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                               tt_crossing *crossing)
{
    const tt_tet_tables *tables = &grid->tetrahedra;
    const tt_needle needle = tt_needle_of(tables, &cursor->sight, cursor->steepest,
                                          grid->edge_rule == TT_EDGE_UPPER ? 1 : -1);
    const tt_link stuck = cursor->next;
    tt_passage passage;
    bool found = stuck.apex != TT_OPEN_FACE && stuck.cell != TT_NO_CELL &&
                 tt_pierce(&needle, stuck.cell, &passage) &&
                 (stuck.apex == TT_DOUBTFUL_EXIT || tt_is_first_passage(tables, &passage));
    TT_ASSERT(found || stuck.apex != TT_DOUBTFUL_EXIT);
    found = found || tt_search_tree(&needle, cursor->reached, cursor->length,
                                    stuck.apex == TT_OPEN_FACE ? stuck.cell : TT_NO_CELL, &passage);
    if (!found) {
        cursor->length = 0;
        return;
    }
    if (stuck.apex != TT_DOUBTFUL_EXIT && passage.in.distance > cursor->reached) {
        cursor->reached = passage.in.distance;
    }
    for (int n = 0; n < 3; n++) {
        cursor->face[n] = passage.out.image[n];
        cursor->vertex[n] = passage.out.vertex[n];
    }
    cursor->next.cell = passage.cell;
    const bool touches = passage.out.distance == passage.in.distance;
    tt_tetrahedra_leave(cursor, tables, touches ? 0 : passage.out.distance, passage.out.opposite,
                        crossing);
}

/* The step of a stuck cursor that is not done. The copies let the caller's stay in registers. */
TT_INLINE void tt_tetrahedra_recover(tt_tetrahedra_cursor *cursor, const tt_grid *grid,
                                     tt_crossing *crossing)
{
    tt_tetrahedra_cursor copy = *cursor;
    tt_crossing crossed = {{0, 0, 0}, 0};
    tt_tetrahedra_recover_in_place(&copy, grid, &crossed);
    *cursor = copy;
    *crossing = crossed;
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
