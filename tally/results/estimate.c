#include "tally/results/estimate.h"

#include "core/error.h"

tt_status tt_estimator_of(tt_batches *batches, bool with_deviation, tt_estimator *estimator,
                          tt_error *error)
{
    with_deviation = with_deviation && batches->counts.batches > 1;
    if (with_deviation) {
        TT_TRY(tt_complete_squares(batches, error));
    }
    tt_range range = TT_IN_RANGE;
    if (batches->store.pool.memory == TT_HOST) {
        TT_TRY(tt_store_range(&batches->store, &range, error));
    }
    *estimator = (tt_estimator){tt_store_view_of(&batches->store), batches->counts, with_deviation,
                                range == TT_BITS_DROPPED};
    return TT_OK;
}

tt_status tt_refuse_underflow(tt_error *error)
{
    return TT_FAIL(error, TT_BAD_INPUT,
                   "a bin's scores are below the range of exact sums (about 1e-55); scale the "
                   "weights or the response up, or do without exact sums");
}
