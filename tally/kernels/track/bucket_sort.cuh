/* Sorts segments into buckets, by filter bin and place, so that the sums in use at one time fit
 * in L2. */
#ifndef TT_TALLY_KERNELS_TRACK_BUCKET_SORT_CUH
#define TT_TALLY_KERNELS_TRACK_BUCKET_SORT_CUH

#include "tally/kernels/track/cache_map.cuh"
#include "tally/kernels/track/sources.cuh"

namespace tt
{

/* Whether to sort is decided on the device, from the survey. One of these is then cancelled. */
struct sorted_sources {
    stored_source as_given, sorted;
};

/* How many segments to sort at a time, for which it reserves memory. 0: sorting would not pay, or
 * there is no memory for it. */
int64_t reserve_for_sorting(const tt_call &call, const tt_arrays &segments);

tt_status sort_into_buckets(const tt_call &call, const cache_map *map, sorted_sources &sources,
                            tt_error *error);

/* Queues the naming of a bad segment that was met out of its place. */
tt_status name_bad_segment(const tt_call &call, const tt_arrays &segments, tt_error *error);

} // namespace tt

#endif
