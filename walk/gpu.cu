/* Walks on the GPU in two passes: count each history's segments, scan, then walk again and store.
 */
#include "core/arrays.h"
#include "core/cuda_call.cuh"
#include "core/device.h"
#include "walk/flight.h"
#include "walk/internal.h"

#include <cub/device/device_scan.cuh>

namespace
{

enum class pass { count, store };

/* One loop serves all of a thread's histories, so a lane whose history ends starts the next one
 * instead of waiting for the longest in its warp. */
template <pass Pass, bool HasRegions>
__global__ void walk_histories(tt_walk_model model, int64_t first_history, int64_t count,
                               int64_t *offsets, tt_array_buffer buffer)
{
    tt_walker walker = {};
    bool flying = false;
    int64_t next_segment = 0;
    double clock = 0;
    for (int64_t index = tt_thread_index(); index < count;) {
        if (!flying) {
            tt_walker_start(&walker, &model, HasRegions, first_history + index);
            next_segment = Pass == pass::store ? offsets[index] : 0;
            clock = 0;
        }
        tt_segment segment;
        flying = tt_walker_fly(&walker, &model, HasRegions, &segment);
        if (Pass == pass::store) {
            if (buffer.time != nullptr) {
                tt_time_flight(&model, &clock, &segment);
            }
            tt_array_buffer_put(&buffer, next_segment, &segment);
        }
        next_segment++;
        if (!flying && Pass == pass::count) {
            offsets[index] = next_segment;
        }
        index += flying ? 0 : tt_thread_count();
    }
}

struct device_block {
    void *pointer = nullptr;

    device_block() = default;
    device_block(const device_block &) = delete;
    device_block &operator=(const device_block &) = delete;
    ~device_block()
    {
        tt_device_release(TT_DEVICE, pointer);
    }
};

template <pass Pass>
tt_status launch(const tt_walk_model &model, int64_t first_history, int64_t count, int64_t *offsets,
                 const tt_array_buffer &buffer, tt_error *error)
{
    return tt_launch(model.has_regions ? walk_histories<Pass, true> : walk_histories<Pass, false>,
                     tt_launch_shape{count}, nullptr, error, model, first_history, count, offsets,
                     buffer);
}

/* Turns `count` lengths into `count + 1` offsets, of which the last is the total. */
tt_status scan(int64_t *offsets, int64_t count, int64_t *total, tt_error *error)
{
    device_block scratch;
    size_t bytes = 0;
    TT_TRY(tt_device_clear(offsets + count, sizeof *offsets, nullptr, error));
    TT_CUDA(cub::DeviceScan::ExclusiveSum(nullptr, bytes, offsets, offsets, count + 1));
    TT_TRY(tt_device_allocate(TT_DEVICE, bytes, &scratch.pointer, error));
    TT_CUDA(cub::DeviceScan::ExclusiveSum(scratch.pointer, bytes, offsets, offsets, count + 1));
    return tt_device_copy(total, offsets + count, sizeof *total, nullptr, error);
}

} // namespace

tt_status tt_walk_on_gpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_array_buffer *buffer, tt_error *error)
{
    tt_walk_model model;
    device_block tables;
    device_block offset_block;
    TT_TRY(tt_walk_upload(walk, nullptr, &model, &tables.pointer, error));
    TT_TRY(tt_device_allocate(TT_DEVICE, static_cast<size_t>(count + 1) * sizeof(int64_t),
                              &offset_block.pointer, error));
    auto *offsets = static_cast<int64_t *>(offset_block.pointer);
    int64_t total = 0;
    TT_TRY(launch<pass::count>(model, first_history, count, offsets, *buffer, error));
    TT_TRY(scan(offsets, count, &total, error));
    if (total > buffer->capacity) {
        tt_array_buffer_free(buffer); /* it is empty, and the new arrays may need its room */
        TT_TRY(tt_array_buffer_reserve(buffer, total + total / 64, error));
    }
    TT_TRY(launch<pass::store>(model, first_history, count, offsets, *buffer, error));
    buffer->count = total;
    return tt_device_wait(nullptr, error);
}
