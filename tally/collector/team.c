#include "tally/collector/team.h"

#include "core/error.h"
#include "tally/collector/backlog.h"
#include "tally/deliver.h"
#include "tally/kernels/openmp/worker.h"
#include "tally/planned.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Without backlogs, the last scores of fewer members are added sooner than threads start. */
enum { PARALLEL_MEMBERS = 16 };

/* The team works in rounds, within which its size and the place of the sums are fixed. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps written lines apart */
struct tt_team {
    /* Members share it while they score. A round starts and ends with it held alone. */
    _Alignas(2 * TT_CACHE_LINE) pthread_rwlock_t round;
    _Atomic int64_t segments; /* that members have brought to this round */
    tt_loans loans;
    _Alignas(2 * TT_CACHE_LINE) tt_tally *tally;
    int64_t spare_bytes, longest_round;
    int members;
    bool started, exchanging, backlogged;
    int64_t limit;                      /* of this round's segments */
    int64_t this_batch, previous_batch; /* segments in the ended rounds of each */
    tt_job job;
    tt_job placed; /* the same, for scores whose places have been found */
    tt_bundle_function *body;
    tt_exchange exchange;
    tt_block routes, desks, parcels, backlogs;
};

/* What a member works with. */
typedef struct desk {
    tt_worker worker;
    int last_loan; /* whose sums may still be in its cache */
} desk;

bool tt_team_suits(const tt_tally *tally)
{
    const tt_kernel *fixed = tally->choice.fixed;
    return fixed == NULL || fixed->score == tt_score_openmp;
}

