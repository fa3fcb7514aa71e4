/* One run of the benchmark: what the studies measure with and report to. */
#ifndef TT_BENCH_SESSION_H
#define TT_BENCH_SESSION_H

#include "bench/machine.h"
#include "bench/report.h"
#include "bench/study.h"
#include "bench/trial.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define TUNED_KERNELS "openmp,cuda-track"
enum { SEGMENT_BYTES = 64 }; /* with a weight */

typedef struct ceilings {
    double atomics_in_cache, memory_bandwidth;
} ceilings;

typedef struct session {
    machine_info machine;
    report folders;
    const char *workload_list, *kernel_list, *case_list; /* names parted by commas; NULL: all */
    int64_t histories;                                   /* of a full-size workload */
    double call_seconds; /* slow kernels get as many histories as fit */
    bool chosen[STUDY_COUNT];

    tracks loaded;
    table tables[STUDY_COUNT];
    ceilings cpu, gpu;
    double host_to_device;
    double started;
    int failures;
    int exit_status;
} session;

/* Runs and saves the chosen studies. One that fails does not stop the others. */
void session_run(session *bench);

bool list_has(const char *list, const char *name);

/* Adds a row of tab-parted cells to a study's table, and shows it. */
void session_row(session *bench, const study *which, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Reports a failure, which will fail the run. */
void session_fail(session *bench, int exit_status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void session_skip(const char *what, const char *why);

/* These report their own failures, and return whether there is something to go on with. */
bool session_check(session *bench, const char *what, tt_status status, const tt_error *error);
bool session_load(session *bench, const workload *input, int64_t histories);
/* Whether a kernel is chosen, can run here, and takes the loaded mesh. */
bool session_can_run(const session *bench, const tt_kernel_info *kernel);
/* Skips a kernel that can't run. A disagreement gives a result, and fails the run. */
bool session_measure(session *bench, const trial *setup, outcome *result);
void session_judge(session *bench, const char *what, const tt_agreement *agreement);

/* The library's kernels and, at index tt_kernel_count(), the benchmark's own baseline. */
tt_kernel_info kernel_at(int index);
tt_kernel_info kernel_named(const char *name);
/* The full size over `divisor`, for studies with many points. */
int64_t session_histories(const session *bench, double divisor);
/* Doubles a count of cores, up to all of them; after that, 0. */
int next_core_count(const session *bench, int cores);

/* The cells that end the rows of most studies. */
#define SPEED_HEADER "segments\tcrossings\tseconds\tcrossings_per_s\tspread\tmax_rel_diff\tagrees"
#define OUTCOME_HEADER "histories\t" SPEED_HEADER
typedef struct cells {
    char text[256];
} cells;
cells outcome_cells(const outcome *result);
const char *verdict(const tt_agreement *agreement);

#endif
