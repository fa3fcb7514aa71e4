/* What the sinks of one or two columns share: a lane carries its track's factors in registers. */
#ifndef TT_TALLY_KERNELS_TRACK_CARRYING_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_CARRYING_SINK_CUH

#include "tally/kernels/track/body.cuh"
#include "tally/kernels/track/deposits.cuh"
#include "tally/kernels/track/shared_tables.cuh"

namespace tt
{

constexpr int MOST_CARRIED_COLUMNS = 2;

/* The weight is in the queue. The second factor waits beside it, or it would take 32 bytes there.
 */
__host__ __device__ constexpr int waiting_factor_bytes(int columns)
{
    return (columns - 1) * WARP * static_cast<int>(sizeof(double));
}

template <unsigned FOR>
struct carrying_sink {
    using load_type = double;
    static constexpr unsigned FEATURES = FOR;
    static constexpr bool HAS_FACTORS = (FOR & TT_FOR_RESPONSES) != 0;
    static constexpr int COLUMNS = HAS_FACTORS ? MOST_CARRIED_COLUMNS : 1;

    const tt_job &job;
    int factors_start;
    shared_tables responses;
    double response_factor = 0;

    __device__ __forceinline__ double &waiting_factor(unsigned place) const
    {
        return reinterpret_cast<double *>(shared_memory() +
                                          factors_start)[warp_in_block() * WARP + place];
    }

    __device__ __forceinline__ double load_of(const tt_segment &segment, int place,
                                              tt_counters &counters) const
    {
        if (HAS_FACTORS) {
            tt_factor_memo memo = {};
            const double factor = column_factor(job, responses, segment, 1, memo);
            counters.without_response += memo.uncovered;
            if (place != NOT_QUEUED) {
                waiting_factor(place) = factor;
            }
        }
        return segment.weight;
    }

    __device__ __forceinline__ void take(unsigned place)
    {
        if (HAS_FACTORS) {
            response_factor = waiting_factor(place);
        }
    }

    __device__ __forceinline__ double factor_of(int column, double weight) const
    {
        return column == 0 ? weight : response_factor;
    }
};

} // namespace tt

#endif
