/* The kernel for everything else: curved meshes, responses, sparse storage, very long axes.
 *
 * Lanes step with the ordinary cursor, and once enough of a warp is idle, those lanes start on new
 * segments. With responses, scores are transposed through shared memory, so that a bin's columns
 * leave in one instruction and share sectors. */
#ifndef TT_TALLY_KERNELS_TRACK_GENERAL_KERNEL_CUH
#define TT_TALLY_KERNELS_TRACK_GENERAL_KERNEL_CUH

#include "mesh/cursor.h"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

constexpr unsigned GENERAL_DENSE = TT_FOR_SHARED | TT_FOR_RESPONSES | TT_FOR_GROUPS;
constexpr unsigned GENERAL_CARTESIAN = TT_FOR_SHARED | TT_FOR_ANY_SUMS;
constexpr unsigned GENERAL_CURVED = GENERAL_CARTESIAN | TT_FOR_CURVED;
constexpr int IDLE_LANES_TO_START = 20;
constexpr int COLUMNS_AT_ONCE = 4; /* a sector's worth */

/* Curved cursors need the registers. */
constexpr int general_threads(unsigned features)
{
    return features & TT_FOR_CURVED ? 512 : 768;
}

/* A warp's crossings of one step, with a few columns of each. */
struct column_stage {
    double product[COLUMNS_AT_ONCE][WARP + COLUMNS_AT_ONCE]; /* padded against bank conflicts */
    int64_t address[WARP];
};

/* Takes scores to the hot cache, if there is one, or to global memory. */
template <unsigned FEATURES>
struct score_sink {
    const tt_job &job;
    const hot_plan *plan; /* NULL: no cache */
    bool in_doubles;
    hot_cache<uint64_t, FEATURES> cache;

    __device__ __forceinline__ void add(int64_t address, int column, double product) const
    {
        const double score = tt_score_of(&job, product, FEATURES);
        if (score == 0) {
            return;
        }
        if (plan == nullptr) {
            tt_deposit(&job, address, score, FEATURES);
        } else if (in_doubles) {
            cache.add_real(job, address, score);
        } else {
            cache.template add_fixed<1>(job, {static_cast<uint64_t>(address)}, {score},
                                        plan->unit[column]);
        }
    }

    /* All lanes must call; those with nothing to score have length 0. */
    __device__ __forceinline__ void add_columns(column_stage &stage, int64_t address, double length,
                                                const double *factors) const
    {
        const int columns = job.layout.columns;
        stage.address[lane()] = address;
        for (int first = 0; first < columns; first += COLUMNS_AT_ONCE) {
            const int width_bits = min(columns - first - 1, 2); /* one, two or four columns */
            for (int n = 0; n < 1 << width_bits; n++) {
                stage.product[n][lane()] =
                    length > 0 && first + n < columns ? length * factors[first + n] : 0;
            }
            __syncwarp();
            const int n = lane() & ((1 << width_bits) - 1);
            const int64_t offset = (first + n) * job.layout.column_stride;
#pragma unroll 1
            for (int owner = lane() >> width_bits; owner < WARP; owner += WARP >> width_bits) {
                add(stage.address[owner] + offset, first + n, stage.product[n][owner]);
            }
            __syncwarp();
        }
    }
};

/* A lane's segment. Its factors are kept apart: indexing them puts them in local memory. */
template <unsigned FEATURES>
struct general_track {
    static constexpr bool CURVED = FEATURES & TT_FOR_CURVED;
    bool busy = false;
    double weight = 0;
    int64_t base = 0;
    tt_cursor cursor = {};

    __device__ __forceinline__ void start(const tt_job &job, tt_segment segment, double *factors,
                                          tt_counters &counters)
    {
        base = tt_admit(&job, &segment, &counters, FEATURES);
        weight = segment.weight;
        if (base >= 0 && job.responses.count > 0) {
            factors[0] = weight;
            tt_response_factors(&job, &segment, factors + 1, 1, &counters);
        }
        busy = base >= 0 && tt_cursor_start(&cursor, CURVED, &job.grid, &segment);
    }

    /* Returns the length in the next voxel, or 0. */
    __device__ __forceinline__ double step(const tt_job &job, int64_t &address)
    {
        tt_crossing crossing;
        busy = busy && tt_cursor_next(&cursor, CURVED, &job.grid, &crossing);
        if (!busy) {
            return 0;
        }
        busy = !tt_cursor_is_done(&cursor, CURVED);
        address = base + tt_voxel_address(&job.layout, crossing.index);
        return crossing.length;
    }
};

/* Shared memory holds the stages, if there are responses, and then the cache. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(general_threads(FEATURES), 1)
    score_general(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                  const hot_plan *plan, int cache_start, int slots)
{
    plan = has_hot_spots(plan) ? plan : nullptr;
    const score_sink<FEATURES> sink = {
        job,
        plan,
        plan && plan->in_doubles,
        {shared_memory() + cache_start, plan ? plan->multiplier : 0, slots}};
    if (plan != nullptr) {
        sink.cache.clear(*plan);
        __syncthreads();
    }
    tt_counters counters = {};
    typename Source::reader reader(source);
    general_track<FEATURES> own;
    double factors[MOST_COLUMNS];
    for (;;) {
        const unsigned idle = __ballot_sync(ALL_LANES, !own.busy);
        if (__popc(idle) >= IDLE_LANES_TO_START && reader.has_more()) {
            const uint32_t item = reader.deal(source, idle);
            if (tt_segment segment;
                !own.busy && reader.template read<FEATURES>(source, job, item, segment)) {
                own.start(job, segment, factors, counters);
            }
        } else if (idle == ALL_LANES) {
            break;
        }
        int64_t address = 0;
        const double length = own.step(job, address);
        counters.crossings += length > 0;
        if (job.layout.columns == 1) {
            sink.add(address, 0, length * own.weight);
        } else {
            sink.add_columns(reinterpret_cast<column_stage *>(shared_memory())[threadIdx.x / WARP],
                             address, length, factors);
        }
    }
    report_counters(job, counters);
    if (plan != nullptr) {
        __syncthreads();
        sink.cache.flush(job, *plan);
    }
}

} // namespace tt

#endif
