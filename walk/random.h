/* Counter-based random numbers: cuRAND's Philox4x32-10 under nvcc, Random123's elsewhere. Both
 * give the same bits. A draw is a function of its address, so a walker carries no generator. */
#ifndef TT_WALK_RANDOM_H
#define TT_WALK_RANDOM_H

#include "core/numbers.h"
#include "core/portable_math.h"

#ifdef __NVCC__
#define QUALIFIERS TT_INLINE
#include <curand_philox4x32_x.h>
#undef QUALIFIERS
#else
/* Its own warnings would stop the build wherever it is not in a system folder. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#ifndef __cplusplus
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif
#include <Random123/philox.h>
#pragma GCC diagnostic pop
#endif

typedef enum tt_draw_purpose {
    TT_DRAW_FLIGHT = 0,
    TT_DRAW_DIRECTION,
    TT_DRAW_BIRTH
} tt_draw_purpose;

typedef struct tt_random_bits {
    uint32_t word[4];
} tt_random_bits;

/* The key is the seed, and the counter is {flight, purpose, history}. */
TT_INLINE tt_random_bits tt_draw(uint64_t seed, int64_t history, uint32_t flight,
                                 tt_draw_purpose purpose)
{
    const uint32_t low = (uint32_t)history;
    const uint32_t high = (uint32_t)((uint64_t)history >> 32);
#ifdef __NVCC__
    const uint4 out = curand_Philox4x32_10(make_uint4(flight, purpose, low, high),
                                           make_uint2((uint32_t)seed, (uint32_t)(seed >> 32)));
    const tt_random_bits bits = {{out.x, out.y, out.z, out.w}};
#else
    const philox4x32_ctr_t counter = {{flight, (uint32_t)purpose, low, high}};
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    const philox4x32_ctr_t out = philox4x32(counter, key);
    const tt_random_bits bits = {{out.v[0], out.v[1], out.v[2], out.v[3]}};
#endif
    return bits;
}

/* Even over (0, 1), never 0 or 1, from 20 bits of `high` and all of `low`. */
TT_INLINE double tt_uniform(uint32_t high, uint32_t low)
{
    const uint64_t one_to_two = (uint64_t)(0x3ff00000U | (high & 0xfffffU)) << 32 | low;
    return tt_double_of(one_to_two) - (1 - 0x1p-53);
}

/* One of the two 52-bit numbers in a draw. */
TT_INLINE double tt_uniform_of(const tt_random_bits *bits, int half)
{
    return tt_uniform(bits->word[half], bits->word[half + 2]);
}

/* One of the three 42-bit numbers in a draw. */
TT_INLINE double tt_coarse_uniform_of(const tt_random_bits *bits, int third)
{
    const uint32_t word = bits->word[third];
    return tt_uniform(word, (word & 0xfff00000U) | ((bits->word[3] >> (10 * third)) & 0x3ffU)
                                                       << 10);
}

TT_INLINE void tt_isotropic(const tt_random_bits *bits, double direction[3])
{
    const double polar_cosine = 2 * tt_uniform_of(bits, 0) - 1;
    const double polar_sine = sqrt((1 - polar_cosine) * (1 + polar_cosine));
    double sine = 0;
    double cosine = 0;
    tt_sincos_turns(tt_uniform_of(bits, 1), &sine, &cosine);
    direction[0] = polar_sine * cosine;
    direction[1] = polar_sine * sine;
    direction[2] = polar_cosine;
}

#endif
