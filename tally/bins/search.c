#include "tally/bins/search.h"

#include "core/error.h"
#include "core/invariant.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    TABLE_ALIGNMENT = 16,
    BUCKETS_PER_THRESHOLD = 8,
    CACHED_BUCKETS = 1 << 14 /* beyond these, a step costs less than a larger table */
};

/* The block doubles, so that many small tables take linear time. */
static size_t capacity_for(size_t bytes)
{
    size_t capacity = TABLE_ALIGNMENT;
    while (capacity < bytes) {
        capacity *= 2;
    }
    return capacity;
}

/* Appends zeros. NULL if memory runs out. */
static void *extend(tt_tables *tables, size_t bytes, int64_t *offset)
{
    const size_t added = (size_t)tt_divide_up((int64_t)bytes, TABLE_ALIGNMENT) * TABLE_ALIGNMENT;
    const size_t capacity = capacity_for(tables->bytes + added);
    char *data = (char *)tables->data;
    if (data == NULL || capacity > capacity_for(tables->bytes)) {
        data = realloc(data, capacity);
    }
    if (data == NULL) {
        return NULL;
    }
    *offset = (int64_t)tables->bytes;
    *tables = (tt_tables){data, tables->bytes + added};
    return memset(data + *offset, 0, added);
}

tt_status tt_tables_add(tt_tables *tables, const void *table, size_t bytes, int64_t *offset,
                        tt_error *error)
{
    void *place = extend(tables, bytes, offset);
    if (place == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    memcpy(place, table, bytes);
    return TT_OK;
}

void tt_tables_free(tt_tables *tables)
{
    free((void *)tables->data);
    *tables = (tt_tables){0};
}

double tt_threshold_of(double edge, bool inclusive)
{
    return inclusive ? edge : nextafter(edge, HUGE_VAL);
}

static int32_t bucket_count(const tt_search *search)
{
    return ((search->high_key - search->low_key) >> search->shift) + 1;
}

static int32_t fullest_bucket(const tt_search *search, const double *thresholds, int32_t count)
{
    int32_t most = 1;
    for (int32_t n = 1, first = 0; n < count; n++) {
        if (tt_search_bucket(search, thresholds[n]) !=
            tt_search_bucket(search, thresholds[first])) {
            first = n;
        }
        most = (int32_t)tt_max(most, n - first + 1);
    }
    return most;
}

/* The widest buckets that hold one threshold each, or else the narrowest that are worth their
 * memory. The first is for numbers up to 0, which have no logarithm. */
static tt_search shape_buckets(const double *thresholds, int32_t count)
{
    int32_t positive = 0;
    while (positive < count - 1 && thresholds[positive] < DBL_MIN) {
        positive++;
    }
    const int64_t most_buckets =
        tt_max(count, tt_min((int64_t)BUCKETS_PER_THRESHOLD * count, CACHED_BUCKETS));
    const int32_t least_key = (int32_t)tt_max(tt_search_key(thresholds[positive]), 0);
    tt_search search = {.high_key = (int32_t)tt_max(tt_search_key(thresholds[count - 1]), 0),
                        .shift = 31};
    int32_t fullest = count;
    while (fullest > 1 && search.shift > 0) {
        tt_search finer = search;
        finer.shift--;
        finer.low_key = (int32_t)tt_max(least_key - (1 << finer.shift), 0);
        if (bucket_count(&finer) > most_buckets) {
            break;
        }
        search = finer;
        fullest = fullest_bucket(&search, thresholds, count);
    }
    search.first_step = 1;
    while (2 * search.first_step <= fullest) {
        search.first_step *= 2;
    }
    return search;
}

tt_status tt_search_create(tt_search *search, tt_tables *tables, const double *thresholds,
                           int32_t count, tt_error *error)
{
    TT_ASSERT(count > 0);
    *search = shape_buckets(thresholds, count);
    const int32_t padded = count + search->first_step;
    double *copy = extend(tables, (size_t)padded * sizeof *copy, &search->thresholds);
    if (copy == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int32_t n = 0; n < padded; n++) {
        copy[n] = n < count ? thresholds[n] : (double)NAN;
    }
    int32_t *buckets =
        extend(tables, (size_t)bucket_count(search) * sizeof *buckets, &search->buckets);
    if (buckets == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int32_t bucket = 0, before = 0; bucket < bucket_count(search); bucket++) {
        while (before < count && tt_search_bucket(search, thresholds[before]) < bucket) {
            before++;
        }
        buckets[bucket] = before;
    }
    return TT_OK;
}
