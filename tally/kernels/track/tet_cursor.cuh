/* The cursor of a tetrahedral mesh, as the scoring body takes it. */
#ifndef TT_TALLY_KERNELS_TRACK_TET_CURSOR_CUH
#define TT_TALLY_KERNELS_TRACK_TET_CURSOR_CUH

#include "tally/kernels/track/mesh_cursor.cuh"

namespace tt
{

template <typename Bin>
struct tet_cursor {
    using bin_type = Bin;
    using table_type = no_table;
    static constexpr int STEPS = 2;
    static constexpr unsigned TECHNIQUES = 0;

    tt_tetrahedra_cursor state;
    Bin first_bin;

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

    __device__ __forceinline__ double step(const tt_job &job, const no_table &table, Bin &crossed)
    {
        tt_crossing crossing = {};
        if (!is_done()) {
            tt_tetrahedra_step(&state, &job.grid, &crossing);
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
