/* Numbers of about 32 digits, held as the unevaluated sum of two doubles. */
#ifndef TT_MESH_WIDE_H
#define TT_MESH_WIDE_H

#include "core/qualifiers.h"

#include <math.h>

/* `head` is the value rounded to a double, and `tail` is the rest. */
typedef struct tt_wide {
    double head, tail;
} tt_wide;

TT_INLINE tt_wide tt_wide_of(double value)
{
    const tt_wide wide = {value, 0};
    return wide;
}

TT_INLINE tt_wide tt_exact_sum(double a, double b)
{
    const double head = a + b;
    const double from_b = head - a;
    const tt_wide sum = {head, (a - (head - from_b)) + (b - from_b)};
    return sum;
}

TT_INLINE tt_wide tt_exact_product(double a, double b)
{
    const tt_wide product = {a * b, fma(a, b, -(a * b))};
    return product;
}

TT_INLINE tt_wide tt_wide_add(tt_wide a, tt_wide b)
{
    const tt_wide heads = tt_exact_sum(a.head, b.head);
    const tt_wide tails = tt_exact_sum(a.tail, b.tail);
    const tt_wide most = tt_exact_sum(heads.head, heads.tail + tails.head);
    return tt_exact_sum(most.head, most.tail + tails.tail);
}

TT_INLINE tt_wide tt_wide_subtract(tt_wide a, tt_wide b)
{
    const tt_wide negated = {-b.head, -b.tail};
    return tt_wide_add(a, negated);
}

TT_INLINE tt_wide tt_wide_multiply(tt_wide a, tt_wide b)
{
    const tt_wide heads = tt_exact_product(a.head, b.head);
    return tt_exact_sum(heads.head, heads.tail + (a.head * b.tail + a.tail * b.head));
}

TT_INLINE tt_wide tt_wide_divide(tt_wide a, tt_wide b)
{
    const double quotient = a.head / b.head;
    const double rest = fma(-quotient, b.head, a.head) + (a.tail - quotient * b.tail);
    return tt_exact_sum(quotient, rest / b.head);
}

TT_INLINE tt_wide tt_wide_dot(const double a[3], const double b[3])
{
    tt_wide sum = tt_exact_product(a[0], b[0]);
    TT_UNROLL
    for (int n = 1; n < 3; n++) {
        const tt_wide product = tt_exact_product(a[n], b[n]);
        const tt_wide heads = tt_exact_sum(sum.head, product.head);
        sum.head = heads.head;
        sum.tail += heads.tail + product.tail;
    }
    return tt_exact_sum(sum.head, sum.tail);
}

/* The cross product of two plane vectors by Kahan's method: within two roundings of the true
 * value, so its sign is exact. */
TT_INLINE double tt_cross(double ax, double ay, double bx, double by)
{
    const tt_wide second = tt_exact_product(ay, bx);
    return fma(ax, by, -second.head) - second.tail;
}

#endif
