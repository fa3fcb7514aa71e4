/* cuda-track: survey the segments, sort them if the sums are far larger than L2, and score. */
#include "tally/kernels/track/launch.cuh"
#include "tally/kernels/track/region_sort.cuh"

namespace
{

/* Bounds the sorted copy, at about 4 GB. */
constexpr int64_t MOST_SORTED_SEGMENTS = 1 << 26;

tt_status should_sort(const tt::track_launch &launch, int64_t segments, bool *sorts,
                      tt_error *error)
{
    const tt_call &call = launch.call;
    TT_TRY(tt::sorting_may_pay(call.job, tt_min(segments, MOST_SORTED_SEGMENTS), sorts, error));
    *sorts = *sorts && !(call.disabled & TT_REGION_SORT);
    if (*sorts && launch.plan != nullptr) {
        /* Tracks that keep to a hot spot use little of the mesh, however large it is. */
        bool concentrated = false;
        TT_TRY(tt_device_copy(&concentrated, &launch.plan->in_use, sizeof concentrated, call.stream,
                              error));
        *sorts = !concentrated;
    }
    return TT_OK;
}

tt_status sort_and_score(const tt::track_launch &launch, tt_job job, tt_segments segments,
                         tt_error *error)
{
    const tt_call &call = launch.call;
    /* With no memory for the copy, the segments are scored as they are. */
    if (tt::sort_by_region(call, job, segments, &call.scratch[tt::SORTED_SCRATCH],
                           &call.scratch[tt::REGION_SCRATCH], &segments, nullptr) == TT_OK) {
        job.first_label += segments.count; /* the lowest label wins, so the sort's report stands */
    }
    TT_TRY(launch.run(job, tt::stored_source{segments, {}}, segments.count, error));
    return tt_profile_lap(call.profile, "score", error);
}

} // namespace

tt_status tt_score_track(const tt_call *call, const tt_segments *segments, tt_error *error)
{
    tt::track_launch launch = {*call};
    TT_TRY(launch.prepare(error));
    const tt::stored_source source = {*segments, {}};
    TT_TRY(launch.find_hot_spots(source, segments->count, error));
    bool sorts = false;
    TT_TRY(should_sort(launch, segments->count, &sorts, error));
    if (!sorts) {
        return launch.run(call->job, source, segments->count, error);
    }
    const int64_t size =
        tt_divide_up(segments->count, tt_divide_up(segments->count, MOST_SORTED_SEGMENTS));
    for (int64_t first = 0; first < segments->count; first += size) {
        tt_job job = call->job;
        job.first_label += first;
        TT_TRY(sort_and_score(
            launch, job, tt_segments_slice(segments, first, tt_min(size, segments->count - first)),
            error));
    }
    return TT_OK;
}
