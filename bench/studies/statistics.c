/* The same histories in ever more batches, down to one history each. */
#include "bench/session.h"
#include "core/numbers.h"

#include <inttypes.h>

enum { MOST_HISTORIES = 10000 };

static void vary_batches(session *bench, const char *kernel, int64_t histories)
{
    trial setup = {kernel_named(kernel), .from = PAGEABLE_MEMORY, .repetitions = 2};
    for (int64_t batches = 1; setup.batches < histories; batches *= 10) {
        setup.batches = tt_min(batches, histories);
        outcome result;
        if (session_measure(bench, &setup, &result)) {
            session_row(bench, &statistics_study, "%" PRId64 "\t%s\t%" PRId64 "\t%s",
                        workload_voxels(&bench->loaded.input), kernel, setup.batches,
                        outcome_cells(&result).text);
        }
    }
}

static void run(session *bench)
{
    /* The tracks cross as many voxels in both, so any difference is the cost of idle voxels. */
    const workload meshes[] = {
        {"point-101", CUBE(101, 0.25), .mean_free_path = 1, .fields = TT_HISTORY},
        {"point-161", CUBE(161, 0.25), .mean_free_path = 1, .fields = TT_HISTORY}};
    const int64_t histories = tt_min(bench->histories, MOST_HISTORIES);
    for (int n = 0; n < LENGTH(meshes); n++) {
        if (session_load(bench, &meshes[n], histories)) {
            vary_batches(bench, "openmp", histories);
            vary_batches(bench, "cuda-track", histories);
        }
    }
}

EMBED_TEXT(statistics_script, "plots/statistics.gp");
const study statistics_study = {
    .name = "statistics",
    .summary = "The cost of statistics, from one batch to a batch for each history",
    .header = "voxels\tkernel\tbatches\t" OUTCOME_HEADER,
    .keys = 3,
    .figure = "crossings_per_s",
    .script = statistics_script,
    .longer = true,
    .run = run};
