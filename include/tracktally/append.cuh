/* Adding segments to a tally from your own CUDA kernels.
 *
 *     tt_appender appender = {};
 *     appender.size = sizeof appender;
 *     tt_tally_appender(tally, slots, &appender, &error);    before each launch
 *     move<<<blocks, threads, 0, stream>>>(appender, ...);   which calls tt_append
 */
#ifndef TRACKTALLY_APPEND_CUH
#define TRACKTALLY_APPEND_CUH

#include <cooperative_groups.h>
#include <tracktally.h>

/* One segment, by the rules of tt_extended_segments. What the tally does not use is not read. */
struct tt_device_step {
    double x, y, z, u, v, w, length;
    double weight = 1;
    double energy, time, time_end;
    int32_t material, particle;
};

/* Any threads may call, any number of times. `slot`, from 0 to 2^44 - 1, is what an error will call
 * the segment. False if it is bad or there is no room, which the next call that waits reports. */
static __device__ __forceinline__ bool tt_append(const tt_appender &to, const tt_device_step &step,
                                                 int64_t slot)
{
    using word = unsigned long long;
    const double square = step.u * step.u + step.v * step.v + step.w * step.w;
    if (!(square >= 0.999 * 0.999 && square <= 1.001 * 1.001 && step.length >= 0 &&
          isfinite(step.length) && isfinite(step.x) && isfinite(step.y) && isfinite(step.z) &&
          isfinite(step.weight) && (to.energy == nullptr || isfinite(step.energy)) &&
          (to.time == nullptr ||
           (step.time_end >= step.time && isfinite(step.time_end - step.time))))) {
        const word index = static_cast<word>(slot) & ((1ULL << 44) - 1);
        atomicMax(reinterpret_cast<word *>(to.lowest_bad), ~(to.first_label + index));
        return false;
    }
    /* The lanes that come together for one tally take their places with one request. */
    const auto lanes = cooperative_groups::labeled_partition(
        cooperative_groups::coalesced_threads(), reinterpret_cast<word>(to.tickets));
    word ticket = 0;
    if (lanes.thread_rank() == 0) {
        ticket = atomicAdd(reinterpret_cast<word *>(to.tickets), lanes.size());
    }
    const word place = lanes.shfl(ticket, 0) + lanes.thread_rank() - to.first_ticket;
    if (place >= to.capacity) {
        atomicAdd(reinterpret_cast<word *>(to.lost), 1);
        return false;
    }
    /* Streaming stores leave the cache to the transport. */
    __stcs(to.x + place, step.x);
    __stcs(to.y + place, step.y);
    __stcs(to.z + place, step.z);
    __stcs(to.u + place, step.u);
    __stcs(to.v + place, step.v);
    __stcs(to.w + place, step.w);
    __stcs(to.length + place, step.length);
    __stcs(to.weight + place, step.weight);
    if (to.energy != nullptr) {
        __stcs(to.energy + place, step.energy);
    }
    if (to.material != nullptr) {
        __stcs(to.material + place, step.material);
    }
    if (to.particle != nullptr) {
        __stcs(to.particle + place, step.particle);
    }
    if (to.time != nullptr) {
        __stcs(to.time + place, step.time);
        __stcs(to.time_end + place, step.time_end);
    }
    return true;
}

#endif
