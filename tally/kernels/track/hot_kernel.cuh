/* The kernel for Cartesian meshes with hot spots: most scores stay in the block's hot cache. */
#ifndef TT_TALLY_KERNELS_TRACK_HOT_KERNEL_CUH
#define TT_TALLY_KERNELS_TRACK_HOT_KERNEL_CUH

#include "tally/kernels/track/feeder.cuh"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

/* The most threads that leave a track and a set-up their registers. */
constexpr int HOT_THREADS = 640;
constexpr int HOT_STEPS = 3;

template <unsigned FEATURES, typename Source, typename Add>
__device__ __forceinline__ void step_into_cache(const tt_job &job, const Source &source,
                                                const slab_table &table, Add add)
{
    track_feeder<FEATURES, Source, true> feeder(source, table);
    tt_counters counters = {};
    track own = {};
    while (feeder.refill(job, source, table, own, counters)) {
        uint32_t address[HOT_STEPS];
        double score[HOT_STEPS];
        uint32_t crossings = 0;
#pragma unroll
        for (int n = 0; n < HOT_STEPS; n++) {
            address[n] = own.address;
            const double length = own.step(table);
            score[n] = tt_score_of(&job, length * own.weight, FEATURES);
            crossings += length > 0;
        }
        counters.crossings += crossings;
        add(address, score);
    }
    report_counters(job, counters);
}

/* Does nothing if the plan has found no hot spots. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(HOT_THREADS, 1)
    score_hot(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
              const __grid_constant__ slab_table table, const hot_plan *plan, int cache_start,
              int slots, uint64_t *backing)
{
    if (!plan->in_use) {
        return;
    }
    const hot_cache<uint32_t, FEATURES> cache = {shared_memory() + cache_start, plan->multiplier,
                                                 slots, backing};
    table.fill(job);
    cache.clear(*plan);
    __syncthreads();
    if (!(FEATURES & TT_FOR_EXACT) && plan->in_doubles) {
        step_into_cache<FEATURES>(job, source, table, [&](const auto &address, const auto &score) {
#pragma unroll
            for (int n = 0; n < HOT_STEPS; n++) {
                cache.add_real(job, address[n], score[n]);
            }
        });
    } else {
        const quantum unit = plan->unit[0];
        step_into_cache<FEATURES>(job, source, table, [&](const auto &address, const auto &score) {
            cache.add_fixed(job, address, score, unit);
        });
    }
    __syncthreads();
    cache.flush(job, *plan);
}

/* Moves the cache's backing sums to the job's. */
template <unsigned FEATURES>
__global__ void drain_backing(const __grid_constant__ tt_job job, const hot_plan *plan,
                              uint64_t *backing)
{
    for (int64_t address = tt_thread_index(); plan->in_use && address < job.layout.words;
         address += tt_thread_count()) {
        if (backing[address] != 0) {
            deposit_quanta<FEATURES>(job, address, static_cast<int64_t>(backing[address]),
                                     plan->unit[0]);
            backing[address] = 0;
        }
    }
}

} // namespace tt

#endif
