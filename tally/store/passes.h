/* Work that visits every place or frame of a store, written once for the CPU and the GPU. */
#ifndef TT_TALLY_STORE_PASSES_H
#define TT_TALLY_STORE_PASSES_H

#include "tally/accumulators/fold.h"
#include "tally/bins/batch_map.h"
#include "tally/bins/history_numbers.h"
#include "tally/store/pages.h"
#include "tally/store/word_table.h"
#include "tracktally.h"

#include <float.h>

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
    TT_PASS_RANK,        /* each place: single histories into the target's diagnosis, step one */
    TT_PASS_DIAGNOSE,    /* and step two */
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
    int64_t histories;    /* in the batch to fold or square; in each copy, or 0 if they differ */
    tt_batch_size size;
    tt_batch_map copies;
    int64_t copy_words;
    double copies_per_word;
    uint64_t *keys; /* of the copies' word table */
    tt_history_numbers numbers;
    bool frees_copies;  /* as it diagnoses them, since they will not be folded */
    bool diagnoses_too; /* as a CPU folds them */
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

/* Adds the sum of a batch, at a place, to the target's statistics. */
TT_INLINE void tt_add_open_sum(const tt_pass *pass, int64_t place, int64_t histories,
                               int64_t target_place, bool shared)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    const tt_sums *losses = &pass->target.sums[TT_LOSSES];
    tt_fold_batch(pass->target.sums, target_place, open, place, histories, shared);
    if (losses->words && !tt_is_dry(pass) && open->losses[place].bits != 0) {
        tt_add_real(losses, target_place, open->losses[place].real, shared);
    }
}

TT_INLINE void tt_erase_open_sum(const tt_pass *pass, int64_t place)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    tt_erase(open, place);
    if (open->losses && open->losses[place].bits != 0) {
        open->losses[place].bits = 0;
    }
}

/* Takes the open batch's sum from a place, and folds it into the statistics there. */
TT_INLINE void tt_fold(const tt_pass *pass, int64_t place)
{
    tt_add_open_sum(pass, place, pass->histories, place, TT_ADDS_WITHOUT_WAITING);
    if (!tt_is_dry(pass)) {
        tt_erase_open_sum(pass, place);
    }
}

/* The sum of one small batch in one bin. */
typedef struct tt_copied_sum {
    int64_t target_place, copy;
    double sum; /* unless it is exact */
} tt_copied_sum;

/* Exact, as copies take fewer than 2^48 words together, and much quicker than a division. */
TT_INLINE int64_t tt_copy_of_address(const tt_pass *pass, int64_t address)
{
    return (int64_t)(((double)address + 0.5) * pass->copies_per_word);
}

TT_INLINE int64_t tt_address_in_copy(const tt_pass *pass, int64_t address)
{
    return address - tt_copy_of_address(pass, address) * pass->copy_words;
}

TT_INLINE int64_t tt_histories_of(const tt_pass *pass, int64_t copy)
{
    return pass->histories > 0 ? pass->histories : tt_histories_in_copy(&pass->copies, copy);
}

/* Of a free place, only a `copy` of -1. */
TT_INLINE tt_copied_sum tt_copy_at(const tt_pass *pass, int64_t place)
{
    const int64_t address = (int64_t)pass->keys[place] - 1;
    tt_copied_sum found = {0, -1, pass->store.sums[TT_OPEN_SUM].words[place].real};
    if (address < 0) {
        return found;
    }
    found.copy = tt_copy_of_address(pass, address);
    found.target_place = tt_address_in_copy(pass, address);
    if (pass->target.pages.table) {
        found.target_place = tt_place_of(&pass->target.pages, found.target_place, false);
    }
    return found;
}

TT_INLINE void tt_free_copy(const tt_pass *pass, int64_t place)
{
    tt_erase_open_sum(pass, place);
    pass->keys[place] = 0;
}

/* Frees the place, unless it leaves it for a later pass. */
TT_INLINE void tt_fold_copy(const tt_pass *pass, int64_t place, const tt_copied_sum *copy)
{
    const int64_t histories = tt_histories_of(pass, copy->copy);
    if (pass->kind == TT_PASS_FOLD_COPIES &&
        !tt_folds_plainly(pass->target.sums, copy->target_place, copy->sum, histories)) {
        tt_atomic_store(pass->found, 1);
        return;
    }
    tt_add_open_sum(pass, place, histories, copy->target_place, true);
    if (!tt_is_dry(pass)) {
        tt_free_copy(pass, place);
    }
}

/* Gives the copy of one history its `sum`, also if that is exact. False if there is nothing to
 * diagnose: a sum that is not finite shows in the totals. */
