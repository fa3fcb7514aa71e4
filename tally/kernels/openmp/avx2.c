/* The scoring body in four lanes. */
#include "tally/kernels/openmp/worker.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define LANE_FUNCTION TT_INLINE TARGET
enum { LANES = 4, WIDTH_TECHNIQUES = TT_VECTORS | TT_AVX2 };
typedef double reals __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t integers __attribute__((vector_size(LANES * sizeof(int64_t))));
typedef integers mask;

#include "tally/kernels/openmp/x86_loads.h"

LANE_FUNCTION mask less(reals a, reals b)
{
    return (mask)_mm256_cmp_pd(a, b, _CMP_LT_OQ);
}

LANE_FUNCTION mask equal(reals a, reals b)
{
    return (mask)_mm256_cmp_pd(a, b, _CMP_EQ_OQ);
}

LANE_FUNCTION mask at_most(reals a, reals b)
{
    return (mask)_mm256_cmp_pd(a, b, _CMP_LE_OQ);
}

LANE_FUNCTION mask less_integers(integers a, integers b)
{
    return a < b;
}

LANE_FUNCTION mask less_unsigned(integers a, integers b)
{
    return (a ^ INT64_MIN) < (b ^ INT64_MIN);
}

LANE_FUNCTION unsigned lanes_of(mask which)
{
    return _mm256_movemask_pd((reals)which);
}

LANE_FUNCTION reals pick(mask which, reals yes, reals no)
{
    return _mm256_blendv_pd(no, yes, (reals)which);
}

LANE_FUNCTION reals smaller(reals a, reals b)
{
    return _mm256_min_pd(a, b);
}

LANE_FUNCTION reals larger(reals a, reals b)
{
    return _mm256_max_pd(a, b);
}

LANE_FUNCTION reals square_root(reals values)
{
    return _mm256_sqrt_pd(values);
}

LANE_FUNCTION reals fused(reals a, reals b, reals c)
{
    return _mm256_fmadd_pd(a, b, c);
}

LANE_FUNCTION reals gather_from(const void *words, const int64_t *index)
{
    return four_words(words, index);
}

LANE_FUNCTION void load_pairs(const void *words, const int64_t *index, reals *first, reals *second)
{
    const reals even = two_pairs(words, index);
    const reals odd = two_pairs(words, index + 1);
    *first = _mm256_unpacklo_pd(even, odd);
    *second = _mm256_unpackhi_pd(even, odd);
}

LANE_FUNCTION void store_pairs(void *pairs, reals first, reals second)
{
    double *words = pairs;
    _mm256_storeu2_m128d(words + 4, words, _mm256_unpacklo_pd(first, second));
    _mm256_storeu2_m128d(words + 6, words + 2, _mm256_unpackhi_pd(first, second));
}

#include "tally/kernels/openmp/body.h"

TARGET void tt_score_bundle_avx2(tt_worker *worker)
{
    score_bundle(worker);
}
#endif
