/* Small integer and bit helpers for the CPU and the GPU. */
#ifndef TT_CORE_NUMBERS_H
#define TT_CORE_NUMBERS_H

#include "core/qualifiers.h"

#include <stdint.h>
#include <string.h>

TT_INLINE int64_t tt_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

TT_INLINE int64_t tt_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

TT_INLINE int64_t tt_divide_up(int64_t count, int64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

TT_INLINE uint64_t tt_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TT_INLINE double tt_double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For exponents of normal numbers, -1022 to 1023. */
TT_INLINE double tt_power_of_two(int exponent)
{
    return tt_double_of((uint64_t)(exponent + 1023) << 52);
}

#endif
