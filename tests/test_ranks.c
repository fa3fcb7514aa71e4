/* The command under mpirun, on 1 to 4 ranks of this machine. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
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
    expect_status(0, "tracktally %s --exact -o one.csv -o one.h5 2>one.log", arguments);
    expect_status(
        0, MPIRUN "%d tracktally %s --exact -o many.csv -o many.h5 2>many.log || ! cat many.log",
        ranks, arguments);
    expect_status(0, "cmp one.h5 many.h5");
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
    expect_status(0, "tracktally walk --histories 203 --speed 1 -o timed.h5");
    expect_the_bytes_of_one_rank(3, "tally timed.h5 --cube 5,1 --batches 4 --time 1,3,9");
    expect_status(0, "grep -Fx \"$(grep 'outside the time bins' one.log)\" many.log");
    expect_status(0, "tracktally tally - --cube 5,1 --exact -o one.csv <a.csv");
    expect_status(0, MPIRUN "2 tracktally tally - --cube 5,1 --exact -o many.csv <a.csv && "
                            "cmp one.csv many.csv");
}

static void several_tallies_do_not_depend_on_the_ranks(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "tracktally walk --histories 301 -o t.h5");
    static const char *const jobs[] = {"tally t.h5", "run --histories 301 --checkpoint saved"};
    for (int n = 0; n < 2; n++) {
        const char *line = "--batches 7 --exact --cube 5,1 -o a.h5 --and --r 0:5:2 -o b.h5";
        expect_status(0, "tracktally %s %s && mv a.h5 a1 && mv b.h5 b1 && rm -f saved", jobs[n],
                      line);
        expect_status(0, MPIRUN "3 tracktally %s %s && cmp a.h5 a1 && cmp b.h5 b1", jobs[n], line);
    }
    const char *run = "tracktally run --histories 9 --cube 1,1 -o a.csv";
    expect_once(expect_status(2, MPIRUN "1 %s : -n 1 %s --and --cube 1,1 -o b.csv", run, run)->err,
                "differ in their arguments");
}

static void a_diagnosis_does_not_depend_on_the_ranks(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "tracktally walk --histories 90 --first-history 1000 -o a.csv && "
                     "grep -v '^10[0-9][37],' a.csv >gaps.csv");
    expect_the_bytes_of_one_rank(4, "run --histories 101 --cube 5,1 --batches 1 --diagnose");
    expect_the_bytes_of_one_rank(4, "run --histories 50 --cube 5,1 --batches 23 --diagnose");
    expect_the_bytes_of_one_rank(3, "tally gaps.csv --cube 5,1 --batches 7 --diagnose");
    expect_the_bytes_of_one_rank(2, "tally gaps.csv --r 0:9:3 --batches 72 --diagnose");
}

/* The last rank alone reads the electron, and a batch is shared between two ranks. */
static void doses_of_several_particles_do_not_depend_on_the_ranks(void **state)
{
    (void)state;
    require_mpi();
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,energy,particle\n"
                             "0,0,0,0,1,0,0,1,10,neutron\n0,0,0,0,0,1,0,2,30,photon\n"
                             "1,0,0,0,0,0,1,3,20,neutron\n2,0,0,0,1,0,0,4,15,photon\n"
                             "3,0,0,0,0,1,0,5,25,neutron\n4,0,0,0,1,0,0,6,10,electron\n");
    write_text_file("r.csv", "particle,energy,dose\nneutron,1,2\nneutron,40,9\n"
                             "photon,1,70\nphoton,40,500\n");
    expect_the_bytes_of_one_rank(3, "tally t.csv --batches 2 --interpolation log-linear "
                                    "--source-rate 3e7 --particle photon --cube 1,4 -o p.csv --and "
                                    "--particle all --r 0:9:3 --response r.csv --storage sparse");
    expect_status(0, "grep 'leaves out: electron$' many.log");
}

/* Five histories in batches of 3 and 2, with means of 1 and 6 about a mean of 3. */
static void shared_batches_keep_their_sizes_and_losses(void **state)
{
    (void)state;
    require_mpi();
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,weight\n0,0,0,0,-1,0,0,1,3\n"
                             "2,0,0,0,1,0,0,1,1e-80\n4,0,0,0,-1,0,0,1,12\n");
    const char *tally = "tracktally tally t.csv --histories 5 --batches 2 -o f.csv";
    for (int ranks = 2; ranks <= 4; ranks++) {
        expect_status(0, MPIRUN "%d %s --cube 1,4 %s", ranks, tally, ranks == 3 ? "" : "--exact");
        double deviation = 0;
        read_csv_column("f.csv", "track_length_sd", &deviation, 1);
        assert_true(fabs(deviation * deviation - (3 * 4 + 2 * 9) / 5.0) < 1e-12);
        expect_once(expect_status(2, MPIRUN "%d %s --cube 2,2 --exact", ranks, tally)->err,
                    "below the range of exact sums");
    }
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

