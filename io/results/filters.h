/* The filters of a result: energy groups, material bins and time bins. */
#ifndef TT_IO_RESULTS_FILTERS_H
#define TT_IO_RESULTS_FILTERS_H

#include "io/results/binning.h"

typedef struct tt_filter_names {
    const char *axis, *unit;
    const char *plural;
    const char *index, *bounds[2]; /* CSV columns. A material is its own upper bound: NULL */
} tt_filter_names;

/* For an axis from TT_GROUP on. */
const tt_filter_names *tt_filter_names_of(int axis);
/* Splits the group that the library counts, in index[TT_GROUP], into a bin of each filter. */
void tt_split_group(const tt_binning *binning, int64_t index[TT_INDICES]);
/* The edges of a bin, or its material twice. NaN if the result has no such filter. */
void tt_filter_bounds(const tt_binning *binning, int axis, int64_t bin, double bounds[2]);
/* Whether this result's filters have such a column, in any letter case. */
bool tt_is_filter_column(const tt_binning *binning, const char *name);
/* Whether the bins of all filters, and those times the voxels, are within the limits. */
bool tt_filters_fit(const tt_tally_options *options, const tt_tally_details *details);
/* Like tt_options_difference. */
const char *tt_filters_difference(const tt_tally_details *a, const tt_tally_details *b);

static inline bool tt_has_further_filters(const tt_tally_details *details)
{
    return details->time_bins > 0 || details->material_bins > 0;
}

#endif
