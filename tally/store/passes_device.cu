#include "core/cuda_call.cuh"
#include "tally/store/passes.h"

/* A kernel for each kind, so that the rare ones take no registers from the fold. */
template <int KIND>
static __global__ void run_pass(const __grid_constant__ tt_pass pass)
{
    tt_await_earlier_kernels();
    for (int64_t n = tt_thread_index(); n < pass.count; n += tt_thread_count()) {
        tt_pass_step(&pass, static_cast<tt_pass_kind>(KIND), n);
    }
}

/* Every history scores beside its source, and additions to one line of L2 take turns. So a block
 * keeps the terms of the first bins that it meets, which the busy ones are among, in shared memory.
 */
template <int TERMS>
struct block_terms {
    static constexpr unsigned SLOTS = 509;
    unsigned long long keys[SLOTS]; /* 0, or a place of the target plus one */
    double sums[TERMS][SLOTS];

    __device__ void clear()
    {
        for (unsigned slot = threadIdx.x; slot < SLOTS; slot += blockDim.x) {
            keys[slot] = 0;
            for (int term = 0; term < TERMS; term++) {
                sums[term][slot] = 0;
            }
        }
        __syncthreads();
    }

    /* False if the place has no slot, and gets none. */
    template <typename MayClaim>
    __device__ bool add(int64_t place, const double *terms, MayClaim may_claim)
    {
        const uint64_t key = place + 1;
        const unsigned slot = static_cast<uint32_t>(key) % SLOTS;
        uint64_t kept = *static_cast<volatile unsigned long long *>(&keys[slot]);
        if (kept == 0 && may_claim()) {
            kept = atomicCAS(&keys[slot], 0, key);
            kept = kept == 0 ? key : kept;
        }
        if (kept != key) {
            return false;
        }
        for (int term = 0; term < TERMS; term++) {
            atomicAdd(&sums[term][slot], terms[term]);
        }
        return true;
    }

    template <typename Add>
    __device__ void hand_over(Add add_to_place) const
    {
        __syncthreads();
        for (unsigned slot = threadIdx.x; slot < SLOTS; slot += blockDim.x) {
            double terms[TERMS];
            for (int term = 0; term < TERMS; term++) {
                terms[term] = sums[term][slot];
            }
            if (keys[slot] != 0) {
                add_to_place(static_cast<int64_t>(keys[slot] - 1), terms);
            }
        }
    }
};

static __global__ void fold_copies_in_blocks(const __grid_constant__ tt_pass pass)
{
    __shared__ block_terms<TT_BATCH_TERMS> block;
    const tt_sums *target = pass.target.sums;
    block.clear();
    for (int64_t n = tt_thread_index(); n < pass.count; n += tt_thread_count()) {
        const tt_copied_sum copy = tt_copy_at(&pass, n);
        if (copy.copy < 0) {
            continue;
        }
        double terms[TT_BATCH_TERMS];
        tt_terms_of_batch(copy.sum, tt_histories_of(&pass, copy.copy), terms);
        const auto is_plain = [&] {
            return tt_adds_plainly(&target[TT_SQUARES], copy.target_place, 0);
        };
        if (terms[TT_SQUARE_TERM] >= 0 && block.add(copy.target_place, terms, is_plain)) {
            tt_free_copy(&pass, n);
        } else {
            tt_fold_copy(&pass, n, &copy);
        }
    }
    block.hand_over([&](int64_t place, const double *terms) {
        tt_add_batch_terms(target, place, terms, true);
    });
}

/* A warp's terms on their way to their records. A lane adds one term, so that those of a record,
 * which share a line of L2, leave in one request. */
struct warp_terms {
    static constexpr unsigned LANES = 32, TERMS = 1 + TT_POWERS;
    double *sums[LANES];
    double terms[LANES * TERMS];

    /* All lanes must call. Those without a record have nothing to add. */
    __device__ void add(tt_diagnosis_record *record, const double *own)
    {
        const unsigned lane = threadIdx.x % LANES;
        const unsigned adding = __ballot_sync(UINT32_MAX, record != nullptr);
        if (record != nullptr) {
            const unsigned place = __popc(adding & ((1U << lane) - 1));
            sums[place] = record->sums;
            for (unsigned term = 0; term < TERMS; term++) {
                terms[place * TERMS + term] = own[term];
            }
        }
        __syncwarp();
        for (unsigned n = lane; n < __popc(adding) * TERMS; n += LANES) {
            tt_atomic_add_real(sums[n / TERMS] + n % TERMS, terms[n]);
        }
        __syncwarp();
    }
};

static __global__ void diagnose_in_blocks(const __grid_constant__ tt_pass pass)
{
    __shared__ block_terms<1 + TT_POWERS> block;
    __shared__ warp_terms warps[tt_launch_shape::USUAL_THREADS / warp_terms::LANES];
    block.clear();
    for (int64_t n = tt_thread_index(); n - threadIdx.x < pass.count; n += tt_thread_count()) {
        tt_copied_sum history;
        tt_diagnosis_record *record = nullptr;
        double terms[1 + TT_POWERS];
        if (n < pass.count && tt_take_history(&pass, n, &history)) {
            record = tt_name_if_top(&pass, &history);
            tt_terms_of_history(record, history.sum, terms);
            record = block.add(history.target_place, terms, [] { return true; }) ? nullptr : record;
        }
        warps[threadIdx.x / warp_terms::LANES].add(record, terms);
    }
    block.hand_over([&](int64_t place, const double *terms) {
        tt_add_history_terms(tt_record_at(&pass.target.sums[TT_DIAGNOSIS], place), terms, true);
    });
}

template <int KIND>
static tt_status queue_kind(const tt_pass *pass, void *stream, tt_error *error)
{
    if constexpr (KIND + 1 < TT_PASS_KINDS) {
        if (pass->kind != KIND) {
            return queue_kind<KIND + 1>(pass, stream, error);
        }
    }
    return tt_launch(run_pass<KIND>, {pass->count, tt_launch_shape::USUAL_THREADS, 0, true}, stream,
                     error, *pass);
}

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    const tt_sums *target = pass->target.sums;
    if (pass->kind == TT_PASS_FOLD_COPIES && !tt_is_exact(&target[TT_TOTAL]) &&
        target[TT_WEIGHTED_SQUARES].words == nullptr) {
        return tt_launch(fold_copies_in_blocks, {pass->count}, stream, error, *pass);
    }
    if (pass->kind == TT_PASS_DIAGNOSE && !tt_is_exact(&target[TT_TOTAL])) {
        return tt_launch(diagnose_in_blocks, {pass->count}, stream, error, *pass);
    }
    return queue_kind<0>(pass, stream, error);
}
