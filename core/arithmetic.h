/* Division for operands known to be ordinary: normal, and far from overflow.
 *
 * The result is the correctly rounded one on every processor. On a GPU it takes the usual Newton
 * steps without the branch to the unusual cases, so that several can overlap. */
#ifndef TT_CORE_ARITHMETIC_H
#define TT_CORE_ARITHMETIC_H

#include "core/qualifiers.h"

#include <math.h>

/* Operands between this and its reciprocal are ordinary. */
#define TT_SMALLEST_ORDINARY 0x1p-400

TT_INLINE double tt_ordinary_quotient(double dividend, double divisor)
{
#ifdef __CUDA_ARCH__
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(divisor));
    /* The low bit settles the divisor whose significand is all ones. */
    guess = __hiloint2double(__double2hiint(guess), 1);
    const double miss = fma(-divisor, guess, 1.0);
    guess = fma(guess, fma(miss, miss, miss), guess);
    guess = fma(guess, fma(-divisor, guess, 1.0), guess);
    const double quotient = dividend * guess;
    return fma(guess, fma(-divisor, quotient, dividend), quotient);
#else
    return dividend / divisor;
#endif
}

#endif
