/* Work that visits every place or frame of a store, written once for the CPU and the GPU. */
#ifndef TT_TALLY_STORE_PASSES_H
#define TT_TALLY_STORE_PASSES_H

#include "tally/accumulators/fold.h"
#include "tally/bins/batch_map.h"
#include "tally/store/pages.h"
#include "tally/store/word_table.h"
#include "tracktally.h"

/* A GPU does not wait for an atomic addition, as it would for the load of a plain one. */
#ifdef __CUDA_ARCH__
#define TT_ADDS_WITHOUT_WAITING true
#else
#define TT_ADDS_WITHOUT_WAITING false
#endif

typedef struct tt_store_view {
    tt_sums sums[TT_SUM_KINDS]; /* `words` is NULL for those not yet needed */
    tt_pages pages;
} tt_store_view;

typedef enum tt_pass_kind {
    TT_PASS_FOLD,        /* each place: the open batch into the statistics */
    TT_PASS_FOLD_COPIES, /* each place: small batches into the target's statistics */
    TT_PASS_FOLD_REST,   /* what that left, and set `found` for: squares that do not add plainly */
    TT_PASS_SQUARE,      /* each place: the squares of a lone batch, from its totals */
    TT_PASS_WEIGH,       /* each place: the squares, times `size`, into the weighted ones */
    TT_PASS_SIZE,        /* each place: the unsized squares, of that `size`, into both */
    TT_PASS_CLAIM,       /* each place: a frame in the target for its address in copy 0 */
    TT_PASS_CARRY,       /* each place */
    TT_PASS_ENTER,       /* each frame: into a fresh page table */
    TT_PASS_SPREAD,      /* each place: to its address in a dense target */
    TT_PASS_SEARCH,      /* each of `words`: sets `found` if it is not 0 */
    TT_PASS_KINDS
} tt_pass_kind;

typedef struct tt_pass {
    tt_pass_kind kind;
    int64_t count;
    tt_store_view store;
    tt_store_view target; /* that the pass writes statistics to, which may be the same */
    int64_t histories;    /* in the batch to fold or square */
    tt_batch_size size;
    tt_batch_map copies;
    int64_t copy_words;
    uint64_t *keys; /* of the copies' word table */
    const tt_word *words;
    uint64_t *found;
} tt_pass;

TT_INLINE bool tt_is_dry(const tt_pass *pass)
{
    return pass->target.sums[TT_TOTAL].reached;
}

TT_INLINE bool tt_has_open_score(const tt_pass *pass, int64_t place)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    return !tt_is_blank(open, place) ||
           (pass->target.sums[TT_LOSSES].words && open->losses[place].bits != 0);
}

/* Takes a batch's sum from its place, and folds it into the target's statistics. */
TT_INLINE void tt_fold(const tt_pass *pass, int64_t place, int64_t histories, int64_t target_place,
                       bool shared)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    const tt_sums *losses = &pass->target.sums[TT_LOSSES];
    tt_fold_batch(pass->target.sums, target_place, open, place, histories, shared);
    if (tt_is_dry(pass)) {
        return;
    }
    tt_erase(open, place);
    if (losses->words && open->losses[place].bits != 0) {
        tt_add_real(losses, target_place, open->losses[place].real, shared);
        open->losses[place].bits = 0;
    }
}

/* The sum of one small batch in one bin. */
typedef struct tt_copied_sum {
    int64_t target_place, histories;
    double sum; /* unless it is exact */
} tt_copied_sum;

/* False if the place is free. */
TT_INLINE bool tt_read_copy(const tt_pass *pass, int64_t place, tt_copied_sum *found)
{
    const int64_t address = (int64_t)pass->keys[place] - 1;
    found->sum = pass->store.sums[TT_OPEN_SUM].words[place].real;
    if (address < 0) {
        return false;
    }
    const int64_t copy = address / pass->copy_words;
    found->target_place = address - copy * pass->copy_words;
    if (pass->target.pages.table) {
        found->target_place = tt_place_of(&pass->target.pages, found->target_place, false);
    }
    found->histories = tt_histories_in_copy(&pass->copies, copy);
    return true;
}

