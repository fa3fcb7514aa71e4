/* The sink of one or two columns with hot spots: most scores stay in the block's hot cache, and the
 * rest go straight to global memory. */
#ifndef TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH

#include "tally/kernels/track/carrying_sink.cuh"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

/* The misses of `MERGED_STEPS` consecutive steps leave in one instruction, with all their columns.
 */
template <unsigned FEATURES, int STEPS_AT_ONCE, int MERGED_STEPS = 1>
struct cache_sink : carrying_sink<FEATURES> {
    using carrying_sink<FEATURES>::COLUMNS;
    using carrying_sink<FEATURES>::job;
    static constexpr int STEPS = STEPS_AT_ONCE;
    using scores = double[COLUMNS][STEPS];

    hot_cache<uint32_t, FEATURES> cache;
    bool caches;
    quantum unit[MOST_CARRIED_COLUMNS];
    /* For exact jobs, optionally, a fixed-point sum for every bin: a miss is then one atomic add,
     * where the digits take two or three. */
    uint64_t *backing;

    __device__ __forceinline__ unsigned techniques() const
    {
        return (caches ? TT_HOT_CACHE : 0) | (cache.in_doubles ? TT_CACHED_DOUBLES : 0) |
               (MERGED_STEPS > 1 ? TT_SECTOR_MERGE : 0);
    }

    __device__ __forceinline__ bool prefetches() const
    {
        return true;
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return true;
    }

    /* A factor of 0 is common for a response, and must not send the flux away. */
    __device__ __forceinline__ bool is_held(const scores &score, int n) const
    {
        if (cache.in_doubles) {
            return score[0][n] != 0;
        }
        const double last = score[COLUMNS - 1][n];
        return unit[0].holds(score[0][n]) & (COLUMNS == 1 || (unit[1].holds(last) | (last == 0)));
    }

    /* The backing sums take scores too, and `taken` then says so. */
    __device__ __forceinline__ void add_fixed(const uint32_t (&bin)[STEPS], int column,
                                              const double (&score)[STEPS], double factor,
                                              const uint32_t (&sum)[STEPS],
                                              bool (&taken)[STEPS]) const
    {
        bool backed[STEPS];
        uint32_t wraps[STEPS];
        int64_t count[STEPS];
        uint64_t backed_before[STEPS] = {};
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            backed[n] =
                FEATURES & TT_FOR_EXACT_ONLY && backing && unit[0].holds(score[n]) && !taken[n];
            count[n] = unit[column].count_of(score[n]);
            if (backed[n]) {
                backed_before[n] = tt_atomic_add(backing + bin[n], count[n]);
            }
        }
        cache.add_counts(taken, sum, column, count, wraps);
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            if (backed[n]) {
                wraps[n] = wrap_of(static_cast<uint32_t>(backed_before[n] >> 32),
                                   high_part(count[n], static_cast<uint32_t>(backed_before[n])));
                taken[n] = true;
            }
        }
        cache.deposit_wraps(wraps, bin, column, factor, unit[column]);
    }

    __device__ __forceinline__ void deposit_misses(const uint32_t (&bin)[STEPS],
                                                   const scores &score,
                                                   const bool (&taken)[STEPS]) const
    {
        constexpr int AT_ONCE = FEATURES & TT_FOR_SPARSE ? STEPS : MERGED_STEPS;
#pragma unroll
        for (int first = 0; first < STEPS; first += AT_ONCE) {
            if constexpr (AT_ONCE * COLUMNS > 1) {
                uint32_t address[AT_ONCE * COLUMNS];
                double missed[AT_ONCE * COLUMNS];
#pragma unroll
                for (int n = 0; n < AT_ONCE * COLUMNS; n++) {
                    const int step = first + n / COLUMNS;
                    address[n] = bin[step] * COLUMNS + n % COLUMNS;
                    missed[n] = taken[step] ? 0 : score[n % COLUMNS][step];
                }
                deposit_merged<FEATURES, MERGED_STEPS * COLUMNS>(job, address, missed);
            } else {
                deposit_if<FEATURES>(!taken[first] && score[0][first] != 0, job, bin[first],
                                     score[0][first]);
            }
        }
    }

    __device__ __forceinline__ void add(const uint32_t (&bin)[STEPS], const double (&length)[STEPS],
                                        double weight) const
    {
        scores score;
        bool taken[STEPS];
        uint32_t sum[STEPS];
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
#pragma unroll
            for (int column = 0; column < COLUMNS; column++) {
                score[column][n] =
                    tt_score_of(&job, length[n] * this->factor_of(column, weight), FEATURES);
            }
            taken[n] = caches && cache.find(bin[n], is_held(score, n), sum[n]);
        }
#pragma unroll
        for (int column = 0; column < COLUMNS && caches; column++) {
            if (cache.in_doubles) {
                cache.add_reals(taken, sum, column, score[column]);
            } else {
                add_fixed(bin, column, score[column], this->factor_of(column, weight), sum, taken);
            }
        }
        deposit_misses(bin, score, taken);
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
