/* A quick guess at the cell that holds a point of a line: a seed, and a short walk from it. The
 * guess decides the last bits of a length, so it too is the same on every processor. */
#ifndef TT_MESH_TETRAHEDRA_GUESS_H
#define TT_MESH_TETRAHEDRA_GUESS_H

#include "mesh/tetrahedra/sight.h"

/* A walk towards a point may go round in a circle. */
enum { TT_MOST_GUESSES = 48 };

/* Which of `count` voxels is nearest to a coordinate in their units. Leaves the rest in `*at`. */
TT_LANE_FUNCTION tt_reals tt_take_voxel(tt_reals *at, int32_t count)
{
    const tt_reals inside = tt_smaller(tt_larger(*at - 0.5, tt_all(0)), tt_all(count - 1));
    const tt_reals voxel = inside + 0x1p52 - 0x1p52;
    *at -= voxel;
    return voxel;
}

/* The same along each axis of the seeds' coarsest grid. Gives the voxel's place. */
TT_LANE_FUNCTION tt_integers tt_take_coarse_voxel(const tt_tet_tables *tables, tt_reals at[3])
{
    tt_reals voxel = tt_all(0);
    TT_UNROLL
    for (int a = 2; a >= 0; a--) {
        const int32_t count = tables->seed_voxels[a];
        voxel = voxel * tt_all(count) + tt_take_voxel(&at[a], count);
    }
    return tt_round_within(voxel, INT32_MAX);
}

/* The seed of the finest voxel that holds a point, and that voxel's place among the seeds. */
TT_LANE_FUNCTION tt_integers tt_seed_at(const tt_tet_tables *tables, const tt_reals point[3],
                                        tt_integers *place)
{
    tt_reals at[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        at[a] = (point[a] - tables->low[a]) * tables->seeds_per_unit[a];
    }
    *place = tt_take_coarse_voxel(tables, at);
    for (;;) {
        const tt_integers seed = tt_load_seed(tables, *place);
        const tt_mask is_cut = tt_not(tt_exceeds(seed, TT_NO_CELL - 1));
        if (!tt_any(is_cut)) {
            return seed;
        }
        tt_reals voxel = tt_all(0);
        TT_UNROLL
        for (int a = 2; a >= 0; a--) {
            at[a] *= tt_all(TT_SEED_SPLIT);
            voxel = voxel * tt_all(TT_SEED_SPLIT) + tt_take_voxel(&at[a], TT_SEED_SPLIT);
        }
        *place = tt_pick_integers(is_cut, tt_round_within(voxel, INT32_MAX) - 1 - seed, *place);
    }
}

/* A cell with the images of its corners. A lane with no cell has those of vertex 0. */
typedef struct tt_guess {
    tt_image image[4];
    tt_integers vertex[4];
    tt_integers cell;
    tt_reals hand; /* 1 if the images are right-handed, or else -1 */
} tt_guess;

/* A step of the walk: the corner that the next cell's apex replaces. */
typedef struct tt_move {
    tt_mask replaced[4];
    tt_lane_link link;
} tt_move;

TT_LANE_FUNCTION void tt_guess_at(tt_guess *guess, const tt_tet_tables *tables, tt_integers cell)
{
    guess->cell = cell;
    tt_load_corners(tables, tt_no_less_than(cell, 0), guess->vertex);
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        guess->vertex[n] =
            tt_pick_integers(tt_exceeds(cell, TT_NO_CELL), guess->vertex[n], tt_all_integers(0));
    }
}

TT_LANE_FUNCTION void tt_look_at_guess(tt_guess *guess, const tt_tet_tables *tables,
                                       const tt_sight *sight)
{
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        guess->image[n] = tt_image_of(tables, sight, guess->vertex[n]);
    }
    guess->hand = tt_copy_sign(tt_all(1), sight->pace);
}

/* Whether a point of the line is outside the cell. Chooses the corner opposite the face that it is
 * furthest beyond. */
