/* A block's own sums for the most visited lines of the address space, in shared memory.
 *
 * It is a direct-mapped cache whose contents a survey fixes before the launch. Sums are 64-bit
 * fixed point, added as two 32-bit atomics, since only those are native in shared memory. A score
 * that fixed point would round more than tt_round_score does goes to global memory instead, so the
 * cache costs no accuracy and is exact where the tally is. Where that would send too many scores
 * away, the sums are doubles, which are slower to add. */
#ifndef TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH
#define TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH

#include "tally/kernels/track/hot_plan.cuh"

namespace tt
{

/* Where lanes that miss add, as that is quicker than a branch. */
constexpr int WASTE_BYTES = (WARP + LINE_WORDS) * sizeof(uint32_t);
constexpr int SLOT_BYTES = sizeof(uint64_t) + LINE_WORDS * sizeof(double);

/* What a count adds to the high half of a sum, with the carry from its low half. */
__device__ __forceinline__ uint32_t high_part(int64_t count, uint32_t low_before)
{
    return static_cast<uint32_t>((count + low_before) >> 32);
}

/* The sign bit is set if the signed sum wraps around. */
__device__ __forceinline__ uint32_t wrap_of(uint32_t before, uint32_t part)
{
    return (before ^ (before + part)) & (part ^ (before + part));
}

/* Adds a fixed-point sum to the job's, without rounding if that is exact. */
template <unsigned FEATURES>
__device__ __forceinline__ void deposit_quanta(const tt_job &job, int64_t address, int64_t count,
                                               quantum unit)
{
    if (tt_sums_exactly(&job, FEATURES)) {
        tt_deposit(&job, address, static_cast<int32_t>(count >> 32) * unit.worth(32), FEATURES);
        tt_deposit(&job, address, static_cast<uint32_t>(count) * unit.worth(0), FEATURES);
    } else {
        tt_deposit(&job, address, static_cast<double>(count) * unit.worth(0), FEATURES);
    }
}

/* `Address` is an unsigned type that holds every address of the job. */
template <typename Address, unsigned FEATURES>
struct hot_cache {
    /* The odd sizes spread the slots over the banks. */
    struct fixed_slot {
        Address first_address;
        uint32_t halves[2 * LINE_WORDS]; /* of the sums: all the low ones, then the high */
    };
    struct real_slot {
        Address first_address;
        double sums[LINE_WORDS];
    };

    char *memory;
    uint32_t multiplier;
    int slots;
    /* For exact jobs, optionally, a fixed-point sum at every address: a miss is then one atomic
     * add, where the digits take two or three. */
    uint64_t *backing = nullptr;

    template <typename Slot>
    __device__ __forceinline__ Slot &slot(uint32_t number) const
    {
        return reinterpret_cast<Slot *>(memory + WASTE_BYTES)[number];
    }

    template <typename Slot>
    __device__ __forceinline__ Slot &home_of(Address address) const
    {
        return slot<Slot>(slot_of(address >> LINE_BITS, multiplier, slots));
    }

    /* All threads of the block must call, and synchronise before adding. */
    __device__ __forceinline__ void clear(const hot_plan &plan) const
    {
        for (unsigned n = threadIdx.x; n < slots; n += blockDim.x) {
            const auto first_address = static_cast<Address>(plan.line_in_slot[n] << LINE_BITS);
            if (plan.in_doubles) {
                slot<real_slot>(n) = {first_address, {}};
            } else {
                slot<fixed_slot>(n) = {first_address, {}};
            }
        }
    }

    __device__ __forceinline__ void add_real(const tt_job &job, Address address, double score) const
    {
        real_slot &home = home_of<real_slot>(address);
        const Address word = address - home.first_address;
        if (score != 0 && word < LINE_WORDS) {
            atomicAdd(&home.sums[word], score);
        } else if (score != 0) {
            tt_deposit(&job, static_cast<int64_t>(address), score, FEATURES);
        }
    }

