/* What `tally` and `run` have in common: a tally, its outputs, and the report at the end. */
#ifndef TT_CLI_JOB_H
#define TT_CLI_JOB_H

#include "cli/command.h"

extern const option_row output_rows[];

typedef enum job_stage {
    STAGE_SET_UP,
    STAGE_READ,
    STAGE_SCORE,
    STAGE_WAIT,
    STAGE_REDUCE,
    STAGE_CHECKPOINT,
    STAGE_WRITE,
    STAGE_COUNT
} job_stage;

/* Where the tracks lie, to explain an empty result. */
typedef struct track_extent {
    double low[3], high[3];
    int64_t sample; /* if not 0, only so many histories were looked at */
} track_extent;

typedef struct tally_job {
    const command_line *line;
    tt_tally *tally;
    int64_t histories, batches;
    int64_t resumed_histories; /* came from a checkpoint */
    track_extent extent;
    tt_energy_watch *energies;
    const char *energy_remedy; /* for tracks in MeV; NULL if they or the options state a unit */

    int path_count;
    const char **paths;
    const char *series_path;
    tt_series *series; /* on the first rank */
    tt_provenance *provenance;

    job_stage stage;
    double stage_start, seconds[STAGE_COUNT];
} tally_job;

/* Makes the tally and checks the outputs. Close the job whatever the outcome. */
tt_status job_open(tally_job *job, const command_line *line, tt_error *error);
/* Call once the job has its histories and batches, before it scores. */
tt_status job_prepare(tally_job *job, tt_error *error);
/* Whether an output has a name that ends so, in any letter case. */
bool job_writes(const tally_job *job, const char *extension);
/* Adds the tally as it stands to the series, if there is one. */
tt_status job_add_to_series(tally_job *job, tt_error *error);
/* On the first rank: writes the outputs, and prints the summary. */
tt_status job_finish(tally_job *job, tt_error *error);
void job_close(tally_job *job);

/* Books the time from now on to `stage`. */
void job_enter(tally_job *job, job_stage stage);

#endif
