/* Small batches, down to single histories, at a cost that follows their crossings.
 *
 * Folding the open sums visits the whole store. Here many batches are scored at once into a sparse
 * store that has a copy of the address space for each, and only the pages they touch are folded. */
#include "core/error.h"
#include "tally/plan.h"

enum {
    /* About what a segment costs in slots, in places folded. */
    PLACES_PER_SEGMENT = 512,
    /* With many batches this small, launching each on its own would cost more than scoring it. */
    MANY_BATCHES = 64,
    FEW_SEGMENTS = 4096,
    /* Passes are sized to touch this many frames, which a cache holds. */
    HOST_PASS_FRAMES = 1 << 14,
    DEVICE_PASS_FRAMES = 1 << 18
};

int64_t tt_most_slots(const tt_tally *tally)
{
    return TT_MAX_PAGES / tally->store.pages;
}

bool tt_suits_slots(const tt_tally *tally, double batch_segments)
{
    return batch_segments * PLACES_PER_SEGMENT < (double)tally->store.frames * TT_PAGE_WORDS ||
           (batch_segments < FEW_SEGMENTS && tally->plan.map.batches > MANY_BATCHES);
}

static tt_status ready_slots(tt_tally *tally, tt_error *error)
{
    tt_store *slots = &tally->slots;
    const tt_memory memory = tally->store.pool.memory;
    if (slots->pool.index.data != NULL && slots->pool.memory == memory) {
        return tt_store_clear(slots, error);
    }
    tt_store_free(slots);
    *slots = (tt_store){.pages = TT_MAX_PAGES,
                        .exact = tally->options.exact,
                        .open_only = true,
                        .stream = tally->options.stream};
    return tt_store_open(slots, memory, true, error);
}

static tt_status fold_slots(tt_tally *tally, tt_error *error)
{
    tt_store *store = &tally->store;
    tt_pass pass = {.kind = TT_PASS_CLAIM,
                    .slots = tally->plan.map,
                    .slot_words = tally->host.job.layout.words};
    for (bool repeat = store->pool.sparse; repeat;) {
        pass.target = tt_store_view_of(store);
        TT_TRY(tt_store_run(&tally->slots, pass, error));
        TT_TRY(tt_store_settle(store, &repeat, error));
    }
    TT_TRY(tt_prepare_statistics(tally, error));
    pass.kind = TT_PASS_FOLD_SLOTS;
    pass.target = tt_store_view_of(store);
    bool some_left = false;
    TT_TRY(tt_store_search(&tally->slots, pass, &some_left, error));
    if (some_left) {
        pass.kind = TT_PASS_FOLD_REST;
        TT_TRY(tt_store_run(&tally->slots, pass, error));
    }
    tally->slots.pool.written[TT_OPEN_SUM] = false;
    return tt_profile_lap(&tally->profile, "fold batches", error);
}

tt_status tt_score_in_slots(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                            tt_error *error)
{
    TT_TRY(tt_require_whole_batch(tally, error));
    TT_TRY(tt_lose_batch_on(ready_slots(tally, error), tally));
    TT_TRY(tt_deliver(tally, kernel, feed, &tally->plan.map, error));
    TT_TRY(tt_lose_batch_on(fold_slots(tally, error), tally));
    const double segments = tt_feed_segments(tally, feed);
    const double fitting = segments * (kernel->on_gpu ? DEVICE_PASS_FRAMES : HOST_PASS_FRAMES) /
                           (double)tt_max(tally->slots.frames, 1);
    tally->plan.pass_segments = fmin(fitting, fmax(4 * segments, tally->plan.pass_segments));
    return tt_check_range(&tally->store, error);
}
