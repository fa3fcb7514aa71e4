/* Segments through a Cartesian mesh.
 *
 * Every kernel takes the distance to a plane from tt_plane_distance, and a voxel's length is the
 * difference of two such distances. So the cursor and the box test agree bit for bit.
 *
 * An axis that the segment does not move along has an infinite reciprocal, signed so that the
 * segment leans towards the voxel that the edge rule gives it. A plane that it lies in is then at
 * distance NaN, and the comparisons here are written so that such a plane counts as passed. */
#ifndef TT_MESH_CARTESIAN_H
#define TT_MESH_CARTESIAN_H

#include "core/arithmetic.h"
#include "core/segment.h"
#include "mesh/grid.h"

typedef struct tt_ray {
    double position[3];
    double reciprocal[3]; /* distance along the segment per unit of each coordinate */
    double enter, leave;  /* the distances between which it is inside the mesh */
} tt_ray;

TT_INLINE double tt_plane_distance(double edge, double position, double reciprocal)
{
    return (edge - position) * reciprocal;
}

/* Narrows [enter, leave] to the part between two planes of an axis; false if none can be left. */
TT_INLINE bool tt_clip_to_slab(const tt_ray *ray, int a, double low, double high, double *enter,
                               double *leave)
{
    const bool rising = ray->reciprocal[a] > 0;
    const double near =
        tt_plane_distance(rising ? low : high, ray->position[a], ray->reciprocal[a]);
    const double far = tt_plane_distance(rising ? high : low, ray->position[a], ray->reciprocal[a]);
    *enter = near > *enter ? near : *enter;
    *leave = far < *leave ? far : *leave;
    return far > 0;
}

TT_INLINE void tt_ray_aim(tt_ray *ray, const tt_grid *grid, const tt_segment *segment)
{
    const double *direction = segment->direction;
    const double norm = sqrt(tt_square_norm(direction));
    const bool oblique = fabs(direction[0] * direction[1] * direction[2]) > TT_SMALLEST_ORDINARY;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        ray->position[a] = segment->position[a];
        ray->reciprocal[a] = tt_ordinary_quotient(norm, direction[a]);
    }
    if (oblique) {
        return;
    }
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const bool down = grid->edge_rule == TT_EDGE_LOWER && ray->position[a] != grid->axis[a].low;
        const double still = down ? -HUGE_VAL : HUGE_VAL;
        ray->reciprocal[a] = direction[a] != 0 ? norm / direction[a] : still;
    }
}

/* False if the segment has no length inside the mesh. */
TT_INLINE bool tt_ray_clip(tt_ray *ray, const tt_grid *grid, const tt_segment *segment)
{
    tt_ray_aim(ray, grid, segment);
    bool inside = true;
    ray->enter = 0;
    ray->leave = segment->length;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const tt_grid_axis *axis = &grid->axis[a];
        inside &= tt_clip_to_slab(ray, a, axis->low, axis->high, &ray->enter, &ray->leave);
    }
    return inside && ray->enter < ray->leave;
}

/* The length of a clipped ray inside one box. */
TT_INLINE double tt_length_in_box(const tt_ray *ray, const double low[3], const double high[3])
{
    double enter = ray->enter;
    double leave = ray->leave;
    bool inside = true;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        inside &= tt_clip_to_slab(ray, a, low[a], high[a], &enter, &leave);
    }
    return inside && enter < leave ? leave - enter : 0;
}

/* Whether the ray, where it enters the mesh, is on the upper side of a plane. */
TT_INLINE bool tt_enters_above(const tt_ray *ray, int a, double edge)
{
    const bool ahead = tt_plane_distance(edge, ray->position[a], ray->reciprocal[a]) > ray->enter;
    return ahead != (ray->reciprocal[a] > 0);
}

/* The bin of one axis where a clipped ray enters: a guess, checked against the real edges.
 * `edges` are the axis's own, in whichever memory is nearest. */
TT_INLINE int32_t tt_entry_bin(const tt_ray *ray, int a, double direction, const tt_grid_axis *axis,
                               const double *edges)
{
    const double guess =
        (ray->position[a] + ray->enter * direction - axis->low) * axis->bins_per_unit;
    int32_t first = 0;
    int32_t last = axis->count - 1;
#ifdef __CUDA_ARCH__
    const int32_t bin = min(max(__double2int_rz(guess), first), last); /* converts saturating */
#else
    const int32_t bin = guess > 0 ? (guess < last ? (int32_t)guess : last) : first;
#endif
    const bool too_high = !tt_enters_above(ray, a, edges[bin]);
    const bool too_low = tt_enters_above(ray, a, edges[bin + 1]);
    if (!too_high && !too_low) {
        return bin;
    }
    while (first < last) {
        const int32_t middle = (first + last + 1) / 2;
        if (tt_enters_above(ray, a, edges[middle])) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}

typedef struct tt_cartesian_cursor {
    tt_ray ray;     /* `enter` moves along with the cursor */
    double next[3]; /* distance to the next plane of each axis */
    int32_t index[3];
} tt_cartesian_cursor;

TT_INLINE void tt_cartesian_aim(tt_cartesian_cursor *cursor, const tt_grid *grid, int a)
{
    const tt_ray *ray = &cursor->ray;
    const double edge = grid->axis[a].edges[cursor->index[a] + (ray->reciprocal[a] > 0)];
    cursor->next[a] = tt_plane_distance(edge, ray->position[a], ray->reciprocal[a]);
}

/* False if the segment misses the mesh; the cursor is then not to be used. */
TT_INLINE bool tt_cartesian_start(tt_cartesian_cursor *cursor, const tt_grid *grid,
                                  const tt_segment *segment)
{
    if (!tt_ray_clip(&cursor->ray, grid, segment)) {
        return false;
    }
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const tt_grid_axis *axis = &grid->axis[a];
        cursor->index[a] = tt_entry_bin(&cursor->ray, a, segment->direction[a], axis, axis->edges);
        tt_cartesian_aim(cursor, grid, a);
    }
    return true;
}

/* Gives the next voxel, whose length is 0 if the segment only touches it. Each call moves an index
 * towards an outer face, and no outer face is nearer than `leave`: so it ends, and in bounds. */
TT_INLINE bool tt_cartesian_next(tt_cartesian_cursor *cursor, const tt_grid *grid,
                                 tt_crossing *crossing)
{
    tt_ray *ray = &cursor->ray;
    if (!(ray->enter < ray->leave)) {
        return false;
    }
    double nearest = ray->leave;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        crossing->index[a] = cursor->index[a];
        nearest = cursor->next[a] < nearest ? cursor->next[a] : nearest;
    }
    crossing->length = nearest - ray->enter;
    ray->enter = nearest;
    /* Without branches, which a CPU would mispredict and which would split a warp. */
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const int32_t moves = (cursor->next[a] <= nearest) & (nearest < ray->leave);
        cursor->index[a] += -moves & (2 * (ray->reciprocal[a] > 0) - 1);
        tt_cartesian_aim(cursor, grid, a);
    }
    return true;
}

#endif
