/* The sink of one dense column without hot spots.
 *
 * The limit is the rate at which L2 takes atomics, and it counts lines and sectors, not lanes. So
 * scores are staged in shared memory and transposed: a track's consecutive voxels, which often
 * share a sector, then leave in one instruction. A request for each sector would lose in headers
 * what it saved. */
#ifndef TT_TALLY_KERNELS_TRACK_MERGE_SINK_CUH
#define TT_TALLY_KERNELS_TRACK_MERGE_SINK_CUH

#include "tally/kernels/track/body.cuh"

namespace tt
{

constexpr int STAGED_STEPS = 16;

/* A warp's scores, with rows padded so that neither way through them has bank conflicts. */
struct score_stage {
    double score[STAGED_STEPS][WARP + WARP / 2 / STAGED_STEPS];
    uint32_t bin[STAGED_STEPS][WARP + WARP / STAGED_STEPS];
};

template <unsigned FEATURES>
struct merge_sink : weight_sink<FEATURES> {
    static constexpr int STEPS = 4;

    const tt_job &job;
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
#pragma unroll
        for (int n = 0; n < STAGED_STEPS; n++) {
            const int step = TRANSPOSED ? lane() % STAGED_STEPS : n;
            const int owner =
                TRANSPOSED ? n * (WARP / STAGED_STEPS) + lane() / STAGED_STEPS : lane();
            const double product = stage.score[step][owner];
            if (product != 0) {
                tt_deposit(&job, stage.bin[step][owner], tt_score_of(&job, product, FEATURES),
                           FEATURES);
            }
        }
        __syncwarp();
    }

    __device__ __forceinline__ void add(const uint32_t (&bin)[STEPS], const double (&length)[STEPS],
                                        double weight)
    {
#pragma unroll
        for (int n = 0; n < STEPS; n++) {
            stage.bin[staged + n][lane()] = bin[n];
            stage.score[staged + n][lane()] = length[n] * weight;
        }
        staged = (staged + STEPS) % STAGED_STEPS;
        if (staged == 0 && transposed) {
            flush<true>();
        } else if (staged == 0) {
            flush<false>();
        }
    }
};

} // namespace tt

#endif
