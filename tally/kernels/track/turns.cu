#include "tally/kernels/track/turns.cuh"

namespace tt
{
namespace
{

/* Beyond this share of L2, the segments that stream through it push the copies out. */
constexpr double MOST_CACHE_SHARE = 0.5;
/* The copies must be fetched and merged, for a gain of some percent. */
constexpr int64_t SEGMENTS_PER_WORD = 30;

__global__ void merge(tt_word *sums, tt_word *copies, int64_t words, const hot_plan *plan)
{
    if (has_hot_spots(plan)) {
        return;
    }
    for (int64_t address = tt_thread_index(); address < words; address += tt_thread_count()) {
        double sum = sums[address].real;
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            tt_word &copy = copies[turn * words + turned(address, turn)];
            sum += copy.real;
            copy.real = 0;
        }
        sums[address].real = sum;
    }
}

} // namespace

tt_status turning_pays(const tt_job &job, int64_t segments, bool *pays, tt_error *error)
{
    int cache_bytes = 0;
    TT_TRY(tt_device_limit(cudaDevAttrL2CacheSize, &cache_bytes, error));
    const tt_layout &layout = job.layout;
    const bool whole_bricks = layout.voxel_stride == 1 && layout.bits_of_axis[0] == 2 &&
                              layout.bits_of_axis[1] == 2 && layout.bits_of_axis[2] == 2;
    *pays = whole_bricks && !tt_is_exact(&job.sums) &&
            segments >= SEGMENTS_PER_WORD * layout.words &&
            static_cast<double>(TURNS * layout.words * sizeof(tt_word)) <=
                MOST_CACHE_SHARE * cache_bytes;
    return TT_OK;
}

tt_status merge_turns(const tt_call &call, tt_word *copies, const hot_plan *plan, tt_error *error)
{
    const int64_t words = call.job.layout.words;
    return tt_launch(merge, {words}, call.stream, error, call.job.sums.words, copies, words, plan);
}

} // namespace tt
