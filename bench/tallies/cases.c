#include "bench/tallies/cases.h"

#include "bench/scramble.h"
#include "bench/tallies/meshes.h"
#include "core/error.h"
#include "core/numbers.h"

#include <math.h>

#define TIME_BIN_SECONDS 2e-9
#define RADII 50, 0, 12.5, NULL
#define HEIGHTS 101, -12.6, 12.6, NULL
#define CIRCLE(sectors) (sectors), 0, 2 * M_PI, NULL

static const tt_mesh_options cube = CUBE(101, 0.25);
static const tt_mesh_options wide = {
    .axis = {CUBE_AXIS(1000, 0.02525), CUBE_AXIS(1000, 0.02525), CUBE_AXIS(1, 25.25)}};
static const tt_mesh_options r_z = {TT_CYLINDRICAL, .axis = {{RADII}, {CIRCLE(1)}, {HEIGHTS}}};
static const tt_mesh_options r_phi_z = {TT_CYLINDRICAL, .axis = {{RADII}, {CIRCLE(32)}, {HEIGHTS}}};
static const tt_mesh_options shells = {TT_SPHERICAL,
                                       .axis = {{RADII}, {1, 0, M_PI, NULL}, {CIRCLE(1)}}};
static const tt_mesh_options tets_1e5 = SHAKEN_CUBE(SIDE_OF_1E5_TETS);
static const tt_mesh_options tets_2e6 = SHAKEN_CUBE(SIDE_OF_2E6_TETS);
static const tt_mesh_options tets_shell = SHAKEN_SHELL;

const tally_case tally_cases[] = {
    {"plain", .mesh = &cube,
     .summary = "one call, one batch, no groups or responses, dense storage"},
    {"calls-1e4", &cube, .feed = EVENT_CALLS, .step = 10000,
     .summary = "10,000 segments a call, in event order"},
    {"calls-1e5", &cube, .feed = EVENT_CALLS, .step = 100000,
     .summary = "100,000 segments a call, in event order"},
    {"calls-1e6", &cube, .feed = EVENT_CALLS, .step = 1000000,
     .summary = "1,000,000 segments a call, in event order"},
    {"batches", &cube, .feed = ENDED_BATCHES, .step = 1000000,
     .summary = "batches of about 1,000,000 segments, each ended"},
    {"per-history", &cube, .feed = HISTORY_BATCHES, .thinning = 10,
     .summary = "a batch for each history"},
    {"diagnose", &cube, .diagnose = true, .feed = HISTORY_BATCHES, .thinning = 10,
     .summary = "a batch for each history, and the diagnosis"},
    {"diagnose-10", &cube, .diagnose = true, .feed = PLANNED_BATCHES, .step = 10, .thinning = 10,
     .summary = "ten batches, and the diagnosis"},
    {"sparse", &cube, .sparse = true, .summary = "sparse storage"},
    {"dose", &cube, .responses = 1, .summary = "a log-log response of 68 points"},
    {"responses-4", &cube, .responses = 4, .summary = "four log-log responses of 68 points"},
    {"groups-47", &cube, .groups = 47, .summary = "47 energy groups"},
    {"groups-47-dose", &cube, .groups = 47, .responses = 1,
     .summary = "47 energy groups and a response"},
    {"groups-175", &cube, .groups = 175, .summary = "175 energy groups"},
    {"time-20", &cube, .time_bins = 20, .summary = "20 time bins of 2 ns, for neutrons of 1 MeV"},
    {"wide", &wide, .thinning = 5, .summary = "1000 x 1000 x 1 voxels over the same cube"},
    {"r-z", &r_z, .thinning = 2, .summary = "50 rings x 101 layers"},
    {"r-phi-z", &r_phi_z, .thinning = 2, .summary = "50 rings x 32 sectors x 101 layers"},
    {"shells", &shells, .thinning = 2, .summary = "50 spherical shells"},
    {"tets-1e5", &tets_1e5, .thinning = 4, .summary = "the same cube in 105,456 tetrahedra"},
    {"tets-2e6", &tets_2e6, .thinning = 8, .summary = "the same cube in 1,971,054 tetrahedra"},
    {"tets-shell", &tets_shell, .thinning = 16,
     .summary = "a thin, jagged shell of 40,000 tetrahedra, which most tracks miss"},
};
const int tally_case_count = sizeof tally_cases / sizeof *tally_cases;

