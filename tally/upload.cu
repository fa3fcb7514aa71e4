#include "core/cuda_call.cuh"
#include "core/fields.h"
#include "core/memory.h"
#include "tally/upload.h"

#include <new>

namespace
{

/* One chunk is staged, one copied and one scored at a time. */
constexpr int STAGES = 3;
/* Small inputs get small chunks, as nothing overlaps the first copy or the last kernel. */
constexpr int64_t CHUNKS_WANTED = 8;
constexpr int64_t SMALLEST_CHUNK = 1 << 14;
constexpr int64_t LARGEST_STAGED_CHUNK = 1 << 18;
constexpr int64_t LARGEST_PINNED_CHUNK = 1 << 21;
/* Below this, packing pinned arrays into one copy is quicker than a copy for each. */
constexpr int64_t SMALLEST_DIRECT_INPUT = 1 << 14;
constexpr size_t BYTES_PER_TASK = 1 << 16;

struct stage {
    tt_block staging = {TT_PINNED, nullptr, 0};
    tt_block chunk = {TT_DEVICE, nullptr, 0};
    cudaEvent_t copied = nullptr, scored = nullptr;
};

/* The arrays of a chunk, one after another in one block. */
struct packing {
    tt_fields from;
    size_t offset[TT_FIELD_COUNT];
    size_t bytes[TT_FIELD_COUNT];
    size_t total;
};

packing pack(const tt_segments &segments)
{
    packing result = {tt_fields_of(&segments), {}, {}, 0};
    const int64_t padded = tt_divide_up(segments.count, 32) * 32;
    for (int n = 0; n < TT_FIELD_COUNT; n++) {
        const size_t size = result.from.field[n].data != nullptr ? result.from.field[n].size : 0;
        result.offset[n] = result.total;
        result.bytes[n] = size * segments.count;
        result.total += size * padded;
    }
    return result;
}

tt_segments packed_segments(const packing &packed, const void *block, int64_t count)
{
    const void *at[TT_FIELD_COUNT];
    for (int n = 0; n < TT_FIELD_COUNT; n++) {
        at[n] = packed.bytes[n] > 0 ? static_cast<const char *>(block) + packed.offset[n] : nullptr;
    }
    return tt_segments_of_fields(at, count, TT_DEVICE);
}

/* One thread copies at a fraction of the speed that the bus takes. */
void copy_to_staging(const packing &packed, char *staging)
{
    const auto tasks_each = static_cast<int64_t>((packed.bytes[0] - 1) / BYTES_PER_TASK + 1);
#pragma omp parallel for collapse(2) schedule(dynamic) if (tasks_each > 1)
    for (int n = 0; n < TT_FIELD_COUNT; n++) {
        for (int64_t task = 0; task < tasks_each; task++) {
            const size_t start = task * BYTES_PER_TASK;
            if (start < packed.bytes[n]) {
                memcpy(staging + packed.offset[n] + start, packed.from.field[n].data + start,
                       tt_min(BYTES_PER_TASK, packed.bytes[n] - start));
            }
        }
    }
}

tt_status is_pinned(const tt_fields &fields, bool *pinned, tt_error *error)
{
    *pinned = true;
    for (int n = 0; n < TT_FIELD_COUNT && *pinned; n++) {
        if (fields.field[n].data != nullptr) {
            cudaPointerAttributes attributes;
            TT_CUDA(cudaPointerGetAttributes(&attributes, fields.field[n].data));
            *pinned = attributes.type == cudaMemoryTypeHost;
        }
    }
    return TT_OK;
}

} // namespace

struct tt_upload {
    cudaStream_t copies = nullptr;
    stage stages[STAGES];
    int next = 0;
};

static tt_status create(tt_upload **upload, tt_error *error)
{
    if (*upload == nullptr && (*upload = new (std::nothrow) tt_upload) == nullptr) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (stage &each : (*upload)->stages) {
        for (cudaEvent_t *event : {&each.copied, &each.scored}) {
            if (*event == nullptr) {
                TT_CUDA(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
            }
        }
    }
    if ((*upload)->copies == nullptr) {
        TT_CUDA(cudaStreamCreateWithFlags(&(*upload)->copies, cudaStreamNonBlocking));
    }
    return TT_OK;
}

static tt_status copy_chunk(const packing &packed, bool direct, stage &through, cudaStream_t copies,
                            tt_error *error)
{
    TT_CUDA(cudaStreamWaitEvent(copies, through.scored));
    TT_TRY(tt_block_reserve(&through.chunk, packed.total, copies, error));
    char *chunk = static_cast<char *>(through.chunk.data);
    if (direct) {
        for (int n = 0; n < TT_FIELD_COUNT; n++) {
            if (packed.bytes[n] > 0) {
                TT_CUDA(cudaMemcpyAsync(chunk + packed.offset[n], packed.from.field[n].data,
                                        packed.bytes[n], cudaMemcpyHostToDevice, copies));
            }
        }
    } else {
        TT_CUDA(cudaEventSynchronize(through.copied));
        TT_TRY(tt_block_reserve(&through.staging, packed.total, copies, error));
        copy_to_staging(packed, static_cast<char *>(through.staging.data));
        TT_CUDA(cudaMemcpyAsync(chunk, through.staging.data, packed.total, cudaMemcpyHostToDevice,
                                copies));
    }
    TT_CUDA(cudaEventRecord(through.copied, copies));
    return TT_OK;
}

static tt_status stream_chunks(tt_upload *upload, const tt_segments *segments, bool direct,
                               const tt_upload_target *target, tt_error *error)
{
    auto *stream = static_cast<cudaStream_t>(target->stream);
    const int64_t size = tt_min(tt_max(segments->count / CHUNKS_WANTED, SMALLEST_CHUNK),
                                direct ? LARGEST_PINNED_CHUNK : LARGEST_STAGED_CHUNK);
    for (int64_t first = 0; first < segments->count; first += size) {
        const int64_t count = tt_min(size, segments->count - first);
        const packing packed = pack(tt_segments_slice(segments, first, count));
        stage &through = upload->stages[upload->next];
        upload->next = (upload->next + 1) % STAGES;
        TT_TRY(copy_chunk(packed, direct, through, upload->copies, error));
        TT_CUDA(cudaStreamWaitEvent(stream, through.copied));
        TT_TRY(tt_profile_lap(target->profile, "copy to the GPU", error));
        const tt_segments chunk = packed_segments(packed, through.chunk.data, count);
        const tt_status status = target->consume(target->context, &chunk, first, error);
        TT_CUDA(cudaEventRecord(through.scored, stream));
        TT_TRY(status);
    }
    return TT_OK;
}

tt_status tt_upload_segments(tt_upload **upload, const tt_segments *segments,
                             const tt_upload_target *target, tt_error *error)
{
    TT_TRY(create(upload, error));
    bool direct = false;
    if (segments->count >= SMALLEST_DIRECT_INPUT) {
        TT_TRY(is_pinned(tt_fields_of(segments), &direct, error));
    }
    const tt_status status = stream_chunks(*upload, segments, direct, target, error);
    if (direct) {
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
        tt_block_free(&each.chunk);
        for (cudaEvent_t event : {each.copied, each.scored}) {
            if (event != nullptr) {
                tt_cuda_status(cudaEventDestroy(event), "cudaEventDestroy", nullptr);
            }
        }
    }
    if (upload->copies != nullptr) {
        tt_cuda_status(cudaStreamDestroy(upload->copies), "cudaStreamDestroy", nullptr);
    }
    delete upload;
}
