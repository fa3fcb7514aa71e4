/* The baseline of GPU transport codes: a thread per segment, a global atomic add per crossing. */
#include "tally/kernels/score_segment.h"
#include "tally/kernels/warp.cuh"

template <unsigned FEATURES>
static __global__ void score_segments(const __grid_constant__ tt_job job,
                                      const __grid_constant__ tt_arrays segments)
{
    tt_counters counters = {};
    for (int64_t index = tt_thread_index(); index < segments.count; index += tt_thread_count()) {
        const tt_segment segment = tt_segment_in(&segments, index);
        if (tt_check_segment(&job, &segment, index)) {
            tt_score_segment(&job, segment, &counters, FEATURES | TT_FOR_SHARED);
        }
    }
    tt::report_counters(job, counters);
}

tt_status tt_score_track_naive(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    const unsigned features = tt_features_of(&call->job);
    constexpr unsigned DENSE = TT_FOR_GROUPS | TT_FOR_RESPONSES;
    /* Dense sums are compiled apart, as a code that had only those would have them. */
    auto *kernel = features == 0 && call->job.layout.brick_bits == 0 ? score_segments<TT_FOR_ROWS>
                   : (features & ~DENSE) == 0                        ? score_segments<DENSE>
                   : (features & ~DENSE) == TT_FOR_CURVED ? score_segments<TT_FOR_CURVED | DENSE>
                   : features & TT_FOR_CURVED ? score_segments<TT_FOR_CURVED | TT_FOR_ANY_SUMS>
                                              : score_segments<TT_FOR_ANY_SUMS>;
    if (call->job.grid.kind == TT_TETRAHEDRAL) {
        kernel = (features & ~DENSE) == TT_FOR_CURVED
                     ? score_segments<TT_FOR_TETRAHEDRA | DENSE>
                     : score_segments<TT_FOR_TETRAHEDRA | TT_FOR_ANY_SUMS>;
    }
    return tt_launch(kernel, {segments->count}, call->stream, error, call->job, *segments);
}
