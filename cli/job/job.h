/* What `tally` and `run` have in common: tallies, their outputs, and the report at the end. */
#ifndef TT_CLI_JOB_H
#define TT_CLI_JOB_H

#include "cli/command.h"
#include "cli/job/unlisted.h"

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
    double low[4], high[4]; /* x, y, z and time */
    int64_t sample;         /* if not 0, only so many histories were looked at */
} track_extent;

/* One tally of a job. */
typedef struct job_tally {
    int number;        /* from 1 */
    command_line line; /* as if it were the only one */
    tt_tally *tally;
    int32_t particle;                         /* to pick out of what is read, or TT_ALL_PARTICLES */
    int32_t response_kinds[TT_MAX_RESPONSES]; /* as tally_from_options gives them */
    int64_t ended_batches;
    int64_t resumed_histories; /* came from a checkpoint */
    tt_tally *head;            /* where the start of a shared batch goes: see share.h */
    tt_tally *spare;           /* the head of a rank that has batches of its own too */

    track_extent extent;
    bool has_hit_mesh;
    tt_energy_watch *energies;
    seen_kinds kinds;

    int path_count;
    const char **paths;
    const char *series_path; /* a series in time is among the paths too */
    tt_series *series;       /* of batches, on the first rank */
    tt_provenance *provenance;
} job_tally;

typedef struct tally_job {
    const command_line *line;
    job_tally *tallies;
    int tally_count;
    int64_t histories, batches;
    tt_track_reader *reader;   /* NULL for a walk */
    const char *energy_remedy; /* for tracks in MeV; NULL if they or the options state a unit */

    job_stage stage;
    double stage_start, seconds[STAGE_COUNT];
} tally_job;

#define FOR_EACH_TALLY(part, job)                                                                  \
    for (job_tally * (part) = (job)->tallies; (part) < (job)->tallies + (job)->tally_count;        \
         (part)++)

/* Makes the tallies and checks the outputs. Close the job whatever the outcome. */
tt_status job_open(tally_job *job, const command_line *line, tt_error *error);
/* Call once the job has its histories and batches, before it scores. */
tt_status job_prepare(tally_job *job, tt_error *error);
/* Whether some tally writes a file after each batch. */
bool job_has_series(const tally_job *job);
/* Adds a tally as it stands to its series, if it has one. */
tt_status job_add_to_series(tally_job *job, job_tally *part, tt_error *error);
/* On the first rank: writes the outputs, and prints the summary. */
tt_status job_finish(tally_job *job, tt_error *error);
void job_close(tally_job *job);

/* Returns `status`. If that is a failure and there are several tallies, names this one in it. */
tt_status job_blame(const tally_job *job, const job_tally *part, tt_status status, tt_error *error);
/* Books the time from now on to `stage`. */
void job_enter(tally_job *job, job_stage stage);

#endif
