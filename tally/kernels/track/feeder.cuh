/* Keeps the lanes of a warp supplied with tracks.
 *
 * Segments differ widely in their number of crossings, so a thread per segment leaves most lanes
 * waiting. Here a warp sets up 32 segments at once, with all lanes busy, and queues those that hit
 * the mesh in shared memory, after the slab table. Lanes step a few voxels at a time, and between
 * such rounds each idle lane takes the next track from the queue. */
#ifndef TT_TALLY_KERNELS_TRACK_FEEDER_CUH
#define TT_TALLY_KERNELS_TRACK_FEEDER_CUH

#include "tally/kernels/track/sources.cuh"
#include "tally/kernels/track/track.cuh"

namespace tt
{

/* The three kinds of job that tracks serve. */
constexpr unsigned TRACKS_PLAIN = TT_FOR_SHARED;
constexpr unsigned TRACKS_GROUPED = TRACKS_PLAIN | TT_FOR_GROUPS;
constexpr unsigned TRACKS_EXACT = TRACKS_GROUPED | TT_FOR_EXACT | TT_FOR_EXACT_ONLY;

/* The hot kernel prefetches; the spread one is short of L2 requests. That one turns its tracks. */
template <unsigned FEATURES, typename Source, bool HOT>
struct track_feeder {
    typename Source::reader reader;
    uint32_t queue_start;
    int queued = 0;

    __device__ __forceinline__ track_feeder(const Source &source, const slab_table &table)
        : reader(source), queue_start(table.bytes + threadIdx.x / WARP * WARP * sizeof(track))
    {
        asm volatile("" : "+r"(queue_start)); /* or it is worked out again at every use */
    }

    __device__ __forceinline__ track &queue(unsigned entry) const
    {
        return reinterpret_cast<track *>(shared_memory() + queue_start)[entry];
    }

    __device__ __forceinline__ void set_up(const tt_job &job, const Source &source,
                                           const slab_table &table, tt_counters &counters)
    {
        tt_segment segment;
        const uint32_t item = reader.deal(source, ALL_LANES);
        const bool valid = reader.template read<FEATURES>(source, job, item, segment);
        if (HOT) {
            reader.prefetch(source);
        }
        const int64_t base = valid ? tt_admit(&job, &segment, &counters, FEATURES) : -1;
        /* Every lane clips: a value set in only some would hold registers all the time. */
        tt_ray ray;
        const bool hits = tt_ray_clip(&ray, &job.grid, &segment) & (base >= 0);
        __syncwarp();
        const unsigned hitting = __ballot_sync(ALL_LANES, hits);
        if (hits) {
            track fresh = {};
            fresh.start<!HOT>(job.grid, table, segment, ray, base);
            queue(rank_in(hitting)) = fresh;
        }
        queued = __popc(hitting);
        __syncwarp();
    }

    /* False when no lane has work left. */
    __device__ __forceinline__ bool refill(const tt_job &job, const Source &source,
                                           const slab_table &table, track &own,
                                           tt_counters &counters)
    {
        const unsigned idle = __ballot_sync(ALL_LANES, own.is_done());
        int waiting = __popc(idle);
        /* Wraps around once the lane is served. */
        unsigned place_in_line = own.is_done() ? rank_in(idle) : UINT32_MAX;
        for (;;) {
            if (place_in_line < queued) {
                own = queue(queued - 1 - place_in_line);
            }
            if (waiting <= queued) {
                queued -= waiting;
                return true;
            }
            place_in_line -= queued;
            waiting -= queued;
            queued = 0;
            if (!reader.has_more()) {
                return waiting < WARP;
            }
            set_up(job, source, table, counters);
        }
    }
};

} // namespace tt

#endif
