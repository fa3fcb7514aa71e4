#include "io/tracks/number_set.h"

#include "io/core.h"

#include <stdlib.h>

/* Extends the last range if `next` touches it. */
static bool join(tt_number_set *set, tt_pair next)
{
    tt_pair *last = set->count > 0 ? &set->ranges[set->count - 1] : NULL;
    if (last == NULL || next.key < last->key || next.key - 1 > last->value) {
        return false;
    }
    last->value = tt_max(last->value, next.value);
    return true;
}

tt_status tt_number_set_count(tt_number_set *set, int64_t *numbers, tt_error *error)
{
    const int64_t count = set->count;
    TT_TRY(tt_pairs_sort(set->ranges, count, error));
    set->count = 0;
    for (int64_t at = 0; at < count; at++) {
        if (!join(set, set->ranges[at])) {
            set->ranges[set->count++] = set->ranges[at];
        }
    }
    *numbers = 0;
    for (int64_t at = 0; at < set->count; at++) {
        *numbers += set->ranges[at].value - set->ranges[at].key + 1;
    }
    return TT_OK;
}

/* Leaves half of the array free, so that sorting stays rare. */
static tt_status make_room(tt_number_set *set, tt_error *error)
{
    int64_t numbers;
    TT_TRY(tt_number_set_count(set, &numbers, error));
    if (2 * set->count < set->capacity) {
        return TT_OK;
    }
    if (set->count >= TT_MAX_RANGES) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the history numbers are scattered over more than %d ranges, the limit; "
                       "sort the rows by history, into one file",
                       TT_MAX_RANGES);
    }
    const int64_t capacity = tt_max(256, 2 * set->capacity);
    tt_pair *ranges = realloc(set->ranges, capacity * sizeof *ranges);
    if (ranges == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    set->ranges = ranges;
    set->capacity = capacity;
    return TT_OK;
}

tt_status tt_number_set_add(tt_number_set *set, int64_t first, int64_t last, tt_error *error)
{
    const tt_pair range = {first, last};
    if (join(set, range)) {
        return TT_OK;
    }
    if (set->count == set->capacity) {
        TT_TRY(make_room(set, error));
    }
    set->ranges[set->count++] = range;
    return TT_OK;
}

/* The last of these ranges that starts at or before the number, or else the first. */
static const tt_pair *search(const tt_pair *range, int64_t count, int64_t number)
{
    for (; count > 1; count -= count / 2) {
        range += range[count / 2].key <= number ? count / 2 : 0;
    }
    return range;
}

bool tt_number_set_holds(const tt_number_set *set, int64_t number)
{
    const tt_pair *range = search(set->ranges, set->count, number);
    return set->count > 0 && range->key <= number && number <= range->value;
}

tt_status tt_number_set_index(tt_number_set *set, tt_error *error)
{
    tt_pair *ranges = set->ranges;
    const int64_t span = ranges[set->count - 1].key - ranges->key;
    while (span >> set->shift >= set->count) {
        set->shift++;
    }
    set->bucket_count = (span >> set->shift) + 1;
    set->buckets = malloc((set->bucket_count + 1) * sizeof *set->buckets);
    if (set->buckets == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    int32_t range = 0;
    for (int64_t bucket = 0; bucket <= set->bucket_count; bucket++) {
        while (range + 1 < set->count && ranges[range + 1].key - ranges->key <= bucket
                                                                                    << set->shift) {
            range++;
        }
        set->buckets[bucket] = range;
    }
    for (int64_t at = 0, rank = 0; at < set->count; at++) {
        const int64_t size = ranges[at].value - ranges[at].key + 1;
        ranges[at].value = rank;
        rank += size;
    }
    return TT_OK;
}

/* A file that changed since it was counted may hold any number. */
static const int32_t *bucket_of(const tt_number_set *set, int64_t number)
{
    const int64_t offset = tt_max(number - set->ranges->key, 0);
    return &set->buckets[tt_min(offset >> set->shift, set->bucket_count - 1)];
}

void tt_number_set_prefetch(const tt_number_set *set, const int64_t *numbers, int32_t count)
{
    for (int32_t at = 0; at < count; at++) {
        __builtin_prefetch(&set->ranges[*bucket_of(set, numbers[at])]);
    }
}

int64_t tt_number_set_rank(const tt_number_set *set, int64_t number)
{
    const int32_t *bucket = bucket_of(set, number);
    const tt_pair *range = search(&set->ranges[bucket[0]], bucket[1] - bucket[0] + 1, number);
    return range->value + (number - range->key);
}

int64_t tt_number_set_select(const tt_number_set *set, int64_t rank)
{
    const tt_pair *range = set->ranges;
    for (int64_t count = set->count; count > 1; count -= count / 2) {
        range += range[count / 2].value <= rank ? count / 2 : 0;
    }
    return range->key + (rank - range->value);
}

void tt_number_set_free(tt_number_set *set)
{
    free(set->ranges);
    free(set->buckets);
    *set = (tt_number_set){0};
}

int64_t tt_hash_on(int64_t hash, int count, const double *values)
{
    uint64_t bits = (uint64_t)hash;
    for (int at = 0; at < count; at++) {
        bits = (bits ^ tt_bits_of(values[at])) * UINT64_C(0x9e3779b97f4a7c15);
        bits ^= bits >> 29;
    }
    return (int64_t)(bits >> 2);
}
