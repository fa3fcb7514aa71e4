/* Energy groups and responses. */
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <stdlib.h>
#include <string.h>

enum { GROUPS = 3, FORMS = 4 };
static const double edges[GROUPS + 1] = {10, 1e3, 1e5, 5e6};

/* Rows are out of order on purpose, and the four forms differ by 40 decades in size. */
static const tt_response forms[FORMS] = {
    {"ranges", 2, (const double[]){1e4, 1}, (const double[]){1e7, 100}, (const double[]){-3, 2},
     NULL},
    {"log-log", 3, (const double[]){1e6, 1, 1e2}, NULL, (const double[]){1e-20, 1e-22, 1e-18},
     NULL},
    {"materials", 2, (const double[]){0, 0}, (const double[]){1e8, 1e8},
     (const double[]){5e15, 7e15}, (const int32_t[]){2, 0}},
    {"linear", 2, (const double[]){0, 1e7}, NULL, (const double[]){0, 1e7}, NULL}};

static double factor_of(int column, const tt_segment *segment)
{
    const double e = segment->energy;
    const double values[FORMS] = {e < 100 ? 2 : -3.0 * (e >= 1e4),
                                  e < 100 ? 1e-22 * e * e : (e <= 1e6) * 1e-17 / sqrt(e),
                                  (const double[]){7e15, 0, 5e15}[segment->material], e};
    return column == 0 ? 1 : values[(column - 1) % FORMS];
}

static tt_tally_options options_with(const tt_mesh *mesh, const char *kernel,
                                     tt_response *responses, int count)
{
    for (int n = 0; n < count; n++) {
        responses[n] = forms[n % FORMS];
    }
    return (tt_tally_options){.mesh = mesh,
                              .kernel = kernel,
                              .groups = GROUPS,
                              .energy_edges = edges,
                              .response_count = count,
                              .responses = responses};
}

/* Each group and column is a plain tally of segments with other weights. */
static bin_values expected_bins(const tt_mesh *mesh, const tt_buffer *segments, int columns)
{
    const int64_t voxels = voxel_count(mesh);
    const bin_values bins = zero_bins(voxels * GROUPS * columns);
    const tt_segments all = tt_buffer_segments(segments);
    for (int slice = 0; slice < GROUPS * columns; slice++) {
        tt_buffer own = {.fields = TT_WEIGHT};
        for (int64_t index = 0; index < all.count; index++) {
            tt_segment segment = tt_segment_at(&all, index);
            segment.weight *= factor_of(slice / GROUPS, &segment);
            if (segment.energy >= edges[slice % GROUPS] &&
                segment.energy < edges[slice % GROUPS + 1]) {
                append_segment(&own, &segment);
            }
        }
        const bin_values sums = reference_tally(mesh, &own);
        for (int64_t voxel = 0; voxel < voxels; voxel++) {
            bins.value[slice * voxels + voxel] = sums.value[voxel];
        }
        free(sums.value);
        tt_buffer_free(&own);
    }
    return bins;
}

