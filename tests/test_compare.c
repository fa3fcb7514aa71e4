/* tracktally compare */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define RUN "tracktally run --histories 100 "
#define COMPARE "tracktally compare "

static void every_form_of_a_result_agrees_with_every_other(void **state)
{
    (void)state;
    const char *const meshes[] = {"--x -20:20:7 --y -9,0,1,30 --z -30:30:11 --energy 1,1e3,1e7",
                                  "--r 0:30:7 --phi 0:6:3 --z -30:30:5 --origin 1,2,3",
                                  "--r 0:60:7 --theta 0:3:4 --batches 1"};
    for (size_t n = 0; n < sizeof meshes / sizeof *meshes; n++) {
        expect_status(0, RUN "%s -o dense.csv -o plain.h5 --kernel sequential", meshes[n]);
        expect_status(0, RUN "%s -o scored.csv -o exact.h5 --exact --nonzero", meshes[n]);
        expect_status(0, "set -e; for a in *; do for b in *; do " COMPARE "$a $b; done; done");
    }
}

static void a_changed_bin_is_named(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy_low,energy_high,dose\n0,1e7,2\n");
    expect_status(0, RUN "--cube 5,1 --response r.csv -o a.csv -o a.h5");
    const int columns[] = {9, 11, 14}; /* track_length, flux and dose */
    for (size_t n = 0; n < sizeof columns / sizeof *columns; n++) {
        expect_status(0,
                      "awk -F, -v OFS=, -v CONVFMT=%%.17g -v OFMT=%%.17g "
                      "'/^1,2,3,0,/ { $%d *= 1 + 1e-8 } 1' a.csv >b.csv",
                      columns[n]);
        const char *report = expect_status(1, COMPARE "b.csv a.h5")->out;
        expect_text(report, "worst bin i=1 j=2 k=3 group=0");
        expect_text(report, "The results disagree");
        expect_text(expect_status(0, COMPARE "b.csv a.h5 --rtol 1e-7")->out, "The results agree");
    }
}

static void the_floor_forgives_slivers_but_not_faint_bins(void **state)
{
    (void)state;
    static const struct {
        const char *first, *second;
        int status;
    } cases[] = {
        {"6,6,6,0,1e-16", "6,6,6,0,0", 0},     /* a sliver in the plane after the bright bin */
        {"4,5,4,0,1e-16", "4,5,4,0,3e-16", 0}, /* and in the one before */
        {"6,5,5,0,1e-11", "6,5,5,0,0", 1},     /* too large for rounding */
        {"7,5,5,0,1e-16", "7,5,5,0,0", 1},     /* away from the bright bin */
        {"5,5,5,1,1e-16", "5,5,5,1,0", 1},     /* in another group */
        {"6,5,5,0,1e-40", "6,5,5,0,2e-40", 1}, /* too faint for a sliver */
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_status(0,
                      "rows() { printf '%%s\\n' i,j,k,group,flux 5,5,5,0,1 0,0,9,0,1 $1; }; "
                      "rows %s >a.csv; rows %s >b.csv",
                      cases[n].first, cases[n].second);
        expect_status(cases[n].status, COMPARE "a.csv b.csv");
        expect_status(cases[n].status, COMPARE "b.csv a.csv");
    }
}

static void different_bins_are_refused(void **state)
{
    (void)state;
    const char *const others[] = {"--x 0:60:3 --y 0:60:3 --z 0:80:4", /* a layer more */
                                  "--x 0:60:3 --y 0:60:3 --z 1:61:3",
                                  "--x 0:60:3 --y 0:60:3 --z 0:60:3 --energy 1,1e7",
                                  "--r 0:60:3 --phi 0:6:3 --z 0:60:3"};
    expect_status(0, RUN "--x 0:60:3 --y 0:60:3 --z 0:60:3 -o a.csv -o a.h5");
    for (size_t n = 0; n < sizeof others / sizeof *others; n++) {
        expect_status(0, RUN "%s -o b.csv -o b.h5", others[n]);
        for (int form = 0; form < 8; form++) {
            expect_text(expect_status(2, COMPARE "%c.%s %c.%s", "ab"[form % 2],
                                      form & 2 ? "csv" : "h5", "ba"[form % 2],
                                      form & 4 ? "csv" : "h5")
                            ->err,
                        "have different");
        }
    }
}

