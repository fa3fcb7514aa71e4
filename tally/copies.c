#include "tally/copies.h"

#include "core/error.h"
#include "tally/deliver.h"

/* Tries again, as if for the first time, until the copies have had room for all scores. */
tt_status tt_score_copies(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                          const tt_batch_map *map, tt_small_pass *pass, tt_error *error)
{
    tt_batches *batches = &tally->batches;
    TT_TRY(tt_finish_deliveries(tally, error));
    const tt_counts before = batches->counts;
    const tt_filter_counts outside = batches->outside;
    for (bool repeat = true; repeat;) {
        batches->counts = before;
        batches->outside = outside;
        TT_TRY(tt_ready_copies(batches, pass, error));
        TT_TRY(tt_deliver(tally, kernel, feed, map, error));
        TT_TRY(tt_finish_deliveries(tally, error));
        pass->segments = (double)tt_max(batches->counts.segments - before.segments, 1);
        const double crossings = (double)(batches->counts.crossings - before.crossings);
        TT_TRY(tt_settle_copies(batches, pass, crossings * tally->bins.layout.columns, &repeat,
                                error));
        tally->workspaces.paths |= TT_SMALL_BATCHES | (repeat ? TT_REPEATED_PASS : 0);
    }
    return TT_OK;
}
