#include "cli/job/checkpoint.h"

#include "cli/job/outputs.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *name_file(const run_checkpoint *checkpoint, const job_tally *part,
                             char name[PATH_MAX])
{
    snprintf(name, PATH_MAX, "%s.%d", checkpoint->path, part->number);
    return part->number > 1 ? name : checkpoint->path;
}

static tt_status resume(const run_checkpoint *checkpoint, const tally_job *job, job_tally *part,
                        tt_result *result, tt_error *error)
{
    char name[PATH_MAX];
    const char *path = name_file(checkpoint, part, name);
    const tt_result_info *info = tt_result_describe(result);
    if (info->checkpoint == NULL) {
        return FAIL(error, TT_BAD_INPUT, "%s is a result, not a checkpoint", path);
    }
    if (strcmp(info->checkpoint, checkpoint->run) != 0) {
        return FAIL(error, TT_BAD_INPUT,
                    "%s is the checkpoint of another run\n  it holds  %.300s\n  this is   %.300s",
                    path, info->checkpoint, checkpoint->run);
    }
    const tt_counts *counts = &info->counts;
    if (counts->batches < 1 || counts->batches > job->batches ||
        counts->histories != tt_batch_start(job->histories, job->batches, counts->batches)) {
        return FAIL(error, TT_BAD_INPUT, "%s is damaged: its histories do not match its batches",
                    path);
    }
    TRY(tt_result_add_to(result, part->tally, error));
    part->ended_batches = counts->batches;
    part->resumed_histories = counts->histories;
    fprintf(stderr, "Resuming from %s after batch %" PRId64 " of %" PRId64 "\n", path,
            counts->batches, job->batches);
    return TT_OK;
}

static tt_status open_file(const run_checkpoint *checkpoint, tally_job *job, job_tally *part,
                           tt_error *error)
{
    char name[PATH_MAX];
    const char *path = name_file(checkpoint, part, name);
    TRY(check_output_path(job->line, path, error));
    FOR_EACH_TALLY (writer, job) {
        if (outputs_reach(writer, path)) {
            return FAIL(error, TT_BAD_INPUT, "%s cannot be both the checkpoint and a result", path);
        }
    }
    if (access(path, F_OK) != 0) {
        return TT_OK;
    }
    job_enter(job, STAGE_CHECKPOINT);
    tt_result *result = NULL;
    tt_status status = tt_result_open(path, &result, error);
    if (status == TT_OK) {
        status = resume(checkpoint, job, part, result, error);
    }
    tt_result_close(result);
    if (status == TT_BAD_INPUT) {
        const tt_error cause = *error;
        return FAIL(error, status, "%s\nTo start afresh, remove it or give another --checkpoint.",
                    cause.message);
    }
    return status;
}

tt_status checkpoint_open(run_checkpoint *checkpoint, tally_job *job, const walk_request *request,
                          tt_error *error)
{
    checkpoint->request = request;
    if (asprintf(&checkpoint->run,
                 "%" PRId64 " histories from %" PRId64 " in %" PRId64 " batches, %s",
                 job->histories, request->first_history, job->batches,
                 tt_walk_describe(request->walk)) < 0) {
        checkpoint->run = NULL;
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    FOR_EACH_TALLY (part, job) {
        TRY(job_blame(job, part, open_file(checkpoint, job, part, error), error));
    }
    return TT_OK;
}

tt_status checkpoint_save(const run_checkpoint *checkpoint, const job_tally *part, tt_error *error)
{
    char name[PATH_MAX];
    const char *path = name_file(checkpoint, part, name);
    tt_counts counts;
    TRY(tt_tally_counts(part->tally, &counts, error));
    tt_provenance *provenance = NULL;
    TRY(tt_provenance_of_walk(checkpoint->request->walk, checkpoint->request->first_history,
                              counts.histories, &provenance, error));
    const tt_write_options options = {.provenance = provenance, .checkpoint = checkpoint->run};
    const tt_status status = tt_results_write(part->tally, 1, &path, &options, error);
    tt_provenance_destroy(provenance);
    return status;
}

void checkpoint_free(run_checkpoint *checkpoint)
{
    free(checkpoint->run);
}