static void a_mesh_that_scored_everywhere_is_told_from_a_larger_one(void **state)
{
    (void)state;
    expect_status(0, RUN "--x -2:2:2 --y -2:2:2 --z -2:2:2 --energy 1,1e7 -o a.csv");
    expect_status(0, RUN "--x -2:4:3 --y -2:2:2 --z -2:2:2 --energy 1,1e7 -o b.csv -o b.h5");
    expect_text(expect_status(2, COMPARE "a.csv b.csv")->err, "different meshes");
    expect_text(expect_status(2, COMPARE "b.h5 a.csv")->err, "different meshes");
    /* Here the box is all that scored: the second group is empty. */
    expect_status(0, RUN "--cube 2,2 --energy 1,1e7,2e7 -o a.csv --nonzero -o a.h5");
    expect_status(0, RUN "--cube 2,2 --energy 1,1e7,2e7 -o b.csv");
    expect_status(0, COMPARE "a.csv b.csv && " COMPARE "a.csv a.h5");
}

static void deviations_are_noted_and_count_on_request(void **state)
{
    (void)state;
    expect_status(0, "for b in 1 5 10; do " RUN "--cube 5,1 --batches $b -o $b.csv -o $b.h5; done");
    expect_text(expect_status(0, COMPARE "5.csv 10.h5")->out, "the deviations differ in");
    expect_text(expect_status(1, COMPARE "5.csv 10.h5 --deviations")->out, "flux_sd: 101 of 119");
    expect_status(0, COMPARE "1.csv 10.h5 && " COMPARE "1.h5 10.csv");
    expect_text(expect_status(1, COMPARE "1.h5 10.csv --deviations")->out, "flux_sd: missing");
    expect_status(0, RUN "--cube 5,1 --exact --nonzero -o exact.csv");
    expect_status(0, COMPARE "exact.csv 10.h5 --deviations");
    /* What cancellation leaves of a deviation of zero. */
    write_text_file("a.csv", "i,j,k,group,flux,flux_sd\n0,0,0,0,1,0\n");
    write_text_file("b.csv", "i,j,k,group,flux,flux_sd\n0,0,0,0,1,1e-8\n");
    expect_status(0, COMPARE "a.csv b.csv --deviations");
    write_text_file("b.csv", "i,j,k,group,flux,flux_sd\n0,0,0,0,1,1e-6\n");
    expect_status(1, COMPARE "a.csv b.csv --deviations");
}

static void a_table_saved_again_still_agrees(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 5,1.5 -o a.csv");
    expect_status(0, "(echo My run; head -1 a.csv | tr a-z A-Z; sed 1d a.csv | sort -t, -k11) | "
                     "tr ,. ';,' | sed 's/$/\\r/' >b.csv");
    expect_status(0, COMPARE "b.csv a.csv --rtol 0");
    expect_status(0, "tail -1 a.csv | cat a.csv - >c.csv");
    expect_text(expect_status(2, COMPARE "a.csv c.csv")->err,
                "c.csv lists bin i=4 j=4 k=4 group=0 twice");
}

