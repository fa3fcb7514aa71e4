/* Every kernel against `sequential`, on inputs large enough for its tuned paths to run. */
#include "core/numbers.h"
#include "tests/support/bins.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>

/* Odd, so that a segment meets every lane of a warp as the input repeats. */
enum { DISTINCT_SEGMENTS = 3001 };

/* One input, as it is and as a kernel gets it. */
typedef struct trial {
    const tt_kernel_info *kernel;
    tt_buffer distinct, repeated;
    int64_t times;
} trial;

static trial start_trial(const tt_kernel_info *kernel, tt_buffer distinct, tt_memory gpu_memory)
{
    const tt_segments segments = tt_buffer_segments(&distinct);
    const int64_t times = tt_divide_up(many_segments(kernel), distinct.count);
    return (trial){kernel, distinct,
                   repeat_segments(&segments, times, kernel->on_gpu ? gpu_memory : TT_HOST), times};
}

static void end_trial(trial *input)
{
    tt_buffer_free(&input->distinct);
    tt_buffer_free(&input->repeated);
}

/* What `sequential` gives for the repeated input, without the time that this would take. */
static bin_values sequential_means(tt_tally_options options, const trial *input)
{
    options.kernel = "sequential";
    options.storage = TT_STORAGE_DENSE;
    if (!options.exact) {
        return tally_once(&options, &input->distinct, 1);
    }
    /* Adding the integer sums over and over gives the same bits as scoring over and over. */
    const tt_segments segments = tt_buffer_segments(&input->distinct);
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create(&options, &tally, &error));
    EXPECT_OK(tt_tally_score(tally, &segments, &error));
    const int64_t capacity = voxel_count(options.mesh) * tt_max(options.groups, 1);
    int64_t *bins = calloc(capacity, sizeof *bins);
    unsigned extras = 0;
    EXPECT_OK(tt_tally_extras(tally, TT_OPEN_BATCH, &extras, &error));
    int64_t *words =
        calloc(capacity * tt_tally_state_width(tally, TT_OPEN_BATCH, extras), sizeof *words);
    int64_t count = 0;
    EXPECT_OK(tt_tally_export_state(tally, TT_OPEN_BATCH, extras, 0, capacity, bins, words, &count,
                                    &error));
    assert_true(count > 0);
    for (int64_t n = 1; n < input->times; n++) {
        EXPECT_OK(
            tt_tally_import_state(tally, TT_OPEN_BATCH, extras, NULL, count, bins, words, &error));
    }
    EXPECT_OK(tt_tally_end_batch(tally, input->times, &error));
    const bin_values means = read_cut_means(tally);
    free(bins);
    free(words);
    tt_tally_destroy(tally);
    return means;
}

static void expect_agreement(const char *name, tt_tally_options options, const trial *input)
{
    char what[160];
    snprintf(what, sizeof what, "%s, %s sums, %s storage, %s edge rule", name,
             options.exact ? "exact" : "plain",
             options.storage == TT_STORAGE_SPARSE ? "sparse" : "dense",
             options.edge_rule == TT_EDGE_LOWER ? "lower" : "upper");
    options.kernel = input->kernel->name;
    const bin_values expected = sequential_means(options, input);
    expect_bins(what, tally_once(&options, &input->repeated, input->times), expected,
                options.exact ? 0 : 1e-10, options.exact ? 0 : 1e-12 / (double)input->times);
    free(expected.value);
}

/* Every pair of choices among sums, storage and edge rule, on every sample mesh. */
static void expect_agreement_everywhere(tt_tally_options options, trial input)
{
    for (const sample_mesh *sample = sample_meshes; sample->name != NULL; sample++) {
        tt_mesh *mesh = make_mesh(&sample->options);
        options.mesh = mesh;
        for (int n = 0; n < 4 && kernel_takes(input.kernel, sample->options.kind); n++) {
            options.exact = n % 2;
            options.storage = n < 2 ? TT_STORAGE_DENSE : TT_STORAGE_SPARSE;
            options.edge_rule = n % 3 ? TT_EDGE_LOWER : TT_EDGE_UPPER;
            expect_agreement(sample->name, options, &input);
        }
        tt_mesh_destroy(mesh);
    }
    end_trial(&input);
}

static void agrees_on_degenerate_segments(const tt_kernel_info *kernel)
{
    expect_agreement_everywhere(
        (tt_tally_options){0},
        start_trial(kernel, lattice_segments(1, DISTINCT_SEGMENTS), TT_DEVICE));
}

static void agrees_on_a_point_source_in_host_memory(const tt_kernel_info *kernel)
{
    tt_buffer segments = random_segments(2, DISTINCT_SEGMENTS, 6, 8);
    for (int64_t n = 0; n < segments.count; n += 2) {
        segments.x[n] = segments.y[n] = segments.z[n] = 1;
    }
    expect_agreement_everywhere((tt_tally_options){0}, start_trial(kernel, segments, TT_HOST));
}

static void agrees_with_groups_and_responses(const tt_kernel_info *kernel)
{
    const tt_response dose = {.name = "dose",
                              .rows = 4,
                              .energy = (const double[]){2, 1e6, 1, 1e7},
                              .value = (const double[]){0.01, 0.5, 1, 0.25},
                              .material = (const int32_t[]){0, 0, 2, 2}};
    const tt_tally_options options = {.groups = 3,
                                      .energy_edges = (const double[]){5, 100, 1e4, 5e6},
                                      .response_count = 1,
                                      .responses = &dose};
    expect_agreement_everywhere(
        options, start_trial(kernel, random_segments(3, DISTINCT_SEGMENTS, 6, 8), TT_DEVICE));
}

static void agrees_on_long_axes_and_beyond_the_cache(const tt_kernel_info *kernel)
{
    const tt_mesh_options meshes[] = {
        {.axis = {EVEN_AXIS(-4, 4, 2), EVEN_AXIS(-4, 4, 1), EVEN_AXIS(-1000, 1000, 70001)}},
        {.axis = {EVEN_AXIS(-25, 25, 200), EVEN_AXIS(-25, 26, 204), EVEN_AXIS(-24, 25.25, 197)}}};
    /* cuda-voxel-naive would test 8 million voxels against each segment. */
    const int count = strcmp(kernel->name, "cuda-voxel-naive") == 0 ? 1 : 2;
    for (int n = 0; n < count; n++) {
        tt_mesh *mesh = make_mesh(&meshes[n]);
        trial input =
            start_trial(kernel, random_segments(4, DISTINCT_SEGMENTS, n ? 26 : 5, 4), TT_DEVICE);
        expect_agreement(n ? "large mesh" : "long axis",
                         (tt_tally_options){.mesh = mesh, .storage = TT_STORAGE_DENSE}, &input);
        end_trial(&input);
        tt_mesh_destroy(mesh);
    }
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(agrees_on_degenerate_segments),
                                        KERNEL_TEST(agrees_on_a_point_source_in_host_memory),
                                        KERNEL_TEST(agrees_with_groups_and_responses),
                                        KERNEL_TEST(agrees_on_long_axes_and_beyond_the_cache)};
    return run_kernel_tests("agreement with sequential", tests, sizeof tests / sizeof *tests);
}
