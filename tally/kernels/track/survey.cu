#include "tally/kernels/track/survey.cuh"

namespace tt
{
namespace
{

/* The cache pays if it takes this share of the visits, or if one line gets so many that its
 * atomics would queue. */
constexpr float LEAST_COVERED_SHARE = 0.25F;
constexpr float CONTENDED_LINE_SHARE = 0.004F;
/* Scores that fixed point leaves out queue in global memory, so it must hold this share. */
constexpr float LEAST_FIXED_SHARE = 0.95F;
/* The most frequent classes of size go just under 2^55 quanta, so that sums seldom wrap. */
constexpr int USUAL_SCORE_BITS = 55;
constexpr int USUAL_CLASSES = (USUAL_SCORE_BITS - FEWEST_CACHED_BITS + 1) / 2;
/* A wrap of 2^64 quanta must be within the range of exact sums. */
constexpr int LARGEST_EXACT_QUANTUM = TT_SUM_LOWEST_BIT + TT_SUM_DIGITS * TT_DIGIT_BITS - 65;

/* The first keeps consecutive lines apart, which is best for a mesh that all but fits. */
__device__ uint32_t multiplier_of(unsigned choice, int slots)
{
    return choice == 0 ? UINT32_MAX / slots + 1 : (0x9E3779B9U * (2 * choice * choice - 1)) | 1;
}

/* Sets `spread` if too many of the scores lie outside the best window. */
__device__ int quantum_bit_for(const uint32_t *sizes, bool exact, bool &spread)
{
    uint32_t all = 0;
    uint32_t in_window = 0;
    uint32_t most = 0;
    int top = 0;
    for (int size = 0; size < SIZE_CLASSES; size++) {
        all += sizes[size];
        in_window += sizes[size] - (size >= USUAL_CLASSES ? sizes[size - USUAL_CLASSES] : 0);
        if (in_window >= most && sizes[size] > 0) {
            most = in_window;
            top = size;
        }
    }
    spread |= static_cast<float>(most) < LEAST_FIXED_SHARE * static_cast<float>(all);
    const int bit = LOWEST_SIZE_BIT + 2 * (top + 1) - USUAL_SCORE_BITS;
    return exact ? min(bit, LARGEST_EXACT_QUANTUM) : bit;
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
        const uint64_t line = found.counts.line_plus_one[entry] - 1;
        if (visits > 0) {
            atomicMax(&busiest[slot_of(line, multiplier, slots)], visits << CENSUS_BITS | entry);
        }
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

/* One block. */
__global__ void write_plan(survey *found, int slots, int columns, bool exact)
{
    const census &counts = found->counts;
    unsigned best = 0;
    for (unsigned choice = 1; choice < MULTIPLIERS; choice++) {
        best = counts.covered[choice] > counts.covered[best] ? choice : best;
    }
    const auto visits = static_cast<float>(counts.visits);
    bool pays = static_cast<float>(counts.covered[best]) > LEAST_COVERED_SHARE * visits;
    hot_plan &plan = found->plan;
    for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
        const uint32_t word = found->entry_in_slot[best][slot];
        plan.line_in_slot[slot] =
            word != 0 ? counts.line_plus_one[word % CENSUS_SIZE] - 1 : NO_LINE;
        pays |= static_cast<float>(word >> CENSUS_BITS) > CONTENDED_LINE_SHARE * visits;
    }
    bool spread = false;
    for (unsigned column = threadIdx.x; column < columns; column += blockDim.x) {
        plan.unit[column] = quantum::of_bit(quantum_bit_for(counts.sizes[column], exact, spread));
    }
    pays = __syncthreads_or(pays);
    spread = __syncthreads_or(spread);
    if (threadIdx.x == 0) {
        plan.in_use = pays;
        plan.in_doubles = spread && !exact;
        plan.multiplier = multiplier_of(best, slots);
    }
}

} // namespace

tt_status plan_hot_cache(const tt_call &call, survey *found, int slots, tt_error *error)
{
    constexpr int THREADS = 1024;
    TT_TRY(tt_launch(
        try_multipliers,
        {int64_t{MULTIPLIERS} * THREADS, THREADS, slots * static_cast<int>(sizeof(uint32_t))},
        call.stream, error, found, slots));
    return tt_launch(write_plan, {THREADS, THREADS}, call.stream, error, found, slots,
                     call.job.layout.columns, tt_is_exact(&call.job.sums));
}

} // namespace tt
