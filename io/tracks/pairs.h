/* Sorting by a whole number, in linear time. */
#ifndef TT_IO_TRACKS_PAIRS_H
#define TT_IO_TRACKS_PAIRS_H

#include "tracktally.h"

typedef struct tt_pair {
    int64_t key, value;
} tt_pair;

/* A stable radix sort by keys, which must not be negative. It takes as much memory again. */
tt_status tt_pairs_sort(tt_pair *pairs, int64_t count, tt_error *error);

#endif
