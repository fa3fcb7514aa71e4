/* A tally: one part for each stage that segments pass through.
 *
 *     source/ -> bins/ -> kernels/ -> batches/ -> results/
 *
 * batches/ folds the accumulators (accumulators/) that a store (store/) holds. The files beside
 * this one are the public calls and what joins the stages; only they and results/ see the whole. */
#ifndef TT_TALLY_TALLY_H
#define TT_TALLY_TALLY_H

#include "core/error.h"
#include "tally/batches/batches.h"
#include "tally/batches/histories.h"
#include "tally/batches/plan.h"
#include "tally/choose.h"
#include "tally/kernels/workspace.h"
#include "tally/results/scored.h"

struct tt_tally {
    tt_tally_options options;
    tt_tally_details details;
    tt_tuning tuning;
    tt_intake intake;
    tt_bins bins;
    tt_choice choice;
    tt_workspaces workspaces;
    tt_batches batches;
    tt_plan plan;
    tt_histories histories;
    tt_scored_bins scored;
    tt_profile profile;
    bool has_collector;
    uint64_t collecting; /* atomic: that collector has been fed since its last flush */
};

/* For public calls: a collector's segments and threads may still be on their way to the sums. */
static inline tt_status tt_require_flushed(const tt_tally *tally, tt_error *error)
{
    return tt_atomic_load(&tally->collecting) == 0
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "the tally's collector has been fed; call tt_collector_flush first");
}

#endif
