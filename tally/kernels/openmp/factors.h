/* The response factors of a bundle, to the bits of tt_column_factors. A response's look-ups come
 * first, one by one, so that its logarithms and powers can follow in vectors. */
#ifndef TT_TALLY_KERNELS_OPENMP_FACTORS_H
#define TT_TALLY_KERNELS_OPENMP_FACTORS_H

#include "tally/kernels/openmp/lanes.h"
#include "tally/kernels/openmp/worker.h"

/* A value that follows no power law is given one of slope 0, which leaves it as it is. */
typedef struct power_laws {
    _Alignas(TT_CACHE_LINE) double value[TT_BUNDLE_ROW];
    double slope[TT_BUNDLE_ROW], low[TT_BUNDLE_ROW], energy[TT_BUNDLE_ROW];
} power_laws;

/* Returns whether any segment has a true power law. */
LANE_FUNCTION bool look_up_laws(const tt_worker *worker, int response, int count, power_laws *laws,
                                bool *covered)
{
    const tt_responses responses = worker->job.responses;
    const tt_arrays segments = worker->segments;
    bool any = false;
    for (int n = 0; n < count; n++) {
        const tt_segment segment = tt_segment_in(&segments, n);
        const tt_interval *interval = tt_interval_of(&responses, response, &segment);
        if (tt_needs_power_law(interval, segment.energy)) {
            any = true;
            laws->value[n] = interval->value;
            laws->slope[n] = interval->slope;
            laws->low[n] = interval->low;
            laws->energy[n] = segment.energy;
        } else {
            laws->value[n] =
                tt_covered_value(interval, segment.energy, &(tt_shared_log){0, 0}, &covered[n]);
            laws->slope[n] = 0;
            laws->low[n] = laws->energy[n] = 1;
        }
    }
    return any;
}

LANE_FUNCTION void find_factors(tt_worker *worker)
{
    tt_bundle *bundle = &worker->bundle;
    const int count = bundle->count;
    const double *weight = bundle->factor[0];
    bool covered[TT_BUNDLE_SEGMENTS];
    memset(covered, true, sizeof covered);
    for (int response = 0; response < worker->job.responses.count; response++) {
        power_laws laws;
        if (look_up_laws(worker, response, count, &laws, covered)) {
            /* Two loops, as one would be a chain too long for its turns to overlap. */
#pragma omp simd
            for (int n = 0; n < count; n++) {
                laws.energy[n] = tt_log_above(laws.low[n], laws.energy[n]);
            }
#pragma omp simd
            for (int n = 0; n < count; n++) {
                laws.value[n] = tt_exponential(laws.value[n], laws.slope[n], laws.energy[n]);
            }
        }
        double *factor = bundle->factor[1 + response];
#pragma omp simd
        for (int n = 0; n < count; n++) {
            factor[n] = weight[n] * laws.value[n];
        }
    }
    if (memchr(covered, false, count) != NULL) {
        for (int n = 0; n < count; n++) {
            worker->counters.without_response +=
                !covered[n] && bundle->base[n] >= 0 && weight[n] != 0;
        }
    }
}

#endif
