/* One kernel, timed on the loaded tracks and then checked against `sequential`. */
#ifndef TT_BENCH_TRIAL_H
#define TT_BENCH_TRIAL_H

#include "bench/timing.h"
#include "bench/tracks.h"
#include "tally/tuning.h"

typedef enum origin {
    OWN_MEMORY = 0, /* the device's for a GPU kernel */
    PINNED_MEMORY,
    PAGEABLE_MEMORY
} origin;

/* Zero is the default of every field but `kernel`. */
typedef struct trial {
    tt_kernel_info kernel;
    bool exact, sparse;
    tt_tuning tuning;
    int threads; /* 0: all */
    origin from;
    bool fetch;            /* the time runs until the sums are in host memory */
    int64_t batches;       /* not 0: planned batches, ended within the time */
    int64_t call_segments; /* not 0: the segments go in calls of so many */
    double call_seconds;   /* take the largest sample that one call scores in this time, */
    sample *part;          /* or this sample; with neither, the largest */
    int repetitions;       /* at least; 0: three */
    bool summarize;
    bool time_only; /* for a second look at a kernel that has been checked */
} trial;

typedef struct outcome {
    sample *part;
    timing time;
    int64_t crossings;
    double crossings_per_s;
    tt_agreement agreement;
    tt_summary summary; /* if asked for */
} outcome;

tt_status trial_run(tracks *loaded, const trial *setup, outcome *result, tt_error *error);

/* With `call_segments` 0, in one call. */
tt_status score_in_calls(tt_tally *tally, const tt_segments *segments, int64_t call_segments,
                         tt_error *error);

/* Whether a kernel walks the histories itself. */
bool kernel_is_fused(const tt_kernel_info *kernel);

#endif
