/* The checkpoint of a run: its ended batches, and a text that tells which run they belong to. */
#ifndef TT_CLI_JOB_CHECKPOINT_H
#define TT_CLI_JOB_CHECKPOINT_H

#include "cli/job/job.h"
#include "cli/options/walk.h"

typedef struct run_checkpoint {
    const char *path;
    char *run;
    const walk_request *request;
} run_checkpoint;

/* Checks the path and, if the file is there, adds its batches to the job's tally and counts them.
 * Free `checkpoint` whatever the outcome. */
tt_status checkpoint_open(run_checkpoint *checkpoint, tally_job *job, const walk_request *request,
                          int64_t *ended_batches, tt_error *error);
/* Replaces the file as a whole, or leaves it as it was. */
tt_status checkpoint_save(const run_checkpoint *checkpoint, tally_job *job, tt_error *error);
void checkpoint_free(run_checkpoint *checkpoint);

#endif
