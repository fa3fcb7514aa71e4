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

/* Tracks that keep to a hot spot use little of the mesh, however large it is. Moving them costs
 * more than half of their scores missing L2, and listing them more than a quarter. */
__host__ __device__ inline bool is_concentrated(const concentration &found, bool moves_segments)
{
    constexpr float CONCENTRATED_SHARE = 0.5F, UNLISTED_SHARE = 0.75F;
    /* Bins that are busy all over the mesh, as those of early times are, fill L2 to the brim. */
    constexpr float BRIMMING_SHARE = 0.85F;
    return found.covered_share > CONCENTRATED_SHARE || found.bin_share > BRIMMING_SHARE ||
           found.voxel_share > (moves_segments ? CONCENTRATED_SHARE : UNLISTED_SHARE);
}

/* Whether it would, for that many segments that are not concentrated. */
bool sorting_may_pay(const tt_call &call, int64_t segments);

/* How many segments to sort at a time, for which it reserves memory. 0: sorting would not pay, or
 * there is no memory for it. */
int64_t reserve_for_sorting(const tt_call &call, const tt_arrays &segments);

tt_status sort_into_buckets(const tt_call &call, const cache_map *map, sorted_sources &sources,
                            tt_error *error);

/* Queues the naming of a bad segment that was met out of its place. */
tt_status name_bad_segment(const tt_call &call, const tt_arrays &segments, tt_error *error);

} // namespace tt

#endif
