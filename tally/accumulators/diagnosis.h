/* What a diagnosis keeps of the scores x that single histories made in a bin: the largest, whose it
 * was, and the sums of their powers up to the fourth.
 *
 * Exact sums hold the powers themselves. In doubles those would overflow, and cancel when central
 * moments are formed, so the powers are of d = (x - pivot) / pivot, the pivot being one of the x.
 *
 * Threads that share bins first rank all their scores, and only then add them. */
#ifndef TT_TALLY_ACCUMULATORS_DIAGNOSIS_H
#define TT_TALLY_ACCUMULATORS_DIAGNOSIS_H

#include "tally/accumulators/sums.h"

#include <math.h>

enum { TT_POWERS = 4 };

/* One cache line, as every score visits all of it. Zeros: nothing has scored. */
typedef struct tt_diagnosis_record {
    uint64_t top;               /* the largest x, as tt_top_key gives it */
    uint64_t history;           /* the complement of the lowest number of those that scored it */
    uint64_t pivot;             /* the bits of a double; this and the sums stay 0 if exact */
    double sums[1 + TT_POWERS]; /* of d to the power of 0 to 4 */
} tt_diagnosis_record;

enum { TT_RECORD_WORDS = sizeof(tt_diagnosis_record) / sizeof(tt_word) };

/* A pivot is replaced by a score this many times its size, so that d^4 stays finite. */
#define TT_PIVOT_REACH 0x1p200
/* Marks a pivot while one thread replaces it. */
#define TT_PIVOT_IN_HAND UINT64_MAX
/* Exact powers have the digits for scores up to this. */
#define TT_LARGEST_EXACT_HISTORY 0x1p84

TT_INLINE tt_diagnosis_record *tt_record_at(const tt_sums *records, int64_t place)
{
    return (tt_diagnosis_record *)tt_word_at(records, 0, place * TT_RECORD_WORDS);
}

/* Rises with the score, and is never 0. Rounded, so that the order in which a history's crossings
 * were added does not decide a tie. */
TT_INLINE uint64_t tt_top_key(double score)
{
    const uint64_t bits = tt_bits_of(tt_round_score(score));
    return bits >> 63 != 0 ? ~bits : bits | UINT64_C(1) << 63;
}

TT_INLINE double tt_score_of_key(uint64_t key)
{
    return tt_double_of(key >> 63 != 0 ? key & ~(UINT64_C(1) << 63) : ~key);
}

TT_INLINE double tt_offset_from(double pivot, double score)
{
    /* Only scores of one sign can be near each other, and only those of two can overflow. */
    return (score < 0) == (pivot < 0) ? (score - pivot) / pivot : score / pivot - 1;
}

/* Turns the sums of the powers of d into those of scale * d + shift. */
TT_INLINE void tt_transform_powers(double sums[1 + TT_POWERS], double scale, double shift)
{
    for (int low = 1; low <= TT_POWERS; low++) {
        for (int power = low; power <= TT_POWERS; power++) {
            sums[power] *= scale;
        }
    }
    for (int low = 1; low <= TT_POWERS; low++) {
        for (int power = TT_POWERS; power >= low; power--) {
            sums[power] += shift * sums[power - 1];
        }
    }
}

TT_INLINE void tt_move_pivot(double sums[1 + TT_POWERS], double from, double to)
{
    tt_transform_powers(sums, from / to, tt_offset_from(to, from));
}

/* False of no pivot, and of one in hand. */
TT_INLINE bool tt_pivot_reaches(uint64_t pivot, double score)
{
    return fabs(score) <= fabs(tt_double_of(pivot)) * TT_PIVOT_REACH;
}

TT_OUTLINE void tt_replace_pivot(tt_diagnosis_record *record, double score)
{
    for (uint64_t seen; !tt_pivot_reaches(seen = tt_atomic_load(&record->pivot), score);) {
        if (seen == 0) {
            tt_atomic_swap_if(&record->pivot, 0, tt_bits_of(score));
        } else if (seen != TT_PIVOT_IN_HAND &&
                   tt_atomic_swap_if(&record->pivot, seen, TT_PIVOT_IN_HAND) == seen) {
            tt_fence();
            tt_move_pivot(record->sums, tt_double_of(seen), score);
            tt_fence();
            tt_atomic_store(&record->pivot, tt_bits_of(score));
        }
    }
}

