/* Shapes, surveys and launches the tuned per-track kernels, whatever their source of segments.
 *
 * The survey's verdict stays on the device: the hot and the spread kernel are both queued, and one
 * of them returns at once. So a call need not wait. */
#ifndef TT_TALLY_KERNELS_TRACK_LAUNCH_CUH
#define TT_TALLY_KERNELS_TRACK_LAUNCH_CUH

#include "core/device.h"
#include "tally/kernels/track/general_kernel.cuh"
#include "tally/kernels/track/hot_kernel.cuh"
#include "tally/kernels/track/sources.cuh"
#include "tally/kernels/track/spread_kernel.cuh"
#include "tally/kernels/track/survey.cuh"

namespace tt
{

enum scratch_use { CONTROL_SCRATCH, SORT_SCRATCH, ZEROED_SCRATCH };

/* Long grains hold this share of the work, and each warp gets several of them. */
constexpr double LONG_GRAIN_SHARE = 0.9;
constexpr int64_t LONG_GRAINS_PER_WARP = 16;
constexpr int64_t SHORT_GRAIN_SEGMENTS = 4 * WARP;
/* Shares of shared memory: the most for the slab table, and for the hot kernel's queues. */
constexpr double TABLE_SHARE = 0.22, QUEUE_SHARE = 0.4;
/* The general kernel reads its tables through L1, which gets what this share leaves. */
constexpr double GENERAL_SHARE = 0.7;

struct control {
    uint32_t grains_claimed;
    survey found;
};

/* Call prepare, find_hot_spots and a run, in that order. */
struct track_launch {
    const tt_call &call;
    unsigned features = 0;
    bool in_tracks = false; /* the hot and spread kernels can take the job */
    int shared_bytes = 0, hot_threads = 0, cache_start = 0, slots = 0;
    control *device = nullptr;
    const hot_plan *plan = nullptr;

    static int threads_within(double bytes, size_t bytes_per_warp, int most)
    {
        return static_cast<int>(
            tt_min(static_cast<int64_t>(bytes / static_cast<double>(bytes_per_warp)) * WARP, most));
    }

    bool fits(const slab_table &table) const
    {
        return table.bytes <= TABLE_SHARE * shared_bytes;
    }

    tt_status prepare(tt_error *error)
    {
        TT_TRY(tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &shared_bytes, error));
        const slab_table table = slab_table::lay_out(call.job.grid, 1);
        features = tt_features_of(&call.job);
        in_tracks = (features & ~TRACKS_EXACT) == 0 && call.job.layout.words <= INT32_MAX &&
                    fits(table) && !(call.disabled & TT_TRACK_QUEUE);
        int cache_end = shared_bytes;
        if (in_tracks) {
            hot_threads =
                threads_within(QUEUE_SHARE * shared_bytes, WARP * sizeof(track), HOT_THREADS);
            cache_start = table.bytes + hot_threads * static_cast<int>(sizeof(track));
        } else {
            const int stages = features & TT_FOR_RESPONSES ? general_threads(features) / WARP : 0;
            cache_start = stages * static_cast<int>(sizeof(column_stage));
            cache_end = static_cast<int>(GENERAL_SHARE * shared_bytes);
        }
        slots = static_cast<int>(
            tt_min((cache_end - cache_start - WASTE_BYTES) / SLOT_BYTES, MOST_SLOTS));
        tt_block &scratch = call.scratch[CONTROL_SCRATCH];
        TT_TRY(tt_block_reserve(&scratch, sizeof(control), call.stream, error));
        device = static_cast<control *>(scratch.data);
        return TT_OK;
    }

    template <typename Source>
    tt_status find_hot_spots(const Source &source, int64_t count, tt_error *error)
    {
        if (count < Source::FEWEST_SURVEYED || call.disabled & TT_HOT_CACHE) {
            return TT_OK;
        }
        census *counts = &device->found.counts;
        TT_TRY(tt_device_clear(counts, sizeof *counts, call.stream, error));
        auto *kernel = features & TT_FOR_CURVED ? take_census<GENERAL_CURVED, Source>
                                                : take_census<GENERAL_CARTESIAN, Source>;
        TT_TRY(tt_launch(kernel, {Source::SAMPLES, 2 * WARP}, call.stream, error, call.job, source,
                         int{Source::SAMPLES}, counts));
        TT_TRY(plan_hot_cache(call, &device->found, slots, error));
        plan = &device->found.plan;
        return tt_profile_lap(call.profile, "find hot spots", error);
    }

