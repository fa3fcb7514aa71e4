/* The GPU's walk in a build without CUDA. */
#include "core/device.h"
#include "core/error.h"
#include "walk/internal.h"

tt_status tt_walk_on_gpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_array_buffer *buffer, tt_error *error)
{
    (void)walk, (void)first_history, (void)count, (void)buffer;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}
