/* Whether and where a line passes through a cell, whatever the ties.
 *
 * The line is shifted by (e, e^2, e^3) for a vanishing e, or by the opposite. It then meets no edge
 * and lies in no face, so it enters a cell by one face and leaves by one other, or misses it. */
#ifndef TT_MESH_TETRAHEDRA_PIERCE_H
#define TT_MESH_TETRAHEDRA_PIERCE_H

#include "mesh/tetrahedra/determinant.h"
#include "mesh/tetrahedra/sight.h"

typedef struct tt_needle {
    const tt_tet_tables *tables;
    tt_sight sight;
    double position[3], direction[3], norm; /* not turned */
    int shift;                              /* 1 or -1 */
} tt_needle;

/* A face with its corners anticlockwise in the line's sight, and the cell's other corner. */
typedef struct tt_door {
    int32_t vertex[3], opposite;
    double distance;
} tt_door;

typedef struct tt_passage {
    int32_t cell;
    tt_door in, out;
} tt_passage;

/* The sign of det(a - position, b - position, direction) after the shift; twice that if it has the
 * sign before. 0 only for an edge along the line, whose faces the line cannot pass through. */
TT_INLINE int tt_exact_side(const tt_needle *needle, int32_t from, int32_t to)
{
    const double *a = needle->tables->vertices[from].at;
    const double *b = needle->tables->vertices[to].at;
    const double side = tt_exact_determinant(a, b, needle->direction, 2, needle->position).value;
    if (side != 0) {
        return side > 0 ? 2 : -2;
    }
    TT_NO_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double unit[3] = {axis == 0 ? 1.0 : 0, axis == 1 ? 1.0 : 0, axis == 2 ? 1.0 : 0};
        const double slope = tt_exact_determinant(b, needle->direction, unit, 1, a).value;
        if (slope != 0) {
            return slope > 0 ? -needle->shift : needle->shift;
        }
    }
    return 0;
}

TT_INLINE double tt_exact_distance(const tt_needle *needle, const int32_t face[3])
{
    const double *a = needle->tables->vertices[face[0]].at;
    const double *b = needle->tables->vertices[face[1]].at;
    const double *c = needle->tables->vertices[face[2]].at;
    const tt_scaled height = tt_exact_determinant(a, b, c, 3, needle->position);
    const tt_scaled speed = tt_exact_determinant(b, c, needle->direction, 2, a);
    const int exponent = (int)tt_max(tt_min(height.exponent - speed.exponent, 1800), -1800);
    return height.value / speed.value * needle->norm * tt_power_of_two(exponent / 2) *
           tt_power_of_two(exponent - exponent / 2);
}

/* Corner `n` of the face opposite a corner, anticlockwise as seen from outside the cell. */
TT_INLINE int tt_face_corner(int opposite, int n)
{
    return opposite ^ (1 + n);
}

/* The face whose edges all have sides of this sign, or 0 if `lax`; -1 if there is none. */
TT_INLINE int tt_face_with_sides(int8_t side[4][4], int sign, bool lax)
{
    int found = -1;
    TT_UNROLL
    for (int face = 0; face < 4; face++) {
        bool fits = true;
        TT_UNROLL
        for (int n = 0; n < 3; n++) {
            fits &= sign * side[tt_face_corner(face, n)][tt_face_corner(face, (n + 1) % 3)] >= !lax;
        }
        found = fits ? face : found;
    }
    return found;
}

TT_OUTLINE void tt_open_door(const tt_needle *needle, const tt_corners *corners,
                             const tt_image image[4], int opposite, bool outward, tt_door *door)
{
    const bool reversed = outward != (needle->sight.pace > 0);
    tt_image face[3];
    for (int n = 0; n < 3; n++) {
        const int corner = tt_face_corner(opposite, reversed ? 2 - n : n);
        face[n] = image[corner];
        door->vertex[n] = corners->vertex[corner];
    }
    door->opposite = corners->vertex[opposite];
    if (!tt_distance_to_face(face, &door->distance)) {
        door->distance = tt_exact_distance(needle, door->vertex);
    }
}

/* The sides of a cell's edges, as tt_exact_side gives them, or 0 where rounding leaves doubt. */
TT_INLINE void tt_sure_sides(const tt_needle *needle, const tt_image image[4], int8_t side[4][4])
{
    const double hand = copysign(1.0, needle->sight.pace);
    TT_UNROLL
    for (int from = 0; from < 4; from++) {
        TT_UNROLL
        for (int to = from + 1; to < 4; to++) {
            const double swing = hand * tt_swing(image[from], image[to]);
            const double error = tt_swing_error(tt_offset_of(image[from]) + tt_offset_of(image[to]),
                                                fabs(image[from].z) + fabs(image[to].z));
            side[from][to] = (int8_t)(2 * ((swing > error) - (swing < -error)));
            side[to][from] = (int8_t)-side[from][to];
        }
    }
}

/* False if the line misses the cell. A line that only touches it leaves where it enters. */
TT_OUTLINE bool tt_pierce(const tt_needle *needle, int32_t cell, tt_passage *passage)
{
    const tt_corners corners = needle->tables->corners[cell];
    if (corners.vertex[0] == TT_NO_CELL) {
        return false;
    }
    tt_image image[4];
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        image[n] = tt_image_of(needle->tables, &needle->sight, corners.vertex[n]);
    }
    int8_t side[4][4];
    tt_sure_sides(needle, image, side);
    if (tt_face_with_sides(side, 1, true) < 0) {
        return false;
    }
    TT_NO_UNROLL
    for (int edge = 0; edge < 16; edge++) {
        const int from = edge / 4;
        const int to = edge % 4;
        if (from < to && side[from][to] == 0) {
            side[from][to] =
                (int8_t)tt_exact_side(needle, corners.vertex[from], corners.vertex[to]);
            side[to][from] = (int8_t)-side[from][to];
        }
    }
    const int in = tt_face_with_sides(side, -1, false);
    const int out = tt_face_with_sides(side, 1, false);
    TT_ASSERT((in < 0) == (out < 0));
    if (in < 0 || out < 0) {
        return false;
    }
    passage->cell = cell;
    tt_open_door(needle, &corners, image, in, false, &passage->in);
    tt_open_door(needle, &corners, image, out, true, &passage->out);
    /* The two faces share the edge between the other two corners. */
    const int shared = (in ^ out) == 1 ? in ^ 2 : in ^ 1;
    if (side[shared][shared ^ in ^ out] % 2 != 0) {
        passage->out.distance = passage->in.distance;
    }
    return true;
}

TT_INLINE tt_needle tt_needle_of(const tt_tet_tables *tables, const tt_sight *sight, int shift)
{
    tt_needle needle = {tables, *sight, {0}, {0}, 0, shift};
    for (int a = 0; a < 3; a++) {
        needle.position[(sight->steepest + 1 + a) % 3] = sight->position[a];
        needle.direction[(sight->steepest + 1 + a) % 3] = sight->direction[a];
    }
    needle.norm = tt_norm_of(needle.direction);
    return needle;
}

#endif
