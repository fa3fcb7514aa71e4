/* The tallies that people run, beside the plain one. */
#include "bench/tallies/series.h"
#include "core/numbers.h"

enum { HISTORIES_PER_CORE = 100000, MOST_HOST_HISTORIES = 500000 };
/* Words for each sum. The host also holds a reference, and the tallies that compute it. */
enum { DEVICE_WORDS = 3, HOST_WORDS = 7 };
#define MOST_OF_MEMORY 0.7

static bool fits(const tally_case *which, int words, double memory_bytes)
{
    return 8.0 * words * (double)case_sums(which) <= MOST_OF_MEMORY * memory_bytes;
}

/* 0 if the kernel does not run. */
static int64_t histories_for(const session *bench, const tt_kernel_info *kernel)
{
    if (kernel->obstacle != NULL || !list_has(bench->kernel_list, kernel->name)) {
        return 0;
    }
    const int64_t histories = session_histories(bench, 2);
    const int64_t most_on_host =
        tt_min((int64_t)bench->machine.threads * HISTORIES_PER_CORE, MOST_HOST_HISTORIES);
    return kernel->on_gpu ? histories : tt_min(histories, most_on_host);
}

/* Of the chosen cases that can share a reference with this one, that with the most responses. */
static const tally_case *fullest_like(const session *bench, const tally_case *which)
{
    for (const tally_case *other = tally_cases; other < tally_cases + tally_case_count; other++) {
        if (list_has(bench->case_list, other->name) && other->mesh == which->mesh &&
            other->groups == which->groups && other->time_bins == which->time_bins &&
            other->responses > which->responses &&
            fits(other, HOST_WORDS, bench->machine.memory_bytes)) {
            which = other;
        }
    }
    return which;
}

static void measure_case(series *runs, const tally_case *which)
{
    session *bench = runs->bench;
    if (!fits(which, HOST_WORDS, bench->machine.memory_bytes)) {
        session_skip(which->name, "its sums and their reference would take too much memory");
        return;
    }
    series_expect(runs, fullest_like(bench, which));
    for (int n = 0; n < CASE_KERNELS; n++) {
        const tt_kernel_info kernel = kernel_named(case_kernels[n]);
        const int64_t histories =
            tt_divide_up(histories_for(bench, &kernel), tt_max(which->thinning, 1));
        outcome result;
        if (histories > 0 && kernel.on_gpu &&
            !fits(which, DEVICE_WORDS, bench->machine.gpu_memory_bytes)) {
            session_skip(which->name, "its sums would take too much of the GPU's memory");
        } else if (histories > 0 && series_measure(runs, which, &kernel, histories, &result)) {
            session_row(bench, &tallies_study, "%s\t%s\t%s\t%s", which->name,
                        bench->loaded.input.name, kernel.name, outcome_cells(&result).text);
        }
    }
}

static void run(session *bench)
{
    int64_t histories = 0;
    for (int n = 0; n < CASE_KERNELS; n++) {
        const tt_kernel_info kernel = kernel_named(case_kernels[n]);
        histories = tt_max(histories, histories_for(bench, &kernel));
    }
    for (int index = POINT; index <= UNIFORM && histories > 0; index++) {
        const workload input = workload_for_cases(&workloads[index]);
        if (!list_has(bench->workload_list, input.name) ||
            !session_load(bench, &input, histories)) {
            continue;
        }
        series runs = {.bench = bench};
        for (int n = 0; n < tally_case_count; n++) {
            if (list_has(bench->case_list, tally_cases[n].name)) {
                measure_case(&runs, &tally_cases[n]);
            }
        }
        series_free(&runs);
    }
}

EMBED_TEXT(tallies_script, "plots/tallies.gp");
const study tallies_study = {
    .name = "tallies",
    .summary = "Real tallies: small calls, batches, responses, groups and curved meshes",
    .header = "case\tworkload\tkernel\t" OUTCOME_HEADER,
    .keys = 3,
    .figure = "crossings_per_s",
    .script = tallies_script,
    .run = run};
