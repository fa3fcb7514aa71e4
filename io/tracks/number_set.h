/* A set of whole numbers, held as ranges of consecutive ones, so that usual sets are tiny. */
#ifndef TT_IO_TRACKS_NUMBER_SET_H
#define TT_IO_TRACKS_NUMBER_SET_H

#include "io/tracks/pairs.h"

enum { TT_MAX_RANGES = 1 << 28 };

/* Start from zeros. */
typedef struct tt_number_set {
    tt_pair *ranges; /* the first number, and the last or, once ranked, the first one's rank */
    int64_t count, capacity;
    int32_t *buckets; /* for each 2^shift numbers, the last range that starts at or before them */
    int64_t bucket_count;
    int shift;
} tt_number_set;

tt_status tt_number_set_add(tt_number_set *set, int64_t first, int64_t last, tt_error *error);
/* Sorts and joins the ranges, and counts the numbers. */
tt_status tt_number_set_count(tt_number_set *set, int64_t *numbers, tt_error *error);
/* For a counted set. */
bool tt_number_set_holds(const tt_number_set *set, int64_t number);
/* Readies a counted set, which must not be empty, for the three calls below and nothing else. */
tt_status tt_number_set_index(tt_number_set *set, tt_error *error);
/* How many of the set's numbers lie below this one of them. */
int64_t tt_number_set_rank(const tt_number_set *set, int64_t number);
/* Has the cache fetch what ranking these numbers will read, many at a time. */
void tt_number_set_prefetch(const tt_number_set *set, const int64_t *numbers, int32_t count);
/* The number of this rank. Ranks go on past both ends of the set, with the numbers next to it. */
int64_t tt_number_set_select(const tt_number_set *set, int64_t rank);
void tt_number_set_free(tt_number_set *set);

/* Folds the bits of some values into a hash, which a set can hold in their place. */
int64_t tt_hash_on(int64_t hash, int count, const double *values);

#endif
