/* Work that visits every place or frame of a store, written once for the CPU and the GPU. */
#ifndef TT_TALLY_STORE_PASSES_H
#define TT_TALLY_STORE_PASSES_H

#include "tally/accumulators/fold.h"
#include "tally/bins/batch_map.h"
#include "tally/store/pages.h"
#include "tracktally.h"

typedef struct tt_store_view {
    tt_sums sums[TT_SUM_KINDS]; /* `words` is NULL for those not yet needed */
    tt_pages pages;
} tt_store_view;

typedef enum tt_pass_kind {
    TT_PASS_FOLD,        /* each place: the open batch into the statistics */
    TT_PASS_FOLD_COPIES, /* each place: small batches into the target's statistics */
    TT_PASS_FOLD_REST,   /* what that left, and set `found` for: squares that do not add plainly */
    TT_PASS_SQUARE,      /* each place: the squares of a lone batch, from its totals */
    TT_PASS_CLAIM,       /* each frame: a frame in the target for the same page of copy 0 */
    TT_PASS_CARRY,       /* each place */
    TT_PASS_ENTER,       /* each frame: into a fresh page table */
    TT_PASS_SPREAD,      /* each place: to its address in a dense target */
    TT_PASS_SEARCH       /* each of `words`: sets `found` if it is not 0 */
} tt_pass_kind;

typedef struct tt_pass {
    tt_pass_kind kind;
    int64_t count;
    tt_store_view store, target;
    int64_t histories; /* in the batch to fold or square */
    tt_batch_map copies;
    int64_t copy_words;
    const tt_word *words;
    uint64_t *found;
} tt_pass;

/* Takes a batch's sum from its place, and adds it and its square to the statistics. */
TT_INLINE void tt_fold(const tt_sums *open, int64_t place, int64_t histories,
                       const tt_store_view *target, int64_t target_place, bool shared)
{
    int64_t state[TT_SUM_DIGITS] = {0};
    tt_load_state(open, place, state);
    tt_erase(open, place);
    tt_fold_batch(target->sums, target_place, state, histories, shared);
}

TT_INLINE void tt_fold_copy(const tt_pass *pass, int64_t place)
{
    const int64_t address = tt_address_at(&pass->store.pages, place);
    int64_t target_place = address % pass->copy_words;
    if (pass->target.pages.table) {
        target_place = tt_place_of(&pass->target.pages, target_place, false);
    }
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    const int64_t histories = tt_histories_in_copy(&pass->copies, address / pass->copy_words);
    if (pass->kind == TT_PASS_FOLD_COPIES &&
        !tt_folds_plainly(pass->target.sums, target_place, open->words[place].real, histories)) {
        tt_atomic_store(pass->found, 1);
        return;
    }
    tt_fold(open, place, histories, &pass->target, target_place, true);
}

/* Writes the sums of one place, carried, to a place of the same or another store. */
TT_INLINE void tt_rewrite(const tt_store_view *from, int64_t place, const tt_store_view *to,
                          int64_t to_place)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        if (from->sums[kind].words && !tt_is_blank(&from->sums[kind], place)) {
            int64_t state[TT_MOST_DIGITS];
            tt_load_state(&from->sums[kind], place, state);
            for (int plane = 0; plane < from->sums[kind].planes; plane++) {
                tt_store_word(&to->sums[kind], plane, to_place, (uint64_t)state[plane]);
            }
        }
    }
}

TT_INLINE void tt_pass_step(const tt_pass *pass, int64_t n)
{
    const tt_store_view *store = &pass->store;
    switch (pass->kind) {
    case TT_PASS_FOLD:
        if (!tt_is_blank(&store->sums[TT_OPEN_SUM], n)) {
            tt_fold(&store->sums[TT_OPEN_SUM], n, pass->histories, store, n, false);
        }
        break;
    case TT_PASS_FOLD_COPIES:
    case TT_PASS_FOLD_REST:
        if (!tt_is_blank(&store->sums[TT_OPEN_SUM], n)) {
            tt_fold_copy(pass, n);
        }
        break;
    case TT_PASS_SQUARE: {
        const double per_history = store->sums[TT_TOTAL].words[n].real / (double)pass->histories;
        tt_store_word(&store->sums[TT_SQUARES], 0, n, tt_bits_of(tt_square_of(per_history)));
        break;
    }
    case TT_PASS_CLAIM:
        tt_frame_of(&pass->target.pages,
                    store->pages.page_in_frame[n] % (pass->copy_words / TT_PAGE_WORDS), true);
        break;
    case TT_PASS_CARRY:
        tt_rewrite(store, n, store, n);
        break;
    case TT_PASS_ENTER:
        tt_enter_frame(&store->pages, n);
        break;
    case TT_PASS_SPREAD:
        tt_rewrite(store, n, &pass->target, tt_address_at(&store->pages, n));
        break;
    case TT_PASS_SEARCH:
        if (pass->words[n].bits != 0 && tt_atomic_load(pass->found) == 0) {
            tt_atomic_store(pass->found, 1);
        }
        break;
    }
}

TT_BEGIN_C
/* Runs a pass over host memory, or queues one over device memory. */
tt_status tt_run_pass(const tt_pass *pass, tt_memory memory, void *stream, tt_error *error);
tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error);
TT_END_C

#endif
