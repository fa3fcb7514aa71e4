#include "tally/kernels/track/survey.cuh"

#include "tally/kernels/track/bucket_grid.cuh"

namespace tt
{
namespace
{

constexpr int MAP_THREADS = 1024, CENSUS_PARTS = 4;
/* The cache pays if it takes this share of the visits, or if a line is contended. */
constexpr float LEAST_COVERED_SHARE = 0.3F;
/* Scores that fixed point leaves out queue in global memory, so it may lose only this share. */
constexpr float MOST_UNHELD_SHARE = 0.1F;
/* A sum that wraps around costs as much as this many scores that are left out. */
constexpr float WRAP_COST = 4;
/* A wrap of 2^64 quanta must be within the range of exact sums. */
constexpr int LARGEST_EXACT_QUANTUM = TT_SUM_LOWEST_BIT + TT_SUM_DIGITS * TT_DIGIT_BITS - 65;

/* The first keeps consecutive lines apart, which is best for a mesh that all but fits. */
__device__ uint32_t multiplier_of(unsigned choice, int slots)
{
    return choice == 0 ? UINT32_MAX / slots + 1 : (0x9E3779B9U * (2 * choice * choice - 1)) | 1;
}

/* How many segments' worth of scores are cached if the smallest that can be is of class `lowest`.
 * The classes are of longest crossings: half as many others are shorter by each octave. */
__device__ float held_from(const uint32_t *sizes, int lowest)
{
    float held = 0;
#pragma unroll
    for (int octave = 0; octave < CACHED_OCTAVES; octave++) {
        const int size = lowest + octave;
        const uint32_t segments = size >= 0 && size < SIZE_CLASSES ? sizes[size] : 0;
        const float too_small = exp2f(static_cast<float>(-octave - 1));
        const float wraps = exp2f(static_cast<float>(octave + FEWEST_CACHED_BITS - 65));
        held += static_cast<float>(segments) * (1 - too_small - WRAP_COST * wraps);
    }
    return held;
}

/* All lanes must call. Lane 0 gets the quantum, and sets `spread` if it holds too few scores. */
__device__ quantum quantum_for(const uint32_t *sizes, bool exact, bool &spread)
{
    using choice = cub::KeyValuePair<int, float>;
    choice best = {SIZE_CLASSES / 2, 0};
    uint32_t all = 0;
    for (int lowest = lane() - WARP; lowest < SIZE_CLASSES; lowest += WARP) {
        best = cub::ArgMax()(best, choice{lowest, held_from(sizes, lowest)});
        all += lowest >= 0 ? sizes[lowest] : 0;
    }
    cub::WarpReduce<choice>::TempStorage unused;
    best = cub::WarpReduce<choice>(unused).Reduce(best, cub::ArgMax());
    all = warp_sum(all);
    spread |= lane() == 0 && best.value < (1 - MOST_UNHELD_SHARE) * static_cast<float>(all);
    const int bit = LOWEST_SIZE_BIT + best.key - (FEWEST_CACHED_BITS - 1);
    return quantum::of_bit(exact ? min(bit, LARGEST_EXACT_QUANTUM) : bit);
}

/* All threads must call. */
__device__ void choose_quanta(survey &found, int columns, bool exact)
{
    bool spread = false;
    for (int column = warp_in_block(); column < columns; column += MAP_THREADS / WARP) {
        const quantum unit = quantum_for(found.counts.sizes[column], exact, spread);
        if (lane() == 0) {
            found.map.unit[column] = unit;
        }
    }
    spread = __syncthreads_or(spread);
    if (threadIdx.x == 0) {
        found.map.in_doubles = spread && !exact;
    }
}

/* Places one part of the census's lines. All threads must call. */
__device__ void try_multiplier(census &counts, unsigned choice, unsigned part, int slots)
{
    constexpr uint32_t MOST_VISITS = UINT32_MAX >> CENSUS_BITS;
    constexpr int EACH = CENSUS_SIZE / CENSUS_PARTS / MAP_THREADS;
    __shared__ uint32_t busiest[MOST_SLOTS];
    uint32_t word[EACH], slot[EACH];
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        const uint32_t entry = (part * EACH + n) * MAP_THREADS + threadIdx.x;
        word[n] = min(counts.line_visits[entry], MOST_VISITS) << CENSUS_BITS | entry;
        slot[n] = slot_of(counts.line_of(entry), multiplier_of(choice, slots), slots);
    }
    for (unsigned own = threadIdx.x; own < slots; own += MAP_THREADS) {
        busiest[own] = 0;
    }
    __syncthreads();
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        if (word[n] >= CENSUS_SIZE) {
            atomicMax(&busiest[slot[n]], word[n]);
        }
    }
    __syncthreads();
    for (unsigned own = threadIdx.x; own < slots; own += MAP_THREADS) {
        atomicMax(&counts.entry_in_slot[choice][own], busiest[own]);
    }
}

/* The share of the visits that the busiest bands get. One half of the sample picks them and the
 * other counts, or luck would pass for concentration. All threads must call. */
