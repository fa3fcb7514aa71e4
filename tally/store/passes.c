#include "tally/store/passes.h"

#include "tally/store/owners.h"

/* Fewer steps than this are done sooner than threads start. */
enum { PARALLEL_STEPS = 1 << 15 };

tt_status tt_run_pass(const tt_pass *pass, tt_memory memory, void *stream, tt_error *error)
{
    if (memory == TT_DEVICE) {
        return tt_queue_pass(pass, stream, error);
    }
    if (pass->kind == TT_PASS_FOLD_COPIES || pass->kind == TT_PASS_DIAGNOSE) {
        return tt_run_by_owners(pass, pass->count >= PARALLEL_STEPS, error);
    }
    const tt_pass own = *pass;
#pragma omp parallel for firstprivate(own)                                                         \
    schedule(static, PARALLEL_STEPS / 2) if (pass->count >= PARALLEL_STEPS)
    for (int64_t n = 0; n < pass->count; n++) {
        tt_pass_step(&own, own.kind, n);
    }
    return TT_OK;
}
