#include "tally/batches/small_batches.h"

#include "core/error.h"
#include "tally/store/windows.h"

#include <omp.h>

enum {
    /* About what a segment costs in a small batch, in places folded. */
    PLACES_PER_SEGMENT = 512,
    /* With many batches this small, launching each on its own would cost more than scoring it. */
    MANY_BATCHES = 64,
    FEW_SEGMENTS = 4096,
    /* Passes are sized to make this many scores: the caches of a host's threads hold them, and on a
     * device they outweigh its waits. Exact sums take more memory each. */
    THREAD_PASS_SCORES = 1 << 16,
    MOST_HOST_PASS_SCORES = 1 << 19,
    DEVICE_PASS_SCORES = 1 << 23,
    EXACT_DEVICE_PASS_SCORES = 1 << 20,
    PASS_GROWTH = 16,
    GUESSED_SCORES_PER_SEGMENT = 32,
    PLACES_PER_SCORE = 2,
    /* A window holds enough batches for their sizes to even out. */
    WINDOW_BATCHES = 256,
    SMALLEST_WINDOW = 1 << 17,
    /* The table's flag has a cache line before the keys. */
    FLAG_WORDS = 16
};

#define MOST_COPIED_WORDS (INT64_C(1) << 48)

static int64_t words_of(const tt_batches *batches)
{
    return batches->store.pages * TT_PAGE_WORDS;
}

int64_t tt_most_copies(const tt_batches *batches)
{
    return MOST_COPIED_WORDS / words_of(batches);
}

bool tt_batch_is_small(const tt_batches *batches, const tt_plan *plan, double batch_segments)
{
    return batch_segments * PLACES_PER_SEGMENT < (double)batches->store.frames * TT_PAGE_WORDS ||
           (batch_segments < FEW_SEGMENTS && plan->map.batches > MANY_BATCHES);
}

/* Gives the table blank places. Folding leaves them so, unless it or the scoring was cut short. */
static tt_status reserve_pages(tt_batches *batches, int64_t pages, tt_error *error)
{
    tt_small_batches *small = &batches->small;
    const tt_store *whole = &batches->store;
    const tt_memory memory = whole->pool.memory;
    if (small->keys.data == NULL || small->keys.memory != memory || small->store.pages < pages ||
        small->store.pool.written[TT_OPEN_SUM]) {
        tt_store_free(&small->store);
        tt_block_free(&small->keys);
        small->store = (tt_store){.pages = pages + pages / 4,
                                  .exact = whole->exact,
                                  .open_only = true,
                                  .stream = whole->stream};
        small->keys.memory = memory;
        const size_t words = FLAG_WORDS + (size_t)small->store.pages * TT_PAGE_WORDS;
        TT_TRY(tt_store_open(&small->store, memory, false, error));
        TT_TRY(tt_block_reserve(&small->keys, words * sizeof(uint64_t), whole->stream, error));
    }
    small->store.frames = pages;
    return tt_store_prepare(&small->store, TT_OPEN_SUM, error);
}

tt_status tt_ready_copies(tt_batches *batches, tt_small_pass *pass, tt_error *error)
{
    tt_small_batches *small = &batches->small;
    const double addresses = (double)(pass->copies * words_of(batches));
    if (pass->room == 0) {
        const double each =
            small->scores_per_segment > 0 ? small->scores_per_segment : GUESSED_SCORES_PER_SEGMENT;
        pass->room = fmin(pass->segments * each + TT_PAGE_WORDS, addresses);
    }
    const int64_t pages = (int64_t)ceil(pass->room * PLACES_PER_SCORE / TT_PAGE_WORDS);
    TT_TRY(reserve_pages(batches, pages, error));
    const int64_t places = pages * TT_PAGE_WORDS;
    const int64_t window = tt_max(places / pass->copies * WINDOW_BATCHES, SMALLEST_WINDOW);
    const bool whole = small->uneven || window >= places;
    uint64_t *words = small->keys.data;
    small->table = (tt_word_table){
        .keys = words + FLAG_WORDS,
        .full = words,
        .places = places,
        .window_sectors = (uint32_t)tt_min((whole ? places : window) / TT_SECTOR_WORDS, UINT32_MAX),
        .sectors_per_address = whole ? 0 : (double)places / TT_SECTOR_WORDS / addresses};
    return TT_OK;
}

