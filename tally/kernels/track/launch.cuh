/* Surveys and launches the tuned per-track kernels, whatever their source of segments. */
#ifndef TT_TALLY_KERNELS_TRACK_LAUNCH_CUH
#define TT_TALLY_KERNELS_TRACK_LAUNCH_CUH

#include "core/device.h"
#include "tally/kernels/track/block_shape.cuh"
#include "tally/kernels/track/survey.cuh"

#include <utility>

namespace tt
{

/* Long chunks hold this share of the work, and each warp gets several of them. */
constexpr double LONG_CHUNK_SHARE = 0.9;
constexpr int64_t LONG_CHUNKS_PER_WARP = 16;
constexpr int64_t SHORT_CHUNK_SEGMENTS = 4 * WARP;
/* With fewer segments for each thread, claiming chunks costs more than it evens out. */
constexpr int64_t FEWEST_CLAIMED_PER_THREAD = 64;
/* The first survey waits until contention could have cost more than it does. Surveys are repeated
 * as the segments so far multiply, and at least this often, since a source may move. */
constexpr int64_t FIRST_SURVEY_SEGMENTS = 280000, MOST_UNSURVEYED_SEGMENTS = 1 << 26;
constexpr int64_t SURVEY_GROWTH = 8;

struct control {
    claim_counter counters[CLAIM_COUNTERS];
    survey found;
    tt_report unread; /* of launches for further columns */
};

/* Call prepare, find_hot_spots and run, in that order. */
struct track_launch {
    const tt_call &call;
    block_shape block = {};
    int processors = 0;
    control *device = nullptr;
    const cache_map *map = nullptr;
    bool has_surveyed = false;

    /* `carried` is what the caller has kernels for that carry their factors; `most_threads` is its
     * source's. */
    tt_status prepare(unsigned carried, int most_threads, tt_error *error)
    {
        int shared_bytes = 0;
        TT_TRY(tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &shared_bytes, error));
        TT_TRY(tt_device_limit(cudaDevAttrMultiProcessorCount, &processors, error));
        block = block_shape::of(call, carried, most_threads, shared_bytes);
        tt_block &scratch = call.scratch[TT_CONTROL_SCRATCH];
        TT_TRY(tt_block_reserve(&scratch, sizeof(control), call.stream, error));
        device = static_cast<control *>(scratch.data);
        return TT_OK;
    }

    template <typename Source>
    tt_status take_survey(const Source &source, tt_error *error) const
    {
        census *counts = &device->found.counts;
        TT_TRY(tt_device_clear(counts, sizeof *counts, call.stream, error));
        auto *kernel = take_census<TT_OF_BOXES, Source>;
        if constexpr (!Source::SIFTS) { /* which takes Cartesian meshes alone */
            kernel = call.job.grid.kind == TT_CARTESIAN     ? kernel
                     : call.job.grid.kind == TT_TETRAHEDRAL ? take_census<TT_OF_TETRAHEDRA, Source>
                                                            : take_census<TT_OF_CURVES, Source>;
        }
        TT_TRY(tt_launch(kernel, {SAMPLES, 2 * WARP}, call.stream, error, call.job, source,
                         bin_numbers::of(call.job), counts));
        TT_TRY(map_hot_cache(call, &device->found, block.slots, error));
        return tt_profile_lap(call.profile, "find hot spots", error);
    }

    /* The last survey's map is kept for later calls. One that is out of date costs only speed, but
     * much of it where a batch in event order starts at a source that the last one has left. */
    template <typename Source>
    tt_status find_hot_spots(const Source &source, int64_t count, tt_error *error)
    {
        if (call.disabled & TT_HOT_CACHE || call.job.copies.batches > 0) {
            return TT_OK;
        }
        tt_survey_age &age = *call.survey_age;
        if (age.slots != block.slots) {
            age = {0, 0, block.slots, false, age.batch};
        }
        const bool opens_batch = std::exchange(age.batch, call.batch) != call.batch;
        age.segments_since += count * Source::SEGMENTS_PER_ITEM;
        const int64_t due = std::clamp<int64_t>((SURVEY_GROWTH - 1) * age.segments_before,
                                                FIRST_SURVEY_SEGMENTS, MOST_UNSURVEYED_SEGMENTS);
        const bool is_due = age.segments_since >= due || (opens_batch && age.in_mid_batch);
        if (is_due && count >= Source::FEWEST_SAMPLED_ITEMS) {
            TT_TRY(take_survey(source, error));
            has_surveyed = true;
            age = {age.segments_before + age.segments_since, 0, block.slots, !opens_batch,
                   call.batch};
        }
        map = age.segments_before > 0 ? &device->found.map : nullptr;
        return TT_OK;
    }

