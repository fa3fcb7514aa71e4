/* Means and deviations, however the histories are batched and handed over. */
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <stdlib.h>

/* Up to four segments a history. Some histories, and a whole stretch of them, have none. */
static tt_buffer histories_with_gaps(int64_t histories)
{
    tt_buffer segments = random_segments(histories, 4 * histories, 2, 3);
    random_stream stream = {7};
    segments.count = 0;
    for (int64_t history = 0; history < histories; history++) {
        const bool in_gap = history > histories / 2 && history < histories * 3 / 4;
        for (int64_t n = in_gap ? 0 : random_integer(&stream, history == 0, 4); n > 0; n--) {
            segments.history[segments.count++] = history;
        }
    }
    return segments;
}

typedef struct statistics {
    bin_values means, deviations;
} statistics;

static statistics compute_directly(const tt_mesh *mesh, const tt_buffer *segments,
                                   int64_t histories, int64_t batches)
{
    const statistics result = {zero_bins(voxel_count(mesh)), zero_bins(voxel_count(mesh))};
    double *mean = result.means.value;
    double *deviation = result.deviations.value;
    const tt_segments all = tt_buffer_segments(segments);
    for (int64_t batch = 0, position = 0, index = 0; batch < batches; batch++) {
        const int64_t start = position;
        while (position * batches / histories == batch) {
            position++;
        }
        tt_buffer own = {.fields = TT_WEIGHT};
        for (; index < all.count && all.history[index] < position; index++) {
            const tt_segment segment = tt_segment_at(&all, index);
            append_segment(&own, &segment);
        }
        const bin_values sums = reference_tally(mesh, &own);
        for (int64_t bin = 0; bin < sums.count; bin++) {
            mean[bin] += sums.value[bin] / (double)histories;
            deviation[bin] += pow(sums.value[bin], 2) / (double)(position - start);
        }
        free(sums.value);
        tt_buffer_free(&own);
    }
    for (int64_t bin = 0; bin < result.means.count; bin++) {
        const double spread = fmax(0, deviation[bin] / (double)histories - mean[bin] * mean[bin]);
        deviation[bin] = batches > 1 ? sqrt(spread / (double)(batches - 1)) : 0;
    }
    return result;
}

static void statistics_are_those_of_the_batches(const tt_kernel_info *kernel)
{
    static const struct {
        int64_t histories, batches, chunk;
    } plans[] = {{1, 1, 1},       {2, 2, 1},        {7, 3, 2},        {23, 23, 1},
                 {100, 1, 17},    {100, 10, 1000},  {101, 10, 13},    {300, 299, 37},
                 {500, 77, 5000}, {900, 900, 5000}, {1000, 100, 333}, {3000, 2, 1000}};
    tt_mesh *mesh = make_cube(9, 0.5);
    tt_tally *tallies[4];
    for (int n = 0; n < 4; n++) {
        tallies[n] = make_tally(&(tt_tally_options){.mesh = mesh,
                                                    .kernel = kernel->name,
                                                    .exact = n % 2,
                                                    .storage = TT_STORAGE_DENSE + n / 2});
    }
    for (size_t p = 0; p < sizeof plans / sizeof *plans; p++) {
        const int64_t histories = plans[p].histories;
        tt_buffer segments = histories_with_gaps(histories);
        const statistics expected = compute_directly(mesh, &segments, histories, plans[p].batches);
        for (int n = 0; n < 4; n++) {
            EXPECT_OK(tt_tally_reset(tallies[n], &error));
            score_planned(tallies[n], &segments, histories, plans[p].batches, plans[p].chunk);
            expect_bins("means", read_means(tallies[n]), expected.means, 1e-10, 1e-14);
            expect_bins("deviations", read_deviations(tallies[n]), expected.deviations, 1e-7,
                        1e-12);
            const tt_counts counts = summary_of(tallies[n]).counts;
            assert_int_equal(counts.histories, histories);
            assert_int_equal(counts.batches, plans[p].batches);
            assert_int_equal(counts.segments, segments.count);
        }
        free(expected.means.value);
        free(expected.deviations.value);
        tt_buffer_free(&segments);
    }
    for (int n = 0; n < 4; n++) {
        tt_tally_destroy(tallies[n]);
    }
    tt_mesh_destroy(mesh);
}

