/* The memory of a tally's sums: dense or sparse, on the host or on the device. */
#ifndef TT_TALLY_STORE_STORE_H
#define TT_TALLY_STORE_STORE_H

#include "core/memory.h"
#include "tally/store/passes.h"

/* The digits of an exact statistic that have planes. */
typedef struct tt_window {
    int32_t first, count;
} tt_window;

/* One set of allocations, all in one memory. */
typedef struct tt_pool {
    tt_memory memory;
    bool sparse;
    int64_t capacity; /* frames; a dense pool has one for each page */
    int32_t table_bits;
    tt_block sums[TT_SUM_KINDS];
    tt_window windows[TT_SUM_KINDS];
    tt_block index; /* the words of tt_pool_flags, then a sparse pool's table and frame list */
    bool written[TT_SUM_KINDS];
} tt_pool;

typedef struct tt_pool_flags {
    uint64_t claims;
    uint64_t rest_of_cache_line[15];
    uint64_t full, range, found;
    uint64_t reached[TT_SUM_KINDS];
} tt_pool_flags;

typedef struct tt_store {
    int64_t pages; /* in the address space */
    bool exact, diagnosed;
    bool open_only; /* it will never hold statistics */
    void *stream;
    tt_pool pool;
    tt_pool spare;  /* a dense store's pool in the other memory, kept for its return */
    int64_t frames; /* in use */
} tt_store;

TT_BEGIN_C
/* Sets up a store whose fields up to `stream` are filled in. Free it even if this fails. */
tt_status tt_store_open(tt_store *store, tt_memory memory, bool sparse, tt_error *error);
void tt_store_free(tt_store *store);
tt_store_view tt_store_view_of(const tt_store *store);
/* The memory that the store would need if it were dense. */
double tt_store_dense_bytes(const tt_store *store, tt_memory memory);
/* The memory that it has yet to take: for its statistics or, if sparse, to grow once. */
double tt_store_promised_bytes(const tt_store *store);
/* Refuses if the host cannot hold the sums that have been readied. A device refuses by itself. */
tt_status tt_store_check_room(const tt_store *store, tt_error *error);
/* Readies sums to be added to. Open sums are readied, and erased, with their losses. */
tt_status tt_store_prepare(tt_store *store, tt_sum_kind kind, tt_error *error);
/* Makes the open sums the totals, which must be blank, without a pass over them. */
void tt_store_adopt_open_sums(tt_store *store);
tt_status tt_store_erase(tt_store *store, tt_sum_kind kind, tt_error *error);
/* Erases everything, and gives back a sparse store's frames. */
tt_status tt_store_clear(tt_store *store, tt_error *error);
/* Runs a pass over the places in use; fills in its `store` and `count`. */
tt_status tt_store_run(tt_store *store, tt_pass pass, tt_error *error);
/* The same, and gives what the pass leaves in `found`. Waits. */
tt_status tt_store_search(tt_store *store, tt_pass pass, bool *found, tt_error *error);
/* The worst that has happened to an exact sum, or to a double that has been read. Waits. */
tt_status tt_store_range(const tt_store *store, tt_range *range, tt_error *error);

/* If one of these three fails, the store holds what it held. */
tt_status tt_store_move(tt_store *store, tt_memory memory, tt_error *error);
tt_status tt_store_make_dense(tt_store *store, tt_error *error);
/* To follow work that claims frames. Sets `repeat` if the pool was too small and has grown. */
tt_status tt_store_settle(tt_store *store, bool *repeat, tt_error *error);
TT_END_C

#endif
