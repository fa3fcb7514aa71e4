#include "cli/job/job.h"

#include "cli/job/report.h"
#include "cli/job/same_input.h"
#include "cli/options/scoring.h"
#include "cli/progress.h"
#include "cli/ranks/launch.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Less work takes less time than starting the CUDA driver, so it need not be spread. */
enum { HISTORIES_WORTH_A_GPU = 100000 };

const option_row output_rows[] = {
    {"output", "OUT", ".csv, .h5, .vtr, .vts, .vtu, or .pvd for a file a batch; may repeat", true},
    {"nonzero", NULL, "a CSV file lists only the bins that scored", false},
    {0},
};

void job_enter(tally_job *job, job_stage stage)
{
    const double now = clock_seconds();
    job->seconds[job->stage] += now - job->stage_start;
    job->stage = stage;
    job->stage_start = now;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}

bool job_writes(const tally_job *job, const char *extension)
{
    bool found = false;
    for (int n = 0; n < job->path_count; n++) {
        found |= has_extension(job->paths[n], extension);
    }
    return found;
}

static tt_write_options write_options(const tally_job *job)
{
    return (tt_write_options){.nonzero = option_text(job->line, "nonzero") != NULL,
                              .provenance = job->provenance};
}

static tt_status list_outputs(tally_job *job, tt_error *error)
{
    if (option_text(job->line, "output") == NULL) {
        return FAIL(error, TT_BAD_INPUT, "name a result to write, such as -o flux.csv");
    }
    job->paths = calloc(job->line->option_count, sizeof *job->paths);
    if (job->paths == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    for (int n = 0; option_nth(job->line, "output", n) != NULL; n++) {
        const char *path = option_nth(job->line, "output", n);
        if (rank_index() == 0) {
            TRY(check_output_path(job->line, path, error));
        }
        if (!has_extension(path, ".pvd")) {
            job->paths[job->path_count++] = path;
        } else if (job->series_path == NULL) {
            job->series_path = path;
        } else {
            return FAIL(error, TT_BAD_INPUT, "%s would be a second series; give one", path);
        }
    }
    return TT_OK;
}

/* The ranks of a node take its GPUs in turn. The first has GPU 0 without asking. */
static tt_status select_gpu(tt_error *error)
{
    const int gpus = rank_on_node() > 0 ? tt_device_count() : 0;
    return gpus > 1 ? tt_device_select(rank_on_node() % gpus, error) : TT_OK;
}

static bool kernel_starts_with(const tally_job *job, const char *start)
{
    const char *kernel = option_text(job->line, "kernel");
    return strncmp(kernel != NULL ? kernel : "auto", start, strlen(start)) == 0;
}

tt_status job_open(tally_job *job, const command_line *line, tt_error *error)
{
    *job = (tally_job){.line = line, .stage_start = clock_seconds(), .extent = extent_empty()};
    if (rank_count() == 1) {
        launch_warn_of_lone_tasks();
    }
    if (kernel_starts_with(job, "cuda")) {
        TRY(select_gpu(error));
    }
    TRY(tally_from_options(line, &job->tally, error));
    TRY(list_outputs(job, error));
    TRY(check_same_scoring(line, job->tally, error));
    TRY(tt_energy_watch_create(job->tally, &job->energies, error));
    if (rank_index() > 0) {
        return TT_OK;
    }
    if (job->path_count > 0) {
        const tt_write_options options = write_options(job);
        TRY(tt_results_check(tt_tally_describe(job->tally), job->path_count, job->paths, &options,
                             error));
    }
    warn_of_outputs(line, job->tally);
    return TT_OK;
}

tt_status job_prepare(tally_job *job, tt_error *error)
{
    if (kernel_starts_with(job, "auto") && job->histories / rank_count() >= HISTORIES_WORTH_A_GPU) {
        TRY(select_gpu(error));
    }
    if (job->series_path == NULL || rank_index() > 0) {
        return TT_OK;
    }
    if (job->batches > TT_MAX_SERIES_FILES) {
        return FAIL(error, TT_BAD_INPUT,
                    "%s would list %" PRId64 " files, and the limit is %d; give fewer --batches",
                    job->series_path, job->batches, TT_MAX_SERIES_FILES);
    }
    return tt_series_create(job->tally, job->series_path, &job->series, error);
}

tt_status job_add_to_series(tally_job *job, tt_error *error)
{
    if (job->series == NULL) {
        return TT_OK;
    }
    job_enter(job, STAGE_WRITE);
    return tt_series_add(job->series, error);
}

tt_status job_finish(tally_job *job, tt_error *error)
{
    job_enter(job, STAGE_WRITE);
    tt_summary summary;
    TRY(tt_tally_summarize(job->tally, &summary, error));
    if (job->path_count > 0) {
        const tt_write_options options = write_options(job);
        TRY(tt_results_write(job->tally, job->path_count, job->paths, &options, error));
    }
    job_enter(job, STAGE_WRITE);
    progress_clear();
    print_summary(job, &summary);
    if (tt_tally_describe(job->tally)->profile) {
        print_profile(job);
    }
    print_warnings(job, &summary);
    return TT_OK;
}

void job_close(tally_job *job)
{
    tt_series_destroy(job->series);
    tt_provenance_destroy(job->provenance);
    tt_energy_watch_destroy(job->energies);
    tt_tally_destroy(job->tally);
    free(job->paths);
}
