/* The cursor of a tetrahedral mesh, as the scoring body takes it. */
#ifndef TT_TALLY_KERNELS_TRACK_TET_CURSOR_CUH
#define TT_TALLY_KERNELS_TRACK_TET_CURSOR_CUH

#include "tally/kernels/track/mesh_cursor.cuh"
#include "tally/kernels/warp.cuh"

namespace tt
{

template <typename Bin>
struct tet_cursor {
    using bin_type = Bin;
    using table_type = no_table;
    static constexpr int STEPS = 2;
    static constexpr unsigned TECHNIQUES = 0;
    /* A track and a set-up need 168 registers. */
    static constexpr int MOST_THREADS = 384;

    /* A recovery holds the whole warp up, so stuck lanes wait for each other until they have lost
     * about as many steps as it costs. */
    static constexpr int PATIENCE = 256;

    tt_tetrahedra_cursor state;
    Bin first_bin;
    int steps_lost; /* by all stuck lanes, since this one was stuck */

    __device__ __forceinline__ bool is_done() const
    {
        return tt_tetrahedra_is_done(&state);
    }

    __device__ __forceinline__ bool aim(const tt_grid &grid, const tt_segment &segment, bool wanted)
    {
        return wanted && tt_tetrahedra_start(&state, &grid, &segment);
    }

    __device__ __forceinline__ void enter(const tt_grid &, const no_table &, const tt_segment &,
                                          Bin bin)
    {
        first_bin = bin;
    }

    /* All lanes must call. */
    __device__ __forceinline__ double step(const tt_job &job, const no_table &table, Bin &crossed)
    {
        tt_crossing crossing = {};
        const bool stuck = !is_done() && tt_tetrahedra_is_stuck(&state);
        const bool walks = !is_done() && !stuck;
        if (walks) {
            tt_tetrahedra_walk(&state, &job.grid.tetrahedra, &crossing);
        }
        const unsigned waiting = __ballot_sync(ALL_LANES, stuck);
        if (waiting != 0) {
            steps_lost += stuck ? __popc(waiting) : 0;
            const bool due =
                __any_sync(ALL_LANES, steps_lost >= PATIENCE) || !__any_sync(ALL_LANES, walks);
            if (due && stuck) {
                steps_lost = 0;
                tt_tetrahedra_recover(&state, &job.grid, &crossing);
            }
        }
        crossed = first_bin;
        if (!(crossing.length > 0)) {
            return 0;
        }
        crossed += table.numbers.at<Bin>(tt_cell_address(&job.layout, crossing.index[0]));
        return crossing.length;
    }
};

} // namespace tt

#endif
