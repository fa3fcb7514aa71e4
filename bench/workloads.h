/* The inputs that kernels are timed on. */
#ifndef TT_BENCH_WORKLOADS_H
#define TT_BENCH_WORKLOADS_H

#include "tracktally.h"

typedef struct workload {
    const char *name;
    tt_mesh_options mesh;
    tt_source source;
    double mean_free_path;
    const char *problem; /* JSON text that takes the place of the source and the medium */
    /* Makes tracks that the walk can't, from those of the walk in host memory. */
    tt_status (*edit)(tt_buffer *segments, tt_error *error);
    unsigned fields; /* optional arrays beside the weights */
    bool absorbing;  /* no scattering; otherwise the ratio is 0.9 */
    bool windowed;   /* too large for a dense reference: check the voxels around the first track */
} workload;

/* The five standard workloads come first. */
enum { COARSE, POINT, UNIFORM, STREAMING, LARGE, CYLINDRICAL, SPHERICAL, KOBAYASHI3 };
enum { STANDARD_WORKLOADS = LARGE + 1, WORKLOAD_COUNT = KOBAYASHI3 + 1 };
extern const workload workloads[WORKLOAD_COUNT];

#define CUBE_AXIS(count, width)                                                                    \
    {                                                                                              \
        (count), (count) * -0.5 * (width), (count)*0.5 * (width), NULL                             \
    }
#define CUBE(count, width)                                                                         \
    {                                                                                              \
        .axis = { CUBE_AXIS(count, width), CUBE_AXIS(count, width), CUBE_AXIS(count, width) }      \
    }
#define BOX_SOURCE(half)                                                                           \
    {                                                                                              \
        .kind = TT_SOURCE_BOX, .position = {-(half), -(half), -(half)}, .corner = {                \
            half,                                                                                  \
            half,                                                                                  \
            half                                                                                   \
        }                                                                                          \
    }

tt_status workload_walk(const workload *input, tt_walk **walk, tt_error *error);
int64_t workload_voxels(const workload *input);
/* Whether one pass over the mesh takes a noticeable time. */
bool workload_is_big(const workload *input);

/* The index of the first segment of a history or any later one, among host segments in order. */
int64_t first_segment_of(const tt_segments *segments, int64_t history);
/* Moves each history of a point source at the origin by the offset for its number. */
void move_histories(tt_buffer *segments, void (*offset_of)(int64_t history, double offset[3]));

#endif
