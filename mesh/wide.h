/* Double-double arithmetic: numbers of about 32 digits, held as the unevaluated sum of two doubles.
 */
#ifndef TT_MESH_WIDE_H
#define TT_MESH_WIDE_H

#include "mesh/lanes.h"

/* `head` is the value rounded to a double, and `tail` is the rest. */
typedef struct tt_wide {
    tt_reals head, tail;
} tt_wide;

TT_LANE_FUNCTION tt_wide tt_wide_of(tt_reals value)
{
    const tt_wide wide = {value, tt_all(0)};
    return wide;
}

/* Knuth's TwoSum. */
TT_LANE_FUNCTION tt_wide tt_exact_sum(tt_reals a, tt_reals b)
{
    const tt_reals head = a + b;
    const tt_reals from_b = head - a;
    const tt_wide sum = {head, (a - (head - from_b)) + (b - from_b)};
    return sum;
}

TT_LANE_FUNCTION tt_wide tt_exact_product(tt_reals a, tt_reals b)
{
    const tt_wide product = {a * b, tt_fma(a, b, -(a * b))};
    return product;
}

TT_LANE_FUNCTION tt_wide tt_wide_add(tt_wide a, tt_wide b)
{
    const tt_wide heads = tt_exact_sum(a.head, b.head);
    const tt_wide tails = tt_exact_sum(a.tail, b.tail);
    const tt_wide most = tt_exact_sum(heads.head, heads.tail + tails.head);
    return tt_exact_sum(most.head, most.tail + tails.tail);
}

TT_LANE_FUNCTION tt_wide tt_wide_subtract(tt_wide a, tt_wide b)
{
    const tt_wide negated = {-b.head, -b.tail};
    return tt_wide_add(a, negated);
}

TT_LANE_FUNCTION tt_wide tt_wide_multiply(tt_wide a, tt_wide b)
{
    const tt_wide heads = tt_exact_product(a.head, b.head);
    return tt_exact_sum(heads.head, heads.tail + (a.head * b.tail + a.tail * b.head));
}

TT_LANE_FUNCTION tt_wide tt_wide_divide(tt_wide a, tt_wide b)
{
    const tt_reals quotient = a.head / b.head;
    const tt_reals rest = tt_fma(-quotient, b.head, a.head) + (a.tail - quotient * b.tail);
    return tt_exact_sum(quotient, rest / b.head);
}

/* The sum of the squares of two or three numbers. Its tail may reach a few units of the head. */
TT_LANE_FUNCTION tt_wide tt_wide_square_norm(const tt_reals vector[3], int dimensions)
{
    tt_wide sum = tt_exact_product(vector[0], vector[0]);
    TT_UNROLL
    for (int a = 1; a < dimensions; a++) {
        const tt_wide square = tt_exact_product(vector[a], vector[a]);
        const tt_wide heads = tt_exact_sum(sum.head, square.head);
        sum.head = heads.head;
        sum.tail += heads.tail + square.tail;
    }
    return sum;
}

/* a b + c */
TT_LANE_FUNCTION tt_wide tt_wide_fma(tt_reals a, tt_reals b, tt_reals c)
{
    const tt_reals head = tt_fma(a, b, c);
    const tt_wide rest = tt_exact_sum(c, -head);
    const tt_wide sum = {head, tt_fma(a, b, rest.head) + rest.tail};
    return sum;
}

/* The cross product of two plane vectors by Kahan's method: within two roundings of the true
 * value, so its sign is exact. */
TT_LANE_FUNCTION tt_reals tt_cross(tt_reals ax, tt_reals ay, tt_reals bx, tt_reals by)
{
    const tt_wide second = tt_exact_product(ay, bx);
    return tt_fma(ax, by, -second.head) - second.tail;
}

#endif