static void reading_between_batches_changes_nothing(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    const double weights[] = {1, 2, 6};
    const double means[] = {1, 1.5, 3};
    const double deviations[] = {0, 0.5, sqrt(7.0 / 3)};
    for (int variant = 0; variant < 4; variant++) {
        tt_tally *tally =
            make_tally(&(tt_tally_options){.mesh = mesh,
                                           .kernel = kernel->name,
                                           .exact = variant % 2,
                                           .storage = TT_STORAGE_DENSE + variant / 2});
        for (int n = 0; n < 3; n++) {
            tt_buffer segment = unit_segments(&weights[n], 1);
            score_buffer(tally, &segment);
            assert_int_equal(summary_of(tally).counts.batches, n);
            EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
            expect_bins("mean", read_means(tally), (bin_values){1, (double *)&means[n]}, 1e-15, 0);
            expect_bins("deviation", read_deviations(tally),
                        (bin_values){1, (double *)&deviations[n]}, 1e-15, 0);
            tt_buffer_free(&segment);
        }
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

/* The squares of these scores are beyond a double. Two batches end in turn, and 100 at once. */
static void deviations_hold_at_any_scale(const tt_kernel_info *kernel)
{
    enum { HISTORIES = 100 };
    static const double sizes[][2] = {{1e200, 3e200}, {-1e-200, 3e-200}, {1e-200, 1}, {1, 1e200}};
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
    tt_tally *tally = make_tally(&options);
    for (int n = 0; n < 8; n++) {
        const double *size = sizes[n / 2];
        const int batches = n % 2 ? HISTORIES : 2;
        double weights[HISTORIES];
        for (int history = 0; history < HISTORIES; history++) {
            weights[history] = size[history >= HISTORIES / 2];
        }
        tt_buffer segments = unit_segments(weights, HISTORIES);
        EXPECT_OK(tt_tally_reset(tally, &error));
        score_planned(tally, &segments, HISTORIES, batches, HISTORIES);
        double expected = (size[1] - size[0]) / 2 / sqrt(batches - 1);
        expect_bins("deviation", read_deviations(tally), (bin_values){1, &expected}, 1e-12, 0);

        /* Its own state added once more: twice the batches, of the same spread. */
        int64_t bin = 0;
        int64_t words[2];
        int64_t count = 0;
        const tt_counts counts = summary_of(tally).counts;
        EXPECT_OK(tt_tally_export(tally, TT_ENDED_BATCHES, 0, 1, &bin, words, &count, &error));
        EXPECT_OK(tt_tally_import(tally, TT_ENDED_BATCHES, count, &bin, words, &error));
        tt_tally_add_counts(tally, &counts);
        expected = (size[1] - size[0]) / 2 / sqrt(2 * batches - 1);
        expect_bins("merged", read_deviations(tally), (bin_values){1, &expected}, 1e-12, 0);
        tt_buffer_free(&segments);
    }
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

static void a_lone_batch_needs_no_squares_until_another_comes(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(40, 4);
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    tt_buffer segment = unit_segments(&(double){6}, 1);
    score_batch(tally, &segment, 1);
    assert_in_range(summary_of(tally).bytes, 8 * voxel_count(mesh), 9 * voxel_count(mesh));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    assert_true(summary_of(tally).mean_square_error == 1); /* of the batches 6 and 0 */
    tt_buffer_free(&segment);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

/* In an absorber, a point source leaves exp(-r0) - exp(-r1) of track between two radii. */
static void deviations_cover_the_true_value_68_percent_of_the_time(const tt_kernel_info *kernel)
{
    enum { RUNS = 100, SHELLS = 6, HISTORIES = 600 };
    if (!kernel->curved_meshes) {
        skip();
    }
    tt_mesh *mesh = NULL;
    const tt_mesh_options shells = {
        .kind = TT_SPHERICAL,
        .axis = {{SHELLS, 0, 3, NULL}, {1, 0, M_PI, NULL}, {1, 0, 2 * M_PI, NULL}}};
    EXPECT_OK(tt_mesh_create(&shells, &mesh, &error));
    tt_walk *walk = make_walk(&(tt_walk_options){.seed = 5, .mean_free_path = 1, .energy = 1});
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        double mean[SHELLS];
        double deviation[SHELLS];
        EXPECT_OK(tt_tally_reset(tally, &error));
        EXPECT_OK(tt_tally_plan(tally, HISTORIES, run % 2 ? HISTORIES : 100, 0, &error));
        EXPECT_OK(tt_tally_run(tally, walk, run * HISTORIES, HISTORIES, &error));
        EXPECT_OK(tt_tally_read(tally, NULL, 0, 0, mean, deviation, &error));
        for (int n = 0; n < SHELLS; n++) {
            covered += fabs(mean[n] - (exp(-0.5 * n) - exp(-0.5 * (n + 1)))) <= deviation[n];
        }
    }
    assert_in_range(100 * covered / (RUNS * SHELLS), 61, 75);
    tt_tally_destroy(tally);
    tt_walk_destroy(walk);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(statistics_are_those_of_the_batches),
        KERNEL_TEST(reading_between_batches_changes_nothing),
        KERNEL_TEST(deviations_hold_at_any_scale),
        KERNEL_TEST(a_lone_batch_needs_no_squares_until_another_comes),
        KERNEL_TEST(deviations_cover_the_true_value_68_percent_of_the_time)};
    return run_kernel_tests("statistics", tests, sizeof tests / sizeof *tests);
}
