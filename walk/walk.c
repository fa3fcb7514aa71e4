/* The walk object, and the walk in one medium. */
#include "core/device.h"
#include "core/error.h"
#include "core/segment.h"
#include "walk/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tt_walk_options tt_walk_defaults(void)
{
    return (tt_walk_options){.seed = 123, .mean_free_path = 3, .scatter_ratio = 0.9, .energy = 1e6};
}

static tt_status check_length(double length, const char *name, tt_error *error)
{
    if (!(length >= TT_SHORTEST && length <= TT_LONGEST)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the %s is %g; it must be positive, from %g to %g",
                       name, length, TT_SHORTEST, TT_LONGEST);
    }
    return TT_OK;
}

static tt_status check_sphere(double radius, const tt_source *source, tt_error *error)
{
    TT_TRY(check_length(radius, "sphere's radius", error));
    double farthest[3];
    for (int axis = 0; axis < 3; axis++) {
        farthest[axis] = fmax(fabs(source->position[axis]), fabs(source->corner[axis]));
    }
    const double reach = sqrt(tt_square_norm(farthest));
    if (reach > radius * (1 + 4 * DBL_EPSILON)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the source reaches %.15g from the origin, outside the sphere of radius "
                       "%.15g; move the source or widen the sphere",
                       reach, radius);
    }
    return TT_OK;
}

static tt_status check_medium(const tt_walk_options *options, tt_error *error)
{
    TT_TRY(check_length(options->mean_free_path, "mean free path", error));
    if (!(options->scatter_ratio >= 0 && options->scatter_ratio <= 1)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the scattering ratio is %.15g; it must be from 0 to 1",
                       options->scatter_ratio);
    }
    if (!tt_is_finite(options->energy)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the energy is %g; it must be finite", options->energy);
    }
    return TT_OK;
}

/* Exact without a sphere. With one, diffusion from its centre adds a second way to end. */
static tt_status estimate_segments(const tt_walk_options *options, double *segments,
                                   tt_error *error)
{
    const double depth = options->radius / options->mean_free_path;
    const double leakage = options->radius > 0 ? 1 / (1 + depth * (0.7 + 0.5 * depth)) : 0;
    if (options->scatter_ratio == 1 && options->radius == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the walk would never end: nothing absorbs and nothing leaks; give a "
                       "scattering ratio below 1 or a sphere's radius");
    }
    *segments = fmax(1, 1 / ((1 - options->scatter_ratio) + options->scatter_ratio * leakage));
    if (*segments > TT_MAX_HISTORY_SEGMENTS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the walk would never end in practice: a history takes about %.2g flights, "
                       "and the limit is %g; lower the scattering ratio or give a smaller radius",
                       *segments, TT_MAX_HISTORY_SEGMENTS);
    }
    return TT_OK;
}

tt_status tt_walk_create(const tt_walk_options *options, tt_walk **walk, tt_error *error)
{
    TT_NEED(walk, error);
    *walk = NULL;
    TT_NEED(options, error);
    tt_walk made = {.model = {.seed = options->seed,
                              .radius = options->radius,
                              .medium = {.mean_free_path = options->mean_free_path,
                                         .scatter_ratio = options->scatter_ratio,
                                         .energy = options->energy}}};
    TT_TRY(check_medium(options, error));
    TT_TRY(tt_source_prepare(&options->source, &made.model.source, error));
    if (options->radius != 0) {
        TT_TRY(check_sphere(options->radius, &made.model.source, error));
    }
    TT_TRY(estimate_segments(options, &made.expected_segments, error));
    char medium[192];
    snprintf(medium, sizeof medium, "mfp %.17g, scatter ratio %.17g, radius %.17g, energy %.17g",
             options->mean_free_path, options->scatter_ratio, options->radius, options->energy);
    tt_walk_set_description(&made, medium);
    *walk = malloc(sizeof made);
    if (*walk == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    **walk = made;
    return TT_OK;
}

tt_status tt_walk_set_speed(tt_walk *walk, double speed, tt_error *error)
{
    TT_NEED(walk, error);
    if (!(speed >= TT_SHORTEST && speed <= TT_LONGEST)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the speed is %g; it must be from %g to %g cm/s", speed,
                       TT_SHORTEST, TT_LONGEST);
    }
    if (walk->model.speed > 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the walk has a speed already");
    }
    walk->model.speed = speed;
    const size_t used = strlen(walk->description);
    snprintf(walk->description + used, sizeof walk->description - used, ", speed %.17g", speed);
    return TT_OK;
}

