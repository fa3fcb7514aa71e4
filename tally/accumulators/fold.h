/* Folding a batch into the state of a bin: the one place where statistics are formed. */
#ifndef TT_TALLY_ACCUMULATORS_FOLD_H
#define TT_TALLY_ACCUMULATORS_FOLD_H

#include "tally/accumulators/table.h"

/* Adds one of the open sums to a total, and returns its value. */
TT_INLINE double tt_add_to_total(const tt_sums *totals, int64_t place, const tt_sums *open,
                                 int64_t open_place, bool shared)
{
    if (!tt_is_exact(open)) { /* apart, since digits would go through a GPU's local memory */
        const double sum = open->words[open_place].real;
        tt_add_real(totals, place, sum, shared);
        return sum;
    }
    int64_t state[TT_SUM_DIGITS] = {0};
    tt_load_state(open, open_place, state);
    tt_add_state(totals, place, state, shared);
    return tt_value_of_state(totals, state);
}

/* Folds the open sum of a batch of `histories` into a place of `sums`, which holds one array for
 * each kind. */
TT_INLINE void tt_fold_batch(const tt_sums *sums, int64_t place, const tt_sums *open,
                             int64_t open_place, int64_t histories, bool shared)
{
    TT_ASSERT(histories > 0);
    const double per_history =
        tt_add_to_total(&sums[TT_TOTAL], place, open, open_place, shared) / (double)histories;
    tt_add_square_of(&sums[TT_SQUARES], place, per_history, 1, shared);
    if (sums[TT_WEIGHTED_SQUARES].words) {
        tt_add_square_of(&sums[TT_WEIGHTED_SQUARES], place, per_history, histories, shared);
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
