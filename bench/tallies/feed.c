#include "bench/tallies/feed.h"

#include "bench/trial.h"
#include "core/error.h"
#include "core/numbers.h"

#include <math.h>
#include <string.h>

tt_status feed_reset(void *context, tt_error *error)
{
    const case_feed *feed = context;
    TT_TRY(tt_tally_reset(feed->tally, error));
    return tt_tally_wait(feed->tally, error);
}

int64_t feed_batches(const case_feed *feed)
{
    const tally_case *which = feed->which;
    if (which->feed == ENDED_BATCHES) {
        return tt_max(2, (feed->segments.count + which->step / 2) / which->step);
    }
    if (which->feed == PLANNED_BATCHES) {
        int64_t batches = which->step;
        while (feed->histories % batches != 0) {
            batches--;
        }
        return batches;
    }
    return which->feed == HISTORY_BATCHES ? feed->histories : 0;
}

static tt_status score_as_planned(const case_feed *feed, int64_t first_batch, int64_t end_batch,
                                  tt_error *error)
{
    const int64_t batches = feed_batches(feed);
    const int64_t first = tt_batch_start(feed->histories, batches, first_batch);
    const int64_t end = tt_batch_start(feed->histories, batches, end_batch);
    const tt_segments *all = &feed->segments;
    const int64_t from = first > 0 ? first_segment_of(all, first) : 0;
    const int64_t to = end < feed->histories ? first_segment_of(all, end) : all->count;
    const tt_segments call = tt_segments_slice(all, from, to - from);
    TT_TRY(tt_tally_plan(feed->tally, feed->histories, batches, first, error));
    TT_TRY(tt_tally_score_histories(feed->tally, &call, error));
    return tt_tally_advance(feed->tally, end, error);
}

tt_status feed_score_batches(const case_feed *feed, int64_t first, int64_t end, tt_error *error)
{
    if (feed->which->feed != ENDED_BATCHES) {
        return score_as_planned(feed, first, end, error);
    }
    const int64_t count = feed->segments.count;
    const int64_t batches = feed_batches(feed);
    for (int64_t batch = first; batch < end; batch++) {
        const int64_t from = count * batch / batches;
        const tt_segments call =
            tt_segments_slice(&feed->segments, from, count * (batch + 1) / batches - from);
        TT_TRY(tt_tally_score(feed->tally, &call, error));
        TT_TRY(tt_tally_end_batch(feed->tally, feed->histories / batches, error));
    }
    return TT_OK;
}

tt_status feed_run(void *context, tt_error *error)
{
    const case_feed *feed = context;
    if (feed->which->time_bins > 0) {
        TT_TRY(tt_tally_score_extended(feed->tally, &feed->timed, error));
        return tt_tally_wait(feed->tally, error);
    }
    const int64_t batches = feed_batches(feed);
    TT_TRY(batches > 0 ? feed_score_batches(feed, 0, batches, error)
                       : score_in_calls(feed->tally, &feed->segments, feed->which->step, error));
    return tt_tally_wait(feed->tally, error);
}

double feed_scoring_seconds(void *context)
{
    const case_feed *feed = context;
    const tt_phase *phases = NULL;
    for (int n = tt_tally_phases(feed->tally, &phases) - 1; n >= 0; n--) {
        if (strcmp(phases[n].name, "score") == 0) {
            return phases[n].seconds;
        }
    }
    return NAN;
}
