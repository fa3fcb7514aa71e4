/* Counts the thresholds at or below a number, with two dependent loads in place of a bisection.
 *
 * The leading bits of a positive double are a rough logarithm, so they pick a bucket. A few steps
 * of bisection, most often one, then settle the thresholds inside it. Every number takes the same
 * steps, so a CPU mispredicts none and a warp stays together. */
#ifndef TT_TALLY_BINS_SEARCH_H
#define TT_TALLY_BINS_SEARCH_H

#include "core/numbers.h"
#include "tracktally.h"

/* Tables in one block. They refer to each other by offset, so a copy of it works anywhere. */
typedef struct tt_tables {
    const char *data;
    size_t bytes;
} tt_tables;

typedef struct tt_search {
    int64_t thresholds; /* the offset of rising doubles, and of NaNs to step into after them */
    int64_t buckets;    /* the offset of an int32_t for each bucket: the thresholds before it */
    int32_t low_key, high_key, shift;
    int32_t first_step; /* a power of two, above half the thresholds of the fullest bucket */
} tt_search;

TT_INLINE int32_t tt_search_key(double value)
{
    return (int32_t)(tt_bits_of(value) >> 32);
}

TT_INLINE int32_t tt_search_bucket(const tt_search *search, double value)
{
    int32_t key = tt_search_key(value);
    key = key > search->low_key ? key : search->low_key;
    key = key < search->high_key ? key : search->high_key;
    return (key - search->low_key) >> search->shift;
}

/* Stays within the tables for any value, NaN too. */
TT_INLINE int32_t tt_search_count(const tt_search *search, const tt_tables *tables, double value)
{
    const double *thresholds = (const double *)(tables->data + search->thresholds);
    const int32_t *buckets = (const int32_t *)(tables->data + search->buckets);
    int32_t count = buckets[tt_search_bucket(search, value)];
    for (int32_t step = search->first_step; step > 1; step >>= 1) {
        count += thresholds[count + step - 1] <= value ? step : 0;
    }
    return count + (thresholds[count] <= value);
}

TT_BEGIN_C
/* Appends a copy of a table, which may move the block, and gives its offset. */
tt_status tt_tables_add(tt_tables *tables, const void *table, size_t bytes, int64_t *offset,
                        tt_error *error);
void tt_tables_free(tt_tables *tables);

/* The threshold that a number reaches once it is above an edge or, if `inclusive`, on it. */
double tt_threshold_of(double edge, bool inclusive);
/* For one or more thresholds that do not fall. */
tt_status tt_search_create(tt_search *search, tt_tables *tables, const double *thresholds,
                           int32_t count, tt_error *error);
TT_END_C

#endif
