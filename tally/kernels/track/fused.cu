/* cuda-fused: the tuned per-track kernels, fed by walkers in their own registers. */
#include "tally/kernels/track/launch.cuh"

tt_status tt_walk_fused(const tt_call *call, const tt_walk_model *model, int64_t first_history,
                        int64_t count, tt_error *error)
{
    const tt::walked_source<true> any_walk = {*model, first_history, {}};
    const tt::walked_source<false> one_medium = {*model, first_history, {}};
    const unsigned features = tt_features_of(&call->job);
    const bool is_simple = features == 0 && !model->has_regions;
    /* Without a table even a simple walk runs as any other, but the list then bounds the threads.
     */
    static_assert(tt::LIST_THREADS<tt::mesh_cursor<tt::cartesian_rules, uint64_t>> <=
                  decltype(any_walk)::MOST_THREADS);
    const int most_threads =
        is_simple ? decltype(one_medium)::MOST_THREADS : decltype(any_walk)::MOST_THREADS;
    tt::track_launch launch = {*call};
    TT_TRY(launch.prepare(tt::EXACT, most_threads, error));
    TT_TRY(launch.find_hot_spots(any_walk, count, error));
    if (is_simple && launch.block.carried) {
        return launch.run_carried<tt::PLAIN>(one_medium, count, error);
    }
    if (!launch.block.carried) {
        return launch.run_any(any_walk, count, error);
    }
    return features & TT_FOR_EXACT ? launch.run_carried<tt::EXACT>(any_walk, count, error)
                                   : launch.run_carried<tt::FILTERED>(any_walk, count, error);
}
