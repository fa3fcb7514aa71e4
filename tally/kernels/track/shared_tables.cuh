/* A block's copy of small tables in shared memory. A search takes several loads in a row, and
 * through L1 each would wait behind the atomic adds of other warps. */
#ifndef TT_TALLY_KERNELS_TRACK_SHARED_TABLES_CUH
#define TT_TALLY_KERNELS_TRACK_SHARED_TABLES_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

struct shared_tables {
    int32_t start, bytes; /* no bytes: there is no copy */

    /* All threads of the block must call, and synchronise before reading. */
    __device__ __forceinline__ void fill(const tt_tables &from) const
    {
        for (unsigned word = threadIdx.x; word < bytes / sizeof(uint4); word += blockDim.x) {
            reinterpret_cast<uint4 *>(shared_memory() + start)[word] =
                reinterpret_cast<const uint4 *>(from.data)[word];
        }
    }

    __device__ __forceinline__ tt_tables copy() const
    {
        return {shared_memory() + start, static_cast<size_t>(bytes)};
    }
};

/* tt_column_factor, compiled for each memory: a pointer to either would be slower than both. */
__device__ __forceinline__ double column_factor(const tt_job &job, shared_tables responses,
                                                const tt_segment &segment, int column,
                                                tt_factor_memo &memo)
{
    const tt_responses copy = {job.responses.count, responses.copy()};
    return responses.bytes > 0 ? tt_column_factor(&copy, &segment, column, &memo)
                               : tt_column_factor(&job.responses, &segment, column, &memo);
}

} // namespace tt

#endif
