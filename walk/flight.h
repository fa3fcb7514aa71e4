/* The physics of the walk, for the CPU and the GPU. `has_regions` repeats the model's field as an
 * argument, so that a caller who passes a constant gets only the code and registers it needs. */
#ifndef TT_WALK_FLIGHT_H
#define TT_WALK_FLIGHT_H

#include "core/segment.h"
#include "walk/model.h"
#include "walk/random.h"

typedef struct tt_walker {
    double position[3];
    int64_t history;
    uint32_t flight;
    /* The rest is used with regions only. */
    bool turns; /* whether the next flight takes a new direction */
    int32_t cell[3], group;
    double direction[3], weight;
} tt_walker;

/* The first index from `first` whose value times `scale` exceeds `target`, or else `last`. */
TT_INLINE int32_t tt_first_above(const double *rising, int32_t first, int32_t last, double scale,
                                 double target)
{
    while (first < last) {
        const int32_t middle = (first + last) >> 1;
        const bool above = rising[middle] * scale > target;
        first = above ? first : middle + 1;
        last = above ? middle : last;
    }
    return first;
}

TT_INLINE void tt_walker_enter_regions(tt_walker *walker, const tt_walk_model *model)
{
    const tt_regions *regions = &model->regions;
    walker->turns = model->source.kind != TT_SOURCE_BEAM;
    walker->weight = 1;
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        walker->direction[axis] = model->source.direction[axis];
        walker->cell[axis] =
            tt_first_above(regions->planes[axis] + 1, regions->first_source_cell[axis],
                           regions->last_source_cell[axis], 1, walker->position[axis]);
    }
    walker->group = regions->first_source_group;
    if (regions->last_source_group > walker->group) {
        const tt_random_bits bits = tt_draw(model->seed, walker->history, 1, TT_DRAW_BIRTH);
        walker->group = tt_first_above(regions->spectrum, walker->group, regions->last_source_group,
                                       1, tt_uniform_of(&bits, 0));
    }
}

TT_INLINE void tt_walker_start(tt_walker *walker, const tt_walk_model *model, bool has_regions,
                               int64_t history)
{
    const tt_source *source = &model->source;
    walker->history = history;
    walker->flight = 0;
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        walker->position[axis] = source->position[axis];
    }
    if (source->kind == TT_SOURCE_BOX) {
        const tt_random_bits bits = tt_draw(model->seed, history, 0, TT_DRAW_BIRTH);
        TT_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            walker->position[axis] +=
                tt_coarse_uniform_of(&bits, axis) * (source->corner[axis] - source->position[axis]);
        }
    }
    if (has_regions) {
        tt_walker_enter_regions(walker, model);
    }
}

/* From inside a sphere about the origin to its surface. */
TT_INLINE double tt_distance_to_sphere(const tt_segment *ray, double radius)
{
    const double outward = ray->position[0] * ray->direction[0] +
                           ray->position[1] * ray->direction[1] +
                           ray->position[2] * ray->direction[2];
    const double room = radius * radius - tt_square_norm(ray->position);
    const double distance = sqrt(outward * outward + (room > 0 ? room : 0)) - outward;
    return distance > 0 ? distance : 0;
}

/* Both kinds of flight get a segment with its start and direction, the optical depth to the next
 * collision, and `fate`, an even number in (0, 1) that decides what happens there. */
TT_INLINE bool tt_fly_in_medium(tt_walker *walker, const tt_walk_model *model, double depth,
                                double fate, tt_segment *segment)
{
    bool goes_on = fate < model->medium.scatter_ratio;
    segment->length = depth * model->medium.mean_free_path;
    segment->energy = model->medium.energy;
    segment->weight = 1;
    segment->material = 0;
    if (model->radius > 0) {
        const double to_sphere = tt_distance_to_sphere(segment, model->radius);
        goes_on = goes_on && segment->length < to_sphere;
        segment->length = segment->length < to_sphere ? segment->length : to_sphere;
    }
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        walker->position[axis] += segment->length * segment->direction[axis];
    }
    return goes_on;
}

typedef struct tt_cell_exit {
    double plane[3]; /* ahead on each axis */
    double distance;
    int axis;
} tt_cell_exit;

/* Compares gap / speed by cross products: one division, and none by zero. Of faces that tie, the
 * first is crossed now and the others by the flights of no length that follow. */
TT_INLINE tt_cell_exit tt_find_cell_exit(const tt_walker *walker, const tt_regions *regions,
                                         const double direction[3])
{
    tt_cell_exit way = {{0, 0, 0}, 0, 0};
    double best_gap = 1;
    double best_speed = 0;
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        way.plane[axis] = regions->planes[axis][walker->cell[axis] + (direction[axis] > 0)];
        const double gap = fabs(way.plane[axis] - walker->position[axis]);
        const double speed = fabs(direction[axis]);
        const bool nearer = gap * best_speed < best_gap * speed;
        best_gap = nearer ? gap : best_gap;
        best_speed = nearer ? speed : best_speed;
        way.axis = nearer ? axis : way.axis;
    }
    way.distance = best_gap / best_speed;
    return way;
}

