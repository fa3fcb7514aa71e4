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
constexpr int WASTE_BYTES = (WARP + LINE_WORDS) * sizeof(uint32_t);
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
    Address first_address;
    uint32_t halves[2 * LINE_WORDS]; /* of the sums: all the low ones, then the high */
};

template <typename Address, unsigned FEATURES>
struct hot_cache {
    cache_slot<Address> *slot;
    uint32_t multiplier;
    int slots;
    uint32_t *waste; /* where a lane that misses adds, as that is quicker than a branch */

    /* All threads of the block must call, and synchronise before adding. */
    __device__ __forceinline__ hot_cache(void *memory, int slot_count, const hot_plan *plan)
        : slot(static_cast<cache_slot<Address> *>(memory)),
          multiplier(slot_count > 0 ? plan->multiplier : 0), slots(slot_count), waste(reinterpret_cast<uint32_t *>(slot + slot_count) + lane())
    {
        for (unsigned n = threadIdx.x; n < slots; n += blockDim.x) {
            slot[n] = {static_cast<Address>(plan->line_in_slot[n] << LINE_BITS), {}};
        }
    }

    /* Adds scores, which may be 0. Each stage is done for all of them, so that the waits overlap. */
    template <int COUNT>
    __device__ __forceinline__ void add(const tt_job &job, const Address (&address)[COUNT],
                                        const double (&score)[COUNT], quantum unit) const
    {
        uint32_t *low[COUNT];
        bool hit[COUNT];
        int64_t count[COUNT];
        uint32_t low_before[COUNT];
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            cache_slot<Address> &home = slot[slot_of(address[n] >> LINE_BITS, multiplier, slots)];
            const Address word = address[n] - home.first_address;
            hit[n] = (word < LINE_WORDS) & unit.holds(score[n]);
#if BRANCHY
            if (hit[n]) {
                uint32_t *half = home.halves + static_cast<uint32_t>(word);
                const int64_t c = __double2ll_rn(score[n] * unit.per_score);
                const auto part = static_cast<uint32_t>((c + atomicAdd(half, static_cast<uint32_t>(c))) >> 32);
                const uint32_t before = atomicAdd(half + LINE_WORDS, part);
                if (static_cast<int32_t>((before ^ (before + part)) & (part ^ (before + part))) < 0)
                    tt_deposit(&job, static_cast<int64_t>(address[n]), copysign(unit.worth(64), score[n]), FEATURES);
            } else if (score[n] != 0) {
                tt_deposit(&job, static_cast<int64_t>(address[n]), score[n], FEATURES);
            }
        }
        return;
        for (int n = 0; n < COUNT; n++) {
            cache_slot<Address> &home = slot[0]; const Address word = 0;
#endif
            low[n] = hit[n] ? home.halves + static_cast<uint32_t>(word) : waste;
            count[n] = __double2ll_rn(score[n] * unit.per_score);
            low_before[n] = atomicAdd(low[n], static_cast<uint32_t>(count[n]));
        }
        int32_t wraps[COUNT]; /* in the sign bit */
        int32_t any_wraps = 0;
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const auto part = static_cast<uint32_t>((count[n] + low_before[n]) >> 32);
            const uint32_t before = atomicAdd(low[n] + LINE_WORDS, part);
            wraps[n] = hit[n] ? static_cast<int32_t>((before ^ (before + part)) & (part ^ (before + part))) : 0;
            any_wraps |= wraps[n];
        }
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            if (!hit[n] && score[n] != 0) {
                tt_deposit(&job, static_cast<int64_t>(address[n]), score[n], FEATURES);
            }
        }
        if (any_wraps < 0) {
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                if (wraps[n] < 0) { /* global memory takes what the sum lost */
                    tt_deposit(&job, static_cast<int64_t>(address[n]), copysign(unit.worth(64), score[n]), FEATURES);
                }
            }
        }
    }

    /* All threads of the block must call, after synchronising. */
    __device__ __forceinline__ void flush(const tt_job &job, const hot_plan *plan) const
    {
        for (unsigned n = threadIdx.x; n < slots * LINE_WORDS; n += blockDim.x) {
            const cache_slot<Address> &home = slot[n / LINE_WORDS];
            const unsigned word = n % LINE_WORDS;
            if (home.halves[word] == 0 && home.halves[LINE_WORDS + word] == 0) {
                continue;
            }
            const int64_t address = static_cast<int64_t>(home.first_address) + word;
            const quantum unit =
                plan->unit[FEATURES & TT_FOR_RESPONSES ? column_at(job, address) : 0];
            const double upper = static_cast<int32_t>(home.halves[LINE_WORDS + word]) * unit.worth(32);
            const double lower = home.halves[word] * unit.worth(0);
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