const char *const case_kernels[CASE_KERNELS] = {"cuda-track", "cuda-track-naive", "openmp"};

int64_t case_sums(const tally_case *which)
{
    const tt_axis *axis = which->mesh->axis;
    return axis[0].count * axis[1].count * axis[2].count *
           tt_max(which->groups + which->time_bins, 1) * (1 + which->responses);
}

/* From 1e-2 to 1e7 eV, evenly in the logarithm. */
static double energy_at(double fraction)
{
    return 1e-2 * pow(1e9, fraction);
}

/* Like a dose coefficient, it rises a hundredfold, unevenly. Each response has inner points of its
 * own, as tables from different sources do. */
static tt_response make_response(int index, double *energies, double *values)
{
    static const char *const names[MOST_CASE_RESPONSES] = {"dose", "second", "third", "fourth"};
    for (int n = 0; n < RESPONSE_POINTS; n++) {
        const uint64_t draw = 2 * (uint64_t)(index * RESPONSE_POINTS + n);
        const bool inner = n > 0 && n < RESPONSE_POINTS - 1;
        const double shift = inner ? 0.8 * (scramble_fraction(draw) - 0.5) : 0;
        const double fraction = (n + shift) / (RESPONSE_POINTS - 1);
        energies[n] = energy_at(fraction);
        values[n] = pow(100, fraction - 1) * (1 + scramble_fraction(draw + 1) / 4);
    }
    return (tt_response){names[index], RESPONSE_POINTS, energies, NULL, values, NULL};
}

tt_status case_options_create(const tally_case *which, case_options *made, tt_error *error)
{
    made->mesh = NULL;
    TT_TRY(case_mesh_create(which->mesh, &made->mesh, error));
    for (int n = 0; n <= which->groups && which->groups > 0; n++) {
        made->edges[n] = energy_at((double)n / which->groups);
    }
    for (int n = 0; n < which->responses; n++) {
        made->responses[n] = make_response(n, made->energies[n], made->values[n]);
    }
    for (int n = 0; n <= which->time_bins && which->time_bins > 0; n++) {
        made->edges[n] = n * TIME_BIN_SECONDS;
    }
    made->details = (tt_tally_details){
        .size = sizeof made->details, .time_bins = which->time_bins, .time_edges = made->edges};
    made->tally =
        (tt_tally_options){.mesh = made->mesh,
                           .groups = which->groups,
                           .energy_edges = which->groups > 0 ? made->edges : NULL,
                           .response_count = which->responses,
                           .responses = which->responses > 0 ? made->responses : NULL,
                           .storage = which->sparse ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
    return TT_OK;
}

tt_status case_create_tally(const tally_case *which, const char *kernel, bool profile,
                            tt_tally **tally, tt_error *error)
{
    case_options options;
    TT_TRY(case_options_create(which, &options, error));
    options.tally.kernel = kernel;
    options.tally.profile = profile;
    options.details.diagnose = which->diagnose;
    const tt_status status = tt_tally_create_with(&options.tally, &options.details, tally, error);
    tt_mesh_destroy(options.mesh);
    return status;
}

static tt_status draw_energies_and_weights(tt_buffer *segments, tt_error *error)
{
    (void)error;
#pragma omp parallel for
    for (int64_t n = 0; n < segments->count; n++) {
        segments->energy[n] = energy_at(scramble_fraction(2 * n));
        segments->weight[n] = 0.25 + scramble_fraction(2 * n + 1);
    }
    return TT_OK;
}

workload workload_for_cases(const workload *plain)
{
    workload input = *plain;
    input.fields = TT_ENERGY | TT_HISTORY;
    input.edit = draw_energies_and_weights;
    return input;
}
