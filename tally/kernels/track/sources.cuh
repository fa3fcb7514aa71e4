/* Where a warp gets its segments: from arrays, or from walkers that its lanes carry.
 *
 * A source is a kernel parameter, and its `reader` is a warp's state. Warps claim work from one
 * counter, which balances them and keeps them all near the same place in the input. */
#ifndef TT_TALLY_KERNELS_TRACK_SOURCES_CUH
#define TT_TALLY_KERNELS_TRACK_SOURCES_CUH

#include "tally/kernels/warp.cuh"
#include "walk/flight.h"

namespace tt
{

constexpr uint32_t NO_ITEM = UINT32_MAX;

/* Items to share out, a grain at a time. A launch has fewer than 2^31. Every claim takes time from
 * one slice of L2, so grains are long at first; the last are short, so that warps end together. */
struct work_list {
    uint32_t *grains_claimed;
    uint32_t count, long_grains, long_grain, short_grain;
};

/* The items that a warp has yet to begin. It claims a grain ahead, so as not to wait for one. */
struct work_range {
    uint32_t next = 0, end = 0, grain_ahead = 0;

    __device__ __forceinline__ explicit work_range(const work_list &list)
    {
        claim_grain(list);
        advance(list, 0);
    }

    __device__ __forceinline__ void claim_grain(const work_list &list)
    {
        if (lane() == 0) {
            /* The compiler would turn a plain add into a warp-wide one, and wait for it. */
            grain_ahead = atomicInc(list.grains_claimed, INT32_MAX);
        }
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return next >= end;
    }

    __device__ __forceinline__ void advance(const work_list &list, uint32_t items)
    {
        next = min(next + items, end);
        if (is_empty() && end < list.count) {
            const uint32_t grain = __shfl_sync(ALL_LANES, grain_ahead, 0);
            const uint32_t long_ones = min(grain, list.long_grains);
            next = long_ones * list.long_grain + (grain - long_ones) * list.short_grain;
            end = min(next + (grain < list.long_grains ? list.long_grain : list.short_grain),
                      list.count);
            claim_grain(list);
        }
    }

    /* Deals an item to each lane of `takers`. All lanes must call. */
    __device__ __forceinline__ uint32_t deal(const work_list &list, unsigned takers)
    {
        const uint32_t item = next + (takers == ALL_LANES ? lane() : rank_in(takers));
        const bool dealt = item < end;
        advance(list, __popc(takers));
        return dealt ? item : NO_ITEM;
    }
};

struct stored_source {
    tt_segments segments;
    const uint32_t *order = nullptr; /* the indices to read in turn, if not 0, 1, 2... */
    work_list work = {};
    const double *arrays[8] = {
        segments.x,      segments.y,
        segments.z,      segments.u,
        segments.v,      segments.w,
        segments.length, segments.weight ? segments.weight : segments.length};

    static constexpr int SAMPLES = 16384;
    /* With less work than this, a survey costs more than contention does. */
    static constexpr int FEWEST_SURVEYED = 280000;
    static constexpr int SEGMENTS_PER_ITEM = 1;

    /* Long grains would spread the warps over many regions of a sorted input. */
    int longest_grain() const
    {
        return order ? 192 : 1024;
    }

    /* Calls `use` on the segments of one of `samples` even steps, until it returns false. */
    template <typename Use>
    __device__ __forceinline__ void sample(int64_t step, int64_t samples, Use use) const
    {
        const tt_segment segment = tt_segment_at(&segments, step * segments.count / samples);
        if (tt_segment_is_valid(&segment)) {
            use(segment);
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

        /* Two lanes for each array ask for the segments that come next. */
        __device__ __forceinline__ void prefetch(const stored_source &source) const
        {
            if (!source.order && lane() < WARP / 2) {
                const uint32_t index =
                    min(range.next + lane() % 2 * (WARP / 2), source.work.count - 1);
                asm volatile("prefetch.global.L2 [%0];" ::"l"(source.arrays[lane() / 2] + index));
            }
        }

        __device__ __forceinline__ uint32_t deal(const stored_source &source, unsigned takers)
        {
            return range.deal(source.work, takers);
        }

        /* Always fills the segment in; false if it is not to be scored. */
        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const stored_source &source, const tt_job &job,
                                             uint32_t item, tt_segment &segment)
        {
            uint32_t index = min(item, source.work.count - 1);
            if (source.order) {
                index = __ldcs(source.order + index);
            }
            /* Streaming loads, which leave the cache to the sums. */
            const tt_segments &from = source.segments;
            segment = {{__ldcs(from.x + index), __ldcs(from.y + index), __ldcs(from.z + index)},
                       {__ldcs(from.u + index), __ldcs(from.v + index), __ldcs(from.w + index)},
                       __ldcs(from.length + index),
                       FEATURES & TT_FOR_GROUPS && from.energy ? __ldcs(from.energy + index) : 0,
                       from.weight ? __ldcs(from.weight + index) : 1,
                       FEATURES & TT_FOR_RESPONSES && from.material ? from.material[index] : 0,
                       FEATURES & TT_FOR_SPARSE && from.history ? from.history[index] : 0};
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

    static constexpr int SAMPLES = 4096;
    static constexpr int FEWEST_SURVEYED = 4 * SAMPLES;
    static constexpr int SEGMENTS_PER_ITEM = 4; /* as a rule, at least */

    static int longest_grain()
    {
        return 128;
    }

    __device__ __forceinline__ bool has_regions() const
    {
        return MAY_HAVE_REGIONS && model.has_regions;
    }

    template <typename Use>
    __device__ __forceinline__ void sample(int64_t step, int64_t, Use use) const
    {
        tt_walker walker;
        tt_walker_start(&walker, &model, has_regions(), first_history + step);
        for (bool goes_on = true; goes_on;) {
            tt_segment segment;
            goes_on = tt_walker_fly(&walker, &model, has_regions(), &segment);
            goes_on = use(segment) && goes_on;
        }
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

        __device__ __forceinline__ void prefetch(const walked_source &) const {}

        /* Only a lane whose history has ended takes another. */
        __device__ __forceinline__ uint32_t deal(const walked_source &source, unsigned takers)
        {
            return range.deal(source.work, takers & __ballot_sync(ALL_LANES, !alive));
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
