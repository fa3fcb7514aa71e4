/* mesh/cartesian.h's cursor, rearranged to step without branches and with few instructions. */
#ifndef TT_TALLY_KERNELS_TRACK_SLAB_CURSOR_CUH
#define TT_TALLY_KERNELS_TRACK_SLAB_CURSOR_CUH

#include "mesh/cartesian.h"
#include "tally/kernels/track/slab_table.cuh"

namespace tt
{

__device__ __forceinline__ double flip_sign_by(double value, double other)
{
    return __hiloint2double(__double2hiint(value) ^ (__double2hiint(other) & INT32_MIN),
                            __double2loint(value));
}

struct slab_cursor {
    using bin_type = uint32_t;
    using table_type = slab_table;
    static constexpr int STEPS = 4;
    static constexpr unsigned TECHNIQUES = TT_SLAB_TABLE;

    double position[3], reciprocal[3], next[3];
    double at, leave;
    int32_t slab[3];
    uint32_t bin;

    __device__ __forceinline__ bool is_done() const
    {
        return !(at < leave);
    }

    __device__ __forceinline__ double distance_to_end_of(int32_t some_slab, int a) const
    {
        return tt_plane_distance(slab_table::far_edge(some_slab), position[a], reciprocal[a]);
    }

    /* Finds the first slab whose far edge lies ahead: a guess if that holds, else by bisection. */
    __device__ __forceinline__ void enter_axis(int a, int32_t first, int32_t count, uint32_t guess)
    {
        slab[a] = first + static_cast<int32_t>(min(guess, count - 1U));
        next[a] = distance_to_end_of(slab[a], a);
        if (!(next[a] > at) | (distance_to_end_of(slab[a] - 1, a) > at)) {
            for (slab[a] = first; count > 1; count -= count / 2) {
                const int32_t middle = slab[a] + count / 2;
                slab[a] = distance_to_end_of(middle - 1, a) > at ? slab[a] : middle;
            }
            next[a] = distance_to_end_of(slab[a], a);
        }
    }

    __device__ __forceinline__ bool aim(const tt_grid &grid, const tt_segment &segment, bool wanted)
    {
        /* Every lane clips: a value set in only some would hold registers all the time. */
        tt_ray ray;
        const bool hits = tt_ray_clip(&ray, &grid, &segment);
        at = ray.enter;
        leave = ray.leave;
#pragma unroll
        for (int a = 0; a < 3; a++) {
            reciprocal[a] = ray.reciprocal[a];
        }
        return hits & wanted;
    }

    __device__ __forceinline__ void enter(const tt_grid &grid, const slab_table &table,
                                          const tt_segment &segment, uint32_t first_bin)
    {
        bin = first_bin;
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const tt_grid_axis &axis = grid.axis[a];
            const bool rising = reciprocal[a] > 0;
            const double from_near_face = fma(at, segment.direction[a], segment.position[a]) -
                                          (rising ? axis.low : axis.high);
            position[a] = flip_sign_by(segment.position[a], reciprocal[a]);
            reciprocal[a] = flip_sign_by(reciprocal[a], reciprocal[a]);
            enter_axis(a, rising ? table.first[a] : table.mirror[a], axis.count,
                       __double2uint_rz(fabs(from_near_face) * axis.bins_per_unit));
            bin += table.offset(slab[a]);
        }
    }

    /* Planes that tie are passed one at a time, with a length of 0 between them. */
    __device__ __forceinline__ double step(const tt_job &, const slab_table &table,
                                           uint32_t &crossed)
    {
        crossed = bin;
        const bool y_first = next[1] < next[0];
        double nearest = y_first ? next[1] : next[0];
        const bool z_first = next[2] < nearest;
        nearest = z_first ? next[2] : nearest;
        const bool goes_on = nearest < leave;
        nearest = goes_on ? nearest : leave;
        const double length = nearest - at;
        at = nearest;

        /* Lanes that are done go from slab 0 to slab 1, whose far edges are at infinity. */
        int32_t left = y_first ? slab[1] : slab[0];
        left = z_first ? slab[2] : left;
        left = goes_on ? left : 0;
        const double edge = slab_table::far_edge(left + 1);
        bin += table.stride(left);
        const bool moves[3] = {!z_first && !y_first, !z_first && y_first, z_first};
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const double distance = tt_plane_distance(edge, position[a], reciprocal[a]);
            next[a] = moves[a] ? distance : next[a];
            slab[a] = moves[a] ? left + 1 : slab[a];
        }
        return length;
    }
};

} // namespace tt

#endif
