/* The names of mesh/lanes.h for vectors, so that the curved cursors take a segment in each lane. */
#ifndef TT_TALLY_KERNELS_OPENMP_MESH_LANES_H
#define TT_TALLY_KERNELS_OPENMP_MESH_LANES_H

#include "core/numbers.h"
#include "tally/kernels/openmp/lanes.h"

#define TT_LANES
#define TT_LANE_FUNCTION LANE_FUNCTION

typedef reals tt_reals;
typedef integers tt_integers;
typedef mask tt_mask;
typedef uint64_t bit_lanes __attribute__((vector_size(sizeof(reals))));

typedef struct tt_lane_segments {
    reals position[3], direction[3], length;
} tt_lane_segments;

typedef struct tt_lane_crossings {
    integers index[3];
    reals length;
} tt_lane_crossings;

#define tt_all all
#define tt_all_integers(value) ((int64_t)(value) + (integers){0})
#define tt_all_if(condition) less(all(0), all(condition))

#define tt_less less
#define tt_at_most at_most
#define tt_equal equal
#define tt_less_integers less_integers
#define tt_not(which) ((mask) ~(which))
#define tt_any(which) (lanes_of(which) != 0)
#define tt_often(which) (LANES > 1 || tt_any(which))

#define tt_fma fused
#define tt_root square_root
#define tt_ordinary_reciprocal(value) (1 / (value))
#define tt_pick pick
#define tt_pick_integers pick_integers
#define tt_smaller smaller
#define tt_larger larger
#define tt_look_up gather
#define tt_rough_reciprocal(value) (1 / (value))
#define tt_rough_root square_root
#define tt_crude_inverse_root(value)                                                               \
    ((reals)(TT_INVERSE_ROOT_BITS - (integers)((bit_lanes)(value) >> 1)))

LANE_FUNCTION mask tt_in_range(integers index, int32_t count)
{
    return less_unsigned(index, tt_all_integers(count));
}

LANE_FUNCTION reals tt_abs(reals values)
{
    return (reals)((integers)values & INT64_MAX);
}

LANE_FUNCTION reals tt_copy_sign(reals size, reals sign)
{
    return (reals)((integers)tt_abs(size) | ((integers)sign & INT64_MIN));
}

LANE_FUNCTION reals tt_binade(reals values)
{
    return (reals)((integers)values & (integers)all(HUGE_VAL));
}

LANE_FUNCTION reals tt_invert_binade(reals powers)
{
    return (reals)((int64_t)(2 * tt_bits_of(1)) - (integers)powers);
}

LANE_FUNCTION void tt_look_up_two(const double *table, integers index, reals *first, reals *second)
{
    int64_t lanes[LANES];
    spill(lanes, index);
    load_pairs(table, lanes, first, second);
}

LANE_FUNCTION integers tt_round_within(reals values, int32_t most)
{
    return rounded(smaller(larger(values, all(0)), all(most)));
}

#endif
