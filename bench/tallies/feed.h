/* The public calls that hand a case's segments to a tally. */
#ifndef TT_BENCH_TALLIES_FEED_H
#define TT_BENCH_TALLIES_FEED_H

#include "bench/tallies/cases.h"

typedef struct case_feed {
    const tally_case *which;
    tt_segments segments;
    int64_t histories;
    tt_tally *tally;
} case_feed;

/* The two halves of a task whose context is a case_feed. The second ends with a wait. */
tt_status feed_reset(void *context, tt_error *error);
tt_status feed_run(void *context, tt_error *error);
/* Ends the batch that a run left open, if it did. */
tt_status feed_finish(const case_feed *feed, tt_error *error);

#endif
