/* Ever more energy groups, beside each voxel or as a mesh each; and ever more responses. */
#include "bench/scramble.h"
#include "bench/session.h"

#include <math.h>

enum { MOST_GROUPS = 175, MOST_RESPONSES = 16, RESPONSE_ROWS = 30 };

/* From 1 meV to 10 MeV, evenly in the logarithm. */
static double energy_at(double fraction)
{
    return 1e-3 * pow(1e10, fraction);
}

static tt_status spread_energies(tt_buffer *segments, tt_error *error)
{
    (void)error;
#pragma omp parallel for
    for (int64_t n = 0; n < segments->count; n++) {
        segments->energy[n] = energy_at(scramble_fraction(n));
    }
    return TT_OK;
}

static void space_evenly(double *edges, int bins)
{
    for (int n = 0; n <= bins; n++) {
        edges[n] = energy_at((double)n / bins);
    }
}

static void measure_layouts(session *bench, const tt_tally_options *scoring)
{
    const bool groups = scoring->groups > 0;
    tracks_set_scoring(&bench->loaded, scoring);
    for (int index = 0; index < tt_kernel_count(); index++) {
        trial setup = {tt_kernel_describe(index), .call_seconds = bench->call_seconds / 3};
        /* Responses always lie beside their voxel. */
        for (int inside = !groups; inside < 2 && list_has(TUNED_KERNELS, setup.kernel.name);
             inside++) {
            setup.tuning = (tt_tuning){.groups_inside = groups && inside};
            outcome result;
            if (!session_measure(bench, &setup, &result)) {
                continue;
            }
            setup.part = result.part;
            session_row(bench, &layout_study, "%s\t%d\t%s\t%s\t%s", groups ? "groups" : "responses",
                        groups ? scoring->groups : scoring->response_count, setup.kernel.name,
                        inside ? "voxel-major" : "group-major", outcome_cells(&result).text);
        }
    }
}

static void vary_groups(session *bench)
{
    static const int counts[] = {1, 4, 16, 47, MOST_GROUPS};
    double edges[MOST_GROUPS + 1];
    for (int n = 0; n < LENGTH(counts); n++) {
        space_evenly(edges, counts[n]);
        measure_layouts(bench, &(tt_tally_options){.groups = counts[n], .energy_edges = edges});
    }
}

static void vary_responses(session *bench)
{
    double edges[RESPONSE_ROWS + 1];
    double values[RESPONSE_ROWS + MOST_RESPONSES];
    char names[MOST_RESPONSES][16];
    tt_response responses[MOST_RESPONSES];
    space_evenly(edges, RESPONSE_ROWS);
    for (int n = 0; n < LENGTH(values); n++) {
        values[n] = 0.5 + scramble_fraction(n) / 2;
    }
    for (int n = 0; n < MOST_RESPONSES; n++) {
        snprintf(names[n], sizeof names[n], "response%d", n);
        responses[n] = (tt_response){names[n], RESPONSE_ROWS, edges, edges + 1, values + n, NULL};
    }
    for (int count = 1; count <= MOST_RESPONSES; count *= 2) {
        measure_layouts(bench,
                        &(tt_tally_options){.response_count = count, .responses = responses});
    }
}

static void run(session *bench)
{
    const workload input = {"uniform-64",        CUBE(64, 0.25),      BOX_SOURCE(8),
                            .mean_free_path = 1, .fields = TT_ENERGY, .edit = spread_energies};
    if (session_load(bench, &input, session_histories(bench, 10))) {
        vary_groups(bench);
        vary_responses(bench);
    }
}

EMBED_TEXT(layout_script, "plots/layout.gp");
const study layout_study = {
    .name = "layout",
    .summary = "1 to 175 energy groups in two orders of storage, and 1 to 16 responses",
    .header = "varied\tcount\tkernel\tlayout\t" OUTCOME_HEADER,
    .keys = 4,
    .figure = "crossings_per_s",
    .script = layout_script,
    .longer = true,
    .run = run};
