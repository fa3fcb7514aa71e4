/* Exact sums: fixed-point numbers in base 2^32, one digit to a signed 64-bit word.
 *
 * The spare bits let 2^31 values be added before any carry, so adding is up to three independent
 * integer additions, in any order. Carrying brings every digit but the top one into
 * [-2^31, 2^31), a form that equal sums share. */
#ifndef TT_TALLY_ACCUMULATORS_EXACT_H
#define TT_TALLY_ACCUMULATORS_EXACT_H

#include "core/numbers.h"

#include <stdbool.h>

enum {
    TT_DIGIT_BITS = 32,
    /* Sums of scores: bits from 2^-216, values below 2^72. */
    TT_SUM_DIGITS = 9,
    TT_SUM_LOWEST_BIT = -216,
    /* Sums of squares: bits from 2^-408, values below 2^168. */
    TT_SQUARE_DIGITS = 18,
    TT_SQUARE_LOWEST_BIT = -408,
    /* Sums of a history's score to some power: that many times the bits from 2^-216 to 2^84. */
    TT_BITS_PER_POWER = 300,
    TT_MOST_DIGITS = 4 * TT_BITS_PER_POWER / TT_DIGIT_BITS + 1,
    /* With this many significant bits, most scores span two digits and not three. */
    TT_SCORE_BITS = 44
};

/* A top digit this large counts as an overflow, while there is still room to notice. */
#define TT_TOP_DIGIT_LIMIT (INT64_C(1) << 61)

/* The one rounding that an exact score undergoes: to nearest, ties away from zero. */
TT_INLINE double tt_round_score(double score)
{
    const uint64_t unit = UINT64_C(1) << (53 - TT_SCORE_BITS);
    return tt_double_of((tt_bits_of(score) + unit / 2) & ~(unit - 1));
}

/* digit[n] belongs at position top - n. Those below position 0 are dropped. */
typedef struct tt_digits {
    int32_t top;
    bool negative;
    uint32_t digit[3];
} tt_digits;

TT_INLINE tt_digits tt_split_into_digits(double value, int lowest_bit)
{
    const uint64_t bits = tt_bits_of(value);
    const int32_t leading_bit = (int32_t)(bits >> 52 & 0x7FF) - 1023 - lowest_bit;
    const int32_t shift = leading_bit & (TT_DIGIT_BITS - 1);
    const uint64_t significand = bits << 11 | UINT64_C(1) << 63;
    const uint64_t rest = significand << (shift + 1);
    const tt_digits digits = {
        leading_bit >> 5,
        bits >> 63 != 0,
        {(uint32_t)(significand >> (63 - shift)), (uint32_t)(rest >> 32), (uint32_t)rest}};
    return digits;
}

/* Whether a value other than 0 has bits below position 0. */
TT_INLINE bool tt_drops_bits(const tt_digits *digits)
{
    return digits->top < 0 || (digits->top < 1 && digits->digit[1] != 0) ||
           (digits->top < 2 && digits->digit[2] != 0);
}

TT_INLINE bool tt_top_digit_fits(int64_t digit)
{
    return digit < TT_TOP_DIGIT_LIMIT && digit > -TT_TOP_DIGIT_LIMIT;
}

/* False if the sum is too large. */
TT_INLINE bool tt_carry(int64_t *digit, int count)
{
    for (int n = 0; n + 1 < count; n++) {
        const int64_t kept = (int32_t)digit[n];
        digit[n + 1] = (int64_t)((uint64_t)digit[n + 1] +
                                 (uint64_t)((digit[n] >> TT_DIGIT_BITS) + (kept < 0)));
        digit[n] = kept;
    }
    return tt_top_digit_fits(digit[count - 1]);
}

/* Multiplies carried squares by a fraction, and carries them. Only a fraction that is not a whole
 * number rounds, in the lowest digit. False if the product is too large. */
TT_OUTLINE bool tt_scale_digits(int64_t *digit, int count, int64_t numerator, int64_t denominator)
{
    const __int128_t base = (__int128_t)1 << TT_DIGIT_BITS;
    const bool whole = numerator % denominator == 0;
    const int64_t factor = whole ? numerator / denominator : numerator;
    __int128_t wide[TT_SQUARE_DIGITS];
    __int128_t rest = 0;
    for (int n = count - 1; n >= 0; n--) {
        const __int128_t product = rest * base + (__int128_t)digit[n] * factor;
        wide[n] = whole ? product : product / denominator;
        rest = whole ? 0 : product - wide[n] * denominator;
    }
    rest = 0;
    for (int n = 0; n < count; n++) {
        rest += wide[n];
        digit[n] = n + 1 < count ? (int32_t)rest : (int64_t)rest;
        rest = (rest - digit[n]) >> TT_DIGIT_BITS;
    }
    return rest == 0 && tt_top_digit_fits(digit[count - 1]);
}

/* The value of carried digits, within a unit in the last place. */
TT_INLINE double tt_value_of_digits(const int64_t *digit, int count, int lowest_bit)
{
    double value = 0;
    for (int n = 0; n < count; n++) {
        value += (double)digit[n] * tt_power_of_two(lowest_bit + n * TT_DIGIT_BITS);
    }
    return value;
}

#endif
