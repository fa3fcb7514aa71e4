/* Which lines of bins the hot cache holds, and in what units. A survey decides. */
#ifndef TT_TALLY_KERNELS_TRACK_CACHE_MAP_CUH
#define TT_TALLY_KERNELS_TRACK_CACHE_MAP_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* A line is this many consecutive bins. */
constexpr int LINE_BITS = 4;
constexpr int LINE_BINS = 1 << LINE_BITS;
constexpr int MOST_SLOTS = 1760;
constexpr int MOST_COLUMNS = 1 + TT_MAX_RESPONSES;
/* Scores are cached if, in quanta, they have 44 to 62 bits. */
constexpr int FEWEST_CACHED_BITS = TT_SCORE_BITS;
constexpr int MOST_CACHED_BITS = 62;
constexpr int CACHED_OCTAVES = MOST_CACHED_BITS - FEWEST_CACHED_BITS + 1;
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
        return static_cast<uint32_t>(__double2hiint(score)) * 2 - smallest_cached < CACHED_OCTAVES
                                                                                        << 21;
    }

    __device__ __forceinline__ int64_t count_of(double score) const
    {
        return __double2ll_rn(score * per_score);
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

/* The lengths whose scores are held in every column, so that a crossing takes one test. The upper
 * bits of a double stand for its logarithm, which they miss by less than 0.09. */
struct length_window {
    static constexpr int OCTAVE = 1 << 16, ONE = 1023 * OCTAVE;
    /* Beyond these, a factor could be infinite or subnormal. */
    int32_t low = ONE - 800 * OCTAVE, high = ONE + 800 * OCTAVE;

    static __device__ __forceinline__ int32_t logarithm(double value)
    {
        return (__double2hiint(value) & INT32_MAX) >> 4;
    }

    __device__ __forceinline__ void narrow(double factor, quantum unit)
    {
        const int32_t first =
            static_cast<int32_t>(unit.smallest_cached >> 5) + ONE - logarithm(factor);
        if (factor != 0) {
            low = max(low, first);
            high = min(high, first + CACHED_OCTAVES * OCTAVE - OCTAVE / 4);
        }
    }

    __device__ __forceinline__ bool holds(double length) const
    {
        const int32_t size = __double2hiint(length) >> 4;
        return (size >= low) & (size < high);
    }
};

/* Shares of the visits. */
struct concentration {
    float covered_share, busiest_share; /* to all cached lines, and to one */
    /* To as much as L2 would hold of the busiest voxels with all their bins, and of the busiest
     * stretches of bins. */
    float voxel_share, bin_share;
};

struct cache_map : concentration {
    bool in_use;
    bool in_doubles; /* the scores differ too much in size for one quantum */
    uint32_t multiplier;
    quantum unit[MOST_COLUMNS];
    uint64_t line_in_slot[MOST_SLOTS];
};

/* A line that gets this share of the visits makes its atomics queue in L2. */
constexpr float CONTENDED_LINE_SHARE = 0.004F;

__device__ __forceinline__ uint32_t slot_of(uint64_t line, uint32_t multiplier, int slots)
{
    return __umulhi(static_cast<uint32_t>(line) * multiplier, slots);
}

/* Until a tally has scored enough to be surveyed, it has no map. */
__device__ __forceinline__ bool has_hot_spots(const cache_map *map)
{
    return map != nullptr && map->in_use;
}

} // namespace tt

#endif
