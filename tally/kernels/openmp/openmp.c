/* The tuned CPU kernel. Why it is fast:
 *
 * - The reference spends most of its time on mispredicted branches: which axis comes next, and
 *   where a segment ends. Here each vector lane follows a segment, without branches, and segments
 *   are sorted by their number of crossings so that the lanes finish together (body.h).
 * - Scores are listed before they are added, so their sums can be prefetched (scores.h).
 * - No addition is atomic. Threads have private sums where those are small and the call is large
 *   (copies.h); otherwise each score goes to the thread that owns its address (exchange.h). */
#include "core/error.h"
#include "tally/kernels/kernel.h"
#include "tally/kernels/openmp/copies.h"
#include "tally/kernels/openmp/worker.h"
#include "tally/kernels/work.h"

#include <omp.h>

enum { ROUTES_BLOCK, WORKERS_BLOCK, COPIES_BLOCK, EXCHANGE_BLOCK };
enum {
    /* Fewer segments than this would leave most lanes empty. */
    LEAST_SEGMENTS = 32,
    /* Work is counted in scores, and a segment's set-up as this many. */
    SEGMENT_WORK = 4,
    LEAST_THREAD_WORK = 1 << 14,
    LEAST_BUNDLES_PER_THREAD = 4
};

typedef struct team {
    /* Segments that threads have taken. Its cache line holds only what they read at that time. */
    _Alignas(TT_CACHE_LINE) uint64_t claimed;
    int64_t bundle_segments;
    const tt_arrays *segments;
    tt_bundle_function *body;
    const tt_call *call;
    int threads;
    tt_copies copies;     /* in use if it has threads */
    tt_exchange exchange; /* likewise */
} team;

tt_bundle_function *tt_widest_body(unsigned disabled)
{
    if (disabled & TT_VECTORS) {
        return tt_score_bundle_scalar;
    }
#ifdef __x86_64__
    if (!(disabled & TT_AVX512) && __builtin_cpu_supports("avx512dq")) {
        return tt_score_bundle_avx512;
    }
    if (!(disabled & TT_AVX2) && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return tt_score_bundle_avx2;
    }
#endif
    return tt_score_bundle_portable;
}

static int threads_for(double work)
{
    const bool may_fork = omp_get_active_level() < omp_get_max_active_levels();
    return may_fork ? (int)fmax(1, fmin(work / LEAST_THREAD_WORK, omp_get_max_threads())) : 1;
}

/* Chooses the number of threads and how they share the sums, and finds their memory. */
static tt_status organise(team *all, tt_error *error)
{
    const tt_call *call = all->call;
    const tt_job *job = &call->job;
    const double segments = (double)all->segments->count;
    const double scores =
        segments * tt_crossings_per_segment(&job->grid, all->segments) * job->layout.columns;
    const int threads = threads_for((scores + segments * SEGMENT_WORK) *
                                    (job->grid.kind != TT_CARTESIAN ? TT_CURVED_COST : 1));
    const int64_t bundles = threads > 1 ? threads * LEAST_BUNDLES_PER_THREAD : 1;
    all->threads = threads;
    all->bundle_segments =
        tt_min(tt_divide_up(all->segments->count, bundles * TT_LINE_WORDS) * TT_LINE_WORDS,
               TT_BUNDLE_SEGMENTS);
    if (job->grid.kind == TT_CARTESIAN) {
        TT_TRY(tt_routes_build(job, &call->scratch[ROUTES_BLOCK], error));
    }
    TT_TRY(
        tt_block_reserve(&call->scratch[WORKERS_BLOCK], threads * sizeof(tt_worker), NULL, error));
    if (threads == 1) {
        return TT_OK;
    }
    if (!(call->disabled & TT_PRIVATE_SUMS) && tt_copies_pay(job, scores / threads)) {
        all->copies = (tt_copies){.real = job->sums, .threads = threads};
        return tt_copies_open(&all->copies, &call->scratch[COPIES_BLOCK], error);
    }
    all->exchange =
        (tt_exchange){.job = job, .prefetch = !(call->disabled & TT_PREFETCH), .threads = threads};
    return tt_exchange_open(&all->exchange, &call->scratch[EXCHANGE_BLOCK], error);
}

/* Empty once all are taken. */
static tt_arrays claim_bundle(team *all)
{
    const int64_t count = all->segments->count;
    const int64_t first =
        tt_min((int64_t)tt_atomic_add(&all->claimed, all->bundle_segments), count);
    return tt_arrays_slice(all->segments, first, tt_min(all->bundle_segments, count - first));
}

static void work(team *all, int thread)
{
    const tt_call *call = all->call;
    tt_worker *worker = (tt_worker *)call->scratch[WORKERS_BLOCK].data + thread;
    tt_start_worker(worker, &call->job, call->scratch[ROUTES_BLOCK].data,
                    all->exchange.threads > 0 ? &all->exchange : NULL, thread,
                    !(call->disabled & TT_PREFETCH));
    if (all->copies.threads > 0) {
        worker->job.sums = tt_copy_of(&all->copies, thread);
        worker->paths |= TT_PRIVATE_SUMS;
    }
    for (tt_arrays segments = claim_bundle(all); segments.count > 0;) {
        worker->segments = segments;
        segments = claim_bundle(all);
        worker->upcoming = worker->prefetch ? segments : (tt_arrays){0};
        all->body(worker);
    }
    tt_finish_worker(worker);
}

tt_status tt_score_openmp(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    if (segments->count < LEAST_SEGMENTS) {
        return tt_score_sequential(call, segments, error);
    }
    team all = {.call = call, .segments = segments, .body = tt_widest_body(call->disabled)};
    TT_TRY(organise(&all, error));
    if (all.threads == 1) {
        work(&all, 0);
        return TT_OK;
    }
    /* Spare threads idle: asking OpenMP for fewer would end them, only to start them again. */
#pragma omp parallel
    if (omp_get_thread_num() < all.threads) {
        work(&all, omp_get_thread_num());
    }
    TT_TRY(tt_profile_lap(call->profile, "score", error));
#pragma omp parallel
    if (all.copies.threads > 0) {
        tt_copies_merge(&all.copies);
    } else {
        tt_exchange_close(&all.exchange);
    }
    return tt_profile_lap(call->profile, "merge threads", error);
}
