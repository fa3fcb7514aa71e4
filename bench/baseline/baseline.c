#include "bench/baseline/baseline.h"

#include "core/device.h"
#include "core/error.h"

#include <stdlib.h>

tt_kernel_info baseline_describe(void)
{
    return (tt_kernel_info){.name = BASELINE_NAME,
                            .on_gpu = true,
                            .built = TT_CUDA_BUILD,
                            .obstacle = tt_device_obstacle()};
}

bool baseline_takes(const tt_mesh_options *mesh)
{
    return mesh->kind == TT_CARTESIAN && !mesh->axis[0].edges && !mesh->axis[1].edges &&
           !mesh->axis[2].edges;
}

baseline_job baseline_job_for(const tt_mesh_options *mesh, const tt_segments *segments,
                              double *sums)
{
    baseline_job job = {.segments = *segments};
    job.sums = sums;
    for (int a = 0; a < 3; a++) {
        job.count[a] = (int)mesh->axis[a].count;
        job.stride[a] = a == 0 ? 1 : job.stride[a - 1] * job.count[a - 1];
        job.low[a] = mesh->axis[a].low;
        job.high[a] = mesh->axis[a].high;
        job.width[a] = (job.high[a] - job.low[a]) / job.count[a];
        job.per_width[a] = 1 / job.width[a];
    }
    return job;
}

static size_t bytes_of_sums(const baseline_job *job)
{
    return sizeof(double) * job->stride[2] * job->count[2];
}

static tt_status clear_sums(void *context, tt_error *error)
{
    const baseline_job *job = context;
    return tt_device_clear(job->sums, bytes_of_sums(job), NULL, error);
}

static tt_status time_and_check(tracks *loaded, baseline_job *job, double *fetched, outcome *result,
                                tt_error *error)
{
    const task work = {
        .prepare = clear_sums, .run = baseline_launch, .context = job, .on_gpu = true};
    TT_TRY(task_time(&work, NULL, 3, &result->time, error));
    TT_TRY(tt_device_copy(fetched, job->sums, bytes_of_sums(job), NULL, error));
    TT_TRY(tracks_expect(loaded, result->part, error));
    result->agreement = reference_compare_values(&result->part->expected, fetched);
    result->crossings = result->part->expected.crossings;
    result->crossings_per_s = (double)result->crossings / result->time.seconds;
    return TT_OK;
}

tt_status baseline_run(tracks *loaded, outcome *result, tt_error *error)
{
    *result = (outcome){.part = tracks_largest(loaded)};
    tt_segments segments;
    TT_TRY(tracks_segments(loaded, result->part->segments, TT_DEVICE, &segments, error));
    baseline_job job = baseline_job_for(&loaded->input.mesh, &segments, NULL);
    void *sums = NULL;
    TT_TRY(tt_device_allocate(TT_DEVICE, bytes_of_sums(&job), &sums, error));
    job.sums = sums;
    double *fetched = malloc(bytes_of_sums(&job));
    const tt_status status =
        fetched ? time_and_check(loaded, &job, fetched, result, error) : TT_OUT_OF_MEMORY(error);
    free(fetched);
    tt_device_release(TT_DEVICE, sums);
    return status;
}
