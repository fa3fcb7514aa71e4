/* The memory that a piece of work takes at its peak. */
#ifndef TT_BENCH_RESIDENT_H
#define TT_BENCH_RESIDENT_H

#include "bench/timing.h"

/* Runs a task once, and gives the most that the resident set grew by; NaN if the system does not
 * tell. */
tt_status task_lap_and_growth(const task *work, lap *result, double *bytes, tt_error *error);

#endif
