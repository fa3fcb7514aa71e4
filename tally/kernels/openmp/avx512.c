/* The scoring body in eight lanes. */
#include "tally/kernels/openmp/worker.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512dq")))
#define LANE_FUNCTION TT_INLINE TARGET
enum { LANES = 8, WIDTH_TECHNIQUES = TT_VECTORS | TT_AVX512 };
typedef double reals __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t integers __attribute__((vector_size(LANES * sizeof(int64_t))));
typedef __mmask8 mask;

#include "tally/kernels/openmp/x86_loads.h"

LANE_FUNCTION mask less(reals a, reals b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

LANE_FUNCTION mask equal(reals a, reals b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}

LANE_FUNCTION mask at_most(reals a, reals b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}

LANE_FUNCTION mask less_integers(integers a, integers b)
{
    return _mm512_cmplt_epi64_mask((__m512i)a, (__m512i)b);
}

LANE_FUNCTION mask less_unsigned(integers a, integers b)
{
    return _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b);
}

LANE_FUNCTION unsigned lanes_of(mask which)
{
    return which;
}

LANE_FUNCTION reals pick(mask which, reals yes, reals no)
{
    return _mm512_mask_blend_pd(which, no, yes);
}

LANE_FUNCTION reals smaller(reals a, reals b)
{
    return _mm512_min_pd(a, b);
}

LANE_FUNCTION reals larger(reals a, reals b)
{
    return _mm512_max_pd(a, b);
}

LANE_FUNCTION reals square_root(reals values)
{
    return _mm512_sqrt_pd(values);
}

LANE_FUNCTION reals fused(reals a, reals b, reals c)
{
    return _mm512_fmadd_pd(a, b, c);
}

LANE_FUNCTION reals join(__m256d low, __m256d high)
{
    return _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1);
}

/* Intel's cores cannot hand the upper half of a 64-byte store to a load that follows it closely. */
#define STORES_IN_HALVES
LANE_FUNCTION void store_halves(int64_t lanes[LANES], integers values)
{
    __m256i high = _mm512_extracti64x4_epi64((__m512i)values, 1);
    __asm__("" : "+v"(high)); /* or the compiler joins the stores */
    _mm256_storeu_si256((__m256i *)lanes, _mm512_castsi512_si256((__m512i)values));
    _mm256_storeu_si256((__m256i *)lanes + 1, high);
}

LANE_FUNCTION reals gather_from(const void *words, const int64_t *index)
{
    return join(four_words(words, index), four_words(words, index + 4));
}

LANE_FUNCTION void load_pairs(const void *words, const int64_t *index, reals *first, reals *second)
{
    const reals even = join(two_pairs(words, index), two_pairs(words, index + 4));
    const reals odd = join(two_pairs(words, index + 1), two_pairs(words, index + 5));
    *first = _mm512_unpacklo_pd(even, odd);
    *second = _mm512_unpackhi_pd(even, odd);
}

LANE_FUNCTION void store_pairs(void *pairs, reals first, reals second)
{
    double *words = pairs;
    const __m512i low = {0, 8, 1, 9, 2, 10, 3, 11};
    _mm512_storeu_pd(words, _mm512_permutex2var_pd(first, low, second));
    _mm512_storeu_pd(words + LANES, _mm512_permutex2var_pd(first, low + LANES / 2, second));
}

#include "tally/kernels/openmp/body.h"

TARGET void tt_score_bundle_avx512(tt_worker *worker)
{
    score_bundle(worker);
}
#endif
