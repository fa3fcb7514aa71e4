#include "core/arrays.h"
#include "core/cuda_call.cuh"
#include "core/memory.h"
#include "tally/source/upload.h"

#include <new>

namespace
{

/* One piece is staged, one copied and one scored at a time. */
constexpr int STAGES = 3;
/* Small inputs get small pieces, as nothing overlaps the first copy or the last kernel. */
constexpr int64_t PIECES_WANTED = 8;
constexpr int64_t SMALLEST_PIECE = 1 << 14;
constexpr int64_t LARGEST_STAGED_PIECE = 1 << 18;
constexpr int64_t LARGEST_PINNED_PIECE = 1 << 21;
/* Below this, packing pinned arrays into one copy is quicker than a copy for each. */
constexpr int64_t SMALLEST_DIRECT_INPUT = 1 << 14;

enum class route { STAGED, PINNED, LENT };

struct stage {
    tt_block staging = {TT_PINNED, nullptr, 0};
    tt_block piece = {TT_DEVICE, nullptr, 0};
    cudaEvent_t copied = nullptr, scored = nullptr;
};

tt_arrays segments_in(const tt_block &block, const tt_arrays &like)
{
    tt_array_buffer buffer = tt_array_buffer_like(&like, block.memory);
    tt_array_buffer_lay_out(&buffer, block.data);
    return tt_arrays_in(&buffer);
}

tt_status copy_directly(const tt_arrays &segments, const tt_arrays &piece, cudaStream_t copies,
                        tt_error *error)
{
    const tt_fields from = tt_array_fields(&segments);
    const tt_fields to = tt_array_fields(&piece);
    for (int n = 0; n < TT_ARRAY_COUNT; n++) {
        if (from.field[n].data != nullptr) {
            TT_CUDA(cudaMemcpyAsync(to.field[n].data, from.field[n].data,
                                    segments.count * from.field[n].size, cudaMemcpyHostToDevice,
                                    copies));
        }
    }
    return TT_OK;
}

tt_status is_pinned(const tt_fields &fields, bool *pinned, tt_error *error)
{
    *pinned = true;
    for (int n = 0; n < TT_ARRAY_COUNT && *pinned; n++) {
        if (fields.field[n].data != nullptr) {
            cudaPointerAttributes attributes;
            TT_CUDA(cudaPointerGetAttributes(&attributes, fields.field[n].data));
            *pinned = attributes.type == cudaMemoryTypeHost;
        }
    }
    return TT_OK;
}

tt_status create_once(cudaEvent_t &event, tt_error *error)
{
    if (event == nullptr) {
        TT_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
    return TT_OK;
}

void destroy(cudaEvent_t event)
{
    if (event != nullptr) {
        tt_cuda_status(cudaEventDestroy(event), "cudaEventDestroy", nullptr);
    }
}

} // namespace

struct tt_upload {
    cudaStream_t copies = nullptr;
    stage stages[STAGES];
    cudaEvent_t loan_copied = nullptr;
    int next = 0;
};

static tt_status create(tt_upload **upload, tt_error *error)
{
    if (*upload == nullptr && (*upload = new (std::nothrow) tt_upload) == nullptr) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (stage &each : (*upload)->stages) {
        TT_TRY(create_once(each.copied, error));
        TT_TRY(create_once(each.scored, error));
    }
    TT_TRY(create_once((*upload)->loan_copied, error));
    if ((*upload)->copies == nullptr) {
        TT_CUDA(cudaStreamCreateWithFlags(&(*upload)->copies, cudaStreamNonBlocking));
    }
    return TT_OK;
}

static tt_status copy_piece(const tt_arrays &segments, route way, stage &through,
                            cudaStream_t copies, tt_error *error)
{
    const tt_array_buffer shape = tt_array_buffer_like(&segments, TT_DEVICE);
    const size_t bytes = tt_array_buffer_bytes(&shape);
    TT_CUDA(cudaStreamWaitEvent(copies, through.scored));
    TT_TRY(tt_block_reserve(&through.piece, bytes, copies, error));
    const tt_arrays piece = segments_in(through.piece, segments);
    if (way == route::LENT && segments.y - segments.x == piece.y - piece.x) {
        TT_CUDA(
            cudaMemcpyAsync(through.piece.data, segments.x, bytes, cudaMemcpyHostToDevice, copies));
    } else if (way != route::STAGED) {
        TT_TRY(copy_directly(segments, piece, copies, error));
    } else {
        TT_CUDA(cudaEventSynchronize(through.copied));
        TT_TRY(tt_block_reserve(&through.staging, bytes, copies, error));
        const tt_arrays staged = segments_in(through.staging, segments);
        tt_arrays_copy(&staged, &segments);
        TT_CUDA(cudaMemcpyAsync(through.piece.data, through.staging.data, bytes,
                                cudaMemcpyHostToDevice, copies));
    }
    TT_CUDA(cudaEventRecord(through.copied, copies));
    return TT_OK;
}

static tt_status stream_pieces(tt_upload *upload, const tt_arrays *segments, route way,
                               const tt_upload_target *target, tt_error *error)
{
    auto *stream = static_cast<cudaStream_t>(target->stream);
    const int64_t pieces = way == route::LENT ? 1 : PIECES_WANTED;
    const int64_t size = tt_min(tt_max(segments->count / pieces, SMALLEST_PIECE),
                                way == route::STAGED ? LARGEST_STAGED_PIECE : LARGEST_PINNED_PIECE);
    for (int64_t first = 0; first < segments->count; first += size) {
        const int64_t count = tt_min(size, segments->count - first);
        const tt_arrays slice = tt_arrays_slice(segments, first, count);
        stage &through = upload->stages[upload->next];
        upload->next = (upload->next + 1) % STAGES;
        TT_TRY(copy_piece(slice, way, through, upload->copies, error));
        TT_CUDA(cudaStreamWaitEvent(stream, through.copied));
        TT_TRY(tt_profile_lap(target->profile, "copy to the GPU", error));
        const tt_arrays piece = segments_in(through.piece, slice);
        const tt_status status = target->consume(target->context, &piece, first, error);
        TT_CUDA(cudaEventRecord(through.scored, stream));
        TT_TRY(status);
    }
    return TT_OK;
}

tt_status tt_upload_segments(tt_upload **upload, const tt_arrays *segments, bool lent,
                             const tt_upload_target *target, tt_error *error)
{
    TT_TRY(create(upload, error));
    bool pinned = false;
    if (!lent && segments->count >= SMALLEST_DIRECT_INPUT) {
        TT_TRY(is_pinned(tt_array_fields(segments), &pinned, error));
    }
    const route way = lent ? route::LENT : pinned ? route::PINNED : route::STAGED;
    const tt_status status = stream_pieces(*upload, segments, way, target, error);
    if (lent && status == TT_OK) { /* the bus has this loan to go on with */
        TT_CUDA(cudaEventSynchronize((*upload)->loan_copied));
        TT_CUDA(cudaEventRecord((*upload)->loan_copied, (*upload)->copies));
    } else if (way != route::STAGED) {
        TT_CUDA(cudaStreamSynchronize((*upload)->copies));
    }
    return status;
}

void tt_upload_destroy(tt_upload *upload)
{
    if (upload == nullptr) {
        return;
    }
    for (stage &each : upload->stages) {
        tt_block_free(&each.staging);
        tt_block_free(&each.piece);
        destroy(each.copied);
        destroy(each.scored);
    }
    destroy(upload->loan_copied);
    if (upload->copies != nullptr) {
        tt_cuda_status(cudaStreamDestroy(upload->copies), "cudaStreamDestroy", nullptr);
    }
    delete upload;
}
