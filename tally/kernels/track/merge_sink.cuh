/* The sink of one or two columns without hot spots.
 *
 * The limit is the rate at which L2 takes atomics, and it counts lines and sectors, not lanes. So
 * scores are staged in shared memory and transposed: a track's consecutive voxels, which often
 * share a sector, then leave in one instruction. A request for each sector would lose in headers
 * what it saved. */
#ifndef TT_TALLY_KERNELS_TRACK_MERGE_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_MERGE_SINK_CUH

#include "tally/kernels/track/carrying_sink.cuh"

namespace tt
{

/* A row is one column of one step. */
constexpr int STAGED_ROWS = 16;

/* A warp's scores, with rows padded so that neither way through them has bank conflicts. */
struct score_stage {
    double score[STAGED_ROWS][WARP + WARP / 2 / STAGED_ROWS];
    uint32_t bin[STAGED_ROWS][WARP + WARP / STAGED_ROWS];
};

template <unsigned FEATURES>
struct merge_sink : carrying_sink<FEATURES> {
    using carrying_sink<FEATURES>::COLUMNS;
    using carrying_sink<FEATURES>::job;
    static constexpr int STEPS = 4;

    score_stage &stage;
    bool transposed;
    int staged = 0;

    __device__ __forceinline__ unsigned techniques() const
    {
        return transposed ? TT_SECTOR_MERGE : 0;
    }

    /* It would add requests to the ports that are the limit. */
    __device__ __forceinline__ bool prefetches() const
    {
        return false;
    }

    __device__ __forceinline__ bool is_empty() const
    {
        return staged == 0;
    }

    template <bool TRANSPOSED>
    __device__ __forceinline__ void flush() const
    {
        __syncwarp();
        constexpr int AT_ONCE = FEATURES & TT_FOR_SPARSE ? 4 : 1;
#pragma unroll(FEATURES &TT_FOR_SPARSE ? 1 : STAGED_ROWS)
        for (int first = 0; first < STAGED_ROWS; first += AT_ONCE) {
            uint32_t address[AT_ONCE];
            double score[AT_ONCE];
#pragma unroll
            for (int n = 0; n < AT_ONCE; n++) {
                const int row = TRANSPOSED ? lane() % STAGED_ROWS : first + n;
                const int owner =
                    TRANSPOSED ? (first + n) * (WARP / STAGED_ROWS) + lane() / STAGED_ROWS : lane();
                address[n] = stage.bin[row / COLUMNS][owner] * COLUMNS + row % COLUMNS;
                score[n] = tt_score_of(&job, stage.score[row][owner], FEATURES);
            }
            deposit_all<FEATURES>(job, address, score);
        }
        __syncwarp();
    }

    __device__ __forceinline__ void add(const uint32_t (&bin)[STEPS], const double (&length)[STEPS],
                                        double weight)
    {
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            stage.bin[staged + n][lane()] = bin[n];
#pragma unroll
            for (int column = 0; column < COLUMNS; column++) {
                stage.score[(staged + n) * COLUMNS + column][lane()] =
                    length[n] * this->factor_of(column, weight);
            }
        }
        staged = (staged + STEPS) % (STAGED_ROWS / COLUMNS);
        if (staged == 0 && transposed) {
            flush<true>();
        } else if (staged == 0) {
            flush<false>();
        }
    }
};

} // namespace tt

#endif
