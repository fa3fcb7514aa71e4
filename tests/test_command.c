/* walk, tally, run and kernels, as a user types them. */
#include "tests/support/command.h"

#include <fcntl.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define RUN "tracktally run --histories 50 "
#define HEADER "history,x,y,z,u,v,w,length,energy,weight\n"

/* Four histories along +x through the voxels from -2 to 0 and from 0 to 2. */
static const char tracks[] = HEADER "0,-2,0.5,0.5,1,0,0,3,2e6,1\n"
                                    "1,-1,0.5,0.5,1,0,0,5,2e6,1\n"
                                    "2,0,0.5,0.5,1,0,0,1,0.5,2\n"
                                    "3,-3,0.5,0.5,1,0,0,2,0.5,1\n";
#define TALLY "tracktally tally tracks.csv --x -2:2:2 --y=0,1 --z 0:1:1 "

static int enter_with_tracks(void **state)
{
    const int status = enter_scratch_folder(state);
    write_text_file("tracks.csv", tracks);
    return status;
}

static void expect_column(const char *name, size_t count, const double *expected)
{
    double values[8];
    assert_int_equal(read_csv_column("flux.csv", name, values, 8), count);
    for (size_t n = 0; n < count; n++) {
        assert_true(fabs(values[n] - expected[n]) <= 1e-14 * expected[n]);
    }
}

static void expect_only_the_tracks(void)
{
    assert_string_equal(run_shell("ls -A")->out, "tracks.csv\n");
}

static void help_and_version_go_to_standard_output(void **state)
{
    (void)state;
    expect_text(expect_status(0, "tracktally --help")->out, "tally");
    expect_text(expect_status(0, "tracktally --version")->out, "tracktally 1.");
    expect_text(expect_status(0, "tracktally run --help")->out, "--checkpoint FILE");
    expect_text(expect_status(0, "tracktally tally -h")->out, "--inactive K");
    expect_text(expect_status(0, "tracktally kernels")->out, "cuda-track");
    expect_text(expect_status(2, "tracktally")->err, "Usage");
    expect_text(expect_status(3, "tracktally --help >/dev/full")->err, "standard output");
}

static void scores_what_can_be_worked_out_by_hand(void **state)
{
    (void)state;
    const char *summary = expect_status(0, TALLY "--batches 2 -o flux.csv")->err;
    expect_column("track_length", 2, (double[]){1, 1.25});
    expect_column("track_length_sd", 2, (double[]){0.5, 0.25});
    expect_text(summary, "4 histories in 2 batches");
    expect_text(summary, "3 cm: 2.25 inside the mesh, 0.75 outside it, 0 outside the energy range");
    expect_text(summary, "2 of 2, 0.0% of them under 10% relative error");
    expect_text(summary, "figure of merit");
    assert_null(strstr(summary, "warning"));

    summary = expect_status(0, TALLY "--histories 8 --energy 1,1e7 -o flux.csv")->err;
    expect_column("track_length", 2, (double[]){0.375, 0.375});
    expect_text(summary, "0.75 inside the mesh, 0.25 outside it, 0.5 outside the energy range");
}

static void takes_several_response_files(void **state)
{
    (void)state;
    write_text_file("fast.csv", "energy_low,energy_high,fast\n1e5,2e7,4\n");
    write_text_file("slow.csv", "energy_low,energy_high,slow\n0,1,8\n");
    expect_status(0, TALLY "--response fast.csv --response slow.csv -o flux.csv");
    expect_column("fast", 2, (double[]){1.5, 1.5});
    expect_column("slow", 2, (double[]){1, 2});
}

static void reads_standard_input(void **state)
{
    (void)state;
    const char *pipe = "cat tracks.csv | tracktally tally - --x -2:2:2 --y 0,1 --z 0,1 -o flux.csv";
    expect_text(expect_status(0, "%s -o flux.h5", pipe)->err, "4 histories in 1 batch ");
    expect_column("track_length", 2, (double[]){1, 1.25});
    expect_status(0, "%s --histories 4 --batches 2", pipe);
    expect_column("track_length_sd", 2, (double[]){0.5, 0.25});
}

