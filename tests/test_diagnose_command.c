/* --diagnose, from the track files to the summary and the results. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define HEADER "history,x,y,z,u,v,w,length,weight,energy\n"
#define THREE_VOXELS " --x 0:3:3 --y -1,1 --z -1,1 --diagnose "
#define OPENMC "\"$TT_ROOT/tests/openmc/"

/* In voxel 0, histories 10, 20, 35 and 70 score 1, 1, 3 + 3 and 0. In voxel 1, 20 and 70 tie. */
#define ROWS_10_20 "10,0,0,0,1,0,0,1,1,5\n20,0,0,0,1,0,0,2,1,5\n"
#define ROW_35 "35,0,0,0,1,0,0,1,3,5\n"
#define ROW_70 "70,1,0,0,1,0,0,1,1,50\n"

static void expect_column(const char *name, double first, double second, double third)
{
    double values[3];
    const double expected[3] = {first, second, third};
    assert_int_equal(read_csv_column("f.csv", name, values, 3), 3);
    for (int n = 0; n < 3; n++) {
        if (!(fabs(values[n] - expected[n]) < 1e-13)) {
            fail_msg("%s of voxel %d is %.17g, not %.17g", name, n, values[n], expected[n]);
        }
    }
}

static void histories_keep_the_numbers_of_their_files(void **state)
{
    (void)state;
    write_text_file("sorted.csv", HEADER ROWS_10_20 ROW_35 ROW_35 ROW_70);
    write_text_file("mixed.csv", HEADER ROW_35 ROW_70 ROWS_10_20 ROW_35);
    write_text_file("early.csv", HEADER ROWS_10_20);
    write_text_file("late.csv", HEADER ROW_35 ROW_70 ROW_35);
    static const char *const inputs[] = {"sorted.csv", "mixed.csv --batches 1",
                                         "mixed.csv --batches 3 --exact",
                                         "late.csv early.csv --batches 4 --storage sparse"};
    for (size_t n = 0; n < sizeof inputs / sizeof *inputs; n++) {
        const char *said =
            expect_status(0, "tracktally tally %s" THREE_VOXELS "-o f.csv", inputs[n])->err;
        expect_text(said, "2 of 2 scored bins fail");
        expect_text(said, "history 35 leads 1 of them, with 75% of voxel 0,0,0\n"
                          "    history 20 leads 1 of them, with 50% of voxel 1,0,0\n");
        expect_column("vov", 274.0 / (22 * 22) - 0.25, 0, 0);
        expect_column("top_share", 0.75, 0.5, 0);
        expect_column("top_history", 35, 20, -1);
    }
}

static void histories_without_a_segment_count(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ROWS_10_20 ROW_35 ROW_35 ROW_70);
    expect_status(0, "tracktally tally t.csv --histories 100" THREE_VOXELS "--exact -o file.csv");
    expect_status(0, "cat t.csv | tracktally tally - --histories 100" THREE_VOXELS
                     "--exact -o f.csv && cmp f.csv file.csv");
    const double second = 2 * pow(0.92, 2) + pow(5.92, 2) + 97 * pow(0.08, 2);
    const double fourth = 2 * pow(0.92, 4) + pow(5.92, 4) + 97 * pow(0.08, 4);
    expect_column("vov", fourth / second / second - 0.01, 0.96 * 0.96 / 1.96, 0);
    expect_column("top_history", 35, 20, -1);
}

static void one_history_alone_passes_no_test(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ROW_35);
    expect_text(expect_status(0, "tracktally tally t.csv" THREE_VOXELS "-o f.csv")->err,
                "1 of 1 scored bins fail");
    expect_column("vov", 0, 0, 0);
}

static void each_response_and_tally_has_its_own(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ROWS_10_20 ROW_35 ROW_35 ROW_70);
    write_text_file("r.csv", "energy_low,energy_high,dose\n0,10,1\n10,100,19\n");
    const char *said =
        expect_status(0, "tracktally tally t.csv --cube 1,9 -o plain.csv --and" THREE_VOXELS
                         "--response r.csv -o f.csv")
            ->err;
    expect_text(said, "diagnosis of dose");
    expect_text(said, "history 70 leads 1 of them, with 95% of voxel 1,0,0");
    expect_column("top_history", 35, 20, -1);
    expect_column("dose_top_history", 35, 70, -1);
    expect_column("dose_top_share", 0.75, 0.95, 0);
    expect_status(1, "grep vov plain.csv");

    write_text_file("r.csv", "energy_low,energy_high,dose,Dose_VOV\n0,100,1,2\n");
    said = expect_status(2, "tracktally tally absent.csv" THREE_VOXELS "--response r.csv -o g.h5")
               ->err;
    expect_text(said, "'Dose_VOV' has the name of a column of the diagnosis");
}

static void tracks_that_do_not_tell_their_histories_are_refused(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ROWS_10_20);
    write_text_file("bare.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n0,0,0,1,0,0,2\n");
    static const char *const starts[] = {"cat t.csv | tracktally tally -",
                                         "tracktally tally bare.csv --histories 1",
                                         "tracktally tally " OPENMC "ww_shared_bank/tracks.h5\""};
    for (size_t n = 0; n < sizeof starts / sizeof *starts; n++) {
        expect_text(expect_status(2, "%s" THREE_VOXELS "-o f.csv", starts[n])->err,
                    "do not tell which history");
    }
    assert_false(file_exists("f.csv"));
}

#define WALK " --cube 7,1.5 --exact --diagnose "

