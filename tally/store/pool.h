/* A store's allocations. */
#ifndef TT_TALLY_STORE_POOL_H
#define TT_TALLY_STORE_POOL_H

#include "tally/store/store.h"

/* The memory that a pool of this many frames comes to use. */
double tt_pool_bytes(const tt_store *store, tt_memory memory, bool sparse, int64_t capacity);
tt_status tt_pool_check_room(const tt_store *store, const tt_pool *pool, tt_error *error);
/* Makes an empty pool, or refuses one that cannot fit. Leaves nothing to free if it fails. */
tt_status tt_pool_create(const tt_store *store, tt_pool *pool, tt_memory memory, bool sparse,
                         int64_t capacity, tt_error *error);
void tt_pool_free(tt_pool *pool);
tt_store_view tt_pool_view(const tt_store *store, const tt_pool *pool);
tt_status tt_pool_prepare(const tt_store *store, tt_pool *pool, tt_sum_kind kind, tt_error *error);
tt_status tt_pool_erase(const tt_store *store, tt_pool *pool, tt_sum_kind kind, tt_error *error);
tt_status tt_pool_read_flags(const tt_store *store, const tt_pool *pool, tt_pool_flags *flags,
                             tt_error *error);
/* Sets the flags, and rebuilds a sparse pool's table from the store's frames. */
tt_status tt_pool_index(const tt_store *store, const tt_pool *pool, tt_range range,
                        tt_error *error);

#endif
