/* Scattered loads into four lanes. They beat the gather instructions, and, unlike the masked loads
 * that a compiler makes of a loop, they do not wait on each other. */
#ifndef TT_TALLY_KERNELS_OPENMP_X86_LOADS_H
#define TT_TALLY_KERNELS_OPENMP_X86_LOADS_H

#include <immintrin.h>
#include <stdint.h>

LANE_FUNCTION __m128d two_words(const double *words, const int64_t *index)
{
    const __m128i first = _mm_loadl_epi64((const __m128i *)(words + index[0]));
    return _mm_loadh_pd(_mm_castsi128_pd(first), words + index[1]);
}

LANE_FUNCTION __m256d four_words(const double *words, const int64_t *index)
{
    return _mm256_set_m128d(two_words(words, index + 2), two_words(words, index));
}

/* The pairs at indices 0 and 2. */
LANE_FUNCTION __m256d two_pairs(const double *words, const int64_t *index)
{
    return _mm256_loadu2_m128d(words + index[2], words + index[0]);
}

#endif
