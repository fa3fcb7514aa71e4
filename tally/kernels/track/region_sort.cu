/* A counting sort of indices that keeps neighbours together: the segments of a history mostly
 * share a region, and so are listed with one atomic and later read as one run. */
#include "tally/kernels/track/region_sort.cuh"

#include "core/device.h"

#include <cub/block/block_scan.cuh>

namespace tt
{
namespace
{

constexpr double REGION_BYTES = 2 << 20;
constexpr int MOST_REGIONS = 1 << 13; /* their counts fit in the shared memory of any GPU */
/* Each region's counter has a sector to itself. */
constexpr int COUNTER_SPACING = 8;
/* Sorting pays once there is a segment for this many bytes of sums. */
constexpr double SUM_BYTES_PER_SEGMENT = 96;
constexpr int SCAN_THREADS = 1024;

/* Even cells over the mesh's bounding box, for each class of energy groups. */
struct region_grid {
    double low[3], cells_per_unit[3];
    int cells[3];
    int group_shift, regions;

    __device__ int region_of(const tt_job &job, const tt_segments &segments, int64_t index) const
    {
        const double position[3] = {segments.x[index], segments.y[index], segments.z[index]};
        int region = 0;
        if (job.filters.bins > 1) {
            const tt_segment segment = tt_segment_at(&segments, index);
            region = max(tt_filter_bin(&job.filters, &segment), 0) >> group_shift;
        }
#pragma unroll
        for (int a = 2; a >= 0; a--) {
            const int cell = __double2int_rz((position[a] - low[a]) * cells_per_unit[a]);
            region = region * cells[a] + min(max(cell, 0), cells[a] - 1);
        }
        return region;
    }
};

double bytes_per_word(const tt_job &job)
{
    return (tt_is_exact(&job.sums) ? 2.0 : 1.0) * sizeof(tt_word);
}

region_grid divide(const tt_job &job)
{
    region_grid grid = {{}, {}, {1, 1, 1}, 0, job.layout.groups};
    const double wanted = fmin(
        static_cast<double>(job.layout.words) * bytes_per_word(job) / REGION_BYTES, MOST_REGIONS);
    while (grid.regions > fmax(wanted, 1)) {
        grid.regions = ((job.layout.groups - 1) >> ++grid.group_shift) + 1;
    }
    const bool cartesian = job.grid.kind == TT_CARTESIAN;
    const auto voxels_across = [&](int a) {
        return (cartesian ? job.layout.count[a] : 1.0) / grid.cells[a];
    };
    while (2 * grid.regions <= wanted) {
        int widest = 2;
        for (int a = 1; a >= 0; a--) {
            widest = voxels_across(a) > voxels_across(widest) ? a : widest;
        }
        grid.cells[widest] *= 2;
        grid.regions *= 2;
    }
    for (int a = 0; a < 3; a++) {
        const tt_grid_axis &axis = job.grid.axis[a];
        grid.low[a] = cartesian ? axis.low : job.grid.centre[a] - job.grid.radius;
        grid.cells_per_unit[a] =
            grid.cells[a] / (cartesian ? axis.high - axis.low : 2 * job.grid.radius);
    }
    return grid;
}

__global__ void count_regions(const __grid_constant__ tt_job job,
                              const __grid_constant__ tt_segments segments,
                              const __grid_constant__ region_grid grid, uint32_t *counters,
                              uint16_t *region_of)
{
    extern __shared__ uint32_t counts[];
    for (unsigned region = threadIdx.x; region < grid.regions; region += blockDim.x) {
        counts[region] = 0;
    }
    __syncthreads();
#pragma unroll 4
    for (int64_t index = tt_thread_index(); index < segments.count; index += tt_thread_count()) {
        const int region = grid.region_of(job, segments, index);
        region_of[index] = static_cast<uint16_t>(region);
        atomicAdd(&counts[region], 1);
    }
    __syncthreads();
    for (unsigned region = threadIdx.x; region < grid.regions; region += blockDim.x) {
        if (counts[region] > 0) {
            atomicAdd(&counters[region * COUNTER_SPACING], counts[region]);
        }
    }
}

/* One block turns counts into starting places. */
__global__ void place_regions(uint32_t *counters, int regions)
{
    using scan = cub::BlockScan<uint32_t, SCAN_THREADS>;
    __shared__ scan::TempStorage storage;
    uint32_t before = 0;
    for (unsigned region = threadIdx.x; region - threadIdx.x < regions; region += SCAN_THREADS) {
        uint32_t start = 0;
        uint32_t total = 0;
        scan(storage).ExclusiveSum(region < regions ? counters[region * COUNTER_SPACING] : 0, start,
                                   total);
        if (region < regions) {
            counters[region * COUNTER_SPACING] = before + start;
        }
        before += total;
        __syncthreads();
    }
}

__global__ void list_indices(const uint16_t *region_of, int64_t count, uint32_t *counters,
                             uint32_t *order)
{
    for (int64_t index = tt_thread_index(); index - lane() < count; index += tt_thread_count()) {
        const int region = index < count ? region_of[index] : -1;
        const bool starts_run = __shfl_up_sync(ALL_LANES, region, 1) != region || lane() == 0;
        const uint64_t starts = __ballot_sync(ALL_LANES, starts_run) | UINT64_C(1) << WARP;
        uint32_t first = 0;
        if (starts_run && region >= 0) {
            first = atomicAdd(&counters[region * COUNTER_SPACING],
                              __ffsll(static_cast<long long>(starts >> (lane() + 1))));
        }
        const int place_in_run = __clz(static_cast<int>(starts << (WARP - 1 - lane())));
        first = __shfl_sync(ALL_LANES, first, lane() - place_in_run);
        if (region >= 0) {
            order[first + place_in_run] = static_cast<uint32_t>(index);
        }
    }
}

} // namespace

tt_status sorting_may_pay(const tt_job &job, int64_t segments, bool *pays, tt_error *error)
{
    int cache_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &cache_bytes, error));
    const double bytes = static_cast<double>(job.sums.plane_words) * bytes_per_word(job);
    *pays = job.copies.batches == 0 && bytes > 2.0 * cache_bytes &&
            static_cast<double>(segments) * SUM_BYTES_PER_SEGMENT >= bytes;
    return TT_OK;
}

tt_status sort_by_region(const tt_call &call, const tt_segments &segments, tt_block *scratch,
                         const uint32_t **order, tt_error *error)
{
    const region_grid grid = divide(call.job);
    const size_t counter_words = size_t{COUNTER_SPACING} * grid.regions;
    const size_t words = counter_words + segments.count + tt_divide_up(segments.count, 2);
    TT_TRY(tt_block_reserve(scratch, words * sizeof(uint32_t), call.stream, error));
    auto *counters = static_cast<uint32_t *>(scratch->data);
    uint32_t *indices = counters + counter_words;
    auto *region_of = reinterpret_cast<uint16_t *>(indices + segments.count);
    TT_TRY(tt_device_clear(counters, counter_words * sizeof *counters, call.stream, error));
    TT_TRY(
        tt_launch(count_regions,
                  {segments.count, SCAN_THREADS, grid.regions * static_cast<int>(sizeof *counters)},
                  call.stream, error, call.job, segments, grid, counters, region_of));
    TT_TRY(tt_launch(place_regions, {SCAN_THREADS, SCAN_THREADS}, call.stream, error, counters,
                     grid.regions));
    TT_TRY(tt_launch(list_indices, {segments.count}, call.stream, error, region_of, segments.count,
                     counters, indices));
    *order = indices;
    return tt_profile_lap(call.profile, "sort by region", error);
}

} // namespace tt