    /* Adds scores, which may be 0. Each stage is done for all, so that the waits overlap. */
    template <int COUNT>
    __device__ __forceinline__ void add_fixed(const tt_job &job, const Address (&address)[COUNT],
                                              const double (&score)[COUNT], quantum unit) const
    {
        uint32_t *low[COUNT];
        bool hit[COUNT], backed[COUNT];
        int64_t count[COUNT];
        uint64_t backed_before[COUNT] = {};
        uint32_t low_before[COUNT];
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            fixed_slot &home = home_of<fixed_slot>(address[n]);
            const Address word = address[n] - home.first_address;
            hit[n] = (word < LINE_WORDS) & unit.holds(score[n]);
            backed[n] = FEATURES & TT_FOR_EXACT_ONLY && backing && unit.holds(score[n]) && !hit[n];
            low[n] = hit[n] ? home.halves + static_cast<uint32_t>(word)
                            : reinterpret_cast<uint32_t *>(memory) + lane();
            count[n] = __double2ll_rn(score[n] * unit.per_score);
            if (backed[n]) {
                backed_before[n] = tt_atomic_add(backing + address[n], count[n]);
            }
            low_before[n] = atomicAdd(low[n], static_cast<uint32_t>(count[n]));
        }
        uint32_t wraps[COUNT]; /* in the sign bit */
        uint32_t any_wraps = 0;
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const uint32_t part = high_part(count[n], low_before[n]);
            const uint32_t wrap = wrap_of(atomicAdd(low[n] + LINE_WORDS, part), part);
            const uint32_t backed_wrap =
                wrap_of(static_cast<uint32_t>(backed_before[n] >> 32),
                        high_part(count[n], static_cast<uint32_t>(backed_before[n])));
            wraps[n] = hit[n] ? wrap : backed[n] ? backed_wrap : 0;
            any_wraps |= wraps[n];
        }
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            if (!hit[n] && !backed[n] && score[n] != 0) {
                tt_deposit(&job, static_cast<int64_t>(address[n]), score[n], FEATURES);
            }
        }
        if (any_wraps > INT32_MAX) {
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                if (wraps[n] > INT32_MAX) { /* global memory takes what the sum lost */
                    tt_deposit(&job, static_cast<int64_t>(address[n]),
                               copysign(unit.worth(64), score[n]), FEATURES);
                }
            }
        }
    }

    __device__ __forceinline__ void flush_fixed(const tt_job &job, const hot_plan &plan,
                                                const fixed_slot &home, unsigned word) const
    {
        const auto count = static_cast<int64_t>(uint64_t{home.halves[LINE_WORDS + word]} << 32 |
                                                home.halves[word]);
        if (count == 0) {
            return;
        }
        const int64_t address = static_cast<int64_t>(home.first_address) + word;
        const tt_layout &layout = job.layout;
        const quantum unit =
            plan.unit[FEATURES & TT_FOR_RESPONSES
                          ? address % layout.words / layout.column_stride % layout.columns
                          : 0];
        deposit_quanta<FEATURES>(job, address, count, unit);
    }

    /* All threads of the block must call, after synchronising. */
    __device__ __forceinline__ void flush(const tt_job &job, const hot_plan &plan) const
    {
        for (unsigned n = threadIdx.x; n < slots * LINE_WORDS; n += blockDim.x) {
            const unsigned word = n % LINE_WORDS;
            if (!plan.in_doubles) {
                flush_fixed(job, plan, slot<fixed_slot>(n / LINE_WORDS), word);
            } else if (const real_slot &home = slot<real_slot>(n / LINE_WORDS);
                       home.sums[word] != 0) {
                tt_deposit(&job, static_cast<int64_t>(home.first_address) + word, home.sums[word],
                           FEATURES);
            }
        }
    }
};

} // namespace tt

#endif
