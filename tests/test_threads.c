/* Separate tallies on separate threads give the results that they give one after another. */
#include "tests/support/kernels.h"
#include "tests/support/random.h"

#include <pthread.h>

enum { THREADS = 4, BATCHES = 5, SIDE = 9, BINS = SIDE * SIDE * SIDE };

typedef struct job {
    tt_tally_options options;
    tt_buffer segments;
    tt_error error;
    double mean[BINS], deviation[BINS];
} job;

/* cmocka's assertions are for the main thread alone, so a failure is left in the job. */
static void *run_job(void *argument)
{
    job *work = argument;
    const tt_segments all = tt_buffer_segments(&work->segments);
    const int64_t each = all.count / BATCHES;
    tt_tally *tally = NULL;
    tt_status status = tt_tally_create(&work->options, &tally, &work->error);
    for (int batch = 0; batch < BATCHES && status == TT_OK; batch++) {
        const tt_segments part = tt_segments_slice(&all, batch * each, each);
        status = tt_tally_score(tally, &part, &work->error);
        status = status == TT_OK ? tt_tally_end_batch(tally, each, &work->error) : status;
    }
    if (status == TT_OK) {
        tt_tally_read(tally, NULL, 0, 0, work->mean, work->deviation, &work->error);
    }
    tt_tally_destroy(tally);
    return NULL;
}

static void run_together(job jobs[THREADS])
{
    pthread_t threads[THREADS];
    for (int n = 0; n < THREADS; n++) {
        assert_int_equal(pthread_create(&threads[n], NULL, run_job, &jobs[n]), 0);
    }
    for (int n = 0; n < THREADS; n++) {
        assert_int_equal(pthread_join(threads[n], NULL), 0);
    }
}

/* All share one mesh. Exact sums make the comparison one of bits, and the last job has a bad
 * segment, whose error must reach no other. */
static void threads_give_the_serial_results(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_cube(SIDE, 0.5, &mesh, &error));
    static job serial[THREADS], together[THREADS];
    for (int n = 0; n < THREADS; n++) {
        serial[n] = (job){.options = {.mesh = mesh, .kernel = kernel->name, .exact = true},
                          .segments = random_segments(n, many_segments(kernel), 2, 3)};
        together[n] = serial[n];
    }
    serial[THREADS - 1].segments.length[7] = -1;
    run_together(together);

    for (int n = 0; n < THREADS - 1; n++) {
        run_job(&serial[n]);
        assert_string_equal(together[n].error.message, "");
        assert_true(serial[n].deviation[BINS / 2] > 0);
        assert_memory_equal(together[n].mean, serial[n].mean, sizeof serial[n].mean);
        assert_memory_equal(together[n].deviation, serial[n].deviation, sizeof serial[n].deviation);
    }
    assert_int_equal(together[THREADS - 1].error.status, TT_BAD_INPUT);
    assert_int_equal(together[THREADS - 1].error.segment, 7);
    for (int n = 0; n < THREADS; n++) {
        tt_buffer_free(&serial[n].segments);
    }
    tt_mesh_destroy(mesh);
}

int main(void)
{
    const kernel_test tests[] = {KERNEL_TEST(threads_give_the_serial_results)};
    return run_kernel_tests("threads", tests, sizeof tests / sizeof tests[0]);
}
