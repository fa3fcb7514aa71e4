/* Repeatable disorder, for the CPU and the GPU. */
#ifndef TT_BENCH_SCRAMBLE_H
#define TT_BENCH_SCRAMBLE_H

#include "core/qualifiers.h"

#include <stdint.h>

/* A one-to-one mix of the lowest `bits` bits, from 2 to 63. */
TT_INLINE uint64_t scramble(uint64_t value, int bits)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    TT_UNROLL
    for (int round = 0; round < 3; round++) {
        value = ((value + 1) * odd) & mask;
        value ^= value >> (bits / 2);
    }
    return value;
}

/* In [0, 1). */
TT_INLINE double scramble_fraction(uint64_t value)
{
    return (double)scramble(value, 53) * 0x1p-53;
}

#endif