static void warnings_cover_the_tracks_of_every_rank(void **state)
{
    (void)state;
    require_mpi();
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,energy\n"
                             "0,0,0,0,1,0,0,1,5\n1,0,0,0,1,0,0,1,2\n2,0,0,0,1,0,0,1,14\n");
    const char *tally = "tracktally tally t.csv --cube 1,4 --energy 0,14,2e7 -o f.csv";
    const char *text = expect_status(0, MPIRUN "3 %s", tally)->err;
    expect_once(text, "tracks  2 to 14 eV");
    expect_once(text, "exactly 14 eV");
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
    /* The second rank's first collision is in a tiny mesh, where it leaves the exact range. The
     * first rank has years of work left. */
    write_text_file("huge.csv", "energy_low,energy_high,r\n0,1e7,1e60\n");
    expect_status(0, "tracktally walk --histories 1 --first-history 5e14 -o first.csv");
    double at[3][100];
    for (int a = 0; a < 3; a++) {
        assert_true(read_csv_column("first.csv", (char[]){"xyz"[a], 0}, at[a], 100) > 1);
    }
    text = expect_status(2,
                         MPIRUN "2 tracktally run --histories 1e15 --exact --response huge.csv "
                                "--x %.9f:%.9f:1 --y %.9f:%.9f:1 --z %.9f:%.9f:1 -o f.csv",
                         at[0][1] - 1e-7, at[0][1] + 1e-7, at[1][1] - 1e-7, at[1][1] + 1e-7,
                         at[2][1] - 1e-7, at[2][1] + 1e-7)
               ->err;
    expect_text(text, "exact");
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

/* The folders `a` and `b` stand for the disks of two nodes. */
static const char *run_on_two_disks(int status, const char *arguments)
{
    return expect_status(status,
                         MPIRUN "2 -wdir \"$PWD/a\" tracktally %s : "
                                "-n 1 -wdir \"$PWD/b\" tracktally %s",
                         arguments, arguments)
        ->err;
}

static void ranks_with_different_copies_of_a_file_are_refused(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0,
                  "mkdir a && cd a && cp \"$TT_ROOT/tests/released/files/shield.json\" p.json && "
                  "tracktally walk --histories 2000 -o t.csv && "
                  "tracktally walk --histories 50 -o t.h5");
    write_text_file("a/r.csv", "energy_low,energy_high,r\n0,1e7,1\n");
    static const char *const cases[][3] = {
        /* One digit, far into a file that keeps its size and its time. */
        {"tally t.csv", "sed -i '9000s/1$/2/' t.csv && touch -r ../a/t.csv t.csv", "t.csv"},
        {"tally t.csv t.h5", "tracktally walk --histories 50 --seed 2 -o t.h5", "t.h5"},
        {"run --histories 9 --response r.csv", "sed -i 's/,1$/,2/' r.csv", "r.csv"},
        {"run --histories 9 --problem p.json", "sed -i 's/2e6/3e6/' p.json", "p.json"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        char text[128];
        snprintf(text, sizeof text, "%s --cube 5,1 --exact -o f.csv", cases[n][0]);
        expect_status(0, "rm -rf b && cp -r a b");
        run_on_two_disks(0, text);
        expect_status(0, "cd b && tracktally %s && cmp f.csv ../a/f.csv && rm ../a/f.csv && %s",
                      text, cases[n][1]);
        const char *said = run_on_two_disks(2, text);
        snprintf(text, sizeof text, "ranks 0 and 2 differ in their copies of %s", cases[n][2]);
        expect_once(said, text);
        assert_false(file_exists("a/f.csv"));
    }
    expect_status(0, "rm b/t.csv");
    expect_once(run_on_two_disks(2, "tally t.csv --cube 5,1 -o f.csv"),
                "t.csv: rank 2 cannot read");
}

static void ranks_share_tetrahedra_if_their_copies_are_the_same(void **state)
{
    (void)state;
    require_mpi();
    expect_status(0, "cp \"$TT_ROOT/tests/meshes/text_22_groups.msh\" m.msh && mkdir a b && "
                     "cp m.msh a && sed 's/^3 0 2 3/3 0 2 4/' m.msh >b/m.msh");
    expect_the_bytes_of_one_rank(3, "run --histories 301 --batches 7 --mesh m.msh");
    expect_once(run_on_two_disks(2, "run --histories 9 --mesh m.msh -o f.csv"),
                "ranks 0 and 2 differ in their copies of m.msh");
}

