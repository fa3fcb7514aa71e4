/* core/device.h in a build without CUDA. */
#include "core/device.h"
#include "core/error.h"

const char *tt_device_obstacle(void)
{
    return "not built: this build has no CUDA (install the toolkit and rebuild with CUDA=1)";
}

static tt_status refuse(tt_error *error)
{
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

bool tt_device_is_present(void)
{
    return false;
}

bool tt_device_is_started(void)
{
    return false;
}

int tt_device_count(void)
{
    return 0;
}

tt_status tt_device_select(int index, tt_error *error)
{
    (void)index;
    return refuse(error);
}

tt_status tt_device_context(void **context, tt_error *error)
{
    *context = NULL;
    return refuse(error);
}

tt_status tt_device_enter(void *context, tt_error *error)
{
    (void)context;
    return refuse(error);
}

void tt_device_leave(void) {}

tt_status tt_device_free_bytes(size_t *bytes, tt_error *error)
{
    *bytes = 0;
    return refuse(error);
}

tt_status tt_device_allocate(tt_memory memory, size_t bytes, void **pointer, tt_error *error)
{
    (void)memory, (void)bytes;
    *pointer = NULL;
    return refuse(error);
}

void tt_device_release(tt_memory memory, void *pointer)
{
    (void)memory, (void)pointer;
}

tt_status tt_device_copy(void *to, const void *from, size_t bytes, void *stream, tt_error *error)
{
    (void)to, (void)from, (void)bytes, (void)stream;
    return refuse(error);
}

tt_status tt_device_clear(void *pointer, size_t bytes, void *stream, tt_error *error)
{
    (void)pointer, (void)bytes, (void)stream;
    return refuse(error);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
tt_status tt_device_take(uint64_t *pinned, uint64_t *words, int count, void *stream,
                         tt_error *error)
{
    (void)pinned, (void)words, (void)count, (void)stream;
    return refuse(error);
}

tt_status tt_device_wait(void *stream, tt_error *error)
{
    (void)stream;
    return refuse(error);
}
