/* Handing the open batch's sums to the caller's arrays. */
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"

#include <stdlib.h>
#include <string.h>

enum { NI = 9, NJ = 6, NK = 5, GROUPS = 2, BINS = NI * NJ * NK * GROUPS, COLUMNS = 3 };

static const double energy_edges[GROUPS + 1] = {1, 1e5, 1e7};
static const tt_response responses[COLUMNS - 1] = {
    {"falling", 2, (const double[]){1, 1e7}, NULL, (const double[]){9, 2}, NULL},
    {"rising", 2, (const double[]){1, 1e7}, NULL, (const double[]){1, 5}, NULL}};

/* Groups vary fastest there, then k, j and i, and columns 0 and 2 lie side by side. */
static void expect_transposed(tt_tally *tally, bin_values expected, double tolerance)
{
    static double table[NI][NJ][NK][GROUPS][2];
    memset(table, 0, sizeof table);
    double *first = (double *)table;
    const tt_batch_arrays arrays = {
        .size = sizeof arrays,
        .columns = (double *[]){first, NULL, first + 1},
        .stride = {2 * GROUPS * NK * NJ, 2 * GROUPS * NK, 2 * GROUPS, 2}};
    EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
    for (int side = 0; side < 2; side++) {
        const bin_values got = zero_bins(BINS);
        for (int n = 0; n < BINS; n++) {
            got.value[n] = table[n % NI][n / NI % NJ][n / NI / NJ % NK][n / NI / NJ / NK][side];
        }
        expect_bins("transposed", got, (bin_values){BINS, expected.value + 2 * side * BINS},
                    tolerance, 0);
    }
}

static void expect_in_order(tt_tally *tally, bin_values expected, double tolerance)
{
    const bin_values got = zero_bins(COLUMNS * BINS);
    const tt_batch_arrays arrays = {
        .size = sizeof arrays,
        .columns = (double *[]){got.value, got.value + BINS, got.value + 2 * BINS}};
    EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
    expect_bins("in order", got, expected, tolerance, 0);
}

static void expect_groups_swapped(tt_tally *tally, bin_values expected, double tolerance)
{
    enum { VOXELS = BINS / GROUPS };
    double sums[GROUPS][VOXELS] = {0};
    const tt_batch_arrays arrays = {.size = sizeof arrays,
                                    .columns = (double *[]){(double *)sums, NULL, NULL},
                                    .stride = {1, NI, NI * NJ},
                                    .group_offsets = (const int64_t[]){VOXELS, 0}};
    EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
    const bin_values got = zero_bins(BINS);
    for (int n = 0; n < BINS; n++) {
        got.value[n] = sums[1 - n / VOXELS][n % VOXELS];
    }
    expect_bins("swapped", got, (bin_values){BINS, expected.value}, tolerance, 0);
}

static void each_batch_comes_back_once_in_any_layout(const tt_kernel_info *kernel)
{
    const tt_mesh_options box = {.axis = {{NI, -2, 3, NULL}, {NJ, -2, 2, NULL}, {NK, -4, 1, NULL}}};
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create(&box, &mesh, &error));
    tt_buffer segments = random_segments(4, 300, 1.5, 1);
    for (int n = 0; n < segments.count; n += 5) {
        segments.weight[n] *= -1; /* so that exact digits borrow */
    }
    for (int kind = 0; kind < 8; kind++) {
        const tt_tally_options options = {.mesh = mesh,
                                          .kernel = kernel->name,
                                          .groups = GROUPS,
                                          .energy_edges = energy_edges,
                                          .response_count = COLUMNS - 1,
                                          .responses = responses,
                                          .exact = kind & 1,
                                          .storage =
                                              kind & 2 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
        const double tolerance = options.exact ? 0 : 1e-10;
        const bin_values expected = tally_once(&options, &segments, 1);
        tt_tally *tally = make_tuned_tally(&options, (tt_tuning){.groups_inside = kind & 4});
        score_buffer(tally, &segments);
        expect_transposed(tally, expected, tolerance);
        score_batch(tally, &segments, 1);
        score_buffer(tally, &segments);
        expect_in_order(tally, expected, tolerance);
        score_buffer(tally, &segments);
        expect_groups_swapped(tally, expected, tolerance);
        score_batch(tally, &segments, 1);
        expect_bins("ended batches", read_means(tally), expected, tolerance, 0);
        tt_tally_destroy(tally);
        free(expected.value);
    }
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* Meshes with whole, cut and small bricks, and scores from the lowest digit to the top one. */
static void exact_sums_of_any_size_come_back_as_they_are_read(const tt_kernel_info *kernel)
{
    const int widths[] = {1, 2, 3, 8, 11, 70};
    const double scales[] = {1e-45, -1e-20, 1, -3e5, 1e15, -1e19};
    for (int n = 0; n < 12; n++) {
        const int width = widths[n / 2];
        tt_mesh *mesh = make_cube(width, 4.0 / width);
        tt_buffer segments = random_segments(10 + n, 400, 2, 1);
        for (int s = 0; s < segments.count; s++) {
            segments.weight[s] *= scales[(n + s % 2) % 6];
        }
        const tt_tally_options options = {.mesh = mesh,
                                          .kernel = kernel->name,
                                          .exact = true,
                                          .storage = n % 2 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
        const bin_values expected = tally_once(&options, &segments, 1);
        const bin_values got = zero_bins(expected.count);
        const tt_batch_arrays arrays = {.size = sizeof arrays, .columns = &got.value};
        tt_tally *tally = make_tally(&options);
        score_buffer(tally, &segments);
        EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
        expect_bins("taken", got, expected, 0, 0);
        tt_tally_destroy(tally);
        free(expected.value);
        tt_buffer_free(&segments);
        tt_mesh_destroy(mesh);
    }
}

static void expect_refusal(const tt_tally_options *options, double weight, int64_t stride,
                           const char *cause)
{
    tt_buffer segments = unit_segments((const double[]){weight, weight}, 2);
    tt_tally *tally = make_tally(options);
    double sums[27] = {0};
    const tt_batch_arrays arrays = {
        .size = sizeof arrays, .columns = (double *[]){sums}, .stride = {stride}};
    score_buffer(tally, &segments);
    tt_error error;
    assert_int_equal(tt_tally_take_batch(tally, &arrays, &error), TT_BAD_INPUT);
    expect_text(error.message, cause);
    tt_tally_destroy(tally);
    tt_buffer_free(&segments);
}

static void sums_out_of_range_and_meeting_bins_are_refused(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(3, 4);
    for (tt_storage storage = TT_STORAGE_DENSE; storage <= TT_STORAGE_SPARSE; storage++) {
        tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .storage = storage};
        expect_refusal(&options, 1, 1, "stride[1] is 0");
        expect_refusal(&options, 1e308, 0, "range of a double");
        options.exact = true;
        expect_refusal(&options, 1e30, 0, "range of exact sums");
        expect_refusal(&options, 1e-80, 0, "below the range");
    }
    tt_mesh_destroy(mesh);
}

int main(void)
{
    const kernel_test tests[] = {KERNEL_TEST(each_batch_comes_back_once_in_any_layout),
                                 KERNEL_TEST(exact_sums_of_any_size_come_back_as_they_are_read),
                                 KERNEL_TEST(sums_out_of_range_and_meeting_bins_are_refused)};
    return run_kernel_tests("take_batch", tests, sizeof tests / sizeof tests[0]);
}
