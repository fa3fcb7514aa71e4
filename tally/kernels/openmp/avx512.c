/* The vector traversal in eight lanes. */
#include "tally/kernels/openmp/worker.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512dq")))
#define LANE_FUNCTION TT_INLINE TARGET
enum { LANES = 8 };
typedef double reals __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t integers __attribute__((vector_size(LANES * sizeof(int64_t))));
typedef __mmask8 mask;

LANE_FUNCTION mask less(reals a, reals b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

LANE_FUNCTION mask equal(reals a, reals b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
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

LANE_FUNCTION reals gather(const void *words, integers index)
{
    return _mm512_i64gather_pd((__m512i)index, words, sizeof(double));
}

#include "tally/kernels/openmp/trace.h"

TARGET void tt_trace_avx512(tt_worker *worker)
{
    trace(worker);
}
#endif
