#include "core/arrays.h"
#include "core/cuda_call.cuh"
#include "core/invariant.h"
#include "tally/source/gather.h"

namespace
{

constexpr int THREADS = 128;

/* A bad segment is named here, where its place in the call is known, and skipped when scored. */
__global__ void append(const __grid_constant__ tt_arrays segments,
                       const __grid_constant__ tt_array_buffer held, tt_labels labels)
{
    tt_await_earlier_kernels();
    const int64_t index = tt_thread_index();
    if (index < segments.count) {
        const tt_segment segment = tt_timed_segment_in(&segments, index);
        tt_array_buffer_put(&held, held.count + index, &segment);
        tt_check_labelled(&segment, labels, index);
    }
}

} // namespace

bool tt_can_gather_on(void *stream)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t result = cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &status);
    return tt_cuda_status(result, "cudaStreamIsCapturing", nullptr) == TT_OK &&
           status == cudaStreamCaptureStatusNone;
}

tt_status tt_gather_reserve(tt_gather *gather, int64_t capacity, unsigned fields, void *stream,
                            tt_error *error)
{
    TT_ASSERT(gather->held.count == 0);
    tt_array_buffer held = {};
    gather->held = held;
    gather->block.memory = held.memory = TT_DEVICE;
    held.fields = fields;
    held.capacity = capacity;
    TT_TRY(tt_can_start_early(append, &gather->starts_early, error));
    TT_TRY(tt_block_reserve(&gather->block, tt_array_buffer_bytes(&held), stream, error));
    tt_array_buffer_lay_out(&held, gather->block.data);
    gather->held = held;
    return TT_OK;
}

tt_status tt_gather_append(tt_gather *gather, const tt_arrays *segments, tt_labels labels,
                           void *stream, tt_error *error)
{
    TT_ASSERT(gather->held.count + segments->count <= gather->held.capacity);
    /* Not tt_launch, whose questions to the driver would cost as much as the launch. */
    TT_TRY(tt_launch_as_shaped(append, {segments->count, THREADS, 0, gather->starts_early}, stream,
                               error, *segments, gather->held, labels));
    gather->held.count += segments->count;
    return TT_OK;
}