static void a_missing_angle_is_its_full_range(void **state)
{
    (void)state;
    expect_status(0, RUN "--r 0,1,2 -o flux.csv");
    expect_column("volume", 2, (double[]){4 * M_PI / 3, 28 * M_PI / 3});
    expect_status(0, RUN "--r 0:2:2 --z -1,1 --origin -1,0,0 -o=flux.csv");
    expect_column("volume", 2, (double[]){2 * M_PI, 6 * M_PI});
}

static void angles_may_be_multiples_of_pi(void **state)
{
    (void)state;
    expect_status(0, RUN "--r 0,1 --phi '0,pi/3,0.5PI,3*pi/2,2 pi' -o flux.csv");
    expect_column("dphi", 4, (double[]){M_PI / 3, M_PI / 6, M_PI, M_PI / 2});
    expect_status(0, RUN "--r 0,9 --theta 0:pi:2 --phi 0:2pi:4 --exact -o a.csv");
    expect_status(0, RUN "--r 0,9 --theta 0:%.17g:2 --phi 0:%.17g:4 --exact -o b.csv", M_PI,
                  2 * M_PI);
    expect_status(0, "cmp a.csv b.csv");
}

static void refuses_bad_usage_and_writes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tracktally telly", "unknown command"},
        {"tracktally kernels extra", "unexpected argument 'extra'"},
        {"tracktally tally --cube 3,1", "file name is missing"},
        {"tracktally tally absent.csv --cube 3,1", "absent.csv"},
        {"tracktally run --cube 3,1", "--histories N"},
        {"tracktally run --cube 3,1 --histories 1.5", "whole number"},
        {"tracktally run --cube 3,1 --histories 0", "whole number"},
        {"tracktally run --cube 3,1 --histories 10x", "'10x'"},
        {"tracktally walk --histories 5 --r 3", "no option --r"},
        {"tracktally walk --histories 5 --scatter-ratio 1", "end"},
        {RUN "--cube 3,1 --histories 5", "twice"},
        {RUN "--cube --exact", "--cube needs a value"},
        {RUN "--cube 3,1 --checkpoint=", "--checkpoint needs a value"},
        {RUN "--cube 3,1 --exact=yes", "takes no value"},
        {RUN "--cube 3,1 --inactive 1", "no option --inactive"},
        {RUN "--cube 3,1 --batches 51", "more than the 50 histories"},
        {RUN "--cube 3,1 --seed -1", "--seed"},
        {RUN "--cube 3,1 --mfp nan", "finite"},
        {RUN "--cube 3,1 --radius 0", "--radius"},
        {RUN "--cube 3,1 --source point:1,2", "point:X,Y,Z"},
        {RUN "--cube 3,1 --problem p.json --mfp 1", "--mfp does not go with --problem"},
        {RUN "--cube 3,1 --storage thin", "auto, dense, sparse"},
        {RUN "--cube 3,1 --kernel quick", "quick"},
        {RUN "--cube 3,1 --energy 5", "two or more"},
        {RUN "--cube 3,1 --x 0:1:1", "--x does not go with --cube"},
        {RUN "--cube 3.5,1", "--cube needs N,H"},
        {RUN "--cube 1e6,1", "bins"},
        {RUN, "give a mesh"},
        {RUN "--x 0:1:2 --y 0:1:2", "needs --z"},
        {RUN "--x 0:1 --y 0,1 --z 0,1", "LO:HI:N"},
        {RUN "--x 0,,1 --y 0,1 --z 0,1", "edges"},
        {RUN "--x 0,1 --y 0,1 --z 0,1 --origin 1,1,1", "--origin does not go"},
        {RUN "--r 0,1 --phi 0:pi/0:2", "LO:HI:N"},
        {RUN "--r 0,1 --phi 0,pi/", "edges"},
        {RUN "--r 0,1 --phi 0,pie", "edges"},
        {RUN "--r 0,1 --phi -pi:pi:2", "outside 0 to 2 pi"},
        {RUN "--r 0,1 --theta 0,1 --z 0,1", "--theta does not go"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof cases[0]; n++) {
        const char *output = strstr(cases[n][0], "kernels") ? "" : "-o flux.csv";
        expect_text(expect_status(2, "%s %s", cases[n][0], output)->err, cases[n][1]);
    }
    expect_only_the_tracks();
}