static void a_run_is_the_same_from_a_file_in_parts_or_resumed(void **state)
{
    (void)state;
    const char *run = "tracktally run --first-history 500 --histories 200 --batches 4" WALK;
    expect_status(0, "%s -o whole.csv -o whole.h5 2>whole.log", run);
    expect_status(0, "tracktally walk --first-history 500 --histories 200 -o t.h5 && "
                     "tracktally tally t.h5 --batches 4" WALK "-o f.csv && cmp f.csv whole.csv");
    expect_status(0, "for first in 600 500; do tracktally run --first-history $first "
                     "--histories 100 --batches 2" WALK "-o $first.h5; done && "
                     "tracktally merge 600.h5 500.h5 -o f.csv 2>merge.log && cmp f.csv whole.csv");
    expect_status(0, "grep -A5 diagnosis whole.log >a && grep -A5 diagnosis merge.log | cmp a");
    expect_status(0, "mkdir s_3.vtr && ! %s --checkpoint saved -o s.pvd", run);
    expect_text(expect_status(0, "%s --checkpoint saved -o f.h5 && cmp f.h5 whole.h5", run)->err,
                "after batch 2 of 4");
    expect_status(0, "tracktally compare whole.csv whole.h5 --deviations");

    const char *plain = "tracktally run --first-history 500 --histories 200 --batches 4 "
                        "--cube 7,1.5 --exact";
    expect_text(expect_status(2, "%s --checkpoint saved -o f.h5", plain)->err, "--diagnose");
    expect_status(0, "%s --seed 1 -o plain.h5", plain);
    expect_text(expect_status(2, "tracktally merge whole.h5 plain.h5 -o f.h5")->err, "--diagnose");
}

/* Runs the command that the summary offers. */
static void follow_the_summary(const char *arguments)
{
    expect_status(0,
                  "tracktally %s --diagnose -o f.csv 2>log && "
                  "eval \"$(sed -n 's/^  to see [a-z ]*  tracktally/tracktally/p' log)\"",
                  arguments);
}

static void the_summary_leads_to_the_worst_history_of_a_walk(void **state)
{
    (void)state;
    follow_the_summary("run --histories 20 --first-history 7 --seed 5 --mfp 2 --cube 1,500");
    expect_status(0, "tracktally tally worst.csv --cube 1,500 --diagnose -o alone.csv");
    double total;
    double share;
    double own;
    read_csv_column("f.csv", "track_length", &total, 1);
    read_csv_column("f.csv", "top_share", &share, 1);
    read_csv_column("alone.csv", "track_length", &own, 1);
    assert_true(fabs(own / (20 * total) - share) < 1e-12);
}

static void the_summary_leads_to_the_worst_tracks_of_a_file(void **state)
{
    (void)state;
    write_text_file("it's $(mine).csv",
                    "event,x,y,z,u,v,w,length,weight,energy\n" ROW_35 ROW_70 ROWS_10_20 ROW_35);
    follow_the_summary("tally it*.csv --columns history=event --x 0:3:3 --y -1,1 --z -1,1");
    assert_string_equal(expect_status(0, "sort -n worst.csv")->out,
                        "history,x,y,z,u,v,w,length,energy,weight\n20,0,0,0,1,0,0,2,5,1\n"
                        "35,0,0,0,1,0,0,1,5,3\n35,0,0,0,1,0,0,1,5,3\n");
}

static void extract_takes_any_tracks_and_only_histories_that_they_have(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ROWS_10_20 ROW_35 ROW_35 ROW_70);
    expect_status(0, "tracktally convert t.csv -o t.h5");
    static const char *const inputs[] = {"t.csv", "t.csv --histories 99", "t.h5", "-",
                                         "- --histories 99"};
    for (size_t n = 0; n < sizeof inputs / sizeof *inputs; n++) {
        const char *extract = "rm -f w.csv; cat t.csv | tracktally extract";
        assert_string_equal(expect_status(0, "%s %s --only 70,20,70 -o w.csv && tail -n +2 w.csv",
                                          extract, inputs[n])
                                ->out,
                            "20,0,0,0,1,0,0,2,5,1\n70,1,0,0,1,0,0,1,50,1\n");
        expect_text(expect_status(2, "%s %s --only 20,21 -o w.csv", extract, inputs[n])->err,
                    "history 21 has no segment");
        assert_false(file_exists("w.csv"));
    }
    static const char *const mistakes[][2] = {{"--only 500 -o w.csv", "no segment"},
                                              {"--only 20, -o w.csv", "'' is not one"},
                                              {"--only -1 -o w.csv", "'-1' is not one"},
                                              {"--only 20 -o w.h5", ".csv or a .vtp"},
                                              {"-o w.csv", "--only"}};
    for (size_t n = 0; n < sizeof mistakes / sizeof *mistakes; n++) {
        expect_text(expect_status(2, "tracktally extract t.csv %s", mistakes[n][0])->err,
                    mistakes[n][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(histories_keep_the_numbers_of_their_files),
        scratch_test(histories_without_a_segment_count),
        scratch_test(one_history_alone_passes_no_test),
        scratch_test(each_response_and_tally_has_its_own),
        scratch_test(tracks_that_do_not_tell_their_histories_are_refused),
        scratch_test(a_run_is_the_same_from_a_file_in_parts_or_resumed),
        scratch_test(the_summary_leads_to_the_worst_tracks_of_a_file),
        scratch_test(extract_takes_any_tracks_and_only_histories_that_they_have),
        scratch_test(the_summary_leads_to_the_worst_history_of_a_walk)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
