/* A quick guess at the cell that holds a point of a line: a seed, and a short walk from it. */
#ifndef TT_MESH_TETRAHEDRA_GUESS_H
#define TT_MESH_TETRAHEDRA_GUESS_H

#include "mesh/tetrahedra/sight.h"

/* A walk towards a point may go round in a circle. */
enum { TT_MOST_GUESSES = 48 };

/* The place among the seeds of the finest voxel that holds a point. */
TT_INLINE int32_t tt_seed_place(const tt_tet_tables *tables, const double point[3])
{
    double within[3];
    int32_t place = 0;
    TT_UNROLL
    for (int a = 2; a >= 0; a--) {
        const double last = tables->seed_voxels[a] * (1 - 0x1p-40);
        double at = (point[a] - tables->low[a]) * tables->seeds_per_unit[a];
        at = at > 0 ? at : 0;
        at = at < last ? at : last;
        place = place * tables->seed_voxels[a] + (int32_t)at;
        within[a] = at - (int32_t)at;
    }
    while (tables->seeds[place] < TT_NO_CELL) {
        int32_t inner = 0;
        TT_UNROLL
        for (int a = 2; a >= 0; a--) {
            const double at = within[a] * TT_SEED_SPLIT;
            inner = inner * TT_SEED_SPLIT + (int32_t)at;
            within[a] = at - (int32_t)at;
        }
        place = inner - 1 - tables->seeds[place];
    }
    return place;
}

/* A cell with the images of its corners. */
typedef struct tt_guess {
    tt_image image[4];
    int32_t vertex[4];
    int32_t cell;
    double hand; /* 1 if the images are right-handed, or else -1 */
} tt_guess;

TT_INLINE void tt_guess_at(tt_guess *guess, const tt_tet_tables *tables, const tt_sight *sight,
                           int steepest, int32_t cell)
{
    const tt_corners corners = tt_corners_of(tables, cell);
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        guess->vertex[n] = corners.vertex[n];
        guess->image[n] = tt_image_of(tables, sight, steepest, corners.vertex[n]);
    }
    guess->cell = cell;
    guess->hand = copysign(1.0, sight->pace);
}

/* The corner opposite the face that a point of the line is furthest beyond, or -1 if there is none.
 */
TT_INLINE int tt_corner_to_leave(const tt_guess *guess, double distance)
{
    const tt_image *v = guess->image;
    double z[4];
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        z[n] = (v[n].z - distance) * guess->hand;
    }
    const double s01 = tt_swing(v[0], v[1]);
    const double s02 = tt_swing(v[0], v[2]);
    const double s03 = tt_swing(v[0], v[3]);
    const double s12 = tt_swing(v[1], v[2]);
    const double s13 = tt_swing(v[1], v[3]);
    const double s23 = tt_swing(v[2], v[3]);
    const double share[4] = {
        z[1] * s23 - z[2] * s13 + z[3] * s12, z[2] * s03 - z[0] * s23 - z[3] * s02,
        z[0] * s13 - z[1] * s03 + z[3] * s01, z[1] * s02 - z[0] * s12 - z[2] * s01};
    const double low = share[1] < share[0] ? share[1] : share[0];
    const double high = share[3] < share[2] ? share[3] : share[2];
    const int upper = high < low;
    const int corner =
        2 * upper + ((upper & (share[3] < share[2])) | (!upper & (share[1] < share[0])));
    return (high < low ? high : low) < 0 ? corner : -1;
}

/* Walks towards the point at a distance along the line. False if it did not get there. */
TT_INLINE bool tt_walk_towards(tt_guess *guess, const tt_tet_tables *tables, const tt_sight *sight,
                               int steepest, double distance)
{
    TT_NO_UNROLL
    for (int steps = 0; steps < TT_MOST_GUESSES; steps++) {
        const int slot = tt_corner_to_leave(guess, distance);
        if (slot < 0) {
            return true;
        }
        int32_t face[4] = {guess->vertex[0], guess->vertex[1], guess->vertex[2], guess->vertex[3]};
        const int32_t corner = tt_swap_vertex(face, 4, slot, face[3]);
        const tt_link link =
            tt_link_opposite(tables, guess->cell, corner, face[0], face[1], face[2]);
        if (link.apex < 0) {
            return false;
        }
        tt_swap_vertex(guess->vertex, 4, slot, link.apex);
        tt_put_image(guess->image, 4, slot, tt_image_of(tables, sight, steepest, link.apex));
        guess->cell = link.cell;
        guess->hand = -guess->hand;
    }
    return false;
}

/* The corner opposite the face by which the line seems to enter. */
TT_INLINE int tt_corner_ahead(const tt_guess *guess)
{
    const tt_image *v = guess->image;
    const int s01 = tt_swing(v[0], v[1]) * guess->hand > 0;
    const int s02 = tt_swing(v[0], v[2]) * guess->hand > 0;
    const int s03 = tt_swing(v[0], v[3]) * guess->hand > 0;
    const int s12 = tt_swing(v[1], v[2]) * guess->hand > 0;
    const int s13 = tt_swing(v[1], v[3]) * guess->hand > 0;
    const int s23 = tt_swing(v[2], v[3]) * guess->hand > 0;
    return (s02 & s23 & !s03) + 2 * (s03 & !s01 & !s13) + 3 * (s01 & s12 & !s02);
}

#endif
