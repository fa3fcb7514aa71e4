/* A counting sort. A block orders a tile of segments in shared memory, so that it writes each
 * bucket's part as one run: segments sent one by one would write parts of sectors. */
#include "tally/kernels/track/bucket_sort.cuh"

#include "core/arrays.h"
#include "core/device.h"
#include "tally/kernels/track/bucket_grid.cuh"

#include <cub/block/block_scan.cuh>

namespace tt
{
namespace
{

/* Sorting pays once the sums are this many times L2, and there is a segment for so many bytes. */
constexpr double FEWEST_CACHES = 2, MOST_BYTES_PER_SEGMENT = 96;
/* With a segment for this many, more at a time would gain little. */
constexpr double FEWEST_BYTES_PER_SEGMENT = 12;
constexpr double BUCKET_SHARE_OF_CACHE = 0.3, SHARE_OF_FREE_MEMORY = 0.25;

/* A thread for each bucket. */
constexpr int TILE_THREADS = MOST_BUCKETS;
/* Segments a thread. Larger tiles write longer runs, where shared memory holds them. With few
 * buckets the runs are long enough. */
constexpr int SMALL_TILE = 4, LARGE_TILE = 10, FEW_BUCKETS = 64;
constexpr int COUNTING_THREADS = 512;

struct alignas(256) sort_state {
    uint32_t next_place[MOST_BUCKETS]; /* at first, the counts */
    bucket_grid grid;
    bool sorts, leaves;
};

using bucket_scan = cub::BlockScan<uint32_t, TILE_THREADS>;

template <int EACH>
struct tile_memory {
    static constexpr int TILE = TILE_THREADS * EACH;
    uint64_t staged[2][TILE];
    uint32_t destination[TILE];
    uint32_t start[MOST_BUCKETS], offset[MOST_BUCKETS];
    bucket_scan::TempStorage scan;
};

/* Without filters, a history's segments share a bucket and are read as a run: listing their indices
 * is then enough. */
__host__ __device__ bool moves_segments(const tt_job &job)
{
    return job.filters.bins > 1;
}

__global__ void choose_buckets(const __grid_constant__ tt_job job, const cache_map *map,
                               double bucket_bytes, sort_state *state)
{
    for (unsigned bucket = threadIdx.x; bucket < MOST_BUCKETS; bucket += blockDim.x) {
        state->next_place[bucket] = 0;
    }
    if (threadIdx.x == 0) {
        const float busiest = map != nullptr && !map->in_use ? map->busiest_share : 0;
        state->grid = bucket_grid::divide(job, bucket_bytes,
                                          static_cast<float>(job.layout.groups) * busiest /
                                              CONTENDED_LINE_SHARE);
        state->leaves = map != nullptr && is_concentrated(*map, moves_segments(job));
        state->sorts = !state->leaves;
        tt_note_path(&job, state->sorts ? TT_BUCKET_SORT : 0);
    }
}

__global__ void count_buckets(const __grid_constant__ tt_job job,
                              const __grid_constant__ tt_arrays segments, sort_state *state,
                              uint16_t *bucket_of)
{
    __shared__ uint32_t counts[MOST_BUCKETS];
    if (!state->sorts) {
        return;
    }
    const bucket_grid grid = state->grid;
    for (unsigned bucket = threadIdx.x; bucket < grid.buckets; bucket += blockDim.x) {
        counts[bucket] = 0;
    }
    __syncthreads();
    const int64_t count = tt_count_of(&job.live, segments.count);
    constexpr int AT_ONCE = 4;
    for (int64_t first = tt_thread_index(); first < count; first += AT_ONCE * tt_thread_count()) {
        int bucket[AT_ONCE];
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++) {
            bucket[n] =
                grid.bucket_of(job, segments, tt_min(first + n * tt_thread_count(), count - 1));
        }
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++) {
            if (const int64_t index = first + n * tt_thread_count(); index < count) {
                bucket_of[index] = static_cast<uint16_t>(bucket[n]);
                atomicAdd(&counts[bucket[n]], 1);
            }
        }
    }
    __syncthreads();
    for (unsigned bucket = threadIdx.x; bucket < grid.buckets; bucket += blockDim.x) {
        if (counts[bucket] > 0) {
            atomicAdd(&state->next_place[bucket], counts[bucket]);
        }
    }
}

/* One block turns counts into starting places. */
__global__ void place_buckets(sort_state *state)
{
    __shared__ bucket_scan::TempStorage storage;
    uint32_t &own = state->next_place[threadIdx.x];
    bucket_scan(storage).ExclusiveSum(own, own);
}

/* A thread's part of a tile. */
template <int EACH>
struct tile_part {
    tile_memory<EACH> &memory;
    uint32_t first, count;
    uint32_t place[EACH] = {}; /* of its segments, in the sorted tile */

    static __device__ __forceinline__ uint32_t item(int n)
    {
        return n * TILE_THREADS + threadIdx.x;
    }

