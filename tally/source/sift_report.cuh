/* Adding what a device's threads have sifted to one total. */
#ifndef TT_TALLY_SOURCE_SIFT_REPORT_CUH
#define TT_TALLY_SOURCE_SIFT_REPORT_CUH

#include "core/atomic.h"
#include "tally/counts.h"

#include <type_traits>

template <typename Number>
__device__ __forceinline__ void tt_add_warp_sum(Number *total, Number own)
{
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        own += __shfl_xor_sync(UINT32_MAX, own, distance);
    }
    if (threadIdx.x % warpSize != 0 || own == 0) {
        return;
    }
    if constexpr (std::is_same_v<Number, double>) {
        tt_atomic_add_real(total, own);
    } else {
        tt_atomic_add_blindly(reinterpret_cast<uint64_t *>(total), own);
    }
}

/* All lanes of a warp must call. */
__device__ __forceinline__ void tt_report_sifted(tt_sifted_counts &total,
                                                 const tt_sifted_counts &own)
{
    tt_add_warp_sum(&total.counts.segments, own.counts.segments);
    tt_add_warp_sum(&total.counts.segments_outside_energy, own.counts.segments_outside_energy);
    tt_add_warp_sum(&total.counts.segments_without_response, own.counts.segments_without_response);
    tt_add_warp_sum(&total.counts.length, own.counts.length);
    tt_add_warp_sum(&total.counts.length_outside_energy, own.counts.length_outside_energy);
    tt_add_warp_sum(&total.outside.segments_outside_time, own.outside.segments_outside_time);
    tt_add_warp_sum(&total.outside.segments_outside_materials,
                    own.outside.segments_outside_materials);
    tt_add_warp_sum(&total.outside.length_outside_time, own.outside.length_outside_time);
    tt_add_warp_sum(&total.outside.length_outside_materials, own.outside.length_outside_materials);
}

#endif
