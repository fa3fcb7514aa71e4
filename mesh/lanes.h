/* The curved cursors are written once, on "lanes": numbers that are a plain double here, for a GPU
 * thread and the reference, and a vector in the CPU kernel, which defines TT_LANES and these names
 * for itself. Lanes take + - * /, and masks & and |. Work that few lanes need goes under
 * `if (tt_any(...))`, which for one lane is an ordinary branch. Work that some lane of a vector
 * often needs goes under `tt_often`, which vectors take as true, as they would mispredict it. */
#ifndef TT_MESH_LANES_H
#define TT_MESH_LANES_H

#include "core/arithmetic.h"
#include "core/numbers.h"
#include "core/segment.h"
#include "mesh/grid.h"

/* Less half the bits of a positive double, this is the bits of its inverse root, within 4%. */
#define TT_INVERSE_ROOT_BITS INT64_C(0x5fe6eb50c7b537a9)

#ifndef TT_LANES
#define TT_LANE_FUNCTION TT_INLINE

typedef double tt_reals;
typedef int32_t tt_integers;
#ifdef __CUDACC__
typedef bool tt_mask; /* stays in a predicate register */
#else
typedef int tt_mask; /* 0 or 1; clang warns of & between bools */
#endif
typedef tt_segment tt_lane_segments;
typedef tt_crossing tt_lane_crossings;

#define tt_all(value) ((double)(value))
#define tt_all_integers(value) ((int32_t)(value))
#define tt_all_if(condition) ((tt_mask)(condition))

#define tt_less(a, b) ((a) < (b))
#define tt_at_most(a, b) ((a) <= (b))
#define tt_equal(a, b) ((a) == (b))
#define tt_less_integers(a, b) ((a) < (b))
/* From 0 to `count` - 1. */
#define tt_in_range(index, count) ((uint32_t)(index) < (uint32_t)(count))
#define tt_not(which) (!(which))
#define tt_any(which) (which)
#define tt_often(which) (which)

#define tt_fma fma
#define tt_root sqrt
#define tt_abs fabs
#define tt_copy_sign copysign
#define tt_ordinary_reciprocal(value) tt_ordinary_quotient(1, value)

TT_INLINE double tt_pick(tt_mask which, double yes, double no)
{
    return which ? yes : no;
}

TT_INLINE int32_t tt_pick_integers(tt_mask which, int32_t yes, int32_t no)
{
    return which ? yes : no;
}

/* These two give `b` if either is NaN. */
TT_INLINE double tt_smaller(double a, double b)
{
    return a < b ? a : b;
}

TT_INLINE double tt_larger(double a, double b)
{
    return a > b ? a : b;
}

/* The power of two at or below a positive, normal number. */
TT_INLINE double tt_binade(double value)
{
    return tt_double_of(tt_bits_of(value) & tt_bits_of(HUGE_VAL));
}

/* Of a power of two whose reciprocal is normal too. */
TT_INLINE double tt_invert_binade(double power)
{
    return tt_double_of(2 * tt_bits_of(1) - tt_bits_of(power));
}

TT_INLINE double tt_look_up(const double *table, int32_t index)
{
    return table[(uint32_t)index];
}

/* The entry at an index, and the next. */
TT_INLINE void tt_look_up_two(const double *table, int32_t index, double *first, double *second)
{
    const double *two = table + (uint32_t)index;
    *first = two[0];
    *second = two[1];
}

/* The rest serve guesses, which are checked, so their bits may differ between processors. */

/* The nearest whole number from 0 to `most`, even for NaN. */
TT_INLINE int32_t tt_round_within(double value, int32_t most)
{
#ifdef __CUDA_ARCH__
    return min(max(__double2int_rn(value), 0), most);
#else
    return (int32_t)tt_smaller(tt_larger(value + 0.5, 0), most);
#endif
}

TT_INLINE double tt_rough_reciprocal(double value)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(value));
    return value;
#else
    return 1 / value;
#endif
}

TT_INLINE double tt_rough_root(double value)
{
#ifdef __CUDA_ARCH__
    double inverse;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(value));
    return value * inverse;
#else
    return sqrt(value);
#endif
}

TT_INLINE double tt_crude_inverse_root(double value)
{
    return tt_double_of(TT_INVERSE_ROOT_BITS - (tt_bits_of(value) >> 1));
}
#endif

TT_LANE_FUNCTION void tt_look_up_trig(const tt_grid_axis *axis, tt_integers edge, tt_reals *cosine,
                                      tt_reals *sine)
{
    tt_look_up_two(axis->trig, edge + edge, cosine, sine);
}

TT_LANE_FUNCTION tt_mask tt_is_positive(tt_reals value)
{
    return tt_less(tt_all(0), value);
}

TT_LANE_FUNCTION tt_mask tt_is_negative(tt_reals value)
{
    return tt_less(value, tt_all(0));
}

TT_LANE_FUNCTION tt_mask tt_is_zero(tt_reals value)
{
    return tt_equal(value, tt_all(0));
}

TT_LANE_FUNCTION tt_mask tt_exceeds(tt_integers value, int32_t bound)
{
    return tt_less_integers(tt_all_integers(bound), value);
}

TT_LANE_FUNCTION tt_integers tt_either(tt_mask which, int32_t yes, int32_t no)
{
    return tt_pick_integers(which, tt_all_integers(yes), tt_all_integers(no));
}

TT_LANE_FUNCTION tt_integers tt_no_less_than(tt_integers value, int32_t least)
{
    return tt_pick_integers(tt_exceeds(value, least), value, tt_all_integers(least));
}

TT_LANE_FUNCTION tt_integers tt_no_more_than(tt_integers value, int32_t most)
{
    return tt_pick_integers(tt_exceeds(value, most), tt_all_integers(most), value);
}

#endif
