#include "core/cuda_call.cuh"
#include "tally/store/passes.h"

/* A kernel for each kind, so that the rare ones take no registers from the fold. */
template <int KIND>
static __global__ void run_pass(const __grid_constant__ tt_pass pass)
{
    for (int64_t n = tt_thread_index(); n < pass.count; n += tt_thread_count()) {
        tt_pass_step(&pass, static_cast<tt_pass_kind>(KIND), n);
    }
}

template <int KIND>
static tt_status queue_kind(const tt_pass *pass, void *stream, tt_error *error)
{
    if constexpr (KIND + 1 < TT_PASS_KINDS) {
        if (pass->kind != KIND) {
            return queue_kind<KIND + 1>(pass, stream, error);
        }
    }
    return tt_launch(run_pass<KIND>, {pass->count}, stream, error, *pass);
}

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    return queue_kind<0>(pass, stream, error);
}
