/* What a tally refuses, and that a refusal loses nothing. */
#include "core/error.h"
#include "tally/tally.h"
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
    expect_bad_input(tt_tally_end_batch(tally, 2, &error), &error, "planned");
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

static tt_status score_and_fail(const tt_call *call, const tt_arrays *segments, tt_error *error)
{
    TT_TRY(tt_score_sequential(call, segments, error));
    return TT_OUT_OF_MEMORY(error);
}

/* Runs a plan of 200 histories whose kernel fails after the first 110, and goes on from there. */
static uint64_t digest_after_failure(const tt_tally_options *options, const tt_walk *walk,
                                     int64_t batches)
{
    tt_tally *tally = make_tally(options);
    const tt_kernel *sound = tally->choice.fixed;
    const tt_kernel failing = {.name = "failing", .score = score_and_fail};
    tt_error error;
    assert_int_equal(tt_tally_plan(tally, 200, batches, 0, NULL), TT_OK);
    assert_int_equal(tt_tally_run(tally, walk, 0, 110, NULL), TT_OK);
    const uint64_t ended = digest_of(tally);
    tally->choice.fixed = &failing;
    assert_int_equal(tt_tally_run(tally, walk, 110, 90, NULL), TT_NO_RESOURCE);
    tally->choice.fixed = sound;
    expect_bad_input(tt_tally_advance(tally, 200, &error), &error, "incomplete");
    assert_int_equal(digest_of(tally), ended);
    assert_int_equal(tt_tally_discard_batch(tally, NULL), TT_OK);
    const int64_t done = summary_of(tally).counts.histories;
    assert_int_equal(tt_tally_run(tally, walk, done, 200 - done, NULL), TT_OK);
    assert_int_equal(summary_of(tally).counts.batches, batches);
    return final_digest(tally);
}

static void a_failed_batch_is_not_counted_and_can_be_repeated(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(16, 2);
    const tt_walk_options medium = tt_walk_defaults();
    tt_walk *walk = make_walk(&medium);
    for (int n = 0; n < 4; n++) {
        const int64_t batches = n % 2 ? 200 : 4;
        const tt_tally_options options = {.mesh = mesh,
                                          .kernel = kernel->name,
                                          .exact = true,
                                          .storage = TT_STORAGE_DENSE + n / 2};
        tt_tally *unbroken = make_tally(&options);
        run_planned(unbroken, walk, 200, batches);
        assert_int_equal(digest_after_failure(&options, walk, batches), final_digest(unbroken));
    }
    tt_walk_destroy(walk);
    tt_mesh_destroy(mesh);
}

static void sums_beyond_a_double_are_reported(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    tt_buffer segments = unit_segments((const double[]){1e308, 1e308}, 2);
    score_batch(tally, &segments, 2);
    tt_error error;
    double mean = 0;
    expect_bad_input(tt_tally_read(tally, NULL, 0, 0, &mean, NULL, &error), &error, "range");
    assert_int_equal(tt_tally_reset(tally, NULL), TT_OK);
    segments.count = 1;
    score_batch(tally, &segments, 1);
    expect_bins("mean", read_means(tally), (bin_values){1, &(double){1e308}}, 1e-13, 0);
    tt_buffer_free(&segments);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

static void damaged_state_is_refused_whole(const tt_kernel_info *kernel)
{
    static const struct {
        bool exact;
        int word;
        int64_t value;
    } faults[] = {{false, 2, INT64_MAX},
                  {false, 3, INT64_C(0x7FF) << 52},
                  {true, 27, INT64_C(1) << 31},
                  {true, 27 + 8, INT64_MIN},
                  {true, 27 + 12, -1}};
    tt_mesh *mesh = make_cube(2, 1);
    for (size_t n = 0; n < sizeof faults / sizeof *faults; n++) {
        tt_tally *tally = make_tally(
            &(tt_tally_options){.mesh = mesh, .kernel = kernel->name, .exact = faults[n].exact});
        int64_t bins[] = {0, 5};
        int64_t words[2 * 27] = {1};
        words[faults[n].word] = faults[n].value;
        tt_error error;
        expect_bad_input(tt_tally_import(tally, TT_ENDED_BATCHES, 2, bins, words, &error), &error,
                         "bin 5 are damaged");
        bins[1] = 8;
        expect_bad_input(tt_tally_import(tally, TT_ENDED_BATCHES, 2, bins, words, &error), &error,
                         "no bin 8");
        assert_int_equal(summary_of(tally).scored_bins, 0);
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(a_bad_host_segment_leaves_the_tally_as_it_was),
        KERNEL_TEST(a_bad_device_segment_is_skipped_and_named),
        KERNEL_TEST(histories_out_of_order_are_refused),
        KERNEL_TEST(a_failed_batch_is_not_counted_and_can_be_repeated),
        KERNEL_TEST(sums_beyond_a_double_are_reported),
        KERNEL_TEST(damaged_state_is_refused_whole)};
    return run_kernel_tests("refusals", tests, sizeof tests / sizeof *tests);
}
