/* --time and --materials, from track files and walks to every kind of result. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SLABS "tracktally tally t.csv --x 0:8:2 --y -1:1:1 --z -1:1:1 "
#define WALK "--histories 200 --problem \"$TT_ROOT/examples/shield.json\" --speed 1e9 "
#define BINS "--cube 3,9 --time 0:3e-8:3 --materials 1,0 --energy 1e-3,1e5,2e7 --exact "

static void write_tracks(void)
{
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,material,time (ns),time_end (ns)\n"
                             "1,0,0,0,1,0,0,8,7,0,4\n2,0,0,0,1,0,0,2,-1,1,1\n"
                             "2,2,0,0,1,0,0,4,5,1,2\n");
}

static void expect_column(const char *name, const double *wanted, size_t count)
{
    double got[16];
    assert_int_equal(read_csv_column("a.csv", name, got, 16), count);
    for (size_t n = 0; n < count; n++) {
        assert_true(fabs(got[n] - wanted[n]) <= 1e-14 * fabs(wanted[n]));
    }
}

static void rows_name_their_time_and_material(void **state)
{
    (void)state;
    write_tracks();
    expect_text(expect_status(0, SLABS "--time 0,1e-9,3e-9 --materials 7,-1 -o a.csv")->err,
                "7 cm: 4 inside the mesh, 0 outside it, 0 outside the energy range, "
                "2 in other materials, 1 outside the time bins\n");
    expect_column("time_bin", (double[]){0, 0, 0, 0, 1, 1, 1, 1}, 8);
    expect_column("time_high", (double[]){1e-9, 1e-9, 1e-9, 1e-9, 3e-9, 3e-9, 3e-9, 3e-9}, 8);
    expect_column("material_bin", (double[]){0, 0, 1, 1, 0, 0, 1, 1}, 8);
    expect_column("material", (double[]){7, 7, -1, -1, 7, 7, -1, -1}, 8);
    expect_column("group", (double[8]){0}, 8);
    expect_column("track_length", (double[]){1, 0, 0, 0, 1, 1, 1, 0}, 8);
    expect_status(0, SLABS "--time 0:4e-9:2 -o t2.csv --and --cube 1,1 -o b.csv");
    expect_status(0, SLABS "--time 0,2e-9,4e-9 -o a.csv && cmp a.csv t2.csv");
    expect_status(1, "grep -e time -e material b.csv");
}

static void mistakes_are_refused_with_their_cause(void **state)
{
    (void)state;
    write_tracks();
    write_text_file("r.csv", "energy,Time_Low\n1,2\n1e7,30\n");
    static const char *const cases[][2] = {
        {SLABS "--time 1", "two or more"},
        {SLABS "--time 0,2,1", "time edge 3"},
        {SLABS "--time 1:0:2", "time edge 2"},
        {SLABS "--time 0:1:1.5", "LO:HI:N"},
        {SLABS "--time 0:1:1e6", "100000 bins"},
        {SLABS "--time 0:1:10001 -o a.pvd", "limit is 10000"},
        {SLABS "--materials water", "numbers"},
        {SLABS "--materials 1,", "numbers"},
        {SLABS "--materials 1,2,1", "twice"},
        {"tracktally run --histories 9 --cube 1,1 --time 0,1", "--speed"},
        {"tracktally run --histories 9 --cube 1,1 --time 0,1 --speed 0", "speed is 0"},
        {"tracktally run --histories 9 --cube 1,1 --time 0,1 --speed 1 --response r.csv", "rename"},
        {"tracktally walk --histories 9 -o u.h5 && tracktally tally u.h5 --cube 1,1 --time 0,1",
         "time"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(2, "%s -o a.csv", cases[n][0])->err, cases[n][1]);
        assert_false(file_exists("a.csv"));
    }
    expect_status(0, "tracktally run --histories 9 --cube 1,1 --response r.csv -o a.csv -o a.h5 && "
                     "tracktally compare a.csv a.h5 | grep '^Time_Low: 0 of 1'");
}

static void a_likely_wrong_unit_gets_a_warning(void **state)
{
    (void)state;
    write_tracks();
    assert_null(strstr(expect_status(0, SLABS "--time 0,1e-9,1 -o a.csv")->err, "warning"));
    expect_text(expect_status(0, SLABS "--time 0,1,2 -o a.csv")->err,
                "first time bin; are both in seconds?\n  bins    0 to 2 s\n  tracks  0 to 4e-09 s");
    expect_text(expect_status(0, SLABS "--time 0,1e-18 -o a.csv")->err, "under 0.1%");
    const char *said = expect_status(0, SLABS "--materials 3 -o a.csv")->err;
    expect_text(said, "no segment lies in any of --materials");
    assert_null(strstr(said, "bounding"));
}

static void materials_that_scored_nothing_are_named(void **state)
{
    (void)state;
    write_tracks();
    static const char *const others[] = {"", "--time 0:4e-9:8", "--time 0:4e-9:8 --storage sparse"};
    for (size_t n = 0; n < sizeof others / sizeof *others; n++) {
        assert_null(strstr(expect_status(0, SLABS "--materials 5,-1,7 %s -o a.csv", others[n])->err,
                           "warning"));
        expect_text(expect_status(0, SLABS "--materials 70,5,9,7,4 %s -o a.csv", others[n])->err,
                    "nothing scored in these of --materials: 70, 9, 4\n");
    }
    expect_text(expect_status(0, SLABS "--materials $(seq -s , 14) -o a.csv")->err,
                ": 1, 2, 3, 4, 6, 8, 9, 10, 11, 12 and 2 more\n");
}

static void a_run_its_tracks_and_its_parts_give_the_same_bytes(void **state)
{
    (void)state;
    expect_status(0, "tracktally run " WALK BINS "--batches 4 -o a.csv -o a.h5");
    expect_status(0, "for t in t.csv t.h5; do tracktally walk " WALK "-o $t && tracktally tally "
                     "$t " BINS "--batches 4 -o b.csv && cmp a.csv b.csv || exit 1; done");
    expect_status(0, "for first in 0 100; do tracktally run --histories 100 --problem "
                     "\"$TT_ROOT/examples/shield.json\" --speed 1e9 " BINS "--batches 2 "
                     "--first-history $first -o $first.h5 || exit 1; done && "
                     "tracktally merge 100.h5 0.h5 -o b.csv -o b.h5 && cmp a.csv b.csv");
    expect_status(0, "tracktally compare a.csv b.h5 --deviations");
    expect_status(0, "(head -1 a.csv; tail -n +2 a.csv | sort | tr , ';') | sed '1s/,/;/g' >b.csv"
                     " && tracktally compare a.h5 b.csv --deviations");
}

/* The six cells fill the box, so each time bin of theirs adds up to that of one voxel. */
static void tetrahedra_and_diagnoses_have_time_bins_too(void **state)
{
    (void)state;
    expect_status(0, "tracktally run --histories 50 --speed 1 --diagnose --time 0,1,3 --mesh "
                     "\"$TT_ROOT/tests/meshes/text_41.msh\" -o b.csv -o b.h5 -o b.pvd "
                     "--and --time 0,1,3 --x 0,1 --y 0,2 --z 0,3 -o a.csv && test -s b_1.vtu && "
                     "tracktally merge b.h5 -o c.csv && cmp b.csv c.csv");
    double cells[12];
    double sums[2] = {0};
    assert_int_equal(read_csv_column("b.csv", "track_length", cells, 12), 12);
    for (int n = 0; n < 12; n++) {
        sums[n / 6] += cells[n];
    }
    assert_true(sums[0] > 0 && sums[1] > 0);
    expect_column("track_length", sums, 2);
    expect_text(script_of("b.h5 --line time"), "xlabel 'time (s)'");
    expect_text(script_of("b.csv --time-bin 1"), "time from 1 to 3 s (bin 1)");

    write_tracks();
    expect_status(0, SLABS "--time 0,1e-9,3e-9 --diagnose -o a.csv");
    expect_column("top_history", (double[]){1, -1, 2, 1}, 4);
    expect_column("top_share", (double[]){1, 0, 2.0 / 3, 0.5}, 4);
}

