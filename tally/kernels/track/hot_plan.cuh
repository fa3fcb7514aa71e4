/* Which lines of the address space the hot cache holds, and in what units. */
#ifndef TT_TALLY_KERNELS_TRACK_HOT_PLAN_CUH
#define TT_TALLY_KERNELS_TRACK_HOT_PLAN_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

constexpr int LINE_BITS = 4;
constexpr int LINE_WORDS = 1 << LINE_BITS;
constexpr int MOST_SLOTS = 1760;
constexpr int MOST_COLUMNS = 1 + TT_MAX_RESPONSES;
/* Scores are cached if, in quanta, they have 44 to 62 bits. */
constexpr int FEWEST_CACHED_BITS = TT_SCORE_BITS;
constexpr int MOST_CACHED_BITS = 62;
constexpr uint64_t NO_LINE = ~UINT64_C(0);

/* The unit in which a column's cached sums count. */
struct quantum {
    double per_score;
    uint32_t smallest_cached; /* the upper bits of that score, without the sign */

    static __device__ __forceinline__ quantum of_bit(int bit)
    {
        return {tt_power_of_two(-bit), static_cast<uint32_t>(1023 + bit + FEWEST_CACHED_BITS - 1)
                                           << 21};
    }

    __device__ __forceinline__ bool holds(double score) const
    {
        constexpr uint32_t SPAN = (MOST_CACHED_BITS - FEWEST_CACHED_BITS + 1) << 21;
        return static_cast<uint32_t>(__double2hiint(score)) * 2 - smallest_cached < SPAN;
    }

    __device__ __forceinline__ int bit() const
    {
        return 1023 - (__double2hiint(per_score) >> 20);
    }

    /* 2^bits quanta, as a score. */
    __device__ __forceinline__ double worth(int bits) const
    {
        return tt_power_of_two(bit() + bits);
    }
};

/* What the survey decides. */
struct hot_plan {
    bool in_use;
    bool in_doubles; /* the scores differ too much in size for one quantum */
    uint32_t multiplier;
    quantum unit[MOST_COLUMNS];
    uint64_t line_in_slot[MOST_SLOTS];
};

__device__ __forceinline__ uint32_t slot_of(uint64_t line, uint32_t multiplier, int slots)
{
    return __umulhi(static_cast<uint32_t>(line) * multiplier, slots);
}

/* A launch too small to survey has no plan. */
__device__ __forceinline__ bool has_hot_spots(const hot_plan *plan)
{
    return plan != nullptr && plan->in_use;
}

} // namespace tt

#endif
