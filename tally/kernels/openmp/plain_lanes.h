/* What lanes.h asks of a width, in plain C, for any number of LANES. */
#ifndef TT_TALLY_KERNELS_OPENMP_PLAIN_LANES_H
#define TT_TALLY_KERNELS_OPENMP_PLAIN_LANES_H

#include "core/qualifiers.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define TARGET
#define LANE_FUNCTION TT_INLINE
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

LANE_FUNCTION mask at_most(reals a, reals b)
{
    return a <= b;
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
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++) {
        bits |= (unsigned)which[lane] & 1U << lane;
    }
    return bits;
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
    for (int lane = 0; lane < LANES; lane++) {
        values[lane] = sqrt(values[lane]);
    }
    return values;
}

LANE_FUNCTION reals fused(reals a, reals b, reals c)
{
    for (int lane = 0; lane < LANES; lane++) {
        c[lane] = fma(a[lane], b[lane], c[lane]);
    }
    return c;
}

LANE_FUNCTION reals gather_from(const void *words, const int64_t *index)
{
    reals values = {0};
    for (int lane = 0; lane < LANES; lane++) {
        double word;
        memcpy(&word, (const double *)words + index[lane], sizeof word);
        values[lane] = word;
    }
    return values;
}

LANE_FUNCTION void load_pairs(const void *words, const int64_t *index, reals *first, reals *second)
{
    reals firsts = {0};
    reals seconds = {0};
    for (int lane = 0; lane < LANES; lane++) {
        double pair[2];
        memcpy(pair, (const double *)words + index[lane], sizeof pair);
        firsts[lane] = pair[0];
        seconds[lane] = pair[1];
    }
    *first = firsts;
    *second = seconds;
}

LANE_FUNCTION void store_pairs(void *words, reals first, reals second)
{
    for (int lane = 0; lane < LANES; lane++) {
        const double pair[] = {first[lane], second[lane]};
        memcpy((double *)words + 2 * lane, pair, sizeof pair);
    }
}

#endif
