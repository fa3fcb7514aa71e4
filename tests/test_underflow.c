/* Exact sums give the value or an error when scores fall below their range. */
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

enum { MOST_WORDS = 64 };

static tt_tally *make_exact(const tt_mesh *mesh, const tt_kernel_info *kernel, int sparse)
{
    return make_tally(&(tt_tally_options){
        .mesh = mesh, .kernel = kernel->name, .exact = true, .storage = TT_STORAGE_DENSE + sparse});
}

static void expect_underflow(tt_tally *tally)
{
    tt_error error;
    double mean = 0;
    double deviation = 0;
    int64_t bin = 0;
    int64_t count = 0;
    int64_t words[MOST_WORDS];
    tt_summary summary;
    const char *cause = "below the range of exact sums";
    expect_bad_input(tt_tally_read(tally, NULL, 0, 0, &mean, &deviation, &error), &error, cause);
    expect_bad_input(tt_tally_read_bins(tally, 1, &bin, &mean, &deviation, &error), &error, cause);
    expect_bad_input(tt_tally_summarize(tally, &summary, &error), &error, cause);
    expect_bad_input(tt_tally_export(tally, TT_ENDED_BATCHES, 0, 1, &bin, words, &count, &error),
                     &error, cause);
}

static void score_weight(tt_tally *tally, double weight)
{
    tt_buffer segment = unit_segments(&weight, 1);
    score_buffer(tally, &segment);
    tt_buffer_free(&segment);
}

static void expect_mean_of(tt_tally *tally, double mean)
{
    expect_bins("mean", read_means(tally), (bin_values){1, &mean}, 1e-12, 0);
}

