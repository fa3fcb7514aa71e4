/* Tetrahedra as seen along a segment's line. The line is then the origin of a plane, and it passes
 * through a face if the face's image holds the origin. */
#ifndef TT_MESH_TETRAHEDRA_SIGHT_H
#define TT_MESH_TETRAHEDRA_SIGHT_H

#include "core/segment.h"
#include "mesh/tetrahedra/tables.h"

/* The segment's start and direction as given, but turned so that the steepest axis comes last. */
typedef struct tt_sight {
    double position[3], direction[3];
    double pace; /* distance along the line for each unit of that axis */
} tt_sight;

/* x and y are 0 on the line, and z is the distance along it to the vertex's level. */
typedef struct tt_image {
    double x, y, z;
} tt_image;

/* Component `a` of a vector that is turned so that `steepest` comes last. A GPU can index its
 * registers by constants only. */
TT_INLINE double tt_turned(const double vector[3], int steepest, int a)
{
#ifdef __CUDA_ARCH__
    return steepest == 2 ? vector[a] : steepest == 0 ? vector[(a + 1) % 3] : vector[(a + 2) % 3];
#else
    return vector[0x924 >> 2 * (steepest + 1 + a) & 3];
#endif
}

TT_INLINE int tt_steepest_axis(const double direction[3])
{
    const double x = fabs(direction[0]);
    const double y = fabs(direction[1]);
    return fabs(direction[2]) >= (x > y ? x : y) ? 2 : y >= x;
}

TT_INLINE tt_sight tt_sight_along(const tt_segment *segment, int steepest)
{
    tt_sight sight;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        sight.position[a] = tt_turned(segment->position, steepest, a);
        sight.direction[a] = tt_turned(segment->direction, steepest, a);
    }
    sight.pace = sqrt(tt_square_norm(segment->direction)) / sight.direction[2];
    return sight;
}

TT_INLINE tt_image tt_image_of(const tt_tet_tables *tables, const tt_sight *sight, int steepest,
                               int32_t vertex)
{
#ifdef __CUDA_ARCH__
    const double2 first = __ldg((const double2 *)tables->vertices[vertex].at);
    const double at[3] = {first.x, first.y, __ldg(&tables->vertices[vertex].at[2])};
#else
    const double *at = tables->vertices[vertex].at;
#endif
    const double x = tt_turned(at, steepest, 0) - sight->position[0];
    const double y = tt_turned(at, steepest, 1) - sight->position[1];
    const double z = tt_turned(at, steepest, 2) - sight->position[2];
    const double *d = sight->direction;
    const tt_image image = {d[2] * x - d[0] * z, d[2] * y - d[1] * z, sight->pace * z};
    return image;
}

/* Positive if the edge from a to b passes the line anticlockwise. */
TT_INLINE double tt_swing(tt_image a, tt_image b)
{
    return a.x * b.y - a.y * b.x;
}

TT_INLINE double tt_offset_of(tt_image image)
{
    return fabs(image.x) + fabs(image.y);
}

/* More than the error of a swing, given the sum of its images' offsets and their largest |z|. An
 * image is wrong by 4 roundings of those at most. The last term is for underflow. */
TT_INLINE double tt_swing_error(double offsets, double distance)
{
    return 0x1p-50 * offsets * (offsets + distance) + 0x1p-600;
}

/* A face that is seen more nearly edge-on than this would cost its distance too many digits. */
#define TT_LEAST_SLANT 0x1p-12

/* The distance along the line to a face. False, and the distance is not to be used, unless the face
 * surely goes anticlockwise around the line, and the distance has its digits and its sign. */
TT_INLINE bool tt_distance_to_face(const tt_image face[3], double *distance)
{
    const double first = tt_swing(face[1], face[2]);
    const double second = tt_swing(face[2], face[0]);
    const double third = tt_swing(face[0], face[1]);
    const double area = first + second + third;
    const double rise[2] = {face[1].z - face[0].z, face[2].z - face[0].z};
    const double depth = fabs(rise[0]) + fabs(rise[1]);
    const double offsets = tt_offset_of(face[0]) + tt_offset_of(face[1]) + tt_offset_of(face[2]);
    const double error = tt_swing_error(offsets, fabs(face[0].z) + depth);
    *distance = face[0].z + (second * rise[0] + third * rise[1]) / area;
    return (first > error) & (second > error) & (third > error) &
           (area >= TT_LEAST_SLANT * offsets * depth) & (fabs(*distance) >= 0x1p-30 * depth);
}

/* images[slot] = image, of `count` slots. */
TT_INLINE void tt_put_image(tt_image *images, int count, int slot, tt_image image)
{
#ifdef __CUDA_ARCH__
    TT_UNROLL
    for (int n = 0; n < count; n++) {
        images[n].x = n == slot ? image.x : images[n].x;
        images[n].y = n == slot ? image.y : images[n].y;
        images[n].z = n == slot ? image.z : images[n].z;
    }
#else
    (void)count;
    images[slot] = image;
#endif
}

/* The same for vertex numbers. Returns the one that was there. */
TT_INLINE int32_t tt_swap_vertex(int32_t *vertices, int count, int slot, int32_t vertex)
{
#ifdef __CUDA_ARCH__
    int32_t old = vertex;
    TT_UNROLL
    for (int n = 0; n < count; n++) {
        old = n == slot ? vertices[n] : old;
        vertices[n] = n == slot ? vertex : vertices[n];
    }
#else
    (void)count;
    const int32_t old = vertices[slot];
    vertices[slot] = vertex;
#endif
    return old;
}

/* The reciprocals of a direction, for tt_meets_box. They are finite, which the boxes' margin
 * allows for. */
TT_INLINE void tt_slowness_of(const double direction[3], double norm, double slowness[3])
{
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        slowness[a] = norm / (fabs(direction[a]) > 0x1p-100 ? direction[a] : 0x1p-100);
    }
}

/* Whether the line is in a box somewhere from `*enter` to `leave`. Moves `*enter` up to the box. */
TT_INLINE bool tt_meets_box(const double low[3], const double high[3], const double position[3],
                            const double slowness[3], double *enter, double leave)
{
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const double to_low = (low[a] - position[a]) * slowness[a];
        const double to_high = (high[a] - position[a]) * slowness[a];
        const double near = to_low < to_high ? to_low : to_high;
        const double far = to_low > to_high ? to_low : to_high;
        *enter = near > *enter ? near : *enter;
        leave = far < leave ? far : leave;
    }
    return *enter <= leave;
}

#endif
