/* Sums of squares, for deviations.
 *
 * A double cannot hold the square of 1e200 or of 1e-200. A sum of squares has no use for its sign,
 * so once it meets such a value it is kept as minus its square root. */
#ifndef TT_TALLY_ACCUMULATORS_SQUARES_H
#define TT_TALLY_ACCUMULATORS_SQUARES_H

#include "tally/accumulators/sums.h"

#include <math.h>

TT_INLINE double tt_square_of(double value)
{
    const double size = fabs(value);
    return size == 0 || (size > 0x1p-480 && size < 0x1p480) ? size * size : -size;
}

TT_INLINE double tt_root_of(double squares)
{
    return squares < 0 ? -squares : sqrt(squares);
}

TT_INLINE double tt_scale_squares(double squares, double factor)
{
    return squares * (squares < 0 ? sqrt(factor) : factor);
}

/* Whether adding `squares` at a place is a plain addition. */
TT_INLINE bool tt_adds_plainly(const tt_sums *sums, int64_t place, double squares)
{
    return squares >= 0 && tt_double_of(tt_cached_load(&sums->words[place].bits)) >= 0;
}

/* For sums in doubles. Additions that are plain must not run beside those that are not. */
TT_INLINE void tt_add_squares(const tt_sums *sums, int64_t place, double squares, bool shared)
{
    if (tt_adds_plainly(sums, place, squares)) {
        tt_add_real(sums, place, squares, shared);
        return;
    }
    uint64_t *word = &sums->words[place].bits;
    uint64_t seen = tt_atomic_load(word);
    for (uint64_t expected = ~seen; seen != expected;) {
        expected = seen;
        const double root = hypot(tt_root_of(tt_double_of(seen)), tt_root_of(squares));
        seen = tt_atomic_swap_if(word, expected, tt_bits_of(-root));
    }
}

/* Adds a square, less its bits below digit 0, a whole number of times. */
TT_INLINE void tt_add_square_exactly(const tt_sums *sums, int64_t place, double square,
                                     int64_t times, bool shared)
{
    const tt_digits digits = tt_split_into_digits(square, sums->lowest_bit);
    if (digits.top >= sums->digits) {
        tt_note_range(sums, TT_OVERFLOWED);
        return;
    }
    if (square != 0 && tt_drops_bits(&digits)) {
        tt_note_range(sums, TT_BITS_DROPPED);
    }
    __uint128_t rest = 0;
    for (int digit = digits.top < 2 ? 0 : digits.top - 2; digit <= digits.top || rest != 0;
         digit++) {
        if (digit <= digits.top) {
            rest += (__uint128_t)digits.digit[digits.top - digit] * (uint64_t)times;
        }
        const bool last = digit == sums->digits - 1;
        tt_add_at_digit(sums, place, digit, last ? (int64_t)rest : (uint32_t)rest, shared);
        rest = last ? 0 : rest >> TT_DIGIT_BITS;
    }
}

#endif
