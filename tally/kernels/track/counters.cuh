/* Counters in as few registers as they can take, which the scoring body is short of. */
#ifndef TT_TALLY_KERNELS_TRACK_COUNTERS_CUH
#define TT_TALLY_KERNELS_TRACK_COUNTERS_CUH

#include "tally/kernels/warp.cuh"
#include "tally/source/sift_report.cuh"

namespace tt
{

/* What a warp counts in shared memory, where only its first lane goes. All lanes must call, with
 * what one segment each has counted. */
struct alignas(16) warp_counters {
    tt_sifted_counts total;

    static __device__ __forceinline__ void count(int64_t &segments, bool counted)
    {
        const unsigned lanes = __ballot_sync(ALL_LANES, counted);
        if (lanes != 0 && lane() == 0) {
            segments += __popc(lanes);
        }
    }

    static __device__ __forceinline__ void count(int64_t &segments, bool counted, double &length,
                                                 double more)
    {
        if (__any_sync(ALL_LANES, counted | (more != 0))) {
            count(segments, counted);
            const double sum = warp_sum(more);
            if (lane() == 0) {
                length += sum;
            }
        }
    }

    __device__ __forceinline__ void add_outside_energy(bool outside, double length)
    {
        count(total.counts.segments_outside_energy, outside, total.counts.length_outside_energy,
              length);
    }

    __device__ __forceinline__ void add_uncovered(bool uncovered)
    {
        count(total.counts.segments_without_response, uncovered);
    }

    __device__ __forceinline__ void add(const tt_sifted_counts &more)
    {
        count(total.counts.segments, more.counts.segments, total.counts.length, more.counts.length);
        add_outside_energy(more.counts.segments_outside_energy, more.counts.length_outside_energy);
        add_uncovered(more.counts.segments_without_response);
        tt_filter_counts &outside = total.outside;
        count(outside.segments_outside_materials, more.outside.segments_outside_materials,
              outside.length_outside_materials, more.outside.length_outside_materials);
        count(outside.segments_outside_time, more.outside.segments_outside_time,
              outside.length_outside_time, more.outside.length_outside_time);
    }
};

/* What every segment adds to. */
struct lane_counters {
    uint32_t segments = 0, crossings = 0;
    double length = 0;

    __device__ __forceinline__ tt_counters with(const tt_counts &rare) const
    {
        return {segments,
                crossings,
                static_cast<uint64_t>(rare.segments_outside_energy),
                static_cast<uint64_t>(rare.segments_without_response),
                length,
                rare.length_outside_energy};
    }

    /* Takes what admitting a segment counted. A lane cannot make 2^31 crossings before its next. */
    __device__ __forceinline__ void add(const tt_job &job, const tt_counters &more)
    {
        segments += static_cast<uint32_t>(more.segments);
        length += more.length;
        if ((segments | crossings) > INT32_MAX) {
            const tt_counters full = with({});
            tt_report_counters(&job, &full);
            *this = {};
        }
    }
};

} // namespace tt

#endif
