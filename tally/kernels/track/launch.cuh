/* Shapes, surveys and launches the tuned per-track kernels, whatever their source of segments. */
#ifndef TT_TALLY_KERNELS_TRACK_LAUNCH_CUH
#define TT_TALLY_KERNELS_TRACK_LAUNCH_CUH

#include "core/device.h"
#include "tally/kernels/track/lanes.cuh"
#include "tally/kernels/track/sources.cuh"
#include "tally/kernels/track/survey.cuh"
#include "tally/kernels/track/teams.cuh"

namespace tt
{

enum scratch_use { CONTROL_SCRATCH, SORT_SCRATCH };

constexpr unsigned LANES_PLAIN = TT_FOR_SHARED;
constexpr unsigned LANES_GENERAL = TT_FOR_SHARED | TT_FOR_EXACT | TT_FOR_GROUPS;
constexpr unsigned TEAMS_CARTESIAN = TT_FOR_SHARED | TT_FOR_ANY_SUMS;
constexpr unsigned TEAMS_CURVED = TEAMS_CARTESIAN | TT_FOR_CURVED;
/* With less work than this many samples' worth, a survey costs more than contention does. */
constexpr int SAMPLES_PER_SURVEYED_LAUNCH = 4;
/* Warps claim up to this much at a time; more would spread them over more regions of the mesh. */
constexpr int LARGEST_GRAIN = 96;

struct control {
    uint32_t grains_claimed;
    survey found;
};

struct track_launch {
    const tt_call &call;
    unsigned features = 0;
    bool in_lanes = false;
    int threads = 0, shared_bytes = 0, slots = 0;
    control *device = nullptr;
    const hot_plan *plan = nullptr;

    /* The lanes' queues may take this share of shared memory, and their slab table this. */
    static constexpr double QUEUE_SHARE = 0.4, TABLE_SHARE = 0.22;
    /* The teams read their tables through L1, which gets what shared memory leaves. */
    static constexpr double TEAM_CACHE_SHARE = 0.7;

    tt_status prepare(tt_error *error)
    {
        int available = 0;
        TT_TRY(tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &available, error));
        const tt_job &job = call.job;
        features = tt_features_of(&job);
        const int64_t table_bytes = slab_table::bytes_for(job.grid);
        in_lanes = (features & ~LANES_GENERAL) == 0 && job.layout.words <= INT32_MAX &&
                   static_cast<double>(table_bytes) <= TABLE_SHARE * available &&
                   !(call.disabled & TT_LANE_REFILL);
        if (in_lanes) {
            const auto warps = static_cast<int>(QUEUE_SHARE * available / (WARP * sizeof(track)));
            threads = static_cast<int>(tt_min(warps * int64_t{WARP}, LANES_THREADS));
            const int64_t rest =
                available - WASTE_BYTES - table_bytes - threads * static_cast<int64_t>(sizeof(track));
            slots = static_cast<int>(
                tt_min(rest / static_cast<int>(sizeof(cache_slot<uint32_t>)), MOST_SLOTS));
            shared_bytes = available;
        } else {
            threads = team_kernel_threads(features);
            slots = static_cast<int>(tt_min(static_cast<int64_t>(TEAM_CACHE_SHARE * available) /
                                                static_cast<int>(sizeof(cache_slot<uint64_t>)),
                                            MOST_SLOTS));
            shared_bytes = WASTE_BYTES + slots * static_cast<int>(sizeof(cache_slot<uint64_t>));
        }
        tt_block &scratch = call.scratch[CONTROL_SCRATCH];
        TT_TRY(tt_block_reserve(&scratch, sizeof(control), call.stream, error));
        device = static_cast<control *>(scratch.data);
        return TT_OK;
    }

    template <typename Source>
    tt_status find_hot_spots(const Source &source, int64_t count, tt_error *error)
    {
        if (count < int64_t{SAMPLES_PER_SURVEYED_LAUNCH} * Source::SAMPLES ||
            call.disabled & TT_HOT_CACHE) {
            return TT_OK;
        }
        census *counts = &device->found.counts;
        TT_TRY(tt_device_clear(counts, sizeof *counts, call.stream, error));
        auto *kernel = features & TT_FOR_CURVED ? take_census<TEAMS_CURVED, Source>
                                                : take_census<TEAMS_CARTESIAN, Source>;
        TT_TRY(tt_launch(kernel, {Source::SAMPLES, 2 * WARP}, call.stream, error, call.job, source,
                         int{Source::SAMPLES}, counts));
        TT_TRY(plan_hot_cache(call, &device->found, slots, error));
        plan = &device->found.plan;
        return tt_profile_lap(call.profile, "find hot spots", error);
    }

    tt_status share_out(int64_t count, work_list *work, tt_error *error) const
    {
        int processors = 0;
        TT_TRY(tt_device_limit(cudaDevAttrMultiProcessorCount, &processors, error));
        const int64_t rounds = count / (int64_t{processors} * threads);
        const int64_t grain = WARP * tt_min(tt_max(rounds / 16, 1), LARGEST_GRAIN / WARP);
        *work = {&device->grains_claimed, static_cast<uint32_t>(count), static_cast<uint32_t>(grain)};
        return tt_device_clear(work->grains_claimed, sizeof *work->grains_claimed, call.stream, error);
    }

    template <unsigned FEATURES, typename Source>
    tt_status run_lanes(const tt_job &job, Source source, int64_t count, tt_error *error) const
    {
        TT_TRY(share_out(count, &source.work, error));
        return tt_launch(
            score_in_lanes<FEATURES, Source>, {count, threads, shared_bytes}, call.stream, error,
            job, source, slab_table::lay_out(job.grid),
            static_cast<int>(slab_table::bytes_for(job.grid) + threads * sizeof(track)), plan,
            slots, !(call.disabled & TT_SECTOR_MERGE));
    }

    template <typename Source>
    tt_status run_teams(const tt_job &job, Source source, int64_t count, tt_error *error) const
    {
        TT_TRY(share_out(count, &source.work, error));
        auto *kernel = features & TT_FOR_CURVED ? score_in_teams<TEAMS_CURVED, Source>
                                                : score_in_teams<TEAMS_CARTESIAN, Source>;
        return tt_launch(kernel, {count, threads, plan != nullptr ? shared_bytes : 0}, call.stream,
                         error, job, source, plan, slots);
    }

    template <typename Source>
    tt_status run(const tt_job &job, const Source &source, int64_t count, tt_error *error) const
    {
        if (!in_lanes) {
            return run_teams(job, source, count, error);
        }
        return features == 0 ? run_lanes<LANES_PLAIN>(job, source, count, error)
                             : run_lanes<LANES_GENERAL>(job, source, count, error);
    }
};

} // namespace tt

#endif
