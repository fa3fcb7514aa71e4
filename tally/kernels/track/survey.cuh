/* Finds hot spots from the data: traces a sample of the input and plans the hot cache. */
#ifndef TT_TALLY_KERNELS_TRACK_SURVEY_CUH
#define TT_TALLY_KERNELS_TRACK_SURVEY_CUH

#include "mesh/cursor.h"
#include "tally/kernels/track/hot_plan.cuh"

namespace tt
{

constexpr int CENSUS_BITS = 16;
constexpr int CENSUS_SIZE = 1 << CENSUS_BITS;
constexpr int CENSUS_PROBES = 3;
constexpr int STEPS_PER_SAMPLE = 96;
/* Scores are classed by size, two powers of two to a class, from 2^-128. */
constexpr int SIZE_CLASSES = 128;
constexpr int LOWEST_SIZE_BIT = -128;
/* Ways of mapping lines to slots that are tried. */
constexpr int MULTIPLIERS = 32;

struct census {
    uint32_t visits;
    uint32_t covered[MULTIPLIERS]; /* visits to the lines that each would cache */
    uint32_t sizes[MOST_COLUMNS][SIZE_CLASSES];
    uint32_t line_visits[CENSUS_SIZE];
    uint64_t line_plus_one[CENSUS_SIZE];
};

struct survey {
    census counts;
    hot_plan plan;
    uint32_t entry_in_slot[MULTIPLIERS][MOST_SLOTS];
};

/* A line that finds no room has come late, and so is not a hot one. */
__device__ __forceinline__ void count_line(census &counts, uint64_t line)
{
    const uint64_t home = line * UINT64_C(0x9E3779B97F4A7C15) >> (64 - CENSUS_BITS);
    for (int probe = 0; probe < CENSUS_PROBES; probe++) {
        const uint64_t entry = (home + probe) % CENSUS_SIZE;
        uint64_t found = tt_atomic_load(&counts.line_plus_one[entry]);
        if (found == 0) {
            found = tt_atomic_swap_if(&counts.line_plus_one[entry], 0, line + 1);
        }
        if (found == 0 || found == line + 1) {
            atomicAdd(&counts.line_visits[entry], 1);
            return;
        }
    }
}

__device__ __forceinline__ void count_size(census &counts, int column, double score)
{
    const int bit = static_cast<int>(tt_bits_of(score) >> 52 & 0x7FF) - 1023;
    const int size = (bit - LOWEST_SIZE_BIT) >> 1;
    if (size >= 0 && size < SIZE_CLASSES) {
        const unsigned peers = __match_any_sync(__activemask(), column * SIZE_CLASSES + size);
        if (rank_in(peers) == 0) {
            atomicAdd(&counts.sizes[column][size], __popc(peers));
        }
    }
}

/* Returns the crossings that it counted, and takes them from the sample's `steps`. */
template <unsigned FEATURES>
__device__ __forceinline__ int count_segment(const tt_job &job, tt_segment segment, census &counts,
                                             int &steps)
{
    tt_counters unused = {};
    const int64_t base = tt_admit(&job, &segment, &unused, FEATURES);
    tt_cursor cursor;
    if (base < 0 || !tt_cursor_start(&cursor, FEATURES & TT_FOR_CURVED, &job.grid, &segment)) {
        return 0;
    }
    int visits = 0;
    double longest = 0;
    tt_crossing crossing;
    for (; steps > 0 && tt_cursor_next(&cursor, FEATURES & TT_FOR_CURVED, &job.grid, &crossing);
         steps--) {
        /* Samples take turns among the columns. */
        const int column = static_cast<int>((tt_thread_index() + steps) % job.layout.columns);
        const int64_t address = base + tt_voxel_address(&job.layout, crossing.index);
        count_line(counts, (address + column * job.layout.column_stride) >> LINE_BITS);
        longest = fmax(longest, crossing.length);
        visits++;
    }
    count_size(counts, 0, longest * segment.weight);
    for (int n = 0; n < job.responses.count; n++) {
        bool covered = true;
        tt_shared_log log = {};
        const double response = tt_response_at(&job.responses, n, &segment, &log, &covered);
        count_size(counts, 1 + n, longest * segment.weight * response);
    }
    return visits;
}

template <unsigned FEATURES, typename Source>
__global__ void take_census(const __grid_constant__ tt_job job,
                            const __grid_constant__ Source source, int samples, census *counts)
{
    uint32_t visits = 0;
    for (int64_t n = tt_thread_index(); n < samples; n += tt_thread_count()) {
        int steps = STEPS_PER_SAMPLE;
        source.sample(n, samples, [&](const tt_segment &segment) {
            visits += count_segment<FEATURES>(job, segment, *counts, steps);
            return --steps > 0;
        });
    }
    visits = warp_sum(visits);
    if (lane() == 0) {
        atomicAdd(&counts->visits, visits);
    }
}

/* Queues the planning of a cache of `slots` lines from a census. */
tt_status plan_hot_cache(const tt_call &call, survey *found, int slots, tt_error *error);

} // namespace tt

#endif
