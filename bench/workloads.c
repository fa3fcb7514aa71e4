#include "bench/workloads.h"

#include "bench/report.h"
#include "core/error.h"

#include <math.h>

EMBED_TEXT(kobayashi3_problem, "examples/kobayashi3.json");

#define HALF_SIDE 12.625 /* of 101 voxels of 0.25 cm */

const workload workloads[WORKLOAD_COUNT] = {
    {"coarse", CUBE(21, 0.5), .mean_free_path = 3},
    {"point", CUBE(101, 0.25), .mean_free_path = 1},
    {"uniform", CUBE(101, 0.25), BOX_SOURCE(HALF_SIDE), .mean_free_path = 1},
    {"streaming", CUBE(101, 0.25), BOX_SOURCE(HALF_SIDE), .mean_free_path = 10},
    {"large", CUBE(512, 0.25), BOX_SOURCE(64), .mean_free_path = 1},
    {"cylindrical",
     {.kind = TT_CYLINDRICAL,
      .axis = {{50, 0, 12.5, NULL}, {32, 0, 2 * M_PI, NULL}, CUBE_AXIS(101, 0.25)}},
     BOX_SOURCE(HALF_SIDE),
     .mean_free_path = 1},
    {"spherical",
     {.kind = TT_SPHERICAL,
      .axis = {{50, 0, 12.5, NULL}, {16, 0, M_PI, NULL}, {32, 0, 2 * M_PI, NULL}}},
     .mean_free_path = 1},
    {"kobayashi3",
     {.axis = {{60, 0, 60, NULL}, {100, 0, 100, NULL}, {60, 0, 60, NULL}}},
     .problem = kobayashi3_problem},
};

static tt_status read_problem(const char *text, uint64_t seed, tt_walk **walk, tt_error *error)
{
    FILE *file = tmpfile();
    if (file == NULL) {
        return TT_FAIL(error, TT_NO_RESOURCE, "cannot write a temporary file");
    }
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    fputs(text, file);
    fseek(file, 0, SEEK_SET);
    const tt_status status = tt_walk_read_problem(path, seed, walk, error);
    fclose(file);
    return status;
}

tt_status workload_walk(const workload *input, tt_walk **walk, tt_error *error)
{
    tt_walk_options options = tt_walk_defaults();
    if (input->problem != NULL) {
        return read_problem(input->problem, options.seed, walk, error);
    }
    options.source = input->source;
    options.mean_free_path = input->mean_free_path;
    options.scatter_ratio = input->absorbing ? 0 : options.scatter_ratio;
    return tt_walk_create(&options, walk, error);
}

int64_t workload_voxels(const workload *input)
{
    return input->mesh.axis[0].count * input->mesh.axis[1].count * input->mesh.axis[2].count;
}

bool workload_is_big(const workload *input)
{
    return workload_voxels(input) > 1 << 24;
}

int64_t first_segment_of(const tt_segments *segments, int64_t history)
{
    int64_t first = 0;
    for (int64_t end = segments->count; first < end;) {
        const int64_t middle = (first + end) / 2;
        if (segments->history[middle] < history) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

void move_histories(tt_buffer *segments, void (*offset_of)(int64_t history, double offset[3]))
{
    double offset[3] = {0};
    int64_t history = 0;
    for (int64_t n = 0; n < segments->count; n++) {
        if (segments->x[n] == 0 && segments->y[n] == 0 && segments->z[n] == 0) {
            offset_of(history++, offset);
        }
        segments->x[n] += offset[0];
        segments->y[n] += offset[1];
        segments->z[n] += offset[2];
    }
}
