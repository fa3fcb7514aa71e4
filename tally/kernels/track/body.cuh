/* The one scoring body of the tuned kernels: any source, through any cursor, into any sink.
 *
 * Segments differ widely in their number of crossings, so a thread per segment leaves most lanes
 * waiting. Here a warp sets up 32 segments at once, with all lanes busy, and queues those that hit
 * the mesh in shared memory, as tracks. Lanes take a round of a few steps, and between rounds each
 * idle lane takes the next track from the queue. Loading segments a round ahead into registers, or
 * running more warps, costs more in registers than it hides. Warps that only set up, for others
 * that only step, issue the same instructions and wait for each other besides.
 *
 * A cursor has these, and is done if it is all zeros:
 *     aim      whether a segment, if wanted, has a length in the mesh
 *     enter    finds its first bin
 *     step     gives a bin and the length in it, which may be 0 and is so once it is done
 * A sink has these, and says what it is compiled for and how many steps it takes at once:
 *     load_of  what a track carries for it
 *     take     tells it that this lane takes a track from a place in the queue
 *     add      scores a round
 *     is_empty whether it holds no score back */
#ifndef TT_TALLY_KERNELS_TRACK_BODY_CUH
#define TT_TALLY_KERNELS_TRACK_BODY_CUH

#include "tally/kernels/track/counters.cuh"
#include "tally/kernels/track/sources.cuh"

#include <type_traits>

namespace tt
{

/* The place in the queue of a segment that misses the mesh. */
constexpr int NOT_QUEUED = WARP;

template <typename Cursor, typename Load>
struct alignas(16) track {
    Cursor cursor;
    Load load;
};

/* The queues follow the cursor's table. An odd number of 16-byte words avoids bank conflicts. */
template <typename Cursor>
constexpr int QUEUED_BYTES = sizeof(track<Cursor, double>) | 16;
/* A warp's queue, and then its counters. */
template <typename Cursor>
constexpr int QUEUE_BYTES = WARP *QUEUED_BYTES<Cursor> + sizeof(warp_counters);

/* Copies to and from shared memory. Member by member, some would go as 8-byte words, each at the
 * cost of a 16-byte one. */
template <typename T>
struct shared_words {
    static constexpr int COUNT = sizeof(T) / sizeof(uint4);

    static __device__ __forceinline__ void store(T &shared, const T &own)
    {
        uint4 words[COUNT];
        memcpy(words, &own, sizeof own);
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            reinterpret_cast<uint4 *>(&shared)[n] = words[n];
        }
    }

    static __device__ __forceinline__ void load(T &own, const T &shared)
    {
        uint4 words[COUNT];
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            words[n] = reinterpret_cast<const uint4 *>(&shared)[n];
        }
        memcpy(&own, words, sizeof own);
    }
};

template <typename Source, typename Cursor, typename Sink>
struct track_queue {
    using entry = track<Cursor, typename Sink::load_type>;
    static_assert(sizeof(entry) <= QUEUED_BYTES<Cursor>);
    static constexpr unsigned FEATURES = Sink::FEATURES;
    /* Only stored segments are sorted. In kernels that do more, taking turns spills registers. */
    static constexpr bool CLAIMS_IN_TURN = std::is_same_v<Source, stored_source> &&
                                           (Cursor::TECHNIQUES & TT_SLAB_TABLE) != 0 &&
                                           (FEATURES & ~(TT_FOR_SHARED | TT_FOR_GROUPS)) == 0;

    const tt_job &job;
    const Source &source;
    const typename Cursor::table_type &table;
    typename Source::reader reader{source};
    uint32_t start = table.bytes + warp_in_block() * QUEUE_BYTES<Cursor>;
    int queued = 0;
    lane_counters counted = {};

    __device__ __forceinline__ entry &at(unsigned place) const
    {
        return *reinterpret_cast<entry *>(shared_memory() + start + place * QUEUED_BYTES<Cursor>);
    }

    __device__ __forceinline__ warp_counters &warp_counted() const
    {
        return reinterpret_cast<warp_counters &>(at(WARP));
    }

    /* A source that sifts counts its segments itself, as those that come here are pieces. */
    __device__ __forceinline__ void count_admitted(const tt_counters &admitted)
    {
        counted.add(job, Source::SIFTS ? tt_counters{} : admitted);
        if constexpr (Source::SIFTS) {
            warp_counted().add(reader.counted);
        } else if (FEATURES & TT_FOR_GROUPS) {
            warp_counted().add_outside_energy(admitted.outside_energy,
                                              admitted.length_outside_energy);
        }
    }

