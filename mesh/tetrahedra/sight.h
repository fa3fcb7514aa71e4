/* Tetrahedra as seen along a segment's line. The line is then the origin of a plane, and it passes
 * through a face if the face's image holds the origin. */
#ifndef TT_MESH_TETRAHEDRA_SIGHT_H
#define TT_MESH_TETRAHEDRA_SIGHT_H

#include "mesh/tetrahedra/loads.h"

/* The segment's start and direction as given, but turned so that the steepest axis comes last. */
typedef struct tt_sight {
    tt_reals position[3], direction[3];
    tt_reals pace; /* distance along the line for each unit of that axis */
    tt_integers steepest;
} tt_sight;

/* x and y are 0 on the line, and z is the distance along it to the vertex's level. */
typedef struct tt_image {
    tt_reals x, y, z;
} tt_image;

TT_LANE_FUNCTION tt_reals tt_norm_of(const tt_reals vector[3])
{
    return tt_root(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

TT_LANE_FUNCTION tt_sight tt_sight_along(const tt_lane_segments *segment)
{
    const tt_reals x = tt_abs(segment->direction[0]);
    const tt_reals y = tt_abs(segment->direction[1]);
    tt_sight sight;
    sight.steepest = tt_pick_integers(tt_at_most(tt_larger(x, y), tt_abs(segment->direction[2])),
                                      tt_all_integers(2), tt_either(tt_at_most(x, y), 1, 0));
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        sight.position[a] = tt_turned(segment->position, sight.steepest, a);
        sight.direction[a] = tt_turned(segment->direction, sight.steepest, a);
    }
    sight.pace = tt_norm_of(segment->direction) / sight.direction[2];
    return sight;
}

TT_LANE_FUNCTION tt_image tt_image_of(const tt_tet_tables *tables, const tt_sight *sight,
                                      tt_integers vertex)
{
    tt_reals at[3];
    tt_load_turned_vertex(tables, vertex, sight->steepest, at);
    const tt_reals x = at[0] - sight->position[0];
    const tt_reals y = at[1] - sight->position[1];
    const tt_reals z = at[2] - sight->position[2];
    const tt_reals *d = sight->direction;
    const tt_image image = {d[2] * x - d[0] * z, d[2] * y - d[1] * z, sight->pace * z};
    return image;
}

TT_LANE_FUNCTION tt_image tt_pick_image(tt_mask which, tt_image yes, tt_image no)
{
    const tt_image image = {tt_pick(which, yes.x, no.x), tt_pick(which, yes.y, no.y),
                            tt_pick(which, yes.z, no.z)};
    return image;
}

/* Puts a vertex and its image in the one of `count` slots that is chosen, if any. */
TT_LANE_FUNCTION void tt_put_corner(tt_integers *vertices, tt_image *images, const tt_mask *chosen,
                                    int count, tt_integers vertex, tt_image image)
{
    TT_UNROLL
    for (int n = 0; n < count; n++) {
        vertices[n] = tt_pick_integers(chosen[n], vertex, vertices[n]);
        images[n] = tt_pick_image(chosen[n], image, images[n]);
    }
}

/* The vertex in the chosen slot, or else in the first. */
TT_LANE_FUNCTION tt_integers tt_chosen_corner(const tt_integers *vertices, const tt_mask *chosen,
                                              int count)
{
    tt_integers corner = vertices[0];
    TT_UNROLL
    for (int n = 1; n < count; n++) {
        corner = tt_pick_integers(chosen[n], vertices[n], corner);
    }
    return corner;
}

/* Positive if the edge from a to b passes the line anticlockwise. */
TT_LANE_FUNCTION tt_reals tt_swing(tt_image a, tt_image b)
{
    return a.x * b.y - a.y * b.x;
}

/* Whether the swing is positive, without the subtraction. */
TT_LANE_FUNCTION tt_mask tt_swings_left(tt_image a, tt_image b)
{
    return tt_less(a.y * b.x, a.x * b.y);
}

TT_LANE_FUNCTION tt_reals tt_offset_of(tt_image image)
{
    return tt_abs(image.x) + tt_abs(image.y);
}

/* More than the error of a swing, given the sum of its images' offsets and their largest |z|. An
 * image is wrong by 4 roundings of those at most. The last term is for underflow. */
TT_LANE_FUNCTION tt_reals tt_swing_error(tt_reals offsets, tt_reals distance)
{
    return 0x1p-50 * offsets * (offsets + distance) + 0x1p-600;
}

/* A face that is seen more nearly edge-on than this would cost its distance too many digits. */
#define TT_LEAST_SLANT 0x1p-12

/* The distance along the line to a face. False, and the distance is not to be used, unless the face
 * surely goes anticlockwise around the line, and the distance has its digits and its sign. */
TT_LANE_FUNCTION tt_mask tt_distance_to_face(const tt_image face[3], tt_reals *distance)
{
    const tt_reals first = tt_swing(face[1], face[2]);
    const tt_reals second = tt_swing(face[2], face[0]);
    const tt_reals third = tt_swing(face[0], face[1]);
    const tt_reals area = first + second + third;
    const tt_reals rise[2] = {face[1].z - face[0].z, face[2].z - face[0].z};
    const tt_reals depth = tt_abs(rise[0]) + tt_abs(rise[1]);
    const tt_reals offsets = tt_offset_of(face[0]) + tt_offset_of(face[1]) + tt_offset_of(face[2]);
    const tt_reals error = tt_swing_error(offsets, tt_abs(face[0].z) + depth);
    /* A GPU's own division is slow for the 0 of a face that is square to the steepest axis. A
     * sure area is within 2^700 of 1, where a reciprocal is still rounded as a CPU's is. */
    *distance = face[0].z + (second * rise[0] + third * rise[1]) * tt_ordinary_reciprocal(area);
    return tt_less(error, first) & tt_less(error, second) & tt_less(error, third) &
           tt_at_most(TT_LEAST_SLANT * offsets * depth, area) &
           tt_at_most(0x1p-30 * depth, tt_abs(*distance));
}

/* The reciprocals of a direction, for tt_meets_box. They are finite, which the boxes' margin
 * allows for. */
TT_LANE_FUNCTION void tt_slowness_of(const tt_reals direction[3], tt_reals slowness[3])
{
    const tt_reals norm = tt_norm_of(direction);
    const tt_reals least = tt_all(0x1p-100);
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        slowness[a] = norm / tt_pick(tt_less(least, tt_abs(direction[a])), direction[a], least);
    }
}

/* Whether the line is in a box somewhere from `*enter` to `leave`. Moves `*enter` up to the box. */
TT_LANE_FUNCTION tt_mask tt_meets_box(const double low[3], const double high[3],
                                      const tt_reals position[3], const tt_reals slowness[3],
                                      tt_reals *enter, tt_reals leave)
{
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const tt_reals to_low = (low[a] - position[a]) * slowness[a];
        const tt_reals to_high = (high[a] - position[a]) * slowness[a];
        *enter = tt_larger(tt_smaller(to_low, to_high), *enter);
        leave = tt_smaller(tt_larger(to_low, to_high), leave);
    }
    return tt_at_most(*enter, leave);
}

#endif
