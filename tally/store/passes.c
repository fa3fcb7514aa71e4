#include "tally/store/passes.h"

#include "tally/store/owners.h"
#include "tally/store/plain_fold.h"

/* Fewer steps than this are done sooner than threads start. */
enum { PARALLEL_STEPS = 1 << 15, STEPS_AT_ONCE = 1 << 12 };

static void fold_pages(const tt_pass *pass)
{
#pragma omp parallel for schedule(static, 64) if (pass->count >= PARALLEL_STEPS)
    for (int64_t first = 0; first < pass->count; first += TT_PAGE_WORDS) {
        const bool is_done = tt_fold_page(pass, first);
        for (int n = 0; !is_done && n < TT_PAGE_WORDS; n++) {
            tt_pass_step(pass, TT_PASS_FOLD, first + n);
        }
    }
}

tt_status tt_run_pass(const tt_pass *pass, tt_memory memory, void *stream, tt_error *error)
{
    if (memory == TT_DEVICE) {
        return tt_queue_pass(pass, stream, error);
    }
    if (pass->kind == TT_PASS_FOLD_COPIES || pass->kind == TT_PASS_DIAGNOSE) {
        return tt_run_by_owners(pass, pass->count >= PARALLEL_STEPS, error);
    }
    if (tt_is_plain_fold(pass)) {
        fold_pages(pass);
        return TT_OK;
    }
    const tt_pass own = *pass;
#pragma omp parallel for firstprivate(own)                                                         \
    schedule(static, STEPS_AT_ONCE) if (pass->count >= PARALLEL_STEPS)
    for (int64_t n = 0; n < pass->count; n++) {
        tt_pass_step(&own, own.kind, n);
    }
    return TT_OK;
}