tt_status tt_team_create(tt_tally *tally, int64_t spare_bytes, int64_t longest_round,
                         tt_team **team, tt_error *error)
{
    *team = aligned_alloc(_Alignof(tt_team), sizeof **team);
    if (*team == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    **team = (tt_team){.round = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                       .tally = tally,
                       .spare_bytes = spare_bytes,
                       .longest_round = longest_round};
    return TT_OK;
}

void tt_team_destroy(tt_team *team)
{
    if (team == NULL) {
        return;
    }
    tt_block_free(&team->routes);
    tt_block_free(&team->desks);
    tt_block_free(&team->loans.block);
    tt_block_free(&team->parcels);
    tt_block_free(&team->backlogs);
    pthread_rwlock_destroy(&team->round);
    free(team);
}

/* Counts the frames that a round has claimed of a sparse pool, which grows if it was too small. */
static tt_status settle(tt_team *team, tt_error *error)
{
    bool grown = false;
    return tt_store_settle(&team->tally->batches.store, &grown, error);
}

static tt_status ready_tally(tt_team *team, tt_error *error)
{
    tt_tally *tally = team->tally;
    tt_batches *batches = &tally->batches;
    const tt_kernel *kernel = tt_kernel_named("openmp");
    TT_TRY(settle(team, error));
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    TT_TRY(tt_ready_workspace(&tally->workspaces, kernel, &tally->bins, error));
    TT_TRY(tt_store_move(&batches->store, TT_HOST, error));
    if (team->this_batch == 0) { /* later, a member may be waiting to score for new frames */
        TT_TRY(tt_choose_storage(tally, 0, error));
    }
    TT_TRY(tt_make_headroom(batches, 2 * team->longest_round, error));
    batches->additions -= 2 * team->longest_round; /* those that come are counted at its end */
    TT_TRY(tt_store_prepare(&batches->store, TT_OPEN_SUM, error));
    tally->choice.last = kernel;
    team->job = tt_job_for(&tally->workspaces.host, &batches->store);
    return TT_OK;
}

static tt_backlog *backlog_of(const tt_team *team, int member)
{
    return (tt_backlog *)team->backlogs.data + member;
}

static tt_status open_backlogs(tt_team *team, tt_error *error)
{
    TT_TRY(tt_block_reserve(&team->backlogs, team->members * sizeof(tt_backlog), NULL, error));
    for (int member = 0; member < team->members; member++) {
        backlog_of(team, member)->loans = &team->loans;
        backlog_of(team, member)->exchange = &team->exchange;
    }
    return TT_OK;
}

/* A round takes no more spares than this batch so far, or the one before it, pays for merging. If
 * that holds it back, it ends when the batch has grown to twice that size. */
static tt_status share_sums(tt_team *team, tt_error *error)
{
    const tt_sums *real = &team->job.sums;
    const unsigned disabled = team->tally->tuning.disabled;
    int spares = (int)tt_min(tt_spares_within(real, team->spare_bytes), team->members - 1);
    const int64_t price = tt_price_of_a_spare(real);
    const int64_t batch = tt_max(team->this_batch, team->previous_batch);
    team->limit = team->longest_round;
    if (batch < spares * price) {
        team->limit = tt_min(team->limit, tt_max(2 * batch, price) - team->this_batch);
        spares = (int)(batch / price);
    }
    team->exchanging = team->members > 1 + spares;
    team->backlogged = team->exchanging && spares > 0;
    TT_TRY(tt_loans_open(&team->loans, real, !team->exchanging, spares, error));
    TT_TRY(team->backlogged ? open_backlogs(team, error) : TT_OK);
    /* Each member claims its own frames, while it still has the segments to score again. */
    team->placed = team->job;
    team->placed.pages = (tt_pages){0};
    team->exchange = (tt_exchange){
        .job = &team->placed, .prefetch = !(disabled & TT_PREFETCH), .threads = team->members};
    return team->exchanging ? tt_exchange_open(&team->exchange, &team->parcels, error) : TT_OK;
}

static tt_status start_round(tt_team *team, tt_error *error)
{
    TT_TRY(ready_tally(team, error));
    if (team->job.grid.kind == TT_CARTESIAN) {
        TT_TRY(tt_routes_build(&team->job, &team->routes, error));
    }
    TT_TRY(tt_block_reserve(&team->desks, team->members * sizeof(desk), NULL, error));
    TT_TRY(share_sums(team, error));
    team->body = tt_widest_body(team->tally->tuning.disabled);
    team->segments = 0;
    team->started = true;
    return TT_OK;
}

static void end_round(tt_team *team)
{
    if (!team->started) {
        return;
    }
    if (team->exchanging) {
#pragma omp parallel if (team->backlogged || team->members >= PARALLEL_MEMBERS)
        {
#pragma omp for schedule(static, 1)
            for (int member = 0; member < (team->backlogged ? team->members : 0); member++) {
                tt_backlog_close(backlog_of(team, member), member);
            }
            tt_exchange_close(&team->exchange);
        }
    }
    tt_loans_close(&team->loans);
    tt_tally *tally = team->tally;
    team->this_batch += team->segments;
    tally->batches.additions += tally->options.exact ? team->segments : 0;
    tally->batches.revision++;
    tally->workspaces.host.unreported = true;
    team->started = false;
}

tt_status tt_team_finish(tt_team *team, tt_error *error)
{
    pthread_rwlock_wrlock(&team->round);
    end_round(team);
    team->previous_batch = team->this_batch;
    team->this_batch = 0;
    const tt_status status = tt_lose_batch_on(settle(team, error), &team->tally->batches);
    pthread_rwlock_unlock(&team->round);
    return status;
}

void tt_team_resize(tt_team *team, int members)
{
    pthread_rwlock_wrlock(&team->round);
    end_round(team);
    team->members = members;
    pthread_rwlock_unlock(&team->round);
}

/* In a round: whether a page has been refused a frame. */
static bool has_overflowed(const tt_team *team)
{
    const tt_pages *pages = &team->job.pages;
    tt_fence();
    return pages->table != NULL && (int64_t)tt_atomic_load(pages->claims) > pages->capacity;
}

/* Unless another member has just done so. */
static tt_status renew_round(tt_team *team, tt_error *error)
{
    tt_status status = TT_OK;
    pthread_rwlock_wrlock(&team->round);
    if (!team->started || team->segments >= team->limit || has_overflowed(team)) {
        end_round(team);
        status = tt_lose_batch_on(start_round(team, error), &team->tally->batches);
    }
    pthread_rwlock_unlock(&team->round);
    return status;
}

/* Frames before `first_frame` have had these segments' scores, and the counts have too. */
static void score(tt_team *team, int member, const tt_arrays *segments, int64_t first_frame)
{
    desk *own = (desk *)team->desks.data + member;
    tt_worker *worker = &own->worker;
    const int loan = team->exchanging ? -1 : tt_borrow(&team->loans, own->last_loan);
    TT_ASSERT(loan >= 0 || team->exchanging);
    tt_start_worker(worker, &team->job, team->routes.data, loan < 0 ? &team->exchange : NULL,
                    member, team->exchange.prefetch);
    worker->job.pages.first_frame = first_frame;
    if (team->backlogged) {
        worker->divert = tt_backlog_take;
        worker->diversion = backlog_of(team, member);
    } else if (loan > 0) {
        worker->job.sums = tt_copy_of(&team->loans.copies, loan);
        worker->paths |= TT_PRIVATE_SUMS;
    }
    for (int64_t first = 0; first < segments->count; first += TT_BUNDLE_SEGMENTS) {
        worker->segments =
            tt_arrays_slice(segments, first, tt_min(segments->count - first, TT_BUNDLE_SEGMENTS));
        team->body(worker);
    }
    if (first_frame > 0) {
        worker->counters = (tt_counters){0};
        worker->paths |= TT_REPEATED_PASS;
    }
    tt_finish_worker(worker);
    if (loan >= 0) {
        tt_give_back(&team->loans, loan);
        own->last_loan = loan;
    }
    if (team->backlogged) {
        tt_exchange_send(&team->exchange, member, NULL, 0); /* adds what has come for it */
    }
}

/* The call that reaches the limit is the round's last, so it may pass it by its own segments. */
static bool admit(tt_team *team, int64_t count)
{
    for (int64_t before = team->segments; team->started && before < team->limit;) {
        if (atomic_compare_exchange_weak(&team->segments, &before, before + count)) {
            return true;
        }
    }
    return false;
}

tt_status tt_team_score(tt_team *team, int member, const tt_arrays *segments, tt_error *error)
{
    TT_ASSERT(segments->count <= team->longest_round);
    for (int64_t first_frame = 0;;) {
        bool done = false;
        pthread_rwlock_rdlock(&team->round);
        if (admit(team, first_frame == 0 ? segments->count : 0)) {
            score(team, member, segments, first_frame);
            done = !has_overflowed(team);
            first_frame = team->job.pages.capacity;
        }
        pthread_rwlock_unlock(&team->round);
        if (done) {
            return TT_OK;
        }
        TT_TRY(renew_round(team, error));
    }
}
