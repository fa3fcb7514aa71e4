#include "tally/store/pool.h"

#include "core/error.h"

/* Threads that race for the last frames each leave an entry, so a table needs room for them. */
enum { HOST_TABLE_BITS = 11, DEVICE_TABLE_BITS = 20 };
/* Scores of like size reach this many planes. The host, and a window, pay for no others. */
enum { USUAL_PLANES = 4 };

static int digits_of(const tt_store *store, tt_sum_kind kind)
{
    return store->exact ? tt_accumulator_of(kind).digits : 1;
}

static bool has_window(const tt_store *store, bool sparse, tt_sum_kind kind)
{
    return sparse && digits_of(store, kind) > 1 && kind != TT_OPEN_SUM;
}

static int64_t plane_words(const tt_pool *pool, tt_sum_kind kind)
{
    return pool->capacity * TT_PAGE_WORDS * tt_width_of(kind);
}

double tt_pool_bytes(const tt_store *store, tt_memory memory, bool sparse, int64_t capacity)
{
    int64_t planes = store->exact && memory == TT_DEVICE; /* the open losses */
    for (int kind = 0; kind < (store->open_only ? 1 : TT_SUM_KINDS); kind++) {
        const tt_accumulator row = tt_accumulator_of(kind);
        const bool few = memory == TT_HOST || has_window(store, sparse, kind);
        const int digits = digits_of(store, kind);
        if (row.extra == TT_EXTRA_DIAGNOSIS) {
            const int usual = USUAL_PLANES * (int)tt_max(kind - TT_DIAGNOSIS, 1);
            const bool kept = store->diagnosed && kind < tt_end_of_diagnosis(store->exact);
            planes += kept ? (few ? tt_min(digits, usual) : digits) * tt_width_of(kind) : 0;
        } else if (row.extra == 0 || (row.of_squares && store->pool.written[kind])) {
            planes += few ? tt_min(digits, USUAL_PLANES) : digits;
        }
    }
    return (double)planes * (double)capacity * TT_PAGE_WORDS * sizeof(tt_word);
}

tt_status tt_pool_check_room(const tt_store *store, const tt_pool *pool, tt_error *error)
{
    size_t available = 0;
    TT_TRY(tt_memory_available(pool->memory, &available, error));
    const double needed = tt_pool_bytes(store, pool->memory, pool->sparse, pool->capacity);
    if (needed <= (double)available) {
        return TT_OK;
    }
    return TT_FAIL(error, TT_NO_RESOURCE,
                   "out of %smemory: %s storage needs %.3g GB and at most %.3g GB is free; use %s",
                   pool->memory == TT_DEVICE ? "GPU " : "", pool->sparse ? "sparse" : "dense",
                   needed * 1e-9, (double)available * 1e-9,
                   pool->sparse ? "a coarser mesh or fewer groups"
                                : "sparse storage, a coarser mesh or fewer groups");
}

tt_status tt_pool_create(const tt_store *store, tt_pool *pool, tt_memory memory, bool sparse,
                         int64_t capacity, tt_error *error)
{
    *pool = (tt_pool){.memory = memory, .sparse = sparse, .capacity = capacity};
    pool->index.memory = memory;
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        pool->sums[kind].memory = memory;
        pool->windows[kind].count = has_window(store, sparse, kind) ? 0 : digits_of(store, kind);
    }
    TT_TRY(tt_pool_check_room(store, pool, error));
    size_t index_bytes = sizeof(tt_pool_flags);
    if (sparse) {
        pool->table_bits = memory == TT_DEVICE ? DEVICE_TABLE_BITS : HOST_TABLE_BITS;
        while (INT64_C(1) << pool->table_bits < 2 * capacity) {
            pool->table_bits++;
        }
        index_bytes += (((size_t)1 << pool->table_bits) + (size_t)capacity) * sizeof(uint64_t);
    }
    return tt_block_reserve(&pool->index, index_bytes, store->stream, error);
}

void tt_pool_free(tt_pool *pool)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        tt_block_free(&pool->sums[kind]);
    }
    tt_block_free(&pool->index);
    *pool = (tt_pool){0};
}

