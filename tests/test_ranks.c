/* The command under mpirun, on 1 to 4 ranks of this machine. */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define MPIRUN "timeout 120 mpirun -n "

/* Open MPI wants leave to run as root and on few cores, and does not free all it allocates. */
static int enter_with_mpi_settings(void **state)
{
    return setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1) ||
           setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1) ||
           setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 1) ||
           setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 1) ||
           setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1) ||
           setenv("LSAN_OPTIONS", "detect_leaks=0", 1) || enter_scratch_folder(state);
}

static void require_mpi(void)
{
    if (run_shell("test -x \"$TT_BUILD/tracktally-mpi\" && command -v mpirun")->status != 0) {
        skip();
    }
}

static void expect_once(const char *text, const char *part)
{
    expect_text(text, part);
    assert_null(strstr(strstr(text, part) + 1, part));
}

/* The summary's line of segments and crossings must be the same too. */
static void expect_the_bytes_of_one_rank(int ranks, const char *arguments)
{
    expect_status(0, "tracktally %s --exact -o one.csv 2>one.log", arguments);
    expect_status(0, MPIRUN "%d tracktally %s --exact -o many.csv 2>many.log || ! cat many.log",
                  ranks, arguments);
    expect_status(0, "cmp one.csv many.csv && grep -Fx \"$(grep crossings one.log)\" many.log");
}

static void a_run_does_not_depend_on_the_ranks(void **state)
{
    (void)state;
    require_mpi();
    static const struct {
        int ranks;
        const char *arguments;
    } cases[] = {
        {1, "run --histories 1001 --cube 5,1"},
        {2, "run --histories 1001 --cube 5,1 --first-history 7 --batches 1001"},
        {3, "run --histories 1001 --r 0:5:4 --theta 0:3:3 --batches 2"},
        {4, "run --histories 1001 --cube 5,1 --batches 1"},
        {4, "run --histories 3 --cube 5,1 --batches 2"},
        {4, "run --histories 50 --cube 5,1 --batches 23"},
        {4, "run --histories 1001 --cube 41,0.5 --batches 7 --storage dense"},
        {3, "run --histories 100 --mfp 1 --cube 4096,0.05 --nonzero"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof cases[0]; n++) {
        expect_the_bytes_of_one_rank(cases[n].ranks, cases[n].arguments);
    }
}

static void a_tally_does_not_depend_on_the_ranks(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "tracktally walk --histories 300 -o a.csv && "
                     "tracktally walk --histories 101 --first-history 300 -o b.csv && "
                     "tracktally walk --histories 203 -o c.h5");
    expect_the_bytes_of_one_rank(4, "tally a.csv b.csv --cube 5,1");
    expect_the_bytes_of_one_rank(3, "tally a.csv --histories 1000 --cube 5,1 --batches 7");
    expect_the_bytes_of_one_rank(2, "tally c.h5 --cube 5,1 --batches 3 --storage sparse");
    expect_status(0, "tracktally tally - --cube 5,1 --exact -o one.csv <a.csv");
    expect_status(0, MPIRUN "2 tracktally tally - --cube 5,1 --exact -o many.csv <a.csv && "
                            "cmp one.csv many.csv");
}

static void one_rank_reports(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "tracktally run --histories 999 --cube 5,1 -o one.h5");
    const char *text =
        expect_status(0, MPIRUN "4 tracktally run --histories 999 --cube 5,1 --profile -o many.h5")
            ->err;
    expect_once(text, "999 histories in 10 batches on 4 ranks");
    expect_once(text, "  reduce ");
    expect_status(0, "tracktally compare one.h5 many.h5");
    expect_once(expect_status(0, MPIRUN "3 tracktally kernels")->out, "auto ");
}

static void a_failure_ends_all_with_one_message(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "tracktally walk --histories 400 -o t.csv && "
                     "echo 399,0,0,0,1,0,0,-1,1,1 >>t.csv");
    const char *text = expect_status(2, MPIRUN "4 tracktally tally t.csv --cube 5,1 -o f.csv")->err;
    expect_once(text, "tracktally: t.csv, line");
    expect_once(expect_status(2, MPIRUN "3 tracktally run --cubes 5,1")->err, "tracktally: ");
    /* Only the second rank's weights leave the exact range; the first has years of work left. */
    write_text_file("huge.csv", "energy_low,energy_high,r\n0,1e7,1e40\n");
    write_text_file("mild.csv", "energy_low,energy_high,r\n0,1e7,1\n");
    const char *run = "tracktally run --histories 1e15 --cube 5,1 --exact -o f.csv --response";
    text = expect_status(2, MPIRUN "1 %s mild.csv : -n 1 %s huge.csv", run, run)->err;
    expect_once(text, "tracktally: ");
    assert_false(file_exists("f.csv"));
}

static void a_checkpoint_moves_between_rank_counts(void **state)
{
    (void)state;
    require_mpi();
    const char *run = "tracktally run --histories 5003 --cube 5,1 --batches 7 --exact";
    expect_status(0, "%s -o one.csv -o one.pvd", run);
    /* A folder in the place of the series' third file stops the run after two batches. */
    expect_status(0, "mkdir many_3.vtr && ! " MPIRUN "4 %s -o many.pvd --checkpoint c", run);
    const char *text =
        expect_status(0, "rmdir many_3.vtr && " MPIRUN "3 %s -o many.csv --checkpoint c", run)->err;
    expect_once(text, "after batch 2 of 7");
    expect_status(0, "cmp one.csv many.csv && cmp one_2.vtr many_2.vtr");
}

static void a_command_without_mpi_says_so(void **state)
{
    (void)state;
    const char *line = "cp \"$TT_BUILD/tracktally\" . && PMI_SIZE=2 ./tracktally kernels";
    expect_text(expect_status(2, "%s", line)->err, "MPI=1");
    expect_status(1, "ldd tracktally | grep libmpi");
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_with_mpi_settings, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_run_does_not_depend_on_the_ranks),
        IN_SCRATCH(a_tally_does_not_depend_on_the_ranks),
        IN_SCRATCH(one_rank_reports),
        IN_SCRATCH(a_failure_ends_all_with_one_message),
        IN_SCRATCH(a_checkpoint_moves_between_rank_counts),
        IN_SCRATCH(a_command_without_mpi_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
