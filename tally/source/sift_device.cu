/* A block sifts a tile of segments and claims room for their pieces. Then its threads take a piece
 * each, so that they write whole sectors and share a segment that spans many bins.
 *
 * Where the sums outgrow L2, the pieces also go into buckets of outer bins, which spares the kernel
 * a sort that would move them all again. A sample sizes the buckets, as counting would read every
 * segment twice. Pieces that find theirs full follow the last, and spare room gets empty pieces. */
#include "core/cuda_call.cuh"
#include "tally/source/sift.h"
#include "tally/source/sift_report.cuh"

#include <cub/block/block_scan.cuh>

namespace
{

constexpr int TILE = 256, WARP = 32, EACH = 2, ROUND = TILE * EACH;
constexpr int SAMPLED_ONE_IN = 32;
/* In roots of a sampled count: over two deviations, though a history's pieces come together. */
constexpr double BUCKET_MARGIN = 4;
/* Buckets pay once the sums are this many times L2, and there is a segment for so many bytes. */
constexpr double FEWEST_CACHES = 2, MOST_BYTES_PER_SEGMENT = 96;
constexpr double BUCKET_SHARE_OF_CACHE = 0.5;
static_assert(TT_SIFT_BUCKETS == WARP, "a lane looks after each");

struct job {
    tt_sifting sifting;
    tt_arrays segments;
    tt_array_buffer pieces;
    tt_sift_answer *answer;
    uint32_t bucket_bins; /* outer bins in each; 0: there are no buckets */

