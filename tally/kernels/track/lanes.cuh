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

#include "mesh/cartesian.h"
#include "tally/kernels/track/hot_cache.cuh"

#ifndef LANES_THREADS
#define LANES_THREADS 768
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

/* The planes of all axes in shared memory, each axis once rising and once mirrored, so that every
 * track steps forward. Mirroring negates both factors of a plane's distance, which keeps its bits.
 */
struct plane_table {
    double *edge;
    int32_t *stride;  /* what passing a plane adds to the address */
    uint32_t *offset; /* of the voxel above a plane; for the rising half only */

    static __host__ __device__ int first_of_axis(const tt_grid &grid, int a)
    {
        return (a > 0 ? grid.axis[0].count + 1 : 0) + (a > 1 ? grid.axis[1].count + 1 : 0) +
               (a > 2 ? grid.axis[2].count + 1 : 0);
    }

    static __host__ __device__ int planes(const tt_grid &grid)
    {
        return first_of_axis(grid, 3);
    }

    static __host__ __device__ int64_t bytes(const tt_grid &grid)
    {
        const int64_t each = 2 * (sizeof *edge + sizeof *stride) + sizeof *offset;
        return tt_divide_up(planes(grid) * each, 16) * 16;
    }

    static __device__ int mirror_of(const tt_grid &grid, int plane)
    {
        return 2 * planes(grid) - 1 - plane;
    }

    /* All threads of the block must call, and synchronise before reading. */
    __device__ __forceinline__ plane_table(char *memory, const tt_job &job)
        : edge(reinterpret_cast<double *>(memory)),
          stride(reinterpret_cast<int32_t *>(edge + 2 * planes(job.grid))),
          offset(reinterpret_cast<uint32_t *>(stride + 2 * planes(job.grid)))
    {
        for (int a = 0; a < 3; a++) {
            const int count = job.grid.axis[a].count;
            for (int i = static_cast<int>(threadIdx.x); i <= count;
                 i += static_cast<int>(blockDim.x)) {
                const int plane = first_of_axis(job.grid, a) + i;
                const int64_t above = job.layout.offset[a][min(i, count - 1)];
                edge[plane] = job.grid.axis[a].edges[i];
                stride[plane] = static_cast<int32_t>(above - job.layout.offset[a][max(i - 1, 0)]);
                offset[plane] = static_cast<uint32_t>(above);
                edge[mirror_of(job.grid, plane)] = -edge[plane];
                stride[mirror_of(job.grid, plane)] = -stride[plane];
            }
        }
    }
};

/* tt_cartesian_cursor with its axes mirrored, and an address in place of its indices. */
struct __align__(16) track
{
    double position[3], reciprocal[3], next[3];
    double at, leave, weight;
    int32_t plane[3];
    uint32_t address;

    __device__ __forceinline__ bool is_done() const
    {
        return !(at < leave);
    }

    __device__ __forceinline__ bool start(const tt_job &job, const plane_table &table,
                                          const tt_segment &segment, int64_t base)
    {
        tt_ray ray;
        if (!tt_ray_clip(&ray, &job.grid, &segment)) {
            return false;
        }
        at = ray.enter;
        leave = ray.leave;
        weight = segment.weight;
        address = static_cast<uint32_t>(base);
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const int first = plane_table::first_of_axis(job.grid, a);
            const int below = first + tt_entry_bin(&ray, a, segment.direction[a], &job.grid.axis[a],
                                                   table.edge + first);
            const bool rising = ray.reciprocal[a] > 0;
            address += table.offset[below];
            plane[a] = rising ? below + 1 : plane_table::mirror_of(job.grid, below);
            position[a] = rising ? ray.position[a] : -ray.position[a];
            reciprocal[a] = fabs(ray.reciprocal[a]);
            next[a] = tt_plane_distance(table.edge[plane[a]], position[a], reciprocal[a]);
        }
        return true;
    }

    /* Returns the length in the voxel at `address`, and moves on. It is 0 for a track that is done,
     * and between planes that tie, which are passed one at a time. */
    __device__ __forceinline__ double step(const plane_table &table)
    {
        const bool y_first = next[1] < next[0];
        double nearest = y_first ? next[1] : next[0];
        const bool z_first = next[2] < nearest;
        nearest = z_first ? next[2] : nearest;
        const bool goes_on = nearest < leave;
        nearest = goes_on ? nearest : leave;
        const double length = nearest - at;
        at = nearest;

        const int passed = z_first ? plane[2] : y_first ? plane[1] : plane[0];
        /* After the last plane of all comes the table of strides: readable, and not used. */
        const double edge = table.edge[passed + 1];
        address += table.stride[passed];
        const bool moves[3] = {goes_on && !z_first && !y_first, goes_on && !z_first && y_first,
                               goes_on && z_first};
#pragma unroll
        for (int a = 0; a < 3; a++) {
            if (moves[a]) {
                plane[a] = passed + 1;
                next[a] = tt_plane_distance(edge, position[a], reciprocal[a]);
            }
        }
        return length;
    }
};

