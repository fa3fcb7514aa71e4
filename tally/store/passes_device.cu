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

/* Every history scores beside its source, and additions to one line of L2 take turns. So a block
 * keeps the first bins that it meets, which the busy ones are among, in shared memory. */
static __global__ void fold_copies_in_blocks(const __grid_constant__ tt_pass pass)
{
    constexpr unsigned SLOTS = 509;
    __shared__ unsigned long long keys[SLOTS]; /* 0, or a place of the target plus one */
    __shared__ double totals[SLOTS];
    __shared__ double squares[SLOTS];
    const tt_sums *target = pass.target.sums;
    for (unsigned slot = threadIdx.x; slot < SLOTS; slot += blockDim.x) {
        keys[slot] = 0;
        totals[slot] = squares[slot] = 0;
    }
    __syncthreads();
    for (int64_t n = tt_thread_index(); n < pass.count; n += tt_thread_count()) {
        tt_copied_sum copy;
        if (!tt_read_copy(&pass, n, &copy)) {
            continue;
        }
        const double square = tt_square_of(copy.sum / static_cast<double>(copy.histories));
        const uint64_t key = copy.target_place + 1;
        const unsigned slot = static_cast<uint32_t>(key) % SLOTS;
        uint64_t kept = *static_cast<volatile unsigned long long *>(&keys[slot]);
        if (kept == 0 && tt_adds_plainly(&target[TT_SQUARES], copy.target_place, square)) {
            kept = atomicCAS(&keys[slot], 0, key);
            kept = kept == 0 ? key : kept;
        }
        if (kept != key || square < 0) {
            tt_fold_copy(&pass, n, &copy);
            continue;
        }
        atomicAdd(&totals[slot], copy.sum);
        atomicAdd(&squares[slot], square);
        tt_erase(&pass.store.sums[TT_OPEN_SUM], n);
        pass.keys[n] = 0;
    }
    __syncthreads();
    for (unsigned slot = threadIdx.x; slot < SLOTS; slot += blockDim.x) {
        if (keys[slot] != 0) {
            const auto place = static_cast<int64_t>(keys[slot] - 1);
            tt_add_real(&target[TT_TOTAL], place, totals[slot], true);
            tt_add_real(&target[TT_SQUARES], place, squares[slot], true);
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
    return tt_launch(run_pass<KIND>, {pass->count}, stream, error, *pass);
}

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    const tt_sums *target = pass->target.sums;
    if (pass->kind == TT_PASS_FOLD_COPIES && !tt_is_exact(&target[TT_TOTAL]) &&
        target[TT_WEIGHTED_SQUARES].words == nullptr) {
        return tt_launch(fold_copies_in_blocks, {pass->count}, stream, error, *pass);
    }
    return queue_kind<0>(pass, stream, error);
}
