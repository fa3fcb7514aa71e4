/* The tuned kernels: each readies shared memory, and runs the scoring body with its sink.
 *
 * The survey's verdict stays on the device and the kernel follows it, so a call need not wait. */
#ifndef TT_TALLY_KERNELS_TRACK_KERNELS_CUH
#define TT_TALLY_KERNELS_TRACK_KERNELS_CUH

#include "tally/kernels/track/cache_sink.cuh"
#include "tally/kernels/track/list_sink.cuh"
#include "tally/kernels/track/merge_sink.cuh"
#include "tally/kernels/track/mesh_cursor.cuh"
#include "tally/kernels/track/slab_cursor.cuh"
#include "tally/kernels/track/tet_cursor.cuh"

#include <type_traits>

namespace tt
{

/* What the kernels are compiled for. */
constexpr unsigned PLAIN = TT_FOR_SHARED;
constexpr unsigned FILTERED = PLAIN | TT_FOR_GROUPS;
constexpr unsigned EXACT = FILTERED | TT_FOR_EXACT | TT_FOR_EXACT_ONLY;
constexpr unsigned SPARSE = FILTERED | TT_FOR_SPARSE;
constexpr unsigned DENSE = FILTERED | TT_FOR_RESPONSES;
constexpr unsigned ANY_SUMS = TT_FOR_SHARED | TT_FOR_ANY_SUMS;

/* The most threads that leave a track and a set-up their registers. */
template <typename Cursor>
constexpr int LIST_THREADS =
    std::is_same_v<Cursor, slab_cursor> ? MOST_BLOCK_THREADS : ROOMY_BLOCK_THREADS;
template <typename Cursor>
constexpr int CURVED_THREADS = sizeof(Cursor) <= sizeof(mesh_cursor<rings_rules, uint32_t>)
                                   ? MOST_BLOCK_THREADS
                                   : ROOMY_BLOCK_THREADS;
template <typename Bin>
constexpr int LIST_THREADS<tet_cursor<Bin>> = tet_cursor<Bin>::MOST_THREADS;
template <typename Bin>
constexpr int CURVED_THREADS<tet_cursor<Bin>> = tet_cursor<Bin>::MOST_THREADS;

/* Where the cache takes less of the visits than this, L2 is the limit and its misses are merged. */
constexpr float UNMERGED_SHARE = 0.5F;

/* The cache and the stages begin at the same place, since only one is used.
 *
 * The map is read before earlier kernels are awaited, so a survey must be followed by an ordinary
 * launch or a wait. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(Source::MOST_THREADS, 1)
    score_carried(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                  const __grid_constant__ slab_table table,
                  const __grid_constant__ cache_shape shape, int factors_start, uint64_t *backing,
                  shared_tables responses, bool transposed)
{
    if constexpr (std::is_same_v<Source, stored_source>) {
        source.template prefetch_start<FEATURES>();
    }
    table.fill(job);
    if (FEATURES & TT_FOR_RESPONSES) {
        responses.fill(job.responses.tables);
    }
    const auto may_begin = [&] {
        tt_await_earlier_kernels();
        __syncthreads();
        return !source.work.is_cancelled();
    };
    const carrying_sink<FEATURES> carrier = {job, factors_start, responses};
    const auto through_cache = [&](auto in_doubles, auto merges) {
        using sink = std::conditional_t<decltype(merges)::value, cache_sink<FEATURES, 4, 4>,
                                        cache_sink<FEATURES, (FEATURES == EXACT ? 4 : 3)>>;
        const hot_cache<uint32_t, FEATURES> cache = {
            job,
            {shape.map, shape.start, shape.slots, 0, carrier.COLUMNS},
            decltype(in_doubles)::value,
            shape.map->multiplier};
        cache.clear();
        if (!may_begin()) {
            return;
        }
        score_tracks<slab_cursor>(
            job, source, table,
            sink{carrier, cache, true, {shape.map->unit[0], shape.map->unit[1]}, backing});
        cache.flush();
    };
    if (!has_hot_spots(shape.map)) {
        if (!may_begin()) {
            return;
        }
        auto *stages = reinterpret_cast<score_stage *>(shared_memory() + shape.start);
        score_tracks<slab_cursor>(
            job, source, table, merge_sink<FEATURES>{carrier, stages[warp_in_block()], transposed});
    } else if (!(FEATURES & TT_FOR_EXACT) && shape.map->in_doubles) {
        through_cache(std::true_type{}, std::false_type{});
    } else if ((FEATURES & ~FILTERED) == 0 && transposed &&
               shape.map->covered_share < UNMERGED_SHARE) {
        through_cache(std::false_type{}, std::true_type{});
    } else {
        through_cache(std::false_type{}, std::false_type{});
    }
}

/* A curved cursor is slower than L2, and gains nothing from merging. */
template <typename Cursor, typename Source>
__global__ void __launch_bounds__(CURVED_THREADS<Cursor>, 1)
    score_curved(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                 const __grid_constant__ cache_shape shape)
{
    if (source.work.is_cancelled()) {
        return;
    }
    const bool caches = has_hot_spots(shape.map);
    const hot_cache<uint32_t, FILTERED> cache = {job,
                                                 {shape.map, shape.start, shape.slots, 0, 1},
                                                 caches && shape.map->in_doubles,
                                                 caches ? shape.map->multiplier : 0};
    if (caches) {
        cache.clear();
    }
    __syncthreads();
    const no_table one_column = {{1, 0}};
    score_tracks<Cursor>(
        job, source, one_column,
        cache_sink<FILTERED, Cursor::STEPS>{
            {job, 0, {}}, cache, caches, {caches ? shape.map->unit[0] : quantum{}}, nullptr});
    if (caches) {
        cache.flush();
    }
}

template <unsigned FEATURES, typename Cursor, typename Source>
__global__ void __launch_bounds__(std::min(LIST_THREADS<Cursor>, Source::MOST_THREADS), 1)
    score_listed(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                 const __grid_constant__ typename Cursor::table_type table,
                 const __grid_constant__ cache_shape shape, int lists_start, int by_width,
                 shared_tables responses)
{
    if (source.work.is_cancelled()) {
        return;
    }
    const bool caches = has_hot_spots(shape.map);
    const list_sink<Cursor, FEATURES> sink = {
        job,
        {job, shape, caches && shape.map->in_doubles, caches ? shape.map->multiplier : 0},
        caches,
        static_cast<uint32_t>(lists_start +
                              warp_in_block() * list_bytes(Cursor::STEPS, shape.width)),
        by_width,
        responses};
    table.fill(job);
    responses.fill(job.responses.tables);
    sink.fetch_units();
    if (caches) {
        sink.cache.clear();
    }
    __syncthreads();
    score_tracks<Cursor>(job, source, table, sink);
    if (caches) {
        sink.cache.flush();
    }
}

} // namespace tt

#endif
