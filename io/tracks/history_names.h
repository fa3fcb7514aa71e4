/* What the track files call the history at each position, as runs of consecutive ones. */
#ifndef TT_IO_TRACKS_HISTORY_NAMES_H
#define TT_IO_TRACKS_HISTORY_NAMES_H

#include "io/core.h"

/* From this position to the next run's, `number` and OpenMC's `particle` rise by one. */
typedef struct tt_name_run {
    int64_t position;
    tt_history_identity first;
} tt_name_run;

/* Start from zeros. */
typedef struct tt_history_names {
    tt_name_run *runs;
    int64_t count, capacity;
} tt_history_names;

/* Positions must rise. One that goes on with the last run takes no room. */
tt_status tt_history_names_add(tt_history_names *names, int64_t position,
                               tt_history_identity identity, tt_error *error);
/* Before the first run, a history's number is its position. */
tt_history_identity tt_history_names_find(const tt_history_names *names, int64_t position);
void tt_history_names_free(tt_history_names *names);

#endif
