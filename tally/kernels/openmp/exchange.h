/* Lets threads share one array of sums with no atomic additions.
 *
 * The address space is dealt out, two cache lines at a time, to territories that each have an
 * owner. A thread sorts its scores into a parcel per territory and posts the full ones; the owner
 * adds them, so a territory's sums stay in one core's cache. A thread that runs out of parcels does
 * a late owner's work for it, under the territory's lock. */
#ifndef TT_TALLY_KERNELS_OPENMP_EXCHANGE_H
#define TT_TALLY_KERNELS_OPENMP_EXCHANGE_H

#include "core/memory.h"
#include "tally/kernels/openmp/scores.h"

enum { TT_MAX_TERRITORIES = 64 };

typedef struct tt_exchange {
    const tt_job *job; /* if only the senders' jobs are sparse, they send places, not addresses */
    bool prefetch;
    int threads, territories;
    struct tt_mailbox *mailboxes; /* by territory */
    struct tt_outbox *outboxes;   /* by thread */
    struct tt_parcel *parcels;    /* by thread, turn and territory */
} tt_exchange;

/* Lays out an exchange, whose job, prefetch and threads are set, in a block kept for
 * the purpose. */
tt_status tt_exchange_open(tt_exchange *exchange, tt_block *block, tt_error *error);
/* Takes a thread's scores, and adds those that have come for its own territory. */
void tt_exchange_send(const tt_exchange *exchange, int thread, const tt_score *scores, int count);
/* Adds all that is left. Every thread of the team calls it, once all have stopped sending. */
void tt_exchange_close(const tt_exchange *exchange);

#endif
