/* A thread per voxel tests only the segments that cross its tile, a warp's worth of voxels.
 *
 * The tiles are a coarser mesh on the same planes, so the ordinary cursor lists exactly the tiles
 * in which a segment has length. These visits are sorted by tile, and each warp takes an equal run
 * of them: a crowded tile is shared out among many warps, and an empty one costs nothing. */
#include "core/device.h"
#include "tally/kernels/voxel/voxel.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace tt
{
namespace
{

enum scratch_use { TILE_SCRATCH, RAY_SCRATCH, VISIT_SCRATCH, SORT_SCRATCH };

constexpr int THREADS = 256;
constexpr int VISITS_PER_RUN = 256;
constexpr int64_t MOST_SEGMENTS = 1 << 23;
constexpr int64_t MOST_VISITS = 1 << 26; /* above the most that one segment can make */

struct tiling {
    tt_grid grid;
    int32_t shift[3], bits[3]; /* of a voxel's index within a tile, and of a tile's index */
    uint64_t *visit_count;

    __device__ uint64_t key_of(const int32_t tile[3]) const
    {
        return ((static_cast<uint64_t>(tile[2]) << bits[1] | tile[1]) << bits[0]) | tile[0];
    }

    /* The voxel of this lane in a tile. */
    __device__ void voxel_of(uint64_t key, int32_t index[3]) const
    {
        int inside = lane();
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const auto tile = static_cast<int32_t>(key & ((UINT64_C(1) << bits[a]) - 1));
            index[a] = tile << shift[a] | (inside & ((1 << shift[a]) - 1));
            key >>= bits[a];
            inside >>= shift[a];
        }
    }
};

struct visit_list {
    uint64_t *tile;
    uint32_t *ray;
    int64_t count;
};

__global__ void pick_edges(const double *edges, int32_t count, int32_t shift, int32_t tiles,
                           double *tile_edges)
{
    for (int64_t tile = tt_thread_index(); tile <= tiles; tile += tt_thread_count()) {
        tile_edges[tile] = edges[tt_min(tile << shift, count)];
    }
}

tt_status lay_tiles(const tt_call &call, tiling *tiles, tt_error *error)
{
    constexpr int32_t TILE_SHIFT[3] = {2, 2, 1};
    *tiles = {call.job.grid, {}, {}, nullptr};
    size_t words = 1;
    for (const tt_grid_axis &axis : tiles->grid.axis) {
        words += axis.count + 1;
    }
    tt_block &scratch = call.scratch[TILE_SCRATCH];
    TT_TRY(tt_block_reserve(&scratch, words * sizeof(double), call.stream, error));
    tiles->visit_count = static_cast<uint64_t *>(scratch.data);
    double *edges = static_cast<double *>(scratch.data) + 1;
    for (int a = 0; a < 3; a++) {
        tt_grid_axis &axis = tiles->grid.axis[a];
        const int32_t shift = TILE_SHIFT[a];
        const auto count = static_cast<int32_t>(tt_divide_up(axis.count, 1 << shift));
        TT_TRY(tt_launch(pick_edges, {count + 1}, call.stream, error, axis.edges, axis.count, shift,
                         count, edges));
        axis = {count, edges, nullptr, axis.low, axis.high, axis.bins_per_unit / (1 << shift)};
        edges += count + 1;
        tiles->shift[a] = shift;
        while ((count - 1) >> tiles->bits[a] != 0) {
            tiles->bits[a]++;
        }
    }
    return TT_OK;
}

template <typename Visit>
__device__ __forceinline__ void for_each_tile(const tiling &tiles, tt_segment segment, Visit visit)
{
    tt_approach(&tiles.grid, &segment);
    tt_cartesian_cursor cursor;
    tt_crossing crossing;
    if (tt_cartesian_start(&cursor, &tiles.grid, &segment)) {
        while (tt_cartesian_next(&cursor, &tiles.grid, &crossing)) {
            visit(tiles.key_of(crossing.index));
        }
    }
}

/* Counts all visits, and lists them if there is room for all of a warp's. */
__global__ void list_visits(const __grid_constant__ tiling tiles,
                            const __grid_constant__ tt_segments segments, visit_list visits)
{
    for (int64_t index = tt_thread_index(); index - lane() < segments.count;
         index += tt_thread_count()) {
        const tt_segment segment = tt_segment_at(&segments, tt_min(index, segments.count - 1));
        uint32_t count = 0;
        if (index < segments.count && tt_segment_is_valid(&segment)) {
            for_each_tile(tiles, segment, [&](uint64_t) { count++; });
        }
        uint32_t through = count;
        for (int distance = 1; distance < WARP; distance *= 2) {
            const uint32_t before = __shfl_up_sync(ALL_LANES, through, distance);
            through += lane() >= distance ? before : 0;
        }
        uint64_t place = lane() == WARP - 1 ? tt_atomic_add(tiles.visit_count, through) : 0;
        place = __shfl_sync(ALL_LANES, place, WARP - 1) + through - count;
        if (count > 0 && place + count <= static_cast<uint64_t>(visits.count)) {
            for_each_tile(tiles, segment, [&](uint64_t tile) {
                visits.tile[place] = tile;
                visits.ray[place++] = static_cast<uint32_t>(index);
            });
        }
    }
}

template <unsigned FEATURES>
__global__ void stage_rays(const __grid_constant__ tt_job job,
                           const __grid_constant__ tt_segments segments, int column,
                           staged_ray *rays)
{
    tt_counters counters = {};
    for (int64_t index = tt_thread_index(); index < segments.count; index += tt_thread_count()) {
        const tt_segment segment = tt_segment_at(&segments, index);
        staged_ray ray = {};
        const bool scores = tt_check_segment(&job, &segment, index) &&
                            ray.stage<FEATURES>(job, segment, column, counters);
        rays[index] = scores ? ray : staged_ray{};
    }
    report_counters(job, column == 0 ? counters : tt_counters{});
}

template <unsigned FEATURES>
__global__ void __launch_bounds__(THREADS)
    test_visits(const __grid_constant__ tt_job job, const __grid_constant__ tiling tiles,
                visit_list visits, const staged_ray *rays, int column)
{
    __shared__ staged_ray staged[THREADS];
    const staged_ray *warp_staged = staged + (threadIdx.x - lane());
    tt_counters counters = {};
    voxel<FEATURES> own;
    uint64_t own_tile = UINT64_MAX;
    for (int64_t run = tt_thread_index() / WARP; run * VISITS_PER_RUN < visits.count;
         run += tt_thread_count() / WARP) {
        const int64_t end = tt_min((run + 1) * VISITS_PER_RUN, visits.count);
        for (int64_t first = run * VISITS_PER_RUN; first < end; first += WARP) {
            const int64_t visit = tt_min(first + lane(), end - 1);
            const uint64_t listed_tile = visits.tile[visit];
            staged[threadIdx.x] = rays[visits.ray[visit]];
            __syncwarp();
            const auto count = static_cast<int>(tt_min(WARP, end - first));
            uint32_t crossings = 0;
            for (int n = 0; n < count;) {
                const uint64_t tile = __shfl_sync(ALL_LANES, listed_tile, n);
                if (tile != own_tile) {
                    int32_t index[3];
                    tiles.voxel_of(tile, index);
                    own.flush(job);
                    own.move_to(job, index);
                    own_tile = tile;
                }
                const int stop =
                    min(n + __popc(__ballot_sync(ALL_LANES, listed_tile == tile)), count);
                for (; n < stop; n++) {
                    crossings += own.test(job, warp_staged[n]);
                }
            }
            counters.crossings += column == 0 ? crossings : 0;
            __syncwarp();
        }
    }
    own.flush(job);
    report_counters(job, counters);
}

/* The scratch block holds two lists, for the sort to go between. */
visit_list list_in(const tt_block &scratch, int half)
{
    const int64_t room =
        static_cast<int64_t>(scratch.bytes / (2 * (sizeof(uint64_t) + sizeof(uint32_t)))) / WARP *
        WARP;
    auto *tiles = static_cast<uint64_t *>(scratch.data);
    return {tiles + half * room, reinterpret_cast<uint32_t *>(tiles + 2 * room) + half * room,
            room};
}

/* Leaves a count above MOST_VISITS unlisted. */
tt_status bin_segments(const tt_call &call, const tiling &tiles, const tt_segments &segments,
                       int64_t *count, tt_error *error)
{
    tt_block &scratch = call.scratch[VISIT_SCRATCH];
    for (;;) {
        const visit_list room = list_in(scratch, 0);
        TT_TRY(tt_device_clear(tiles.visit_count, sizeof *count, call.stream, error));
        TT_TRY(tt_launch(list_visits, {segments.count}, call.stream, error, tiles, segments, room));
        TT_TRY(tt_device_copy(count, tiles.visit_count, sizeof *count, call.stream, error));
        if (*count <= room.count || *count > MOST_VISITS) {
            return tt_profile_lap(call.profile, "bin to tiles", error);
        }
        const size_t entries = *count + *count / 8 + WARP;
        TT_TRY(tt_block_reserve(&scratch, entries * 2 * (sizeof *room.tile + sizeof *room.ray),
                                call.stream, error));
    }
}

tt_status sort_visits(const tt_call &call, const tiling &tiles, visit_list *visits, tt_error *error)
{
    const visit_list other = list_in(call.scratch[VISIT_SCRATCH], 1);
    cub::DoubleBuffer<uint64_t> keys(visits->tile, other.tile);
    cub::DoubleBuffer<uint32_t> values(visits->ray, other.ray);
    const auto count = static_cast<int>(visits->count);
    const int bits = tiles.bits[0] + tiles.bits[1] + tiles.bits[2];
    auto *stream = static_cast<cudaStream_t>(call.stream);
    if (count == 0 || bits == 0) {
        return TT_OK;
    }
    size_t bytes = 0;
    TT_CUDA(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, values, count, 0, bits, stream));
    tt_block &scratch = call.scratch[SORT_SCRATCH];
    TT_TRY(tt_block_reserve(&scratch, bytes, stream, error));
    TT_CUDA(
        cub::DeviceRadixSort::SortPairs(scratch.data, bytes, keys, values, count, 0, bits, stream));
    *visits = {keys.Current(), values.Current(), count};
    return tt_profile_lap(call.profile, "sort by tile", error);
}

