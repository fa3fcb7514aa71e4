#include "tally/bins/filters.h"

#include "core/error.h"

#include <stdlib.h>

tt_status tt_check_edges(const char *name, const double *edges, int32_t bins, tt_error *error)
{
    for (int32_t n = 0; n <= bins; n++) {
        if (!tt_is_finite(edges[n])) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s edge %d is %g; edges must be finite", name,
                           n + 1, edges[n]);
        }
        if (n > 0 && !(edges[n] > edges[n - 1])) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s edge %d (%g) is not above the one before it (%g); list the "
                           "edges in rising order",
                           name, n + 1, edges[n], edges[n - 1]);
        }
    }
    return TT_OK;
}

/* The first edge belongs to the first bin under both rules. */
static tt_status add_filter(tt_filters *filters, tt_filter_kind kind, const char *name,
                            const double *edges, int32_t bins, tt_edge_rule rule, tt_error *error)
{
    if (bins < 1) {
        return TT_OK;
    }
    TT_TRY(tt_check_edges(name, edges, bins, error));
    double *thresholds = calloc((size_t)bins + 1, sizeof *thresholds);
    if (thresholds == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int32_t n = 0; n <= bins; n++) {
        thresholds[n] = tt_threshold_of(edges[n], n == 0 || rule == TT_EDGE_UPPER);
    }
    filters->count++;
    filters->bins *= bins;
    filters->filter[kind].bins = bins;
    const tt_status status = tt_search_create(&filters->filter[kind].edges, &filters->tables,
                                              thresholds, bins + 1, error);
    free(thresholds);
    return status;
}

tt_status tt_filters_create(tt_filters *filters, const tt_tally_options *options, tt_error *error)
{
    *filters = (tt_filters){.bins = 1};
    return add_filter(filters, TT_FILTER_ENERGY, "energy", options->energy_edges, options->groups,
                      options->edge_rule, error);
}

tt_status tt_filters_add_outer(tt_filters *filters, int64_t bins, tt_error *error)
{
    if (bins * filters->bins > TT_MAX_FILTER_BINS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "too many bins: time bins times material bins times groups is %.3g and the "
                       "limit is %d; use fewer",
                       (double)(bins * filters->bins), TT_MAX_FILTER_BINS);
    }
    filters->count++;
    filters->bins *= (int32_t)bins;
    return TT_OK;
}
