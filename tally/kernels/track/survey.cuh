/* Finds hot spots from the data: traces a sample of the input, and maps the hot cache. */
#ifndef TT_TALLY_KERNELS_TRACK_SURVEY_CUH
#define TT_TALLY_KERNELS_TRACK_SURVEY_CUH

#include "mesh/cursor.h"
#include "tally/kernels/track/bin_numbers.cuh"
#include "tally/kernels/track/cache_map.cuh"
#include "tally/kernels/track/sources.cuh"

namespace tt
{

constexpr int CENSUS_BITS = 16;
constexpr int CENSUS_SIZE = 1 << CENSUS_BITS;
constexpr int LINE_NUMBER_BITS = 40;
constexpr int STEPS_PER_SAMPLE = 96;
/* Scores are classed by their power of two, from 2^-128. */
constexpr int SIZE_CLASSES = 256;
constexpr int LOWEST_SIZE_BIT = -128;
/* Ways of mapping lines to slots that are tried. */
constexpr int MULTIPLIERS = 32;
/* Visits are counted in this many equal bands of addresses. */
constexpr int BANDS = 1024;

struct band_visits {
    uint32_t by_half[2][BANDS]; /* of the sample */

    __device__ __forceinline__ void count(int64_t address, int64_t addresses)
    {
        atomicAdd(&by_half[blockIdx.x % 2][address * BANDS / addresses], 1);
    }
};

/* Lines that hash to one entry share its count, and each visit draws lots to name the entry. So a
 * hot line all but surely keeps its own, and counting waits for no answer from memory. */
struct census {
    uint32_t visits;
    uint32_t sizes[MOST_COLUMNS][SIZE_CLASSES];
    band_visits of_voxels, of_bins;
    uint32_t line_visits[CENSUS_SIZE];
    unsigned long long lot_and_line[CENSUS_SIZE];
    /* The visits to a slot's busiest line, above that line's entry. */
    uint32_t entry_in_slot[MULTIPLIERS][MOST_SLOTS];

    __device__ __forceinline__ uint64_t line_of(uint32_t entry) const
    {
        return lot_and_line[entry] & ((UINT64_C(1) << LINE_NUMBER_BITS) - 1);
    }

    __device__ __forceinline__ void count_line(uint64_t line, uint64_t visit)
    {
        constexpr uint64_t GOLDEN = UINT64_C(0x9E3779B97F4A7C15);
        const uint64_t entry = line * GOLDEN >> (64 - CENSUS_BITS);
        atomicAdd(&line_visits[entry], 1);
        atomicMax(&lot_and_line[entry],
                  visit * GOLDEN >> LINE_NUMBER_BITS << LINE_NUMBER_BITS | line);
    }

    __device__ __forceinline__ void count_bands(const tt_layout &layout, int64_t base,
                                                int64_t voxel_address)
    {
        const int64_t bricks = int64_t{layout.bricks[0]} * layout.bricks[1] * layout.bricks[2];
        of_voxels.count(voxel_address, (bricks << layout.brick_bits) * layout.voxel_stride);
        of_bins.count(base + voxel_address, layout.words);
    }

    __device__ __forceinline__ void count_size(int column, double score)
    {
        const int size = static_cast<int>(tt_bits_of(score) >> 52 & 0x7FF) - 1023 - LOWEST_SIZE_BIT;
        if (size >= 0 && size < SIZE_CLASSES) {
            const unsigned peers = __match_any_sync(__activemask(), column * SIZE_CLASSES + size);
            if (rank_in(peers) == 0) {
                atomicAdd(&sizes[column][size], __popc(peers));
            }
        }
    }
};

struct survey {
    census counts;
    cache_map map;
};

/* Returns the crossings that it counted, and takes them from the sample's `steps`. */
template <tt_mesh_family FAMILY>
__device__ __forceinline__ int count_segment(const tt_job &job, bin_numbers numbers,
                                             tt_segment segment, census &counts, int &steps)
{
    tt_counters unused = {};
    const int64_t base = tt_admit(&job, &segment, &unused, TT_FOR_ANY_SUMS);
    tt_cursor cursor;
    if (base < 0 || !tt_cursor_start(&cursor, FAMILY, &job.grid, &segment)) {
        return 0;
    }
    int visits = 0;
    double longest = 0;
    int64_t voxel_address = 0;
    tt_crossing crossing;
    for (; steps > 0 && tt_cursor_next(&cursor, FAMILY, &job.grid, &crossing); steps--) {
        voxel_address = FAMILY == TT_OF_TETRAHEDRA ? tt_cell_address(&job.layout, crossing.index[0])
                                                   : tt_voxel_address(&job.layout, crossing.index);
        counts.count_line(numbers.at<uint64_t>(base + voxel_address) >> LINE_BITS,
                          tt_thread_index() * STEPS_PER_SAMPLE + steps);
        longest = fmax(longest, crossing.length);
        visits++;
    }
    if (visits > 0) {
        counts.count_bands(job.layout, base, voxel_address);
    }
    tt_factor_memo memo = {};
    for (int column = 0; column < job.layout.columns; column++) {
        counts.count_size(column,
                          longest * tt_column_factor(&job.responses, &segment, column, &memo));
    }
    return visits;
}

template <tt_mesh_family FAMILY, typename Source>
__global__ void take_census(const __grid_constant__ tt_job job,
                            const __grid_constant__ Source source, bin_numbers numbers,
                            census *counts)
{
    uint32_t visits = 0;
    for (int64_t n = tt_thread_index(); n < SAMPLES; n += tt_thread_count()) {
        int steps = STEPS_PER_SAMPLE;
        source.sample(job, n, [&](const tt_segment &segment) {
            visits += count_segment<FAMILY>(job, numbers, segment, *counts, steps);
            return --steps > 0;
        });
    }
    visits = warp_sum(visits);
    if (lane() == 0) {
        atomicAdd(&counts->visits, visits);
    }
}

/* Queues the mapping of a cache of `slots` lines from a census. */
tt_status map_hot_cache(const tt_call &call, survey *found, int slots, tt_error *error);

} // namespace tt

#endif
