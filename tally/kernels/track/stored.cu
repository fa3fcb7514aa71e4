/* cuda-track: survey the segments, sort them if the sums are far larger than L2, and score. */
#include "core/arrays.h"
#include "tally/kernels/track/bucket_sort.cuh"
#include "tally/kernels/track/launch.cuh"

#include <utility>

namespace tt
{
namespace
{

tt_status run(const track_launch &launch, const stored_source &source, tt_error *error)
{
    const int64_t count = source.segments.count;
    const unsigned features = tt_features_of(&launch.call.job);
    if (launch.block.carried && features & TT_FOR_CURVED) {
        return launch.run_curved(source, count, error);
    }
    if (launch.block.carried) {
        return features == 0                 ? launch.run_carried<PLAIN>(source, count, error)
               : features & TT_FOR_EXACT     ? launch.run_carried<EXACT>(source, count, error)
               : features & TT_FOR_SPARSE    ? launch.run_carried<SPARSE>(source, count, error)
               : features & TT_FOR_RESPONSES ? launch.run_carried<DENSE>(source, count, error)
                                             : launch.run_carried<FILTERED>(source, count, error);
    }
    if (launch.block.tabled && (features & ~DENSE) == 0) {
        return launch.run_listed<DENSE, slab_cursor>(source, count, error);
    }
    return launch.run_any(source, count, error);
}

tt_status sort_and_run(const track_launch &launch, const tt_arrays &segments, int64_t first,
                       tt_error *error)
{
    tt_call call = launch.call;
    call.job.first_label += first;
    call.job.live.first += first;
    const track_launch of_piece = {call,          launch.block, launch.processors,
                                   launch.device, launch.map,   launch.has_surveyed};
    sorted_sources sources = {{segments}, {segments}};
    TT_TRY(sort_into_buckets(call, launch.map, sources, error));
    TT_TRY(run(of_piece, sources.as_given, error));
    if (sources.sorted.order != nullptr) {
        return run(of_piece, sources.sorted, error);
    }
    const int64_t first_label = std::exchange(call.job.first_label, TT_MOVED_LABEL);
    TT_TRY(run(of_piece, sources.sorted, error));
    call.job.first_label = first_label;
    return name_bad_segment(call, segments, error);
}

} // namespace
} // namespace tt

tt_status tt_score_track(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    tt::track_launch launch = {*call};
    TT_TRY(launch.prepare(tt::EXACT | tt::SPARSE | tt::DENSE | TT_FOR_CURVED,
                          tt::stored_source::MOST_THREADS, error));
    const tt::stored_source source = {*segments};
    TT_TRY(launch.find_hot_spots(source, segments->count, error));
    const int64_t piece = tt::reserve_for_sorting(*call, *segments);
    if (piece == 0) {
        return tt::run(launch, source, error);
    }
    for (int64_t first = 0; first < segments->count; first += piece) {
        const tt_arrays slice =
            tt_arrays_slice(segments, first, tt_min(piece, segments->count - first));
        TT_TRY(tt::sort_and_run(launch, slice, first, error));
    }
    return TT_OK;
}
