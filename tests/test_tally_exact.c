/* Exact sums: their range, and the same bits however they are reached. */
#include "tally/tally.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <stdlib.h>

static tt_tally *make_exact(const tt_mesh *mesh, const char *kernel)
{
    return make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel, .exact = true});
}

static void score_weight(tt_tally *tally, double weight, int64_t times,
                         const tt_kernel_info *kernel)
{
    tt_buffer one = unit_segments(&weight, 1);
    const tt_segments once = tt_buffer_segments(&one);
    tt_buffer segments = repeat_segments(&once, times, kernel->on_gpu ? TT_DEVICE : TT_HOST);
    score_buffer(tally, &segments);
    tt_buffer_free(&segments);
    tt_buffer_free(&one);
}

static void expect_only_mean(tt_tally *tally, double mean, double tolerance)
{
    expect_bins("mean", read_means(tally), (bin_values){1, &mean}, tolerance, 0);
}

static void the_whole_range_is_accurate(const tt_kernel_info *kernel)
{
    static const double weights[] = {1e-45, -1e-30, 0.1, 1e10, 1e20, -1e20, 4.7e21};
    const int64_t times = many_segments(kernel) * 2 / 5;
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally = make_exact(mesh, kernel->name);
    for (size_t n = 0; n < sizeof weights / sizeof *weights; n++) {
        EXPECT_OK(tt_tally_reset(tally, &error));
        score_weight(tally, weights[n], times, kernel);
        EXPECT_OK(tt_tally_end_batch(tally, times, &error));
        expect_only_mean(tally, weights[n], 0x1p-44);
    }
    /* Below the range, each score is cut to a multiple of 2^-216 before it is added. */
    EXPECT_OK(tt_tally_reset(tally, &error));
    score_weight(tally, 0x5.Fp-216, times, kernel);
    score_weight(tally, 0x1p-164, 1, kernel);
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    expect_only_mean(tally, 0x1p-164 + (double)times * 0x5p-216, 0);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

static void large_scores_cancel_across_batches(const tt_kernel_info *kernel)
{
    static const double weights[] = {1e20, 0x1p-140, -1e20, 0x3p-140};
    tt_mesh *mesh = make_cube(1, 4);
    tt_buffer segments = unit_segments(weights, 4);
    for (int batches = 1; batches <= 4; batches++) {
        tt_tally *tally = make_exact(mesh, kernel->name);
        score_planned(tally, &segments, 4, batches, 4);
        expect_only_mean(tally, 0x1p-140, 0);
        tt_tally_destroy(tally);
    }
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void leaving_the_range_is_reported(const tt_kernel_info *kernel)
{
    const int64_t many = many_segments(kernel) / 2;
    const struct {
        double weight;
        int64_t times, histories;
    } cases[] = {{4.8e21, 1, 1}, {-4.8e21, many, many}, {1e300, many, 1}, {4e21, 6000, 1}};
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally = make_exact(mesh, kernel->name);
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        tt_error error;
        double mean = 0;
        score_weight(tally, cases[n].weight, cases[n].times, kernel);
        expect_bad_input(tt_tally_end_batch(tally, cases[n].histories, &error), &error, "range");
        expect_bad_input(tt_tally_read(tally, NULL, 0, 0, &mean, NULL, &error), &error, "range");
        assert_int_equal(tt_tally_reset(tally, NULL), TT_OK);
    }
    /* The same holds for small batches. */
    tt_buffer buffer = unit_segments((const double[]){1, 1e22, 1}, 3);
    const tt_segments segments = tt_buffer_segments(&buffer);
    tt_error error;
    assert_int_equal(tt_tally_plan(tally, 100, 100, 0, NULL), TT_OK);
    expect_bad_input(tt_tally_score_histories(tally, &segments, &error), &error, "range");
    expect_bad_input(tt_tally_advance(tally, 100, &error), &error, "range");
    tt_buffer_free(&buffer);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

static void order_chunks_and_carries_change_no_bit(const tt_kernel_info *kernel)
{
    enum { COUNT = 3000, BATCH = 1000 };
    tt_mesh *mesh = make_cube(6, 1);
    tt_buffer segments = random_segments(1, COUNT, 3, 4);
    random_stream stream = {2};
    for (int n = 0; n < COUNT; n++) {
        segments.weight[n] *= (n % 3 ? 1 : -1) * pow(10, random_uniform(&stream, -45, 19));
    }
    tt_tally *reference = make_exact(mesh, "sequential");
    score_planned(reference, &segments, COUNT, COUNT / BATCH, COUNT);
    tt_tally *tally = make_exact(mesh, kernel->name);
    const tt_segments all = tt_buffer_segments(&segments);
    for (int64_t end = COUNT; end > 0; end -= 125) {
        const tt_segments slice = tt_segments_slice(&all, end - 125, 125);
        tally->batches.additions = INT64_C(1) << 40; /* so that every call carries */
        EXPECT_OK(tt_tally_score(tally, &slice, &error));
        if ((end - 125) % BATCH == 0) {
            EXPECT_OK(tt_tally_end_batch(tally, BATCH, &error));
        }
    }
    assert_int_equal(final_digest(tally), final_digest(reference));
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* A run, and its tracks scored afterwards, must both give the digest on every processor. */
static void expect_digest(tt_tally_options options, tt_walk *walk, int64_t histories,
                          int64_t batches, uint64_t digest)
{
    options.exact = true;
    tt_tally *tally = make_tally(&options);
    run_planned(tally, walk, histories, batches);
    assert_int_equal(final_digest(tally), digest);
    tt_buffer tracks = use_up_walk(walk, histories);
    options.storage = TT_STORAGE_SPARSE;
    tally = make_tally(&options);
    score_planned(tally, &tracks, histories, batches, 50000);
    assert_int_equal(final_digest(tally), digest);
    tt_buffer_free(&tracks);
    tt_mesh_destroy((tt_mesh *)options.mesh);
}

static void one_medium_gives_the_known_digests(const tt_kernel_info *kernel)
{
    const tt_walk_options medium = tt_walk_defaults();
    expect_digest((tt_tally_options){.mesh = make_cube(21, 0.5), .kernel = kernel->name},
                  make_walk(&medium), 34000, 2, UINT64_C(0x9f305a4354984302));
    expect_digest((tt_tally_options){.mesh = make_cube(12, 1), .kernel = kernel->name},
                  make_walk(&medium), 500, 500, UINT64_C(0xa48e7737934b55de));
}

static void a_sphere_gives_the_known_digest(const tt_kernel_info *kernel)
{
    if (!kernel->curved_meshes) {
        skip();
    }
    const tt_walk_options medium = tt_walk_defaults();
    const tt_mesh_options sphere = {
        .kind = TT_SPHERICAL,
        .axis = {EVEN_AXIS(0, 8, 8), EVEN_AXIS(0, M_PI, 5), EVEN_AXIS(0, 2 * M_PI, 7)},
        .origin = {0.5, 0, -1}};
    expect_digest((tt_tally_options){.mesh = make_mesh(&sphere), .kernel = kernel->name},
                  make_walk(&medium), 3000, 7, UINT64_C(0xd45bce7d9f798b18));
}

static void a_problem_gives_the_known_digest(const tt_kernel_info *kernel)
{
    const tt_material materials[] = {
        {1, (const double[]){0.3, 0.6}, (const double[]){0.1, 0.15, 0, 0.4}},
        {2, (const double[]){1, 2}, (const double[]){0.3, 0.3, 0, 0.5}}};
    const tt_region regions[] = {{{-5, -5, -5}, {5, 5, 5}, 1}, {{1, -2, -2}, {3, 2, 2}, 2}};
    const tt_problem problem = {.groups = 2,
                                .energies = (const double[]){2e6, 0.3},
                                .material_count = 2,
                                .materials = materials,
                                .region_count = 2,
                                .regions = regions,
                                .reflecting = {{true, false}},
                                .weight_cutoff = 0.25,
                                .survivor_weight = 0.5};
    const tt_response responses[] = {
        {"dose", 2, (const double[]){0.01, 1e7}, NULL, (const double[]){3e-12, 4e-10}, NULL},
        {"heat", 1, (const double[]){0}, (const double[]){1e7}, (const double[]){1e5},
         (const int32_t[]){2}}};
    expect_digest((tt_tally_options){.mesh = make_cube(9, 1),
                                     .kernel = kernel->name,
                                     .groups = 2,
                                     .energy_edges = (const double[]){0, 1, 1e7},
                                     .response_count = 2,
                                     .responses = responses},
                  make_problem_walk(&problem), 17000, 1, UINT64_C(0xcbaec72fb2e483e8));
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(the_whole_range_is_accurate),
                                        KERNEL_TEST(large_scores_cancel_across_batches),
                                        KERNEL_TEST(leaving_the_range_is_reported),
                                        KERNEL_TEST(order_chunks_and_carries_change_no_bit),
                                        KERNEL_TEST(one_medium_gives_the_known_digests),
                                        KERNEL_TEST(a_sphere_gives_the_known_digest),
                                        KERNEL_TEST(a_problem_gives_the_known_digest)};
    return run_kernel_tests("exact sums", tests, sizeof tests / sizeof *tests);
}