    /* All threads of the block must call. */
    __device__ __forceinline__ void report() const
    {
        const tt_sifted_counts of_warp = lane() == 0 ? warp_counted().total : tt_sifted_counts{};
        if (Source::SIFTS) {
            tt_report_sifted(job.report->sifted, of_warp);
        }
        report_block_counters(job, counted.with(of_warp.counts));
    }

    __device__ __forceinline__ void set_up(const Sink &sink)
    {
        tt_counters counters = {};
        tt_segment segment;
        const uint32_t item = reader.template deal<CLAIMS_IN_TURN>(source, ALL_LANES);
        const bool valid = reader.template read<FEATURES>(source, job, item, segment);
        if (sink.prefetches()) {
            reader.template prefetch<FEATURES>(source);
        }
        const int64_t base = valid ? tt_admit(&job, &segment, &counters, FEATURES) : -1;
        count_admitted(counters);
        entry fresh = {};
        const bool hits = fresh.cursor.aim(job.grid, segment, base >= 0);
        __syncwarp();
        const unsigned hitting = __ballot_sync(ALL_LANES, hits);
        const int place = hits ? rank_in(hitting) : NOT_QUEUED;
        if (hits) {
            using bin_type = typename Cursor::bin_type;
            fresh.cursor.enter(job.grid, table, segment,
                               FEATURES & TT_FOR_RESPONSES
                                   ? table.numbers.template at<bin_type>(base)
                                   : static_cast<bin_type>(base));
            if (!Sink::HAS_FACTORS) {
                fresh.load = sink.load_of(segment, place, counters);
            }
            shared_words<entry>::store(at(place), fresh);
        }
        /* Once the cursor has left the registers. A segment that misses is counted too. */
        if (Sink::HAS_FACTORS && base >= 0) {
            const auto load = sink.load_of(segment, place, counters);
            if (hits) {
                at(place).load = load;
            }
        }
        if (Sink::HAS_FACTORS && !Source::SIFTS) {
            warp_counted().add_uncovered(counters.without_response);
        }
        queued = __popc(hitting);
        __syncwarp();
    }

    /* False when no lane has work left. */
    __device__ __forceinline__ bool refill(entry &own, Sink &sink)
    {
        const bool done = own.cursor.is_done();
        const unsigned idle = __ballot_sync(ALL_LANES, done);
        int waiting = __popc(idle);
        /* Wraps around once the lane is served. */
        unsigned place_in_line = done ? rank_in(idle) : UINT32_MAX;
        for (;;) {
            if (place_in_line < queued) {
                shared_words<entry>::load(own, at(queued - 1 - place_in_line));
                sink.take(queued - 1 - place_in_line);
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
            set_up(sink);
        }
    }
};

/* All threads of the block must call, once the table is filled. They leave synchronised. */
template <typename Cursor, typename Source, typename Sink>
__device__ __forceinline__ void score_tracks(const tt_job &job, const Source &source,
                                             const typename Cursor::table_type &table, Sink sink)
{
    if (tt_thread_index() == 0) {
        tt_note_path(&job, TT_TRACK_QUEUE | Cursor::TECHNIQUES | sink.techniques() |
                               (Source::SIFTS ? TT_SIFTING_SOURCE : 0) |
                               (source.work.counters != nullptr ? TT_SHARED_CLAIMS : 0));
    }
    track_queue<Source, Cursor, Sink> queue = {job, source, table};
    asm volatile("" : "+r"(queue.start)); /* or it is worked out again at every use */
    if (lane() == 0) {
        queue.warp_counted() = {};
    }
    track<Cursor, typename Sink::load_type> own = {};
    while (queue.refill(own, sink) || !sink.is_empty()) {
        typename Cursor::bin_type bin[Sink::STEPS];
        double length[Sink::STEPS];
#pragma unroll
        for (int n = 0; n < Sink::STEPS; n++) {
            length[n] = own.cursor.step(job, table, bin[n]);
            queue.counted.crossings += length[n] > 0;
        }
        sink.add(bin, length, own.load);
    }
    queue.report();
}

} // namespace tt

#endif
