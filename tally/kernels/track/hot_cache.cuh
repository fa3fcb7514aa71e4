/* A block's own sums for the most visited lines of the address space, in shared memory.
 *
 * It is a direct-mapped cache whose contents a survey fixes before the launch. Sums are 64-bit
 * fixed point, added as two 32-bit atomics, since only those are native in shared memory. A score
 * that fixed point would round more than tt_round_score does goes to global memory instead, so the
 * cache costs no accuracy and is exact where the tally is. */
#ifndef TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH
#define TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH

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

    /* 2^bits quanta, as a score. */
    __device__ __forceinline__ double worth(int bits) const
    {
        return __hiloint2double(((2 * 1023 + bits) << 20) - __double2hiint(per_score), 0);
    }
};

/* What the survey decides. */
struct hot_plan {
    bool in_use;
    uint32_t multiplier;
    quantum unit[MOST_COLUMNS];
    uint64_t line_in_slot[MOST_SLOTS];
};

__device__ __forceinline__ uint32_t slot_of(uint64_t line, uint32_t multiplier, int slots)
{
    return __umulhi(static_cast<uint32_t>(line) * multiplier, slots);
}

/* `Address` is an unsigned type that holds every address of the job. The odd size of a slot
 * spreads the slots over the banks. */
template <typename Address>
struct cache_slot {
    Address line;
    uint32_t low[LINE_WORDS];
    int32_t high[LINE_WORDS];
};

template <typename Address, unsigned FEATURES>
struct hot_cache {
    cache_slot<Address> *slot;
    uint32_t multiplier;
    int slots;

    /* All threads of the block must call, and synchronise before adding. */
    __device__ __forceinline__ hot_cache(void *memory, int slot_count, const hot_plan *plan)
        : slot(static_cast<cache_slot<Address> *>(memory)),
          multiplier(slot_count > 0 ? plan->multiplier : 0), slots(slot_count)
    {
        for (unsigned n = threadIdx.x; n < slots; n += blockDim.x) {
            slot[n] = {static_cast<Address>(plan->line_in_slot[n]), {}, {}};
        }
    }

    __device__ __forceinline__ void add(const tt_job &job, Address address, double score,
                                        quantum unit) const
    {
        const Address line = address >> LINE_BITS;
        cache_slot<Address> &home = slot[slot_of(line, multiplier, slots)];
        if ((home.line != line) | !unit.holds(score)) {
            tt_deposit(&job, static_cast<int64_t>(address), score, FEATURES);
            return;
        }
        const auto word = static_cast<uint32_t>(address % LINE_WORDS);
        const int64_t count = __double2ll_rn(score * unit.per_score);
        const uint32_t low_before = atomicAdd(&home.low[word], static_cast<uint32_t>(count));
        const auto high_part = static_cast<int32_t>((count + low_before) >> 32);
        const int32_t before = atomicAdd(&home.high[word], high_part);
        const auto after = static_cast<int32_t>(static_cast<uint32_t>(before) + high_part);
        if (((before ^ after) & (high_part ^ after)) < 0) {
            /* The sum has wrapped around, and global memory takes what it lost. */
            tt_deposit(&job, static_cast<int64_t>(address), copysign(unit.worth(64), score),
                       FEATURES);
        }
    }

    /* All threads of the block must call, after synchronising. */
    __device__ __forceinline__ void flush(const tt_job &job, const hot_plan *plan) const
    {
        for (unsigned n = threadIdx.x; n < slots * LINE_WORDS; n += blockDim.x) {
            const cache_slot<Address> &home = slot[n / LINE_WORDS];
            const unsigned word = n % LINE_WORDS;
            if (home.low[word] == 0 && home.high[word] == 0) {
                continue;
            }
            const int64_t address = static_cast<int64_t>(home.line) * LINE_WORDS + word;
            const quantum unit =
                plan->unit[FEATURES & TT_FOR_RESPONSES ? column_at(job, address) : 0];
            const double upper = home.high[word] * unit.worth(32);
            const double lower = home.low[word] * unit.worth(0);
            if (FEATURES & TT_FOR_EXACT && tt_is_exact(&job.sums)) {
                tt_deposit(&job, address, upper, FEATURES);
                tt_deposit(&job, address, lower, FEATURES);
            } else {
                tt_deposit(&job, address, upper + lower, FEATURES);
            }
        }
    }

    static __device__ __forceinline__ int64_t column_at(const tt_job &job, int64_t address)
    {
        return address % job.layout.words / job.layout.column_stride % job.layout.columns;
    }
};

} // namespace tt

#endif