/* The first step for a finite score other than 0. Nearly every call only reads. */
TT_INLINE void tt_rank_score(tt_diagnosis_record *record, double score, bool exact)
{
    const uint64_t key = tt_top_key(score);
    const uint64_t top = tt_cached_load(&record->top);
    const uint64_t pivot = tt_cached_load(&record->pivot);
    const bool is_first =
        !exact && pivot == 0 && tt_atomic_swap_if(&record->pivot, 0, tt_bits_of(score)) == 0;
    if (key > top && tt_atomic_max(&record->top, key)) {
        tt_atomic_store(&record->history, 0);
    }
    if (!exact && !is_first && !tt_pivot_reaches(pivot, score)) {
        tt_replace_pivot(record, score);
    }
}

TT_INLINE bool tt_is_top(const tt_diagnosis_record *record, double score)
{
    return tt_top_key(score) == tt_cached_load(&record->top);
}

TT_INLINE void tt_offer_top_history(tt_diagnosis_record *record, int64_t number)
{
    if (~(uint64_t)number > tt_cached_load(&record->history)) {
        tt_atomic_max(&record->history, ~(uint64_t)number);
    }
}

/* What a ranked score adds to a record's sums. */
TT_INLINE void tt_terms_of_history(const tt_diagnosis_record *record, double score,
                                   double terms[1 + TT_POWERS])
{
    const double offset = tt_offset_from(tt_double_of(tt_cached_load(&record->pivot)), score);
    terms[0] = 1;
    TT_UNROLL
    for (int power = 1; power <= TT_POWERS; power++) {
        terms[power] = terms[power - 1] * offset;
    }
}

TT_INLINE void tt_add_history_terms(tt_diagnosis_record *record, const double terms[1 + TT_POWERS],
                                    bool shared)
{
    TT_UNROLL
    for (int power = 0; power <= TT_POWERS; power++) {
        if (shared) {
            tt_atomic_add_real(&record->sums[power], terms[power]);
        } else {
            record->sums[power] += terms[power];
        }
    }
}

/* Adds the powers of a score, which is rounded once, to the TT_POWERS exact sums from `powers`. */
TT_INLINE void tt_add_powers_exactly(const tt_sums *powers, int64_t place, double score,
                                     bool shared)
{
    enum { SPAN = 3 };
    if (fabs(score) >= TT_LARGEST_EXACT_HISTORY) {
        tt_note_range(powers, TT_OVERFLOWED);
        return;
    }
    const tt_digits digits = tt_split_into_digits(tt_round_score(score), TT_SUM_LOWEST_BIT);
    uint32_t product[TT_POWERS * SPAN] = {1};
    TT_UNROLL
    for (int power = 1; power <= TT_POWERS; power++) {
        const int64_t sign = digits.negative && power % 2 == 1 ? -1 : 1;
        uint64_t owed[SPAN] = {0}; /* to this digit of the product and the next two */
        TT_UNROLL
        for (int n = 0; n < power * SPAN; n++) {
            const uint64_t low = owed[0] + (uint64_t)product[n] * digits.digit[2];
            const uint64_t middle =
                owed[1] + (uint64_t)product[n] * digits.digit[1] + (low >> TT_DIGIT_BITS);
            const uint64_t high =
                owed[2] + (uint64_t)product[n] * digits.digit[0] + (middle >> TT_DIGIT_BITS);
            product[n] = (uint32_t)low;
            owed[0] = (uint32_t)middle;
            owed[1] = (uint32_t)high;
            owed[2] = high >> TT_DIGIT_BITS;
            tt_add_at_digit(&powers[power - 1], place, power * (digits.top - (SPAN - 1)) + n,
                            sign * product[n], shared);
        }
    }
}

/* Adds a record of other histories. No other thread may use this one. */
TT_INLINE void tt_merge_records(tt_diagnosis_record *record, tt_diagnosis_record other)
{
    if (other.top > record->top || (other.top == record->top && other.history > record->history)) {
        record->top = other.top;
        record->history = other.history;
    }
    if (other.pivot == 0) {
        return;
    }
    const double pivot = tt_double_of(record->pivot);
    const double other_pivot = tt_double_of(other.pivot);
    if (fabs(other_pivot) > fabs(pivot)) {
        tt_move_pivot(record->sums, pivot, other_pivot);
        record->pivot = other.pivot;
    } else {
        tt_move_pivot(other.sums, other_pivot, pivot);
    }
    for (int power = 0; power <= TT_POWERS; power++) {
        record->sums[power] += other.sums[power];
    }
}

#endif
