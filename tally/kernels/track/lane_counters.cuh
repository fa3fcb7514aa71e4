/* A lane's counters in as few registers as they can take, which the scoring body is short of. */
#ifndef TT_TALLY_KERNELS_TRACK_LANE_COUNTERS_CUH
#define TT_TALLY_KERNELS_TRACK_LANE_COUNTERS_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

struct lane_counters {
    uint32_t segments = 0, crossings = 0, outside_energy = 0, without_response = 0;
    double length = 0, length_outside_energy = 0;

    __device__ __forceinline__ tt_counters widened() const
    {
        return {segments,         crossings, outside_energy,
                without_response, length,    length_outside_energy};
    }

    /* Takes what admitting a segment counted. A lane cannot make 2^31 crossings before its next. */
    __device__ __forceinline__ void add(const tt_job &job, const tt_counters &more)
    {
        segments += static_cast<uint32_t>(more.segments);
        outside_energy += static_cast<uint32_t>(more.outside_energy);
        length += more.length;
        if (more.outside_energy != 0) {
            length_outside_energy += more.length_outside_energy;
        }
        if ((segments | crossings) > INT32_MAX) {
            const tt_counters full = widened();
            tt_report_counters(&job, &full);
            *this = {};
        }
    }
};

} // namespace tt

#endif
