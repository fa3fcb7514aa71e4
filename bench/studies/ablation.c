#include "bench/session.h"

#include <string.h>

enum { SMALL_CALL = 10000 };

static void record(session *bench, const trial *setup, const char *without, const outcome *result,
                   const outcome *whole)
{
    session_row(bench, &ablation_study, "%s%s\t%s\t%s\t%.3g\t%s", bench->loaded.input.name,
                setup->call_segments > 0 ? "-calls" : "", setup->kernel.name, without,
                result->crossings_per_s / whole->crossings_per_s, outcome_cells(result).text);
}

/* Gathering is the one technique that small calls measure, and a large call does not. */
static void take_apart(session *bench, tt_kernel_info kernel, bool small_calls)
{
    trial setup = {kernel, .call_segments = small_calls ? SMALL_CALL : 0,
                   .call_seconds = bench->call_seconds / 2};
    outcome whole = {0};
    for (int n = 0; n < tt_technique_count; n++) {
        if (strcmp(tt_techniques[n].kernel, kernel.name) != 0 ||
            (tt_techniques[n].flag == TT_GATHER) != small_calls) {
            continue;
        }
        if (setup.part == NULL) {
            if (!session_measure(bench, &setup, &whole)) {
                return;
            }
            record(bench, &setup, "nothing", &whole, &whole);
            setup.part = whole.part;
        }
        setup.tuning.disabled = tt_techniques[n].flag;
        outcome result;
        if (session_measure(bench, &setup, &result)) {
            record(bench, &setup, tt_techniques[n].name, &result, &whole);
        }
    }
}

static void on_workload(session *bench, int workload_index)
{
    for (int index = 0; index < tt_kernel_count() && workload_index < STANDARD_WORKLOADS; index++) {
        take_apart(bench, tt_kernel_describe(index), false);
        if (workload_index == POINT) {
            take_apart(bench, tt_kernel_describe(index), true);
        }
    }
}

EMBED_TEXT(ablation_script, "plots/ablation.gp");
const study ablation_study = {
    .name = "ablation",
    .summary = "The tuned kernels with each technique switched off in turn",
    .header = "workload\tkernel\twithout\trelative_speed\t" OUTCOME_HEADER,
    .keys = 3,
    .figure = "crossings_per_s",
    .script = ablation_script,
    .longer = true,
    .on_workload = on_workload};
