/* What the CUDA kernels do a warp at a time. */
#ifndef TT_TALLY_KERNELS_WARP_CUH
#define TT_TALLY_KERNELS_WARP_CUH

#include "core/cuda_call.cuh"
#include "tally/kernels/kernel.h"

namespace tt
{

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFF;

__device__ __forceinline__ int lane()
{
    return static_cast<int>(threadIdx.x % WARP);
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

template <typename T>
__device__ __forceinline__ T warp_sum(T value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

/* All lanes must call. */
__device__ __forceinline__ void report_counters(const tt_job &job, const tt_counters &own)
{
    const tt_counters sum = {warp_sum(own.segments),       warp_sum(own.crossings),
                             warp_sum(own.outside_energy), warp_sum(own.without_response),
                             warp_sum(own.length),         warp_sum(own.length_outside_energy)};
    if (lane() == 0 && (sum.segments | sum.crossings) != 0) {
        tt_report_counters(&job, &sum);
    }
}

} // namespace tt

#endif
