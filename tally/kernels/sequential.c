/* The reference that every other kernel is checked against. */
#include "tally/kernels/kernel.h"
#include "tally/kernels/score_segment.h"

TT_INLINE void score_all(const tt_job *job, const tt_arrays *segments, unsigned features)
{
    tt_counters counters = {0};
    for (int64_t index = 0; index < segments->count; index++) {
        tt_score_segment(job, tt_segment_in(segments, index), &counters, features);
    }
    tt_report_counters(job, &counters);
}

#ifdef __x86_64__
/* The curved cursors are full of fma, which is otherwise a call. The bits are the same. */
__attribute__((target("fma"))) static void score_curved_with_fma(tt_job job,
                                                                 const tt_arrays *segments)
{
    score_all(&job, segments, TT_FOR_CURVED | TT_FOR_ANY_SUMS);
}
#endif

/* Apart, as its calls would keep the job out of registers for the other meshes too. */
__attribute__((noinline)) static void score_tetrahedra(const tt_job *job, const tt_arrays *segments)
{
    score_all(job, segments, TT_FOR_TETRAHEDRA | TT_FOR_ANY_SUMS);
}

tt_status tt_score_sequential(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    (void)error;
    /* A local copy, which the compiler knows that no score overwrites. */
    const tt_job job = call->job;
    const unsigned features = tt_features_of(&job);
    if (features == 0) {
        score_all(&job, segments, 0);
    } else if (job.grid.kind == TT_TETRAHEDRAL) {
        score_tetrahedra(&call->job, segments);
#ifdef __x86_64__
    } else if ((features & TT_FOR_CURVED) && __builtin_cpu_supports("fma")) {
        score_curved_with_fma(job, segments);
#endif
    } else if (features & TT_FOR_CURVED) {
        score_all(&job, segments, TT_FOR_CURVED | TT_FOR_ANY_SUMS);
    } else {
        score_all(&job, segments, TT_FOR_ANY_SUMS);
    }
    return TT_OK;
}
