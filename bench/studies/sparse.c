/* Sparse storage against the share of the mesh that the tracks reach. */
#include "bench/scramble.h"
#include "bench/session.h"

#include <inttypes.h>
#include <math.h>

#define SHELL_RADIUS 8.0

static void on_shell(int64_t history, double offset[3])
{
    const double height = 2 * scramble_fraction(2 * history) - 1;
    const double angle = 2 * M_PI * scramble_fraction(2 * history + 1);
    offset[0] = SHELL_RADIUS * sqrt(1 - height * height) * cos(angle);
    offset[1] = SHELL_RADIUS * sqrt(1 - height * height) * sin(angle);
    offset[2] = SHELL_RADIUS * height;
}

static tt_status make_shell(tt_buffer *segments, tt_error *error)
{
    (void)error;
    move_histories(segments, on_shell);
    return TT_OK;
}

/* Turns every flight to within half a degree of the x axis. */
static tt_status make_beam(tt_buffer *segments, tt_error *error)
{
    (void)error;
    for (int64_t n = 0; n < segments->count; n++) {
        segments->u[n] = 1;
        segments->v[n] *= 0.008;
        segments->w[n] *= 0.008;
    }
    return TT_OK;
}

/* `large` is the speed on the first case, the large workload with dense storage. */
static void measure_storage(session *bench, bool sparse, double *large)
{
    const trial setup = {kernel_named(bench->machine.has_gpu ? "cuda-track" : "openmp"),
                         .sparse = sparse, .summarize = true};
    outcome result;
    if (!session_measure(bench, &setup, &result)) {
        return;
    }
    *large = isnan(*large) && !sparse ? result.crossings_per_s : *large;
    const tt_summary *summary = &result.summary;
    session_row(bench, &sparse_study, "%s\t%s\t%s\t%" PRId64 "\t%.3g\t%" PRId64 "\t%.3g\t%s",
                bench->loaded.input.name, sparse ? "sparse" : "dense", setup.kernel.name,
                summary->bins, (double)summary->scored_bins / (double)summary->bins, summary->bytes,
                result.crossings_per_s / *large, outcome_cells(&result).text);
}

static void run(session *bench)
{
    const tt_mesh_options mesh = workloads[LARGE].mesh;
    const tt_mesh_options huge = CUBE(4096, 0.02);
    const tt_source aperture = {TT_SOURCE_BOX, {-40, -0.5, -0.5}, .corner = {40, 0.5, 0.5}};
    workload cases[] = {workloads[LARGE],
                        {"box-64cm", mesh, BOX_SOURCE(32), .mean_free_path = 1},
                        {"box-32cm", mesh, BOX_SOURCE(16), .mean_free_path = 1},
                        {"box-8cm", mesh, BOX_SOURCE(4), .mean_free_path = 1},
                        {"beam", huge, aperture, 2, .absorbing = true, .edit = make_beam},
                        {"shell", huge, .mean_free_path = 0.08, .edit = make_shell}};
    double large = NAN;
    for (int n = 0; n < LENGTH(cases); n++) {
        cases[n].windowed = true;
        if (!session_load(bench, &cases[n], session_histories(bench, 10.0 / 3))) {
            continue;
        }
        if (cases[n].mesh.axis[0].count == mesh.axis[0].count) {
            measure_storage(bench, false, &large);
        }
        measure_storage(bench, true, &large);
    }
}

EMBED_TEXT(sparse_script, "plots/sparse.gp");
const study sparse_study = {
    .name = "sparse",
    .summary = "Memory and speed of dense and sparse storage against occupancy",
    .header = "case\tstorage\tkernel\tbins\toccupancy\tbytes\tratio_to_large\t" OUTCOME_HEADER,
    .keys = 3,
    .figure = "crossings_per_s",
    .script = sparse_script,
    .longer = true,
    .run = run};
