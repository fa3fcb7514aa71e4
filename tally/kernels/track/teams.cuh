/* The tuned kernel for everything else: curved meshes, responses, sparse storage, very long axes.
 *
 * A team of up to four lanes follows one segment, each lane scoring its own columns, so that a
 * bin's columns leave in one instruction and share sectors. Hot spots go to the hot cache. */
#ifndef TT_TALLY_KERNELS_TRACK_TEAMS_CUH
#define TT_TALLY_KERNELS_TRACK_TEAMS_CUH

#include "mesh/cursor.h"
#include "tally/kernels/track/hot_cache.cuh"

namespace tt
{

constexpr int LARGEST_TEAM = 4;

/* Curved cursors need the registers. */
constexpr int team_kernel_threads(unsigned features)
{
    return features & TT_FOR_CURVED ? 512 : 640;
}

template <unsigned FEATURES>
struct team_member {
    const tt_job &job;
    const hot_plan *plan; /* NULL: no cache */
    hot_cache<uint64_t, FEATURES> cache;
    int team_size, place; /* this lane has columns place, place + team_size, ... */

    __device__ __forceinline__ void add(int64_t address, double product, quantum unit) const
    {
        const double score = tt_score_of(&job, product, FEATURES);
        if (plan != nullptr) {
            cache.template add<1>(job, {static_cast<uint64_t>(address)}, {score}, unit);
        } else {
            tt_deposit(&job, address, score, FEATURES);
        }
    }

    __device__ __forceinline__ quantum unit_of(int column) const
    {
        return plan != nullptr ? plan->unit[column] : quantum{};
    }

    __device__ __forceinline__ double factor_of(const tt_segment &segment, int column,
                                                bool &covered) const
    {
        if (column == 0 || column >= job.layout.columns) {
            return segment.weight;
        }
        return segment.weight * tt_response_at(&job.spectrum, column - 1, segment.energy,
                                               segment.material, &covered);
    }

    /* Returns whether this lane's responses all have a value for the segment. */
    __device__ __forceinline__ bool score(const tt_segment &segment, int64_t base,
                                          tt_counters &counters) const
    {
        bool covered = true;
        const int columns = job.layout.columns;
        const double first_factor = factor_of(segment, place, covered);
        const quantum first_unit = unit_of(place);
        double more_factors[TT_MAX_RESPONSES / LARGEST_TEAM];
        for (int column = place + LARGEST_TEAM; column < columns; column += LARGEST_TEAM) {
            more_factors[column / LARGEST_TEAM - 1] = factor_of(segment, column, covered);
        }
        tt_cursor cursor;
        if (place >= columns ||
            !tt_cursor_start(&cursor, FEATURES & TT_FOR_CURVED, &job.grid, &segment)) {
            return covered;
        }
        base += place * job.layout.column_stride;
        tt_crossing crossing;
        while (tt_cursor_next(&cursor, FEATURES & TT_FOR_CURVED, &job.grid, &crossing)) {
            if (!(crossing.length > 0)) {
                continue;
            }
            counters.crossings += place == 0;
            int64_t address = base + tt_voxel_address(&job.layout, crossing.index);
            add(address, crossing.length * first_factor, first_unit);
#pragma unroll 1
            for (int column = place + LARGEST_TEAM; column < columns; column += LARGEST_TEAM) {
                address += LARGEST_TEAM * job.layout.column_stride;
                add(address, crossing.length * more_factors[column / LARGEST_TEAM - 1],
                    unit_of(column));
            }
        }
        return covered;
    }
};

/* Every lane of a team gets the segment of the team's lane `from`. */
__device__ __forceinline__ tt_segment share(const tt_segment &own, int from, int team_size)
{
    const auto take = [&](auto value) { return __shfl_sync(ALL_LANES, value, from, team_size); };
    return {{take(own.position[0]), take(own.position[1]), take(own.position[2])},
            {take(own.direction[0]), take(own.direction[1]), take(own.direction[2])},
            take(own.length),
            take(own.energy),
            take(own.weight),
            take(own.material),
            0};
}

/* Shared memory holds the cache. `plan` may be NULL. */
template <unsigned FEATURES, typename Source>
__global__ void __launch_bounds__(team_kernel_threads(FEATURES), 1)
    score_in_teams(const __grid_constant__ tt_job job, const __grid_constant__ Source source,
                   const hot_plan *plan, int slots)
{
    plan = plan != nullptr && plan->in_use ? plan : nullptr;
    const int team_size = job.layout.columns > 2 ? LARGEST_TEAM : job.layout.columns;
    const team_member<FEATURES> member = {job,
                                          plan,
                                          {shared_memory(), plan != nullptr ? slots : 0, plan},
                                          team_size,
                                          lane() % team_size};
    const unsigned team = ((1U << team_size) - 1) << (lane() - member.place);
    __syncthreads();
    tt_counters counters = {};
    typename Source::reader reader(source);
    while (reader.has_more()) {
        tt_segment own = {};
        const bool valid = reader.template read<FEATURES>(source, job, own);
        const int64_t own_base = valid ? tt_admit(&job, &own, &counters, FEATURES) : -1;
        for (int turn = 0; turn < team_size; turn++) {
            const int64_t base = __shfl_sync(ALL_LANES, own_base, turn, team_size);
            const tt_segment segment = share(own, turn, team_size);
            const bool covered = base < 0 || member.score(segment, base, counters);
            const bool team_covered = (__ballot_sync(ALL_LANES, !covered) & team) == 0;
            counters.without_response += member.place == 0 && !team_covered;
        }
    }
    __syncthreads();
    member.cache.flush(job, plan);
    report_counters(job, counters);
}

} // namespace tt

#endif