/* Frees the place, unless it leaves it for a later pass. */
TT_INLINE void tt_fold_copy(const tt_pass *pass, int64_t place, const tt_copied_sum *copy)
{
    if (pass->kind == TT_PASS_FOLD_COPIES &&
        !tt_folds_plainly(pass->target.sums, copy->target_place, copy->sum, copy->histories)) {
        tt_atomic_store(pass->found, 1);
        return;
    }
    tt_fold(pass, place, copy->histories, copy->target_place, true);
    if (!tt_is_dry(pass)) {
        pass->keys[place] = 0;
    }
}

TT_INLINE void tt_weigh(const tt_pass *pass, int64_t place)
{
    const bool unsized = pass->kind == TT_PASS_SIZE;
    const tt_sums *squares = &pass->store.sums[unsized ? TT_UNSIZED_SQUARES : TT_SQUARES];
    const tt_sums *to = pass->target.sums;
    if (tt_is_blank(squares, place)) {
        return;
    }
    int64_t state[TT_MOST_DIGITS] = {0};
    tt_load_state(squares, place, state);
    if (unsized) {
        tt_merge_state(&to[TT_SQUARES], TT_SQUARES, place, state);
    }
    if (to[TT_WEIGHTED_SQUARES].words) {
        tt_weigh_state(&to[TT_WEIGHTED_SQUARES], place, state, pass->size);
    }
}

/* Writes the sums of one place, carried, to a place of the target. */
TT_INLINE void tt_rewrite(const tt_pass *pass, int64_t place, int64_t to_place)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        const tt_sums *from = &pass->store.sums[kind];
        const tt_sums *to = &pass->target.sums[kind];
        if (!from->words || tt_is_blank(from, place)) {
            continue;
        }
        int64_t state[TT_MOST_DIGITS] = {0};
        tt_load_state(from, place, state);
        if (tt_is_dry(pass)) {
            tt_add_state(to, to_place, state, false);
            continue;
        }
        for (int plane = 0; plane < to->planes; plane++) {
            tt_store_word(to, plane, to_place, (uint64_t)state[to->first_digit + plane]);
        }
    }
}

/* `kind` is the pass's own. Given a constant, the other kinds are compiled away. */
TT_INLINE void tt_pass_step(const tt_pass *pass, tt_pass_kind kind, int64_t n)
{
    const tt_store_view *store = &pass->store;
    switch (kind) {
    case TT_PASS_FOLD:
        if (tt_has_open_score(pass, n)) {
            tt_fold(pass, n, pass->histories, n, TT_ADDS_WITHOUT_WAITING);
        }
        break;
    case TT_PASS_FOLD_COPIES:
    case TT_PASS_FOLD_REST: {
        tt_copied_sum copy;
        if (tt_read_copy(pass, n, &copy)) {
            tt_fold_copy(pass, n, &copy);
        }
        break;
    }
    case TT_PASS_SQUARE: {
        const double per_history = store->sums[TT_TOTAL].words[n].real / (double)pass->histories;
        tt_store_word(&store->sums[TT_SQUARES], 0, n, tt_bits_of(tt_square_of(per_history)));
        break;
    }
    case TT_PASS_WEIGH:
    case TT_PASS_SIZE:
        tt_weigh(pass, n);
        break;
    case TT_PASS_CLAIM:
        if (pass->keys[n] != 0) {
            tt_place_of(&pass->target.pages, (int64_t)(pass->keys[n] - 1) % pass->copy_words, true);
        }
        break;
    case TT_PASS_CARRY:
        tt_rewrite(pass, n, n);
        break;
    case TT_PASS_ENTER:
        tt_enter_frame(&store->pages, n);
        break;
    case TT_PASS_SPREAD:
        tt_rewrite(pass, n, tt_address_at(&store->pages, n));
        break;
    case TT_PASS_SEARCH:
        if (pass->words[n].bits != 0 && tt_atomic_load(pass->found) == 0) {
            tt_atomic_store(pass->found, 1);
        }
        break;
    case TT_PASS_KINDS:
        break;
    }
}

TT_BEGIN_C
/* Runs a pass over host memory, or queues one over device memory. */
tt_status tt_run_pass(const tt_pass *pass, tt_memory memory, void *stream, tt_error *error);
tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error);
TT_END_C

#endif
