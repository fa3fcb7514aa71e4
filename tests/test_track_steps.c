/* Steps as transport codes write them: by their ends, longer than their chords, or at rest. */
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define TABLE OPTIONS(PATHS("t.csv"))
#define ENDS "history,x0,y0,z0,x1,y1,z1"

static void expect_two_bins(const char *arguments, double first, double second)
{
    expect_status(0, "tracktally tally t.csv %s -o f.csv", arguments);
    double values[2];
    assert_int_equal(read_csv_column("f.csv", "track_length", values, 2), 2);
    if (!(fabs(values[0] - first) < 1e-14 && fabs(values[1] - second) < 1e-14)) {
        fail_msg("%s gives %.17g and %.17g", arguments, values[0], values[1]);
    }
}

static void ends_give_the_segments_that_directions_do(void **state)
{
    (void)state;
    tt_buffer segments = random_segments(7, 5000, 5, 3);
    FILE *file = fopen("t.csv", "w");
    assert_non_null(file);
    fputs(ENDS "\n", file);
    for (int n = 0; n < segments.count; n++) {
        const double length = segments.length[n];
        fprintf(file, "%d,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", n, segments.x[n], segments.y[n],
                segments.z[n], segments.x[n] + length * segments.u[n],
                segments.y[n] + length * segments.v[n], segments.z[n] + length * segments.w[n]);
    }
    fclose(file);
    const tt_buffer *read = &read_tracks(TABLE)->segments;
    assert_int_equal(read->count, segments.count);
    for (int n = 0; n < segments.count; n++) {
        const double turn = fabs(read->u[n] - segments.u[n]) + fabs(read->v[n] - segments.v[n]) +
                            fabs(read->w[n] - segments.w[n]);
        assert_true(read->x[n] == segments.x[n] && turn * segments.length[n] < 1e-14);
        assert_true(fabs(read->length[n] - segments.length[n]) < 1e-14);
    }
    tt_buffer_free(&segments);
}

static void a_true_length_is_spread_over_the_chord(void **state)
{
    (void)state;
    write_text_file("t.csv", ENDS ",length,weight\n0,-1,0,0,3,0,0,6,0.5\n");
    expect_two_bins("--x -4:4:2 --y -1,1 --z -1,1", 0.75, 2.25);
    write_text_file("t.csv", ENDS ",stepLength\n0,-1,0,0,3,0,0,6\n");
    expect_refusal(TABLE, "\"stepLength\" looks like the length");
    expect_two_bins("--x -4:4:2 --y -1,1 --z -1,1 --columns length=stepLength", 1.5, 4.5);
    write_text_file("t.csv", ENDS ",length\n0,-1,0,0,3,0,0,0.4\n");
    expect_refusal(TABLE, "line 2: length is 0.4 cm, but the ends are 4 cm apart");
    write_text_file("t.csv", ENDS "\n0,-1,0,0,3,nan,0\n");
    expect_refusal(TABLE, "line 2: y1 is nan");
    write_text_file("t.csv", ENDS "\n0,-1,0,inf,3,0,0\n");
    expect_refusal(TABLE, "line 2: z0 is inf");
    write_text_file("t.csv", ENDS ",stepL\n0,-1,0,0,3,0,0,6\n");
    expect_refusal(TABLE, "\"stepL\" looks like the length");
}

static void a_path_with_no_chord_scores_at_its_point(void **state)
{
    (void)state;
    write_text_file("t.csv", ENDS ",length\n0,1,1,1,1,1,1,0.375\n");
    static const char *const meshes[] = {"--x 0:2:2 --y 0,2 --z 0,2", "--x 0,2 --y 0,2 --z 0:2:2",
                                         "--r 0,2 --z 0:2:2", "--x 0,2 --y 0:2:2 --z 0,2 --exact"};
    for (size_t index = 0; index < sizeof meshes / sizeof *meshes; index++) {
        char lower[80];
        snprintf(lower, sizeof lower, "%s --on-edge lower", meshes[index]);
        expect_two_bins(meshes[index], 0, 0.375);
        expect_two_bins(lower, 0.375, 0);
    }
    expect_two_bins("--r 0,1,2", 0, 0.375);
    expect_two_bins("--r 0,2,3 --z 0,2", 0.375, 0);
    write_text_file("t.csv", ENDS ",length\n0,1e6,1e6,1e6,1e6,1e6,1e6,0.375\n");
    expect_two_bins("--x 0,2e6 --y 0,2e6 --z 0:3e6:2", 0.375, 0);
}