TT_LANE_FUNCTION tt_mask tt_is_outside(const tt_guess *guess, tt_reals distance, tt_mask chosen[4])
{
    const tt_image *v = guess->image;
    tt_reals z[4];
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        z[n] = (v[n].z - distance) * guess->hand;
    }
    const tt_reals s01 = tt_swing(v[0], v[1]);
    const tt_reals s02 = tt_swing(v[0], v[2]);
    const tt_reals s03 = tt_swing(v[0], v[3]);
    const tt_reals s12 = tt_swing(v[1], v[2]);
    const tt_reals s13 = tt_swing(v[1], v[3]);
    const tt_reals s23 = tt_swing(v[2], v[3]);
    const tt_reals share[4] = {
        z[1] * s23 - z[2] * s13 + z[3] * s12, z[2] * s03 - z[0] * s23 - z[3] * s02,
        z[0] * s13 - z[1] * s03 + z[3] * s01, z[1] * s02 - z[0] * s12 - z[2] * s01};
    const tt_mask second = tt_less(share[1], share[0]);
    const tt_mask fourth = tt_less(share[3], share[2]);
    const tt_reals low = tt_smaller(share[1], share[0]);
    const tt_reals high = tt_smaller(share[3], share[2]);
    const tt_mask upper = tt_less(high, low);
    chosen[0] = tt_not(upper) & tt_not(second);
    chosen[1] = tt_not(upper) & second;
    chosen[2] = upper & tt_not(fourth);
    chosen[3] = upper & fourth;
    return tt_is_negative(low) | tt_is_negative(high);
}

/* Plans a step towards the point at a distance along the line. False if no lane can take one. */
TT_LANE_FUNCTION bool tt_plan_move(const tt_guess *guess, const tt_tet_tables *tables,
                                   tt_reals distance, tt_move *move)
{
    tt_mask moves = tt_is_outside(guess, distance, move->replaced);
    if (!tt_often(moves)) {
        return false;
    }
    const tt_lane_link link =
        tt_link_opposite(tables, tt_no_less_than(guess->cell, 0),
                         tt_chosen_corner(guess->vertex, move->replaced, 4), guess->vertex, 4);
    moves = moves & tt_exceeds(link.apex, -1);
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        move->replaced[n] = move->replaced[n] & moves;
    }
    move->link.cell = tt_pick_integers(moves, link.cell, guess->cell);
    move->link.apex = tt_pick_integers(moves, link.apex, tt_all_integers(0));
    return tt_any(moves);
}

TT_LANE_FUNCTION void tt_make_move(tt_guess *guess, const tt_tet_tables *tables,
                                   const tt_sight *sight, const tt_move *move)
{
    const tt_mask *replaced = move->replaced;
    tt_put_corner(guess->vertex, guess->image, replaced, 4, move->link.apex,
                  tt_image_of(tables, sight, move->link.apex));
    guess->cell = move->link.cell;
    guess->hand =
        tt_pick(replaced[0] | replaced[1] | replaced[2] | replaced[3], -guess->hand, guess->hand);
}

TT_LANE_FUNCTION void tt_walk_towards(tt_guess *guess, const tt_tet_tables *tables,
                                      const tt_sight *sight, tt_reals distance)
{
    tt_move move;
    TT_NO_UNROLL
    for (int n = 0; n < TT_MOST_GUESSES && tt_plan_move(guess, tables, distance, &move); n++) {
        tt_make_move(guess, tables, sight, &move);
    }
}

/* Chooses the corner opposite the face by which the line seems to enter. */
TT_LANE_FUNCTION void tt_corner_ahead(const tt_guess *guess, tt_mask chosen[4])
{
    const tt_image *v = guess->image;
    const tt_mask mirrored = tt_is_negative(guess->hand);
    const tt_mask s01 = tt_swings_left(v[0], v[1]) ^ mirrored;
    const tt_mask s02 = tt_swings_left(v[0], v[2]) ^ mirrored;
    const tt_mask s03 = tt_swings_left(v[0], v[3]) ^ mirrored;
    const tt_mask s12 = tt_swings_left(v[1], v[2]) ^ mirrored;
    const tt_mask s13 = tt_swings_left(v[1], v[3]) ^ mirrored;
    const tt_mask s23 = tt_swings_left(v[2], v[3]) ^ mirrored;
    chosen[1] = s02 & s23 & tt_not(s03);
    chosen[2] = s03 & tt_not(s01) & tt_not(s13);
    chosen[3] = s01 & s12 & tt_not(s02);
    chosen[0] = tt_not(chosen[1] | chosen[2] | chosen[3]);
}

#endif
