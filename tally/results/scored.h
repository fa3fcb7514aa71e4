/* Listing the bins that hold a score. */
#ifndef TT_TALLY_RESULTS_SCORED_H
#define TT_TALLY_RESULTS_SCORED_H

#include "tally/batches/batches.h"
#include "tally/bins/layout.h"

/* The rising list of a sparse store's scored bins, kept until a sum changes. */
typedef struct tt_scored_bins {
    tt_part part;
    int64_t revision, count;
    tt_block bins;
} tt_scored_bins;

/* As tt_tally_scored_bins, for either part of a store that is on the host. */
tt_status tt_list_scored(tt_scored_bins *list, const tt_batches *batches, const tt_layout *layout,
                         tt_part part, int64_t first_bin, int64_t capacity, int64_t *bins,
                         int64_t *count, tt_error *error);

#endif
