/* --and: each tally of a pass gives what it would give alone. */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MAP "--cube 5,1 --energy 1,2e6 --response dose.csv"
#define SHELLS "--r 0:5:3"
#define RUN "tracktally run --histories 203 --batches 7 --exact "

static void write_dose(void)
{
    write_text_file("dose.csv", "energy,dose\n1,2\n1e7,30\n");
}

static void each_tally_has_the_bytes_of_a_pass_of_its_own(void **state)
{
    (void)state;
    write_dose();
    expect_status(0, "tracktally walk --histories 203 -o t.csv");
    static const char *const jobs[] = {RUN, "tracktally tally t.csv --batches 7 --exact",
                                       "<t.csv tracktally tally - --exact"};
    for (size_t n = 0; n < sizeof jobs / sizeof *jobs; n++) {
        expect_status(0, "%s " MAP " -o a1.h5 && %s " SHELLS " -o b1.h5", jobs[n], jobs[n]);
        const char *said =
            expect_status(0, "%s " MAP " -o a.h5 -o s.pvd --and " SHELLS " -o b.h5", jobs[n])->err;
        expect_text(said, "Scored 203 histories");
        expect_text(said, "Tally 1: a.h5, s.pvd\n  segments");
        expect_text(said, "Tally 2: b.h5\n  segments");
        expect_status(0, "cmp a.h5 a1.h5 && cmp b.h5 b1.h5");
    }
}

/* Each tally differs from the last in what the reader must give it. Later ones inherit options. */
static void tallies_of_every_kind_share_a_coupled_run(void **state)
{
    (void)state;
    write_text_file("dose.csv", "particle,energy,dose\nneutron,1e-3,3\nneutron,2e7,500\n"
                                "photon,1e4,0.07\nphoton,2e7,30\n");
    expect_status(0,
                  "cp $TT_ROOT/tests/openmc/coupled/tracks.h5 $TT_ROOT/tests/meshes/text_41.msh . "
                  "&& tracktally convert tracks.h5 -o fast.h5");
    static const struct {
        const char *onward, *own;
    } tallies[] = {
        {"--particle photon", "--cube 3,20 --time 0,1e-8,1e-3"},
        {"--particle neutron --source-rate 3e7", "--r 0:60:3 --z -50:50:2 --materials 1"},
        {"--particle all --interpolation log-linear", "--mesh text_41.msh --response dose.csv"},
        {"--diagnose --storage sparse", "--r 0:60:3 --time 0,1e-8,1 --response dose.csv"},
        {"--particle photon", "--cube 1,90 --energy 1e3,1e6,2e7 --response dose.csv"},
    };
    enum { COUNT = sizeof tallies / sizeof *tallies };
    static const char *const alone[COUNT] = {
        "", "", "--source-rate 3e7", "--source-rate 3e7 --particle all --interpolation log-linear",
        "--source-rate 3e7 --interpolation log-linear --diagnose"};
    for (int n = 0; n < COUNT; n++) {
        expect_status(0,
                      "tracktally tally tracks.h5 --exact --kernel sequential %s %s %s -o %d.csv",
                      alone[n], tallies[n].onward, tallies[n].own, n);
        expect_status(0, "echo '%s %s %s -o %d.h5' >>options", n > 0 ? "--and" : "",
                      tallies[n].onward, tallies[n].own, n);
    }
    static const char *const sources[] = {"tracks.h5", "fast.h5"};
    for (int source = 0; source < 2; source++) {
        expect_status(0, "tracktally tally %s --exact $(cat options)", sources[source]);
        for (int n = 0; n < COUNT; n++) {
            expect_status(0, "tracktally merge %d.h5 -o again.csv && cmp again.csv %d.csv", n, n);
        }
    }
}

