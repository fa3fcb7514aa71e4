/* Giving a store another pool: a larger one, a dense one, or one in the other memory. */
#include "core/error.h"
#include "tally/store/pool.h"

/* Growing repeats a launch, so small pools grow fast; large ones must spare memory. */
enum { SMALL_POOL_FRAMES = 1 << 18 };

static tt_status copy_sums(tt_store *store, tt_pool *pool, tt_sum_kind kind, tt_error *error)
{
    const tt_sums from = tt_store_view_of(store).sums[kind];
    if (from.words == NULL || store->exact) {
        TT_TRY(tt_pool_erase(store, pool, kind, error));
    }
    if (from.words == NULL) {
        return TT_OK;
    }
    pool->windows[kind] = store->pool.windows[kind];
    TT_TRY(tt_pool_prepare(store, pool, kind, error));
    const tt_sums to = tt_pool_view(store, pool).sums[kind];
    const size_t bytes =
        (size_t)store->frames * TT_PAGE_WORDS * tt_width_of(kind) * sizeof(tt_word);
    for (int plane = 0; plane < from.planes; plane++) {
        const tt_word *words = tt_word_at(&from, plane, 0);
        bool used = true;
        if (store->exact && tt_width_of(kind) == 1) {
            const tt_pass search = {.kind = TT_PASS_SEARCH, .words = words};
            TT_TRY(tt_store_search(store, search, &used, error));
        }
        if (used) {
            TT_TRY(tt_memory_copy(pool->memory, tt_word_at(&to, plane, 0), store->pool.memory,
                                  words, bytes, store->stream, error));
        }
    }
    return TT_OK;
}

static tt_status copy_frames(tt_store *store, tt_pool *pool, tt_error *error)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        TT_TRY(copy_sums(store, pool, kind, error));
    }
    if (!pool->sparse) {
        return TT_OK;
    }
    return tt_memory_copy(pool->memory, tt_pool_view(store, pool).pages.page_in_frame,
                          store->pool.memory, tt_store_view_of(store).pages.page_in_frame,
                          (size_t)store->frames * sizeof(int64_t), store->stream, error);
}

static tt_status spread_frames(tt_store *store, tt_pool *pool, tt_error *error)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        if (store->pool.written[kind]) {
            TT_TRY(tt_pool_prepare(store, pool, kind, error));
        }
    }
    const tt_pass pass = {.kind = TT_PASS_SPREAD, .target = tt_pool_view(store, pool)};
    return tt_store_run(store, pass, error);
}

static tt_status fill(tt_store *store, tt_pool *pool, tt_error *error)
{
    TT_TRY(pool->sparse == store->pool.sparse ? copy_frames(store, pool, error)
                                              : spread_frames(store, pool, error));
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(store, &range, error));
    return tt_pool_index(store, pool, range, error);
}

static tt_status relocate(tt_store *store, tt_memory memory, bool sparse, int64_t capacity,
                          tt_error *error)
{
    tt_pool pool = store->spare;
    store->spare = (tt_pool){0};
    if (pool.index.data == NULL) {
        TT_TRY(tt_pool_create(store, &pool, memory, sparse, capacity, error));
    }
    TT_ASSERT(pool.memory == memory && pool.sparse == sparse && pool.capacity >= store->frames);
    const tt_status status = fill(store, &pool, error);
    if (status != TT_OK) {
        tt_pool_free(&pool);
        return status;
    }
    if (store->pool.sparse) {
        tt_pool_free(&store->pool);
    } else {
        store->spare = store->pool;
    }
    store->pool = pool;
    store->frames = sparse ? store->frames : store->pages;
    return TT_OK;
}

tt_status tt_store_move(tt_store *store, tt_memory memory, tt_error *error)
{
    if (store->pool.memory == memory) {
        return TT_OK;
    }
    return relocate(store, memory, store->pool.sparse, store->pool.capacity, error);
}

tt_status tt_store_make_dense(tt_store *store, tt_error *error)
{
    return relocate(store, store->pool.memory, false, store->pages, error);
}

static tt_status grow(tt_store *store, tt_error *error)
{
    const int64_t capacity = store->pool.capacity;
    if (capacity == TT_MAX_FRAMES) {
        return TT_FAIL(error, TT_NO_RESOURCE,
                       "sparse storage is full, at %d pages; use a coarser mesh or fewer groups",
                       TT_MAX_FRAMES);
    }
    const int64_t wanted = capacity * (capacity < SMALL_POOL_FRAMES ? 4 : 2);
    return relocate(store, store->pool.memory, true,
                    tt_min(wanted, tt_min(store->pages, TT_MAX_FRAMES)), error);
}

tt_status tt_store_settle(tt_store *store, bool *repeat, tt_error *error)
{
    *repeat = false;
    if (!store->pool.sparse) {
        return TT_OK;
    }
    tt_pool_flags flags;
    TT_TRY(tt_pool_read_flags(store, &store->pool, &flags, error));
    store->frames = tt_min((int64_t)flags.claims, store->pool.capacity);
    if ((int64_t)flags.claims == store->frames) {
        return TT_OK;
    }
    const tt_status status = grow(store, error);
    if (status != TT_OK) {
        tt_pool_index(store, &store->pool, (tt_range)flags.range, NULL); /* forgets refused pages */
    }
    *repeat = status == TT_OK;
    return status;
}
