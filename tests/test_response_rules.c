/* The rules that join a response's points, and responses by particle, on every kernel. */
#include "tests/support/kernels.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"

#include <math.h>
#include <stdlib.h>

enum { NEUTRON = 2112, PHOTON = 22, POSITRON = -11, ALPHA = 1000020040, RULES = 5, POINTS = 4 };

static const double points[POINTS] = {3, 100, 2e4, 5e6};
static const double values[POINTS] = {2, 70, 0.5, 9};

/* Segment n lies in voxel n of a row, so that a bin holds one factor. */
typedef struct probe {
    int64_t count;
    double *energy;
    int32_t *material, *particle;
} probe;

/* The factors of each response in turn, for the caller to free. */
static double *factors_of(const probe *probes, tt_tally_options options,
                          const tt_tally_details *details, tt_counts *counts)
{
    const int64_t count = probes->count;
    const tt_axis unit = {.count = 1, .low = -1, .high = 1};
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create(
        &(tt_mesh_options){.axis = {{.count = count, .high = (double)count}, unit, unit}}, &mesh,
        &error));
    options.mesh = mesh;
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create_with(&options, details, &tally, &error));
    double *x = calloc(3 * count, sizeof *x);
    double *zero = x + count;
    double *one = zero + count;
    for (int64_t n = 0; n < count; n++) {
        x[n] = (double)n;
        one[n] = 1;
    }
    const tt_extended_segments segments = {.size = sizeof segments,
                                           .segments = {count, x, zero, zero, one, zero, zero, one,
                                                        .energy = probes->energy,
                                                        .material = probes->material},
                                           .particle = probes->particle};
    EXPECT_OK(tt_tally_score_extended(tally, &segments, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    double *factors = calloc(count * options.response_count, sizeof *factors);
    for (int32_t n = 0; n < options.response_count; n++) {
        EXPECT_OK(tt_tally_read(tally, NULL, 0, 1 + n, factors + n * count, NULL, &error));
    }
    *counts = summary_of(tally).counts;
    free(x);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    return factors;
}

/* A point belongs to the interval below it, as in OpenMC. */
static double expected_value(tt_interpolation rule, double energy)
{
    if (energy < points[0] || energy > points[POINTS - 1]) {
        return 0;
    }
    int n = 0;
    while (n < POINTS - 2 && points[n + 1] < energy) {
        n++;
    }
    const double share = rule == TT_HISTOGRAM ? 0
                         : rule == TT_LOG_LOG || rule == TT_LINEAR_LOG
                             ? log(energy / points[n]) / log(points[n + 1] / points[n])
                             : (energy - points[n]) / (points[n + 1] - points[n]);
    return rule == TT_LOG_LOG || rule == TT_LOG_LINEAR
               ? values[n] * pow(values[n + 1] / values[n], share)
               : values[n] + share * (values[n + 1] - values[n]);
}

static void each_rule_gives_its_formula_in_the_bits_of_the_reference(const tt_kernel_info *kernel)
{
    enum { COUNT = 700 };
    double energy[COUNT];
    random_stream stream = {12};
    for (int n = 0; n < COUNT; n++) {
        energy[n] = n < 3 * POINTS ? nextafter(points[n / 3], points[n / 3] + n % 3 - 1)
                                   : pow(10, random_uniform(&stream, 0, 7));
    }
    const probe probes = {.count = COUNT, .energy = energy};
    const tt_response twice[] = {{"a", POINTS, points, NULL, values, NULL},
                                 {"b", POINTS, points, NULL, values, NULL}};
    for (tt_interpolation rule = 0; rule < (tt_interpolation)RULES; rule++) {
        const tt_tally_details details = {.size = sizeof details, .interpolation = rule};
        tt_tally_options options = {
            .kernel = kernel->name, .response_count = 2, .responses = twice, .exact = true};
        tt_counts counts;
        double *factors = factors_of(&probes, options, &details, &counts);
        options.kernel = "sequential";
        double *reference = factors_of(&probes, options, &details, &counts);
        assert_memory_equal(factors, reference, sizeof *factors * 2 * COUNT);
        for (int n = 0; n < 2 * COUNT; n++) {
            const double expected = expected_value(rule, energy[n % COUNT]);
            assert_true(fabs(factors[n] - expected) <= 1e-13 * expected);
        }
        free(factors);
        free(reference);
    }
}

static void points_without_a_logarithm_are_joined_linearly(const tt_kernel_info *kernel)
{
    const tt_response response = {
        "r", 3, (const double[]){0, 4, 8}, NULL, (const double[]){1, 9, -7}, NULL};
    const probe probes = {.count = 2, .energy = (double[]){2, 6}};
    const double expected[RULES][2] = {[TT_LOG_LOG] = {5, 1},
                                       [TT_LINEAR_LINEAR] = {5, 1},
                                       [TT_LINEAR_LOG] = {5, 9 - 16 * log2(1.5)},
                                       [TT_LOG_LINEAR] = {3, 1},
                                       [TT_HISTOGRAM] = {1, 9}};
    for (tt_interpolation rule = 0; rule < (tt_interpolation)RULES; rule++) {
        const tt_tally_details details = {.size = sizeof details, .interpolation = rule};
        const tt_tally_options options = {
            .kernel = kernel->name, .response_count = 1, .responses = &response};
        tt_counts counts;
        double *factors = factors_of(&probes, options, &details, &counts);
        assert_true(fabs(factors[0] - expected[rule][0]) + fabs(factors[1] - expected[rule][1]) <
                    1e-12);
        free(factors);
    }
}

/* Enough segments for a GPU to sort and cache, which must keep each one's particle. */
static void each_particle_takes_its_own_table(const tt_kernel_info *kernel)
{
    const int32_t kinds[] = {ALPHA, NEUTRON, POSITRON, PHOTON, 11, 0, INT32_MAX};
    const int32_t materials[] = {7, -1, INT32_MIN, INT32_MAX};
    const double low[] = {0, 0, 0, 0, 0};
    const double high[] = {9, 9, 9, 9, 9};
    const double value[] = {2, 3, 5, 7, 11};
    const int32_t both_kinds[] = {NEUTRON, PHOTON, NEUTRON, ALPHA, PHOTON};
    const int32_t both_materials[] = {7, 7, INT32_MIN, -1, INT32_MAX};
    const tt_response responses[] = {{"by particle", 4, low, high, value, NULL},
                                     {"for all", 1, low, high, value, NULL},
                                     {"by both", 5, low, high, value, both_materials}};
    const tt_tally_details details = {.size = sizeof details,
                                      .response_particles =
                                          (const int32_t *const[]){kinds, NULL, both_kinds}};
    const int64_t count = kernel->on_gpu ? many_segments(kernel) / 2 : 999;
    const probe probes = {count, calloc(count, sizeof(double)), calloc(count, sizeof(int32_t)),
                          calloc(count, sizeof(int32_t))};
    random_stream stream = {5};
    for (int64_t n = 0; n < count; n++) {
        probes.particle[n] = kinds[random_integer(&stream, 0, 6)];
        probes.material[n] = materials[random_integer(&stream, 0, 3)];
    }
    const tt_tally_options options = {
        .kernel = kernel->name, .response_count = 3, .responses = responses};
    tt_counts counts;
    double *factors = factors_of(&probes, options, &details, &counts);
    int64_t uncovered = 0;
    for (int64_t n = 0; n < count; n++) {
        double expected[3] = {0, 2, 0};
        for (int row = 0; row < 5; row++) {
            expected[0] += value[row] * (row < 4 && kinds[row] == probes.particle[n]);
            expected[2] += value[row] * (both_kinds[row] == probes.particle[n] &&
                                         both_materials[row] == probes.material[n]);
        }
        for (int column = 0; column < 3; column++) {
            assert_true(fabs(factors[column * count + n] - expected[column]) < 1e-9);
        }
        uncovered += expected[0] == 0 || expected[2] == 0;
    }
    assert_int_equal(counts.segments_without_response, uncovered);
    free(factors);
    free(probes.energy);
    free(probes.material);
    free(probes.particle);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(each_rule_gives_its_formula_in_the_bits_of_the_reference),
        KERNEL_TEST(points_without_a_logarithm_are_joined_linearly),
        KERNEL_TEST(each_particle_takes_its_own_table)};
    return run_kernel_tests("rules of responses", tests, sizeof tests / sizeof *tests);
}
