/* Noting which tracks a `tally` scores, for the provenance of its HDF5 results. */
#ifndef TT_CLI_JOB_ORIGIN_H
#define TT_CLI_JOB_ORIGIN_H

#include "cli/job/job.h"

/* Every rank calls these. A tally gets no provenance unless it writes HDF5. */
tt_status origin_open(job_tally *part, tt_error *error);
/* Gives the first rank what all have noted. */
tt_status origin_gather(job_tally *part, const tt_track_reader *reader, tt_error *error);

tt_status origin_add(job_tally *part, const tt_segments *segments, tt_error *error);

#endif
