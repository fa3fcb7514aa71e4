/* Where a warp gets its segments: from arrays, or from walkers that its lanes carry.
 *
 * A source is a kernel parameter, and its `reader` is a warp's state. Warps claim work from shared
 * counters, which balances them and keeps them all near the same place in the input. */
#ifndef TT_TALLY_KERNELS_TRACK_SOURCES_CUH
#define TT_TALLY_KERNELS_TRACK_SOURCES_CUH

#include "tally/kernels/warp.cuh"
#include "walk/flight.h"

namespace tt
{

constexpr uint32_t NO_ITEM = UINT32_MAX;
constexpr int CHUNK_COUNTER_BYTES = 16;
constexpr int SAMPLES = 16384; /* that a survey takes of a source */
/* These leave a thread 96 registers, and 128. Spills are dear, as shared memory leaves little L1.
 */
constexpr int MOST_BLOCK_THREADS = 640, ROOMY_BLOCK_THREADS = 512;

/* Each deals every fourth chunk. They lie apart, in different slices of L2. */
constexpr uint32_t CLAIM_COUNTERS = 4;
struct claim_counter {
    uint32_t claimed, apart[1087];
};

/* Items to share out, a chunk at a time. A launch has fewer than 2^31. Every claim takes time from
 * one slice of L2, so chunks are long at first; the last are short, so that warps end together. */
struct work_list {
    claim_counter *counters; /* NULL: the blocks take the chunks in turn, as a short launch does */
    uint32_t count, long_chunks, long_chunk, short_chunk;
    uint32_t blocks;       /* in the launch */
    uint32_t own_counter;  /* where in shared memory a block then counts those it has claimed */
    const bool *cancelled; /* optional: a choice made on the device leaves the launch idle */
    tt_live_count live;

    __device__ __forceinline__ bool is_cancelled() const
    {
        return cancelled != nullptr && *cancelled;
    }
};

/* The items that a warp has yet to begin. It claims a chunk ahead, so as not to wait for one. */
struct work_range {
    uint32_t next = 0, end = 0;
    uint32_t chunk_ahead = 0; /* of lane 0 */

    /* All threads of the block must call. */
    __device__ __forceinline__ explicit work_range(const work_list &list)
    {
        if (threadIdx.x == 0) {
            own_counter(list) = 0;
        }
        __syncthreads();
        claim_chunk(list, first_turn());
        advance<false>(list, 0);
    }

    static __device__ __forceinline__ uint32_t &own_counter(const work_list &list)
    {
        return *reinterpret_cast<uint32_t *>(shared_memory() + list.own_counter);
    }

    static __device__ __forceinline__ uint32_t first_turn()
    {
        return blockIdx.x + warp_in_block();
    }

    __device__ __forceinline__ void claim_chunk(const work_list &list, uint32_t turn)
    {
        /* The compiler would turn a plain add into a warp-wide one, and wait for it. */
        if (lane() == 0) {
            const uint32_t own = turn % CLAIM_COUNTERS;
            chunk_ahead =
                list.counters != nullptr
                    ? atomicInc(&list.counters[own].claimed, INT32_MAX) * CLAIM_COUNTERS + own
                    : atomicInc(&own_counter(list), INT32_MAX) * list.blocks + blockIdx.x;
        }
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return next >= end;
    }

    /* Counters drift apart unless warps take them IN_TURN, and sorted segments then need several
     * buckets' sums in L2. A block's first warp keeps its counter, so that none is left with
     * chunks. A warp drops its last claim, so it makes that of the counter that has run out. */
    template <bool IN_TURN>
    __device__ __forceinline__ void advance(const work_list &list, uint32_t items)
    {
        next = min(next + items, end);
        if (is_empty() && end < list.count) {
            const uint32_t chunk = __shfl_sync(ALL_LANES, chunk_ahead, 0);
            const uint32_t long_ones = min(chunk, list.long_chunks);
            next = long_ones * list.long_chunk + (chunk - long_ones) * list.short_chunk;
            end = min(next + (chunk < list.long_chunks ? list.long_chunk : list.short_chunk),
                      list.count);
            if (list.live.count != nullptr) {
                const auto there = static_cast<uint32_t>(tt_count_of(&list.live, end));
                next = next < there ? next : list.count;
                end = next < there ? there : list.count;
            }
            const bool moves_on = end < list.count && threadIdx.x > 0;
            claim_chunk(list, IN_TURN ? chunk + moves_on : first_turn());
        }
    }

    /* Deals an item to each lane of `takers`. All lanes must call. */
    template <bool IN_TURN>
    __device__ __forceinline__ uint32_t deal(const work_list &list, unsigned takers)
    {
        const uint32_t item = next + (takers == ALL_LANES ? lane() : rank_in(takers));
        const bool dealt = item < end;
        advance<IN_TURN>(list, __popc(takers));
        return dealt ? item : NO_ITEM;
    }
};

struct stored_source {
    tt_arrays segments;
    const uint32_t *order = nullptr; /* the indices to read in turn, if not 0, 1, 2... */
    int longest_chunk = 1024;
    work_list work = {};
    const double *arrays[9] = {segments.x,
                               segments.y,
                               segments.z,
                               segments.u,
                               segments.v,
                               segments.w,
                               segments.length,
                               segments.weight ? segments.weight : segments.length,
                               segments.energy ? segments.energy : segments.length};

    static constexpr bool SIFTS = false;
    static constexpr int FEWEST_SAMPLED_ITEMS = SAMPLES;
    static constexpr int SEGMENTS_PER_ITEM = 1;
    static constexpr int MOST_THREADS = MOST_BLOCK_THREADS;

