/* The second stage: the tables that say which bin a segment's crossings go to. */
#ifndef TT_TALLY_BINS_BINS_H
#define TT_TALLY_BINS_BINS_H

#include "core/memory.h"
#include "mesh/grid.h"
#include "tally/bins/filters.h"
#include "tally/bins/layout.h"
#include "tally/bins/responses.h"
#include "tally/bins/sieve.h"

typedef struct tt_bins {
    tt_grid grid;
    tt_layout layout;
    tt_filters filters;
    tt_responses responses;
    tt_sieve sieve;
} tt_bins;

/* The options must outlive the bins. Free them whether or not this succeeds. */
tt_status tt_bins_create(tt_bins *bins, const tt_tally_options *options,
                         const tt_tally_details *details, tt_tuning tuning, tt_error *error);
void tt_bins_free(tt_bins *bins);
/* Copies the tables into a device block, and gives bins that point to them there. */
tt_status tt_bins_upload(const tt_bins *bins, tt_bins *uploaded, tt_block *tables, void *stream,
                         tt_error *error);

#endif
