#include "tally/collector/team.h"

#include "core/error.h"
#include "tally/deliver.h"
#include "tally/kernels/openmp/worker.h"
#include "tally/planned.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The last parcels of fewer members than this are added sooner than threads start. */
enum { PARALLEL_MEMBERS = 16 };

/* The team works in rounds, within which its size and the place of the sums are fixed. */
struct tt_team {
    /* Members share it while they score. A round starts and ends with it held alone. */
    _Alignas(2 * TT_CACHE_LINE) pthread_rwlock_t round;
    _Atomic int64_t segments; /* of this round */
    _Alignas(2 * TT_CACHE_LINE) tt_tally *tally;
    int64_t round_segments;
    int members;
    bool started;
    tt_job job;
    tt_bundle_function *body;
    tt_exchange exchange; /* unused by a lone member */
    tt_block routes, workers, parcels;
};

bool tt_team_suits(const tt_tally *tally)
{
    const tt_pool *pool = &tally->batches.store.pool;
    const tt_kernel *fixed = tally->choice.fixed;
    /* A sparse pool that overflows needs the segments again, which a team no longer has. */
    return (fixed == NULL || fixed->score == tt_score_openmp) && pool->memory == TT_HOST &&
           !pool->sparse;
}

tt_status tt_team_create(tt_tally *tally, int64_t round_segments, tt_team **team, tt_error *error)
{
    *team = aligned_alloc(_Alignof(tt_team), sizeof **team);
    if (*team == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    **team = (tt_team){.round = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                       .tally = tally,
                       .round_segments = round_segments};
    return TT_OK;
}

void tt_team_destroy(tt_team *team)
{
    if (team == NULL) {
        return;
    }
    tt_block_free(&team->routes);
    tt_block_free(&team->workers);
    tt_block_free(&team->parcels);
    pthread_rwlock_destroy(&team->round);
    free(team);
}

static tt_worker *worker_of(const tt_team *team, int member)
{
    return (tt_worker *)team->workers.data + member;
}

static tt_status ready_tally(tt_team *team, tt_error *error)
{
    tt_tally *tally = team->tally;
    tt_batches *batches = &tally->batches;
    const tt_kernel *kernel = tt_kernel_named("openmp");
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    TT_TRY(tt_ready_workspace(&tally->workspaces, kernel, &tally->bins, error));
    TT_TRY(tt_store_move(&batches->store, TT_HOST, error));
    TT_TRY(tt_make_headroom(batches, team->round_segments, error));
    batches->additions -= team->round_segments; /* those that come are counted at the end */
    TT_TRY(tt_store_prepare(&batches->store, TT_OPEN_SUM, error));
    tally->choice.last = kernel;
    team->job = tt_job_for(&tally->workspaces.host, &batches->store);
    return TT_OK;
}

static tt_status start_round(tt_team *team, tt_error *error)
{
    TT_TRY(ready_tally(team, error));
    const unsigned disabled = team->tally->tuning.disabled;
    const bool prefetch = !(disabled & TT_PREFETCH);
    if (team->job.grid.kind == TT_CARTESIAN) {
        TT_TRY(tt_routes_build(&team->job, &team->routes, error));
    }
    TT_TRY(tt_block_reserve(&team->workers, team->members * sizeof(tt_worker), NULL, error));
    if (team->members > 1) {
        team->exchange =
            (tt_exchange){.job = &team->job, .prefetch = prefetch, .threads = team->members};
        TT_TRY(tt_exchange_open(&team->exchange, &team->parcels, error));
    }
    for (int member = 0; member < team->members; member++) {
        tt_start_worker(worker_of(team, member), &team->job, team->routes.data,
                        team->members > 1 ? &team->exchange : NULL, member, prefetch);
    }
    team->body = tt_widest_body(disabled);
    team->segments = 0;
    team->started = true;
    return TT_OK;
}

static void end_round(tt_team *team)
{
    if (!team->started) {
        return;
    }
    tt_tally *tally = team->tally;
    for (int member = 0; member < team->members; member++) {
        tt_worker *worker = worker_of(team, member);
        tally->batches.additions += tally->options.exact ? (int64_t)worker->counters.segments : 0;
        tt_finish_worker(worker);
    }
    if (team->members > 1) {
#pragma omp parallel if (team->members >= PARALLEL_MEMBERS)
        tt_exchange_close(&team->exchange);
    }
    tally->workspaces.host.unreported = true;
    tally->batches.revision++;
    team->started = false;
}

void tt_team_finish(tt_team *team)
{
    pthread_rwlock_wrlock(&team->round);
    end_round(team);
    pthread_rwlock_unlock(&team->round);
}

void tt_team_resize(tt_team *team, int members)
{
    pthread_rwlock_wrlock(&team->round);
    end_round(team);
    team->members = members;
    pthread_rwlock_unlock(&team->round);
}

/* Unless another member has just done so. */
static tt_status renew_round(tt_team *team, tt_error *error)
{
    tt_status status = TT_OK;
    pthread_rwlock_wrlock(&team->round);
    if (!team->started || team->segments > team->round_segments) {
        end_round(team);
        status = tt_lose_batch_on(start_round(team, error), &team->tally->batches);
    }
    pthread_rwlock_unlock(&team->round);
    return status;
}

static bool score_in_round(tt_team *team, int member, const tt_segments *segments)
{
    const int64_t count = segments->count;
    if (!team->started || atomic_fetch_add(&team->segments, count) + count > team->round_segments) {
        return false;
    }
    tt_worker *worker = worker_of(team, member);
    for (int64_t first = 0; first < count; first += TT_BUNDLE_SEGMENTS) {
        worker->segments =
            tt_segments_slice(segments, first, tt_min(count - first, TT_BUNDLE_SEGMENTS));
        team->body(worker);
    }
    return true;
}

tt_status tt_team_score(tt_team *team, int member, const tt_segments *segments, tt_error *error)
{
    TT_ASSERT(segments->count <= team->round_segments);
    for (;;) {
        pthread_rwlock_rdlock(&team->round);
        const bool scored = score_in_round(team, member, segments);
        pthread_rwlock_unlock(&team->round);
        if (scored) {
            return TT_OK;
        }
        TT_TRY(renew_round(team, error));
    }
}
