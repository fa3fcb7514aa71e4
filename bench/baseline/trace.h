/* The tally that a transport code's author would write first: Amanatides-Woo with running sums, on
 * an even Cartesian mesh in rows, with no check of the input. */
#ifndef TT_BENCH_BASELINE_TRACE_H
#define TT_BENCH_BASELINE_TRACE_H

#include "core/qualifiers.h"
#include "tracktally.h"

#include <math.h>

typedef struct baseline_job {
    tt_segments segments; /* with weights */
    double low[3], high[3], width[3], per_width[3];
    int count[3], stride[3];
    double *sums;
} baseline_job;

/* The CPU's form is for the tests, on one thread. */
TT_INLINE void baseline_add(double *sum, double score)
{
#ifdef __CUDA_ARCH__
    atomicAdd(sum, score);
#else
    *sum += score;
#endif
}

TT_INLINE void baseline_trace(const baseline_job *job, int64_t index)
{
    const tt_segments *all = &job->segments;
    const double start[3] = {all->x[index], all->y[index], all->z[index]};
    const double direction[3] = {all->u[index], all->v[index], all->w[index]};
    const double weight = all->weight[index];
    double t = 0;
    double end = all->length[index];
    double inverse[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        inverse[a] = 1 / direction[a];
        const double to_low = (job->low[a] - start[a]) * inverse[a];
        const double to_high = (job->high[a] - start[a]) * inverse[a];
        t = fmax(t, fmin(to_low, to_high));
        end = fmin(end, fmax(to_low, to_high));
    }
    if (!(t < end)) {
        return;
    }
    double t_max[3];
    double t_delta[3];
    int step[3];
    int steps_left[3];
    int voxel = 0;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const bool rising = inverse[a] > 0;
        const int last = job->count[a] - 1;
        int bin = (int)((start[a] + t * direction[a] - job->low[a]) * job->per_width[a]);
        bin = bin < 0 ? 0 : bin > last ? last : bin;
        t_max[a] = (job->low[a] + (bin + rising) * job->width[a] - start[a]) * inverse[a];
        t_delta[a] = job->width[a] * fabs(inverse[a]);
        step[a] = rising ? job->stride[a] : -job->stride[a];
        steps_left[a] = rising ? last - bin : bin;
        voxel += bin * job->stride[a];
    }
    do {
        const bool x_first = t_max[0] < t_max[1] && t_max[0] < t_max[2];
        const int axis = x_first ? 0 : t_max[1] < t_max[2] ? 1 : 2;
        const double plane = x_first ? t_max[0] : axis == 1 ? t_max[1] : t_max[2];
        const double next = plane < end ? plane : end;
        baseline_add(&job->sums[voxel], (next - t) * weight);
        t = next;
        /* Indexing by `axis` would take the arrays out of registers. */
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            if (a == axis) {
                t_max[a] += t_delta[a];
                voxel += step[a];
                steps_left[a]--;
            }
        }
    } while (t < end && (steps_left[0] | steps_left[1] | steps_left[2]) >= 0);
}

TT_BEGIN_C
/* A task whose context is a baseline_job in host memory, of arrays on the device. */
tt_status baseline_launch(void *context, tt_error *error);
TT_END_C

#endif
