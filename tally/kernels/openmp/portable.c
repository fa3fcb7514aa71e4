/* The vector traversal in two lanes, which the compiler maps to what any processor has. */
#include "tally/kernels/openmp/worker.h"

#define LANE_FUNCTION TT_INLINE
enum { LANES = 2 };
typedef double reals __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t integers __attribute__((vector_size(LANES * sizeof(int64_t))));
typedef integers mask;

LANE_FUNCTION mask less(reals a, reals b)
{
    return a < b;
}

LANE_FUNCTION mask equal(reals a, reals b)
{
    return a == b;
}

LANE_FUNCTION unsigned lanes_of(mask which)
{
    return (unsigned)((which[0] & 1) | (which[1] & 2));
}

LANE_FUNCTION reals pick(mask which, reals yes, reals no)
{
    return (reals)((which & (mask)yes) | (~which & (mask)no));
}

LANE_FUNCTION reals smaller(reals a, reals b)
{
    return pick(a < b, a, b);
}

LANE_FUNCTION reals larger(reals a, reals b)
{
    return pick(a > b, a, b);
}

LANE_FUNCTION reals square_root(reals values)
{
    return (reals){sqrt(values[0]), sqrt(values[1])};
}

LANE_FUNCTION void load_pairs(const void *words, const int64_t *index, reals *first, reals *second)
{
    reals even;
    reals odd;
    memcpy(&even, (const double *)words + index[0], sizeof even);
    memcpy(&odd, (const double *)words + index[1], sizeof odd);
    *first = (reals){even[0], odd[0]};
    *second = (reals){even[1], odd[1]};
}

LANE_FUNCTION void store_pairs(void *words, reals first, reals second)
{
    const reals pairs[] = {{first[0], second[0]}, {first[1], second[1]}};
    memcpy(words, pairs, sizeof pairs);
}

#include "tally/kernels/openmp/trace.h"

void tt_trace_portable(tt_worker *worker)
{
    trace(worker);
}