static void bad_files_are_named_with_the_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"i,j,k,group,flux\n0,0,0,0,nan\n", "line 2: flux needs"},
                                    {"i,j,k,group,flux\n0,0.5,0,0,1\n", "line 2: j is 0.5"},
                                    {"i,j,k,group,flux\n0,0,0\n", "line 2: the row is cut short"},
                                    {"i,j,k,group\n0,0,0,0\n", "no column \"flux\""},
                                    {"", "b.csv"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("b.csv", cases[n][0]);
        expect_text(expect_status(2, COMPARE "b.csv b.csv")->err, cases[n][1]);
    }
    expect_status(0, RUN "--cube 3,1 -o a.h5 && head -c 3000 a.h5 >cut.h5");
    expect_text(expect_status(2, COMPARE "a.h5 cut.h5")->err,
                "cut.h5: this HDF5 file is cut short");
    expect_text(expect_status(2, COMPARE "a.h5 a.h5 --rtol -1")->err, "0 or more");
}

static void bins_far_from_zero_are_told_apart_by_their_widths(void **state)
{
    (void)state;
    const char *const pairs[][3] = {
        {"--x 1e7:10000000.016:4 --y 0:9:1 --z 0:9:1",
         "--x 10000000.002:10000000.018:4 --y 0:9:1 --z 0:9:1", "meshes"},
        {"--x 10000000:10000000.015625:4 --y 0:9:1 --z 0:9:1",
         "--x 10000000.001953125:10000000.017578125:4 --y 0:9:1 --z 0:9:1", "meshes"},
        {"--r 0:0.01:4 --z 0:9:1 --origin 0,1e7,0",
         "--r 0:0.01:4 --z 0:9:1 --origin 0,10000000.001,0", "meshes"},
        {"--x -1:1:1 --y -4:4:1 --z 0:1:1", "--x -4:4:1 --y -1:1:1 --z 0:1:1", "meshes"},
        {"--cube 1,1 --energy 14e6,14000000.004", "--cube 1,1 --energy 14000000.002,14000000.006",
         "energy groups"}};
    for (size_t n = 0; n < sizeof pairs / sizeof *pairs; n++) {
        expect_status(0, RUN "%s -o a.csv -o a.h5 && " RUN "%s -o b.csv -o b.h5", pairs[n][0],
                      pairs[n][1]);
        const char *const forms[] = {"a.csv b.csv", "a.h5 b.csv", "a.h5 b.h5 --rtol 0.1"};
        for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
            expect_text(expect_status(2, COMPARE "%s", forms[form])->err, pairs[n][2]);
        }
        /* As a spreadsheet saves it. */
        expect_status(0, "awk -F, -v OFS=, 'NR > 1 { for (n = 1; n <= NF; n++) "
                         "$n = sprintf(\"%%.15g\", $n) } 1' b.csv >c.csv && " COMPARE "c.csv b.h5");
    }
}

static void six_digits_agree_under_a_tolerance_to_match(void **state)
{
    (void)state;
    const char *const meshes[] = {"--x -7:300:997 --y -1:1:3 --z -1:1:3",
                                  "--r 0:7:13 --theta 0:pi:7 --phi 0:2pi:9 --origin 0.1,0,3"};
    for (size_t n = 0; n < sizeof meshes / sizeof *meshes; n++) {
        expect_status(0, RUN "%s --energy 0.3333333,1e7 -o a.csv -o a.h5", meshes[n]);
        expect_status(0, "awk -F, -v OFS=, 'NR > 1 { for (n = 1; n <= NF; n++) "
                         "$n = sprintf(\"%%.6g\", $n) } 1' a.csv >b.csv");
        expect_status(0, COMPARE "b.csv a.h5 --rtol 1e-5");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_form_of_a_result_agrees_with_every_other),
        scratch_test(a_changed_bin_is_named),
        scratch_test(the_floor_forgives_slivers_but_not_faint_bins),
        scratch_test(different_bins_are_refused),
        scratch_test(a_mesh_that_scored_everywhere_is_told_from_a_larger_one),
        scratch_test(deviations_are_noted_and_count_on_request),
        scratch_test(a_table_saved_again_still_agrees),
        scratch_test(bad_files_are_named_with_the_cause),
        scratch_test(bins_far_from_zero_are_told_apart_by_their_widths),
        scratch_test(six_digits_agree_under_a_tolerance_to_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