/* Keeps the lanes of a warp supplied with tracks. */
template <unsigned FEATURES, typename Source>
struct track_feeder {
    typename Source::reader reader;
    track *queue;
    int queued = 0;

    __device__ __forceinline__ void set_up(const tt_job &job, const Source &source,
                                           const plane_table &table, tt_counters &counters)
    {
        tt_segment segment;
        track fresh;
        bool hits = reader.template read<FEATURES>(source, job, segment);
        if (hits) {
            const int64_t base = tt_admit(&job, &segment, &counters, FEATURES);
            hits = base >= 0 && fresh.start(job, table, segment, base);
        }
        const unsigned hitting = __ballot_sync(ALL_LANES, hits);
        if (hits) {
            queue[rank_in(hitting)] = fresh;
        }
        queued = __popc(hitting);
        __syncwarp();
    }

    /* False when no lane has work left. */
    __device__ __forceinline__ bool refill(const tt_job &job, const Source &source,
                                           const plane_table &table, track &own,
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
            if (!reader.has_more(source)) {
                return unserved < WARP;
            }
            set_up(job, source, table, counters);
        }
    }
};

/* A warp's scores of several steps, with rows padded so that neither way through has conflicts. */
struct __align__(16) score_stage
{
    double score[MERGE_STEPS][WARP + (MERGE_STEPS < 16 ? 16 / MERGE_STEPS : 1)];
    uint32_t address[MERGE_STEPS][WARP + WARP / MERGE_STEPS];

    template <unsigned FEATURES>
    __device__ __forceinline__ void flush(const tt_job &job, bool merge) const
    {
        __syncwarp();
#pragma unroll
        for (int n = 0; n < MERGE_STEPS; n++) {
            const int step = merge ? lane() % MERGE_STEPS : n;
            const int owner = merge ? n * (WARP / MERGE_STEPS) + lane() / MERGE_STEPS : lane();
            const double value = score[step][owner];
            const uint32_t target = address[step][owner];
            if (value != 0) {
                tt_deposit(&job, target, tt_score_of(&job, value, FEATURES), FEATURES);
            }
        }
        __syncwarp();
    }
};

template <unsigned FEATURES, typename Source>
__device__ __forceinline__ void
score_through_cache(const tt_job &job, const Source &source, const plane_table &table, track *queue,
                    char *memory, int slots, const hot_plan *plan, tt_counters &counters)
{
    const hot_cache<uint32_t, FEATURES> cache(memory, slots, plan);
    const quantum unit = {plan->quantum_bit[0]};
    __syncthreads();
    track_feeder<FEATURES, Source> feeder = {{}, queue};
    track own = {};
    while (feeder.refill(job, source, table, own, counters)) {
        uint32_t crossings = 0;
#pragma unroll
        for (int n = 0; n < HOT_STEPS; n++) {
            const uint32_t address = own.address;
            const double length = own.step(table);
            if (length > 0) {
                crossings++;
                cache.add(job, address, tt_score_of(&job, length * own.weight, FEATURES), unit);
            }
        }
        counters.crossings += crossings;
    }
    __syncthreads();
    cache.flush(job, plan);
}

template <unsigned FEATURES, typename Source>
__device__ __forceinline__ void
score_by_sector(const tt_job &job, const Source &source, const plane_table &table, track *queue,
                score_stage &stage, bool merge, tt_counters &counters)
{
    __syncthreads();
    track_feeder<FEATURES, Source> feeder = {{}, queue};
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
            stage.flush<FEATURES>(job, merge);
        }
    }
}

/* Shared memory holds the plane table, a queue for each warp, and then the cache or the stages.
 * `plan` may be NULL. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(LANES_THREADS, 1)
    score_in_lanes(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                   const hot_plan *plan, int slots, bool merge)
{
    extern __shared__ __align__(16) char shared[];
    const plane_table table(shared, job);
    auto *queues = reinterpret_cast<track *>(shared + plane_table::bytes(job.grid));
    char *rest = reinterpret_cast<char *>(queues + blockDim.x);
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
