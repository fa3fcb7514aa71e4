/* mesh/cartesian.h's cursor, rearranged to step without branches and with few instructions.
 *
 * Each axis is tabled in shared memory twice, rising and mirrored, so that every track steps
 * forward. Mirroring negates both factors of a plane's distance, and so keeps its bits. */
#ifndef TT_TALLY_KERNELS_TRACK_TRACK_CUH
#define TT_TALLY_KERNELS_TRACK_TRACK_CUH

#include "mesh/cartesian.h"
#include "tally/kernels/warp.cuh"

namespace tt
{

/* A slab is one bin of an axis, as a track that moves along the table sees it. Each run of slabs
 * has one more before it, for the near edge of its first. Edges start at the start of shared
 * memory; the three columns are apart because that spreads each over all banks. */
struct slab_table {
    int32_t first[3], mirror[3]; /* the slab where each run starts */
    int32_t strides, offsets, bytes;

    static int64_t slabs_for(const tt_grid &grid)
    {
        return 2 * (int64_t{grid.axis[0].count} + grid.axis[1].count + grid.axis[2].count + 3) + 2;
    }

    static int64_t bytes_for(const tt_grid &grid)
    {
        return slabs_for(grid) * static_cast<int64_t>(sizeof(double) + 2 * sizeof(uint32_t));
    }

    static slab_table lay_out(const tt_grid &grid)
    {
        const auto bytes = static_cast<int32_t>(bytes_for(grid));
        slab_table table = {{}, {}, bytes / 2, bytes / 4 * 3, bytes};
        int32_t next = 3;
        for (int a = 0; a < 3; a++) {
            table.first[a] = next;
            table.mirror[a] = next + grid.axis[a].count + 1;
            next = table.mirror[a] + grid.axis[a].count + 1;
        }
        return table;
    }

    static __device__ __forceinline__ double &far_edge(int32_t slab)
    {
        return reinterpret_cast<double *>(shared_memory())[slab];
    }

    /* What leaving a slab adds to the address. */
    __device__ __forceinline__ uint32_t &stride(int32_t slab) const
    {
        return reinterpret_cast<uint32_t *>(shared_memory() + strides)[slab];
    }

    __device__ __forceinline__ uint32_t &offset(int32_t slab) const
    {
        return reinterpret_cast<uint32_t *>(shared_memory() + offsets)[slab];
    }

    __device__ __forceinline__ void set(int32_t slab, double edge, int64_t own,
                                        int64_t following) const
    {
        far_edge(slab) = edge;
        stride(slab) = static_cast<uint32_t>(following - own);
        offset(slab) = static_cast<uint32_t>(own);
    }

    /* All threads of the block must call, and synchronise before reading. */
    __device__ __forceinline__ void fill(const tt_job &job) const
    {
        if (threadIdx.x < 2) {
            set(static_cast<int32_t>(threadIdx.x), HUGE_VAL, 0, 0);
        }
        for (int a = 0; a < 3; a++) {
            const int count = job.grid.axis[a].count;
            for (int i = static_cast<int>(threadIdx.x); i <= count;
                 i += static_cast<int>(blockDim.x)) {
                const double edge = job.grid.axis[a].edges[i];
                const int64_t below = job.layout.offset[a][max(i - 1, 0)];
                const int64_t above = job.layout.offset[a][min(i, count - 1)];
                set(first[a] + i - 1, edge, below, above);
                set(mirror[a] + count - 1 - i, -edge, above, below);
            }
        }
    }
};

__device__ __forceinline__ double flip_sign_by(double value, double other)
{
    return __hiloint2double(__double2hiint(value) ^ (__double2hiint(other) & INT32_MIN), __double2loint(value));
}

struct alignas(16) track {
    double position[3], reciprocal[3], next[3];
    double at, leave, weight;
    int32_t slab[3];
    uint32_t address;

    __device__ __forceinline__ bool is_done() const
    {
        return !(at < leave);
    }

    __device__ __forceinline__ double distance_to_end_of(int32_t some_slab, int a) const
    {
        return tt_plane_distance(slab_table::far_edge(some_slab), position[a], reciprocal[a]);
    }

    /* Finds the first slab whose far edge lies ahead: a guess if that holds, else by bisection. */
    __device__ __forceinline__ void enter(int a, int32_t first, int32_t count, int32_t guess)
    {
        slab[a] = first + min(guess, count - 1);
        next[a] = distance_to_end_of(slab[a], a);
        if (!(next[a] > at) | (distance_to_end_of(slab[a] - 1, a) > at)) {
            for (slab[a] = first; count > 1; count -= count / 2) {
                const int32_t middle = slab[a] + count / 2;
                slab[a] = distance_to_end_of(middle - 1, a) > at ? slab[a] : middle;
            }
            next[a] = distance_to_end_of(slab[a], a);
        }
    }

    __device__ __forceinline__ void start(const tt_grid &grid, const slab_table &table,
                                          const tt_segment &segment, const tt_ray &ray,
                                          int64_t base)
    {
        at = ray.enter;
        leave = ray.leave;
        weight = segment.weight;
        address = static_cast<uint32_t>(base);
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const tt_grid_axis &axis = grid.axis[a];
            const bool rising = ray.reciprocal[a] > 0;
            const double from_near_face =
                fma(at, segment.direction[a], ray.position[a]) - (rising ? axis.low : axis.high);
            position[a] = flip_sign_by(ray.position[a], ray.reciprocal[a]);
            reciprocal[a] = flip_sign_by(ray.reciprocal[a], ray.reciprocal[a]);
            enter(a, rising ? table.first[a] : table.mirror[a], axis.count,
                  __double2int_rz(fabs(from_near_face) * axis.bins_per_unit));
            address += table.offset(slab[a]);
        }
    }

    /* Returns the length in the voxel at `address`, and moves on. It is 0 for a track that is done,
     * and between planes that tie, which are passed one at a time. */
    __device__ __forceinline__ double step(const slab_table &table)
    {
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
        address += table.stride(left);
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