    template <typename Source>
    tt_status share_out(Source &source, int64_t count, tt_error *error) const
    {
        int processors = 0;
        TT_TRY(tt_device_limit(cudaDevAttrMultiProcessorCount, &processors, error));
        const int64_t reads = tt_min(count / (LONG_GRAINS_PER_WARP * processors * HOT_THREADS),
                                     source.longest_grain() / WARP);
        const auto long_grain = static_cast<uint32_t>(tt_max(reads, 1) * WARP);
        source.work = {
            &device->grains_claimed, static_cast<uint32_t>(count),
            static_cast<uint32_t>(LONG_GRAIN_SHARE * static_cast<double>(count) / long_grain),
            long_grain,
            static_cast<uint32_t>(
                tt_min(long_grain, SHORT_GRAIN_SEGMENTS / Source::SEGMENTS_PER_ITEM))};
        return tt_device_clear(&device->grains_claimed, sizeof device->grains_claimed, call.stream,
                               error);
    }

    template <unsigned FEATURES, typename Source>
    tt_status run_hot(const Source &source, int64_t count, tt_error *error) const
    {
        const tt_job &job = call.job;
        uint64_t *backing = nullptr;
        if (FEATURES == TRACKS_EXACT && count * Source::SEGMENTS_PER_ITEM >= job.layout.words) {
            tt_block &zeroed = call.scratch[ZEROED_SCRATCH];
            TT_TRY(
                tt_block_reserve(&zeroed, job.layout.words * sizeof *backing, call.stream, error));
            backing = static_cast<uint64_t *>(zeroed.data);
        }
        TT_TRY(tt_launch(score_hot<FEATURES, Source>, {count, hot_threads, shared_bytes},
                         call.stream, error, job, source, slab_table::lay_out(job.grid, 1), plan,
                         cache_start, slots, backing));
        return tt_launch(drain_backing<TRACKS_EXACT>, {backing != nullptr ? job.layout.words : 0},
                         call.stream, error, job, plan, backing);
    }

    template <unsigned FEATURES, typename Source>
    tt_status run_spread(const Source &source, int64_t count, tt_error *error) const
    {
        tt_job job = call.job;
        bool turns = false;
        TT_TRY(turning_pays(job, count * Source::SEGMENTS_PER_ITEM, &turns, error));
        turns = turns && fits(slab_table::lay_out(job.grid, TURNS)) &&
                !(call.disabled & TT_TURNED_COPIES);
        if (turns) {
            tt_block &copies = call.scratch[ZEROED_SCRATCH];
            TT_TRY(tt_block_reserve(&copies, TURNS * job.layout.words * sizeof(tt_word),
                                    call.stream, error));
            job.sums.words = static_cast<tt_word *>(copies.data);
        }
        const slab_table table = slab_table::lay_out(job.grid, turns ? TURNS : 1);
        const int threads = threads_within(
            shared_bytes - table.bytes, WARP * sizeof(track) + sizeof(score_stage), SPREAD_THREADS);
        const int stages_start = table.bytes + threads * static_cast<int>(sizeof(track));
        const int bytes = stages_start + threads / WARP * static_cast<int>(sizeof(score_stage));
        TT_TRY(tt_launch(score_spread<FEATURES, Source>, {count, threads, bytes}, call.stream,
                         error, job, source, table, plan, stages_start,
                         !(call.disabled & TT_SECTOR_MERGE)));
        return turns ? merge_turns(call, job.sums.words, plan, error) : TT_OK;
    }

    template <unsigned FEATURES, typename Source>
    tt_status run_tracks(Source source, int64_t count, tt_error *error) const
    {
        TT_TRY(share_out(source, count, error));
        TT_TRY(plan != nullptr ? run_hot<FEATURES>(source, count, error) : TT_OK);
        return run_spread<FEATURES>(source, count, error);
    }

    template <typename Source>
    tt_status run(Source source, int64_t count, tt_error *error) const
    {
        if (in_tracks && features == 0) {
            return run_tracks<TRACKS_PLAIN>(source, count, error);
        }
        if (in_tracks) {
            return features & TT_FOR_EXACT ? run_tracks<TRACKS_EXACT>(source, count, error)
                                           : run_tracks<TRACKS_GROUPED>(source, count, error);
        }
        TT_TRY(share_out(source, count, error));
        auto *kernel = features & TT_FOR_CURVED    ? score_general<GENERAL_CURVED, Source>
                       : features & ~GENERAL_DENSE ? score_general<GENERAL_CARTESIAN, Source>
                                                   : score_general<GENERAL_DENSE, Source>;
        const int bytes = cache_start + (plan != nullptr ? WASTE_BYTES + slots * SLOT_BYTES : 0);
        return tt_launch(kernel, {count, general_threads(features), bytes}, call.stream, error,
                         call.job, source, plan, cache_start, slots);
    }
};

} // namespace tt

#endif
