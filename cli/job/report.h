/* What a job tells the user at its end, on standard error. */
#ifndef TT_CLI_JOB_REPORT_H
#define TT_CLI_JOB_REPORT_H

#include "cli/job/job.h"

void print_heading(const tally_job *job);
void print_summary(const tally_job *job, const job_tally *part, const tt_summary *summary);
void print_profile(const tally_job *job);
/* Explains a result that is probably not what the user meant. */
void print_warnings(const tally_job *job, const job_tally *part, const tt_summary *summary);

/* Of a tally that has been summarized, so that reading them cannot fail. */
tt_filter_counts job_filter_counts(const job_tally *part);

track_extent extent_empty(void);
void extent_add_positions(track_extent *extent, const tt_segments *segments);
void extent_add_times(track_extent *extent, const tt_extended_segments *segments);
/* Widens a tally's extent and energies to those of all ranks. Every rank calls it. */
tt_status gather_for_warnings(job_tally *part, tt_error *error);

#endif