tt_store_view tt_pool_view(const tt_store *store, const tt_pool *pool)
{
    tt_pool_flags *flags = pool->index.data;
    tt_store_view view = {0};
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        view.sums[kind] = (tt_sums){.words = pool->written[kind] ? pool->sums[kind].data : NULL,
                                    .plane_words = plane_words(pool, kind),
                                    .planes = pool->windows[kind].count,
                                    .first_digit = pool->windows[kind].first,
                                    .digits = digits_of(store, kind),
                                    .lowest_bit = tt_accumulator_of(kind).lowest_bit,
                                    .range = &flags->range};
    }
    view.sums[TT_OPEN_SUM].losses = view.sums[TT_OPEN_LOSSES].words;
    if (pool->sparse) {
        uint64_t *table = (uint64_t *)(flags + 1);
        view.pages = (tt_pages){.table = table,
                                .table_bits = pool->table_bits,
                                .page_in_frame = (int64_t *)table + ((size_t)1 << pool->table_bits),
                                .claims = &flags->claims,
                                .full = &flags->full,
                                .capacity = pool->capacity};
    }
    return view;
}

tt_status tt_pool_prepare(const tt_store *store, tt_pool *pool, tt_sum_kind kind, tt_error *error)
{
    tt_block *block = &pool->sums[kind];
    if (block->data == NULL) {
        /* A word at least, as sums without an address count as not kept. */
        const int64_t words = tt_max(pool->windows[kind].count * plane_words(pool, kind), 1);
        TT_TRY(tt_block_reserve(block, (size_t)words * sizeof(tt_word), store->stream, error));
        if (!pool->sparse && tt_accumulator_of(kind).extra != TT_EXTRA_LOSSES) {
            tt_block_expect_dense_use(block);
        }
    }
    pool->written[kind] = true;
    return TT_OK;
}

tt_status tt_pool_erase(const tt_store *store, tt_pool *pool, tt_sum_kind kind, tt_error *error)
{
    if (!pool->written[kind]) {
        return TT_OK;
    }
    const tt_sums sums = tt_pool_view(store, pool).sums[kind];
    const int64_t places = store->frames * TT_PAGE_WORDS * tt_width_of(kind);
    pool->written[kind] = false;
    for (int plane = 0; plane < sums.planes; plane++) {
        if (pool->memory == TT_DEVICE) {
            TT_TRY(tt_memory_clear(TT_DEVICE, tt_word_at(&sums, plane, 0),
                                   (size_t)places * sizeof(tt_word), store->stream, error));
            continue;
        }
#pragma omp parallel for if (places > 1 << 18)
        for (int64_t place = 0; place < places; place++) {
            tt_store_word(&sums, plane, place, 0);
        }
    }
    return TT_OK;
}

tt_status tt_pool_read_flags(const tt_store *store, const tt_pool *pool, tt_pool_flags *flags,
                             tt_error *error)
{
    return tt_memory_copy(TT_HOST, flags, pool->memory, pool->index.data, sizeof *flags,
                          store->stream, error);
}

tt_status tt_pool_index(const tt_store *store, const tt_pool *pool, tt_range range, tt_error *error)
{
    if (!pool->sparse && !store->exact && pool->memory == TT_DEVICE) {
        return TT_OK; /* nothing reads its flags */
    }
    const tt_pool_flags flags = {.claims = (uint64_t)store->frames, .range = range};
    TT_TRY(tt_memory_copy(pool->memory, pool->index.data, TT_HOST, &flags, sizeof flags,
                          store->stream, error));
    if (!pool->sparse) {
        return TT_OK;
    }
    const tt_pass pass = {
        .kind = TT_PASS_ENTER, .count = store->frames, .store = tt_pool_view(store, pool)};
    TT_TRY(tt_memory_clear(pool->memory, pass.store.pages.table,
                           sizeof(uint64_t) << pool->table_bits, store->stream, error));
    return tt_run_pass(&pass, pool->memory, store->stream, error);
}
