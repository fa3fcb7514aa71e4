/* The benchmark's GPU functions in a build without CUDA. */
#include "bench/baseline/trace.h"
#include "bench/probes.h"
#include "bench/timing.h"
#include "core/device.h"
#include "core/error.h"

static tt_status no_gpu(tt_error *error)
{
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status task_run_between_events(const task *work, double *seconds, tt_error *error)
{
    (void)work;
    *seconds = 0;
    return no_gpu(error);
}

tt_status baseline_launch(void *context, tt_error *error)
{
    (void)context;
    return no_gpu(error);
}

tt_status probe_gpu_atomics(void *context, tt_error *error)
{
    (void)context;
    return no_gpu(error);
}

tt_status probe_gpu_reading(void *context, tt_error *error)
{
    (void)context;
    return no_gpu(error);
}