static void a_checkpoint_keeps_the_bins_and_what_they_left_out(void **state)
{
    (void)state;
    const char *run = "tracktally run " WALK "--checkpoint saved";
    expect_status(0, "%s " BINS "-o a.h5 2>&1 | grep 'outside the time bins' >first", run);
    expect_text(expect_status(0, "%s " BINS "-o b.h5 2>log && cat log", run)->out, "Resuming");
    expect_status(0, "cmp a.h5 b.h5 && grep -Fxf first log");
    expect_text(expect_status(2, "%s --cube 3,9 --energy 1e-3,1e5,2e7 --exact -o b.h5", run)->err,
                "different time bins");
}

static void other_bins_are_neither_merged_nor_compared(void **state)
{
    (void)state;
    write_tracks();
    expect_status(0, SLABS "--time 0,1e-9,3e-9 --materials 7,5 -o a.h5 -o a.csv");
    static const char *const others[][2] = {
        {"--time 0,2e-9,3e-9 --materials 7,5", "different time bins"},
        {"--time 0,1e-9,3e-9,4e-9 --materials 7,5", "different time bins"},
        {"--materials 7,5", "different time bins"},
        {"--time 0,1e-9,3e-9 --materials 5,7", "different material bins"},
        {"--time 0,1e-9,3e-9", "different material bins"}};
    for (size_t n = 0; n < sizeof others / sizeof *others; n++) {
        expect_status(0, SLABS "%s -o b.h5 -o b.csv", others[n][0]);
        static const char *const commands[] = {"merge a.h5 b.h5 -o c.h5", "compare a.h5 b.h5",
                                               "compare b.csv a.csv", "compare a.csv b.h5"};
        for (size_t m = 0; m < sizeof commands / sizeof *commands; m++) {
            expect_text(expect_status(2, "tracktally %s", commands[m])->err, others[n][1]);
        }
    }
    expect_status(0, "sed -i 's/^2,2,0,0,1,0,0,4/2,2,0,0,1,0,0,3/' t.csv && " SLABS
                     "--time 0,1e-9,3e-9 --materials 7,5 -o b.csv");
    expect_text(expect_status(1, "tracktally compare a.h5 b.csv")->out,
                "i=1 j=0 k=0 group=0 material_bin=1 time_bin=1: 1 and 0.5");
}

