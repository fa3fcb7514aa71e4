/* An array of sums, in doubles or exact, and how to add to one and read it. */
#ifndef TT_TALLY_ACCUMULATORS_SUMS_H
#define TT_TALLY_ACCUMULATORS_SUMS_H

#include "core/atomic.h"
#include "tally/accumulators/exact.h"

typedef union tt_word {
    double real;
    uint64_t bits;
} tt_word;

/* Each digit has a plane of its own, so that those no score reaches are never touched. */
typedef struct tt_sums {
    tt_word *words;
    int64_t plane_words;
    int32_t planes;     /* 1: doubles */
    int32_t lowest_bit; /* of exact sums */
    uint64_t *overflow; /* set when a value is out of range */
} tt_sums;

TT_INLINE bool tt_is_exact(const tt_sums *sums)
{
    return sums->planes > 1;
}

TT_INLINE tt_word *tt_word_at(const tt_sums *sums, int plane, int64_t place)
{
    return sums->words + plane * sums->plane_words + place;
}

/* In the functions that add, `shared` says that other threads may be adding to the same sum. */
TT_INLINE void tt_add_real(const tt_sums *sums, int64_t place, double value, bool shared)
{
    if (shared) {
        tt_atomic_add_real(&sums->words[place].real, value);
    } else {
        sums->words[place].real += value;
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

TT_INLINE void tt_add_exactly(const tt_sums *sums, int64_t place, double value, bool shared)
{
    const tt_digits digits = tt_split_into_digits(value, sums->lowest_bit);
    if ((uint32_t)digits.top >= (uint32_t)sums->planes) {
        if (digits.top > 0) {
            tt_atomic_store(sums->overflow, 1);
        }
        return;
    }
    tt_word *word = tt_word_at(sums, digits.top, place);
    TT_UNROLL
    for (int n = 0; n < 3; n++) {
        if (digits.top >= n && digits.digit[n] != 0) {
            const int64_t digit = digits.digit[n];
            tt_add_digit(word - n * sums->plane_words, digits.negative ? -digit : digit, shared);
        }
    }
}

/* One sum in a form that can be kept or sent: a double's bits, or carried digits. */
TT_INLINE void tt_load_state(const tt_sums *sums, int64_t place, int64_t *state)
{
    state[0] = (int64_t)sums->words[place].bits;
    for (int plane = 1; plane < sums->planes; plane++) {
        state[plane] = (int64_t)tt_word_at(sums, plane, place)->bits;
    }
    if (tt_is_exact(sums) && !tt_carry(state, sums->planes)) {
        tt_atomic_store(sums->overflow, 1);
    }
}

TT_INLINE void tt_add_state(const tt_sums *sums, int64_t place, const int64_t *state, bool shared)
{
    if (!tt_is_exact(sums)) {
        tt_add_real(sums, place, tt_double_of((uint64_t)state[0]), shared);
        return;
    }
    for (int plane = 0; plane < sums->planes; plane++) {
        if (state[plane] != 0) {
            const int64_t digit =
                tt_add_digit(tt_word_at(sums, plane, place), state[plane], shared);
            if (plane == sums->planes - 1 && !tt_top_digit_fits(digit)) {
                tt_atomic_store(sums->overflow, 1);
            }
        }
    }
}

TT_INLINE double tt_value_of_state(const tt_sums *sums, const int64_t *state)
{
    return tt_is_exact(sums) ? tt_value_of_digits(state, sums->planes, sums->lowest_bit)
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
