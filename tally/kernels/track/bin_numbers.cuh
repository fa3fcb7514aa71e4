/* Cursors count in bins, whose columns lie together: an address is a bin's number times the
 * columns, plus a column. */
#ifndef TT_TALLY_KERNELS_TRACK_BIN_NUMBERS_CUH
#define TT_TALLY_KERNELS_TRACK_BIN_NUMBERS_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

/* Divides by the columns. The division is exact, so a modular inverse does it. */
struct bin_numbers {
    uint64_t inverse; /* of their odd factor */
    int shift;

    static bin_numbers of(const tt_job &job)
    {
        const int shift = __builtin_ctz(job.layout.columns);
        const uint64_t odd = job.layout.columns >> shift;
        uint64_t inverse = odd;
        while (inverse * odd != 1) {
            inverse *= 2 - odd * inverse; /* Newton's method */
        }
        return {inverse, shift};
    }

    /* Of the bin whose column 0 is at an address. */
    template <typename Bin>
    __device__ __forceinline__ Bin at(int64_t address) const
    {
        return static_cast<Bin>(address >> shift) * static_cast<Bin>(inverse);
    }
};

} // namespace tt

#endif