static void pictures_hold_sum_or_follow_time(void **state)
{
    (void)state;
    write_tracks();
    expect_status(0, SLABS "--time 0,1e-9,3e-9 -o a.h5 -o a.csv --and --x 0:8:2 --y -1:1:1 "
                           "--z -1:1:1 --materials 5,7 -o b.csv");
    expect_text(script_of("a.h5 --line time --at 1,0,0 --response track_length --per bin"),
                "$bars << END\n5e-10 1 0 2\n2e-09 3 2 4\nEND");
    const char *rates = script_of("a.csv --line time --at 1,0,0 --response track_length");
    expect_text(rates, "\n2e-09 1.5e+09 1e+09 2e+09\n");
    expect_text(rates, "xlabel 'time (s)'");
    expect_text(script_of("a.csv"), "time from 1e-09 to 3e-09 s (bin 1)");
    expect_text(script_of("a.h5 --time-bin 0"), "time from 0 to 1e-09 s (bin 0)");
    expect_text(script_of("a.h5 --line x --time-bin all --response track_length"),
                "$steps << END\n0 4\n4 4\n4 2\n8 2\nEND");
    expect_text(script_of("b.csv --material-bin 0"), "material 5");
    expect_text(expect_status(2, "tracktally plot a.h5 --time-bin 2 -o p.svg")->err,
                "time bins 0 to 1");
    expect_text(expect_status(2, "tracktally plot b.csv --line time -o p.svg")->err,
                "has no time bins");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rows_name_their_time_and_material),
        scratch_test(mistakes_are_refused_with_their_cause),
        scratch_test(a_likely_wrong_unit_gets_a_warning),
        scratch_test(materials_that_scored_nothing_are_named),
        scratch_test(a_run_its_tracks_and_its_parts_give_the_same_bytes),
        scratch_test(tetrahedra_and_diagnoses_have_time_bins_too),
        scratch_test(a_checkpoint_keeps_the_bins_and_what_they_left_out),
        scratch_test(other_bins_are_neither_merged_nor_compared),
        scratch_test(pictures_hold_sum_or_follow_time)};
    return cmocka_run_group_tests_name("time results", tests, NULL, NULL);
}