    __device__ __forceinline__ void order(const uint16_t *bucket_of, sort_state &state)
    {
        uint32_t bucket[EACH];
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            bucket[n] = __ldcs(bucket_of + first + min(item(n), count - 1));
        }
        const uint32_t own = threadIdx.x;
        memory.start[own] = 0;
        __syncthreads();
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            place[n] = item(n) < count ? atomicAdd(&memory.start[bucket[n]], 1) : 0;
        }
        __syncthreads();
        const uint32_t in_own = memory.start[own];
        uint32_t start = 0;
        bucket_scan(memory.scan).ExclusiveSum(in_own, start);
        memory.start[own] = start;
        if (in_own > 0) {
            memory.offset[own] = atomicAdd(&state.next_place[own], in_own) - start;
        }
        __syncthreads();
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            place[n] = item(n) < count ? place[n] + memory.start[bucket[n]] : item(n);
            memory.destination[place[n]] = memory.offset[bucket[n]] + place[n];
        }
    }

    template <typename Word>
    __device__ __forceinline__ void load(const char *array, uint64_t (&values)[EACH]) const
    {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            values[n] =
                __ldcs(reinterpret_cast<const Word *>(array) + first + min(item(n), count - 1));
        }
    }

    /* All threads of the block must call. */
    __device__ __forceinline__ void stage(int half, const uint64_t (&values)[EACH]) const
    {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            memory.staged[half][place[n]] = values[n];
        }
    }

    template <typename Word>
    __device__ __forceinline__ void store(int half, char *array) const
    {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            if (item(n) < count) {
                reinterpret_cast<Word *>(array)[memory.destination[item(n)]] =
                    static_cast<Word>(memory.staged[half][item(n)]);
            }
        }
    }
};

/* The arrays that are present. */
struct moves {
    int count;
    struct {
        const char *from;
        char *to;
        bool wide;
    } array[TT_ARRAY_COUNT];
};

template <int EACH>
__global__ void __launch_bounds__(TILE_THREADS, 1)
    move_tiles(const __grid_constant__ moves list, tt_live_count live, int64_t most,
               const uint16_t *bucket_of, sort_state *state, uint32_t *order)
{
    constexpr int TILE = tile_memory<EACH>::TILE;
    auto &memory = *reinterpret_cast<tile_memory<EACH> *>(shared_memory());
    const auto segments = static_cast<uint32_t>(tt_count_of(&live, most));
    for (uint32_t first = blockIdx.x * TILE; first < segments && state->sorts;
         first += gridDim.x * TILE) {
        tile_part<EACH> part = {memory, first, min(segments - first, uint32_t{TILE})};
        uint64_t values[EACH];
        const auto load = [&](int n) {
            list.array[n].wide ? part.template load<uint64_t>(list.array[n].from, values)
                               : part.template load<uint32_t>(list.array[n].from, values);
        };
        if (order != nullptr) {
            part.order(bucket_of, *state);
#pragma unroll
            for (int n = 0; n < EACH; n++) {
                values[n] = first + part.item(n);
            }
            part.stage(0, values);
            __syncthreads();
            part.template store<uint32_t>(0, reinterpret_cast<char *>(order));
            continue;
        }
        load(0);
        part.order(bucket_of, *state);
        for (int n = 0; n < list.count; n++) {
            part.stage(n % 2, values);
            if (n + 1 < list.count) {
                load(n + 1);
            }
            __syncthreads();
            list.array[n].wide ? part.template store<uint64_t>(n % 2, list.array[n].to)
                               : part.template store<uint32_t>(n % 2, list.array[n].to);
        }
    }
}

__global__ void check_again(const __grid_constant__ tt_job job,
                            const __grid_constant__ tt_arrays segments, const uint64_t *lowest_bad)
{
    /* Once any thread has named one, the others must still look for an earlier one. */
    const uint64_t label = ~tt_atomic_load(lowest_bad);
    const bool needed = label != UINT64_MAX && label >= job.first_label;
    for (int64_t index = tt_thread_index();
         needed && index < tt_count_of(&job.live, segments.count); index += tt_thread_count()) {
        const tt_segment segment = tt_segment_in(&segments, index);
        tt_check_segment(&job, &segment, index);
    }
}

/* What follows the state in the scratch block: the moved segments or their indices, then buckets.
 */
size_t sorted_bytes(const tt_job &job, const tt_arrays &segments)
{
    const tt_array_buffer moved = tt_array_buffer_like(&segments, TT_DEVICE);
    return moves_segments(job) ? tt_array_buffer_bytes(&moved) : segments.count * sizeof(uint32_t);
}

moves moves_between(const tt_arrays &from, const tt_arrays &to)
{
    const tt_fields sources = tt_array_fields(&from);
    const tt_fields targets = tt_array_fields(&to);
    moves list = {};
    for (int n = 0; n < TT_ARRAY_COUNT; n++) {
        if (sources.field[n].data != nullptr) {
            list.array[list.count++] = {sources.field[n].data, targets.field[n].data,
                                        sources.field[n].size == sizeof(uint64_t)};
        }
    }
    return list;
}