static void options_hold_for_a_tally_onward_or_for_the_pass(void **state)
{
    (void)state;
    const char *said =
        expect_status(0, "tracktally run --cube 1,1 -o a.csv --and --cube 1,1 -o b.csv "
                         "--kernel sequential --exact --and --cube 1,1 -o c.csv "
                         "--storage sparse --histories 30 --batches 3 --profile")
            ->err;
    expect_text(said, "30 histories in 3 batches");
    assert_true(strstr(said, "exact sums") > strstr(said, "Tally 2"));
    expect_text(strstr(said, "Tally 2"), "sequential, dense");
    expect_text(strstr(said, "Tally 3"), "sequential, sparse");
    expect_text(strstr(said, "Tally 3"), "exact sums");
    expect_text(strstr(said, "Profile"), "tally 3");
    expect_status(0, RUN "--cube 1,1 -o a.csv --and --batches 7 --cube 1,1 -o b.csv");
}

static void mistakes_are_refused_before_anything_is_written(void **state)
{
    (void)state;
    write_dose();
    static const char *const cases[][2] = {
        {"-o a.csv --and -o b.csv", "tally 2: give a mesh"},
        {"-o a.csv --and", "tally 2: give a mesh"},
        {"--and --cube 1,1 -o b.csv", "tally 1: name a result"},
        {"-o a.csv --and --cube 1,1 --cube 2,1 -o b.csv", "--cube is given twice"},
        {"-o a.csv --and --cube 1,1 --batches 2 -o b.csv", "given as 7 and as 2"},
        {"-o a.csv --and --cube 1,1 -o ./a.csv", "tally 1 would write ./a.csv too"},
        {"-o a.csv --and --cube 1,1 -o link.csv", "would write link.csv too"},
        {"-o s.pvd --and --cube 1,1 -o s_3.vtr", "would write s_3.vtr too"},
        {"-o s_3.vtr --and --cube 1,1 -o s.pvd", "would write s_3.vtr too"},
        {"-o s.pvd --and --cube 1,1 -o s.PVD", "would write s_1.vtr too"},
        {"-o dose.csv --and " MAP " -o b.csv", "dose.csv is also an input"},
        {"-o a.h5 --checkpoint b.h5 --and --cube 1,1 -o b.h5", "both the checkpoint and a result"},
        {"-o a.csv $(yes -- --and | head -100)", "101 tallies"},
    };
    expect_status(0, "ln -s a.csv link.csv");
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(2, RUN "--cube 3,1 %s", cases[n][0])->err, cases[n][1]);
    }
    assert_string_equal(run_shell("ls -A")->out, "dose.csv\nlink.csv\n");
}

static void a_tally_that_fails_leaves_the_others_their_results(void **state)
{
    (void)state;
    write_text_file("faint.csv", "energy,faint\n1,1e-80\n1e7,1e-80\n");
    expect_text(
        expect_status(2, RUN "--cube 3,1 --response faint.csv -o a.csv --and " SHELLS " -o b.csv")
            ->err,
        "tally 1: ");
    assert_false(file_exists("a.csv"));
    assert_true(file_exists("b.csv"));
}

static void tallies_resume_from_different_batches(void **state)
{
    (void)state;
    write_dose();
#define BOTH RUN "--checkpoint saved " MAP " -o a.h5 --and " SHELLS " -o b.h5"
    expect_status(0, RUN MAP " -o a1.h5 --and " SHELLS " -o b1.h5 --and --cube 1,9 -o c1.h5");
    /* A folder in the place of a file of the series stops the run between the two saves. */
    expect_status(0, "mkdir s_3.vts && ! " BOTH " -o s.pvd");
    expect_text(expect_status(2, BOTH " --energy 0,1e7")->err, "tally 2: saved.2");
    const char *said = expect_status(0, BOTH " --and --cube 1,9 -o c.h5")->err;
    expect_text(said, "saved after batch 3 of 7");
    expect_text(said, "saved.2 after batch 2 of 7");
    expect_status(0, "cmp a.h5 a1.h5 && cmp b.h5 b1.h5 && cmp c.h5 c1.h5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_tally_has_the_bytes_of_a_pass_of_its_own),
        scratch_test(tallies_of_every_kind_share_a_coupled_run),
        scratch_test(options_hold_for_a_tally_onward_or_for_the_pass),
        scratch_test(mistakes_are_refused_before_anything_is_written),
        scratch_test(a_tally_that_fails_leaves_the_others_their_results),
        scratch_test(tallies_resume_from_different_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
