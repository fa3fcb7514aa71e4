/* Dealing the caller's segments out to the planned batches. */
#include "core/arrays.h"
#include "core/error.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"
#include "tally/source/runs.h"

enum { MOST_HELD_SEGMENTS = 1 << 18 };

static tt_status add_to_open_batch(tt_tally *tally, const tt_arrays *segments, tt_error *error)
{
    tt_array_buffer *held = &tally->plan.held;
    const int64_t count = held->count + segments->count;
    const unsigned fields = tt_optional_arrays(segments);
    if (tally->batches.store.pool.written[TT_OPEN_SUM] || count > MOST_HELD_SEGMENTS ||
        !tt_batch_is_small(&tally->batches, &tally->plan, (double)count) ||
        (held->count > 0 && held->fields != fields)) {
        TT_TRY(tt_release_held(tally, error));
        return tt_score_checked(tally, *segments, 0, error);
    }
    tt_array_buffer_set_fields(held, fields);
    return tt_array_buffer_append(held, segments, error);
}

/* Scores a pass of small batches from `first`, or else one batch's segments, and moves past them.
 */
static tt_status score_run(tt_tally *tally, tt_run_finder finder, const tt_arrays *segments,
                           int64_t *first, tt_error *error)
{
    tt_plan *plan = &tally->plan;
    const tt_run_query query = {plan->map, *segments, *first, (int64_t)plan->pass_segments,
                                tt_most_copies(&tally->batches)};
    tt_run run;
    TT_TRY(tt_find_run(finder, &query, &run, error));
    TT_TRY(tt_end_batches_before(tally, run.batch, error));
    /* The first batch stands for the rest: a pass is short, whatever their sizes. */
    const bool small = tt_open_batch_is_blank(tally) && run.end < segments->count &&
                       tt_batch_is_small(&tally->batches, plan, (double)(run.end - *first));
    const tt_arrays slice =
        tt_arrays_slice(segments, *first, (small ? run.pass_end : run.end) - *first);
    *first += slice.count;
    if (!small || !tt_diagnoses_small_batches(tally)) {
        TT_TRY(tt_diagnose_segments(tally, &slice, run.end < segments->count, error));
    }
    if (!small) {
        return add_to_open_batch(tally, &slice, error);
    }
    TT_TRY(tt_score_checked(tally, slice, run.batch_after_pass - run.batch, error));
    tt_pass_to(plan, run.batch_after_pass, &tally->batches.counts);
    tt_close_diagnosis(tally);
    return TT_OK;
}

tt_status tt_tally_score_histories_extended(tt_tally *tally, const tt_extended_segments *segments,
                                            tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(segments, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_require_plan(&tally->plan, error));
    tt_arrays all;
    TT_TRY(tt_select_fields(&tally->intake, segments, &all, error));
    all.history = segments->segments.history;
    if (all.count > 0 && all.history == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "planned batches need segments with histories");
    }
    TT_TRY(tt_require_readable(&tally->choice, &all, error));
    const tt_run_finder finder = {&tally->intake.run_answer, tally->options.stream, false};
    const tt_batch_map *map = &tally->plan.map;
    tt_profile_start(&tally->profile);
    TT_TRY(tally->details.diagnose
               ? tt_check_histories(tally, &all, tt_map_start(map, map->first_batch),
                                    map->histories, error)
               : tt_check_runs(finder, map, &all, error));
    TT_TRY(tt_profile_lap(&tally->profile, "check", error));
    for (int64_t first = 0; first < all.count;) {
        TT_TRY(score_run(tally, finder, &all, &first, error));
    }
    return TT_OK;
}

tt_status tt_tally_score_histories(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(segments, error);
    const tt_extended_segments extended = {.size = sizeof extended, .segments = *segments};
    return tt_tally_score_histories_extended(tally, &extended, error);
}
