/* Slices of a result, and tracktally plot. */
#include "tests/support/command.h"
#include "tracktally.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Scores 2 in voxel 1,0,2 and 1 in voxel 0,1,2 of group 1, and 0.5 in voxel 0,0,0 of group 0. */
static void write_result(void)
{
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,energy\n1,1,0.5,2.5,1,0,0,2,50\n"
                             "1,0,1.5,2.5,1,0,0,1,50\n2,0,0.5,0.5,1,0,0,0.5,5\n");
    write_text_file("r.csv", "energy_low,energy_high,it's `x` @y $z_1\n0,100,3\n");
    expect_status(0, "tracktally tally t.csv --x 0,1,5 --y 0:2:2 --z 0:3:3 --energy 1,10,100 "
                     "--response r.csv -o a.csv -o a.h5");
}

static void the_default_slice_passes_through_the_highest_value(void **state)
{
    (void)state;
    write_result();
    for (int hdf5 = 0; hdf5 <= 1; hdf5++) {
        tt_slice slice;
        const tt_slice_options options = {.index = -1, .group = -1};
        assert_int_equal(tt_slice_read(hdf5 ? "a.h5" : "a.csv", &options, &slice, NULL), TT_OK);
        assert_string_equal(slice.coordinate[2], "z");
        assert_true(slice.index == 2 && slice.low == 2 && slice.high == 3);
        assert_true(slice.group == 1 && slice.energy_low == 10 && slice.energy_high == 100);
        const tt_slice_cell cells[] = {{{3, 0.5}, {4, 1}, 0.25, 1}, {{0.5, 1.5}, {1, 1}, 0.5, 1}};
        assert_int_equal(slice.count, 2);
        assert_memory_equal(slice.cells, cells, sizeof cells);
        tt_slice_free(&slice);
    }
}

static void bad_choices_list_the_good_ones(void **state)
{
    (void)state;
    write_result();
    const char *const cases[][2] = {{"--axis r -o p.png", "its axes are x, y and z"},
                                    {"--index 7 -o p.png", "z index 0 to 2"},
                                    {"--group 2 -o p.png", "groups 0 to 1"},
                                    {"--response dose -o p.png", "it has track_length, flux, it's"},
                                    {"-o p.gif", ".png, .svg or .pdf"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(2, "tracktally plot a.h5 %s", cases[n][0])->err, cases[n][1]);
    }
    expect_text(expect_status(2, "PATH=$TT_BUILD tracktally plot a.h5 -o p.png")->err,
                "cannot start gnuplot");
    assert_false(file_exists("p.png"));
}

static void the_picture_shows_names_as_they_are(void **state)
{
    (void)state;
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
    write_result();
    expect_status(0, "tracktally plot a.csv --axis Y --index 1 --response \"$(head -1 r.csv | "
                     "cut -d, -f3)\" -o p.svg");
    const char *text = expect_status(0, "grep '<text' p.svg")->out;
    expect_text(text, "it's `x` @y $z_1 (response/cm² per source history)");
    expect_text(text, "a.csv: y from 1 to 2 cm (index 1), 10 to 100 eV (group 1)");
    expect_text(text, "z (cm)");
    expect_text(text, "relative error (%)");
    expect_status(0, "tracktally plot a.h5 -o p.png && head -c 4 p.png | grep -aq PNG");
    expect_status(0, "tracktally plot a.h5 -o p.pdf && head -c 4 p.pdf | grep -aq PDF");
}

static void ticks_far_from_the_origin_can_be_read(void **state)
{
    (void)state;
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
    write_text_file("t.csv", "x,y,z,u,v,w,length\n10000000,-4999.999,3000000.001,1,0,0,1\n"
                             "10000000,-4999.99,3000000.001,1,0,0,1\n");
    const char *const texts = "tracktally plot a.csv --axis z -o p.svg && grep '<text' p.svg | "
                              "sed 's/<[^>]*>//g; s/^\\s*//; s/\\s*$//' | tr '\\n' '|'";
    const char *text =
        expect_status(0,
                      "tracktally tally t.csv --x 1e7:10000000.016:4 --y -5000:-4999.984:2 "
                      "--z 3e6:3000000.002:1 --batches 1 -o a.csv && %s",
                      texts)
            ->out;
    expect_text(text, "z from 3000000 to 3000000.002 cm");
    expect_text(text, "|x - 10000000 (cm)|");
    expect_text(text, "|y + 5000 (cm)|");
    expect_text(text, "|0.005|0.01|0.015|");
    /* A narrow panel has room for few ticks. */
    write_text_file("t.csv", "x,y,z,u,v,w,length\n450000,1,1,1,0,0,1e4\n");
    expect_text(expect_status(0,
                              "tracktally tally t.csv --x 450000:460000:4 --y 0:3e4:1 --z 0:2:1 "
                              "-o a.csv && %s",
                              texts)
                    ->out,
                "|450000|455000|460000|");
}

/* Means of 1.5 and 60 have one power of ten between them. */
static void the_colour_bar_has_more_than_one_number(void **state)
{
    (void)state;
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
    write_text_file("t.csv", "x,y,z,u,v,w,length,weight\n0,0,0,1,0,0,1,3\n1,0,0,1,0,0,1,120\n");
    expect_status(0, "tracktally tally t.csv --x 0:2:2 --y 0:1:1 --z 0:1:1 -o a.csv && "
                     "tracktally plot a.csv --axis z -o p.svg");
    expect_status(0, "grep -q '> *10<' p.svg && grep -q '> *50<' p.svg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_default_slice_passes_through_the_highest_value),
        scratch_test(bad_choices_list_the_good_ones),
        scratch_test(the_picture_shows_names_as_they_are),
        scratch_test(ticks_far_from_the_origin_can_be_read),
        scratch_test(the_colour_bar_has_more_than_one_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