/* Moves to the segment's end, which is on the face of `crossed_axis` unless that is -1, and there
 * changes cell or reflects. Returns whether the walker is still in the problem. */
TT_INLINE bool tt_move_in_regions(tt_walker *walker, const tt_regions *regions,
                                  const double plane[3], int crossed_axis,
                                  const tt_segment *segment)
{
    bool inside = true;
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double direction = segment->direction[axis];
        const bool rising = direction > 0;
        const bool crosses = axis == crossed_axis;
        const double end = walker->position[axis] + segment->length * direction;
        const bool overshoots = rising == (end > plane[axis]);
        walker->position[axis] = crosses || overshoots ? plane[axis] : end;

        const int32_t next = walker->cell[axis] + (rising ? 1 : -1);
        const bool at_outer_face = crosses && (uint32_t)next >= (uint32_t)regions->cells[axis];
        walker->cell[axis] = crosses && !at_outer_face ? next : walker->cell[axis];
        walker->direction[axis] = at_outer_face ? -direction : direction;
        inside = inside && (!at_outer_face || (regions->reflecting >> (2 * axis + rising) & 1));
    }
    return inside;
}

/* Returns whether the walker survives. Given that it does, fate / chance is still even over
 * (0, 1), and picks the new group. */
TT_INLINE bool tt_collide(tt_walker *walker, const tt_regions *regions, int32_t medium_index,
                          double fate)
{
    const tt_medium *medium = &regions->media[medium_index];
    const double scattered = walker->weight * medium->scatter_ratio;
    walker->weight = scattered < regions->weight_cutoff ? regions->survivor_weight : scattered;
    const double stake = fate * walker->weight; /* the chance is scattered / weight */
    walker->group = tt_first_above(regions->transfer + (int64_t)medium_index * regions->groups,
                                   medium->first_group, medium->last_group, scattered, stake);
    return stake < scattered;
}

/* A flight ends at the cell's face at the latest; the next draws a new depth, as the exponential
 * distribution has no memory. */
TT_INLINE bool tt_fly_in_regions(tt_walker *walker, const tt_regions *regions, double depth,
                                 double fate, tt_segment *segment)
{
    const int32_t cell =
        (walker->cell[2] * regions->cells[1] + walker->cell[1]) * regions->cells[0] +
        walker->cell[0];
    const int32_t medium_index = regions->cell_material[cell] * regions->groups + walker->group;
    const tt_medium *medium = &regions->media[medium_index];
    const tt_cell_exit way = tt_find_cell_exit(walker, regions, segment->direction);
    const double to_collision = depth * medium->mean_free_path;
    const bool collides = to_collision < way.distance;
    segment->length = collides ? to_collision : way.distance;
    segment->energy = medium->energy;
    segment->weight = walker->weight;
    segment->material = medium->material;
    walker->turns = collides;
    const bool inside =
        tt_move_in_regions(walker, regions, way.plane, collides ? -1 : way.axis, segment);
    return collides ? tt_collide(walker, regions, medium_index, fate) : inside;
}

/* Fills the history's next segment, whose length may be 0, and returns whether another follows. */
TT_INLINE bool tt_walker_fly(tt_walker *walker, const tt_walk_model *model, bool has_regions,
                             tt_segment *segment)
{
    const uint32_t flight = walker->flight++;
    segment->history = walker->history;
    segment->particle = segment->outer_bin = 0;
    segment->lead = 0;
    TT_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        segment->position[axis] = walker->position[axis];
        segment->direction[axis] =
            has_regions ? walker->direction[axis] : model->source.direction[axis];
    }
    if (has_regions ? walker->turns : flight > 0 || model->source.kind != TT_SOURCE_BEAM) {
        const tt_random_bits turn =
            tt_draw(model->seed, walker->history, flight, TT_DRAW_DIRECTION);
        tt_isotropic(&turn, segment->direction);
    }
    const tt_random_bits bits = tt_draw(model->seed, walker->history, flight, TT_DRAW_FLIGHT);
    const double depth = -tt_log_normal(tt_uniform_of(&bits, 0), 0);
    const double fate = tt_uniform_of(&bits, 1);
    return has_regions ? tt_fly_in_regions(walker, &model->regions, depth, fate, segment)
                       : tt_fly_in_medium(walker, model, depth, fate, segment);
}

/* Gives a segment its times, and moves its history's clock on. The model must have a speed. */
TT_INLINE void tt_time_flight(const tt_walk_model *model, double *clock, tt_segment *segment)
{
    segment->time = *clock;
    segment->time_end = *clock += segment->length / model->speed;
}

#endif
