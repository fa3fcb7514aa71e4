/* Any cursor of mesh/, as the scoring body takes it. It reads the mesh through L1. */
#ifndef TT_TALLY_KERNELS_TRACK_MESH_CURSOR_CUH
#define TT_TALLY_KERNELS_TRACK_MESH_CURSOR_CUH

#include "mesh/cursor.h"
#include "tally/kernels/track/bin_numbers.cuh"

namespace tt
{

struct no_table {
    bin_numbers numbers;
    static constexpr int32_t bytes = 0;

    static no_table of(const tt_job &job)
    {
        return {bin_numbers::of(job)};
    }

    __device__ __forceinline__ void fill(const tt_job &) const {}
};

/* For axes too long to table, and for more bins than 32 bits can number. */
struct cartesian_rules {
    static constexpr int STEPS = 4;
    tt_cartesian_cursor state;

    __device__ __forceinline__ bool start(const tt_grid &grid, const tt_segment &segment)
    {
        return tt_cartesian_start(&state, &grid, &segment);
    }

    __device__ __forceinline__ void step(const tt_grid &grid, tt_crossing &crossing)
    {
        tt_cartesian_next(&state, &grid, &crossing);
    }

    __device__ __forceinline__ bool is_done() const
    {
        return !(state.ray.enter < state.ray.leave);
    }
};

#define TT_RULES(NAME, KIND)                                                                       \
    struct NAME##_rules {                                                                          \
        static constexpr int STEPS = 2;                                                            \
        tt_##NAME##_cursor state;                                                                  \
        __device__ __forceinline__ bool start(const tt_grid &grid, const tt_segment &segment)      \
        {                                                                                          \
            return tt_##NAME##_start(&state, &grid, &segment);                                     \
        }                                                                                          \
        __device__ __forceinline__ void step(const tt_grid &grid, tt_crossing &crossing)           \
        {                                                                                          \
            tt_##NAME##_step(&state, &grid, &crossing);                                            \
        }                                                                                          \
        __device__ __forceinline__ bool is_done() const                                            \
        {                                                                                          \
            return tt_##NAME##_is_done(&state);                                                    \
        }                                                                                          \
    };
TT_CURVED_CURSORS(TT_RULES)
#undef TT_RULES

template <typename Rules, typename Bin>
struct mesh_cursor {
    using bin_type = Bin;
    using table_type = no_table;
    static constexpr int STEPS = Rules::STEPS;
    static constexpr unsigned TECHNIQUES = 0;

    Rules rules;
    Bin first_bin;

    __device__ __forceinline__ bool is_done() const
    {
        return rules.is_done();
    }

    __device__ __forceinline__ bool aim(const tt_grid &grid, const tt_segment &segment, bool wanted)
    {
        return wanted && rules.start(grid, segment);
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
            rules.step(job.grid, crossing);
        }
        crossed = first_bin;
        if (!(crossing.length > 0)) {
            return 0;
        }
        crossed += table.numbers.at<Bin>(tt_voxel_address(&job.layout, crossing.index));
        return crossing.length;
    }
};

} // namespace tt

#endif
