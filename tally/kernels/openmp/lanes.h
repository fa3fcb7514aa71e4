/* Vectors of any width.
 *
 * One source serves every vector width. The file for a width defines LANES, the
 * WIDTH_TECHNIQUES that it reports, the qualifier LANE_FUNCTION, the types `reals`, `integers` and
 * `mask` (which has & | and ~), and these:
 *
 *     less, equal, at_most, less_integers, less_unsigned
 *     lanes_of                  turns a mask into bits
 *     pick                      the ?: operator
 *     smaller, larger           give their second argument if either is NaN
 *     square_root, fused        fused(a, b, c) is fma
 *     gather_from, load_pairs   for each lane, the word, or the two words, at an index
 *     store_pairs               interleaves two vectors */
#ifndef TT_TALLY_KERNELS_OPENMP_LANES_H
#define TT_TALLY_KERNELS_OPENMP_LANES_H

#include "core/qualifiers.h"

#include <stdint.h>
#include <string.h>

LANE_FUNCTION reals all(double value)
{
    return value - (reals){0};
}

LANE_FUNCTION reals load(const void *from)
{
    reals values;
    memcpy(&values, from, sizeof values);
    return values;
}

LANE_FUNCTION void store(void *to, reals values)
{
    memcpy(to, &values, sizeof values);
}

LANE_FUNCTION integers pick_integers(mask which, integers yes, integers no)
{
    return (integers)pick(which, (reals)yes, (reals)no);
}

/* Makes the compiler load lanes from memory one by one, which is faster than extracting them. */
LANE_FUNCTION void spill(int64_t lanes[LANES], integers values)
{
#ifdef STORES_IN_HALVES
    store_halves(lanes, values);
#else
    store(lanes, (reals)values);
#endif
    __asm__("" : "+m"(*(int64_t(*)[LANES])lanes));
}

LANE_FUNCTION reals gather(const void *words, integers index)
{
    int64_t lanes[LANES];
    spill(lanes, index);
    return gather_from(words, lanes);
}

LANE_FUNCTION mask first_lanes(int count)
{
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return less(load(numbers), all(count));
}

/* Adding this to a number from 0 to 2^52 rounds it, and leaves it in the low bits. */
#define ROUNDER 0x1p52

LANE_FUNCTION integers rounded(reals values)
{
    return (integers)(values + ROUNDER) - (integers)all(ROUNDER);
}

LANE_FUNCTION reals as_reals(integers values)
{
    return (reals)(values + (integers)all(ROUNDER)) - ROUNDER;
}

#endif
