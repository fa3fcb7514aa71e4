/* Variations on `point` that would defeat a kernel tuned to that one workload. */
#include "bench/baseline/baseline.h"
#include "bench/scramble.h"
#include "bench/session.h"
#include "core/error.h"

#include <math.h>
#include <stdlib.h>

enum { GRADED_BINS = 101 };

static void two_places(int64_t history, double offset[3])
{
    const bool first = scramble_fraction(history) < 0.5;
    offset[0] = first ? -5.3 : 4.9;
    offset[1] = first ? 2.2 : -3.6;
    offset[2] = first ? -1.4 : 6.1;
}

static tt_status split_source(tt_buffer *segments, tt_error *error)
{
    (void)error;
    move_histories(segments, two_places);
    return TT_OK;
}

static tt_status spread_weights(tt_buffer *segments, tt_error *error)
{
    (void)error;
#pragma omp parallel for
    for (int64_t n = 0; n < segments->count; n++) {
        segments->weight[n] = pow(10, 20 * scramble_fraction(n) - 10);
    }
    return TT_OK;
}

/* The weights are all 1, so they need not move. */
static tt_status shuffle(tt_buffer *segments, tt_error *error)
{
    const int64_t count = segments->count;
    const int bits = 64 - __builtin_clzll((uint64_t)count | 2);
    double *before = malloc(count * sizeof *before);
    if (before == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    double *arrays[] = {segments->x, segments->y, segments->z,     segments->u,
                        segments->v, segments->w, segments->length};
    for (int field = 0; field < LENGTH(arrays); field++) {
#pragma omp parallel for
        for (int64_t n = 0; n < count; n++) {
            before[n] = arrays[field][n];
        }
#pragma omp parallel for
        for (int64_t n = 0; n < count; n++) {
            uint64_t from = n;
            do { /* following a permutation's cycle back into range is again a permutation */
                from = scramble(from, bits);
            } while (from >= (uint64_t)count);
            arrays[field][n] = before[from];
        }
    }
    free(before);
    return TT_OK;
}

/* `centred` is the tuned kernel's speed on the first variation. */
static void measure_variation(session *bench, const workload *input, double *centred)
{
    if (!session_load(bench, input, session_histories(bench, 10.0 / 3))) {
        return;
    }
    const bool gpu = bench->machine.has_gpu;
    const char *baselines[] = {gpu ? "cuda-track-naive" : "sequential", BASELINE_NAME};
    outcome plain_results[LENGTH(baselines)];
    trial setup = {.call_seconds = bench->call_seconds};
    double plain = NAN;
    for (int n = 0; n < LENGTH(baselines); n++) {
        setup.kernel = kernel_named(baselines[n]);
        if (!session_measure(bench, &setup, &plain_results[n])) {
            plain_results[n] = (outcome){.crossings_per_s = NAN};
        }
        plain = fmax(plain, plain_results[n].crossings_per_s);
    }
    for (int n = 0; n < LENGTH(baselines); n++) {
        if (plain_results[n].part != NULL) {
            session_row(bench, &robustness_study, "%s\t%s\t\t%.3g\t%s", input->name, baselines[n],
                        plain_results[n].crossings_per_s / plain,
                        outcome_cells(&plain_results[n]).text);
        }
    }
    outcome result;
    setup.kernel = kernel_named(gpu ? "cuda-track" : "openmp");
    if (session_measure(bench, &setup, &result)) {
        *centred = isnan(*centred) ? result.crossings_per_s : *centred;
        session_row(bench, &robustness_study, "%s\t%s\t%.3g\t%.3g\t%s", input->name,
                    setup.kernel.name, result.crossings_per_s / *centred,
                    result.crossings_per_s / plain, outcome_cells(&result).text);
    }
}

static void run(session *bench)
{
    const tt_mesh_options even = workloads[POINT].mesh;
    double edges[GRADED_BINS + 1];
    for (int n = 0; n <= GRADED_BINS; n++) { /* four times as wide at the faces as at the centre */
        const double place = 2.0 * n / GRADED_BINS - 1;
        edges[n] = even.axis[0].high * place * (1 + place * place) / 2;
    }
    const tt_axis graded = {.count = GRADED_BINS, .edges = edges};
    const tt_source beam = {TT_SOURCE_BEAM, {-12, 0, 0}, .direction = {1, 0, 0}};
    const workload variations[] = {
        {"centred", even, .mean_free_path = 1},
        {"off-centre", even, {.position = {5.1, -3.3, 4.2}}, .mean_free_path = 1},
        {"two-sources", even, .mean_free_path = 1, .edit = split_source},
        {"pencil-beam", even, beam, .mean_free_path = 10},
        {"rectilinear", {.axis = {graded, graded, graded}}, .mean_free_path = 1},
        {"wide-weights", even, .mean_free_path = 1, .edit = spread_weights},
        {"shuffled", even, .mean_free_path = 1, .edit = shuffle}};
    double centred = NAN;
    for (int n = 0; n < LENGTH(variations); n++) {
        measure_variation(bench, &variations[n], &centred);
    }
}

EMBED_TEXT(robustness_script, "plots/robustness.gp");
const study robustness_study = {
    .name = "robustness",
    .summary = "The tuned kernel and the plain ones on variations of the point workload",
    .header = "case\tkernel\tratio_to_centred\tratio_to_plain\t" OUTCOME_HEADER,
    .keys = 2,
    .figure = "crossings_per_s",
    .script = robustness_script,
    .longer = true,
    .run = run};
