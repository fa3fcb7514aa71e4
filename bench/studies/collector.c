/* Segments fed one at a time through a collector, against the same in one call, and the price of
 * handing a batch's sums back. */
#include "bench/session.h"
#include "core/error.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { TURNS = 3, REPETITIONS = 3, MOST_HISTORIES_A_THREAD = 100000 };
enum { ONE_CALL, FED, TAKEN, WAYS };

typedef struct variant {
    const char *name;
    tt_storage storage;
    bool exact;
    int64_t spare_bytes;
} variant;

static const variant variants[] = {{"dense", TT_STORAGE_DENSE, false, 0},
                                   {"no-spares", TT_STORAGE_DENSE, false, -1},
                                   {"256MiB-spares", TT_STORAGE_DENSE, false, 1 << 28},
                                   {"sparse", TT_STORAGE_SPARSE, false, 0},
                                   {"exact", TT_STORAGE_DENSE, true, 0}};

typedef struct contest {
    const tt_kernel_info *kernel;
    const variant *sums_kind;
    int threads;
    tt_segments segments;
    tt_tally *tally;
    tt_collector *collector;
    tt_feeder **feeders; /* by thread */
    double *sums;        /* by bin */
    double seconds[WAYS];
} contest;

static tt_status empty_tally(void *context, tt_error *error)
{
    const contest *work = context;
    TT_TRY(tt_tally_reset(work->tally, error));
    return tt_tally_wait(work->tally, error);
}

static tt_status score_in_one_call(void *context, tt_error *error)
{
    const contest *work = context;
    TT_TRY(tt_tally_score(work->tally, &work->segments, error));
    return tt_tally_wait(work->tally, error);
}

static tt_status feed_one_by_one(void *context, tt_error *error)
{
    const contest *work = context;
    const tt_segments all = work->segments;
    int refused = 0;
#pragma omp parallel firstprivate(all) reduction(+ : refused)
    {
        tt_feeder *feeder = work->feeders[omp_get_thread_num()];
        tt_step step = {.size = sizeof step};
#pragma omp for schedule(dynamic, 4096)
        for (int64_t n = 0; n < all.count; n++) {
            step.x = all.x[n];
            step.y = all.y[n];
            step.z = all.z[n];
            step.u = all.u[n];
            step.v = all.v[n];
            step.w = all.w[n];
            step.length = all.length[n];
            step.weight = all.weight[n];
            refused += tt_feeder_add(feeder, &step, NULL) != TT_OK;
        }
    }
    TT_TRY(tt_collector_flush(work->collector, error));
    return refused == 0 ? tt_tally_wait(work->tally, error)
                        : TT_FAIL(error, TT_BAD_INPUT, "%d segments were refused", refused);
}

static tt_status take_batch(void *context, tt_error *error)
{
    const contest *work = context;
    const tt_batch_arrays arrays = {.size = sizeof arrays, .columns = &work->sums};
    return tt_tally_take_batch(work->tally, &arrays, error);
}

static tt_status set_up(contest *work, const tracks *loaded, tt_error *error)
{
    tt_tally_options options = loaded->scoring;
    options.kernel = work->kernel->name;
    options.storage = work->sums_kind->storage;
    options.exact = work->sums_kind->exact;
    const tt_collector_options spares = {sizeof spares,
                                         .spare_bytes = work->sums_kind->spare_bytes};
    TT_TRY(tt_tally_create(&options, &work->tally, error));
    TT_TRY(tt_collector_create(work->tally, &spares, &work->collector, error));
    work->feeders = (tt_feeder **)calloc(work->threads, sizeof(tt_feeder *));
    work->sums = calloc(workload_voxels(&loaded->input), sizeof *work->sums);
    if (work->feeders == NULL || work->sums == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int thread = 0; thread < work->threads; thread++) {
        TT_TRY(tt_feeder_create(work->collector, &work->feeders[thread], error));
    }
    return TT_OK;
}