    __device__ __forceinline__ int bucket_of(tt_span span, int32_t number) const
    {
        const uint32_t bin = tt_outer_bin(&sifting.sieve, span, number);
        return static_cast<int>(bucket_bins == 1 ? bin : bin / bucket_bins);
    }
};

template <typename Number>
__device__ __forceinline__ Number sum_up_to_lane(Number own)
{
    for (int distance = 1; distance < WARP; distance *= 2) {
        const Number lower = __shfl_up_sync(UINT32_MAX, own, distance);
        own += threadIdx.x % WARP >= distance ? lower : 0;
    }
    return own;
}

/* The last of a tile's segments whose pieces start at or before this one. */
__device__ __forceinline__ int owner_of(const int32_t *starts, int32_t piece)
{
    int owner = 0;
#pragma unroll
    for (int step = TILE / 2; step > 0; step /= 2) {
        owner += starts[owner + step] <= piece ? step : 0;
    }
    return owner;
}

/* Counts into the buckets' ends. */
__global__ void sample(const __grid_constant__ job work)
{
    __shared__ unsigned long long counts[TT_SIFT_BUCKETS];
    if (threadIdx.x < TT_SIFT_BUCKETS) {
        counts[threadIdx.x] = 0;
    }
    __syncthreads();
    for (int64_t index = tt_thread_index() / WARP * WARP * SAMPLED_ONE_IN + threadIdx.x % WARP;
         index < work.segments.count; index += tt_thread_count() * SAMPLED_ONE_IN) {
        const tt_segment segment = tt_timed_segment_in(&work.segments, index);
        tt_sifted_counts unwanted = {};
        const tt_span span = tt_timed_segment_is_valid(&segment)
                                 ? tt_sift(&work.sifting, &segment, &unwanted)
                                 : tt_span{};
        for (int32_t number = 0; number < span.pieces; number++) {
            atomicAdd(&counts[work.bucket_of(span, number)], 1);
        }
    }
    __syncthreads();
    if (threadIdx.x < TT_SIFT_BUCKETS) {
        tt_atomic_add_blindly(&work.answer->end[threadIdx.x], counts[threadIdx.x]);
    }
}

/* One warp. */
__global__ void place_buckets(tt_sift_answer *answer)
{
    const auto sampled = static_cast<double>(answer->end[threadIdx.x]);
    const auto room =
        static_cast<uint64_t>(SAMPLED_ONE_IN * (sampled + BUCKET_MARGIN * sqrt(sampled)));
    const uint64_t end = sum_up_to_lane(room);
    answer->next[threadIdx.x] = end - room;
    answer->end[threadIdx.x] = end;
    if (threadIdx.x == WARP - 1) {
        answer->pieces = end;
    }
}

/* Where a round's pieces of one bucket go. */
struct claim {
    int32_t first, end_inside; /* in the round's list; the rest did not fit */
    int64_t inside, outside;   /* what to add to a place in the list */
};

struct tile_memory {
    cub::BlockScan<int32_t, TILE, cub::BLOCK_SCAN_WARP_SCANS>::TempStorage scan;
    int32_t starts[TILE];
    tt_span spans[TILE];
    int32_t counts[TT_SIFT_BUCKETS];
    claim claims[TT_SIFT_BUCKETS];
    struct alignas(8) {
        int32_t number;
        uint16_t owner, bucket;
    } list[ROUND];
};

/* The first warp. It leaves the counts at 0. */
__device__ __forceinline__ void claim_room(tt_sift_answer *answer, uint64_t end, tile_memory &tile)
{
    const int32_t count = tile.counts[threadIdx.x];
    tile.counts[threadIdx.x] = 0;
    const uint64_t inside =
        count > 0 && end > 0 ? tt_atomic_add(&answer->next[threadIdx.x], count) : end;
    const auto fitting = static_cast<int32_t>(inside < end ? tt_min(count, end - inside) : 0);
    const uint64_t outside = fitting < count ? tt_atomic_add(&answer->pieces, count - fitting) : 0;
    const int32_t first = sum_up_to_lane(count) - count;
    tile.claims[threadIdx.x] = {first, first + fitting, static_cast<int64_t>(inside) - first,
                                static_cast<int64_t>(outside) - first - fitting};
}

/* Lists `count` of the tile's pieces from `first`, by bucket. All threads must call. */
__device__ __forceinline__ void list_round(const job &work, uint64_t bucket_end, int32_t first,
                                           int32_t count, tile_memory &tile)
{
    struct {
        int32_t owner, number, bucket, rank;
    } own[EACH] = {};
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        if (const auto item = static_cast<int32_t>(n * TILE + threadIdx.x); item < count) {
            const int owner = owner_of(tile.starts, first + item);
            own[n] = {owner, first + item - tile.starts[owner], 0, item};
            if (work.bucket_bins > 0) {
                own[n].bucket = work.bucket_of(tile.spans[owner], own[n].number);
                own[n].rank = atomicAdd(&tile.counts[own[n].bucket], 1);
            } else if (item == 0) {
                tile.counts[0] = count;
            }
        }
    }
    __syncthreads();
    if (threadIdx.x < WARP) {
        claim_room(work.answer, bucket_end, tile);
    }
    __syncthreads();
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        if (n * TILE + threadIdx.x < count) {
            tile.list[tile.claims[own[n].bucket].first + own[n].rank] = {
                own[n].number, static_cast<uint16_t>(own[n].owner),
                static_cast<uint16_t>(own[n].bucket)};
        }
    }
    __syncthreads();
}

__device__ __forceinline__ void write_round(const job &work, int64_t first_segment, int32_t count,
                                            const tile_memory &tile)
{
    for (auto item = static_cast<int32_t>(threadIdx.x); item < count; item += TILE) {
        const auto listed = tile.list[item];
        const claim &room = tile.claims[listed.bucket];
        const int64_t place = item + (item < room.end_inside ? room.inside : room.outside);
        const tt_segment segment =
            tt_timed_segment_in(&work.segments, first_segment + listed.owner);
        const tt_segment piece =
            tt_piece_of(&work.sifting.sieve, &segment, tile.spans[listed.owner], listed.number);
        if (place < work.pieces.capacity) {
            tt_array_buffer_put(&work.pieces, place, &piece);
        }
    }
}