TT_INLINE bool tt_score_history(const tt_pass *pass, int64_t place, tt_copied_sum *history)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    if (tt_is_exact(open)) {
        int64_t state[TT_SUM_DIGITS] = {0};
        tt_load_state(open, place, state);
        history->sum = tt_value_of_state(open, state);
    }
    return history->sum != 0 && fabs(history->sum) <= DBL_MAX;
}

/* The same from any place, which the last pass over it frees. */
TT_INLINE bool tt_take_history(const tt_pass *pass, int64_t place, tt_copied_sum *history)
{
    *history = tt_copy_at(pass, place);
    if (history->copy < 0) {
        return false;
    }
    const bool scored = tt_score_history(pass, place, history);
    if (pass->kind == TT_PASS_DIAGNOSE && pass->frees_copies && !tt_is_dry(pass)) {
        tt_free_copy(pass, place);
    }
    return scored;
}

TT_INLINE void tt_rank_history(const tt_pass *pass, const tt_copied_sum *history)
{
    const tt_sums *sums = pass->target.sums;
    tt_rank_score(tt_record_at(&sums[TT_DIAGNOSIS], history->target_place), history->sum,
                  tt_is_exact(&sums[TT_TOTAL]));
}

/* Gives the record of a ranked history's bin, having named the history there if it is the top. */
TT_INLINE tt_diagnosis_record *tt_name_if_top(const tt_pass *pass, const tt_copied_sum *history)
{
    tt_diagnosis_record *record =
        tt_record_at(&pass->target.sums[TT_DIAGNOSIS], history->target_place);
    if (tt_is_top(record, history->sum)) {
        tt_offer_top_history(record, tt_number_in_copy(&pass->numbers, history->copy));
    }
    return record;
}

/* The second step for a ranked history. */
TT_INLINE void tt_add_history(const tt_pass *pass, const tt_copied_sum *history, bool shared)
{
    const tt_sums *sums = pass->target.sums;
    tt_diagnosis_record *record = tt_name_if_top(pass, history);
    if (tt_is_exact(&sums[TT_TOTAL])) {
        tt_add_powers_exactly(&sums[TT_FIRST_POWER], history->target_place, history->sum, shared);
        return;
    }
    double terms[1 + TT_POWERS];
    tt_terms_of_history(record, history->sum, terms);
    tt_add_history_terms(record, terms, shared);
}

TT_INLINE void tt_weigh(const tt_pass *pass, int64_t place)
{
    const bool unsized = pass->kind == TT_PASS_SIZE;
    const tt_sums *squares = &pass->store.sums[unsized ? TT_UNSIZED_SQUARES : TT_SQUARES];
    const tt_sums *to = pass->target.sums;
    if (tt_is_blank(squares, place)) {
        return;
    }
    int64_t state[TT_SQUARE_DIGITS] = {0};
    tt_load_state(squares, place, state);
    if (unsized) {
        tt_merge_state(&to[TT_SQUARES], TT_SQUARES, place, state);
    }
    if (to[TT_WEIGHTED_SQUARES].words) {
        tt_weigh_state(&to[TT_WEIGHTED_SQUARES], place, state, pass->size);
    }
}

TT_INLINE void tt_rewrite_sum(const tt_sums *from, int64_t place, const tt_sums *to,
                              int64_t to_place)
{
    if (tt_is_blank(from, place)) {
        return;
    }
    int64_t state[TT_MOST_DIGITS] = {0};
    tt_load_state(from, place, state);
    if (to->reached) {
        tt_add_state(to, to_place, state, false);
        return;
    }
    for (int plane = 0; plane < to->planes; plane++) {
        tt_store_word(to, plane, to_place, (uint64_t)state[to->first_digit + plane]);
    }
}

/* Writes the sums of one place, carried, to a place of the target. */
TT_INLINE void tt_rewrite(const tt_pass *pass, int64_t place, int64_t to_place)
{
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        const int width = pass->store.sums[kind].words ? tt_width_of(kind) : 0;
        for (int word = 0; word < width; word++) {
            tt_rewrite_sum(&pass->store.sums[kind], place * width + word, &pass->target.sums[kind],
                           to_place * width + word);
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
            tt_fold(pass, n);
        }
        break;
    case TT_PASS_FOLD_COPIES:
    case TT_PASS_FOLD_REST: {
        const tt_copied_sum copy = tt_copy_at(pass, n);
        if (copy.copy >= 0) {
            tt_fold_copy(pass, n, &copy);
        }
        break;
    }
    case TT_PASS_RANK:
    case TT_PASS_DIAGNOSE: {
        tt_copied_sum history;
        if (!tt_take_history(pass, n, &history)) {
            break;
        }
        if (kind == TT_PASS_RANK) {
            tt_rank_history(pass, &history);
        } else {
            tt_add_history(pass, &history, true);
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
            tt_place_of(&pass->target.pages, tt_address_in_copy(pass, (int64_t)pass->keys[n] - 1),
                        true);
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
