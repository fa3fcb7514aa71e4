/* The tuned kernel for Cartesian meshes with dense storage.
 *
 * Segments differ widely in their number of crossings, so a thread per segment leaves most lanes
 * of a warp waiting. Here a warp sets up 32 segments at once, with all lanes busy, and queues those
 * that hit the mesh in shared memory. Lanes step a few voxels at a time, without branches, and
 * between such rounds each idle lane takes the next segment from the queue.
 *
 * Scores go one of two ways. With hot spots, most go to the hot cache. Without, the limit is the
 * rate at which L2 takes atomics, and it counts sectors, not lanes: so scores are transposed, and
 * a track's consecutive voxels, which often share a sector, leave in one instruction. */
#ifndef TT_TALLY_KERNELS_TRACK_LANES_CUH
#define TT_TALLY_KERNELS_TRACK_LANES_CUH

#include "tally/kernels/track/hot_cache.cuh"
#include "tally/kernels/track/track.cuh"

#ifndef LANES_THREADS
#define LANES_THREADS 640
#endif
#ifndef SPLIT
#define SPLIT 1
#endif
#ifndef HOT_STEPS
#define HOT_STEPS 4
#endif
#ifndef COLD_STEPS
#define COLD_STEPS 4
#endif
#ifndef MERGE_STEPS
#define MERGE_STEPS 8
#endif

namespace tt
{

/* Keeps the lanes of a warp supplied with tracks. */
template <unsigned FEATURES, typename Source>
struct track_feeder {
    typename Source::reader reader;
    track *queue;
    int queued = 0;

    __device__ __forceinline__ void set_up(const tt_job &job, const Source &source,
                                           const slab_table &table, tt_counters &counters)
    {
        tt_segment segment;
        const bool valid = reader.template read<FEATURES>(source, job, segment);
        const int64_t base = valid ? tt_admit(&job, &segment, &counters, FEATURES) : -1;
        /* Every lane clips: a value set in some lanes only would hold registers for the whole loop.
         */
        tt_ray ray;
        const bool hits = tt_ray_clip(&ray, &job.grid, &segment) & (base >= 0);
        const unsigned hitting = __ballot_sync(ALL_LANES, hits);
        if (hits) {
            track fresh;
            fresh.start(job.grid, table, segment, ray, base);
            queue[rank_in(hitting)] = fresh;
        }
        queued = __popc(hitting);
        __syncwarp();
    }

    /* False when no lane has work left. */
    __device__ __forceinline__ bool refill(const tt_job &job, const Source &source,
                                           const slab_table &table, track &own,
                                           tt_counters &counters)
    {
        for (;;) {
            const unsigned idle = __ballot_sync(ALL_LANES, own.is_done());
            const int entry = queued - 1 - rank_in(idle);
            if (own.is_done() && entry >= 0) {
                own = queue[entry];
            }
            __syncwarp();
            const int unserved = __popc(idle) - queued;
            queued = max(-unserved, 0);
            if (unserved <= 0) {
                return true;
            }
            if (!reader.has_more()) {
                return unserved < WARP;
            }
            set_up(job, source, table, counters);
        }
    }
};

/* A warp's scores of several steps, with rows padded so that neither way through has conflicts. */
struct alignas(16) score_stage
{
    double score[MERGE_STEPS][WARP + (MERGE_STEPS < 16 ? 16 / MERGE_STEPS : 1)];
    uint32_t address[MERGE_STEPS][WARP + WARP / MERGE_STEPS];

    template <unsigned FEATURES, bool merge>
    __device__ __forceinline__ void flush(const tt_job &job) const
    {
        __syncwarp();
#pragma unroll
        for (int n = 0; n < MERGE_STEPS; n++) {
            const int step = merge ? lane() % MERGE_STEPS : n;
            const int owner = merge ? n * (WARP / MERGE_STEPS) + lane() / MERGE_STEPS : lane();
            const double value = score[step][owner];
            const uint32_t target = address[step][owner];
#pragma unroll
            for (uint32_t sector = 0; sector < (merge ? SPLIT : 1); sector++) {
                if (value != 0 && (!merge ? 0 : SPLIT == 4 ? target / 4 % 4 : SPLIT == 2 ? (target / 4 ^ target / 8) % 2 : 0) == sector) {
                    tt_deposit(&job, target, tt_score_of(&job, value, FEATURES), FEATURES);
                }
                __syncwarp();
            }
        }
        __syncwarp();
    }
};

template <unsigned FEATURES, typename Source>
__device__ __forceinline__ void
score_through_cache(const tt_job &job, const Source &source, const slab_table &table, track *queue,
                    char *memory, int slots, const hot_plan *plan, tt_counters &counters)
{
    const hot_cache<uint32_t, FEATURES> cache(memory, slots, plan);
    const quantum unit = plan->unit[0];
    __syncthreads();
    track_feeder<FEATURES, Source> feeder = {typename Source::reader(source), queue};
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
        cache.add(job, address, score, unit);
    }
    __syncthreads();
    cache.flush(job, plan);
}

template <unsigned FEATURES, typename Source>
__device__ __forceinline__ void
score_by_sector(const tt_job &job, const Source &source, const slab_table &table, track *queue,
                score_stage &stage, bool merge, tt_counters &counters)
{
    __syncthreads();
    track_feeder<FEATURES, Source> feeder = {typename Source::reader(source), queue};
    track own = {};
    int staged = 0;
    while (feeder.refill(job, source, table, own, counters) || staged > 0) {
        uint32_t crossings = 0;
#pragma unroll
        for (int n = 0; n < COLD_STEPS; n++) {
            stage.address[staged + n][lane()] = own.address;
            const double length = own.step(table);
            stage.score[staged + n][lane()] = length * own.weight;
            crossings += length > 0;
        }
        counters.crossings += crossings;
        staged = (staged + COLD_STEPS) % MERGE_STEPS;
        if (staged == 0) {
            merge ? stage.flush<FEATURES, true>(job) : stage.flush<FEATURES, false>(job);
        }
    }
}

/* Shared memory holds the slab table, a queue for each warp, and then the cache or the stages.
 * `plan` may be NULL. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(LANES_THREADS, 1)
    score_in_lanes(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                   const __grid_constant__ slab_table table, int rest_start, const hot_plan *plan,
                   int slots, bool merge)
{
    table.fill(job);
    auto *queues = reinterpret_cast<track *>(shared_memory() + table.bytes);
    char *rest = shared_memory() + rest_start;
    const unsigned warp = threadIdx.x / WARP;
    tt_counters counters = {};
    if (plan != nullptr && plan->in_use) {
        score_through_cache<FEATURES>(job, source, table, queues + warp * WARP, rest, slots, plan,
                                      counters);
    } else {
        score_by_sector<FEATURES>(job, source, table, queues + warp * WARP,
                                  reinterpret_cast<score_stage *>(rest)[warp], merge, counters);
    }
    report_counters(job, counters);
}

} // namespace tt

#endif
