#include "tally/store/store.h"

#include "core/error.h"
#include "tally/store/pool.h"

enum { FIRST_FRAMES = 1024 };

tt_status tt_store_open(tt_store *store, tt_memory memory, bool sparse, tt_error *error)
{
    store->frames = sparse ? 0 : store->pages;
    const int64_t capacity = sparse ? tt_min(FIRST_FRAMES, store->pages) : store->pages;
    return tt_pool_create(store, &store->pool, memory, sparse, capacity, error);
}

void tt_store_free(tt_store *store)
{
    tt_pool_free(&store->pool);
    tt_pool_free(&store->spare);
}

tt_store_view tt_store_view_of(const tt_store *store)
{
    return tt_pool_view(store, &store->pool);
}

double tt_store_dense_bytes(const tt_store *store, tt_memory memory)
{
    return tt_pool_bytes(store, memory, false, store->pages);
}

double tt_store_promised_bytes(const tt_store *store)
{
    const tt_pool *pool = &store->pool;
    double bytes = tt_pool_bytes(store, pool->memory, pool->sparse, pool->capacity);
    if (pool->sparse) {
        return 4 * bytes;
    }
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        bytes -= (double)pool->sums[kind].bytes;
    }
    return fmax(bytes, 0);
}

tt_status tt_store_check_room(const tt_store *store, tt_error *error)
{
    return store->pool.memory == TT_HOST ? tt_pool_check_room(store, &store->pool, error) : TT_OK;
}

tt_status tt_store_prepare(tt_store *store, tt_sum_kind kind, tt_error *error)
{
    if (kind == TT_OPEN_SUM && store->exact) {
        TT_TRY(tt_pool_prepare(store, &store->pool, TT_OPEN_LOSSES, error));
    }
    return tt_pool_prepare(store, &store->pool, kind, error);
}

void tt_store_adopt_open_sums(tt_store *store)
{
    tt_pool *pool = &store->pool;
    TT_ASSERT(!store->exact && !pool->written[TT_TOTAL]);
    const tt_block zeros = pool->sums[TT_TOTAL];
    pool->sums[TT_TOTAL] = pool->sums[TT_OPEN_SUM];
    pool->sums[TT_OPEN_SUM] = zeros;
    pool->written[TT_TOTAL] = true;
    pool->written[TT_OPEN_SUM] = false;
}

tt_status tt_store_erase(tt_store *store, tt_sum_kind kind, tt_error *error)
{
    if (kind == TT_OPEN_SUM) {
        TT_TRY(tt_pool_erase(store, &store->pool, TT_OPEN_LOSSES, error));
    }
    return tt_pool_erase(store, &store->pool, kind, error);
}

tt_status tt_store_clear(tt_store *store, tt_error *error)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        TT_TRY(tt_pool_erase(store, &store->pool, kind, error));
        TT_TRY(tt_pool_erase(store, &store->spare, kind, error));
    }
    if (store->pool.sparse) {
        store->frames = 0;
    }
    return tt_pool_index(store, &store->pool, TT_IN_RANGE, error);
}

tt_status tt_store_run(tt_store *store, tt_pass pass, tt_error *error)
{
    TT_ASSERT(store->frames <= store->pool.capacity);
    pass.store = tt_store_view_of(store);
    pass.count = store->frames * TT_PAGE_WORDS;
    return tt_run_pass(&pass, store->pool.memory, store->stream, error);
}

tt_status tt_store_search(tt_store *store, tt_pass pass, bool *found, tt_error *error)
{
    const tt_pool *pool = &store->pool;
    pass.found = &((tt_pool_flags *)pool->index.data)->found;
    TT_TRY(tt_memory_clear(pool->memory, pass.found, sizeof *pass.found, store->stream, error));
    TT_TRY(tt_store_run(store, pass, error));
    tt_pool_flags flags;
    TT_TRY(tt_pool_read_flags(store, pool, &flags, error));
    *found = flags.found != 0;
    return TT_OK;
}

tt_status tt_store_range(const tt_store *store, tt_range *range, tt_error *error)
{
    tt_pool_flags flags = {0};
    if (store->exact || store->pool.memory == TT_HOST) {
        TT_TRY(tt_pool_read_flags(store, &store->pool, &flags, error));
    }
    *range = (tt_range)flags.range;
    return TT_OK;
}
