/* The tallies that people run, beside the plain one. */
#include "bench/tallies/series.h"
#include "core/numbers.h"

enum { MOST_HOST_HISTORIES = 500000 };

static const char *const kernel_names[] = {"cuda-track", "cuda-track-naive", "openmp"};

/* 0 if the kernel does not run. */
static int64_t histories_for(const session *bench, const tt_kernel_info *kernel)
{
    if (kernel->obstacle != NULL || !list_has(bench->kernel_list, kernel->name)) {
        return 0;
    }
    const int64_t histories = session_histories(bench, 2);
    return kernel->on_gpu ? histories : tt_min(histories, MOST_HOST_HISTORIES);
}

/* Of the chosen cases that can share a reference with this one, that with the most responses. */
static const tally_case *fullest_like(const session *bench, const tally_case *which)
{
    for (const tally_case *other = tally_cases; other < tally_cases + tally_case_count; other++) {
        if (list_has(bench->case_list, other->name) && other->mesh == which->mesh &&
            other->groups == which->groups && other->responses > which->responses) {
            which = other;
        }
    }
    return which;
}

static void measure_case(series *runs, const tally_case *which)
{
    session *bench = runs->bench;
    series_expect(runs, fullest_like(bench, which));
    for (int n = 0; n < LENGTH(kernel_names); n++) {
        const tt_kernel_info kernel = kernel_named(kernel_names[n]);
        const int64_t histories =
            tt_divide_up(histories_for(bench, &kernel), tt_max(which->thinning, 1));
        outcome result;
        if (histories > 0 && series_measure(runs, which, &kernel, histories, &result)) {
            session_row(bench, &tallies_study, "%s\t%s\t%s\t%s", which->name,
                        bench->loaded.input.name, kernel.name, outcome_cells(&result).text);
        }
    }
}

static void run(session *bench)
{
    int64_t histories = 0;
    for (int n = 0; n < LENGTH(kernel_names); n++) {
        const tt_kernel_info kernel = kernel_named(kernel_names[n]);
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
