/* Folding a batch into the state of a bin: the one place where statistics are formed. */
#ifndef TT_TALLY_ACCUMULATORS_FOLD_H
#define TT_TALLY_ACCUMULATORS_FOLD_H

#include "tally/accumulators/table.h"

/* Folds a batch of `histories` into a place of `sums`, which holds one array for each kind.
 * `batch` is its sum as tt_load_state gives it: a double's bits, or carried digits. */
TT_INLINE void tt_fold_batch(const tt_sums *sums, int64_t place, const int64_t *batch,
                             int64_t histories, bool shared)
{
    const double per_history = tt_value_of_state(&sums[TT_TOTAL], batch) / (double)histories;
    tt_add_state(&sums[TT_TOTAL], place, batch, shared);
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