/* The ways take turns, and each keeps its lowest median, so a busy spell favours none. */
static tt_status time_ways(contest *work, tt_error *error)
{
    const task ways[WAYS] = {[ONE_CALL] = {empty_tally, score_in_one_call, work},
                             [FED] = {empty_tally, feed_one_by_one, work},
                             [TAKEN] = {feed_one_by_one, take_batch, work}};
    for (int turn = 0; turn < TURNS * WAYS; turn++) {
        const int way = turn % WAYS;
        timing time;
        TT_TRY(task_time(&ways[way], NULL, REPETITIONS, &time, error));
        work->seconds[way] = turn < WAYS ? time.seconds : fmin(work->seconds[way], time.seconds);
    }
    return TT_OK;
}

static tt_status run_contest(contest *work, tracks *loaded, sample *part, tt_agreement *agreement,
                             tt_error *error)
{
    TT_TRY(tracks_segments(loaded, part->segments, loaded->host.memory, &work->segments, error));
    TT_TRY(set_up(work, loaded, error));
    TT_TRY(time_ways(work, error));
    for (int64_t bin = 0; bin < workload_voxels(&loaded->input); bin++) {
        work->sums[bin] = 0;
    }
    TT_TRY(feed_one_by_one(work, error));
    TT_TRY(take_batch(work, error));
    *agreement = reference_compare_values(&part->expected, work->sums);
    return TT_OK;
}

static void measure(session *bench, const tt_kernel_info *kernel, int threads, const variant *kind)
{
    tracks *loaded = &bench->loaded;
    sample *part = tracks_largest(loaded);
    while (part > loaded->samples && part->histories > (int64_t)MOST_HISTORIES_A_THREAD * threads) {
        part--;
    }
    tt_error error;
    if (!session_check(bench, "collector", tracks_expect(loaded, part, &error), &error)) {
        return;
    }
    contest work = {.kernel = kernel, .sums_kind = kind, .threads = threads};
    tt_agreement agreement = {0};
    const int all_threads = omp_get_max_threads();
    omp_set_num_threads(threads);
    const tt_status status = run_contest(&work, loaded, part, &agreement, &error);
    omp_set_num_threads(all_threads);
    if (session_check(bench, "collector", status, &error)) {
        const double *seconds = work.seconds;
        session_judge(bench, "the collector", &agreement);
        session_row(bench, &collector_study, "%s\t%s\t%s\t%d\t%.3g\t%.3g\t%.3g\t%.3g\t%s",
                    loaded->input.name, kernel->name, kind->name, threads,
                    1e9 * seconds[ONE_CALL] / (double)part->segments,
                    1e9 * seconds[FED] / (double)part->segments, seconds[FED] / seconds[ONE_CALL],
                    1e9 * seconds[TAKEN] / (double)workload_voxels(&loaded->input),
                    verdict(&agreement));
    }
    tt_collector_destroy(work.collector);
    tt_tally_destroy(work.tally);
    free((void *)work.feeders);
    free(work.sums);
}

static void on_workload(session *bench, int workload_index)
{
    if (workload_index != POINT && workload_index != UNIFORM) {
        return;
    }
    const tt_kernel_info cpu = kernel_named("openmp");
    const tt_kernel_info gpu = kernel_named("cuda-track");
    for (int threads = 1; threads > 0 && session_can_run(bench, &cpu);
         threads = next_core_count(bench, threads)) {
        const bool extreme = threads == 1 || next_core_count(bench, threads) <= 0;
        const size_t kinds = extreme ? sizeof variants / sizeof *variants : 1;
        for (size_t kind = 0; kind < kinds; kind++) {
            if (threads > 1 || variants[kind].spare_bytes == 0) {
                measure(bench, &cpu, threads, &variants[kind]);
            }
        }
    }
    if (session_can_run(bench, &gpu)) {
        measure(bench, &gpu, bench->machine.threads, &variants[0]);
    }
}

const study collector_study = {
    .name = "collector",
    .summary = "Segments fed one at a time, against one large call",
    .header = "workload\tkernel\tsums\tthreads\tns_in_one_call\tns_per_segment\tratio_to_one_call\t"
              "take_ms_per_million_bins\tagrees",
    .keys = 4,
    .figure = "ns_per_segment",
    .longer = true,
    .on_workload = on_workload};
