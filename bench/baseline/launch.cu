#include "bench/baseline/trace.h"
#include "core/cuda_call.cuh"

static __global__ void trace_segments(const __grid_constant__ baseline_job job)
{
    if (tt_thread_index() < job.segments.count) {
        baseline_trace(&job, tt_thread_index());
    }
}

tt_status baseline_launch(void *context, tt_error *error)
{
    constexpr int threads = 256;
    const baseline_job &job = *static_cast<const baseline_job *>(context);
    const auto blocks = static_cast<unsigned>(tt_divide_up(job.segments.count, threads));
    trace_segments<<<blocks, threads>>>(job);
    TT_CUDA(cudaGetLastError());
    return TT_OK;
}
