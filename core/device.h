/* The CUDA runtime for C callers. Without CUDA in the build, every call says so. */
#ifndef TT_CORE_DEVICE_H
#define TT_CORE_DEVICE_H

#include "core/qualifiers.h"
#include "tracktally.h"

/* Set by make for CUDA sources in a build that has no machine code for any GPU. */
#ifndef TT_PTX_ONLY
#define TT_PTX_ONLY 0
#endif

TT_BEGIN_C
/* Why the current GPU cannot be used, or NULL if it can. Starts the driver. */
const char *tt_device_obstacle(void);
/* Whether the machine shows a GPU, usable or not: if so, an obstacle is news to the user. */
bool tt_device_is_present(void);
/* Whether this process has paid for starting the GPU. Cheap, and does not start it. */
bool tt_device_is_started(void);
/* The context in which the calling thread has used a GPU, for other threads to enter and leave.
 * Selecting that GPU and then their own again would start theirs, which may be another rank's. */
tt_status tt_device_context(void **context, tt_error *error);
tt_status tt_device_enter(void *context, tt_error *error);
void tt_device_leave(void);
tt_status tt_device_free_bytes(size_t *bytes, tt_error *error);
/* `memory` is TT_PINNED or TT_DEVICE. */
tt_status tt_device_allocate(tt_memory memory, size_t bytes, void **pointer, tt_error *error);
void tt_device_release(tt_memory memory, void *pointer);
/* Copies between any two memories in stream order, and waits. */
tt_status tt_device_copy(void *to, const void *from, size_t bytes, void *stream, tt_error *error);
/* Queues the zeroing of device memory. */
tt_status tt_device_clear(void *pointer, size_t bytes, void *stream, tt_error *error);
/* Moves a few words from the device to pinned memory, leaves zeros, and waits. The GPU idles half
 * as long as it would over a copy and a clearing. */
tt_status tt_device_take(uint64_t *pinned, uint64_t *words, int count, void *stream,
                         tt_error *error);
tt_status tt_device_wait(void *stream, tt_error *error);
TT_END_C

#endif
