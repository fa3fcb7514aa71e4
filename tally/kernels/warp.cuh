/* What the CUDA kernels do a warp at a time. */
#ifndef TT_TALLY_KERNELS_WARP_CUH
#define TT_TALLY_KERNELS_WARP_CUH

#include "core/cuda_call.cuh"
#include "tally/kernels/kernel.h"

#include <cub/warp/warp_reduce.cuh>

namespace tt
{

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFF;

__device__ __forceinline__ int lane()
{
    return static_cast<int>(threadIdx.x % WARP);
}

__device__ __forceinline__ int warp_in_block()
{
    return static_cast<int>(threadIdx.x / WARP);
}

/* How many lanes of a mask come before this one. */
__device__ __forceinline__ int rank_in(unsigned lanes)
{
    return __popc(lanes & ((1U << lane()) - 1));
}

/* The block's dynamic shared memory. */
__device__ __forceinline__ char *shared_memory()
{
    extern __shared__ __align__(16) char memory[];
    return memory;
}

/* All lanes must call. Lane 0 gets the sum. */
template <typename T>
__device__ __forceinline__ T warp_sum(T value)
{
    typename cub::WarpReduce<T>::TempStorage unused; /* whole warps shuffle */
    return cub::WarpReduce<T>(unused).Sum(value);
}

__device__ __forceinline__ tt_counters warp_sum(const tt_counters &own)
{
    return {warp_sum(own.segments),       warp_sum(own.crossings),
            warp_sum(own.outside_energy), warp_sum(own.without_response),
            warp_sum(own.length),         warp_sum(own.length_outside_energy)};
}

/* All lanes must call. */
__device__ __forceinline__ void report_counters(const tt_job &job, const tt_counters &own)
{
    const tt_counters sum = warp_sum(own);
    if (lane() == 0 && (sum.segments | sum.crossings) != 0) {
        tt_report_counters(&job, &sum);
    }
}

/* The same with one report a block: those of every warp would queue for 10 microseconds. All
 * threads must call, and the start of shared memory is overwritten. */
__device__ __forceinline__ void report_block_counters(const tt_job &job, const tt_counters &own)
{
    auto *of_warp = reinterpret_cast<tt_counters *>(shared_memory());
    const tt_counters sum = warp_sum(own);
    __syncthreads();
    if (lane() == 0) {
        of_warp[warp_in_block()] = sum;
    }
    __syncthreads();
    if (warp_in_block() == 0) {
        report_counters(job, lane() < blockDim.x / WARP ? of_warp[lane()] : tt_counters{});
    }
}

} // namespace tt

#endif
