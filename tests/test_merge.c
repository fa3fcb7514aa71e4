/* tracktally merge */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define RUN "tracktally run --histories 100 --batches 5 "
#define MERGE "tracktally merge "
#define SCORING "--cube 21,1 --energy 1,1e3,1e7 --response r.csv --exact "

static void merged_runs_equal_one_run_in_any_order(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    for (int n = 0; n < 3; n++) {
        expect_status(0, RUN SCORING "--first-history %d -o %d.h5", 100 * n, n);
    }
    expect_status(0, "tracktally run --histories 300 --batches 15 --first-history 0 " SCORING
                     "-o all.h5 -o all.csv");
    expect_status(0,
                  MERGE "1.h5 2.h5 0.h5 -o m.h5 -o m.csv && cmp m.h5 all.h5 && cmp m.csv all.csv");
    expect_status(0, MERGE "2.h5 0.h5 -o m.h5 && " MERGE "m.h5 1.h5 -o m.h5 && cmp m.h5 all.h5");
    expect_text(expect_status(2, MERGE "m.h5 1.h5 -o n.h5")->err, "histories 100 to 199");
}

static void runs_of_unequal_size_are_weighted_by_their_histories(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 4096,0.5 --first-history 0 -o a.h5");
    expect_status(0, "tracktally run --histories 7 --cube 4096,0.5 --first-history 100 -o b.h5");
    expect_status(0, "tracktally run --histories 107 --cube 4096,0.5 --first-history 0 -o all.h5");
    expect_status(0, MERGE "a.h5 b.h5 --nonzero -o m.csv && tracktally compare m.csv all.h5");
}

static void runs_that_do_not_belong_together_are_refused(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    const char *const cases[][2] = {
        {"--seed 2 --cube 3,1.5", "different meshes"},
        {"--seed 2 --cube 3,1 --energy 1,1e7", "different energy groups"},
        {"--seed 2 --cube 3,1 --response r.csv", "different responses"},
        {"--seed 2 --cube 3,1 --on-edge lower", "different edge rules"},
        {"--seed 2 --cube 3,1 --exact", "--exact"},
        {"--seed 2 --cube 3,1 --mfp 2", "different problems"},
        {"--cube 3,1 --first-history 99", "histories 99 to 99 of seed 123"},
        {"--cube 3,1 --first-history 0", "overlap"}};
    expect_status(0, RUN "--cube 3,1 --first-history 0 -o a.h5 -o a.csv");
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_status(0, RUN "%s -o b.h5", cases[n][0]);
        expect_text(expect_status(2, MERGE "a.h5 b.h5 -o m.h5")->err, cases[n][1]);
    }
    expect_text(expect_status(2, MERGE "a.h5 a.csv -o m.h5")->err, "write results as .h5");
    assert_false(file_exists("m.h5"));
    expect_status(0, RUN "--cube 3,1 --first-history 0 --seed 2 -o b.h5");
    expect_text(expect_status(0, MERGE "a.h5 b.h5 -o m.h5")->err, "200 histories in 10 batches");
}

static void track_files_are_known_by_their_contents(void **state)
{
    (void)state;
    for (int n = 1; n <= 2; n++) {
        expect_status(0,
                      "tracktally walk --histories 20 --seed %d -o t.csv && "
                      "tracktally tally t.csv --cube 3,1 -o file%d.h5 && "
                      "cat t.csv | tracktally tally - --cube 3,1 -o pipe%d.h5",
                      n, n, n);
    }
    expect_status(0, MERGE "file1.h5 file2.h5 -o m.h5 && " MERGE "pipe1.h5 pipe2.h5 -o m.h5");
    expect_status(0, "cp t.csv copy.csv && tracktally tally copy.csv --cube 3,1 -o copy.h5");
    expect_text(expect_status(2, MERGE "file2.h5 file1.h5 copy.h5 -o m.h5")->err,
                "file2.h5 and copy.h5 overlap");
    expect_text(expect_status(2, MERGE "pipe1.h5 pipe1.h5 -o m.h5")->err, "overlap");
    expect_status(0, "tracktally walk --histories 2 -o t.h5");
    expect_text(expect_status(2, MERGE "t.h5 -o m.h5")->err, "not a tracktally result");
}

static void a_checkpoint_merges_as_the_histories_that_it_holds(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 3,1 --exact --checkpoint saved -o a.h5");
    expect_status(0, MERGE "saved -o b.h5 && cmp a.h5 b.h5");
}

static void damaged_sums_are_noticed(void **state)
{
    (void)state;
    /* Nearly all of a checkpoint is its state. */
    expect_status(0, RUN "--cube 41,0.5 --checkpoint saved -o a.h5");
    expect_status(0, "printf damage | dd of=saved bs=1 seek=$(($(wc -c <saved) / 2)) conv=notrunc");
    expect_text(expect_status(2, MERGE "saved -o b.h5")->err, "saved is damaged");
}

static void a_file_of_version_1_still_opens(void **state)
{
    (void)state;
    expect_status(0, "cd \"$TT_ROOT/tests/results\" && " MERGE "version1.h5 -o \"$OLDPWD/a.csv\"");
    expect_status(0, "tracktally compare a.csv \"$TT_ROOT/tests/results/version1.csv\" --rtol 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(merged_runs_equal_one_run_in_any_order),
        scratch_test(runs_of_unequal_size_are_weighted_by_their_histories),
        scratch_test(runs_that_do_not_belong_together_are_refused),
        scratch_test(track_files_are_known_by_their_contents),
        scratch_test(a_checkpoint_merges_as_the_histories_that_it_holds),
        scratch_test(damaged_sums_are_noticed),
        scratch_test(a_file_of_version_1_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
