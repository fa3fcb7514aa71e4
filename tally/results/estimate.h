/* A bin's mean and deviation, from its accumulators. */
#ifndef TT_TALLY_RESULTS_ESTIMATE_H
#define TT_TALLY_RESULTS_ESTIMATE_H

#include "tally/batches/batches.h"

/* What estimates are made from. It stands until the tally next changes. */
typedef struct tt_estimator {
    tt_store_view view;
    tt_counts counts;
    bool with_deviation;
    bool bits_dropped; /* by some exact sum */
} tt_estimator;

typedef struct tt_estimate {
    double total, mean, deviation;
    bool underflowed; /* an exact sum has dropped bits that matter to these */
} tt_estimate;

/* For batches whose store is on the host. */
tt_status tt_estimator_of(tt_batches *batches, bool with_deviation, tt_estimator *estimator,
                          tt_error *error);
tt_estimate tt_estimate_at(const tt_estimator *estimator, int64_t place);
/* Whether the bits that that many scores dropped could matter to an exact sum. */
bool tt_losses_matter(double losses, double sum);
tt_status tt_refuse_underflow(tt_error *error);

#endif