__global__ void __launch_bounds__(TILE, 4) sift(const __grid_constant__ job work, tt_labels labels)
{
    __shared__ tile_memory tile;
    const uint64_t bucket_end = work.answer->end[threadIdx.x % WARP];
    if (threadIdx.x < TT_SIFT_BUCKETS) {
        tile.counts[threadIdx.x] = 0;
    }
    tt_sifted_counts counted = {};
    for (int64_t first = int64_t{blockIdx.x} * TILE; first < work.segments.count;
         first += tt_thread_count()) {
        tt_span span = {};
        if (const int64_t index = first + threadIdx.x; index < work.segments.count) {
            const tt_segment segment = tt_timed_segment_in(&work.segments, index);
            if (tt_check_labelled(&segment, labels, index)) {
                span = tt_sift(&work.sifting, &segment, &counted);
            }
        }
        int32_t start = 0;
        int32_t total = 0;
        /* Its barrier also ends the last tile's use of the shared arrays. */
        cub::BlockScan<int32_t, TILE, cub::BLOCK_SCAN_WARP_SCANS>(tile.scan).ExclusiveSum(
            span.pieces, start, total);
        tile.starts[threadIdx.x] = start;
        tile.spans[threadIdx.x] = span;
        __syncthreads();
        for (int32_t done = 0; done < total; done += ROUND) {
            const int32_t count = min(total - done, ROUND);
            list_round(work, bucket_end, done, count, tile);
            write_round(work, first, count, tile);
        }
    }
    tt_report_sifted(work.answer->counted, counted);
}

__global__ void fill_buckets(const __grid_constant__ job work)
{
    tt_segment empty = {};
    empty.direction[0] = 1;
    for (int bucket = 0; bucket < TT_SIFT_BUCKETS; bucket++) {
        const int64_t end = tt_min(work.answer->end[bucket], work.pieces.capacity);
        for (int64_t place = work.answer->next[bucket] + tt_thread_index(); place < end;
             place += tt_thread_count()) {
            tt_array_buffer_put(&work.pieces, place, &empty);
        }
    }
}

/* 0 unless buckets pay, and each one's sums fit in L2. */
uint32_t choose_bucket_bins(const tt_sieve &sieve, double sum_bytes, int64_t segments,
                            int cache_bytes)
{
    const int64_t bins = tt_outer_bins(&sieve);
    const int64_t each = tt_divide_up(bins, TT_SIFT_BUCKETS);
    const double bucket_bytes = sum_bytes * static_cast<double>(each) / static_cast<double>(bins);
    const bool pays = sum_bytes > FEWEST_CACHES * cache_bytes &&
                      static_cast<double>(segments) * MOST_BYTES_PER_SEGMENT >= sum_bytes;
    return pays && bucket_bytes <= BUCKET_SHARE_OF_CACHE * cache_bytes ? each : 0;
}

} // namespace

tt_status tt_queue_sifting(const tt_sifting *sifting, const tt_arrays *segments,
                           const tt_sift_target *target, const tt_array_buffer *pieces,
                           tt_sift_answer *answer, tt_error *error)
{
    void *stream = target->stream;
    int cache_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &cache_bytes, error));
    const job work = {
        *sifting, *segments, *pieces, answer,
        choose_bucket_bins(sifting->sieve, target->sum_bytes, segments->count, cache_bytes)};
    if (work.bucket_bins == 0) {
        return tt_launch(sift, {segments->count, TILE}, stream, error, work, target->labels);
    }
    const int64_t sampled = tt_divide_up(segments->count, SAMPLED_ONE_IN);
    TT_TRY(tt_launch(sample, {sampled}, stream, error, work));
    TT_TRY(tt_launch(place_buckets, {WARP, WARP}, stream, error, answer));
    TT_TRY(tt_launch(sift, {segments->count, TILE}, stream, error, work, target->labels));
    return tt_launch(fill_buckets, {sampled}, stream, error, work);
}
