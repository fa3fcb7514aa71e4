/* Elementary functions from IEEE + - * / alone, so that the CPU and the GPU give the same bits;
 * their maths libraries do not. The polynomials are Chebyshev fits over the reduced ranges. */
#ifndef TT_CORE_PORTABLE_MATH_H
#define TT_CORE_PORTABLE_MATH_H

#include "core/numbers.h"
#include "core/qualifiers.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* ln 2 in two parts. The first is short, so that its product with any exponent is exact. */
#define TT_LN2_HIGH 0x1.62e42feep-1
#define TT_LN2_LOW 0x1.a39ef35793c76p-33
/* Adding this rounds a small number to an integer, which the sum's low bits then hold. */
#define TT_ROUNDER 0x1.8p52

/* terms[0] + terms[1] x + ... */
TT_INLINE double tt_polynomial(double x, const double *terms, int count)
{
    double sum = terms[count - 1];
    for (int power = count - 2; power >= 0; power--) {
        sum = sum * x + terms[power];
    }
    return sum;
}

/* ln(x * 2^shift) for a positive, normal x. No branches. */
TT_INLINE double tt_log_normal(double x, int shift)
{
    /* (2 atanh(s) / s - 2) / s^2, in s^2 */
    const double terms[] = {0.666666666666667,   0.3999999999989945,  0.28571428626001427,
                            0.22222211130560726, 0.18182889433757515, 0.15331711346672997,
                            0.14616576421644387};
    const uint64_t root_half = UINT64_C(0x3fe6a09e00000000);
    const int exponent = (int)((int64_t)(tt_bits_of(x) - root_half) >> 52);
    const double excess = tt_double_of(tt_bits_of(x) - ((uint64_t)exponent << 52)) - 1;
    const double s = excess / (2 + excess);
    const double tail = s * s * tt_polynomial(s * s, terms, 7);
    const double octaves = exponent + shift;
    return octaves * TT_LN2_HIGH + (excess - (s * (excess - tail) - octaves * TT_LN2_LOW));
}

/* The natural logarithm, within 2 units in the last place. */
TT_INLINE double tt_log(double x)
{
    if (!(x > 0 && x <= DBL_MAX)) {
        return x == 0 ? -(double)INFINITY : x > 0 ? x : (double)NAN;
    }
    const bool subnormal = x < DBL_MIN;
    return tt_log_normal(subnormal ? x * 0x1p54 : x, subnormal ? -54 : 0);
}

/* e^x for |x| < 750. No branches. */
TT_INLINE double tt_exp_bounded(double x)
{
    /* (e^r - 1 - r) / r^2 */
    const double terms[] = {0.5,
                            0.1666666666666667,
                            0.04166666666666667,
                            0.00833333333332612,
                            0.0013888888888883737,
                            0.00019841269874873975,
                            2.480158732558584e-05,
                            2.755725533255441e-06,
                            2.7557273594799413e-07,
                            2.510524515390137e-08,
                            2.0914707069612355e-09};
    const double rounded = x * 1.4426950408889634 + TT_ROUNDER;
    const double octaves = rounded - TT_ROUNDER;
    const double r = (x - octaves * TT_LN2_HIGH) - octaves * TT_LN2_LOW;
    const double mantissa = 1 + (r + r * r * tt_polynomial(r, terms, 11));
    /* Two factors, as one cannot reach the subnormals or the largest numbers. */
    const int exponent = (int32_t)(uint32_t)tt_bits_of(rounded);
    return mantissa * tt_power_of_two(exponent / 2) * tt_power_of_two(exponent - exponent / 2);
}

/* e^x, within 2 units in the last place. */
TT_INLINE double tt_exp(double x)
{
    if (!(fabs(x) < 750)) {
        return x < 0 ? 0 : x > 0 ? (double)INFINITY : (double)NAN;
    }
    return tt_exp_bounded(x);
}

/* The sine and cosine of 2 pi turns, within 3e-16, for |turns| up to 2^40. No branches. */
TT_INLINE void tt_sincos_turns(double turns, double *sine, double *cosine)
{
    /* sin(r pi/2) / r and (cos(r pi/2) - 1) / r^2, in r^2 */
    const double sine_terms[] = {
        1.5707963267948966,    -0.6459640975062443,   0.07969262624604301,  -0.004681754132340976,
        0.0001604411507421909, -3.59864335298231e-06, 5.633933781537854e-08};
    const double cosine_terms[] = {-1.2337005501361697,     0.2536695079010478,
                                   -0.020863480763340773,   0.0009192602745468447,
                                   -2.5202039028029178e-05, 4.710678405505227e-07,
                                   -6.329396344967424e-09};
    const double rounded = 4 * turns + TT_ROUNDER;
    const double r = 4 * turns - (rounded - TT_ROUNDER);
    const double s = r * tt_polynomial(r * r, sine_terms, 7);
    const double c = 1 + r * r * tt_polynomial(r * r, cosine_terms, 7);
    const uint64_t quadrant = tt_bits_of(rounded);
    *sine = tt_double_of(tt_bits_of(quadrant & 1 ? c : s) ^ (quadrant >> 1 << 63));
    *cosine = tt_double_of(tt_bits_of(quadrant & 1 ? s : c) ^ ((quadrant + 1) >> 1 << 63));
}

#endif
