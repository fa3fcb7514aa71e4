/* The public calls that hand a case's segments to a tally. */
#ifndef TT_BENCH_TALLIES_FEED_H
#define TT_BENCH_TALLIES_FEED_H

#include "bench/tallies/cases.h"

typedef struct case_feed {
    const tally_case *which;
    tt_segments segments;
    int64_t histories;
    tt_tally *tally;
    tt_extended_segments timed; /* the same segments, for a case with time bins */
} case_feed;

/* The two halves of a task whose context is a case_feed. The second ends with a wait. */
tt_status feed_reset(void *context, tt_error *error);
tt_status feed_run(void *context, tt_error *error);
/* The `score` phase of the last run, for a tally with a profile. */
double feed_scoring_seconds(void *context);

/* The number of batches that a run ends; 0 if it leaves its one batch open. */
int64_t feed_batches(const case_feed *feed);
/* Scores and ends some of those. Anything short of all needs host segments. */
tt_status feed_score_batches(const case_feed *feed, int64_t first, int64_t end, tt_error *error);

#endif
