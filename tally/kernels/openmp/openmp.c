/* The shared traversal on CPU threads. */
#include "tally/kernels/kernel.h"
#include "tally/kernels/score_segment.h"

tt_status tt_score_openmp(const tt_call *call, const tt_segments *segments, tt_error *error)
{
    (void)error;
    const tt_job *job = &call->job;
    const unsigned features = TT_FOR_SHARED | TT_FOR_ANY_SUMS | tt_features_of(job);
#pragma omp parallel if (segments->count > 1024)
    {
        tt_counters counters = {0};
#pragma omp for schedule(dynamic, 256)
        for (int64_t index = 0; index < segments->count; index++) {
            tt_score_segment(job, tt_segment_at(segments, index), &counters, features);
        }
        tt_report_counters(job, &counters);
    }
    return TT_OK;
}
