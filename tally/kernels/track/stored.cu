/* cuda-track: survey the segments, sort them if the sums are far larger than L2, and score. */
#include "tally/kernels/track/launch.cuh"
#include "tally/kernels/track/region_sort.cuh"

namespace
{

tt_status should_sort(const tt::track_launch &launch, int64_t segments, bool *sorts,
                      tt_error *error)
{
    const tt_call &call = launch.call;
    TT_TRY(tt::sorting_may_pay(call.job, segments, sorts, error));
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

} // namespace

tt_status tt_score_track(const tt_call *call, const tt_segments *segments, tt_error *error)
{
    tt::track_launch launch = {*call};
    TT_TRY(launch.prepare(error));
    tt::stored_source source = {*segments};
    TT_TRY(launch.find_hot_spots(source, segments->count, error));
    bool sorts = false;
    TT_TRY(should_sort(launch, segments->count, &sorts, error));
    if (sorts) {
        /* With no memory for the list, the segments are scored in the order they have. */
        tt::sort_by_region(*call, *segments, &call->scratch[tt::SORT_SCRATCH], &source.order,
                           nullptr);
    }
    return launch.run(source, segments->count, error);
}
