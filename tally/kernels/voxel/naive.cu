/* A thread per voxel tests every segment against its box. The cost is voxels times segments. */
#include "tally/kernels/voxel/voxel.cuh"

namespace tt
{
namespace
{

constexpr int THREADS = 256;

/* Tests every segment against the block's voxels. Only one such sweep may count the segments. */
template <unsigned FEATURES>
__device__ void sweep(const tt_job &job, const tt_arrays &segments, int column, bool counts,
                      voxel<FEATURES> &own, tt_counters &counters)
{
    __shared__ staged_ray staged[THREADS];
    __shared__ int staged_count;
    for (int64_t first = 0; first < segments.count; first += THREADS) {
        if (threadIdx.x == 0) {
            staged_count = 0;
        }
        __syncthreads();
        const int64_t index = first + threadIdx.x;
        if (index < segments.count) {
            const tt_segment segment = tt_segment_in(&segments, index);
            tt_counters seen = counters;
            staged_ray ray = {};
            if (tt_check_segment(&job, &segment, index) &&
                ray.stage<FEATURES>(job, segment, column, seen)) {
                staged[atomicAdd(&staged_count, 1)] = ray;
            }
            counters = counts ? seen : counters;
        }
        __syncthreads();
        uint32_t crossings = 0;
        for (int n = 0, count = staged_count; n < count; n++) {
            crossings += own.test(job, staged[n]);
        }
        counters.crossings += column == 0 ? crossings : 0;
        __syncthreads();
    }
}

template <unsigned FEATURES>
__global__ void __launch_bounds__(THREADS)
    test_all(const __grid_constant__ tt_job job, const __grid_constant__ tt_arrays segments,
             int64_t voxels)
{
    const int32_t *count = job.layout.count;
    tt_counters counters = {};
    for (int64_t number = tt_thread_index(); number - threadIdx.x < voxels;
         number += tt_thread_count()) {
        const int32_t index[3] = {static_cast<int32_t>(number % count[0]),
                                  static_cast<int32_t>(number / count[0] % count[1]),
                                  static_cast<int32_t>(number / count[0] / count[1])};
        voxel<FEATURES> own;
        own.move_to(job, index);
        for (int column = 0; column < job.layout.columns; column++) {
            sweep(job, segments, column, number < THREADS && column == 0, own, counters);
        }
        own.flush(job);
    }
    report_counters(job, counters);
}

} // namespace
} // namespace tt

tt_status tt_score_voxel_naive(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    const int32_t *count = call->job.layout.count;
    const int64_t voxels = int64_t{count[0]} * count[1] * count[2];
    auto *kernel = tt_features_of(&call->job) == 0 ? tt::test_all<tt::VOXEL_PLAIN>
                                                   : tt::test_all<tt::VOXEL_GENERAL>;
    return tt_launch(kernel, {voxels, tt::THREADS}, call->stream, error, call->job, *segments,
                     voxels);
}
