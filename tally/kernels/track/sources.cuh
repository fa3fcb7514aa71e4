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

/* Items to share out. A launch has fewer than 2^31. */
struct work_list {
    uint32_t *claimed;
    uint32_t count, grain;
};

/* The items that a warp has claimed and not yet begun. */
struct work_range {
    uint32_t next = 0, end = 0;

    /* False once the list has run out. */
    __device__ __forceinline__ bool refill(const work_list &list)
    {
        if (next >= end && end < list.count) {
            uint32_t first = 0;
            if (lane() == 0) {
                first = atomicAdd(list.claimed, list.grain);
            }
            next = __shfl_sync(ALL_LANES, first, 0);
            end = min(next + list.grain, list.count);
        }
        return next < end;
    }
};

struct stored_source {
    tt_segments segments;
    work_list work;

    static constexpr int SAMPLES = 16384;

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

        __device__ __forceinline__ bool has_more(const stored_source &source)
        {
            return range.refill(source.work);
        }

        /* All lanes must call. False for a lane whose segment is not to be scored. */
        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const stored_source &source, const tt_job &job,
                                             tt_segment &segment)
        {
            const bool has_one = range.next + lane() < range.end;
            const uint32_t index = min(range.next + lane(), range.end - 1);
            range.next += WARP;
            /* Streaming loads, which leave the cache to the sums. */
            const tt_segments &from = source.segments;
            segment = {{__ldcs(from.x + index), __ldcs(from.y + index), __ldcs(from.z + index)},
                       {__ldcs(from.u + index), __ldcs(from.v + index), __ldcs(from.w + index)},
                       __ldcs(from.length + index),
                       FEATURES & TT_FOR_GROUPS && from.energy ? __ldcs(from.energy + index) : 0,
                       from.weight ? __ldcs(from.weight + index) : 1,
                       FEATURES & TT_FOR_RESPONSES && from.material ? from.material[index] : 0,
                       FEATURES & TT_FOR_SPARSE && from.history ? from.history[index] : 0};
            return has_one && tt_check_segment(&job, &segment, index);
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

        __device__ __forceinline__ bool has_more(const walked_source &source)
        {
            return range.refill(source.work) || __any_sync(ALL_LANES, alive);
        }

        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const walked_source &source, const tt_job &,
                                             tt_segment &segment)
        {
            const unsigned ended = __ballot_sync(ALL_LANES, !alive);
            const uint32_t history = range.next + rank_in(ended);
            range.next = min(range.next + __popc(ended), range.end);
            const bool has_one = alive || history < range.end;
            if (!alive) {
                tt_walker_start(&walker, &source.model, source.has_regions(),
                                source.first_history + history);
            }
            alive =
                tt_walker_fly(&walker, &source.model, source.has_regions(), &segment) && has_one;
            return has_one;
        }
    };
};

} // namespace tt

#endif