static void every_layout_gives_the_direct_sums(const tt_kernel_info *kernel)
{
    static const int counts[] = {1, 2, 3, 4, 7, 16, 33, TT_MAX_RESPONSES};
    tt_mesh *mesh = make_cube(5, 1);
    tt_buffer segments = random_segments(1, 300, 2, 3);
    tt_response responses[TT_MAX_RESPONSES];
    bin_values expected = expected_bins(mesh, &segments, 1 + TT_MAX_RESPONSES);
    for (int n = 0; n < 16; n++) {
        tt_tally_options options = options_with(mesh, kernel->name, responses, counts[n / 2]);
        options.storage = n % 3 ? TT_STORAGE_DENSE : TT_STORAGE_SPARSE;
        options.exact = n % 5 == 0;
        tt_tally *tally = make_tuned_tally(&options, (tt_tuning){n & 4 ? TT_BRICKS : 0, n & 1});
        score_batch(tally, &segments, 1);
        expected.count = voxel_count(mesh) * GROUPS * (1 + counts[n / 2]);
        expect_bins("groups and responses", read_means(tally), expected, 1e-8, 0);
        tt_tally_destroy(tally);
    }
    free(expected.value);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void segments_without_a_group_or_response_are_counted(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(3, 1);
    tt_buffer segments = random_segments(2, 1000, 2, 3);
    tt_counts expected = {0};
    for (int64_t n = 0; n < segments.count; n++) {
        const double e = segments.energy[n];
        const bool outside = e < edges[0] || e >= edges[GROUPS];
        const bool uncovered = (e >= 100 && e < 1e4) || e > 1e6 || segments.material[n] == 1;
        expected.segments_outside_energy += outside;
        expected.segments_without_response += !outside && uncovered;
        expected.length += segments.weight[n] * segments.length[n];
        expected.length_outside_energy += outside * segments.weight[n] * segments.length[n];
    }
    tt_response responses[FORMS];
    const tt_tally_options options = options_with(mesh, kernel->name, responses, FORMS);
    tt_tally *tally = make_tally(&options);
    score_batch(tally, &segments, 1);
    const tt_counts counts = summary_of(tally).counts;
    assert_int_equal(counts.segments_outside_energy, expected.segments_outside_energy);
    assert_int_equal(counts.segments_without_response, expected.segments_without_response);
    assert_true(fabs(counts.length / expected.length - 1) < 1e-12);
    assert_true(fabs(counts.length_outside_energy / expected.length_outside_energy - 1) < 1e-12);

    tt_segments lacking = tt_buffer_segments(&segments);
    tt_error error;
    lacking.material = NULL;
    expect_bad_input(tt_tally_score(tally, &lacking, &error), &error, "no material");
    lacking.energy = NULL;
    expect_bad_input(tt_tally_score(tally, &lacking, &error), &error, "no energy");
    tt_tally_destroy(tally);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* Enough segments for a GPU to cache the hot voxels, with a scale for each column. */
static void columns_of_unlike_size_share_a_hot_spot(const tt_kernel_info *kernel)
{
    enum { DISTINCT = 1000 };
    const int64_t times = many_segments(kernel) * 3 / 10 / DISTINCT + 1;
    tt_mesh *mesh = make_cube(11, 0.5);
    tt_buffer distinct = random_segments(3, DISTINCT, 0.01, 2);
    const tt_segments once = tt_buffer_segments(&distinct);
    tt_buffer segments = repeat_segments(&once, times, kernel->on_gpu ? TT_DEVICE : TT_HOST);
    tt_response responses[FORMS];
    tt_tally_options options = options_with(mesh, "sequential", responses, FORMS);
    const bin_values expected = tally_once(&options, &distinct, 1);
    options.exact = true;
    tt_tally *reference = make_tally(&options);
    for (int64_t n = 0; n < times; n++) {
        score_buffer(reference, &distinct);
    }
    EXPECT_OK(tt_tally_end_batch(reference, times, &error));
    const uint64_t digest = final_digest(reference);
    options.kernel = kernel->name;
    for (int n = 0; n < 4; n++) {
        options.exact = n & 2;
        tt_tally *tally = make_tuned_tally(&options, (tt_tuning){0, n & 1});
        score_batch(tally, &segments, times);
        if (strcmp(kernel->name, "cuda-track") == 0 && !inputs_are_shrunk()) {
            assert_true(tt_tally_paths(tally) & TT_HOT_CACHE);
        }
        expect_bins("hot spot", read_means(tally), expected, 1e-10, 0);
        assert_true(!options.exact || digest_of(tally) == digest);
        tt_tally_destroy(tally);
    }
    free(expected.value);
    tt_buffer_free(&segments);
    tt_buffer_free(&distinct);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(every_layout_gives_the_direct_sums),
        KERNEL_TEST(segments_without_a_group_or_response_are_counted),
        KERNEL_TEST(columns_of_unlike_size_share_a_hot_spot)};
    return run_kernel_tests("groups and responses", tests, sizeof tests / sizeof *tests);
}
