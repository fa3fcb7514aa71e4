/* What a tally keeps for each bin and column. A new statistic is a row here and a line of
 * tt_fold_batch; storing, moving and saving it follow from the row. */
#ifndef TT_TALLY_ACCUMULATORS_TABLE_H
#define TT_TALLY_ACCUMULATORS_TABLE_H

#include "tally/accumulators/diagnosis.h"
#include "tally/accumulators/squares.h"
#include "tracktally.h"

/* A batch of n histories has a sum S, and x = S / n. Only the first three are always kept. */
typedef enum tt_sum_kind {
    TT_OPEN_SUM,
    TT_TOTAL,            /* of S */
    TT_SQUARES,          /* of x */
    TT_WEIGHTED_SQUARES, /* n times those, once batches differ in size */
    TT_UNSIZED_SQUARES,  /* from tt_tally_import, until counts tell their n */
    TT_OPEN_LOSSES,      /* how many scores of an exact sum dropped bits */
    TT_LOSSES,
    TT_DIAGNOSIS,   /* a record of the scores of single histories */
    TT_FIRST_POWER, /* of those scores, and then the others; only if exact */
    TT_SUM_KINDS = TT_FIRST_POWER + TT_POWERS
} tt_sum_kind;

/* Beside the public TT_EXTRA flags. */
enum { TT_NEVER_SAVED = 1 << 30 };

typedef struct tt_accumulator {
    tt_part part;
    unsigned extra;             /* the flag under which it is saved; 0: always */
    bool of_squares;            /* in doubles it is kept as squares.h describes */
    int32_t digits, lowest_bit; /* when exact; one digit stands for a double */
} tt_accumulator;

TT_INLINE tt_accumulator tt_accumulator_of(int kind)
{
    if (kind >= TT_FIRST_POWER) {
        const int power = kind - TT_FIRST_POWER + 1;
        const tt_accumulator row = {TT_ENDED_BATCHES, TT_EXTRA_DIAGNOSIS, power % 2 == 0,
                                    power * TT_BITS_PER_POWER / TT_DIGIT_BITS + 1,
                                    power * TT_SUM_LOWEST_BIT};
        return row;
    }
    const tt_accumulator table[TT_FIRST_POWER] = {
        {TT_OPEN_BATCH, 0, false, TT_SUM_DIGITS, TT_SUM_LOWEST_BIT},
        {TT_ENDED_BATCHES, 0, false, TT_SUM_DIGITS, TT_SUM_LOWEST_BIT},
        {TT_ENDED_BATCHES, 0, true, TT_SQUARE_DIGITS, TT_SQUARE_LOWEST_BIT},
        {TT_ENDED_BATCHES, TT_EXTRA_WEIGHTED_SQUARES, true, TT_SQUARE_DIGITS, TT_SQUARE_LOWEST_BIT},
        {TT_ENDED_BATCHES, TT_NEVER_SAVED, true, TT_SQUARE_DIGITS, TT_SQUARE_LOWEST_BIT},
        {TT_OPEN_BATCH, TT_EXTRA_LOSSES, false, 1, 0},
        {TT_ENDED_BATCHES, TT_EXTRA_LOSSES, false, 1, 0},
        {TT_ENDED_BATCHES, TT_EXTRA_DIAGNOSIS, false, 1, 0},
    };
    return table[kind];
}

/* The words that a place has in each plane. They lie together. */
TT_INLINE int32_t tt_width_of(int kind)
{
    return kind == TT_DIAGNOSIS ? TT_RECORD_WORDS : 1;
}

/* The kind after the last one of a diagnosis. */
TT_INLINE int tt_end_of_diagnosis(bool exact)
{
    return exact ? TT_SUM_KINDS : TT_FIRST_POWER;
}

/* The mean histories of some batches, as a fraction. No `batches`: unknown. */
typedef struct tt_batch_size {
    int64_t histories, batches;
} tt_batch_size;

/* Adds the state that another tally holds of the same accumulator. */
TT_INLINE void tt_merge_state(const tt_sums *sums, int kind, int64_t place, const int64_t *state)
{
    if (kind == TT_DIAGNOSIS) {
        tt_diagnosis_record other;
        memcpy(&other, state, sizeof other);
        if (other.top != 0 && !sums->reached) {
            tt_merge_records(tt_record_at(sums, place), other);
        }
    } else if (!tt_is_exact(sums) && tt_accumulator_of(kind).of_squares) {
        tt_add_squares(sums, place, tt_value_of_state(sums, state), false);
    } else {
        tt_add_state(sums, place, state, false);
    }
}

/* Adds the state of plain squares, from batches of one size, to weighted ones. */
TT_INLINE void tt_weigh_state(const tt_sums *weighted, int64_t place, const int64_t *squares,
                              tt_batch_size size)
{
    if (!tt_is_exact(weighted)) {
        const double histories = (double)size.histories / (double)size.batches;
        tt_add_squares(weighted, place,
                       tt_scale_squares(tt_value_of_state(weighted, squares), histories), false);
        return;
    }
    int64_t state[TT_SQUARE_DIGITS] = {0};
    for (int digit = 0; digit < weighted->digits; digit++) {
        state[digit] = squares[digit];
    }
    if (!tt_scale_digits(state, weighted->digits, size.histories, size.batches)) {
        tt_note_range(weighted, TT_OVERFLOWED);
    }
    tt_add_state(weighted, place, state, false);
}

#endif
