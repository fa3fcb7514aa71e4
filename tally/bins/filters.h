/* Filters put a segment in one bin each, or in none, and their bins multiply.
 *
 * A new one is a kind, a case of tt_filtered_value and a call in tt_filters_create. Kernels see
 * only the product. The outer bin of sieve.h is its slowest factor. */
#ifndef TT_TALLY_BINS_FILTERS_H
#define TT_TALLY_BINS_FILTERS_H

#include "core/segment.h"
#include "tally/bins/search.h"

/* The first kind's bin varies fastest. */
typedef enum tt_filter_kind { TT_FILTER_ENERGY, TT_FILTER_KINDS } tt_filter_kind;

typedef struct tt_filter {
    int32_t bins; /* 0: the tally has no such filter */
    tt_search edges;
} tt_filter;

typedef struct tt_filters {
    int32_t count; /* of those that the tally has */
    int32_t bins;  /* their product */
    tt_filter filter[TT_FILTER_KINDS];
    tt_tables tables;
} tt_filters;

TT_INLINE double tt_filtered_value(const tt_segment *segment, int kind)
{
    return kind == TT_FILTER_ENERGY ? segment->energy : 0;
}

/* From 0 to `bins` - 1, or -1 if a filter leaves the segment out. It need not be valid. */
TT_INLINE int32_t tt_filter_bin(const tt_filters *filters, const tt_segment *segment)
{
    int32_t product = segment->outer_bin;
    TT_UNROLL
    for (int kind = TT_FILTER_KINDS - 1; kind >= 0; kind--) {
        const tt_filter *filter = &filters->filter[kind];
        if (filter->bins == 0) {
            continue;
        }
        const double value = tt_filtered_value(segment, kind);
        const int32_t bin = tt_search_count(&filter->edges, &filters->tables, value) - 1;
        if ((uint32_t)bin >= (uint32_t)filter->bins) {
            return -1;
        }
        product = product * filter->bins + bin;
    }
    return product;
}

TT_BEGIN_C
/* Checks the options' filters. Free the tables whether or not this succeeds. */
tt_status tt_filters_create(tt_filters *filters, const tt_tally_options *options, tt_error *error);
/* Makes room for the outer bins that segments will carry. */
tt_status tt_filters_add_outer(tt_filters *filters, int64_t bins, tt_error *error);
tt_status tt_check_edges(const char *name, const double *edges, int32_t bins, tt_error *error);
TT_END_C

#endif