tt_status tt_settle_copies(tt_batches *batches, tt_small_pass *pass, double scores, bool *repeat,
                           tt_error *error)
{
    tt_small_batches *small = &batches->small;
    uint64_t full = 0;
    TT_TRY(tt_memory_copy(TT_HOST, &full, small->keys.memory, small->table.full, sizeof full,
                          small->store.stream, error));
    *repeat = full != 0;
    small->scores_per_segment = fmax(scores / pass->segments, 1);
    if (*repeat) {
        small->uneven |= scores < 1.5 * pass->room;
        /* Scores that meet in a word need no room, so their number is only a bound. */
        pass->room = fmin(fmax(scores, 1.25 * pass->room), 4 * pass->room);
    }
    return TT_OK;
}

static tt_status diagnose_copies(tt_batches *batches, tt_pass pass, tt_error *error)
{
    tt_store *copies = &batches->small.store;
    if (copies->pool.memory == TT_DEVICE) { /* a CPU's threads share no bins */
        pass.kind = TT_PASS_RANK;
        pass.target = tt_store_view_of(&batches->store);
        TT_TRY(tt_store_run(copies, pass, error));
    }
    pass.kind = TT_PASS_DIAGNOSE;
    TT_TRY(tt_store_aim(copies, &pass, &batches->store, error));
    TT_TRY(tt_store_run(copies, pass, error));
    return tt_profile_lap(batches->profile, "diagnose", error);
}

static tt_status fold_batches(tt_batches *batches, tt_pass pass, tt_error *error)
{
    tt_store *copies = &batches->small.store;
    TT_TRY(tt_prepare_statistics(batches, pass.copies.histories / pass.copies.batches, error));
    pass.kind = TT_PASS_FOLD_COPIES;
    TT_TRY(tt_store_aim(copies, &pass, &batches->store, error));
    bool some_left = false;
    TT_TRY(tt_store_search(copies, pass, &some_left, error));
    if (some_left) {
        pass.kind = TT_PASS_FOLD_REST;
        TT_TRY(tt_store_run(copies, pass, error));
    }
    return tt_profile_lap(batches->profile, "fold batches", error);
}

tt_status tt_fold_copies(tt_batches *batches, const tt_batch_map *map,
                         const tt_history_numbers *numbers, tt_error *error)
{
    tt_store *store = &batches->store;
    tt_store *copies = &batches->small.store;
    tt_pass pass = {.kind = TT_PASS_CLAIM,
                    .copy_words = words_of(batches),
                    .copies_per_word = 1 / (double)words_of(batches),
                    .keys = batches->small.table.keys,
                    .frees_copies = map == NULL};
    for (bool repeat = store->pool.sparse; repeat;) {
        pass.target = tt_store_view_of(store);
        TT_TRY(tt_store_run(copies, pass, error));
        TT_TRY(tt_store_settle(store, &repeat, error));
    }
    if (numbers != NULL) {
        pass.numbers = *numbers;
        pass.diagnoses_too = map != NULL && store->pool.memory != TT_DEVICE;
        TT_TRY(tt_prepare_diagnosis(batches, error));
        TT_TRY(pass.diagnoses_too ? TT_OK : diagnose_copies(batches, pass, error));
    }
    if (map != NULL) {
        pass.copies = *map;
        pass.histories = map->histories % map->batches == 0 ? map->histories / map->batches : 0;
        TT_TRY(fold_batches(batches, pass, error));
    }
    copies->pool.written[TT_OPEN_SUM] = false;
    return TT_OK;
}

double tt_next_pass_segments(const tt_batches *batches, double pass_segments, double segments)
{
    const tt_store *store = &batches->store;
    const double on_host =
        fmin((double)omp_get_max_threads() * THREAD_PASS_SCORES, MOST_HOST_PASS_SCORES);
    const double scores = store->pool.memory != TT_DEVICE ? on_host
                          : store->exact                  ? EXACT_DEVICE_PASS_SCORES
                                                          : DEVICE_PASS_SCORES;
    return fmin(scores / batches->small.scores_per_segment,
                fmax(PASS_GROWTH * segments, pass_segments));
}
