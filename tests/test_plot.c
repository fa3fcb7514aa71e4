/* Slices of a result, and the pictures of tracktally plot. */
#include "tests/support/command.h"
#include "tracktally.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void need_gnuplot(void)
{
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
}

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
    const char *const cases[][2] = {
        {"--axis r -o p.png", "its axes are x, y and z"},
        {"--index 7 -o p.png", "z index 0 to 2"},
        {"--group 2 -o p.png", "groups 0 to 1"},
        {"--response dose -o p.png", "it has track_length, flux, it's"},
        {"-o p.gif", ".png, .svg or .pdf"},
        {"--line r -o p.png", "its axes are x, y and z"},
        {"--line x --spectrum -o p.png", "--line does not go with --spectrum"},
        {"--at 1,2 -o p.png", "X,Y,Z"},
        {"--at 1,1,9 -o p.png", "z of 9 cm; the scores lie from 0 to 3 cm"},
        {"--spectrum --at 3,1.5,2.5 -o p.png", "nothing scored in that voxel"},
        {"--group sum -o p.png", "or all"},
        {"--range 2:1 -o p.png", "LOW:HIGH"},
        {"--per eV -o p.png", "--spectrum"}};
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
    need_gnuplot();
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
    need_gnuplot();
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
    need_gnuplot();
    write_text_file("t.csv", "x,y,z,u,v,w,length,weight\n0,0,0,1,0,0,1,3\n1,0,0,1,0,0,1,120\n");
    expect_status(0, "tracktally tally t.csv --x 0:2:2 --y 0:1:1 --z 0:1:1 -o a.csv && "
                     "tracktally plot a.csv --axis z -o p.svg");
    expect_status(0, "grep -q '> *10<' p.svg && grep -q '> *50<' p.svg");
}

/* The texts of the picture, with a bar after each. */
static const char *texts_of(const char *arguments)
{
    return expect_status(0,
                         "tracktally plot %s -o p.svg && grep '<text' p.svg | "
                         "sed 's/<[^>]*>//g; s/^\\s*//; s/\\s*$//' | tr '\\n' '|'",
                         arguments)
        ->out;
}

static void a_title_stays_text(void **state)
{
    (void)state;
    need_gnuplot();
    write_result();
    const char *const cases[][2] = {
        {"'a' \"b\" '' c\\", "'a' \"b\" '' c\\|"},
        {"`echo x` @y $z {/w} a_1^2 \\n %s # 01", "`echo x` @y $z {/w} a_1^2 \\n %s # 01|"},
        {"a\nb &#x41 é \xe9", "a b &#x26;#x41 é ?|"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("title", cases[n][0]);
        expect_text(texts_of("a.h5 --title \"$(cat title)\""), cases[n][1]);
        expect_text(texts_of("a.h5 --line x --title \"$(cat title)\""), cases[n][1]);
    }
    expect_text(texts_of("a.h5 --unit \"µSv'h\""), "flux (µSv'h per source history)|");
    expect_status(0, "cp a.csv \"'a.csv\"");
    expect_text(texts_of("\"'a.csv\""), "'a.csv: z from 2 to 3 cm");
}

/* The first voxel has means of 1.5 and 3 in its groups, with deviations of 0.5 and 1. */
static void write_two_groups(const char *edges)
{
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,energy,weight\n"
                             "1,0,.5,.5,1,0,0,2,5,1\n2,0,.5,.5,1,0,0,1,5,2\n"
                             "1,0,.5,.5,1,0,0,1,50,2\n2,0,.5,.5,1,0,0,1,50,4\n");
    expect_status(0, "tracktally tally t.csv --x 0:2:2 --y 0:1:1 --z 0:1:1 --energy %s -o a.h5",
                  edges);
}

static void curves_have_their_values_and_bars(void **state)
{
    (void)state;
    write_two_groups("1,10,100");
    expect_text(script_of("a.h5 --line x --group 0"),
                "$bars << END\n0.5 1.5 1 2\n1.5 0.5 0 1\nEND");
    expect_text(script_of("a.h5 --spectrum --per group"), "\n5.5 1.5 1 2\n55 3 2 4\nEND");
    expect_text(script_of("a.h5 --spectrum --per eV"),
                "\n5.5 0.166666667 0.111111111 0.222222222\n");
    expect_text(script_of("a.h5 --spectrum"), "\n55 1.30288345 0.868588964 1.73717793\n");
    const char *sum = script_of("a.h5 --line x --group all");
    expect_text(sum, "$steps << END\n0 4.5\n1 4.5\n1 0.5\n2 0.5\nEND");
    assert_null(strstr(sum, "yerrorbars"));
    write_two_groups("0,10,100");
    expect_text(script_of("a.h5 --spectrum"), "per source history and eV");
    expect_text(expect_status(2, "tracktally plot a.h5 --spectrum --per lethargy -o p.svg")->err,
                "--per eV");
}

static void pictures_say_what_they_show(void **state)
{
    (void)state;
    need_gnuplot();
    write_two_groups("1,10,100");
    expect_text(texts_of("a.h5 --spectrum"), "history and unit lethargy)|");
    expect_text(texts_of("a.h5 --line x"), "|bars: one standard deviation|");
    expect_text(texts_of("a.h5 --line x --range 1e-3:10"), "0.001|0.01|0.1|1|10|");
    expect_text(texts_of("a.h5 --range 0:50"), "|40|50|");
    const char *sum = texts_of("a.h5 --group all");
    expect_text(sum, "1 to 100 eV (all groups)|white: no score; a sum of bins has no known error");
    assert_null(strstr(sum, "relative error"));
}

/* Each mesh has one bin: a quarter of a ring from r = 1 to 2, about 10,20,30. */
static void curved_maps_are_in_real_space(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length\n9,21,29.5,0,0,1,0.25\n");
    expect_status(
        0, "tracktally tally t.csv --r 1,2 --phi pi/2,pi --z -1,0 --origin 10,20,30 -o c.csv && "
           "tracktally tally t.csv --r 1,2 --theta pi/2,pi --origin 10,20,30 -o s.csv");
    if (run_shell("command -v gnuplot")->status == 0) {
        expect_text(texts_of("c.csv --axis z"), "|x (cm)|");
        expect_text(texts_of("c.csv --axis z --unrolled"), "|phi (rad)|");
        expect_text(texts_of("s.csv"), "|distance from the axis (cm)|");
    }
    const char *const cases[][5] = {
        {"c.csv --axis z", "END\n10 22 ", "\n8 20 ", "\n9 20 ", "\n10 21 "},
        {"s.csv", "END\n2 30 ", "e-16 28 ", "e-16 29 ", "\n1 30 "}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        const char *script = script_of(cases[n][0]);
        for (int corner = 1; corner <= 4; corner++) {
            expect_text(script, cases[n][corner]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_default_slice_passes_through_the_highest_value),
        scratch_test(bad_choices_list_the_good_ones),
        scratch_test(the_picture_shows_names_as_they_are),
        scratch_test(ticks_far_from_the_origin_can_be_read),
        scratch_test(the_colour_bar_has_more_than_one_number),
        scratch_test(a_title_stays_text),
        scratch_test(curves_have_their_values_and_bars),
        scratch_test(pictures_say_what_they_show),
        scratch_test(curved_maps_are_in_real_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
