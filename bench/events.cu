#include "bench/timing.h"
#include "core/cuda_call.cuh"

static tt_status run_between(const task *work, cudaEvent_t events[2], double *seconds,
                             tt_error *error)
{
    TT_CUDA(cudaEventCreate(&events[0]));
    TT_CUDA(cudaEventCreate(&events[1]));
    /* Earlier work would hide the time that the host takes to launch this one. */
    TT_CUDA(cudaDeviceSynchronize());
    TT_CUDA(cudaEventRecord(events[0]));
    TT_TRY(work->run(work->context, error));
    TT_CUDA(cudaEventRecord(events[1]));
    TT_CUDA(cudaEventSynchronize(events[1]));
    float milliseconds = 0;
    TT_CUDA(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
    *seconds = milliseconds * 1e-3;
    return TT_OK;
}

tt_status task_run_between_events(const task *work, double *seconds, tt_error *error)
{
    cudaEvent_t events[2] = {};
    const tt_status status = run_between(work, events, seconds, error);
    for (cudaEvent_t event : events) {
        if (event != nullptr) {
            TT_CUDA(cudaEventDestroy(event));
        }
    }
    return status;
}
