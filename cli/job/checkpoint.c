#include "cli/job/checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static tt_status resume(const run_checkpoint *checkpoint, tally_job *job, tt_result *result,
                        int64_t *ended_batches, tt_error *error)
{
    const tt_result_info *info = tt_result_describe(result);
    if (info->checkpoint == NULL) {
        return FAIL(error, TT_BAD_INPUT, "%s is a result, not a checkpoint", checkpoint->path);
    }
    if (strcmp(info->checkpoint, checkpoint->run) != 0) {
        return FAIL(error, TT_BAD_INPUT,
                    "%s is the checkpoint of another run\n  it holds  %.300s\n  this is   %.300s",
                    checkpoint->path, info->checkpoint, checkpoint->run);
    }
    const tt_counts *counts = &info->counts;
    if (counts->batches < 1 || counts->batches > job->batches ||
        counts->histories != tt_batch_start(job->histories, job->batches, counts->batches)) {
        return FAIL(error, TT_BAD_INPUT, "%s is damaged: its histories do not match its batches",
                    checkpoint->path);
    }
    TRY(tt_result_add_to(result, job->tally, error));
    *ended_batches = counts->batches;
    job->resumed_histories = counts->histories;
    fprintf(stderr, "Resuming from %s after batch %" PRId64 " of %" PRId64 "\n", checkpoint->path,
            counts->batches, job->batches);
    return TT_OK;
}

tt_status checkpoint_open(run_checkpoint *checkpoint, tally_job *job, const walk_request *request,
                          int64_t *ended_batches, tt_error *error)
{
    const char *path = checkpoint->path;
    checkpoint->request = request;
    TRY(check_output_path(job->line, path, error));
    for (int n = 0; option_nth(job->line, "output", n) != NULL; n++) {
        if (is_same_place(path, option_nth(job->line, "output", n))) {
            return FAIL(error, TT_BAD_INPUT, "%s cannot be both the checkpoint and a result", path);
        }
    }
    if (asprintf(&checkpoint->run,
                 "%" PRId64 " histories from %" PRId64 " in %" PRId64 " batches, %s",
                 job->histories, request->first_history, job->batches,
                 tt_walk_describe(request->walk)) < 0) {
        checkpoint->run = NULL;
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    if (access(path, F_OK) != 0) {
        return TT_OK;
    }
    job_enter(job, STAGE_CHECKPOINT);
    tt_result *result = NULL;
    tt_status status = tt_result_open(path, &result, error);
    if (status == TT_OK) {
        status = resume(checkpoint, job, result, ended_batches, error);
    }
    tt_result_close(result);
    if (status == TT_BAD_INPUT) {
        const tt_error cause = *error;
        return FAIL(error, status, "%s\nTo start afresh, remove it or give another --checkpoint.",
                    cause.message);
    }
    return status;
}

tt_status checkpoint_save(const run_checkpoint *checkpoint, tally_job *job, tt_error *error)
{
    job_enter(job, STAGE_CHECKPOINT);
    tt_counts counts;
    TRY(tt_tally_counts(job->tally, &counts, error));
    tt_provenance *provenance = NULL;
    TRY(tt_provenance_of_walk(checkpoint->request->walk, checkpoint->request->first_history,
                              counts.histories, &provenance, error));
    const tt_write_options options = {.provenance = provenance, .checkpoint = checkpoint->run};
    const tt_status status = tt_results_write(job->tally, 1, &checkpoint->path, &options, error);
    tt_provenance_destroy(provenance);
    return status;
}

void checkpoint_free(run_checkpoint *checkpoint)
{
    free(checkpoint->run);
}