bool reserve(const tt_call &call, const tt_arrays &piece)
{
    tt_block &scratch = call.scratch[TT_SORT_SCRATCH];
    const size_t bytes =
        sizeof(sort_state) + sorted_bytes(call.job, piece) + piece.count * sizeof(uint16_t);
    size_t free_bytes = 0;
    return bytes <= scratch.bytes ||
           (tt_device_free_bytes(&free_bytes, nullptr) == TT_OK &&
            static_cast<double>(bytes) <=
                SHARE_OF_FREE_MEMORY *
                    (static_cast<double>(free_bytes + scratch.bytes) - call.promised_bytes) &&
            tt_block_reserve(&scratch, bytes, call.stream, nullptr) == TT_OK);
}

double bytes_of_sums(const tt_job &job)
{
    return static_cast<double>(job.sums.plane_words) * bytes_per_word(job);
}

} // namespace

bool sorting_may_pay(const tt_call &call, int64_t segments)
{
    const double bytes = bytes_of_sums(call.job);
    int cache_bytes = 0;
    return !(call.disabled & TT_BUCKET_SORT) && call.job.copies.batches == 0 &&
           static_cast<double>(segments) * MOST_BYTES_PER_SEGMENT >= bytes &&
           tt_device_limit(cudaDevAttrL2CacheSize, &cache_bytes, nullptr) == TT_OK &&
           bytes > FEWEST_CACHES * cache_bytes;
}

int64_t reserve_for_sorting(const tt_call &call, const tt_arrays &segments)
{
    const tt_job &job = call.job;
    int shared_bytes = 0;
    if (!sorting_may_pay(call, segments.count) ||
        tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &shared_bytes, nullptr) != TT_OK ||
        shared_bytes < int{sizeof(tile_memory<SMALL_TILE>)}) {
        return 0;
    }
    const double ample =
        moves_segments(job) ? bytes_of_sums(job) / FEWEST_BYTES_PER_SEGMENT : HUGE_VAL;
    for (auto pieces = static_cast<int64_t>(static_cast<double>(segments.count) / ample) + 1;;
         pieces *= 2) {
        const tt_arrays piece = tt_arrays_slice(&segments, 0, tt_divide_up(segments.count, pieces));
        if (!sorting_may_pay(call, piece.count)) {
            return 0;
        }
        if (reserve(call, piece)) {
            return piece.count;
        }
    }
}

tt_status sort_into_buckets(const tt_call &call, const cache_map *map, sorted_sources &sources,
                            tt_error *error)
{
    const tt_arrays &segments = sources.as_given.segments;
    auto *state = static_cast<sort_state *>(call.scratch[TT_SORT_SCRATCH].data);
    char *sorted = reinterpret_cast<char *>(state + 1);
    auto *bucket_of = reinterpret_cast<uint16_t *>(sorted + sorted_bytes(call.job, segments));
    uint32_t *order = nullptr;
    if (moves_segments(call.job)) {
        tt_array_buffer moved = tt_array_buffer_like(&segments, TT_DEVICE);
        tt_array_buffer_lay_out(&moved, sorted);
        sources.sorted = {tt_arrays_in(&moved)};
    } else {
        order = reinterpret_cast<uint32_t *>(sorted);
        sources.sorted = {segments, order};
    }
    /* Long chunks would spread the warps over many buckets. */
    sources.sorted.longest_chunk = 4 * WARP;
    sources.sorted.work.cancelled = &state->leaves;
    sources.as_given.work.cancelled = &state->sorts;

    int cache_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &cache_bytes, error));
    TT_TRY(tt_launch(choose_buckets, {WARP, WARP}, call.stream, error, call.job, map,
                     BUCKET_SHARE_OF_CACHE * cache_bytes, state));
    TT_TRY(tt_launch(count_buckets, {segments.count, COUNTING_THREADS}, call.stream, error,
                     call.job, segments, state, bucket_of));
    TT_TRY(tt_launch(place_buckets, {TILE_THREADS, TILE_THREADS}, call.stream, error, state));
    int shared_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &shared_bytes, error));
    const bool few_buckets = moves_segments(call.job) && call.job.filters.bins <= FEW_BUCKETS;
    const bool large = !few_buckets && shared_bytes >= int{sizeof(tile_memory<LARGE_TILE>)};
    TT_TRY(tt_launch(
        large ? move_tiles<LARGE_TILE> : move_tiles<SMALL_TILE>,
        {tt_divide_up(segments.count, large ? LARGE_TILE : SMALL_TILE), TILE_THREADS,
         large ? int{sizeof(tile_memory<LARGE_TILE>)} : int{sizeof(tile_memory<SMALL_TILE>)}},
        call.stream, error, moves_between(segments, sources.sorted.segments), call.job.live,
        segments.count, bucket_of, state, order));
    return tt_profile_lap(call.profile, "sort into buckets", error);
}

tt_status name_bad_segment(const tt_call &call, const tt_arrays &segments, tt_error *error)
{
    return tt_launch(check_again, {segments.count}, call.stream, error, call.job, segments,
                     &call.job.report->bad_segment);
}

} // namespace tt
