/* Sharing a round of whole batches out among the ranks, and adding their tallies up again.
 *
 * Each rank takes consecutive positions. A batch is ended by the rank that holds its first one, so
 * a rank that starts within a batch scores that head apart, and sends it over unended. */
#ifndef TT_CLI_JOB_SHARE_H
#define TT_CLI_JOB_SHARE_H

#include "cli/job/job.h"

typedef struct rank_share {
    tally_job *job;
    int64_t first_batch, end_batch; /* the round */
    /* Positions `first` to `own` - 1 go to the open batch of each tally's `head`, and `own` to
     * `end` - 1 to the tally itself, under its plan. */
    int64_t first, own, end;
} rank_share;

/* Starts a round, in a share that has its job and is otherwise zero or from the last round. */
tt_status share_begin(rank_share *share, int64_t first_batch, int64_t end_batch, tt_error *error);
/* Ends the round's batches, and adds them to the first rank's tallies. Every rank calls it. */
tt_status share_end(rank_share *share, tt_error *error);
/* Whether a tally takes part in the round. One that resumed may be further on than the others. */
bool share_includes(const rank_share *share, const job_tally *part);

#endif
