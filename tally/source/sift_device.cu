/* A block sifts a tile of segments and claims room for their pieces. Then its threads take a piece
 * each, so that they write whole sectors and share a segment that spans many bins. */
#include "core/cuda_call.cuh"
#include "tally/source/sift.h"

#include <cub/block/block_scan.cuh>

namespace
{

constexpr int TILE = 256, WARP = 32;

template <typename Number>
__device__ __forceinline__ void add_warp_sum(Number *total, Number own)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        own += __shfl_xor_sync(UINT32_MAX, own, distance);
    }
    if (threadIdx.x % WARP != 0 || own == 0) {
        return;
    }
    if constexpr (std::is_same_v<Number, double>) {
        tt_atomic_add_real(total, own);
    } else {
        tt_atomic_add_blindly(reinterpret_cast<uint64_t *>(total), own);
    }
}

__device__ __forceinline__ void report(tt_sifted_counts &total, const tt_sifted_counts &own)
{
    add_warp_sum(&total.counts.segments, own.counts.segments);
    add_warp_sum(&total.counts.segments_outside_energy, own.counts.segments_outside_energy);
    add_warp_sum(&total.counts.segments_without_response, own.counts.segments_without_response);
    add_warp_sum(&total.counts.length, own.counts.length);
    add_warp_sum(&total.counts.length_outside_energy, own.counts.length_outside_energy);
    add_warp_sum(&total.outside.segments_outside_time, own.outside.segments_outside_time);
    add_warp_sum(&total.outside.segments_outside_materials, own.outside.segments_outside_materials);
    add_warp_sum(&total.outside.length_outside_time, own.outside.length_outside_time);
    add_warp_sum(&total.outside.length_outside_materials, own.outside.length_outside_materials);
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

__global__ void __launch_bounds__(TILE, 4)
    sift(const __grid_constant__ tt_sifting sifting, const __grid_constant__ tt_arrays segments,
         tt_labels labels, const __grid_constant__ tt_array_buffer pieces, tt_sift_answer *answer)
{
    using scan = cub::BlockScan<int32_t, TILE, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage storage;
    __shared__ int32_t starts[TILE];
    __shared__ tt_span spans[TILE];
    __shared__ int64_t place;
    tt_sifted_counts counted = {};
    for (int64_t first = int64_t{blockIdx.x} * TILE; first < segments.count;
         first += tt_thread_count()) {
        tt_span span = {};
        if (const int64_t index = first + threadIdx.x; index < segments.count) {
            const tt_segment segment = tt_timed_segment_in(&segments, index);
            if (tt_check_labelled(&segment, labels, index)) {
                span = tt_sift(&sifting, &segment, &counted);
            }
        }
        int32_t start = 0;
        int32_t total = 0;
        /* Its barrier also ends the last tile's use of the shared arrays. */
        scan(storage).ExclusiveSum(span.pieces, start, total);
        starts[threadIdx.x] = start;
        spans[threadIdx.x] = span;
        if (threadIdx.x == 0) {
            place = static_cast<int64_t>(tt_atomic_add(&answer->pieces, total));
        }
        __syncthreads();
        const int32_t fitting = place + total <= pieces.capacity ? total : 0;
        for (auto number = static_cast<int32_t>(threadIdx.x); number < fitting; number += TILE) {
            const int owner = owner_of(starts, number);
            const tt_segment segment = tt_timed_segment_in(&segments, first + owner);
            const tt_segment piece =
                tt_piece_of(&sifting.sieve, &segment, spans[owner], number - starts[owner]);
            tt_array_buffer_put(&pieces, place + number, &piece);
        }
    }
    report(answer->counted, counted);
}

} // namespace

tt_status tt_queue_sifting(const tt_sifting *sifting, const tt_arrays *segments, tt_labels labels,
                           const tt_array_buffer *pieces, tt_sift_answer *answer, void *stream,
                           tt_error *error)
{
    return tt_launch(sift, {segments->count, TILE}, stream, error, *sifting, *segments, labels,
                     *pieces, answer);
}
