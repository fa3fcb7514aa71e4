#include "tally/kernels/voxel/binning.cuh"

#include "core/device.h"
#include "mesh/cartesian.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/warp/warp_scan.cuh>

namespace tt
{
namespace
{

__global__ void pick_edges(const double *edges, int32_t count, int32_t shift, int32_t tiles,
                           double *tile_edges)
{
    for (int64_t tile = tt_thread_index(); tile <= tiles; tile += tt_thread_count()) {
        tile_edges[tile] = edges[tt_min(tile << shift, count)];
    }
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
                            const __grid_constant__ tt_arrays segments, visit_list visits)
{
    for (int64_t index = tt_thread_index(); index - lane() < segments.count;
         index += tt_thread_count()) {
        const tt_segment segment = tt_segment_in(&segments, tt_min(index, segments.count - 1));
        uint32_t count = 0;
        if (index < segments.count && tt_segment_is_valid(&segment)) {
            for_each_tile(tiles, segment, [&](uint64_t) { count++; });
        }
        cub::WarpScan<uint32_t>::TempStorage unused; /* whole warps shuffle */
        uint32_t through = 0;
        cub::WarpScan<uint32_t>(unused).InclusiveSum(count, through);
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

tt_status list_all(const tt_call &call, const tiling &tiles, const tt_arrays &segments,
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

} // namespace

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
        axis.count = count;
        axis.edges = edges;
        axis.bins_per_unit /= 1 << shift;
        edges += count + 1;
        tiles->shift[a] = shift;
        while ((count - 1) >> tiles->bits[a] != 0) {
            tiles->bits[a]++;
        }
    }
    return TT_OK;
}

tt_status bin_segments(const tt_call &call, const tiling &tiles, const tt_arrays &segments,
                       visit_list *visits, tt_error *error)
{
    int64_t count = 0;
    TT_TRY(list_all(call, tiles, segments, &count, error));
    *visits = list_in(call.scratch[VISIT_SCRATCH], 0);
    visits->count = count;
    return count <= MOST_VISITS ? sort_visits(call, tiles, visits, error) : TT_OK;
}

} // namespace tt
