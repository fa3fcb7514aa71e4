/* A Cartesian mesh's edges and bin numbers, tabled in shared memory for cursors to step through.
 *
 * A slab is one bin of an axis. Each axis is tabled twice, rising and mirrored, so that every track
 * steps forward; mirroring negates both factors of a plane's distance, and so keeps its bits.
 * Computing an even axis's edges costs more instructions than it saves loads. */
#ifndef TT_TALLY_KERNELS_TRACK_SLAB_TABLE_CUH
#define TT_TALLY_KERNELS_TRACK_SLAB_TABLE_CUH

#include "tally/kernels/track/bin_numbers.cuh"

namespace tt
{

/* Each run of slabs has one more before it, for the near edge of its first. Edges start at the
 * start of shared memory; the three columns are apart because that spreads each over all banks. */
struct slab_table {
    bin_numbers numbers;
    int32_t first[3], mirror[3]; /* the slab where each run starts */
    int32_t strides, offsets, bytes;

    /* Tracks that are done go from slab 0 to slab 1, whose far edges are at infinity. */
    static constexpr int32_t IDLE_SLABS = 2;

    static slab_table of(const tt_job &job)
    {
        const tt_grid &grid = job.grid;
        slab_table table = {};
        table.numbers = bin_numbers::of(job);
        int32_t next = IDLE_SLABS + 1;
        for (int a = 0; a < 3; a++) {
            table.first[a] = next;
            table.mirror[a] = next + grid.axis[a].count + 1;
            next = table.mirror[a] + grid.axis[a].count + 1;
        }
        constexpr int64_t SLAB_BYTES = sizeof(double) + 2 * sizeof(uint32_t);
        table.bytes = static_cast<int32_t>(tt_min((next - 1) * SLAB_BYTES, INT32_MAX / 2));
        table.strides = table.bytes / 2;
        table.offsets = table.bytes / 4 * 3;
        return table;
    }

    static __device__ __forceinline__ double &far_edge(int32_t slab)
    {
        return reinterpret_cast<double *>(shared_memory())[slab];
    }

    /* What leaving a slab adds to the bin number. */
    __device__ __forceinline__ uint32_t &stride(int32_t slab) const
    {
        return reinterpret_cast<uint32_t *>(shared_memory() + strides)[slab];
    }

    __device__ __forceinline__ uint32_t &offset(int32_t slab) const
    {
        return reinterpret_cast<uint32_t *>(shared_memory() + offsets)[slab];
    }

    __device__ __forceinline__ void set(int32_t slab, double edge, uint32_t own,
                                        uint32_t following) const
    {
        far_edge(slab) = edge;
        stride(slab) = following - own;
        offset(slab) = own;
    }

    /* All threads of the block must call, and synchronise before reading. */
    __device__ __forceinline__ void fill(const tt_job &job) const
    {
        if (threadIdx.x < IDLE_SLABS) {
            set(static_cast<int32_t>(threadIdx.x), HUGE_VAL, 0, 0);
        }
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const int count = job.grid.axis[a].count;
            for (int i = static_cast<int>(threadIdx.x); i <= count;
                 i += static_cast<int>(blockDim.x)) {
                const double edge = job.grid.axis[a].edges[i];
                const auto below = numbers.at<uint32_t>(job.layout.offset[a][max(i - 1, 0)]);
                const auto above = numbers.at<uint32_t>(job.layout.offset[a][min(i, count - 1)]);
                set(first[a] + i - 1, edge, below, above);
                set(mirror[a] + count - 1 - i, -edge, above, below);
            }
        }
    }
};

} // namespace tt

#endif
