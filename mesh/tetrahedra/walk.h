/* The usual way through tetrahedra, on lanes: from a guess, and then from each face to the next.
 *
 * A step loads one vertex and one link, and checks its own result against a bound on the rounding.
 * If that leaves doubt, or the face has no neighbour, the cursor is stuck until cursor.h frees it.
 */
#ifndef TT_MESH_TETRAHEDRA_WALK_H
#define TT_MESH_TETRAHEDRA_WALK_H

#include "mesh/tetrahedra/clip.h"

typedef struct tt_tetrahedra_cursor {
    tt_sight sight;
    tt_reals reached, length;
    tt_image face[3]; /* by which the line enters the next cell, anticlockwise */
    tt_lane_link next;
    tt_integers vertex[3]; /* of that face */
} tt_tetrahedra_cursor;

TT_LANE_FUNCTION tt_mask tt_tetrahedra_is_done(const tt_tetrahedra_cursor *cursor)
{
    return tt_not(tt_less(cursor->reached, cursor->length));
}

TT_LANE_FUNCTION tt_mask tt_tetrahedra_is_stuck(const tt_tetrahedra_cursor *cursor)
{
    return tt_less_integers(cursor->next.apex, tt_all_integers(0));
}

/* Begins a segment that scores nothing before `enter`. The cursor is stuck at its seed. */
TT_LANE_FUNCTION void tt_tetrahedra_sow(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                        const tt_lane_segments *segment, tt_reals enter)
{
    tt_reals point[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        point[a] = segment->position[a] + enter * segment->direction[a];
    }
    tt_integers place;
    cursor->next.cell = tt_seed_at(tables, point, &place);
    cursor->next.apex = tt_all_integers(TT_DOUBTFUL_START);
    cursor->sight = tt_sight_along(segment);
    cursor->reached = enter;
    cursor->length = segment->length;
}

/* How far along to aim a guess: a little past `enter`, so that of the cells around a start on a
 * face or vertex it finds the one that the line enters. */
TT_LANE_FUNCTION tt_reals tt_distance_to_aim_at(const tt_guess *guess, tt_reals enter)
{
    const tt_image *v = guess->image;
    return enter +
           0x1p-20 * (tt_abs(v[0].z - v[1].z) + tt_abs(v[1].z - v[2].z) + tt_abs(v[2].z - v[3].z));
}

/* Takes up a guess. That frees the cursor if the line surely enters the cell by the distance
 * reached, or from outside the whole mesh. */
TT_LANE_FUNCTION void tt_tetrahedra_adopt(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                          tt_guess *guess)
{
    tt_mask ahead[4];
    tt_corner_ahead(guess, ahead);
    const tt_integers apex = tt_chosen_corner(guess->vertex, ahead, 4);
    tt_put_corner(guess->vertex, guess->image, ahead, 3, guess->vertex[3], guess->image[3]);
    /* The order comes from the cell's hand, so a face by which the line leaves fails the check. */
    const tt_mask reversed = ahead[3] ^ tt_is_positive(guess->hand);
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        const int other = n < 2 ? 1 - n : n;
        cursor->face[n] = tt_pick_image(reversed, guess->image[other], guess->image[n]);
        cursor->vertex[n] = tt_pick_integers(reversed, guess->vertex[other], guess->vertex[n]);
    }
    tt_reals distance;
    tt_mask sure = tt_distance_to_face(cursor->face, &distance);
    const tt_mask starts_outside = sure & tt_less(cursor->reached, distance);
    if (tt_any(starts_outside)) {
        const tt_lane_link link =
            tt_link_opposite(tables, tt_no_less_than(guess->cell, 0), apex, cursor->vertex, 3);
        sure = sure & tt_not(starts_outside & tt_exceeds(link.apex, TT_FINAL_FACE));
        cursor->reached = tt_pick(starts_outside & sure, distance, cursor->reached);
    }
    cursor->next.cell = guess->cell;
    cursor->next.apex = tt_pick_integers(sure, apex, cursor->next.apex);
}

/* Works out the images of the face from its vertices. */
TT_LANE_FUNCTION void tt_tetrahedra_look(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables)
{
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        cursor->face[n] = tt_image_of(tables, &cursor->sight, cursor->vertex[n]);
    }
}

/* If `sure`, leaves the cell by the cursor's face, which is at a distance and opposite a corner. */
TT_LANE_FUNCTION void tt_tetrahedra_leave(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                          tt_mask sure, tt_reals distance, tt_integers opposite,
                                          tt_lane_crossings *crossing)
{
    const tt_integers cell = cursor->next.cell;
    const tt_lane_link link = tt_link_opposite(tables, cell, opposite, cursor->vertex, 3);
    tt_reals end = tt_smaller(distance, cursor->length);
    end = tt_pick(sure & tt_less(cursor->reached, end), end, cursor->reached);
    crossing->index[0] = cell;
    crossing->length = end - cursor->reached;
    cursor->reached = end;
    cursor->next.cell = tt_pick_integers(sure, link.cell, cell);
    cursor->next.apex = tt_pick_integers(sure, link.apex, tt_all_integers(TT_DOUBTFUL_EXIT));
    cursor->length =
        tt_pick(sure & tt_not(tt_exceeds(link.apex, TT_FINAL_FACE)), tt_all(0), cursor->length);
}

/* The step of a cursor that is not stuck. One that is done stays so, and crosses nothing. */
TT_LANE_FUNCTION void tt_tetrahedra_walk(tt_tetrahedra_cursor *cursor, const tt_tet_tables *tables,
                                         tt_lane_crossings *crossing)
{
    const tt_image apex = tt_image_of(tables, &cursor->sight, cursor->next.apex);
    const tt_mask first = tt_swings_left(apex, cursor->face[0]);
    const tt_mask second = tt_swings_left(apex, cursor->face[1]);
    const tt_mask third = tt_swings_left(apex, cursor->face[2]);
    tt_mask replaced[3];
    replaced[1] = third & tt_not(first);
    replaced[2] = first & tt_not(second);
    replaced[0] = tt_not(replaced[1] | replaced[2]);
    const tt_integers opposite = tt_chosen_corner(cursor->vertex, replaced, 3);
    tt_put_corner(cursor->vertex, cursor->face, replaced, 3, cursor->next.apex, apex);
    tt_reals distance;
    const tt_mask sure = tt_distance_to_face(cursor->face, &distance);
    tt_tetrahedra_leave(cursor, tables, sure, distance, opposite, crossing);
}

#endif
