/* Folding a batch into the state of a bin: the one place where statistics are formed. */
#ifndef TT_TALLY_ACCUMULATORS_FOLD_H
#define TT_TALLY_ACCUMULATORS_FOLD_H

#include "tally/accumulators/table.h"

/* What a batch adds to statistics in doubles, but for the weighted squares. While the square is
 * not negative, the terms of several batches may be added up first. */
enum { TT_TOTAL_TERM, TT_SQUARE_TERM, TT_BATCH_TERMS };

TT_INLINE void tt_terms_of_batch(double sum, int64_t histories, double terms[TT_BATCH_TERMS])
{
    terms[TT_TOTAL_TERM] = sum;
    terms[TT_SQUARE_TERM] = tt_square_of(sum / (double)histories);
}

TT_INLINE void tt_add_batch_terms(const tt_sums *sums, int64_t place,
                                  const double terms[TT_BATCH_TERMS], bool shared)
{
    tt_add_real(&sums[TT_TOTAL], place, terms[TT_TOTAL_TERM], shared);
    tt_add_squares(&sums[TT_SQUARES], place, terms[TT_SQUARE_TERM], shared);
}

/* Folds the open sum of a batch of `histories` into a place of `sums`, which holds one array for
 * each kind. */
TT_INLINE void tt_fold_batch(const tt_sums *sums, int64_t place, const tt_sums *open,
                             int64_t open_place, int64_t histories, bool shared)
{
    TT_ASSERT(histories > 0);
    const tt_sums *weighted = &sums[TT_WEIGHTED_SQUARES];
    if (!tt_is_exact(open)) { /* apart, since digits would go through a GPU's local memory */
        double terms[TT_BATCH_TERMS];
        tt_terms_of_batch(open->words[open_place].real, histories, terms);
        tt_add_batch_terms(sums, place, terms, shared);
        if (weighted->words) {
            tt_add_squares(weighted, place,
                           tt_scale_squares(terms[TT_SQUARE_TERM], (double)histories), shared);
        }
        return;
    }
    int64_t state[TT_SUM_DIGITS] = {0};
    tt_load_state(open, open_place, state);
    tt_add_state(&sums[TT_TOTAL], place, state, shared);
    const double per_history = tt_value_of_state(open, state) / (double)histories;
    tt_add_square_exactly(&sums[TT_SQUARES], place, per_history * per_history, 1, shared);
    if (weighted->words) {
        tt_add_square_exactly(weighted, place, per_history * per_history, histories, shared);
    }
}

/* Whether folding a batch's sum takes plain additions only. Threads that share places must first
 * fold all batches that do, and then the rest, which only scores beyond 2^480 or 2^-480 leave. */
TT_INLINE bool tt_folds_plainly(const tt_sums *sums, int64_t place, double batch, int64_t histories)
{
    return tt_is_exact(&sums[TT_TOTAL]) ||
           tt_adds_plainly(&sums[TT_SQUARES], place, tt_square_of(batch / (double)histories));
}

#endif
