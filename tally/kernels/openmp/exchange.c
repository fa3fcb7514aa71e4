#include "tally/kernels/openmp/exchange.h"

#include "core/error.h"

#include <omp.h>
#include <stdatomic.h>

/* A thread fills this many parcels for a region in turn, which gives the owner time to add them. */
enum { TURNS = 4, SHARE_BITS = 4 };

typedef struct tt_parcel {
    tt_scores scores;
    struct tt_parcel *next;
    atomic_bool posted;
} tt_parcel;

typedef struct tt_mailbox {
    _Alignas(2 * TT_CACHE_LINE) _Atomic(tt_parcel *) first;
    omp_lock_t adding;
} tt_mailbox;

/* By region: the parcel that is being filled. */
typedef struct tt_outbox {
    _Alignas(2 * TT_CACHE_LINE) tt_parcel *parcel[TT_MAX_REGIONS];
    int count[TT_MAX_REGIONS];
    int turn[TT_MAX_REGIONS];
} tt_outbox;

static tt_parcel *parcel_of(const tt_exchange *exchange, int thread, int turn, int region)
{
    return &exchange->parcels[(thread * TURNS + turn) * exchange->regions + region];
}

tt_status tt_exchange_open(tt_exchange *exchange, tt_block *block, tt_error *error)
{
    const int threads = exchange->threads;
    const int regions = (int)tt_min(threads, TT_MAX_REGIONS);
    const size_t thread_bytes = sizeof(tt_outbox) + TURNS * regions * sizeof(tt_parcel);
    TT_TRY(tt_block_reserve(block, regions * sizeof(tt_mailbox) + threads * thread_bytes, NULL,
                            error));
    exchange->regions = regions;
    exchange->mailboxes = block->data;
    exchange->outboxes = (tt_outbox *)(exchange->mailboxes + regions);
    exchange->parcels = (tt_parcel *)(exchange->outboxes + threads);
    for (int region = 0; region < regions; region++) {
        atomic_init(&exchange->mailboxes[region].first, NULL);
        omp_init_lock(&exchange->mailboxes[region].adding);
    }
    for (int thread = 0; thread < threads; thread++) {
        tt_outbox *outbox = &exchange->outboxes[thread];
        for (int region = 0; region < regions; region++) {
            outbox->parcel[region] = parcel_of(exchange, thread, 0, region);
            outbox->count[region] = outbox->turn[region] = 0;
        }
    }
    return TT_OK;
}

/* A hash, so that the lines of a hot spot go to many owners. */
static int region_of(int64_t address, int regions)
{
    const uint64_t hash = (uint32_t)(address >> SHARE_BITS) * UINT32_C(0x9E3779B9);
    return (int)(hash * (uint64_t)regions >> 32);
}

static void add_parcel(const tt_exchange *exchange, tt_parcel *parcel, int count)
{
    for (int n = 0; exchange->prefetch && n < count; n += TT_LINE_WORDS) {
        __builtin_prefetch(&parcel->scores.address[n]);
        __builtin_prefetch(&parcel->scores.product[n]);
    }
    tt_add_scores(exchange->job, &parcel->scores, count, exchange->prefetch);
}

/* The caller holds the mailbox's lock. */
static void empty_mailbox(const tt_exchange *exchange, tt_mailbox *mailbox)
{
    tt_parcel *parcel = atomic_exchange(&mailbox->first, NULL);
    while (parcel != NULL) {
        tt_parcel *next = parcel->next;
        add_parcel(exchange, parcel, TT_LIST_SCORES);
        atomic_store_explicit(&parcel->posted, false, memory_order_release);
        parcel = next;
    }
}

/* Posts a full parcel, and puts an empty one in its place. */
static void post(const tt_exchange *exchange, int thread, int region)
{
    tt_outbox *outbox = &exchange->outboxes[thread];
    tt_mailbox *mailbox = &exchange->mailboxes[region];
    tt_parcel *full = outbox->parcel[region];
    atomic_store_explicit(&full->posted, true, memory_order_relaxed);
    tt_parcel *first = NULL;
    do {
        full->next = first;
    } while (!atomic_compare_exchange_weak(&mailbox->first, &first, full));

    const int turn = ++outbox->turn[region];
    tt_parcel *empty = parcel_of(exchange, thread, turn % TURNS, region);
    if (turn >= TURNS && atomic_load(&empty->posted)) {
        omp_set_lock(&mailbox->adding);
        empty_mailbox(exchange, mailbox);
        omp_unset_lock(&mailbox->adding);
    }
    outbox->parcel[region] = empty;
    outbox->count[region] = 0;
}

void tt_exchange_send(const tt_exchange *exchange, int thread, const tt_scores *scores, int count)
{
    tt_outbox *outbox = &exchange->outboxes[thread];
    const int regions = exchange->regions;
    for (int n = 0; n < count; n++) {
        const int region = region_of(scores->address[n], regions);
        tt_scores *to = &outbox->parcel[region]->scores;
        const int place = outbox->count[region]++;
        to->address[place] = scores->address[n];
        to->product[place] = scores->product[n];
        if (place == TT_LIST_SCORES - 1) {
            post(exchange, thread, region);
        }
    }
    tt_mailbox *own = &exchange->mailboxes[thread % regions];
    if (atomic_load(&own->first) != NULL && omp_test_lock(&own->adding)) {
        empty_mailbox(exchange, own);
        omp_unset_lock(&own->adding);
    }
}

void tt_exchange_close(const tt_exchange *exchange)
{
#pragma omp for schedule(static, 1) nowait
    for (int region = 0; region < exchange->regions; region++) {
        empty_mailbox(exchange, &exchange->mailboxes[region]);
        omp_destroy_lock(&exchange->mailboxes[region].adding);
        for (int thread = 0; thread < exchange->threads; thread++) {
            const tt_outbox *outbox = &exchange->outboxes[thread];
            add_parcel(exchange, outbox->parcel[region], outbox->count[region]);
        }
    }
}
