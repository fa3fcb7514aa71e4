/* What a tally keeps for each bin and column. A new statistic is a row here and a line of
 * tt_fold_batch; storing, moving and exchanging it follow from the row. */
#ifndef TT_TALLY_ACCUMULATORS_TABLE_H
#define TT_TALLY_ACCUMULATORS_TABLE_H

#include "tally/accumulators/squares.h"
#include "tracktally.h"

typedef enum tt_sum_kind { TT_OPEN_SUM, TT_TOTAL, TT_SQUARES, TT_SUM_KINDS } tt_sum_kind;

typedef struct tt_accumulator {
    tt_part part;
    bool of_squares;            /* never negative, and in doubles kept as squares.h describes */
    int32_t digits, lowest_bit; /* when exact */
} tt_accumulator;

enum { TT_MOST_DIGITS = TT_SQUARE_DIGITS };

TT_INLINE tt_accumulator tt_accumulator_of(int kind)
{
    const tt_accumulator table[TT_SUM_KINDS] = {
        {TT_OPEN_BATCH, false, TT_SUM_DIGITS, TT_SUM_LOWEST_BIT},
        {TT_ENDED_BATCHES, false, TT_SUM_DIGITS, TT_SUM_LOWEST_BIT},
        {TT_ENDED_BATCHES, true, TT_SQUARE_DIGITS, TT_SQUARE_LOWEST_BIT},
    };
    return table[kind];
}

/* Adds the state that another tally holds of the same accumulator. */
TT_INLINE void tt_merge_state(const tt_sums *sums, int kind, int64_t place, const int64_t *state)
{
    if (tt_accumulator_of(kind).of_squares && !tt_is_exact(sums)) {
        tt_add_squares(sums, place, tt_value_of_state(sums, state), false);
    } else {
        tt_add_state(sums, place, state, false);
    }
}

#endif
