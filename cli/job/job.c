#include "cli/job/job.h"

#include "cli/job/outputs.h"
#include "cli/job/report.h"
#include "cli/job/same_input.h"
#include "cli/options/scoring.h"
#include "cli/options/sections.h"
#include "cli/progress.h"
#include "cli/ranks/launch.h"
#include "cli/ranks/ranks.h"
#include "cli/verdict.h"

#include <stdlib.h>
#include <string.h>

/* Less work takes less time than starting the CUDA driver, so it need not be spread. */
enum { HISTORIES_WORTH_A_GPU = 100000 };

void job_enter(tally_job *job, job_stage stage)
{
    const double now = clock_seconds();
    job->seconds[job->stage] += now - job->stage_start;
    job->stage = stage;
    job->stage_start = now;
}

tt_status job_blame(const tally_job *job, const job_tally *part, tt_status status, tt_error *error)
{
    if (status == TT_OK || job->tally_count == 1) {
        return status;
    }
    const tt_error cause = *error;
    return FAIL(error, status, "tally %d: %s", part->number, cause.message);
}

/* The ranks of a node take its GPUs in turn. The first has GPU 0 without asking. */
static tt_status select_gpu(tt_error *error)
{
    const int gpus = rank_on_node() > 0 ? tt_device_count() : 0;
    return gpus > 1 ? tt_device_select(rank_on_node() % gpus, error) : TT_OK;
}

static bool some_kernel_starts_with(const tally_job *job, const char *start)
{
    bool found = false;
    FOR_EACH_TALLY (part, job) {
        const char *kernel = option_text(&part->line, "kernel");
        found |= strncmp(kernel != NULL ? kernel : "auto", start, strlen(start)) == 0;
    }
    return found;
}

static tt_status list_tallies(tally_job *job, tt_error *error)
{
    const int count = section_count(job->line);
    if (count > MAX_SECTIONS) {
        return FAIL(error, TT_BAD_INPUT, "--and asks for %d tallies, and the limit is %d", count,
                    MAX_SECTIONS);
    }
    job->tallies = calloc(count, sizeof *job->tallies);
    if (job->tallies == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    job->tally_count = count;
    for (int n = 0; n < count; n++) {
        job->tallies[n] = (job_tally){.number = n + 1, .extent = extent_empty()};
        TRY(section_line(job->line, n, &job->tallies[n].line, error));
    }
    return TT_OK;
}

static tt_status open_tally(const tally_job *job, job_tally *part, tt_error *error)
{
    TRY(tally_from_options(&part->line, &part->tally, part->response_kinds, error));
    TRY(tt_energy_watch_create(part->tally, &part->energies, error));
    return outputs_open(job, part, error);
}

tt_status job_open(tally_job *job, const command_line *line, tt_error *error)
{
    *job = (tally_job){.line = line, .stage_start = clock_seconds()};
    if (rank_count() == 1) {
        launch_warn_of_lone_tasks();
    }
    TRY(list_tallies(job, error));
    if (some_kernel_starts_with(job, "cuda")) {
        TRY(select_gpu(error));
    }
    FOR_EACH_TALLY (part, job) {
        TRY(job_blame(job, part, open_tally(job, part, error), error));
    }
    TRY(check_same_arguments(line, error));
    FOR_EACH_TALLY (part, job) {
        TRY(check_same_arguments(&part->line, error));
        TRY(check_same_mesh(&part->line, part->tally, error));
        TRY(check_same_responses(&part->line, part->tally, error));
    }
    return TT_OK;
}

tt_status job_prepare(tally_job *job, tt_error *error)
{
    if (some_kernel_starts_with(job, "auto") &&
        job->histories / rank_count() >= HISTORIES_WORTH_A_GPU) {
        TRY(select_gpu(error));
    }
    FOR_EACH_TALLY (part, job) {
        TRY(outputs_prepare(job, part, error));
    }
    return TT_OK;
}

bool job_has_series(const tally_job *job)
{
    bool found = false;
    FOR_EACH_TALLY (part, job) {
        found |= outputs_follow_batches(part);
    }
    return found;
}

tt_status job_add_to_series(tally_job *job, job_tally *part, tt_error *error)
{
    if (part->series == NULL) {
        return TT_OK;
    }
    job_enter(job, STAGE_WRITE);
    return tt_series_add(part->series, error);
}

static tt_status write_tally(const job_tally *part, tt_summary *summary, tt_error *error)
{
    TRY(tt_tally_summarize(part->tally, summary, error));
    return outputs_write(part, error);
}

/* One tally that cannot be written does not cost the others their results. */
tt_status job_finish(tally_job *job, tt_error *error)
{
    job_enter(job, STAGE_WRITE);
    tt_summary summaries[MAX_SECTIONS];
    bool is_written[MAX_SECTIONS];
    tt_status status = TT_OK;
    for (int n = 0; n < job->tally_count; n++) {
        const job_tally *part = &job->tallies[n];
        tt_error failure;
        is_written[n] = write_tally(part, &summaries[n], &failure) == TT_OK;
        if (!is_written[n] && status == TT_OK) {
            *error = failure;
            status = job_blame(job, part, failure.status, error);
        }
    }
    job_enter(job, STAGE_WRITE);
    progress_clear();
    if (status == TT_OK) {
        print_heading(job);
    }
    for (int n = 0; n < job->tally_count; n++) {
        if (is_written[n]) {
            print_summary(job, &job->tallies[n], &summaries[n]);
            named_histories named;
            print_verdict(job->tallies[n].tally, job->reader, &named);
            print_way_to_tracks(job->line, &named);
            print_warnings(job, &job->tallies[n], &summaries[n]);
        }
    }
    if (status == TT_OK && option_text(job->line, "profile") != NULL) {
        print_profile(job);
    }
    return status;
}

void job_close(tally_job *job)
{
    for (int n = 0; n < job->tally_count; n++) {
        job_tally *part = &job->tallies[n];
        tt_series_destroy(part->series);
        tt_provenance_destroy(part->provenance);
        tt_energy_watch_destroy(part->energies);
        tt_tally_destroy(part->spare);
        tt_tally_destroy(part->tally);
        free(part->paths);
        command_line_free(&part->line);
    }
    free(job->tallies);
}