static void checks_outputs_before_the_work(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "-o flux.csv"},
        {"-o flux.csv -o flux.png", "flux.png"},
        {"-o absent/flux.csv", "absent"},
        {"-o .", "folder"},
        {"-o flux.vts", "vtr"},
        {"--batches 1e6 -o flux.pvd", "fewer --batches"},
        {"-o flux.h5 --checkpoint ./flux.h5", "both"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof cases[0]; n++) {
        const char *endless = "timeout 60 tracktally run --histories 1e15 --cube 3,1";
        expect_text(expect_status(2, "%s %s", endless, cases[n][0])->err, cases[n][1]);
    }
    expect_text(expect_status(2, TALLY "-o ./tracks.csv")->err, "also an input");
    expect_status(2, "tracktally tally - --cube 3,1 -o tracks.csv <tracks.csv");
    expect_status(2, RUN "--cube 3,1 --response tracks.csv -o tracks.csv");
    assert_string_equal(run_shell("cat tracks.csv")->out, tracks);
    expect_only_the_tracks();
}

static void a_bad_row_is_located_and_an_earlier_result_stays(void **state)
{
    (void)state;
    write_text_file("flux.csv", "earlier");
    write_text_file("tracks.csv", HEADER "0,0,0,0,1,0,0,1,1,1\n\n1,0,0,0,1,0,0,-1,1,1\n");
    expect_text(expect_status(2, TALLY "-o flux.csv -o flux.h5")->err, "tracks.csv, line 4");
    write_text_file("tracks.csv", HEADER "3,0,0,0,1,0,0,1,1,1\n0,0,0,0,1,0,0,1,1,1\n");
    const char *pipe = "cat tracks.csv | tracktally tally - --cube 3,1 --histories 4 -o flux.csv";
    expect_text(expect_status(2, "%s", pipe)->err, "line 3");
    write_text_file("tracks.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n");
    expect_text(expect_status(2, TALLY "--energy 0,1 -o flux.csv")->err,
                "tracks.csv, line 1: there is no column \"energy\"");
    assert_string_equal(run_shell("ls -A; cat flux.csv")->out, "flux.csv\ntracks.csv\nearlier");
}

static void a_full_disk_leaves_no_part_of_a_file(void **state)
{
    (void)state;
    expect_status(3, "ulimit -f 8; tracktally walk --histories 5000 -o big.csv");
    expect_status(3, "ulimit -f 8; tracktally walk --histories 5000 -o big.h5");
    expect_status(3, "ulimit -f 8; " RUN "--cube 20,1 -o big.csv -o big.vtr");
    expect_only_the_tracks();
}

static void a_killed_walk_leaves_no_track_file(void **state)
{
    (void)state;
    expect_status(137, "timeout -s KILL 0.2 tracktally walk --histories 1e12 -o big.csv");
    assert_false(file_exists("big.csv"));
    const int unnamed = open(".", O_TMPFILE | O_RDWR, 0600);
    if (unnamed >= 0) { /* other file systems keep a hidden part */
        close(unnamed);
        expect_only_the_tracks();
    }
}

static void run_equals_walk_then_tally(void **state)
{
    (void)state;
    static const char *const walks[] = {
        "",
        "--first-history 1",
        "--first-history 1e12 --seed 18446744073709551615 --source-energy 3",
        "--radius 2 --source box:-1,-1,-1,1,1,1",
        "--scatter-ratio 0 --source beam:-2,0.1,0,1,0,0",
        "--problem \"$TT_ROOT/examples/shield.json\"",
    };
    static const char *const scorings[] = {"--cube 5,2", "--r 0:9:3 --phi 0:3:2 --batches 203"};
    for (size_t n = 0; n < sizeof walks / sizeof walks[0]; n++) {
        for (int s = 0; s < 2; s++) {
            expect_status(0, "tracktally run --histories 203 %s %s --exact -o run.csv", walks[n],
                          scorings[s]);
            expect_status(0,
                          "for tracks in t.csv t.h5; do "
                          "tracktally walk --histories 203 %s -o $tracks && "
                          "tracktally tally $tracks %s --exact -o tally.csv && "
                          "cmp run.csv tally.csv || exit; done",
                          walks[n], scorings[s]);
        }
    }
}

/* The history has over a million segments, more than either command holds at once. */
static void a_long_history_is_scored_whole(void **state)
{
    (void)state;
    const char *walk = "--histories 1 --seed 7 --scatter-ratio 0.999999";
    expect_status(0, "tracktally run %s --cube 3,2000 --exact -o run.csv", walk);
    expect_text(expect_status(0, "tracktally walk %s -o t.h5", walk)->err,
                "Wrote 2323819 segments");
    expect_status(0, "tracktally tally t.h5 --cube 3,2000 --exact -o t.csv && cmp run.csv t.csv");
}

