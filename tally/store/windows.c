#include "tally/store/windows.h"

#include "core/error.h"
#include "tally/store/pool.h"

static uint64_t *reached_in(const tt_pool *pool)
{
    return ((tt_pool_flags *)pool->index.data)->reached;
}

bool tt_store_has_windows(const tt_store *store)
{
    return store->exact && store->pool.sparse;
}

tt_store_view tt_store_dry_view(const tt_store *store)
{
    tt_store_view view = tt_store_view_of(store);
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        view.sums[kind].reached = reached_in(&store->pool) + kind;
    }
    return view;
}

static tt_status copy_planes(const tt_store *store, const tt_sums *from, const tt_sums *to,
                             tt_error *error)
{
    const tt_memory memory = store->pool.memory;
    const size_t bytes = (size_t)store->frames * TT_PAGE_WORDS * sizeof(tt_word);
    for (int plane = 0; plane < from->planes; plane++) {
        TT_TRY(tt_memory_copy(memory,
                              tt_word_at(to, from->first_digit + plane - to->first_digit, 0),
                              memory, tt_word_at(from, plane, 0), bytes, store->stream, error));
    }
    return TT_OK;
}

/* If this fails, the store holds what it held. */
static tt_status widen(tt_store *store, tt_sum_kind kind, uint64_t reached, tt_error *error)
{
    tt_pool *pool = &store->pool;
    const tt_window old = pool->windows[kind];
    const uint64_t held = ((UINT64_C(1) << old.count) - 1) << old.first;
    if ((reached & ~held) == 0) {
        return TT_OK;
    }
    const int first = __builtin_ctzll(reached | held);
    tt_pool wider = *pool;
    wider.windows[kind] = (tt_window){first, 64 - __builtin_clzll(reached | held) - first};
    wider.sums[kind] = (tt_block){.memory = pool->memory};
    tt_status status = tt_pool_prepare(store, &wider, kind, error);
    if (status == TT_OK) {
        const tt_sums from = tt_store_view_of(store).sums[kind];
        const tt_sums to = tt_pool_view(store, &wider).sums[kind];
        status = copy_planes(store, &from, &to, error);
    }
    tt_block_free(status == TT_OK ? &pool->sums[kind] : &wider.sums[kind]);
    if (status == TT_OK) {
        *pool = wider;
    }
    return status;
}

tt_status tt_store_widen(tt_store *store, tt_error *error)
{
    tt_pool_flags flags;
    TT_TRY(tt_pool_read_flags(store, &store->pool, &flags, error));
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        if (store->pool.written[kind]) {
            TT_TRY(widen(store, kind, flags.reached[kind], error));
        }
    }
    return tt_memory_clear(store->pool.memory, reached_in(&store->pool), sizeof flags.reached,
                           store->stream, error);
}

tt_status tt_store_aim(tt_store *source, tt_pass *pass, tt_store *target, tt_error *error)
{
    if (tt_store_has_windows(target)) {
        pass->target = tt_store_dry_view(target);
        TT_TRY(tt_store_run(source, *pass, error));
        TT_TRY(tt_store_widen(target, error));
    }
    pass->target = tt_store_view_of(target);
    return TT_OK;
}

tt_status tt_store_update(tt_store *store, tt_pass pass, tt_error *error)
{
    TT_TRY(tt_store_aim(store, &pass, store, error));
    return tt_store_run(store, pass, error);
}
