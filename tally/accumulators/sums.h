/* An array of sums, in doubles or exact, and how to add to one and read it. */
#ifndef TT_TALLY_ACCUMULATORS_SUMS_H
#define TT_TALLY_ACCUMULATORS_SUMS_H

#include "core/atomic.h"
#include "core/invariant.h"
#include "tally/accumulators/exact.h"

#include <stddef.h>

typedef union tt_word {
    double real;
    uint64_t bits;
} tt_word;

/* The worst that has happened to any value. */
typedef enum tt_range { TT_IN_RANGE, TT_BITS_DROPPED, TT_OVERFLOWED } tt_range;

/* Each digit has a plane of its own, so that those no score reaches are never touched. Open sums
 * hold every plane. Statistics may hold only a window of them, outside which all digits are 0. */
typedef struct tt_sums {
    tt_word *words;
    int64_t plane_words;
    int32_t planes, first_digit; /* the window */
    int32_t digits;              /* 1: doubles */
    int32_t lowest_bit;          /* of digit 0 */
    uint64_t *range;             /* a tt_range */
    tt_word *losses;             /* of open exact sums: how many scores dropped bits, by place */
    /* Makes a dry run: statistics are left as they are, and this gets a bit for each digit that
     * would have been added to. */
    uint64_t *reached;
} tt_sums;

TT_INLINE bool tt_is_exact(const tt_sums *sums)
{
    return sums->digits > 1;
}

TT_INLINE void tt_note_range(const tt_sums *sums, tt_range range)
{
    tt_atomic_max(sums->range, range);
}

/* Sums are mapped pages, whose bounds the address sanitizer does not know. */
TT_INLINE tt_word *tt_word_at(const tt_sums *sums, int plane, int64_t place)
{
    TT_ASSERT(plane >= 0 && plane < sums->planes);
    TT_ASSERT(place >= 0 && place < sums->plane_words);
    return sums->words + plane * sums->plane_words + place;
}

/* In the functions that add, `shared` says that other threads may be adding to the same sum. */
TT_INLINE void tt_add_real(const tt_sums *sums, int64_t place, double value, bool shared)
{
    TT_ASSERT(!tt_is_exact(sums));
    double *sum = &tt_word_at(sums, 0, place)->real;
    if (shared) {
        tt_atomic_add_real(sum, value);
    } else {
        *sum += value;
    }
}

TT_INLINE int64_t tt_add_digit(tt_word *to, int64_t digit, bool shared)
{
    uint64_t *word = &to->bits;
    if (shared) {
        return (int64_t)(tt_atomic_add(word, (uint64_t)digit) + (uint64_t)digit);
    }
    *word += (uint64_t)digit;
    return (int64_t)*word;
}

/* For open sums. */
TT_INLINE void tt_add_exactly(const tt_sums *sums, int64_t place, double value, bool shared)
{
    TT_ASSERT(sums->planes == TT_SUM_DIGITS && sums->losses != NULL);
    const tt_digits digits = tt_split_into_digits(value, sums->lowest_bit);
    if ((uint32_t)(digits.top - 2) >= TT_SUM_DIGITS - 2) {
        if (digits.top >= TT_SUM_DIGITS) {
            tt_note_range(sums, TT_OVERFLOWED);
            return;
        }
        if (value != 0 && tt_drops_bits(&digits)) {
            tt_atomic_add_real(&sums->losses[place].real, 1);
            tt_note_range(sums, TT_BITS_DROPPED);
        }
        if (digits.top < 0) {
            return;
        }
    }
    tt_word *word = tt_word_at(sums, digits.top, place);
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        if (digits.top >= n && digits.digit[n] != 0) {
            const uint64_t digit = digits.negative ? -(uint64_t)digits.digit[n] : digits.digit[n];
            uint64_t *to = &word[-n * sums->plane_words].bits;
            if (shared) {
                tt_atomic_add_blindly(to, digit);
            } else {
                *to += digit;
            }
        }
    }
}

/* One sum in a form that can be kept or sent: a double's bits, or all its digits, carried. */
TT_INLINE void tt_load_state(const tt_sums *sums, int64_t place, int64_t *state)
{
    if (!tt_is_exact(sums)) {
        state[0] = (int64_t)sums->words[place].bits;
        return;
    }
    for (int digit = 0; digit < sums->digits; digit++) {
        const int plane = digit - sums->first_digit;
        const bool held = plane >= 0 && plane < sums->planes;
        state[digit] = held ? (int64_t)tt_word_at(sums, plane, place)->bits : 0;
    }
    if (!tt_carry(state, sums->digits)) {
        tt_note_range(sums, TT_OVERFLOWED);
    }
}

TT_INLINE void tt_note_reached(const tt_sums *sums, int digit)
{
    uint64_t seen = tt_atomic_load(sums->reached);
    while ((seen >> digit & 1) == 0) {
        seen = tt_atomic_swap_if(sums->reached, seen, seen | UINT64_C(1) << digit);
    }
}

/* Adds to one digit of an exact statistic. */
TT_INLINE void tt_add_at_digit(const tt_sums *sums, int64_t place, int digit, int64_t value,
                               bool shared)
{
    if (value == 0) {
        return;
    }
    if (sums->reached) {
        tt_note_reached(sums, digit);
        return;
    }
    const int plane = digit - sums->first_digit;
    const bool held = plane >= 0 && plane < sums->planes;
    TT_ASSERT(held);
    if (!held || !tt_top_digit_fits(tt_add_digit(tt_word_at(sums, plane, place), value, shared))) {
        tt_note_range(sums, TT_OVERFLOWED);
    }
}

TT_INLINE void tt_add_state(const tt_sums *sums, int64_t place, const int64_t *state, bool shared)
{
    if (tt_is_exact(sums)) {
        for (int digit = 0; digit < sums->digits; digit++) {
            tt_add_at_digit(sums, place, digit, state[digit], shared);
        }
    } else if (!sums->reached) {
        tt_add_real(sums, place, tt_double_of((uint64_t)state[0]), shared);
    }
}

TT_INLINE double tt_value_of_state(const tt_sums *sums, const int64_t *state)
{
    return tt_is_exact(sums) ? tt_value_of_digits(state, sums->digits, sums->lowest_bit)
                             : tt_double_of((uint64_t)state[0]);
}

/* Whether no word of a sum is set. Digits that cancel only when carried count as set. */
TT_INLINE bool tt_is_blank(const tt_sums *sums, int64_t place)
{
    uint64_t any = 0;
    for (int plane = 0; plane < sums->planes; plane++) {
        any |= tt_word_at(sums, plane, place)->bits;
    }
    return any == 0;
}

/* Writes only words that change, as host pages cost memory once written. */
TT_INLINE void tt_store_word(const tt_sums *sums, int plane, int64_t place, uint64_t bits)
{
    tt_word *word = tt_word_at(sums, plane, place);
    if (word->bits != bits) {
        word->bits = bits;
    }
}

TT_INLINE void tt_erase(const tt_sums *sums, int64_t place)
{
    for (int plane = 0; plane < sums->planes; plane++) {
        tt_store_word(sums, plane, place, 0);
    }
}

#endif
