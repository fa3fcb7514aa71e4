/* Orders segments by region of the mesh, so that the sums in use at one time fit in L2. */
#ifndef TT_TALLY_KERNELS_TRACK_REGION_SORT_CUH
#define TT_TALLY_KERNELS_TRACK_REGION_SORT_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* Whether the sums are too large for L2, and so many segments would visit each often enough. */
tt_status sorting_may_pay(const tt_job &job, int64_t segments, bool *pays, tt_error *error);

/* Queues a sorted copy into `storage`, and reports bad segments under their own labels. */
tt_status sort_by_region(const tt_call &call, const tt_job &job, const tt_segments &segments,
                         tt_block *storage, tt_block *counters, tt_segments *sorted,
                         tt_error *error);

} // namespace tt

#endif
