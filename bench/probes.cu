#include "bench/probes.h"
#include "bench/scramble.h"
#include "core/cuda_call.cuh"

static __global__ void add_at_random(probe work)
{
    uint64_t state = scramble(tt_thread_index(), 63);
    for (int64_t n = tt_thread_index(); n < work.count; n += tt_thread_count()) {
        /* The amount differs between lanes, or the compiler could merge a warp's adds. */
        const int64_t place = probe_place(&work, &state);
        atomicAdd(&work.values[place], tt_double_of(tt_bits_of(1.0) | (state >> 32)));
    }
}

static __global__ void read_all(probe work)
{
    const auto *pairs = reinterpret_cast<const double2 *>(work.values);
    const int64_t half = work.size / 4;
    double sum = 0;
    for (int64_t n = tt_thread_index(); n < half; n += tt_thread_count()) {
        const double2 first = pairs[n];
        const double2 second = pairs[half + n];
        sum += first.x + first.y + second.x + second.y;
    }
    if (sum < 0) { /* never, but it keeps the loads */
        work.values[0] = sum;
    }
}

tt_status probe_gpu_atomics(void *context, tt_error *error)
{
    const probe &work = *static_cast<const probe *>(context);
    return tt_launch(add_at_random, {work.count}, nullptr, error, work);
}

tt_status probe_gpu_reading(void *context, tt_error *error)
{
    const probe &work = *static_cast<const probe *>(context);
    return tt_launch(read_all, {work.size / 4}, nullptr, error, work);
}
