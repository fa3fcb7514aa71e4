#include "bench/tallies/feed.h"

#include "core/error.h"
#include "core/numbers.h"

tt_status feed_reset(void *context, tt_error *error)
{
    const case_feed *feed = context;
    TT_TRY(tt_tally_reset(feed->tally, error));
    return tt_tally_wait(feed->tally, error);
}

static tt_status score_in_calls(const case_feed *feed, int64_t step, tt_error *error)
{
    for (int64_t first = 0; first < feed->segments.count; first += step) {
        const tt_segments call =
            tt_segments_slice(&feed->segments, first, tt_min(step, feed->segments.count - first));
        TT_TRY(tt_tally_score(feed->tally, &call, error));
    }
    return TT_OK;
}

static tt_status score_in_batches(const case_feed *feed, tt_error *error)
{
    const int64_t count = feed->segments.count;
    const int64_t batches = tt_max(2, (count + feed->which->step / 2) / feed->which->step);
    for (int64_t batch = 0; batch < batches; batch++) {
        const int64_t first = count * batch / batches;
        const tt_segments call =
            tt_segments_slice(&feed->segments, first, count * (batch + 1) / batches - first);
        TT_TRY(tt_tally_score(feed->tally, &call, error));
        TT_TRY(tt_tally_end_batch(feed->tally, feed->histories / batches, error));
    }
    return TT_OK;
}

static tt_status score_by_history(const case_feed *feed, tt_error *error)
{
    TT_TRY(tt_tally_plan(feed->tally, feed->histories, feed->histories, 0, error));
    TT_TRY(tt_tally_score_histories(feed->tally, &feed->segments, error));
    return tt_tally_advance(feed->tally, feed->histories, error);
}

tt_status feed_run(void *context, tt_error *error)
{
    const case_feed *feed = context;
    switch (feed->which->feed) {
    case ONE_CALL:
        TT_TRY(tt_tally_score(feed->tally, &feed->segments, error));
        break;
    case EVENT_CALLS:
        TT_TRY(score_in_calls(feed, feed->which->step, error));
        break;
    case ENDED_BATCHES:
        TT_TRY(score_in_batches(feed, error));
        break;
    case HISTORY_BATCHES:
        TT_TRY(score_by_history(feed, error));
        break;
    }
    return tt_tally_wait(feed->tally, error);
}

tt_status feed_finish(const case_feed *feed, tt_error *error)
{
    const bool open = feed->which->feed == ONE_CALL || feed->which->feed == EVENT_CALLS;
    return open ? tt_tally_end_batch(feed->tally, feed->histories, error) : TT_OK;
}
