/* The sink of any columns and any storage.
 *
 * A segment's factors are worked out once, and wait in shared memory. The crossings of a round that
 * the hot cache does not take are listed there, track by track. Then each lane takes one column of
 * one entry: so all lanes are busy, and a bin's columns and a track's consecutive bins, which share
 * sectors and pages, leave in one instruction. */
#ifndef TT_TALLY_KERNELS_TRACK_LIST_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_LIST_SINK_CUH

#include "tally/kernels/track/body.cuh"
#include "tally/kernels/track/hot_cache.cuh"
#include "tally/kernels/track/shared_tables.cuh"

namespace tt
{

/* More columns than this would leave the cache no room, and are scored in several launches. */
constexpr int MOST_WIDTH = 9;

/* Packed by hand: bit fields compile to a dozen instructions each way. */
struct alignas(16) listed_crossing {
    double length;
    uint64_t address_and_owner; /* of the launch's first column; the lane that holds its factors */

    __device__ __forceinline__ int64_t address() const
    {
        return static_cast<int64_t>(address_and_owner / WARP);
    }

    __device__ __forceinline__ unsigned owner() const
    {
        return address_and_owner % WARP;
    }
};

/* One column's factors in a warp. The odd size spreads the banks. */
struct column_factors {
    double queued[WARP], own[WARP + 1];
    quantum unit;
};

/* What a warp has in shared memory: its list, and then the factors of each column. */
__host__ __device__ constexpr int list_bytes(int steps, int width)
{
    const size_t bytes = steps * WARP * sizeof(listed_crossing) + width * sizeof(column_factors);
    return static_cast<int>((bytes + 15) / 16 * 16);
}

template <typename Cursor, unsigned FOR>
struct list_sink {
    using load_type = length_window;
    using bin_type = typename Cursor::bin_type;
    static constexpr unsigned FEATURES = FOR;
    static constexpr bool HAS_FACTORS = true;
    static constexpr int STEPS = Cursor::STEPS;

    const tt_job &job;
    hot_cache<bin_type, FEATURES> cache;
    bool caches;
    uint32_t start;
    int lanes_by_width; /* 2^16 / width, rounded up */
    shared_tables responses;

    __device__ __forceinline__ listed_crossing &listed(unsigned entry) const
    {
        return reinterpret_cast<listed_crossing *>(shared_memory() + start)[entry];
    }

    __device__ __forceinline__ column_factors &factors(unsigned column) const
    {
        return reinterpret_cast<column_factors *>(&listed(STEPS * WARP))[column];
    }

    /* All lanes must call, and synchronise before the first set-up. */
    __device__ __forceinline__ void fetch_units() const
    {
        if (caches && lane() < cache.shape.width) {
            factors(lane()).unit = cache.shape.map->unit[cache.shape.first_column + lane()];
        }
    }

    __device__ __forceinline__ unsigned techniques() const
    {
        return TT_CROSSING_LIST | (caches ? TT_HOT_CACHE : 0) |
               (cache.in_doubles ? TT_CACHED_DOUBLES : 0);
    }

    __device__ __forceinline__ bool prefetches() const
    {
        return caches;
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return true;
    }

    __device__ __forceinline__ length_window load_of(const tt_segment &segment, int place,
                                                     tt_counters &counters) const
    {
        const cache_shape &shape = cache.shape;
        length_window window;
        tt_factor_memo memo = {};
#pragma unroll 1
        for (int column = 0; column < shape.width; column++) {
            const double factor =
                column_factor(job, responses, segment, shape.first_column + column, memo);
            if (place != NOT_QUEUED) {
                factors(column).queued[place] = factor;
            }
            if (caches && !cache.in_doubles) {
                window.narrow(factor, factors(column).unit);
            }
        }
        tt_count_uncovered(&job, &segment, shape.first_column, shape.first_column + shape.width,
                           &memo, &counters);
        return window;
    }

    __device__ __forceinline__ void take(unsigned place) const
    {
#pragma unroll 1
        for (int column = 0; column < cache.shape.width; column++) {
            factors(column).own[lane()] = factors(column).queued[place];
        }
    }

    __device__ __forceinline__ void add_cached(const bin_type (&bin)[STEPS],
                                               const double (&length)[STEPS], length_window window,
                                               bool (&hit)[STEPS]) const
    {
        uint32_t sum[STEPS];
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            hit[n] = cache.find(bin[n], window.holds(length[n]), sum[n]);
        }
#pragma unroll 1
        for (int column = 0; column < cache.shape.width; column++) {
            const double factor = factors(column).own[lane()];
            double score[STEPS];
#pragma unroll
            for (int n = 0; n < STEPS; n++) {
                score[n] = tt_score_of(&job, length[n] * factor, FEATURES);
            }
            if (cache.in_doubles) {
                cache.add_reals(hit, sum, column, score);
                continue;
            }
            const quantum unit = factors(column).unit;
            int64_t count[STEPS];
            uint32_t wraps[STEPS];
#pragma unroll
            for (int n = 0; n < STEPS; n++) {
                count[n] = unit.count_of(score[n]);
            }
            cache.add_counts(hit, sum, column, count, wraps);
            cache.deposit_wraps(wraps, bin, column, factor, unit);
        }
    }

    template <unsigned SUMS>
    __device__ __forceinline__ void deposit_list(int entries) const
    {
        const int first = lane() * lanes_by_width >> 16;
        const int column = lane() - first * cache.shape.width;
        const int at_once = WARP * lanes_by_width >> 16;
        const double *own = factors(column).own;
        const listed_crossing *end = &listed(first < at_once ? entries : 0);
#pragma unroll 1
        for (const listed_crossing *next = &listed(first); next < end; next += at_once) {
            listed_crossing crossing;
            shared_words<listed_crossing>::load(crossing, *next);
            const double product = crossing.length * own[crossing.owner()];
            if (product != 0) {
                tt_deposit(&job, crossing.address() + column, tt_score_of(&job, product, SUMS),
                           SUMS);
            }
        }
    }

    __device__ __forceinline__ void add(const bin_type (&bin)[STEPS], const double (&length)[STEPS],
                                        length_window window) const
    {
        bool hit[STEPS] = {};
        if (caches) {
            add_cached(bin, length, window, hit);
        }
        bool missed[STEPS];
        int entry = 0;
        int entries = 0;
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            missed[n] = length[n] > 0 && !hit[n];
            const unsigned missing = __ballot_sync(ALL_LANES, missed[n]);
            entry += rank_in(missing);
            entries += __popc(missing);
        }
        if (entries == 0) {
            return;
        }
        listed_crossing *next = &listed(entry);
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            if (missed[n]) {
                const auto address = static_cast<uint64_t>(cache.address_of(bin[n], 0));
                shared_words<listed_crossing>::store(*next++, {length[n], address * WARP + lane()});
            }
        }
        __syncwarp();
        if (tt_sums_exactly(&job, FEATURES) || (FEATURES & TT_FOR_SPARSE && tt_is_sparse(&job))) {
            deposit_list<FEATURES>(entries);
        } else {
            deposit_list<TT_FOR_SHARED>(entries);
        }
        __syncwarp();
    }
};

} // namespace tt

#endif
