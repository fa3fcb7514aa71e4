/* What a response or another mesh costs the CPU kernel, apart from any effect of threads. */
#include "bench/tallies/meshes.h"
#include "bench/tallies/series.h"
#include "core/numbers.h"

#include <math.h>
#include <omp.h>

enum { MOST_HISTORIES = 100000, MOST_ROUNDS = 6, SECONDS_PER_CASE = 2 };

typedef struct best_round {
    outcome result; /* no part: none has been measured */
    double seconds_spent;
} best_round;

/* A shared core changes speed from one second to the next, which would spoil a ratio of two single
 * timings. So the cases take turns, and each keeps its fastest round, or one that disagreed. */
static void take_turn(series *runs, const tally_case *which, const tt_kernel_info *kernel,
                      int64_t histories, best_round *best)
{
    if (best->seconds_spent >= SECONDS_PER_CASE || best->result.agreement.disagreeing > 0) {
        return;
    }
    const double began = omp_get_wtime();
    outcome result;
    if (series_measure(runs, which, kernel, histories, &result) &&
        (result.agreement.disagreeing > 0 ||
         result.crossings_per_s >= best->result.crossings_per_s)) {
        best->result = result;
    }
    best->seconds_spent += omp_get_wtime() - began;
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
    series runs = {.bench = bench, .one_thread = true};
    best_round best[LENGTH(cases)] = {0};
    for (int turn = 0; turn < MOST_ROUNDS * LENGTH(cases); turn++) {
        const int n = turn % LENGTH(cases);
        take_turn(&runs, &cases[n], &kernel, histories, &best[n]);
    }
    const double plain = best[0].result.part != NULL ? best[0].result.crossings_per_s : NAN;
    for (int n = 0; n < LENGTH(cases); n++) {
        const outcome *result = &best[n].result;
        if (result->part != NULL) {
            session_row(bench, &one_thread_study, "%s\t%.3g\t%.3g\t%s", cases[n].name,
                        result->crossings_per_s / plain, 1e9 / result->crossings_per_s,
                        outcome_cells(result).text);
        }
    }
    series_free(&runs);
}

const study one_thread_study = {
    .name = "one_thread",
    .summary =
        "openmp on one thread: a response, curved meshes and tetrahedra, against the plain tally",
    .header = "case\tshare_of_plain\tns_per_crossing\t" OUTCOME_HEADER,
    .keys = 1,
    .figure = "crossings_per_s",
    .run = run};
