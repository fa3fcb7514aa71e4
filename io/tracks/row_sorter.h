/* Puts rows in the order of their keys, and keeps their order within each. It is an external
 * merge sort: what does not fit in a fixed memory passes through a temporary file. */
#ifndef TT_IO_TRACKS_ROW_SORTER_H
#define TT_IO_TRACKS_ROW_SORTER_H

#include "io/core.h"

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { TT_SORTED_AT_ONCE = 5 };
#else
enum { TT_SORTED_AT_ONCE = 1 << 17 };
#endif

typedef struct tt_sorted_row {
    tt_segment segment;
    int64_t key;         /* its batch, or its position */
    int64_t file, place; /* for messages */
} tt_sorted_row;

typedef struct tt_row_sorter tt_row_sorter;

tt_status tt_row_sorter_create(tt_row_sorter **sorter, tt_error *error);
void tt_row_sorter_destroy(tt_row_sorter *sorter);
/* Add all rows, finish, then take them. */
tt_status tt_row_sorter_add(tt_row_sorter *sorter, const tt_sorted_row *row, tt_error *error);
tt_status tt_row_sorter_finish(tt_row_sorter *sorter, tt_error *error);
bool tt_row_sorter_is_empty(const tt_row_sorter *sorter);
tt_status tt_row_sorter_take(tt_row_sorter *sorter, tt_sorted_row *row, tt_error *error);

#endif
