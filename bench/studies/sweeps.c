/* The `point` workload with one thing varied: the voxels, the mean free path or the histories. */
#include "bench/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void measure_point(session *bench, const study *which, const workload *input, double value)
{
    if (!session_load(bench, input, session_histories(bench, 10))) {
        return;
    }
    for (int index = 0; index < tt_kernel_count(); index++) {
        const trial setup = {tt_kernel_describe(index), .call_seconds = bench->call_seconds / 10};
        outcome result;
        if (session_measure(bench, &setup, &result)) {
            session_row(bench, which, "%.10g\t%s\t%.4g\t%s", value, setup.kernel.name,
                        result.time.seconds / (double)result.part->histories,
                        outcome_cells(&result).text);
        }
    }
}

static void run_voxels(session *bench)
{
    static const int sides[] = {7, 15, 31, 63, 101, 191};
    for (int n = 0; n < LENGTH(sides); n++) {
        workload input = workloads[POINT];
        for (int a = 0; a < 3; a++) {
            input.mesh.axis[a].count = sides[n];
        }
        measure_point(bench, &voxels_study, &input, (double)workload_voxels(&input));
    }
}

static void run_mfp(session *bench)
{
    static const double paths[] = {0.1, 0.3, 1, 3, 10, 30};
    for (int n = 0; n < LENGTH(paths); n++) {
        workload input = workloads[POINT];
        input.mean_free_path = paths[n];
        measure_point(bench, &mfp_study, &input, paths[n]);
    }
}

/* Times a kernel from the caller's arrays to sums in host memory. Leaves `part` NULL if not. */
static void measure_round_trip(session *bench, tt_kernel_info kernel, outcome *result)
{
    const trial setup = {kernel, .from = PAGEABLE_MEMORY, .fetch = true, .summarize = true};
    if (kernel_is_fused(&kernel) || !session_measure(bench, &setup, result)) {
        result->part = NULL;
    }
}

static void record_round_trip(session *bench, const char *name, const outcome *result, double best)
{
    if (result->part != NULL) {
        session_row(bench, &histories_study, "%" PRId64 "\t%s\t%s\t%.3g\t%s",
                    result->part->histories, name, result->summary.kernel,
                    result->time.seconds / best,
                    /* the history count is already the first cell */
                    strchr(outcome_cells(result).text, '\t') + 1);
    }
}

static double best_seconds(const outcome *results)
{
    double best = HUGE_VAL;
    for (int index = 0; index < tt_kernel_count(); index++) {
        best = results[index].part ? fmin(best, results[index].time.seconds) : best;
    }
    return best;
}

static void keep_faster(session *bench, tt_kernel_info kernel, outcome *kept)
{
    outcome again;
    measure_round_trip(bench, kernel, &again);
    if (again.part != NULL && again.time.seconds < kept->time.seconds) {
        *kept = again;
    }
}

/* A host's speed drifts by more than `auto` differs from the best kernel. So it and the kernels
 * near the best take turns, and each keeps its lowest median. */
static void measure_contenders(session *bench, outcome *results, outcome *automatic)
{
    enum { MORE_ROUNDS = 4 };
    const tt_kernel_info chooser = {.name = "auto"};
    const double near_best = 1.5 * best_seconds(results);
    measure_round_trip(bench, chooser, automatic);
    for (int round = 0; round < MORE_ROUNDS && automatic->part != NULL; round++) {
        for (int index = 0; index < tt_kernel_count(); index++) {
            if (results[index].part != NULL && results[index].time.seconds < near_best) {
                keep_faster(bench, tt_kernel_describe(index), &results[index]);
            }
        }
        keep_faster(bench, chooser, automatic);
    }
}

/* `results` holds each kernel's latest outcome. One that was slow and far behind is dropped. */
static void measure_count(session *bench, outcome *results)
{
    const double limit = fmax(bench->call_seconds / 10, 2 * best_seconds(results));
    for (int index = 0; index < tt_kernel_count(); index++) {
        if (results[index].time.seconds < limit) {
            measure_round_trip(bench, tt_kernel_describe(index), &results[index]);
        } else {
            results[index] = (outcome){.time.seconds = HUGE_VAL};
        }
    }
    if (best_seconds(results) == HUGE_VAL) {
        return;
    }
    outcome automatic;
    measure_contenders(bench, results, &automatic);
    const double best = best_seconds(results);
    for (int index = 0; index < tt_kernel_count(); index++) {
        record_round_trip(bench, tt_kernel_describe(index).name, &results[index], best);
    }
    record_round_trip(bench, "auto", &automatic, best);
}

static void run_histories(session *bench)
{
    static const int64_t counts[] = {50, 200, 1000, 5000, 20000, 100000, 500000, 2000000};
    outcome *results = calloc(tt_kernel_count(), sizeof *results);
    if (results == NULL) {
        session_fail(bench, TT_NO_RESOURCE, "out of memory");
        return;
    }
    for (int n = 0; n < LENGTH(counts) && counts[n] <= bench->histories; n++) {
        if (session_load(bench, &workloads[POINT], counts[n])) {
            measure_count(bench, results);
        }
    }
    free(results);
}

EMBED_TEXT(voxels_script, "plots/voxels.gp");
const study voxels_study = {.name = "voxels",
                            .summary = "Time against the voxel count, at constant volume",
                            .header = "voxels\tkernel\tseconds_per_history\t" OUTCOME_HEADER,
                            .keys = 2,
                            .figure = "crossings_per_s",
                            .script = voxels_script,
                            .run = run_voxels};

EMBED_TEXT(mfp_script, "plots/mfp.gp");
const study mfp_study = {.name = "mfp",
                         .summary = "Time against the mean free path",
                         .header = "mean_free_path\tkernel\tseconds_per_history\t" OUTCOME_HEADER,
                         .keys = 2,
                         .figure = "crossings_per_s",
                         .script = mfp_script,
                         .run = run_mfp};

EMBED_TEXT(histories_script, "plots/histories.gp");
const study histories_study = {
    .name = "histories",
    .summary = "Time against the history count, transfers included, and what auto picks",
    .header = "histories\tkernel\tscored_by\tratio_to_best\t" SPEED_HEADER,
    .keys = 2,
    .figure = "crossings_per_s",
    .script = histories_script,
    .run = run_histories};