    /* One block on each processor at most, which fills its registers. */
    int64_t blocks_for(int64_t count) const
    {
        return tt_min(tt_divide_up(count, block.threads), processors);
    }

    template <typename Source>
    tt_status share_out(Source &source, int64_t count, tt_error *error) const
    {
        const int64_t per_thread = count / (int64_t{processors} * block.threads);
        work_list &work = source.work;
        work = {nullptr,
                static_cast<uint32_t>(count),
                0,
                WARP,
                WARP,
                static_cast<uint32_t>(blocks_for(count)),
                static_cast<uint32_t>(block.lists_start - CHUNK_COUNTER_BYTES),
                work.cancelled,
                call.job.live};
        if (per_thread * Source::SEGMENTS_PER_ITEM < FEWEST_CLAIMED_PER_THREAD ||
            work.blocks < CLAIM_COUNTERS) {
            return TT_OK;
        }
        work.counters = device->counters;
        work.long_chunk = static_cast<uint32_t>(std::clamp<int64_t>(
            per_thread / LONG_CHUNKS_PER_WARP * WARP, WARP, source.longest_chunk));
        work.long_chunks =
            static_cast<uint32_t>(LONG_CHUNK_SHARE * static_cast<double>(count) / work.long_chunk);
        work.short_chunk = static_cast<uint32_t>(
            tt_min(work.long_chunk, SHORT_CHUNK_SEGMENTS / Source::SEGMENTS_PER_ITEM));
        return tt_device_clear(work.counters, sizeof device->counters, call.stream, error);
    }

    template <unsigned FEATURES, typename Source>
    tt_status run_carried(Source source, int64_t count, tt_error *error) const
    {
        const tt_job &job = call.job;
        uint64_t *backing = nullptr;
        if (FEATURES == EXACT && map && count * Source::SEGMENTS_PER_ITEM >= job.layout.words) {
            tt_block &zeroed = call.scratch[TT_ZEROED_SCRATCH];
            TT_TRY(
                tt_block_reserve(&zeroed, job.layout.words * sizeof *backing, call.stream, error));
            backing = static_cast<uint64_t *>(zeroed.data);
        }
        TT_TRY(share_out(source, count, error));
        TT_TRY(tt_launch(
            score_carried<FEATURES, Source>,
            {blocks_for(count) * block.threads, block.threads, block.bytes, !has_surveyed},
            call.stream, error, job, source, slab_table::of(job),
            cache_shape{map, block.cache_start, block.slots, 0, block.width}, block.lists_start,
            backing, block.responses, !(call.disabled & TT_SECTOR_MERGE)));
        return tt_launch(drain_backing<EXACT>, {backing != nullptr ? job.layout.words : 0},
                         call.stream, error, job, map, backing);
    }

    template <typename Source>
    tt_status run_curved(Source source, int64_t count, tt_error *error) const
    {
        TT_TRY(share_out(source, count, error));
        return with_curved_cursor<uint32_t>(call.job.grid, [&](auto cursor) {
            return tt_launch(score_curved<decltype(cursor), Source>,
                             {blocks_for(count) * block.threads, block.threads,
                              map ? block.bytes : block.cache_start},
                             call.stream, error, call.job, source,
                             cache_shape{map, block.cache_start, block.slots, 0, 1});
        });
    }

    template <unsigned FEATURES, typename Cursor, typename Source>
    tt_status run_listed(Source source, int64_t count, tt_error *error) const
    {
        tt_job job = call.job;
        for (int first = 0; first < job.layout.columns; first += block.width) {
            const int width = std::min(block.width, job.layout.columns - first);
            TT_TRY(share_out(source, count, error));
            TT_TRY(tt_launch(score_listed<FEATURES, Cursor, Source>,
                             {blocks_for(count) * block.threads, block.threads,
                              map ? block.bytes : block.cache_start},
                             call.stream, error, job, source, Cursor::table_type::of(job),
                             cache_shape{map, block.cache_start, block.slots, first, width},
                             block.lists_start, static_cast<int>(tt_divide_up(1 << 16, width)),
                             block.responses));
            job.report = &device->unread;
        }
        return TT_OK;
    }

    template <typename Source>
    tt_status run_any(const Source &source, int64_t count, tt_error *error) const
    {
        return with_cursor(call.job.grid, block.tabled, [&](auto cursor) {
            return run_listed<ANY_SUMS, decltype(cursor)>(source, count, error);
        });
    }
};

} // namespace tt

#endif
