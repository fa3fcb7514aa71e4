#include "core/cuda_call.cuh"
#include "tally/store/passes.h"

static __global__ void run_pass(const __grid_constant__ tt_pass pass)
{
    for (int64_t n = tt_thread_index(); n < pass.count; n += tt_thread_count()) {
        tt_pass_step(&pass, n);
    }
}

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    return tt_launch(run_pass, {pass->count}, stream, error, *pass);
}
