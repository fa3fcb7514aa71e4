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

/* Small batches score few of the places in their frames. Each warp lists those, and folds a full
 * warp of them at a time. */
static __global__ void fold_copies(const __grid_constant__ tt_pass pass)
{
    constexpr int WARP = 32;
    __shared__ int64_t lists[tt_launch_shape::USUAL_THREADS / WARP][2 * WARP];
    int64_t *list = lists[threadIdx.x / WARP];
    const unsigned lane = threadIdx.x % WARP;
    int listed = 0;
    for (int64_t n = tt_thread_index(); n - lane < pass.count || listed > 0;
         n += tt_thread_count()) {
        const bool scored = n < pass.count && tt_has_open_score(&pass, n);
        const unsigned scoring = __ballot_sync(~0U, scored);
        if (scored) {
            list[listed + __popc(scoring & ((1U << lane) - 1))] = n;
        }
        listed += __popc(scoring);
        if (listed >= WARP || n - lane >= pass.count) {
            const int first = max(listed - WARP, 0);
            __syncwarp();
            if (first + lane < listed) {
                tt_fold_copy(&pass, list[first + lane]);
            }
            listed = first;
            __syncwarp();
        }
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
    if constexpr (KIND == TT_PASS_FOLD_COPIES || KIND == TT_PASS_FOLD_REST) {
        return tt_launch(fold_copies, {pass->count}, stream, error, *pass);
    } else {
        return tt_launch(run_pass<KIND>, {pass->count}, stream, error, *pass);
    }
}

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    return queue_kind<0>(pass, stream, error);
}
