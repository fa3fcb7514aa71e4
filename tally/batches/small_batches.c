#include "tally/batches/small_batches.h"

#include "core/error.h"
#include "tally/store/windows.h"

enum {
    /* About what a segment costs in a small batch, in places folded. */
    PLACES_PER_SEGMENT = 512,
    /* With many batches this small, launching each on its own would cost more than scoring it. */
    MANY_BATCHES = 64,
    FEW_SEGMENTS = 4096,
    /* Passes are sized to touch this many frames, which a cache holds. */
    HOST_PASS_FRAMES = 1 << 14,
    DEVICE_PASS_FRAMES = 1 << 18
};

int64_t tt_most_copies(const tt_batches *batches)
{
    return TT_MAX_PAGES / batches->store.pages;
}

bool tt_batch_is_small(const tt_batches *batches, const tt_plan *plan, double batch_segments)
{
    return batch_segments * PLACES_PER_SEGMENT < (double)batches->store.frames * TT_PAGE_WORDS ||
           (batch_segments < FEW_SEGMENTS && plan->map.batches > MANY_BATCHES);
}

tt_status tt_ready_copies(tt_batches *batches, tt_error *error)
{
    tt_store *copies = &batches->copies;
    const tt_memory memory = batches->store.pool.memory;
    if (copies->pool.index.data != NULL && copies->pool.memory == memory) {
        return tt_store_clear(copies, error);
    }
    tt_store_free(copies);
    *copies = (tt_store){.pages = TT_MAX_PAGES,
                         .exact = batches->store.exact,
                         .open_only = true,
                         .stream = batches->store.stream};
    return tt_store_open(copies, memory, true, error);
}

tt_status tt_fold_copies(tt_batches *batches, const tt_batch_map *map, tt_error *error)
{
    tt_store *store = &batches->store;
    tt_pass pass = {
        .kind = TT_PASS_CLAIM, .copies = *map, .copy_words = store->pages * TT_PAGE_WORDS};
    for (bool repeat = store->pool.sparse; repeat;) {
        pass.target = tt_store_view_of(store);
        TT_TRY(tt_store_run(&batches->copies, pass, error));
        TT_TRY(tt_store_settle(store, &repeat, error));
    }
    TT_TRY(tt_prepare_statistics(batches, map->histories / map->batches, error));
    pass.kind = TT_PASS_FOLD_COPIES;
    TT_TRY(tt_store_aim(&batches->copies, &pass, store, error));
    bool some_left = false;
    TT_TRY(tt_store_search(&batches->copies, pass, &some_left, error));
    if (some_left) {
        pass.kind = TT_PASS_FOLD_REST;
        TT_TRY(tt_store_run(&batches->copies, pass, error));
    }
    batches->copies.pool.written[TT_OPEN_SUM] = false;
    return tt_profile_lap(batches->profile, "fold batches", error);
}

double tt_next_pass_segments(const tt_batches *batches, const tt_plan *plan, double segments)
{
    const tt_store *copies = &batches->copies;
    const double frames = copies->pool.memory == TT_DEVICE ? DEVICE_PASS_FRAMES : HOST_PASS_FRAMES;
    const double fitting = segments * frames / (double)tt_max(copies->frames, 1);
    return fmin(fitting, fmax(4 * segments, plan->pass_segments));
}
