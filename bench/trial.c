#include "bench/trial.h"

#include "core/error.h"
#include "core/numbers.h"

#include <math.h>
#include <omp.h>
#include <string.h>

/* What one timed call works on. */
typedef struct call {
    const trial *setup;
    tracks *loaded;
    tt_tally *tally;
    int64_t histories;
    tt_segments segments;
} call;

bool kernel_is_fused(const tt_kernel_info *kernel)
{
    return strcmp(kernel->name, "cuda-fused") == 0;
}

static bool stays_on_gpu(const trial *setup)
{
    return setup->kernel.on_gpu && setup->from == OWN_MEMORY && !setup->fetch;
}

tt_status score_in_calls(tt_tally *tally, const tt_segments *segments, int64_t call_segments,
                         tt_error *error)
{
    const int64_t step = call_segments > 0 ? call_segments : segments->count;
    for (int64_t first = 0; first < segments->count; first += step) {
        const tt_segments part =
            tt_segments_slice(segments, first, tt_min(step, segments->count - first));
        TT_TRY(tt_tally_score(tally, &part, error));
    }
    return TT_OK;
}

static tt_status prepare_call(void *context, tt_error *error)
{
    const call *work = context;
    TT_TRY(tt_tally_reset(work->tally, error));
    if (work->setup->batches > 0) {
        TT_TRY(tt_tally_plan(work->tally, work->histories, work->setup->batches, 0, error));
    }
    return tt_tally_wait(work->tally, error);
}

static tt_status run_call(void *context, tt_error *error)
{
    const call *work = context;
    if (kernel_is_fused(&work->setup->kernel)) {
        TT_TRY(tt_tally_run(work->tally, work->loaded->walk, 0, work->histories, error));
    } else if (work->setup->batches > 0) {
        TT_TRY(tt_tally_score_histories(work->tally, &work->segments, error));
        TT_TRY(tt_tally_advance(work->tally, work->histories, error));
    } else {
        TT_TRY(score_in_calls(work->tally, &work->segments, work->setup->call_segments, error));
    }
    if (work->setup->fetch) {
        return tt_tally_fetch(work->tally, error);
    }
    /* A small call is only gathered, and its scoring must come before the closing event. */
    return stays_on_gpu(work->setup) ? tt_tally_flush(work->tally, error)
                                     : tt_tally_wait(work->tally, error);
}

static tt_status aim(call *work, const sample *part, tt_error *error)
{
    tt_memory memory = work->loaded->host.memory;
    if (work->setup->from == PAGEABLE_MEMORY) {
        memory = TT_HOST;
    } else if (work->setup->from == OWN_MEMORY && work->setup->kernel.on_gpu) {
        memory = TT_DEVICE;
    }
    work->histories = part->histories;
    return tracks_segments(work->loaded, part->segments, memory, &work->segments, error);
}

/* Whether a sample ten times this one would take too long. Time that did not grow since the
 * sample before is fixed cost, such as a pass over the mesh. Time that grew faster than the input
 * is another process's doing. */
static bool next_is_too_slow(double before, double seconds, double input_ratio, double limit)
{
    seconds = fmin(seconds, 2 * input_ratio * before);
    const double growth = seconds - before;
    return growth > seconds / 3 && seconds + 10 * growth > limit;
}

/* Climbs through the samples. If it stops short of the largest, `latest` is a lap on the one
 * chosen; otherwise its cost is 0. */
static tt_status choose_sample(call *work, const task *job, sample **part, lap *latest,
                               tt_error *error)
{
    const double limit = work->setup->call_seconds;
    const sample *largest = tracks_largest(work->loaded);
    TT_TRY(aim(work, &(sample){.histories = 1, .segments = 1}, error));
    TT_TRY(task_lap(job, latest, error)); /* loads the code and allocates */
    TT_TRY(task_lap(job, latest, error));
    for (*part = work->loaded->samples; *part != largest; ++*part) {
        const double before = latest->seconds;
        const double ratio = (double)(*part)->segments / (double)work->segments.count;
        TT_TRY(aim(work, *part, error));
        TT_TRY(task_lap(job, latest, error));
        if (next_is_too_slow(before, latest->seconds, ratio, limit)) {
            TT_TRY(task_lap(job, latest, error)); /* the first may have paid for new memory */
            if (next_is_too_slow(before, latest->seconds, ratio, limit)) {
                return TT_OK;
            }
        }
    }
    latest->cost = 0;
    return TT_OK;
}

static tt_status time_calls(call *work, outcome *result, tt_error *error)
{
    const trial *setup = work->setup;
    tt_tally_options options = work->loaded->scoring;
    options.kernel = setup->kernel.name;
    options.exact = setup->exact;
    options.storage = setup->sparse ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;
    TT_TRY(tt_tally_create_tuned(&options, setup->tuning, &work->tally, error));

    const task job = {prepare_call, run_call, work, .on_gpu = stays_on_gpu(setup)};
    lap warm_up = {0};
    result->part = setup->part ? setup->part : tracks_largest(work->loaded);
    if (setup->part == NULL && setup->call_seconds > 0) {
        TT_TRY(choose_sample(work, &job, &result->part, &warm_up, error));
    }
    TT_TRY(aim(work, result->part, error));
    return task_time(&job, warm_up.cost > 0 ? &warm_up : NULL,
                     setup->repetitions > 0 ? setup->repetitions : 3, &result->time, error);
}

/* The tally still holds what the last timed call scored. */
static tt_status check_last_call(const call *work, outcome *result, tt_error *error)
{
    if (work->setup->batches == 0) {
        TT_TRY(tt_tally_end_batch(work->tally, 1, error));
    }
    tt_counts counts;
    TT_TRY(tt_tally_counts(work->tally, &counts, error));
    result->crossings = counts.crossings;
    result->crossings_per_s = (double)counts.crossings / result->time.seconds;
    if (work->setup->summarize) {
        TT_TRY(tt_tally_summarize(work->tally, &result->summary, error));
    }
    TT_TRY(tracks_expect(work->loaded, result->part, error));
    return reference_compare(&result->part->expected, work->tally, &result->agreement, error);
}

tt_status trial_run(tracks *loaded, const trial *setup, outcome *result, tt_error *error)
{
    call work = {.setup = setup, .loaded = loaded};
    *result = (outcome){0};
    const int all_threads = omp_get_max_threads();
    /* Threads that check the input would go on spinning, and slow the baseline's core. */
    const int usual_threads = strcmp(setup->kernel.name, "sequential") == 0 ? 1 : all_threads;
    omp_set_num_threads(setup->threads > 0 ? setup->threads : usual_threads);
    tt_status status = time_calls(&work, result, error);
    omp_set_num_threads(all_threads);
    if (status == TT_OK && !setup->time_only) {
        status = check_last_call(&work, result, error);
    }
    tt_tally_destroy(work.tally);
    return status;
}
