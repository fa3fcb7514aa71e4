/* Orders segments by region of the mesh, so that the sums in use at one time fit in L2. */
#ifndef TT_TALLY_KERNELS_TRACK_REGION_SORT_CUH
#define TT_TALLY_KERNELS_TRACK_REGION_SORT_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* Whether the sums are too large for L2, and so many segments would visit each often enough. */
tt_status sorting_may_pay(const tt_job &job, int64_t segments, bool *pays, tt_error *error);

/* Queues the listing of the segments' indices by region, in `scratch`. */
tt_status sort_by_region(const tt_call &call, const tt_segments &segments, tt_block *scratch,
                         const uint32_t **order, tt_error *error);

} // namespace tt

#endif