static void warns_of_results_that_were_not_meant(void **state)
{
    (void)state;
    const char *text =
        expect_status(0, "tracktally tally tracks.csv --x 7,8 --y 0,1 --z 0,1 -o flux.csv")->err;
    expect_text(text, "nothing hit the mesh");
    expect_text(text, "mesh    x 7 to 8, y 0 to 1, z 0 to 1 cm");
    expect_text(text, "tracks  x -3 to 4, y 0.5 to 0.5, z 0.5 to 0.5 cm");
    text = expect_status(0, RUN "--cube 3,1 --source point:900,0,0 -o flux.csv")->err;
    expect_text(text, "tracks  x 8");

    text = expect_status(0, RUN "--cube 3,1 --energy 0,1,20 -o flux.csv")->err;
    expect_text(text, "MeV?\n  groups  0 to 20 eV\n  tracks  1e+06 to 1e+06 eV");
    assert_null(strstr(text, "nothing hit"));
    text = expect_status(0, RUN "--cube 3,1 --source-energy 2 --energy 0,1e3,2e7 -o flux.csv")->err;
    expect_text(text, "MeV?");
    write_text_file("dose.csv", "energy,dose\n1,1\n20,2\n");
    text = expect_status(0, RUN "--cube 3,1 --response dose.csv -o flux.csv")->err;
    expect_text(text, "every segment misses a response");
}

static void energies_that_look_like_mev_draw_a_warning(void **state)
{
    (void)state;
    write_text_file("mev.csv", HEADER "0,0,0,0,1,0,0,1,0.01,1\n1,0,0,0,1,0,0,1,14,1\n");
    write_text_file("dose.csv", "energy,dose\n1e-3,3\n2e7,600\n");
    const char *tally = "tracktally tally mev.csv --cube 1,4 --response dose.csv -o flux.csv";
    expect_text(expect_status(0, "%s", tally)->err, "give --energy-unit MeV");
    assert_null(strstr(expect_status(0, "%s --energy-unit MeV", tally)->err, "warning"));
    assert_null(strstr(expect_status(0, "%s --energy-unit eV", tally)->err, "warning"));
    write_text_file("mev.csv", HEADER "0,0,0,0,1,0,0,1,1,1\n1,0,0,0,1,0,0,1,14e6,1\n");
    assert_null(strstr(expect_status(0, "%s", tally)->err, "warning"));
    write_text_file("dose.csv", "energy,dose\n1e-9,3\n20,600\n");
    expect_text(expect_status(0, "%s", tally)->err, "must be in eV, not MeV");
}

static void a_source_on_an_energy_edge_draws_a_warning(void **state)
{
    (void)state;
    write_text_file("e.csv", HEADER "0,0,0,0,1,0,0,1,4.1,1\n1,0,0,0,1,0,0,1,1,1\n");
    write_text_file("ranges.csv", "energy_low,energy_high,a,b\n4.1e6,2e7,2,2\n0,4.1e6,1,1\n");
    write_text_file("points.csv", "energy,a\n1,1\n4.1e6,2\n");
    static const struct {
        const char *options;
        bool warns;
    } cases[] = {{"--energy 0,4.1e6,2e7", true},
                 {"--energy 0,4.1e6", true},
                 {"--response ranges.csv", true},
                 {"--energy 1e6,4100000.000001,2e7", false},
                 {"--response points.csv", false},
                 {"--energy 0,4.1e6,2e7 --on-edge upper", false},
                 {"--energy 0,4.1e6,2e7 --on-edge lower", false}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const command_result *result =
            expect_status(0, "tracktally tally e.csv --cube 1,4 --energy-unit MeV %s -o flux.csv",
                          cases[index].options);
        assert_int_equal(strstr(result->err, "exactly 4100000 eV") != NULL, cases[index].warns);
        assert_int_equal(strstr(result->err, "warning") != NULL, cases[index].warns);
    }
    expect_text(expect_status(0, RUN "--cube 3,1 --energy 0,1e6,2e7 -o flux.csv")->err,
                "--on-edge lower");
}

