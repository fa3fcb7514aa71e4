/* cuda-track with time or material bins, where their pieces would need no sorting. */
#include "tally/kernels/track/bucket_sort.cuh"
#include "tally/kernels/track/launch.cuh"
#include "tally/kernels/track/sifted_source.cuh"

namespace tt
{
namespace
{

/* A lane cuts its segment one piece at a time, so a long one would hold the launch up. */
constexpr int MOST_TIME_BINS = 256;

/* Waits for the survey. */
tt_status is_spread_out(const track_launch &launch, bool *spread_out, tt_error *error)
{
    concentration found = {};
    if (launch.map != nullptr) {
        TT_TRY(tt_device_copy(&found, static_cast<const concentration *>(launch.map), sizeof found,
                              launch.call.stream, error));
    }
    *spread_out = !is_concentrated(found, true);
    return TT_OK;
}

} // namespace
} // namespace tt

tt_status tt_sift_track(const tt_call *call, const tt_arrays *segments, bool *taken,
                        tt_error *error)
{
    *taken = false;
    const tt_job &job = call->job;
    tt::track_launch launch = {*call};
    /* With the cache that stored pieces would have, since a survey is for one size. */
    TT_TRY(launch.prepare(tt::DENSE, tt::stored_source::MOST_THREADS, error));
    launch.block.threads = std::min(launch.block.threads, tt::sifted_source::MOST_THREADS);
    const tt::block_shape &block = launch.block;
    if (block.sieve.bytes == 0 || call->sieve->time_bins > tt::MOST_TIME_BINS ||
        (job.responses.count > 0 && block.responses.bytes == 0)) {
        return TT_OK;
    }
    const tt::sifted_source source = {{*segments}, *call->sieve, block.sieve, block.responses};
    TT_TRY(launch.find_hot_spots(source, segments->count, error));
    bool sorts = tt::sorting_may_pay(*call, segments->count);
    TT_TRY(sorts ? tt::is_spread_out(launch, &sorts, error) : TT_OK);
    if (sorts) {
        call->survey_age->segments_since -= segments->count; /* their pieces will be counted */
        return TT_OK;
    }
    *taken = true;
    return job.responses.count > 0
               ? launch.run_carried<tt::DENSE>(source, segments->count, error)
               : launch.run_carried<tt::FILTERED>(source, segments->count, error);
}
