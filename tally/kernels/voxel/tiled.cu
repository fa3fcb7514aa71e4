/* A thread per voxel tests only the segments that visit its tile. Each warp takes an equal run of
 * the sorted visits: a crowded tile is shared out among many warps, and an empty one
 * costs nothing. */
#include "tally/kernels/voxel/binning.cuh"
#include "tally/kernels/voxel/voxel.cuh"

namespace tt
{
namespace
{

constexpr int THREADS = 256;
constexpr int VISITS_PER_RUN = 256;
constexpr int64_t MOST_SEGMENTS = 1 << 23;

template <unsigned FEATURES>
__global__ void stage_rays(const __grid_constant__ tt_job job,
                           const __grid_constant__ tt_arrays segments, int column, staged_ray *rays)
{
    tt_counters counters = {};
    for (int64_t index = tt_thread_index(); index < segments.count; index += tt_thread_count()) {
        const tt_segment segment = tt_segment_in(&segments, index);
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

template <unsigned FEATURES>
tt_status score_visits(const tt_call &call, const tt_job &job, const tiling &tiles,
                       const tt_arrays &segments, visit_list visits, tt_error *error)
{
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

tt_status tt_score_voxel(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    tt::tiling tiles;
    TT_TRY(tt::lay_tiles(*call, &tiles, error));
    auto *score = tt_features_of(&call->job) == 0 ? tt::score_visits<tt::VOXEL_PLAIN>
                                                  : tt::score_visits<tt::VOXEL_GENERAL>;
    int64_t size = tt::MOST_SEGMENTS;
    for (int64_t first = 0; first < segments->count;) {
        const tt_arrays piece =
            tt_arrays_slice(segments, first, tt_min(size, segments->count - first));
        tt::visit_list visits;
        TT_TRY(tt::bin_segments(*call, tiles, piece, &visits, error));
        if (visits.count > tt::MOST_VISITS) {
            size = tt_max(piece.count / tt_divide_up(visits.count, tt::MOST_VISITS), 1);
            continue;
        }
        tt_job job = call->job;
        job.first_label += first;
        TT_TRY(score(*call, job, tiles, piece, visits, error));
        first += piece.count;
    }
    return TT_OK;
}
