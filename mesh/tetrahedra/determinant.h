/* Determinants of differences, worked out in a long integer. Unlike sums of floating-point parts,
 * that cannot underflow, so a direction component of 5e-324 counts. */
#ifndef TT_MESH_TETRAHEDRA_DETERMINANT_H
#define TT_MESH_TETRAHEDRA_DETERMINANT_H

#include "core/invariant.h"
#include "core/numbers.h"

#include <math.h>
#include <stdbool.h>

/* value * 2^exponent. The value has the true sign, and is right to two units in its last place. */
typedef struct tt_scaled {
    double value;
    int exponent;
} tt_scaled;

/* Holds 24 products of three numbers below 2^400. */
enum { TT_DETERMINANT_WORDS = 72 };

typedef unsigned __int128 tt_two_words;

/* A double is its significand times 2^tt_last_place. */
TT_INLINE int tt_last_place(double value)
{
    const int field = (int)(tt_bits_of(value) >> 52 & 0x7ff);
    return (field > 0 ? field : 1) - 1075;
}

TT_INLINE uint64_t tt_significand(double value)
{
    const uint64_t bits = tt_bits_of(value);
    const uint64_t hidden = UINT64_C(1) << 52;
    return (bits & (hidden - 1)) | (bits >> 52 & 0x7ff ? hidden : 0);
}

/* Adds a * b * c to a two's complement number whose last place is 2^base. */
TT_INLINE void tt_add_product(uint64_t *sum, int words, int base, double a, double b, double c)
{
    const tt_two_words pair = (tt_two_words)tt_significand(a) * tt_significand(b);
    tt_two_words low = (tt_two_words)(uint64_t)pair * tt_significand(c);
    tt_two_words high = (pair >> 64) * tt_significand(c) + (low >> 64);
    const int place = tt_last_place(a) + tt_last_place(b) + tt_last_place(c) - base;
    low = (tt_two_words)(uint64_t)low << place % 64;
    uint64_t word = (uint64_t)low;
    const uint64_t flip = (a < 0) ^ (b < 0) ^ (c < 0) ? ~UINT64_C(0) : 0;
    uint64_t carry = flip & 1;
    TT_NO_UNROLL
    for (int n = place / 64; n < words; n++) {
        const tt_two_words total = (tt_two_words)sum[n] + (word ^ flip) + carry;
        sum[n] = (uint64_t)total;
        carry = (uint64_t)(total >> 64);
        low = low >> 64 | (tt_two_words)(uint64_t)high << place % 64;
        high >>= 64;
        word = (uint64_t)low;
    }
}

TT_INLINE tt_scaled tt_round_words(uint64_t *sum, int words, int base)
{
    const uint64_t flip = sum[words - 1] >> 63 ? ~UINT64_C(0) : 0;
    uint64_t carry = flip & 1;
    int top = 0;
    TT_NO_UNROLL
    for (int n = 0; n < words; n++) {
        sum[n] = (sum[n] ^ flip) + carry;
        carry &= sum[n] == 0;
        top = sum[n] != 0 ? n : top;
    }
    const double size = (double)sum[top] + (top > 0 ? (double)sum[top - 1] * 0x1p-64 : 0);
    const tt_scaled rounded = {flip ? -size : size, base + 64 * top};
    return rounded;
}

/* The determinant of the rows a, b and c, with `origin` taken from the first `points` of them. */
TT_OUTLINE tt_scaled tt_exact_determinant(const double *a, const double *b, const double *c,
                                          int points, const double *origin)
{
    const double *const given[4] = {a, b, c, origin};
    int least = 2000;
    int most = -2000;
    TT_NO_UNROLL
    for (int n = 0; n < 12; n++) {
        const double value = given[n / 3][n % 3];
        least = value != 0 && tt_last_place(value) < least ? tt_last_place(value) : least;
        most = value != 0 && tt_last_place(value) > most ? tt_last_place(value) : most;
    }
    const int words = (int)tt_max(3 * (most - least) + 3 * 53 + 6, 0) / 64 + 1;
    TT_ASSERT(words <= TT_DETERMINANT_WORDS);
    uint64_t sum[TT_DETERMINANT_WORDS];
    memset(sum, 0, words * sizeof *sum);
    /* A determinant is linear in each row, and 0 if two rows are the origin. */
    TT_NO_UNROLL
    for (int replaced = -1; replaced < points; replaced++) {
        TT_NO_UNROLL
        for (int term = 0; term < 6; term++) {
            const int turn = 1 + term / 3;
            const double x = (replaced == 0 ? origin : a)[term % 3];
            const double y = (replaced == 1 ? origin : b)[(term + turn) % 3];
            const double z = (replaced == 2 ? origin : c)[(term + 2 * turn) % 3];
            if (x != 0 && y != 0 && z != 0) {
                tt_add_product(sum, words, 3 * least, (turn == 2) != (replaced >= 0) ? -x : x, y,
                               z);
            }
        }
    }
    return tt_round_words(sum, words, 3 * least);
}

#endif
