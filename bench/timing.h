/* Timing a piece of work: Google Benchmark and CUDA events behind a C interface. */
#ifndef TT_BENCH_TIMING_H
#define TT_BENCH_TIMING_H

#include "core/qualifiers.h"
#include "tracktally.h"

typedef struct task {
    tt_status (*prepare)(void *context, tt_error *error); /* before each run, untimed; or NULL */
    tt_status (*run)(void *context, tt_error *error);
    void *context;
    bool on_gpu; /* time by CUDA events on the default stream, not by the wall clock */
    double (*seconds)(void *context); /* not NULL: what the last run took, by a clock of its own */
} task;

typedef struct timing {
    double seconds; /* the median */
    double spread;  /* the range between the quartiles over the median; NaN for a single run */
} timing;

/* One run, and what it cost with its preparation. */
typedef struct lap {
    double seconds, cost;
} lap;

TT_BEGIN_C
tt_status task_lap(const task *work, lap *result, tt_error *error);
/* Repeats the task for a moment, and at least `fewest` times. `warm_up` is a lap just run; with
 * NULL one is run first. */
tt_status task_time(const task *work, const lap *warm_up, int fewest, timing *result,
                    tt_error *error);
tt_status task_run_between_events(const task *work, double *seconds, tt_error *error);
TT_END_C

#endif
