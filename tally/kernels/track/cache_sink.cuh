/* The sink of one or two columns with hot spots: most scores stay in the block's hot cache, and the
 * rest go straight to global memory. */
#ifndef TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_CACHE_SINK_CUH

#include "tally/kernels/track/carrying_sink.cuh"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

template <unsigned FEATURES, int STEPS_AT_ONCE>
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
        return (caches ? TT_HOT_CACHE : 0) | (cache.in_doubles ? TT_CACHED_DOUBLES : 0);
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

    /* Neighbouring lanes trade a score, so that a bin's two columns leave in one request. */
    __device__ __forceinline__ void deposit_pair(uint32_t bin, double first, double second) const
    {
        const uint32_t column = lane() % 2;
        const uint32_t other_bin = __shfl_xor_sync(ALL_LANES, bin, 1);
        const double own = column == 0 ? first : second;
        const double other = __shfl_xor_sync(ALL_LANES, column == 0 ? second : first, 1);
        const uint32_t address[] = {(column == 0 ? bin : other_bin) * 2 + column,
                                    (column == 0 ? other_bin : bin) * 2 + column};
        const double score[] = {column == 0 ? own : other, column == 0 ? other : own};
        deposit_all<FEATURES>(job, address, score);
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
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            if constexpr (COLUMNS == 2) {
                deposit_pair(bin[n], taken[n] ? 0 : score[0][n], taken[n] ? 0 : score[1][n]);
            } else if constexpr (FEATURES & TT_FOR_SPARSE) {
                score[0][n] = taken[n] ? 0 : score[0][n];
            } else if (!taken[n] && score[0][n] != 0) {
                tt_deposit(&job, bin[n], score[0][n], FEATURES);
            }
        }
        if constexpr (COLUMNS == 1 && FEATURES & TT_FOR_SPARSE) {
            deposit_all<FEATURES>(job, bin, score[0]);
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
