#include "tally/kernels/queued_sift.h"
#include "tally/kernels/score_segment.h"
#include "tally/kernels/warp.cuh"
#include "tally/source/sift_report.cuh"

#include <cub/block/block_scan.cuh>

namespace tt
{
namespace
{

constexpr int TILE = 256;

/* A block claims room for a tile's pieces at once. */
__global__ void __launch_bounds__(TILE)
    cut(const __grid_constant__ tt_queued_sift work, tt_report *report)
{
    using scan = cub::BlockScan<int32_t, TILE, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage storage;
    __shared__ int64_t first_place;
    tt_inbox_state &state = *work.state;
    const uint32_t count = state.sealed_count;
    const tt_labels labels = {&report->bad_segment, TT_MOVED_LABEL};
    tt_sifted_counts counted = {};
    for (uint32_t first = blockIdx.x * TILE; first < count; first += gridDim.x * TILE) {
        const uint32_t index = first + threadIdx.x;
        const tt_segment segment = tt_timed_segment_in(&work.segments, min(index, count - 1));
        const tt_span span = index < count && tt_check_labelled(&segment, labels, index)
                                 ? tt_sift(&work.sifting, &segment, &counted)
                                 : tt_span{};
        int32_t start = 0;
        int32_t total = 0;
        /* Its barrier also ends the last tile's use of `first_place`. */
        scan(storage).ExclusiveSum(span.pieces, start, total);
        if (threadIdx.x == 0) {
            first_place = static_cast<int64_t>(tt_atomic_add(&state.pieces_claimed, total));
            atomicMax(&state.pieces_written,
                      static_cast<uint32_t>(tt_min(first_place + total, work.pieces.capacity)));
        }
        __syncthreads();
        const int64_t place = first_place + start;
        int32_t number = 0;
        for (; number < span.pieces && place + number < work.pieces.capacity; number++) {
            const tt_segment piece = tt_piece_of(&work.sifting.sieve, &segment, span, number);
            tt_array_buffer_put(&work.pieces, place + number, &piece);
        }
        if (number < span.pieces) {
            work.leftovers[atomicAdd(&state.leftovers, 1)] = {index, number};
        }
    }
    tt_report_sifted(report->sifted, counted);
}

template <unsigned MESH>
__global__ void score_leftovers(const __grid_constant__ tt_job job,
                                const __grid_constant__ tt_queued_sift work)
{
    constexpr unsigned FEATURES =
        MESH | TT_FOR_EXACT | TT_FOR_GROUPS | TT_FOR_RESPONSES | TT_FOR_SHARED;
    tt_counters counters = {};
    for (int64_t n = tt_thread_index(); n < work.state->leftovers; n += tt_thread_count()) {
        if (n == 0) {
            tt_note_path(&job, TT_LEFTOVER_PIECES);
        }
        const tt_leftover left = work.leftovers[n];
        const tt_segment segment = tt_timed_segment_in(&work.segments, left.segment);
        tt_sifted_counts counted_already = {};
        const tt_span span = tt_sift(&work.sifting, &segment, &counted_already);
        for (int32_t number = left.first_piece; number < span.pieces; number++) {
            tt_score_segment(&job, tt_piece_of(&work.sifting.sieve, &segment, span, number),
                             &counters, FEATURES);
        }
    }
    report_counters(job, counters);
}

} // namespace
} // namespace tt

tt_status tt_queue_sift(const tt_job *job, const tt_queued_sift *sift, void *stream,
                        tt_error *error)
{
    const int64_t most = sift->segments.count;
    TT_TRY(tt_launch(tt::cut, {most, tt::TILE}, stream, error, *sift, job->report));
    auto *kernel = job->grid.kind == TT_CARTESIAN     ? tt::score_leftovers<0>
                   : job->grid.kind == TT_TETRAHEDRAL ? tt::score_leftovers<TT_FOR_TETRAHEDRA>
                                                      : tt::score_leftovers<TT_FOR_CURVED>;
    return tt_launch(kernel, {sift->leftovers != nullptr ? most : 0}, stream, error, *job, *sift);
}
