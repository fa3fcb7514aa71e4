/* A Cartesian mesh's edges and addresses, tabled in shared memory for tracks to step through.
 *
 * A slab is one bin of an axis. Each axis is tabled twice, rising and mirrored, so that every track
 * steps forward; mirroring negates both factors of a plane's distance, and so keeps its bits. */
#ifndef TT_TALLY_KERNELS_TRACK_SLAB_TABLE_CUH
#define TT_TALLY_KERNELS_TRACK_SLAB_TABLE_CUH

#include "tally/kernels/track/turns.cuh"

namespace tt
{

/* Each run of slabs has one more before it, for the near edge of its first. Edges start at the
 * start of shared memory; the three columns are apart because that spreads each over all banks. */
struct slab_table {
    int32_t first[3], mirror[3];   /* the slab where each run starts */
    int32_t turns, slabs_per_turn; /* all runs are repeated for each turned copy of the sums */
    int32_t strides, offsets, bytes;

    /* Tracks that are done go from slab 0 to slab 1, whose far edges are at infinity. */
    static constexpr int32_t IDLE_SLABS = 2;

    static slab_table lay_out(const tt_grid &grid, int32_t turns)
    {
        slab_table table = {};
        int32_t next = IDLE_SLABS + 1;
        for (int a = 0; a < 3; a++) {
            table.first[a] = next;
            table.mirror[a] = next + grid.axis[a].count + 1;
            next = table.mirror[a] + grid.axis[a].count + 1;
        }
        const int32_t slabs = next - 1 - IDLE_SLABS;
        const int64_t bytes = (IDLE_SLABS + int64_t{turns} * slabs) *
                              static_cast<int64_t>(sizeof(double) + 2 * sizeof(uint32_t));
        table.turns = turns;
        table.slabs_per_turn = turns > 1 ? slabs : 0;
        table.bytes = static_cast<int32_t>(tt_min(bytes, INT32_MAX / 2));
        table.strides = table.bytes / 2;
        table.offsets = table.bytes / 4 * 3;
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
        if (threadIdx.x < IDLE_SLABS) {
            set(static_cast<int32_t>(threadIdx.x), HUGE_VAL, 0, 0);
        }
        for (int run = 0; run < 3 * turns; run++) {
            const int a = run % 3;
            const int turn = run / 3;
            const int count = job.grid.axis[a].count;
            const int64_t copy = a == 0 ? turn * job.layout.words : 0;
            for (int i = static_cast<int>(threadIdx.x); i <= count;
                 i += static_cast<int>(blockDim.x)) {
                const double edge = job.grid.axis[a].edges[i];
                const int64_t below = copy + turned(job.layout.offset[a][max(i - 1, 0)], turn);
                const int64_t above = copy + turned(job.layout.offset[a][min(i, count - 1)], turn);
                set(turn * slabs_per_turn + first[a] + i - 1, edge, below, above);
                set(turn * slabs_per_turn + mirror[a] + count - 1 - i, -edge, above, below);
            }
        }
    }
};

} // namespace tt

#endif
