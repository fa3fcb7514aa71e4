/* What the two per-voxel kernels share: rays staged in shared memory, and a thread's voxel. */
#ifndef TT_TALLY_KERNELS_VOXEL_VOXEL_CUH
#define TT_TALLY_KERNELS_VOXEL_VOXEL_CUH

#include "mesh/cartesian.h"
#include "tally/kernels/warp.cuh"

namespace tt
{

constexpr unsigned VOXEL_PLAIN = TT_FOR_SHARED;
constexpr unsigned VOXEL_GENERAL = TT_FOR_SHARED | TT_FOR_ANY_SUMS;

/* A segment, clipped once for all the voxels that will test it. */
struct staged_ray {
    alignas(16) tt_ray ray;
    double factor;
    int64_t base; /* of one column's addresses */

    /* False if the segment scores nothing. `counters` gets what it should count. */
    template <unsigned FEATURES>
    __device__ __forceinline__ bool stage(const tt_job &job, tt_segment segment, int column,
                                          tt_counters &counters)
    {
        base = tt_admit(&job, &segment, &counters, FEATURES);
        if (base < 0) {
            return false;
        }
        factor = segment.weight;
        if (FEATURES & TT_FOR_RESPONSES) {
            bool covered = true;
            for (int n = 0; n < job.responses.count; n++) {
                tt_shared_log log = {};
                const double response = tt_response_at(&job.responses, n, &segment, &log, &covered);
                factor = n + 1 == column ? segment.weight * response : factor;
            }
            counters.without_response += !covered;
            base += column * job.layout.column_stride;
        }
        return tt_ray_clip(&ray, &job.grid, &segment);
    }
};

/* A thread's voxel. Its sum stays in a register where that is allowed: with one group,
 * in doubles. */
template <unsigned FEATURES>
struct voxel {
    double low[3] = {}, high[3] = {};
    int64_t address = 0;
    double sum = 0;

    /* A voxel outside the mesh is an empty box. */
    __device__ __forceinline__ void move_to(const tt_job &job, const int32_t index[3])
    {
        address = 0;
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const tt_grid_axis &axis = job.grid.axis[a];
            low[a] = axis.edges[min(index[a], axis.count)];
            high[a] = axis.edges[min(index[a] + 1, axis.count)];
            address += job.layout.offset[a][min(index[a], axis.count - 1)];
        }
    }

    /* Returns whether the ray crosses the voxel. */
    __device__ __forceinline__ bool test(const tt_job &job, const staged_ray &staged)
    {
        const double length = tt_length_in_box(&staged.ray, low, high);
        if (FEATURES == VOXEL_PLAIN) {
            sum += length * staged.factor;
        } else if (length > 0) {
            tt_deposit(&job, staged.base + address,
                       tt_score_of(&job, length * staged.factor, FEATURES), FEATURES);
        }
        return length > 0;
    }

    __device__ __forceinline__ void flush(const tt_job &job)
    {
        if (sum != 0) {
            tt_deposit(&job, address, sum, FEATURES);
        }
        sum = 0;
    }
};

} // namespace tt

#endif
