/* The kernel for Cartesian meshes without hot spots.
 *
 * The limit is the rate at which L2 takes atomics, and it counts lines and sectors, not lanes. So
 * scores are staged in shared memory and transposed: a track's consecutive voxels, which often
 * share a sector, then leave in one instruction. */
#ifndef TT_TALLY_KERNELS_TRACK_SPREAD_KERNEL_CUH
#define TT_TALLY_KERNELS_TRACK_SPREAD_KERNEL_CUH

#include "tally/kernels/track/feeder.cuh"

namespace tt
{

/* The most threads whose queues and stages fit in 227 KB beside a turned table. */
constexpr int SPREAD_THREADS = 576;
constexpr int SPREAD_STEPS = 4;
constexpr int STAGED_STEPS = 16;

/* A warp's scores, with rows padded so that neither way through them has bank conflicts. */
struct score_stage {
    double score[STAGED_STEPS][WARP + WARP / 2 / STAGED_STEPS];
    uint32_t address[STAGED_STEPS][WARP + WARP / STAGED_STEPS];

    template <unsigned FEATURES, bool TRANSPOSED>
    __device__ __forceinline__ void flush(const tt_job &job) const
    {
        __syncwarp();
#pragma unroll
        for (int n = 0; n < STAGED_STEPS; n++) {
            const int step = TRANSPOSED ? lane() % STAGED_STEPS : n;
            const int owner =
                TRANSPOSED ? n * (WARP / STAGED_STEPS) + lane() / STAGED_STEPS : lane();
            const double product = score[step][owner];
            if (product != 0) {
                tt_deposit(&job, address[step][owner], tt_score_of(&job, product, FEATURES),
                           FEATURES);
            }
        }
        __syncwarp();
    }
};

/* Does nothing if there is a plan and it has found hot spots. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(SPREAD_THREADS, 1)
    score_spread(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                 const __grid_constant__ slab_table table, const hot_plan *plan, int stages_start,
                 bool transposed)
{
    if (has_hot_spots(plan)) {
        return;
    }
    table.fill(job);
    __syncthreads();
    score_stage &stage =
        reinterpret_cast<score_stage *>(shared_memory() + stages_start)[threadIdx.x / WARP];
    track_feeder<FEATURES, Source, false> feeder(source, table);
    tt_counters counters = {};
    track own = {};
    int staged = 0;
    while (feeder.refill(job, source, table, own, counters) || staged > 0) {
        uint32_t crossings = 0;
#pragma unroll
        for (int n = 0; n < SPREAD_STEPS; n++) {
            stage.address[staged + n][lane()] = own.address;
            const double length = own.step(table);
            stage.score[staged + n][lane()] = length * own.weight;
            crossings += length > 0;
        }
        counters.crossings += crossings;
        staged = (staged + SPREAD_STEPS) % STAGED_STEPS;
        if (staged == 0 && transposed) {
            stage.flush<FEATURES, true>(job);
        } else if (staged == 0) {
            stage.flush<FEATURES, false>(job);
        }
    }
    report_counters(job, counters);
}

} // namespace tt

#endif
