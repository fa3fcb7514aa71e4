/* The sink of one dense column with hot spots: most scores stay in the block's hot cache, and the
 * rest go straight to global memory. */
#ifndef TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH

#include "tally/kernels/track/body.cuh"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

template <unsigned FEATURES>
struct cache_sink : weight_sink<FEATURES> {
    static constexpr int STEPS = 3;

    const tt_job &job;
    hot_cache<uint32_t, FEATURES> cache;
    quantum unit;
    /* For exact jobs, optionally, a fixed-point sum for every bin: a miss is then one atomic add,
     * where the digits take two or three. */
    uint64_t *backing;

    __device__ __forceinline__ unsigned techniques() const
    {
        return TT_HOT_CACHE | (cache.in_doubles ? TT_CACHED_DOUBLES : 0);
    }

    __device__ __forceinline__ bool prefetches() const
    {
        return true;
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return true;
    }

    __device__ __forceinline__ void add_real(uint32_t bin, double score) const
    {
        if (uint32_t sum; cache.find(bin, score != 0, sum)) {
            cache.add_real(sum, 0, score);
        } else if (score != 0) {
            tt_deposit(&job, bin, score, FEATURES);
        }
    }

    __device__ __forceinline__ void add_fixed(const uint32_t (&bin)[STEPS],
                                              const double (&score)[STEPS], double weight) const
    {
        bool hit[STEPS], backed[STEPS];
        uint32_t sum[STEPS], wraps[STEPS];
        int64_t count[STEPS];
        uint64_t backed_before[STEPS] = {};
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            hit[n] = cache.find(bin[n], unit.holds(score[n]), sum[n]);
            backed[n] = FEATURES & TT_FOR_EXACT_ONLY && backing && unit.holds(score[n]) && !hit[n];
            count[n] = unit.count_of(score[n]);
            if (backed[n]) {
                backed_before[n] = tt_atomic_add(backing + bin[n], count[n]);
            }
        }
        cache.add_counts(hit, sum, 0, count, wraps);
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            if (backed[n]) {
                wraps[n] = wrap_of(static_cast<uint32_t>(backed_before[n] >> 32),
                                   high_part(count[n], static_cast<uint32_t>(backed_before[n])));
            } else if (!hit[n] && score[n] != 0) {
                tt_deposit(&job, bin[n], score[n], FEATURES);
            }
        }
        cache.deposit_wraps(wraps, bin, 0, weight, unit);
    }

    __device__ __forceinline__ void add(const uint32_t (&bin)[STEPS], const double (&length)[STEPS],
                                        double weight) const
    {
        double score[STEPS];
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            score[n] = tt_score_of(&job, length[n] * weight, FEATURES);
            if (cache.in_doubles) {
                add_real(bin[n], score[n]);
            }
        }
        if (!cache.in_doubles) {
            add_fixed(bin, score, weight);
        }
    }
};

/* Moves the backing sums to the job's. */
template <unsigned FEATURES>
__global__ void drain_backing(const __grid_constant__ tt_job job, const cache_map *map,
                              uint64_t *backing)
{
    for (int64_t bin = tt_thread_index(); map->in_use && bin < job.layout.words;
         bin += tt_thread_count()) {
        if (backing[bin] != 0) {
            deposit_quanta<FEATURES>(job, bin, static_cast<int64_t>(backing[bin]), map->unit[0]);
            backing[bin] = 0;
        }
    }
}

} // namespace tt

#endif
