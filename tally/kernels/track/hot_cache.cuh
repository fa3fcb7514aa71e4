/* A block's own sums for the most visited lines of bins, in shared memory.
 *
 * It is a direct-mapped cache whose contents are fixed before the launch. Sums are 64-bit fixed
 * point, added as two 32-bit atomics, since only those are native in shared memory. A score that
 * fixed point would round more than tt_round_score does goes to global memory instead, so the
 * cache costs no accuracy and is exact where the tally is. Where that would send too many scores
 * away, the sums are doubles, which are slower to add. Blocks do not pool their caches: an add to
 * another block's shared memory costs more than one to L2. */
#ifndef TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH
#define TT_TALLY_KERNELS_TRACK_HOT_CACHE_CUH

#include "tally/kernels/track/cache_map.cuh"

namespace tt
{

/* One column of a line: its doubles, or all the low halves of its sums and then the high. */
constexpr int COLUMN_BYTES = LINE_BINS * sizeof(double);

/* Where a launch has its cache in shared memory, and which columns it scores. */
struct cache_shape {
    const cache_map *map;
    int start, slots;
    int first_column, width;

    static constexpr int slot_bytes(int width)
    {
        return static_cast<int>(sizeof(uint64_t)) + width * COLUMN_BYTES;
    }

    /* Before the slots lies room for lanes that miss to add in, which is quicker than a branch. */
    static __host__ __device__ constexpr int waste_bytes(int width)
    {
        return width * COLUMN_BYTES + COLUMN_BYTES / 2;
    }
};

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

/* A slot is the number of its first bin and then its columns. Its odd size spreads the banks. */
template <typename Bin, unsigned FEATURES>
struct hot_cache {
    const tt_job &job;
    cache_shape shape;
    bool in_doubles;
    uint32_t multiplier;

    template <typename T>
    static __device__ __forceinline__ T &at(uint32_t offset)
    {
        return *reinterpret_cast<T *>(shared_memory() + offset);
    }

    __device__ __forceinline__ uint32_t tag_bytes() const
    {
        return in_doubles ? sizeof(double) : sizeof(Bin);
    }

    __device__ __forceinline__ uint32_t slot_start(uint32_t slot) const
    {
        return shape.start + cache_shape::waste_bytes(shape.width) +
               slot * (tag_bytes() + shape.width * COLUMN_BYTES);
    }

    /* All threads of the block must call, and synchronise before adding. */
    __device__ __forceinline__ void clear() const
    {
        for (uint32_t offset = shape.start + threadIdx.x * sizeof(uint32_t);
             offset < slot_start(shape.slots); offset += blockDim.x * sizeof(uint32_t)) {
            at<uint32_t>(offset) = 0;
        }
        __syncthreads();
        for (unsigned slot = threadIdx.x; slot < shape.slots; slot += blockDim.x) {
            at<Bin>(slot_start(slot)) =
                static_cast<Bin>(shape.map->line_in_slot[slot] << LINE_BITS);
        }
    }

    /* Whether a wanted bin is cached. `sum` is then where its first column is. */
    __device__ __forceinline__ bool find(Bin bin, bool wanted, uint32_t &sum) const
    {
        const uint32_t home = slot_start(slot_of(bin >> LINE_BITS, multiplier, shape.slots));
        const Bin word = bin - at<Bin>(home);
        const bool hit = (word < LINE_BINS) & wanted;
        sum = home + tag_bytes() +
              static_cast<uint32_t>(word) * (in_doubles ? sizeof(double) : sizeof(uint32_t));
        sum = hit || in_doubles ? sum : shape.start + lane() * sizeof(uint32_t);
        return hit;
    }

    static __device__ __forceinline__ uint32_t add_half(uint32_t sum, uint32_t value)
    {
        return atomicAdd(&at<uint32_t>(sum), value);
    }

    /* Adds to one column of the launch, and sets the sign bit of `wraps` where a sum wraps around.
     * Each stage is done for all, so that the waits overlap. */
    template <int COUNT>
    __device__ __forceinline__ void
    add_counts(const bool (&hit)[COUNT], const uint32_t (&sum)[COUNT], int column,
               const int64_t (&count)[COUNT], uint32_t (&wraps)[COUNT]) const
    {
        uint32_t low_before[COUNT];
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            low_before[n] =
                add_half(sum[n] + column * COLUMN_BYTES, static_cast<uint32_t>(count[n]));
        }
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const uint32_t part = high_part(count[n], low_before[n]);
            const uint32_t high = sum[n] + column * COLUMN_BYTES + COLUMN_BYTES / 2;
            const uint32_t wrap = wrap_of(add_half(high, part), part);
            wraps[n] = hit[n] ? wrap : 0;
        }
    }

    template <int COUNT>
    __device__ __forceinline__ void add_reals(const bool (&hit)[COUNT],
                                              const uint32_t (&sum)[COUNT], int column,
                                              const double (&score)[COUNT]) const
    {
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            if (hit[n]) {
                atomicAdd(&at<double>(sum[n] + column * COLUMN_BYTES), score[n]);
            }
        }
    }

    __device__ __forceinline__ int64_t address_of(Bin bin, int column) const
    {
        return FEATURES & TT_FOR_RESPONSES
                   ? static_cast<int64_t>(uint64_t{bin} *
                                              static_cast<uint32_t>(job.layout.columns) +
                                          static_cast<uint32_t>(shape.first_column + column))
                   : bin;
    }

    /* Global memory takes what a sum lost by wrapping around. */
    template <int COUNT>
    __device__ __forceinline__ void deposit_wraps(const uint32_t (&wraps)[COUNT],
                                                  const Bin (&bin)[COUNT], int column, double sign,
                                                  quantum unit) const
    {
        uint32_t any = 0;
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            any |= wraps[n];
        }
        if (any > INT32_MAX) {
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                if (wraps[n] > INT32_MAX) {
                    tt_deposit(&job, address_of(bin[n], column), copysign(unit.worth(64), sign),
                               FEATURES);
                }
            }
        }
    }

    /* All threads of the block must call, after synchronising. */
    __device__ __forceinline__ void flush() const
    {
        const unsigned sums = shape.slots * LINE_BINS * shape.width;
        /* Blocks start at different lines, or all would queue for the same ones. */
        const unsigned first = blockIdx.x * shape.slots / gridDim.x * LINE_BINS * shape.width;
        for (unsigned turn = first + threadIdx.x; turn < first + sums; turn += blockDim.x) {
            const unsigned n = turn < sums ? turn : turn - sums;
            const unsigned column = n % shape.width;
            const unsigned word = n / shape.width % LINE_BINS;
            const uint32_t home = slot_start(n / shape.width / LINE_BINS);
            const uint32_t line = home + tag_bytes() + column * COLUMN_BYTES;
            const int64_t address = address_of(at<Bin>(home) + word, column);
            if (in_doubles) {
                if (const double sum = at<double>(line + word * sizeof(double)); sum != 0) {
                    tt_deposit(&job, address, sum, FEATURES);
                }
                continue;
            }
            const uint32_t low = line + word * sizeof(uint32_t);
            const auto count = static_cast<int64_t>(
                uint64_t{at<uint32_t>(low + COLUMN_BYTES / 2)} << 32 | at<uint32_t>(low));
            if (count != 0) {
                deposit_quanta<FEATURES>(job, address, count,
                                         shape.map->unit[shape.first_column + column]);
            }
        }
    }
};

} // namespace tt

#endif
