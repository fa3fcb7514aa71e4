/* Adds several scores of a lane to the job's sums. In sparse storage, it asks for all their pages
 * before it waits for one. */
#ifndef TT_TALLY_KERNELS_TRACK_DEPOSITS_CUH
#define TT_TALLY_KERNELS_TRACK_DEPOSITS_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* Scores may be 0. */
template <unsigned FEATURES, int COUNT>
__device__ __forceinline__ void deposit_all(const tt_job &job, const uint32_t (&address)[COUNT],
                                            const double (&score)[COUNT])
{
    uint64_t entry[COUNT];
#pragma unroll
    for (int n = 0; n < COUNT; n++) {
        entry[n] =
            FEATURES & TT_FOR_SPARSE && score[n] != 0 ? tt_first_probe(&job.pages, address[n]) : 0;
    }
#pragma unroll
    for (int n = 0; n < COUNT; n++) {
        if (score[n] == 0) {
            continue;
        }
        const int64_t place = FEATURES & TT_FOR_SPARSE
                                  ? tt_place_after_probe(&job.pages, address[n], entry[n])
                                  : address[n];
        if (place >= 0) {
            tt_add_at_place(&job, place, score[n], FEATURES);
        }
    }
}

} // namespace tt

#endif
