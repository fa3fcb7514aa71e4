/* The checkpoint of a run: its ended batches, and a text that tells which run they belong to. */
#ifndef TT_CLI_JOB_CHECKPOINT_H
#define TT_CLI_JOB_CHECKPOINT_H

#include "cli/job/job.h"
#include "cli/options/walk.h"

/* Each tally has a file of its own: `path`, then `path`.2 and so on. A kill may come between two
 * saves, so the files need not hold the same batches. */
typedef struct run_checkpoint {
    const char *path;
    char *run;
    const walk_request *request;
} run_checkpoint;

/* Checks the paths and adds the batches of each file that is there to its tally, and counts them.
 * Free `checkpoint` whatever the outcome. */
tt_status checkpoint_open(run_checkpoint *checkpoint, tally_job *job, const walk_request *request,
                          tt_error *error);
/* Replaces a tally's file as a whole, or leaves it as it was. */
tt_status checkpoint_save(const run_checkpoint *checkpoint, const job_tally *part, tt_error *error);
void checkpoint_free(run_checkpoint *checkpoint);

#endif