void tt_walk_destroy(tt_walk *walk)
{
    if (walk != NULL) {
        free(walk->tables);
        free(walk);
    }
}

const char *tt_walk_describe(const tt_walk *walk)
{
    return walk != NULL ? walk->description : "";
}

const char *tt_walk_describe_physics(const tt_walk *walk)
{
    return walk->description + walk->physics_start;
}

uint64_t tt_walk_seed(const tt_walk *walk)
{
    return tt_walk_host_model(walk)->seed;
}

const tt_walk_model *tt_walk_host_model(const tt_walk *walk)
{
    return &walk->model;
}

double tt_walk_expected_segments(const tt_walk *walk)
{
    return walk->expected_segments;
}

static const void *in_copy(const tt_walk *walk, const void *copy, const void *table)
{
    return (const char *)copy + ((const char *)table - walk->tables);
}

tt_status tt_walk_upload(const tt_walk *walk, void *stream, tt_walk_model *device_model,
                         void **allocation, tt_error *error)
{
    *device_model = walk->model;
    *allocation = NULL;
    if (walk->tables == NULL) {
        return TT_OK;
    }
    void *copy = NULL;
    TT_TRY(tt_device_allocate(TT_DEVICE, walk->table_bytes, &copy, error));
    const tt_status status = tt_device_copy(copy, walk->tables, walk->table_bytes, stream, error);
    if (status != TT_OK) {
        tt_device_release(TT_DEVICE, copy);
        return status;
    }
    tt_regions *regions = &device_model->regions;
    for (int axis = 0; axis < 3; axis++) {
        regions->planes[axis] = in_copy(walk, copy, regions->planes[axis]);
    }
    regions->cell_material = in_copy(walk, copy, regions->cell_material);
    regions->media = in_copy(walk, copy, regions->media);
    regions->transfer = in_copy(walk, copy, regions->transfer);
    regions->spectrum = in_copy(walk, copy, regions->spectrum);
    *allocation = copy;
    return TT_OK;
}

tt_status tt_walk_check_range(int64_t first_history, int64_t count, tt_error *error)
{
    if (first_history < 0 || count < 0 || count > INT64_MAX - first_history) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "cannot walk %" PRId64 " histories from number %" PRId64
                       ": neither may be negative, and their sum must be below 2^63",
                       count, first_history);
    }
    return TT_OK;
}

tt_status tt_walk_fill(const tt_walk *walk, int64_t first_history, int64_t count,
                       tt_array_buffer *buffer, tt_error *error)
{
    TT_TRY(tt_walk_check_range(first_history, count, error));
    buffer->count = 0;
    if (count == 0) {
        return TT_OK;
    }
    /* Every history has a segment, so this refuses a hopeless count before any work. */
    TT_TRY(tt_array_buffer_reserve(buffer, count, error));
    const tt_status status = buffer->memory == TT_DEVICE
                                 ? tt_walk_on_gpu(walk, first_history, count, buffer, error)
                                 : tt_walk_on_cpu(walk, first_history, count, buffer, error);
    if (status != TT_OK) {
        buffer->count = 0;
    }
    return status;
}

tt_status tt_walk_histories(const tt_walk *walk, int64_t first_history, int64_t count,
                            tt_buffer *buffer, tt_error *error)
{
    TT_NEED(walk, error);
    TT_NEED(buffer, error);
    tt_array_buffer wide = tt_array_buffer_of(buffer);
    const tt_status status = tt_walk_fill(walk, first_history, count, &wide, error);
    tt_buffer_take(buffer, &wide);
    return status;
}
