/* run --checkpoint against kills, a full disk or memory, and files that are not its own. */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LONG_RUN "tracktally run --histories 200003 --batches 40 --cube 9,1 --exact "
#define SHORT_RUN "tracktally run --histories 3000 --cube 9,1 --checkpoint saved "

static void killed_runs_end_with_the_bytes_of_an_unbroken_one(void **state)
{
    (void)state;
    expect_status(0, LONG_RUN "-o whole.csv");
    expect_status(137, LONG_RUN "--kernel sequential --checkpoint saved -o parts.csv & "
                                "while kill -0 $! && ! test -e saved; do sleep 0.002; done; "
                                "kill -9 $!; wait $!");
    assert_false(file_exists("parts.csv"));
    for (int milliseconds = 15; milliseconds < 200; milliseconds *= 2) {
        run_shell("timeout -s KILL 0.%03d " LONG_RUN "--checkpoint saved -o parts.csv",
                  milliseconds);
    }
    const char *again = LONG_RUN "--storage sparse --checkpoint saved -o parts.csv";
    expect_text(expect_status(0, "%s", again)->err, "Resuming from saved");
    expect_status(0, "cmp whole.csv parts.csv && rm parts.csv");
    expect_text(expect_status(0, "%s", again)->err, "after batch 40 of 40");
    expect_status(0, "cmp whole.csv parts.csv");
}

static void a_full_disk_leaves_the_last_checkpoint(void **state)
{
    (void)state;
    /* A folder in the place of the series' third file stops the run after two batches. */
    expect_status(0, "mkdir s_3.vtr && ! " SHORT_RUN "--exact -o s.pvd && rm -r s_* s.pvd");
    expect_status(3, "cp saved before; ulimit -f 8; " SHORT_RUN "--exact -o parts.csv");
    assert_string_equal(expect_status(0, "cmp saved before && ls -A")->out, "before\nsaved\n");
    expect_text(expect_status(0, SHORT_RUN "--exact -o parts.csv")->err, "after batch 2 of 10");
    expect_status(0, "rm saved; " SHORT_RUN "--exact -o whole.csv && cmp whole.csv parts.csv");
}

static void a_checkpoint_keeps_unequal_batches_and_losses(void **state)
{
    (void)state;
    const char *run = "tracktally run --histories 7 --batches 5 --cube 3,4 --exact";
    expect_status(0, "mkdir s_4.vtr && ! %s --checkpoint saved -o s.pvd", run);
    expect_text(expect_status(0, "%s --checkpoint saved -o parts.h5", run)->err, "batch 3 of 5");
    expect_status(0, "%s -o whole.h5 && cmp whole.h5 parts.h5", run);

    write_text_file("r.csv", "energy,faint\n1,1e-80\n1e7,1e-80\n");
    for (int resumed = 0; resumed < 2; resumed++) {
        const char *said =
            expect_status(2, "%s --response r.csv --checkpoint faint -o f.h5", run)->err;
        expect_text(said, "below the range of exact sums");
        expect_text(said, resumed ? "after batch 5 of 5" : "");
    }
    assert_false(file_exists("f.h5"));
}

static void running_out_of_memory_leaves_the_saved_batches(void **state)
{
    (void)state;
    const char *limited = "ulimit -v 400000 && OMP_NUM_THREADS=1 tracktally";
    if (run_shell("%s --version", limited)->status != 0) {
        skip(); /* a sanitizer needs more address space */
    }
    const char *run = "run --histories 1e6 --batches 1e5 --mfp 1 --cube 4096,0.02 --nonzero "
                      "--kernel sequential --checkpoint saved -o flux.csv";
    expect_text(expect_status(3, "%s %s", limited, run)->err, "memory");
    expect_text(expect_status(3, "%s %s", limited, run)->err, "Resuming from saved");
    assert_string_equal(run_shell("ls -A")->out, "saved\n");
}

static void another_runs_checkpoint_is_refused_unharmed(void **state)
{
    (void)state;
    expect_status(0, SHORT_RUN "-o flux.h5 && cp saved before");
    static const char *const changes[] = {"--seed 5",       "--mfp 2", "--first-history 1",
                                          "--batches 5",    "--exact", "--energy 0,1e7",
                                          "--on-edge lower"};
    for (size_t n = 0; n < sizeof changes / sizeof changes[0]; n++) {
        expect_text(expect_status(2, SHORT_RUN "%s -o flux.csv", changes[n])->err, "saved");
    }
    expect_status(2, "tracktally run --histories 3000 --cube 9,2 --checkpoint saved -o flux.csv");
    expect_status(0, "cmp saved before");

    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    const char *dose = "tracktally run --histories 9 --cube 1,1 --response r.csv --checkpoint dose";
    expect_status(0, "%s --interpolation histogram -o a.h5", dose);
    expect_text(expect_status(2, "%s -o b.h5", dose)->err, "--interpolation");
    expect_status(0, "rm dose; %s --first-history 9 -o b.h5", dose);
    expect_text(expect_status(2, "tracktally merge a.h5 b.h5 -o c.h5")->err, "--interpolation");

    static const char *const strangers[] = {"cat flux.h5", "echo notes", "head -c 3000 before"};
    for (size_t n = 0; n < sizeof strangers / sizeof strangers[0]; n++) {
        expect_status(2, "%s >saved; " SHORT_RUN "-o flux.csv", strangers[n]);
        expect_status(0, "%s | cmp - saved", strangers[n]);
    }
    assert_false(file_exists("flux.csv"));
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(killed_runs_end_with_the_bytes_of_an_unbroken_one),
        IN_SCRATCH(a_full_disk_leaves_the_last_checkpoint),
        IN_SCRATCH(a_checkpoint_keeps_unequal_batches_and_losses),
        IN_SCRATCH(running_out_of_memory_leaves_the_saved_batches),
        IN_SCRATCH(another_runs_checkpoint_is_refused_unharmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