static void a_repeated_file_counts_twice_with_a_warning(void **state)
{
    (void)state;
    expect_status(0, "cp tracks.csv copy.csv; sed s/2e6/3e6/ tracks.csv >other.csv; "
                     "cut -d, -f2- tracks.csv >bare.csv");
    const char *text = expect_status(0, TALLY "other.csv copy.csv -o flux.csv")->err;
    expect_text(text, "12 histories");
    expect_text(text, "warning: tracks.csv and copy.csv seem to hold the same tracks");
    assert_null(strstr(expect_status(0, TALLY "other.csv -o flux.csv")->err, "warning"));
    text = expect_status(0, TALLY "bare.csv bare.csv -o flux.csv")->err;
    expect_text(text, "the same tracks");
    expect_text(text, "no history column");
}

static void a_series_has_a_file_per_batch(void **state)
{
    (void)state;
    expect_status(0, "tracktally walk --histories 50 -o t.h5");
    expect_status(0, RUN "--cube 3,1 --batches 3 --exact -o run.pvd -o whole.vtr");
    expect_status(0, "tracktally tally t.h5 --cube 3,1 --batches 3 --exact -o tally.pvd");
    assert_string_equal(run_shell("grep -c '_[123].vtr' run.pvd")->out, "3\n");
    expect_status(0, "for n in 1 2 3; do cmp run_$n.vtr tally_$n.vtr || exit; done");
    expect_status(0, "cmp run_3.vtr whole.vtr && ! cmp run_2.vtr whole.vtr");
}

static void the_profile_names_each_stage(void **state)
{
    (void)state;
    const char *text = expect_status(0, TALLY "--profile --kernel sequential -o flux.csv")->err;
    expect_text(text, "\n  read ");
    expect_text(text, "\n    fold batches ");
    expect_text(text, "\n  write ");
}

static void progress_shows_on_a_terminal_only(void **state)
{
    (void)state;
    const char *line = "tracktally run --histories 5000 --cube 3,1 --exact";
    assert_null(strchr(expect_status(0, "%s -o piped.csv", line)->err, '\r'));
    const char *screen = expect_status(0, "script -qec '%s -o seen.csv' /dev/null", line)->out;
    expect_text(screen, "0 of 5000 histories (0%)\r\033[K");
    expect_status(0, "cmp piped.csv seen.csv");
}

static void idle_threads_sleep_soon_unless_told_otherwise(void **state)
{
    (void)state;
#ifdef __clang__
    skip();
#endif
    const char *show = "OMP_DISPLAY_ENV=verbose tracktally --version";
    const char *unset = "unset OMP_WAIT_POLICY GOMP_SPINCOUNT;";
    expect_text(expect_status(0, "%s %s", unset, show)->err, "GOMP_SPINCOUNT = '10000'");
    expect_text(expect_status(0, "%s OMP_WAIT_POLICY=passive %s", unset, show)->err,
                "GOMP_SPINCOUNT = '0'");
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_with_tracks, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(help_and_version_go_to_standard_output),
        IN_SCRATCH(scores_what_can_be_worked_out_by_hand),
        IN_SCRATCH(takes_several_response_files),
        IN_SCRATCH(reads_standard_input),
        IN_SCRATCH(a_missing_angle_is_its_full_range),
        IN_SCRATCH(angles_may_be_multiples_of_pi),
        IN_SCRATCH(refuses_bad_usage_and_writes_nothing),
        IN_SCRATCH(checks_outputs_before_the_work),
        IN_SCRATCH(a_bad_row_is_located_and_an_earlier_result_stays),
        IN_SCRATCH(a_full_disk_leaves_no_part_of_a_file),
        IN_SCRATCH(a_killed_walk_leaves_no_track_file),
        IN_SCRATCH(run_equals_walk_then_tally),
        IN_SCRATCH(a_long_history_is_scored_whole),
        IN_SCRATCH(warns_of_results_that_were_not_meant),
        IN_SCRATCH(energies_that_look_like_mev_draw_a_warning),
        IN_SCRATCH(a_source_on_an_energy_edge_draws_a_warning),
        IN_SCRATCH(a_repeated_file_counts_twice_with_a_warning),
        IN_SCRATCH(a_series_has_a_file_per_batch),
        IN_SCRATCH(the_profile_names_each_stage),
        IN_SCRATCH(progress_shows_on_a_terminal_only),
        IN_SCRATCH(idle_threads_sleep_soon_unless_told_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
