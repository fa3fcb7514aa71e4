/* Every kernel on every workload, and two more views of the same runs. */
#include "bench/baseline/baseline.h"
#include "bench/session.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The time from host segments to sums in host memory. Adds any disagreement to the result. */
static double time_with_transfer(session *bench, trial setup, outcome *result)
{
    if (!setup.kernel.on_gpu) {
        return result->time.seconds;
    }
    if (strcmp(setup.kernel.name, BASELINE_NAME) == 0) {
        return NAN; /* it takes device segments only */
    }
    if (setup.exact && workload_is_big(&bench->loaded.input)) {
        return NAN; /* ten gigabytes of digits, which no user fetches in that form */
    }
    setup.from = PINNED_MEMORY;
    setup.fetch = true;
    setup.part = result->part;
    setup.repetitions = 1;
    setup.time_only = workload_is_big(&bench->loaded.input);
    outcome moved;
    if (!session_measure(bench, &setup, &moved)) {
        return NAN;
    }
    if (result->agreement.disagreeing == 0 && moved.agreement.disagreeing > 0) {
        result->agreement = moved.agreement;
    }
    return moved.time.seconds;
}

static void measure_kernel(session *bench, tt_kernel_info kernel, bool exact)
{
    const trial setup = {kernel, .exact = exact, .call_seconds = bench->call_seconds};
    outcome result;
    if (!session_measure(bench, &setup, &result)) {
        return;
    }
    const double with_transfer = time_with_transfer(bench, setup, &result);
    const tt_agreement *check = &result.agreement;
    char names[256];
    snprintf(names, sizeof names, "%s\t%s%s", bench->loaded.input.name, kernel.name,
             exact ? "+exact" : "");
    session_row(bench, &kernels_study,
                "%s\t%" PRId64 "\t%" PRId64 "\t%.5g\t%.5g\t%.5g\t%.2g\t%.2g\t%s\t%" PRId64, names,
                result.part->segments, result.crossings, result.time.seconds, with_transfer,
                result.crossings_per_s, result.time.spread, check->max_relative_difference,
                verdict(check), result.part->histories);

    const ceilings *limit = kernel.on_gpu ? &bench->gpu : &bench->cpu;
    const double reading = SEGMENT_BYTES * (double)result.part->segments / limit->memory_bandwidth;
    session_row(bench, &shares_study, "%s\t%.3g\t%.3g", names,
                result.crossings_per_s / limit->atomics_in_cache,
                kernel_is_fused(&kernel) ? NAN : reading / result.time.seconds);
    session_row(bench, &agreement_study, "%s\t%" PRId64 "\t%" PRId64 "\t%.2g\t%.2g", names,
                check->bins, check->disagreeing, check->max_relative_difference,
                check->worst_excess);
}

static void on_workload(session *bench, int workload_index)
{
    (void)workload_index;
    for (int index = 0; index <= tt_kernel_count(); index++) {
        const tt_kernel_info kernel = kernel_at(index);
        if (!kernel.obstacle && !kernel.curved_meshes &&
            bench->loaded.input.mesh.kind != TT_CARTESIAN) {
            session_skip(kernel.name, "it takes no curved meshes");
        }
        measure_kernel(bench, kernel, false);
        if (list_has(TUNED_KERNELS, kernel.name)) {
            measure_kernel(bench, kernel, true);
        }
    }
}

EMBED_TEXT(kernels_script, "plots/kernels.gp");
const study kernels_study = {
    .name = "kernels",
    .summary = "Every kernel on every workload",
    .header = "workload\tkernel\tsegments\tcrossings\tseconds\tseconds_with_transfer\t"
              "crossings_per_s\tspread\tmax_rel_diff\tagrees\thistories",
    .keys = 2,
    .figure = "crossings_per_s",
    .script = kernels_script,
    .needs = &ceilings_study,
    .on_workload = on_workload};

EMBED_TEXT(shares_script, "plots/shares.gp");
const study shares_study = {
    .name = "shares",
    .summary = "Speed as a share of the atomic ceiling, and of reading the segments once",
    .header = "workload\tkernel\tshare_of_atomics\tshare_of_reading",
    .script = shares_script,
    .needs = &kernels_study};

EMBED_TEXT(agreement_script, "plots/agreement.gp");
const study agreement_study = {
    .name = "agreement",
    .summary = "How far each kernel's worst bin is from sequential",
    .header = "workload\tkernel\tbins\tdisagreeing\tmax_rel_diff\tshare_of_allowance",
    .script = agreement_script,
    .needs = &kernels_study};
