/* The ids of OpenMC's tracks, held as runs of consecutive ones, so that usual sets are tiny. */
#ifndef TT_IO_TRACKS_RUNS_H
#define TT_IO_TRACKS_RUNS_H

#include "tracktally.h"

enum { TT_MAX_RUNS = 1 << 24 };

/* Numbers of different groups or files are different. */
typedef struct tt_run {
    int64_t group;
    int32_t file;
    int64_t first, last;
    int64_t rank; /* how many numbers come before it; set by tt_runs_finish */
} tt_run;

/* Start from zeros. */
typedef struct tt_runs {
    tt_run *runs;
    int64_t count, capacity;
} tt_runs;

tt_status tt_runs_add(tt_runs *set, int64_t group, int32_t file, int64_t number, tt_error *error);
/* Sorts the runs by group and first number, and returns how many numbers the set holds. */
int64_t tt_runs_finish(tt_runs *set);
/* The run that holds the nth number of a finished set. */
const tt_run *tt_runs_nth(const tt_runs *set, int64_t n);
void tt_runs_free(tt_runs *set);

#endif
