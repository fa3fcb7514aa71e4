#include "tally/kernels/workspace.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/counts.h"

tt_workspace *tt_workspace_of(tt_workspaces *workspaces, const tt_kernel *kernel)
{
    return kernel->on_gpu ? &workspaces->device : &workspaces->host;
}

bool tt_workspace_is_ready(const tt_workspace *workspace)
{
    return workspace->reports.data != NULL;
}

tt_status tt_ready_workspace(tt_workspaces *workspaces, const tt_kernel *kernel,
                             const tt_bins *bins, tt_error *error)
{
    tt_workspace *workspace = tt_workspace_of(workspaces, kernel);
    if (tt_workspace_is_ready(workspace)) {
        return TT_OK;
    }
    const tt_memory memory = kernel->on_gpu ? TT_DEVICE : TT_HOST;
    for (int n = 0; n < TT_SCRATCH_BLOCKS; n++) {
        workspace->scratch[n].memory = memory;
    }
    workspace->tables.memory = memory;
    workspace->walked.memory = memory;
    workspace->reports.memory = memory;
    workspace->bins = *bins;
    if (kernel->on_gpu) {
        workspaces->taken_report.memory = TT_PINNED;
        TT_TRY(tt_block_reserve(&workspaces->taken_report, sizeof(tt_report), workspaces->stream,
                                error));
        TT_TRY(
            tt_bins_upload(bins, &workspace->bins, &workspace->tables, workspaces->stream, error));
    }
    return tt_block_reserve(&workspace->reports, 2 * sizeof(tt_report), workspaces->stream, error);
}

static tt_status collect(tt_workspaces *workspaces, tt_workspace *workspace, tt_counts *counts,
                         tt_filter_counts *outside, tt_error *error)
{
    if (!workspace->unreported) {
        return TT_OK;
    }
    tt_report *taken = workspace->reports.data;
    if (workspace->reports.memory == TT_DEVICE) {
        taken = workspaces->taken_report.data;
        TT_TRY(tt_device_take((uint64_t *)taken, workspace->reports.data,
                              sizeof *taken / sizeof(uint64_t), workspaces->stream, error));
    }
    const tt_report report = *taken;
    *taken = (tt_report){0};
    workspace->unreported = false;
    workspaces->paths |= (unsigned)report.paths;
    workspaces->lost += report.lost;
    const tt_counters crossings = {.crossings = report.counters.crossings};
    const tt_counters *counters = workspaces->sifted ? &crossings : &report.counters;
    tt_add_counts(counts,
                  &(tt_counts){.segments = (int64_t)counters->segments,
                               .crossings = (int64_t)counters->crossings,
                               .segments_outside_energy = (int64_t)counters->outside_energy,
                               .segments_without_response = (int64_t)counters->without_response,
                               .length = counters->length,
                               .length_outside_energy = counters->length_outside_energy});
    tt_add_counts(counts, &report.sifted.counts);
    tt_add_filter_counts(outside, &report.sifted.outside);
    if (report.bad_segment != 0 && workspaces->bad_label < 0) {
        workspaces->bad_label = (int64_t)~report.bad_segment;
    }
    return TT_OK;
}

tt_status tt_collect_reports(tt_workspaces *workspaces, tt_counts *counts,
                             tt_filter_counts *outside, tt_error *error)
{
    TT_TRY(collect(workspaces, &workspaces->host, counts, outside, error));
    return collect(workspaces, &workspaces->device, counts, outside, error);
}

void tt_count_device_call(tt_workspaces *workspaces)
{
    workspaces->device_calls = tt_min(workspaces->device_calls + 1, TT_MAX_LABELLED_CALLS);
}

void tt_workspaces_forget(tt_workspaces *workspaces)
{
    workspaces->bad_label = -1;
    workspaces->device_calls = 0;
    workspaces->lost = 0;
    workspaces->paths = 0;
    workspaces->device.survey_age = (tt_survey_age){0};
}

static void free_workspace(tt_workspace *workspace)
{
    for (int n = 0; n < TT_SCRATCH_BLOCKS; n++) {
        tt_block_free(&workspace->scratch[n]);
    }
    tt_block_free(&workspace->tables);
    tt_block_free(&workspace->reports);
    tt_array_buffer_free(&workspace->walked);
    tt_sifter_free(&workspace->sifter);
}

void tt_workspaces_free(tt_workspaces *workspaces)
{
    if (workspaces->device.unreported) {
        tt_device_wait(workspaces->stream, NULL);
    }
    tt_block_free(&workspaces->taken_report);
    free_workspace(&workspaces->device);
    free_workspace(&workspaces->host);
}
