#include "bench/session.h"

#include <math.h>

static void on_workload(session *bench, int workload_index)
{
    if (workload_index != POINT && workload_index != UNIFORM) {
        return;
    }
    trial setup = {kernel_named("sequential"), .call_seconds = bench->call_seconds};
    outcome result;
    const double sequential =
        session_measure(bench, &setup, &result) ? result.crossings_per_s : NAN;
    setup.kernel = kernel_named("openmp");
    for (setup.threads = 1; setup.threads > 0;
         setup.threads = next_core_count(bench, setup.threads)) {
        if (session_measure(bench, &setup, &result)) {
            session_row(bench, &threads_study, "%s\t%d\t%.3g\t%s", bench->loaded.input.name,
                        setup.threads, result.crossings_per_s / sequential,
                        outcome_cells(&result).text);
        }
    }
}

EMBED_TEXT(threads_script, "plots/threads.gp");
const study threads_study = {.name = "threads",
                             .summary = "The openmp kernel against its thread count",
                             .header = "workload\tthreads\tratio_to_sequential\t" OUTCOME_HEADER,
                             .keys = 2,
                             .figure = "crossings_per_s",
                             .script = threads_script,
                             .longer = true,
                             .on_workload = on_workload};