static void a_step_at_rest_needs_no_direction(void **state)
{
    (void)state;
    write_text_file("t.csv", "history,x,y,z,u,v,w,length\n0,0,0,0,1,0,0,2\n1,1,0,0,0,0,0,0\n"
                             "2,1,0,0,nan,nan,nan,0\n3,1,0,0,,,,0\n");
    expect_two_bins("--x -4:4:2 --y -1,1 --z -1,1", 0, 0.5);
    expect_status(0, "echo 4,1,0,0,,,,1 >> t.csv");
    expect_refusal(TABLE, "line 6: column 5 (u) is empty");
    write_text_file("t.csv", ENDS "\n0,0,0,0,2,0,0\n1,1,0,0,1,0,0\n");
    expect_two_bins("--x -4:4:2 --y -1,1 --z -1,1", 0, 1);
}

static void the_length_of_a_whole_track_is_not_taken_for_that_of_a_step(void **state)
{
    (void)state;
    write_text_file("t.csv", ENDS ",trackLength,stepLength\n0,0,0,0,1,0,0,1.25,1.25\n"
                                  "0,1,0,0,2,0,0,2.5,1.25\n0,2,0,0,3,0,0,3.75,1.25\n");
    expect_refusal(TABLE, "(as would \"trackLength\"); give --columns 'length=stepLength'");
    expect_text(read_tracks_with(TABLE, DETAILS(.columns = "length=trackLength"))->warning,
                "add up to 7.5 cm, but the steps' ends are only 3 cm apart");
    assert_string_equal(read_tracks_with(TABLE, DETAILS(.columns = "length=stepLength"))->warning,
                        "");
}

static void rounding_is_judged_in_the_unit_of_the_file(void **state)
{
    (void)state;
    static const char *const units[] = {"um", "mm", "cm", "m"};
    for (size_t index = 0; index < sizeof units / sizeof *units; index++) {
        const tt_track_details *details = DETAILS(.length_unit = units[index]);
        write_text_file("t.csv", ENDS ",length\n0,0,0,0,0.01,0.01,0,0.00\n");
        assert_int_equal(read_tracks_with(TABLE, details)->segments.count, 1);
        write_text_file("t.csv", ENDS ",length\n0,0,0,0,0.1,0,0,0.01\n");
        expect_refusal_with(TABLE, details, "no path is shorter");
    }
}

static void groups_in_mev_are_blamed_before_the_mesh(void **state)
{
    (void)state;
    write_text_file("t.csv",
                    ENDS ",energy\n0,0,0,0,1,0,0,2e6\n0,1,0,0,2,0,0,1e6\n0,2,0,0,2,0,0,0\n");
    const char *tally = "tracktally tally t.csv --energy 0,1,20 --y -1,1 --z -1,1 -o f.csv";
    const char *said = expect_status(0, "%s --x 0,3", tally)->err;
    expect_text(said, "is one in MeV?");
    assert_null(strstr(said, "nothing hit"));
    expect_text(expect_status(0, "%s --x 7,8", tally)->err, "nothing hit the mesh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_give_the_segments_that_directions_do),
        cmocka_unit_test(a_true_length_is_spread_over_the_chord),
        cmocka_unit_test(a_path_with_no_chord_scores_at_its_point),
        cmocka_unit_test(a_step_at_rest_needs_no_direction),
        cmocka_unit_test(the_length_of_a_whole_track_is_not_taken_for_that_of_a_step),
        cmocka_unit_test(rounding_is_judged_in_the_unit_of_the_file),
        cmocka_unit_test(groups_in_mev_are_blamed_before_the_mesh),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