static void ranks_may_differ_only_in_how_they_work(void **state)
{
    (void)state;
    require_mpi();
    const char *run = "tracktally run --histories 99 -o f.csv";
    expect_status(0,
                  MPIRUN "1 %s --seed 1 --cube 5,1 : -n 1 %s --cube=5,1 --seed 1 --storage sparse",
                  run, run);
    expect_once(expect_status(2, MPIRUN "1 %s --cube 5,1 : -n 1 %s --cube 5,2", run, run)->err,
                "ranks 0 and 1 differ in their arguments");
}

static void a_launch_is_told_from_a_plain_start(void **state)
{
    (void)state;
    static const char *const alone[] = {
        "",
        "OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4",
        "PMI_SIZE=1 PMI_RANK=0",
        "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0 SLURM_STEP_NUM_TASKS=1 SLURM_NTASKS=4",
        "SLURM_NTASKS=4 SLURM_PROCID=0", /* a batch script */
        "PMI_SIZE=2 PMI_RANK=1 TRACKTALLY_MPI=0"};
    static const char *const among_others[] = {
        "OMPI_COMM_WORLD_SIZE=2", "PMI_SIZE=2 PMI_RANK=0 SLURM_STEP_NUM_TASKS=1",
        "PMI_PORT=unused PMI_ID=1", "PMIX_RANK=1",
        "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0 SLURM_STEP_NUM_TASKS=2"};
    static const char *const unknown[] = {
        "PMI_PORT=unused PMI_ID=0", "PMIX_RANK=0 PMIX_NAMESPACE=prterun@1 SLURM_STEP_NUM_TASKS=1"};
    /* One copy of the command lacks its twin, and the other has one that only exits with 9. */
    expect_status(0, "cp \"$TT_BUILD/tracktally\" lone && ln lone paired && "
                     "printf '#!/bin/sh\\nexit 9' >paired-mpi && chmod +x paired-mpi");
    for (size_t n = 0; n < sizeof alone / sizeof *alone; n++) {
        expect_status(0, "%s ./paired --version", alone[n]);
    }
    for (size_t n = 0; n < sizeof among_others / sizeof *among_others; n++) {
        expect_status(9, "%s ./paired --version", among_others[n]);
        expect_text(expect_status(2, "%s ./lone --version", among_others[n])->err, "MPI=1");
    }
    for (size_t n = 0; n < sizeof unknown / sizeof *unknown; n++) {
        expect_status(9, "%s ./paired --version", unknown[n]);
        expect_status(0, "%s ./lone --version", unknown[n]);
    }
    expect_status(1, "ldd lone | grep libmpi");
}

static void tasks_of_srun_without_mpi_get_one_warning(void **state)
{
    (void)state;
    const char *tasks = "for task in 0 1 2; do SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$task "
                        "tracktally run --histories 9 --cube 3,1 -o f.csv || exit; done";
    expect_once(expect_status(0, "%s", tasks)->err, "srun started 3 tasks without MPI");
    assert_null(strstr(expect_status(0, "export TRACKTALLY_MPI=0; %s", tasks)->err, "srun"));
}

/* The variable is all that reaches a process from the launcher of an MPI that it does not speak. */
static void the_launcher_of_another_mpi_is_refused(void **state)
{
    (void)state;
    require_mpi();
    const char *line = "PMI_SIZE=2 timeout 120 tracktally run --histories 9 --cube 3,1 -o f.csv";
    expect_text(expect_status(2, "%s", line)->err, "each would do the whole job");
    assert_false(file_exists("f.csv"));
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_with_mpi_settings, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_run_does_not_depend_on_the_ranks),
        IN_SCRATCH(a_tally_does_not_depend_on_the_ranks),
        IN_SCRATCH(several_tallies_do_not_depend_on_the_ranks),
        IN_SCRATCH(a_diagnosis_does_not_depend_on_the_ranks),
        IN_SCRATCH(doses_of_several_particles_do_not_depend_on_the_ranks),
        IN_SCRATCH(shared_batches_keep_their_sizes_and_losses),
        IN_SCRATCH(one_rank_reports),
        IN_SCRATCH(warnings_cover_the_tracks_of_every_rank),
        IN_SCRATCH(a_failure_ends_all_with_one_message),
        IN_SCRATCH(a_checkpoint_moves_between_rank_counts),
        IN_SCRATCH(ranks_with_different_copies_of_a_file_are_refused),
        IN_SCRATCH(ranks_share_tetrahedra_if_their_copies_are_the_same),
        IN_SCRATCH(ranks_may_differ_only_in_how_they_work),
        IN_SCRATCH(a_launch_is_told_from_a_plain_start),
        IN_SCRATCH(tasks_of_srun_without_mpi_get_one_warning),
        IN_SCRATCH(the_launcher_of_another_mpi_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
