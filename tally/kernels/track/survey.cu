#include "tally/kernels/track/survey.cuh"

#include "tally/kernels/track/bucket_grid.cuh"

namespace tt
{
namespace
{

constexpr int MAP_THREADS = 1024;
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
    for (int octave = max(-lowest, 0); octave < min(CACHED_OCTAVES, SIZE_CLASSES - lowest);
         octave++) {
        const float too_small = exp2f(static_cast<float>(-octave - 1));
        const float wraps = exp2f(static_cast<float>(octave + FEWEST_CACHED_BITS - 65));
        held += static_cast<float>(sizes[lowest + octave]) * (1 - too_small - WRAP_COST * wraps);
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

/* A slot's word has the visits to its busiest line above that line's entry in the census. */
constexpr uint32_t MOST_VISITS = UINT32_MAX >> CENSUS_BITS;

__device__ void try_multiplier(survey &found, unsigned choice, int slots, uint32_t *busiest)
{
    for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
        busiest[slot] = 0;
    }
    __syncthreads();
    const uint32_t multiplier = multiplier_of(choice, slots);
#pragma unroll 8
    for (uint32_t entry = threadIdx.x; entry < CENSUS_SIZE; entry += blockDim.x) {
        const uint32_t visits = min(found.counts.line_visits[entry], MOST_VISITS);
        const uint64_t line = found.counts.line_of(entry);
        /* A branch would put off the loading of each line. Empty entries go to different slots. */
        atomicMax(&busiest[slot_of(line + (visits > 0 ? 0 : entry), multiplier, slots)],
                  visits > 0 ? visits << CENSUS_BITS | entry : 0);
    }
    __syncthreads();
    uint32_t covered = 0;
    for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
        found.entry_in_slot[choice][slot] = busiest[slot];
        covered += busiest[slot] >> CENSUS_BITS;
    }
    covered = warp_sum(covered);
    if (lane() == 0) {
        atomicAdd(&found.counts.covered[choice], covered);
    }
    __syncthreads();
}

__global__ void try_multipliers(survey *found, int slots)
{
    extern __shared__ uint32_t busiest[];
    for (unsigned choice = blockIdx.x; choice < MULTIPLIERS; choice += gridDim.x) {
        try_multiplier(*found, choice, slots, busiest);
    }
}

/* The share of the visits that the busiest bands get. One half of the sample picks them and the
 * other counts, or luck would pass for concentration. All threads must call; thread 0 gets it. */
__device__ float share_of_busiest(const band_visits &counts, int bands)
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
    return static_cast<float>(visits[1]) / static_cast<float>(max(visits[0] + visits[1], 1U));
}

/* One block. Segments that the device counts may have been too few to sample. */
__global__ void write_map(survey *found, int slots, int columns, bool exact, int bands_in_l2,
                          bool keeps_unless_seen)
{
    __shared__ uint32_t busiest;
    const census &counts = found->counts;
    cache_map &map = found->map;
    if (counts.visits == 0 && keeps_unless_seen) {
        return;
    }
    busiest = 0;
    __syncthreads();
    unsigned best = 0;
    for (unsigned choice = 1; choice < MULTIPLIERS; choice++) {
        best = counts.covered[choice] > counts.covered[best] ? choice : best;
    }
    for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
        const uint32_t word = found->entry_in_slot[best][slot];
        map.line_in_slot[slot] = word != 0 ? counts.line_of(word % CENSUS_SIZE) : NO_LINE;
        atomicMax(&busiest, word >> CENSUS_BITS);
    }
    bool spread = false;
    for (int column = warp_in_block(); column < columns; column += MAP_THREADS / WARP) {
        const quantum unit = quantum_for(counts.sizes[column], exact, spread);
        if (lane() == 0) {
            map.unit[column] = unit;
        }
    }
    spread = __syncthreads_or(spread);
    const float voxel_share = share_of_busiest(counts.of_voxels, bands_in_l2);
    const float bin_share = share_of_busiest(counts.of_bins, bands_in_l2);
    if (threadIdx.x == 0) {
        map.voxel_share = voxel_share;
        map.bin_share = bin_share;
        const float visits = fmaxf(static_cast<float>(counts.visits), 1);
        const float by_chance = 8 + 3 * visits / CENSUS_SIZE;
        map.covered_share = static_cast<float>(counts.covered[best]) / visits;
        map.busiest_share = fmaxf(static_cast<float>(busiest) - by_chance, 0) / visits;
        map.in_use =
            map.covered_share > LEAST_COVERED_SHARE || map.busiest_share > CONTENDED_LINE_SHARE;
        map.in_doubles = spread && !exact;
        map.multiplier = multiplier_of(best, slots);
    }
}

} // namespace

tt_status map_hot_cache(const tt_call &call, survey *found, int slots, tt_error *error)
{
    TT_TRY(tt_launch(try_multipliers,
                     {int64_t{MULTIPLIERS} * MAP_THREADS, MAP_THREADS,
                      slots * static_cast<int>(sizeof(uint32_t))},
                     call.stream, error, found, slots));
    int l2_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &l2_bytes, error));
    const double bytes = static_cast<double>(call.job.layout.words) * bytes_per_word(call.job);
    return tt_launch(write_map, {MAP_THREADS, MAP_THREADS}, call.stream, error, found, slots,
                     call.job.layout.columns, tt_is_exact(&call.job.sums),
                     static_cast<int>(BANDS * fmin(l2_bytes / bytes, 1)),
                     call.job.live.count != nullptr);
}

} // namespace tt
