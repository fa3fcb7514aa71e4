#include "tally/kernels/openmp/exchange.h"

#include "core/error.h"

#include <sched.h>
#include <stdatomic.h>

/* A thread fills this many parcels for a territory in turn, which gives the owner time to add them.
 */
enum { TURNS = 4, SHARE_BITS = 4, LINE_SCORES = TT_CACHE_LINE / sizeof(tt_score) };

typedef struct tt_parcel {
    _Alignas(TT_CACHE_LINE) tt_score scores[TT_LIST_SCORES];
    struct tt_parcel *next;
    atomic_bool posted;
} tt_parcel;

typedef struct tt_mailbox {
    _Alignas(2 * TT_CACHE_LINE) _Atomic(tt_parcel *) first;
    atomic_bool adding; /* a lock that is held for too short a time to sleep on */
} tt_mailbox;

/* By territory: the room in the parcel that is being filled, and how many have been posted. */
typedef struct tt_outbox {
    _Alignas(2 * TT_CACHE_LINE) tt_score *free[TT_MAX_TERRITORIES];
    tt_score *end[TT_MAX_TERRITORIES];
    int turn[TT_MAX_TERRITORIES];
} tt_outbox;

static tt_parcel *current_parcel(const tt_exchange *exchange, int thread, int territory)
{
    const int turn = exchange->outboxes[thread].turn[territory] % TURNS;
    return &exchange->parcels[(thread * TURNS + turn) * exchange->territories + territory];
}

static void start_parcel(const tt_exchange *exchange, int thread, int territory)
{
    tt_outbox *outbox = &exchange->outboxes[thread];
    outbox->free[territory] = current_parcel(exchange, thread, territory)->scores;
    outbox->end[territory] = outbox->free[territory] + TT_LIST_SCORES;
}

tt_status tt_exchange_open(tt_exchange *exchange, tt_block *block, tt_error *error)
{
    const int threads = exchange->threads;
    const int territories = (int)tt_min(threads, TT_MAX_TERRITORIES);
    const size_t thread_bytes = sizeof(tt_outbox) + TURNS * territories * sizeof(tt_parcel);
    TT_TRY(tt_block_reserve(block, territories * sizeof(tt_mailbox) + threads * thread_bytes, NULL,
                            error));
    exchange->territories = territories;
    exchange->mailboxes = block->data;
    exchange->outboxes = (tt_outbox *)(exchange->mailboxes + territories);
    exchange->parcels = (tt_parcel *)(exchange->outboxes + threads);
    for (int territory = 0; territory < territories; territory++) {
        atomic_init(&exchange->mailboxes[territory].first, NULL);
        atomic_init(&exchange->mailboxes[territory].adding, false);
    }
    for (int thread = 0; thread < threads; thread++) {
        for (int territory = 0; territory < territories; territory++) {
            exchange->outboxes[thread].turn[territory] = 0;
            start_parcel(exchange, thread, territory);
        }
    }
    return TT_OK;
}

/* A hash, so that the lines of a hot spot go to many owners. */
static int territory_of(int64_t address, int territories)
{
    const uint64_t hash = (uint32_t)((address >> SHARE_BITS) * 0x9E3779B9ULL);
    return (int)(hash * (uint64_t)territories >> 32);
}

static void add_parcel(const tt_exchange *exchange, tt_parcel *parcel, int count)
{
    for (int n = 0; exchange->prefetch && n < count; n += LINE_SCORES) {
        __builtin_prefetch(&parcel->scores[n]);
    }
    tt_add_scores(exchange->job, parcel->scores, count, exchange->prefetch);
}

/* Unless another thread is at it. */
static void empty_mailbox(const tt_exchange *exchange, tt_mailbox *mailbox)
{
    if (mailbox->first == NULL || mailbox->adding || atomic_exchange(&mailbox->adding, true)) {
        return;
    }
    tt_parcel *parcel = atomic_exchange(&mailbox->first, NULL);
    while (parcel != NULL) {
        tt_parcel *next = parcel->next;
        add_parcel(exchange, parcel, TT_LIST_SCORES);
        atomic_store_explicit(&parcel->posted, false, memory_order_release);
        parcel = next;
    }
    atomic_store_explicit(&mailbox->adding, false, memory_order_release);
}

/* Posts a full parcel, and puts an empty one in its place. */
TT_OUTLINE void post(const tt_exchange *exchange, int thread, int territory)
{
    tt_outbox *outbox = &exchange->outboxes[thread];
    tt_mailbox *mailbox = &exchange->mailboxes[territory];
    tt_parcel *full = current_parcel(exchange, thread, territory);
    atomic_store_explicit(&full->posted, true, memory_order_relaxed);
    tt_parcel *first = NULL;
    do {
        full->next = first;
    } while (!atomic_compare_exchange_weak(&mailbox->first, &first, full));

    const bool is_reused = ++outbox->turn[territory] >= TURNS; /* or its flag was never set */
    const tt_parcel *next = current_parcel(exchange, thread, territory);
    for (bool waited = false; is_reused && next->posted; waited = true) {
        if (waited) {
            sched_yield(); /* the thread that is adding may have lost its core */
        }
        empty_mailbox(exchange, mailbox);
    }
    start_parcel(exchange, thread, territory);
}

TT_FETCHES_TO_WRITE void tt_exchange_send(const tt_exchange *exchange, int thread,
                                          const tt_score *scores, int count)
{
    tt_outbox *outbox = &exchange->outboxes[thread];
    const int territories = exchange->territories;
    const bool prefetch = exchange->prefetch;
    for (int n = 0; n < count; n++) {
        const int territory = territory_of(scores[n].address, territories);
        tt_score *place = outbox->free[territory]++;
        *place = scores[n];
        /* The owner read these lines last, and must give them up. */
        if (prefetch) {
            __builtin_prefetch(place + 2 * LINE_SCORES, 1);
        }
        if (place + 1 == outbox->end[territory]) {
            post(exchange, thread, territory);
        }
    }
    empty_mailbox(exchange, &exchange->mailboxes[thread % territories]);
}

void tt_exchange_close(const tt_exchange *exchange)
{
#pragma omp for schedule(static, 1) nowait
    for (int territory = 0; territory < exchange->territories; territory++) {
        empty_mailbox(exchange, &exchange->mailboxes[territory]);
        for (int thread = 0; thread < exchange->threads; thread++) {
            tt_parcel *last = current_parcel(exchange, thread, territory);
            add_parcel(exchange, last,
                       (int)(exchange->outboxes[thread].free[territory] - last->scores));
        }
    }
}
