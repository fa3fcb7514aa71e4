/* Adds several scores of each lane to the job's sums. */
#ifndef TT_TALLY_KERNELS_TRACK_DEPOSITS_CUH
#define TT_TALLY_KERNELS_TRACK_DEPOSITS_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* Plain sums take it as one predicated instruction, where the compiler would branch. */
template <unsigned FEATURES>
__device__ __forceinline__ void deposit_if(bool wanted, const tt_job &job, int64_t address,
                                           double score)
{
    if (!(FEATURES & (TT_FOR_EXACT | TT_FOR_SPARSE))) {
        TT_ASSERT(!wanted || (address >= 0 && address < job.sums.plane_words));
        asm volatile(
            "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p red.global.add.f64 [%0], %1; }" ::"l"(
                __cvta_generic_to_global(job.sums.words + address)),
            "d"(score), "r"(int{wanted}));
    } else if (wanted) {
        tt_deposit(&job, address, score, FEATURES);
    }
}

/* Scores may be 0. In sparse storage, it asks for all their pages before it waits for one. */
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
        if (!(FEATURES & TT_FOR_SPARSE)) {
            deposit_if<FEATURES>(score[n] != 0, job, address[n], score[n]);
        } else if (score[n] != 0) {
            const int64_t place = tt_place_after_probe(&job.pages, address[n], entry[n]);
            if (place >= 0) {
                tt_add_at_place(&job, place, score[n], FEATURES);
            }
        }
    }
}

/* Each square of `SIDE` lanes and as many of their values is transposed. */
template <int SIDE, typename T, int COUNT>
__device__ __forceinline__ void transpose(T (&value)[COUNT])
{
#pragma unroll
    for (int bit = 1; bit < SIDE; bit *= 2) {
        const bool upper = (lane() & bit) != 0;
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            if ((n & bit) == 0) {
                const T other = __shfl_xor_sync(ALL_LANES, upper ? value[n] : value[n | bit], bit);
                value[n] = upper ? other : value[n];
                value[n | bit] = upper ? value[n | bit] : other;
            }
        }
    }
}

/* The same for a whole warp, with `SIDE` consecutive scores of a lane in one instruction: those
 * that share a sector then cost L2 one request. */
template <unsigned FEATURES, int SIDE, int COUNT>
__device__ __forceinline__ void deposit_merged(const tt_job &job, uint32_t (&address)[COUNT],
                                               double (&score)[COUNT])
{
    static_assert(COUNT % SIDE == 0);
    transpose<SIDE>(address);
    transpose<SIDE>(score);
    deposit_all<FEATURES>(job, address, score);
}

} // namespace tt

#endif
