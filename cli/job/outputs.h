/* The files that the tallies of a job write. */
#ifndef TT_CLI_JOB_OUTPUTS_H
#define TT_CLI_JOB_OUTPUTS_H

#include "cli/job/job.h"

/* Lists a tally's outputs and, on the first rank, finds out whether they can be written. */
tt_status outputs_open(const tally_job *job, job_tally *part, tt_error *error);
/* Starts its series, once the job knows its batches. */
tt_status outputs_prepare(const tally_job *job, job_tally *part, tt_error *error);
tt_status outputs_write(const job_tally *part, tt_error *error);

/* Whether one of them has a name that ends so, in any letter case. */
bool outputs_include(const job_tally *part, const char *extension);
/* Whether the tally would write this file, or a series would as one of its own. */
bool outputs_reach(const job_tally *part, const char *path);
/* Whether it has a series of batches. With time bins, a series is of those instead. */
bool outputs_follow_batches(const job_tally *part);

#endif
