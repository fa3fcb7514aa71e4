/* What a tally refuses, and that a refusal loses nothing. */
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

static void expect_bad_segment(tt_status status, const tt_error *error, int64_t index,
                               const char *part)
{
    expect_bad_input(status, error, part);
    assert_int_equal(error->segment, index);
}

/* Offers a bad call to a blank open batch, and to one that holds scores. */
static void check_bad_call(const tt_tally_options *options, int64_t count, tt_memory memory)
{
    tt_buffer good = random_segments(1, 100, 2, 2);
    const tt_segments once = tt_buffer_segments(&good);
    tt_buffer bad = repeat_segments(&once, count / 100, memory);
    bad.length[count - 7] = -1;
    bad.y[count - 2] = NAN;
    const tt_segments offered = tt_buffer_segments(&bad);
    tt_tally *reference = make_tally(options);
    tt_tally *tally = make_tally(options);
    for (int call = 0; call < 4; call++) {
        tt_error error;
        expect_bad_segment(tt_tally_score(tally, &offered, &error), &error, count - 7, "negative");
        score_buffer(tally, &good);
        score_buffer(reference, &good);
        if (call % 2 == 1) {
            assert_int_equal(tt_tally_end_batch(tally, 3, NULL), TT_OK);
            assert_int_equal(tt_tally_end_batch(reference, 3, NULL), TT_OK);
        }
    }
    assert_int_equal(summary_of(tally).counts.crossings, summary_of(reference).counts.crossings);
    assert_int_equal(summary_of(tally).counts.segments, 4 * good.count);
    assert_int_equal(final_digest(tally), final_digest(reference));
    tt_buffer_free(&bad);
    tt_buffer_free(&good);
}

static void a_bad_host_segment_leaves_the_tally_as_it_was(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(5, 1);
    tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .exact = true};
    check_bad_call(&options, 100, TT_HOST);
    check_bad_call(&options, 200000, TT_HOST);
    if (kernel->on_gpu) {
        check_bad_call(&options, 100, TT_PINNED);
        check_bad_call(&options, 200000, TT_PINNED);
    }
    options.storage = TT_STORAGE_SPARSE;
    check_bad_call(&options, 40000, TT_HOST);
    tt_mesh_destroy(mesh);
}

static void check_bad_device_segments(tt_tally_options options, int64_t count)
{
    tt_buffer host = random_segments(2, count, 4, 1);
    const tt_segments all = tt_buffer_segments(&host);
    const int64_t first = count * 3 / 4;
    host.length[first] = host.length[count - 1] = 0;
    tt_buffer good = repeat_segments(&all, 1, TT_DEVICE);
    host.length[first] = INFINITY;
    host.u[count - 1] = 2;
    tt_buffer bad = repeat_segments(&all, 1, TT_DEVICE);
    tt_tally *tally = make_tally(&options);
    tt_error error;
    score_buffer(tally, &bad);
    expect_bad_segment(tt_tally_wait(tally, &error), &error, first, "device call 1");
    score_buffer(tally, &good);
    score_buffer(tally, &bad);
    expect_bad_segment(tt_tally_end_batch(tally, 1, &error), &error, first, "device call 2");
    assert_int_equal(tt_tally_end_batch(tally, 1, NULL), TT_OK);
    assert_int_equal(summary_of(tally).counts.segments, 3 * count - 4);
    tt_tally *reference = make_tally(&options);
    score_buffer(reference, &good);
    score_buffer(reference, &good);
    score_batch(reference, &good, 1);
    assert_int_equal(final_digest(tally), final_digest(reference));
    tt_buffer_free(&bad);
    tt_buffer_free(&good);
    tt_buffer_free(&host);
}

static void a_bad_device_segment_is_skipped_and_named(const tt_kernel_info *kernel)
{
    if (!kernel->on_gpu) {
        skip();
    }
    tt_mesh *mesh = make_cube(44, 0.2);
    tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .exact = true};
    check_bad_device_segments(options, 50);
    check_bad_device_segments(options, many_segments(kernel) / 8);
    options.storage = TT_STORAGE_SPARSE; /* the pool overflows, and the launch is repeated */
    check_bad_device_segments(options, many_segments(kernel) / 8);
    tt_mesh_destroy(mesh);
}

static void histories_out_of_order_are_refused(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    tt_buffer buffer = unit_segments((const double[]){1, 2, 3, 4}, 4);
    const tt_segments segments = tt_buffer_segments(&buffer);
    tt_error error;
    expect_bad_input(tt_tally_score_histories(tally, &segments, &error), &error, "no batches");
    expect_bad_input(tt_tally_plan(tally, 4, 5, 0, &error), &error, "batches must be");
    expect_bad_input(tt_tally_plan(tally, 4, 2, 1, &error), &error, "does not start");
    assert_int_equal(tt_tally_plan(tally, 4, 2, 0, NULL), TT_OK);
    buffer.history[3] = 1;
    expect_bad_segment(tt_tally_score_histories(tally, &segments, &error), &error, 3, "order");
    buffer.history[3] = 4;
    expect_bad_segment(tt_tally_score_histories(tally, &segments, &error), &error, 3, "outside");
    buffer.history[2] = 3;
    buffer.history[3] = 2;
    score_planned(tally, &buffer, 4, 2, 4);
    expect_bins("mean", read_means(tally), (bin_values){1, &(double){2.5}}, 0, 0);
    expect_bins("deviation", read_deviations(tally), (bin_values){1, &(double){1}}, 0, 0);
    tt_buffer_free(&buffer);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(a_bad_host_segment_leaves_the_tally_as_it_was),
                                        KERNEL_TEST(a_bad_device_segment_is_skipped_and_named),
                                        KERNEL_TEST(histories_out_of_order_are_refused)};
    return run_kernel_tests("refusals", tests, sizeof tests / sizeof *tests);
}
