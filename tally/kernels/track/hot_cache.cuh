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

/* What the survey decides. */
struct hot_plan {
    bool in_use;
    uint32_t multiplier;
    int32_t quantum_bit[MOST_COLUMNS]; /* a column's sums count units of 2^this */
    uint64_t line_in_slot[MOST_SLOTS];
};

__device__ __forceinline__ uint32_t slot_of(uint64_t line, uint32_t multiplier, int slots)
{
    return __umulhi(static_cast<uint32_t>(line) * multiplier, slots);
}

/* The units of one column's sums. */
struct quantum {
    int bit;

    __device__ __forceinline__ bool holds(double score) const
    {
        const uint32_t smallest = static_cast<uint32_t>(1023 + bit + FEWEST_CACHED_BITS - 1) << 20;
        const uint32_t span = static_cast<uint32_t>(MOST_CACHED_BITS - FEWEST_CACHED_BITS + 1)
                              << 20;
        return (static_cast<uint32_t>(__double2hiint(score)) & INT32_MAX) - smallest < span;
    }

    __device__ __forceinline__ int64_t count(double score) const
    {
        return __double2ll_rn(score * tt_power_of_two(-bit));
    }
};

/* `Address` is an unsigned type that holds every address of the job. */
template <typename Address, unsigned FEATURES>
struct hot_cache {
    Address *lines;
    uint32_t *low;
    int32_t *high;
    uint32_t multiplier;
    int slots;

    static constexpr int SLOT_BYTES = sizeof(Address) + LINE_WORDS * sizeof(int64_t);

    /* All threads of the block must call, and synchronise before adding. */
    __device__ __forceinline__ hot_cache(void *memory, int slot_count, const hot_plan *plan)
        : lines(static_cast<Address *>(memory)),
          low(reinterpret_cast<uint32_t *>(lines + slot_count)),
          high(reinterpret_cast<int32_t *>(low + slot_count * LINE_WORDS)),
          multiplier(slot_count > 0 ? plan->multiplier : 0), slots(slot_count)
    {
        for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            lines[slot] = static_cast<Address>(plan->line_in_slot[slot]);
        }
        for (unsigned word = threadIdx.x; word < 2 * slots * LINE_WORDS; word += blockDim.x) {
            low[word] = 0;
        }
    }

    __device__ __forceinline__ void add(const tt_job &job, Address address, double score,
                                        quantum unit) const
    {
        const Address line = address >> LINE_BITS;
        const uint32_t slot = slot_of(line, multiplier, slots);
        if (lines[slot] == line && unit.holds(score)) {
            const uint32_t word = slot * LINE_WORDS + static_cast<uint32_t>(address % LINE_WORDS);
            const int64_t count = unit.count(score);
            const auto low_part = static_cast<uint32_t>(count);
            const uint32_t low_sum = atomicAdd(low + word, low_part) + low_part;
            const int32_t high_part = static_cast<int32_t>(count >> 32) + (low_sum < low_part);
            const int32_t before = atomicAdd(high + word, high_part);
            const auto after = static_cast<int32_t>(static_cast<uint32_t>(before) + high_part);
            if (((before ^ after) & (high_part ^ after)) >= 0) {
                return;
            }
            /* The sum has wrapped around, and global memory takes what it lost. */
            score = copysign(tt_power_of_two(unit.bit + 64), score);
        }
        tt_deposit(&job, static_cast<int64_t>(address), score, FEATURES);
    }

    /* All threads of the block must call, after synchronising. */
    __device__ __forceinline__ void flush(const tt_job &job, const hot_plan *plan) const
    {
        for (unsigned word = threadIdx.x; word < slots * LINE_WORDS; word += blockDim.x) {
            if (low[word] == 0 && high[word] == 0) {
                continue;
            }
            const int64_t address =
                static_cast<int64_t>(lines[word / LINE_WORDS]) * LINE_WORDS + word % LINE_WORDS;
            const int bit =
                plan->quantum_bit[FEATURES & TT_FOR_RESPONSES ? column_at(job, address) : 0];
            const double upper = high[word] * tt_power_of_two(bit + 32);
            const double lower = low[word] * tt_power_of_two(bit);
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
