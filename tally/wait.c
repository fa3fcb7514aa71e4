/* Waiting for queued work, and reporting what went wrong in it. */
#include "core/error.h"
#include "tally/deliver.h"

#include <inttypes.h>

tt_status tt_tally_wait(tt_tally *tally, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    const int64_t label = tally->workspaces.bad_label;
    tally->workspaces.bad_label = -1;
    tally->workspaces.device_calls = 0;
    if (tally->workspaces.lost > 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "segments were lost on the device: a kernel appended more than its room or "
                       "after a later call on the tally, or a count was negative or above its "
                       "slots' capacity. Mend that, and call tt_tally_reset");
    }
    if (label < 0) {
        return tt_check_range(&tally->batches, error);
    }
    if (label >= TT_MOVED_LABEL) { /* a caller's compiler rounded tt_append's check another way */
        return TT_FAIL(error, TT_BAD_INPUT,
                       "an appended segment was skipped: its direction must be a unit vector");
    }
    const int64_t index = label & ((INT64_C(1) << TT_INDEX_BITS) - 1);
    tt_describe_error(
        error, TT_BAD_INPUT,
        "segment %" PRId64 " of device call %" PRId64
        " since the last wait was skipped, as was any later bad one: values must be finite, the "
        "length%s not negative and the direction a unit vector; in slots, a path must also reach "
        "its end, a group exist and a whole number fit 32 bits",
        index, (label >> TT_INDEX_BITS) + 1, tally->details.time_bins > 0 ? " and duration" : "");
    if (error != NULL) {
        error->segment = index;
    }
    return TT_BAD_INPUT;
}

tt_status tt_tally_fetch(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_tally_wait(tally, error));
    if (tally->batches.store.pool.memory == TT_HOST) {
        return TT_OK;
    }
    tt_profile_start(&tally->profile);
    TT_TRY(tt_store_move(&tally->batches.store, TT_HOST, error));
    return tt_profile_lap(&tally->profile, "copy from the GPU", error);
}

unsigned tt_tally_paths(tt_tally *tally)
{
    return tt_finish_deliveries(tally, NULL) == TT_OK ? tally->workspaces.paths : 0;
}
