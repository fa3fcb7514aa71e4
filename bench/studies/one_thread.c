/* What a response or another mesh costs the CPU kernel, apart from any effect of threads. */
#include "bench/tallies/meshes.h"
#include "bench/tallies/series.h"
#include "core/numbers.h"

#include <math.h>

/* A shared core changes speed from one second to the next, which would spoil a ratio of two single
 * timings. So the cases take turns, and each keeps its fastest round. */
enum { MOST_HISTORIES = 100000, ROUNDS = 4 };

typedef struct case_rounds {
    series runs;
    outcome best; /* it has no part until a round is measured */
    bool failed;
} case_rounds;

/* A round that disagrees with the reference is the last, and is the one kept. */
static void take_round(case_rounds *own, const tally_case *which, const tt_kernel_info *kernel,
                       int64_t histories)
{
    outcome result;
    if (own->failed || !series_measure(&own->runs, which, kernel, histories, &result)) {
        own->failed = true;
        return;
    }
    own->failed = result.agreement.disagreeing > 0;
    if (own->failed || result.crossings_per_s >= own->best.crossings_per_s) {
        own->best = result;
    }
}

static void run(session *bench)
{
    const workload input = workload_for_cases(&workloads[UNIFORM]);
    const tt_mesh_options tetrahedra = SHAKEN_CUBE(SIDE_OF_1E5_TETS);
    const tt_mesh_options shell = SHAKEN_SHELL;
    const tally_case cases[] = {{"plain", .mesh = &input.mesh},
                                {"dose", &input.mesh, .responses = 1},
                                {"cylindrical", .mesh = &workloads[CYLINDRICAL].mesh},
                                {"spherical", .mesh = &workloads[SPHERICAL].mesh},
                                {"tets-1e5", .mesh = &tetrahedra},
                                {"tets-shell", .mesh = &shell}};
    const tt_kernel_info kernel = kernel_named("openmp");
    const int64_t histories = tt_min(bench->histories, MOST_HISTORIES);
    if (!list_has(bench->kernel_list, kernel.name) || !list_has(bench->workload_list, input.name) ||
        !session_load(bench, &input, histories)) {
        return;
    }
    case_rounds rounds[LENGTH(cases)];
    for (int n = 0; n < LENGTH(cases); n++) {
        rounds[n] = (case_rounds){.runs = {.bench = bench, .one_thread = true}};
    }
    for (int turn = 0; turn < ROUNDS * LENGTH(cases); turn++) {
        const int n = turn % LENGTH(cases);
        take_round(&rounds[n], &cases[n], &kernel, histories);
    }
    const double plain = rounds[0].best.part != NULL ? rounds[0].best.crossings_per_s : NAN;
    for (int n = 0; n < LENGTH(cases); n++) {
        const outcome *best = &rounds[n].best;
        if (best->part != NULL) {
            session_row(bench, &one_thread_study, "%s\t%.3g\t%.3g\t%s", cases[n].name,
                        best->crossings_per_s / plain, 1e9 / best->crossings_per_s,
                        outcome_cells(best).text);
        }
        series_free(&rounds[n].runs);
    }
}

const study one_thread_study = {
    .name = "one_thread",
    .summary =
        "openmp on one thread: a response, curved meshes and tetrahedra, against the plain tally",
    .header = "case\tshare_of_plain\tns_per_crossing\t" OUTCOME_HEADER,
    .keys = 1,
    .figure = "crossings_per_s",
    .run = run};
