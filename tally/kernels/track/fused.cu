/* cuda-fused: the tuned per-track kernels, fed by walkers in their own registers. */
#include "tally/kernels/track/launch.cuh"

tt_status tt_walk_fused(const tt_call *call, const tt_walk_model *model, int64_t first_history,
                        int64_t count, tt_error *error)
{
    tt::track_launch launch = {*call};
    TT_TRY(launch.prepare(tt::EXACT, error));
    const tt::walked_source<true> any_walk = {*model, first_history, {}};
    TT_TRY(launch.find_hot_spots(any_walk, count, error));
    const unsigned features = tt_features_of(&call->job);
    if (!launch.block.carried) {
        return launch.run_any(any_walk, count, error);
    }
    if (features == 0 && !model->has_regions) {
        const tt::walked_source<false> one_medium = {*model, first_history, {}};
        return launch.run_carried<tt::PLAIN>(one_medium, count, error);
    }
    return features & TT_FOR_EXACT ? launch.run_carried<tt::EXACT>(any_walk, count, error)
                                   : launch.run_carried<tt::FILTERED>(any_walk, count, error);
}