template <unsigned FEATURES>
tt_status score_visits(const tt_call &call, const tt_job &job, const tiling &tiles,
                       const tt_segments &segments, visit_list visits, tt_error *error)
{
    TT_TRY(sort_visits(call, tiles, &visits, error));
    tt_block &scratch = call.scratch[RAY_SCRATCH];
    TT_TRY(tt_block_reserve(&scratch, segments.count * sizeof(staged_ray), call.stream, error));
    auto *rays = static_cast<staged_ray *>(scratch.data);
    for (int column = 0; column < job.layout.columns; column++) {
        TT_TRY(tt_launch(stage_rays<FEATURES>, {segments.count}, call.stream, error, job, segments,
                         column, rays));
        TT_TRY(tt_launch(test_visits<FEATURES>,
                         {tt_divide_up(visits.count, VISITS_PER_RUN) * WARP, THREADS}, call.stream,
                         error, job, tiles, visits, rays, column));
    }
    return tt_profile_lap(call.profile, "score", error);
}

} // namespace
} // namespace tt

tt_status tt_score_voxel(const tt_call *call, const tt_segments *segments, tt_error *error)
{
    tt::tiling tiles;
    TT_TRY(tt::lay_tiles(*call, &tiles, error));
    auto *score = tt_features_of(&call->job) == 0 ? tt::score_visits<tt::VOXEL_PLAIN>
                                                  : tt::score_visits<tt::VOXEL_GENERAL>;
    int64_t size = tt::MOST_SEGMENTS;
    for (int64_t first = 0; first < segments->count;) {
        const tt_segments chunk =
            tt_segments_slice(segments, first, tt_min(size, segments->count - first));
        int64_t count = 0;
        TT_TRY(tt::bin_segments(*call, tiles, chunk, &count, error));
        if (count > tt::MOST_VISITS) {
            size = tt_max(chunk.count / tt_divide_up(count, tt::MOST_VISITS), 1);
            continue;
        }
        tt::visit_list visits = tt::list_in(call->scratch[tt::VISIT_SCRATCH], 0);
        visits.count = count;
        tt_job job = call->job;
        job.first_label += first;
        TT_TRY(score(*call, job, tiles, chunk, visits, error));
        first += chunk.count;
    }
    return TT_OK;
}