__device__ void find_share_of_busiest(const band_visits &counts, int bands, float &share)
{
    static_assert(BANDS == MAP_THREADS);
    __shared__ uint32_t visits[2]; /* to the rest, and to those */
    __syncthreads();
    if (threadIdx.x < 2) {
        visits[threadIdx.x] = 0;
    }
    const uint32_t rank = counts.by_half[0][threadIdx.x] * BANDS + threadIdx.x;
    uint32_t highest_left_out = 0;
    for (uint32_t bit = 1U << 31; bit > 0; bit /= 2) {
        highest_left_out |= __syncthreads_count(rank >= (highest_left_out | bit)) > bands ? bit : 0;
    }
    atomicAdd(&visits[rank > highest_left_out], counts.by_half[1][threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        share = static_cast<float>(visits[1]) / static_cast<float>(max(visits[0] + visits[1], 1U));
    }
}

struct map_request {
    int slots, columns, bands_in_l2;
    bool exact;
    bool keeps_unless_seen; /* segments that the device counts may have been too few to sample */

    __device__ bool is_void(const census &counts) const
    {
        return keeps_unless_seen && counts.visits == 0;
    }
};

/* Scoring waits for these, so each has a block of its own and all run at once. */
enum { QUANTA_TASK, VOXELS_TASK, BINS_TASK, FIRST_MULTIPLIER_TASK };
constexpr int TASKS = FIRST_MULTIPLIER_TASK + MULTIPLIERS * CENSUS_PARTS;

__global__ void __launch_bounds__(MAP_THREADS) read_census(survey *found, map_request request)
{
    census &counts = found->counts;
    for (unsigned task = blockIdx.x; task < TASKS && !request.is_void(counts); task += gridDim.x) {
        if (task == QUANTA_TASK) {
            choose_quanta(*found, request.columns, request.exact);
        } else if (task == VOXELS_TASK) {
            find_share_of_busiest(counts.of_voxels, request.bands_in_l2, found->map.voxel_share);
        } else if (task == BINS_TASK) {
            find_share_of_busiest(counts.of_bins, request.bands_in_l2, found->map.bin_share);
        } else {
            const unsigned trial = task - FIRST_MULTIPLIER_TASK;
            try_multiplier(counts, trial / CENSUS_PARTS, trial % CENSUS_PARTS, request.slots);
        }
    }
}

/* One block, with a warp for each multiplier. */
__global__ void __launch_bounds__(MAP_THREADS) write_map(survey *found, map_request request)
{
    static_assert(MULTIPLIERS == MAP_THREADS / WARP && MOST_SLOTS % WARP == 0);
    __shared__ uint32_t covered[MULTIPLIERS], busiest[MULTIPLIERS];
    const census &counts = found->counts;
    cache_map &map = found->map;
    if (request.is_void(counts)) {
        return;
    }
    if (lane() == 0) {
        busiest[warp_in_block()] = 0;
    }
    uint32_t sum = 0, most = 0;
#pragma unroll
    for (int first = 0; first < MOST_SLOTS; first += WARP) {
        const uint32_t visits =
            counts.entry_in_slot[warp_in_block()][first + lane()] >> CENSUS_BITS;
        sum += visits;
        most = max(most, visits);
    }
    sum = warp_sum(sum);
    __syncwarp();
    atomicMax(&busiest[warp_in_block()], most);
    if (lane() == 0) {
        covered[warp_in_block()] = sum;
    }
    __syncthreads();
    unsigned best = 0;
    uint32_t most_covered = 0;
#pragma unroll
    for (unsigned choice = 0; choice < MULTIPLIERS; choice++) {
        best = covered[choice] > most_covered ? choice : best;
        most_covered = max(most_covered, covered[choice]);
    }
    for (unsigned slot = threadIdx.x; slot < request.slots; slot += MAP_THREADS) {
        const uint32_t word = counts.entry_in_slot[best][slot];
        map.line_in_slot[slot] = word != 0 ? counts.line_of(word % CENSUS_SIZE) : NO_LINE;
    }
    if (threadIdx.x == 0) {
        const float visits = fmaxf(static_cast<float>(counts.visits), 1);
        const float by_chance = 8 + 3 * visits / CENSUS_SIZE;
        map.covered_share = static_cast<float>(most_covered) / visits;
        map.busiest_share = fmaxf(static_cast<float>(busiest[best]) - by_chance, 0) / visits;
        map.in_use =
            map.covered_share > LEAST_COVERED_SHARE || map.busiest_share > CONTENDED_LINE_SHARE;
        map.multiplier = multiplier_of(best, request.slots);
    }
}

} // namespace

tt_status map_hot_cache(const tt_call &call, survey *found, int slots, tt_error *error)
{
    int l2_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &l2_bytes, error));
    const double bytes = static_cast<double>(call.job.layout.words) * bytes_per_word(call.job);
    const map_request request = {slots, call.job.layout.columns,
                                 static_cast<int>(BANDS * fmin(l2_bytes / bytes, 1)),
                                 tt_is_exact(&call.job.sums), call.job.live.count != nullptr};
    TT_TRY(tt_launch(read_census, {int64_t{TASKS} * MAP_THREADS, MAP_THREADS}, call.stream, error,
                     found, request));
    return tt_launch(write_map, {MAP_THREADS, MAP_THREADS}, call.stream, error, found, request);
}

} // namespace tt