    /* Calls `use` on the pieces of one sample, until it returns false. */
    template <typename Use>
    __device__ __forceinline__ void sample(const tt_job &job, int64_t step, Use use) const
    {
        const int64_t count = tt_count_of(&job.live, segments.count);
        const tt_segment segment = tt_segment_in(&segments, step * count / SAMPLES);
        if (count >= SAMPLES && tt_segment_is_valid(&segment)) {
            use(segment);
        }
    }

    /* Two lanes for each array ask for a warp's segments. */
    template <unsigned FEATURES>
    __device__ __forceinline__ void prefetch(uint32_t first) const
    {
        if (!order && lane() < 2 * (FEATURES & TT_FOR_GROUPS ? 9 : 8)) {
            const uint32_t index = min(first + lane() % 2 * (WARP / 2), work.count - 1);
            asm volatile("prefetch.global.L2 [%0];" ::"l"(arrays[lane() / 2] + index));
        }
    }

    /* The first chunks of a short launch. Later writes reach L2 too, so this cannot be too soon. */
    template <unsigned FEATURES>
    __device__ __forceinline__ void prefetch_start() const
    {
        if (work.counters == nullptr) {
            prefetch<FEATURES>((warp_in_block() * work.blocks + blockIdx.x) * work.short_chunk);
        }
    }

    struct reader {
        work_range range;

        __device__ __forceinline__ explicit reader(const stored_source &source) : range(source.work)
        {
        }

        __device__ __forceinline__ bool has_more() const
        {
            return !range.is_empty();
        }

        template <unsigned FEATURES>
        __device__ __forceinline__ void prefetch(const stored_source &source) const
        {
            source.prefetch<FEATURES>(range.next);
        }

        template <bool IN_TURN>
        __device__ __forceinline__ uint32_t deal(const stored_source &source, unsigned takers)
        {
            return range.deal<IN_TURN>(source.work, takers);
        }

        /* Always fills the segment in; false if it is not to be scored. */
        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const stored_source &source, const tt_job &job,
                                             uint32_t item, tt_segment &segment)
        {
            uint32_t index = item != NO_ITEM ? item : 0;
            if (source.order) {
                index = __ldcs(source.order + index);
            }
            /* Streaming loads, which leave the cache to the sums. */
            const tt_arrays &from = source.segments;
            segment = {{__ldcs(from.x + index), __ldcs(from.y + index), __ldcs(from.z + index)},
                       {__ldcs(from.u + index), __ldcs(from.v + index), __ldcs(from.w + index)},
                       __ldcs(from.length + index)};
            if (FEATURES & TT_FOR_GROUPS) {
                tt_read_attributes(&segment, &from, index, true);
            }
            segment.weight = from.weight ? __ldcs(from.weight + index) : 1;
            segment.history = FEATURES & TT_FOR_COPIES && from.history ? from.history[index] : 0;
            return item != NO_ITEM && tt_check_segment(&job, &segment, index);
        }
    };
};

/* A walk in one medium needs far fewer registers, so it is compiled apart. */
template <bool MAY_HAVE_REGIONS>
struct walked_source {
    tt_walk_model model;
    int64_t first_history;
    work_list work;

    static constexpr bool SIFTS = false;
    static constexpr int FEWEST_SAMPLED_ITEMS = 4096, SAMPLED_FLIGHTS = 32;
    static constexpr int SEGMENTS_PER_ITEM = 4; /* as a rule, at least */
    static constexpr int MOST_THREADS = MAY_HAVE_REGIONS ? ROOMY_BLOCK_THREADS : MOST_BLOCK_THREADS;

    static constexpr int longest_chunk = 128;

    __device__ __forceinline__ bool has_regions() const
    {
        return MAY_HAVE_REGIONS && model.has_regions;
    }

    /* One of the first flights of a run of histories, the same for a whole warp. That makes the
     * source seem a little hotter than it is; the first flights of single histories, much more. */
    template <typename Use>
    __device__ __forceinline__ void sample(const tt_job &, int64_t step, Use use) const
    {
        tt_walker walker;
        tt_segment segment;
        int64_t history = first_history + step;
        bool alive = false;
        for (int64_t flight = 0; flight <= step / WARP % SAMPLED_FLIGHTS; flight++) {
            if (!alive) {
                tt_walker_start(&walker, &model, has_regions(), history);
                history += SAMPLES;
            }
            alive = tt_walker_fly(&walker, &model, has_regions(), &segment);
        }
        use(segment);
    }

    struct reader {
        work_range range;
        tt_walker walker = {};
        bool alive = false;

        __device__ __forceinline__ explicit reader(const walked_source &source) : range(source.work)
        {
        }

        __device__ __forceinline__ bool has_more() const
        {
            return !range.is_empty() || __any_sync(ALL_LANES, alive);
        }

        template <unsigned FEATURES>
        __device__ __forceinline__ void prefetch(const walked_source &) const
        {
        }

        /* Only a lane whose history has ended takes another. */
        template <bool IN_TURN>
        __device__ __forceinline__ uint32_t deal(const walked_source &source, unsigned takers)
        {
            return range.deal<IN_TURN>(source.work, takers & __ballot_sync(ALL_LANES, !alive));
        }

        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const walked_source &source, const tt_job &,
                                             uint32_t item, tt_segment &segment)
        {
            const bool has_one = alive || item != NO_ITEM;
            if (!alive) {
                tt_walker_start(&walker, &source.model, source.has_regions(),
                                source.first_history + item);
            }
            alive =
                tt_walker_fly(&walker, &source.model, source.has_regions(), &segment) && has_one;
            return has_one;
        }
    };
};

} // namespace tt

#endif
