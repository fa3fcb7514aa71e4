/* Three copies of the sums, their bricks turned so that the flat 2x2x1 sectors lie across each axis
 * in turn. A track scores in the copy whose sectors it leaves least often. */
#ifndef TT_TALLY_KERNELS_TRACK_TURNS_CUH
#define TT_TALLY_KERNELS_TRACK_TURNS_CUH

#include "mesh/cartesian.h"
#include "tally/kernels/track/hot_plan.cuh"

namespace tt
{

constexpr int TURNS = 3;

/* Where a copy keeps an address of whole 4x4x4 bricks: its bits for x, y, z rotate. */
__device__ __forceinline__ int64_t turned(int64_t address, int turn)
{
    const auto rotate = [&](int64_t bits) { return (bits % 8 * 9 >> turn) % 8; };
    return address / 64 * 64 + rotate(address / 8) * 8 + rotate(address);
}

/* Turn 0 is flat across z, turn 1 across x and turn 2 across y. */
__device__ __forceinline__ int turn_for(const tt_ray &ray)
{
    const auto slowness = [&](int a) { return __double2hiint(ray.reciprocal[a]) & INT32_MAX; };
    if (slowness(2) >= max(slowness(0), slowness(1))) {
        return 0;
    }
    return slowness(0) >= slowness(1) ? 1 : 2;
}

/* Whether the job's sums can be turned, all copies stay in L2, and the work pays for merging. */
tt_status turning_pays(const tt_job &job, int64_t segments, bool *pays, tt_error *error);
/* Queues the adding of the copies to the job's sums, and their zeroing. */
tt_status merge_turns(const tt_call &call, tt_word *copies, const hot_plan *plan, tt_error *error);

} // namespace tt

#endif