static void every_scale_gives_the_value_or_an_error(const tt_kernel_info *kernel)
{
    enum { HISTORIES = 60 };
    tt_mesh *mesh = make_cube(1, 4);
    for (int variant = 0; variant < 4; variant++) {
        tt_tally *tally = make_exact(mesh, kernel, variant % 2);
        const int batches = variant / 2 ? HISTORIES : 2;
        for (int exponent = -44; exponent > -320; exponent -= exponent > -70 ? 1 : 83) {
            const double scale = pow(10, exponent);
            double weights[HISTORIES];
            for (int n = 0; n < HISTORIES; n++) {
                weights[n] = n < HISTORIES / 2 ? scale : 3 * scale;
            }
            tt_buffer segments = unit_segments(weights, HISTORIES);
            EXPECT_OK(tt_tally_reset(tally, &error));
            score_planned(tally, &segments, HISTORIES, batches, HISTORIES);
            tt_buffer_free(&segments);
            double mean = 0;
            double deviation = 0;
            if (tt_tally_read(tally, NULL, 0, 0, &mean, &deviation, NULL) == TT_OK) {
                assert_true(fabs(mean / scale / 2 - 1) < 1e-9);
                assert_true(fabs(deviation / scale * sqrt(batches - 1) - 1) < 1e-9);
            } else {
                assert_true(exponent < -54);
                expect_underflow(tally);
            }
        }
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

/* Such scores lose no bit, but their squares vanish. */
static void a_deviation_below_the_range_is_an_error(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    for (int sparse = 0; sparse < 2; sparse++) {
        tt_tally *tally = make_exact(mesh, kernel, sparse);
        tt_buffer segments = unit_segments((const double[]){0x1p-210, 0x3p-210}, 2);
        score_planned(tally, &segments, 2, 2, 2);
        expect_mean_of(tally, 0x1p-209);
        expect_underflow(tally);
        tt_buffer_free(&segments);
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

static void a_loss_counts_only_while_it_matters(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    for (int sparse = 0; sparse < 2; sparse++) {
        tt_tally *tally = make_exact(mesh, kernel, sparse);
        score_weight(tally, 1e-80);
        EXPECT_OK(tt_tally_discard_batch(tally, &error));
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        expect_mean_of(tally, 0);
        score_weight(tally, 1e-80);
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        expect_underflow(tally);
        score_weight(tally, 3);
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        expect_mean_of(tally, 1);
        assert_int_equal(summary_of(tally).scored_bins, 1);
        score_weight(tally, -3);
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        expect_underflow(tally);
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

static void losses_travel_with_the_state(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    for (int variant = 0; variant < 4; variant++) {
        const tt_part part = variant / 2 ? TT_OPEN_BATCH : TT_ENDED_BATCHES;
        tt_tally *from = make_exact(mesh, kernel, variant % 2);
        tt_tally *to = make_exact(mesh, kernel, 1 - variant % 2);
        score_weight(from, 1e-80);
        if (part == TT_ENDED_BATCHES) {
            EXPECT_OK(tt_tally_end_batch(from, 1, &error));
        }
        tt_counts counts;
        unsigned extras = 0;
        int64_t bin = 0;
        int64_t count = 0;
        int64_t words[MOST_WORDS];
        EXPECT_OK(tt_tally_counts(from, &counts, &error));
        EXPECT_OK(tt_tally_extras(from, part, &extras, &error));
        assert_int_equal(tt_tally_export(from, part, 0, 1, &bin, words, &count, NULL),
                         TT_BAD_INPUT);
        EXPECT_OK(tt_tally_export_state(from, part, extras, 0, 1, &bin, words, &count, &error));
        EXPECT_OK(tt_tally_import_state(to, part, extras, &counts, count, &bin, words, &error));
        tt_tally_add_counts(to, &counts);
        EXPECT_OK(tt_tally_end_batch(to, 1, &error));
        expect_underflow(to);
        tt_tally_destroy(to);
        tt_tally_destroy(from);
    }
    tt_mesh_destroy(mesh);
}

static void a_response_underflows_apart_from_the_track_length(const tt_kernel_info *kernel)
{
    static const double cases[][2] = {{1, 1e-80}, {1e-40, 1e-40}, {1e-40, 1e-270}};
    tt_mesh *mesh = make_cube(1, 4);
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        const tt_response response = {"r", 1, &(double){0}, &(double){2}, &cases[n][1], NULL};
        tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh,
                                                         .kernel = kernel->name,
                                                         .exact = true,
                                                         .response_count = 1,
                                                         .responses = &response});
        tt_buffer buffer = unit_segments(&cases[n][0], 1);
        tt_segments segment = tt_buffer_segments(&buffer);
        segment.energy = &(double){1};
        EXPECT_OK(tt_tally_score(tally, &segment, &error));
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        double mean = 0;
        EXPECT_OK(tt_tally_read(tally, NULL, 0, 0, &mean, NULL, &error));
        assert_true(fabs(mean / cases[n][0] - 1) < 1e-12);
        assert_int_equal(tt_tally_read(tally, NULL, 0, 1, &mean, NULL, NULL), TT_BAD_INPUT);
        tt_buffer_free(&buffer);
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

/* Tuned kernels gather scores on the way to the sums. */
static void a_large_call_reports_its_losses(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_buffer one = unit_segments(&(double){1e-80}, 1);
    const tt_segments once = tt_buffer_segments(&one);
    tt_buffer many =
        repeat_segments(&once, many_segments(kernel), kernel->on_gpu ? TT_DEVICE : TT_HOST);
    for (int sparse = 0; sparse < 2; sparse++) {
        tt_tally *tally = make_exact(mesh, kernel, sparse);
        score_batch(tally, &many, 1);
        expect_underflow(tally);
        tt_tally_destroy(tally);
    }
    tt_buffer_free(&many);
    tt_buffer_free(&one);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(every_scale_gives_the_value_or_an_error),
        KERNEL_TEST(a_deviation_below_the_range_is_an_error),
        KERNEL_TEST(a_loss_counts_only_while_it_matters),
        KERNEL_TEST(losses_travel_with_the_state),
        KERNEL_TEST(a_response_underflows_apart_from_the_track_length),
        KERNEL_TEST(a_large_call_reports_its_losses)};
    return run_kernel_tests("underflow", tests, sizeof tests / sizeof *tests);
}
