/* What the command writes: CSV in detail, and what holds for every format. */
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TALLY "tracktally tally tracks.csv --x 0,1,3 --y 0:2:1 --z 0:2:1 "
#define RUN "tracktally run --histories 300 "

static void write_two_histories(void)
{
    write_text_file("tracks.csv", "history,x,y,z,u,v,w,length,energy\n"
                                  "1,0,1,1,1,0,0,0.75,5\n"
                                  "2,0,1,1,1,0,0,0.25,5\n");
}

static void csv_has_these_very_bytes(void **state)
{
    (void)state;
    write_two_histories();
    write_text_file("dose.csv", "energy_low,energy_high,dose\n0,10,4\n");
    assert_string_equal(
        expect_status(0, TALLY "--energy 1,10 --response dose.csv -o A.CSV && cat A.CSV")->out,
        "i,j,k,group,x,y,z,volume,track_length,track_length_sd,flux,flux_sd,rel_err,dose,dose_sd,"
        "dx,dy,dz,energy_low,energy_high\n"
        "0,0,0,0,0.5,1,1,4,0.5,0.25,0.125,0.0625,0.5,0.5,0.25,1,2,2,1,10\n"
        "1,0,0,0,2,1,1,8,0,0,0,0,0,0,0,2,2,2,1,10\n");
}

static void one_batch_leaves_the_errors_empty(void **state)
{
    (void)state;
    write_two_histories();
    assert_string_equal(expect_status(0, TALLY "--batches 1 --nonzero -o a.csv; sed 1d a.csv")->out,
                        "0,0,0,0,0.5,1,1,4,0.5,,0.125,,,1,2,2\n");
}

static void nonzero_lists_the_rows_that_scored(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 41,0.5 --exact -o dense.csv");
    expect_status(0, RUN "--cube 41,0.5 --exact --nonzero -o scored.csv");
    expect_status(0, "test $(wc -l <dense.csv) = 68922 && test $(wc -l <scored.csv) -gt 4096");
    expect_status(0, "awk -F, '$9 != 0' dense.csv | cmp - scored.csv");
}

static void response_names_stay_text(void **state)
{
    (void)state;
    write_two_histories();
    write_text_file("r.csv", "energy_low,energy_high,\"(n,g) \"\"x\"\"\",=1+1,Sv/h\n0,10,1,2,3\n");
    expect_text(expect_status(0, TALLY "--response r.csv -o a.csv -o a.h5; cat a.csv")->out,
                ",\"(n,g) \"\"x\"\"\",\"(n,g) \"\"x\"\"_sd\",'=1+1,'=1+1_sd,Sv/h,Sv/h_sd,");
    const char *report = expect_status(0, "tracktally compare a.csv a.h5")->out;
    expect_text(report, "\n(n,g) \"x\": 0 of 1");
    expect_text(report, "\n=1+1: 0 of 1");
}

static void names_of_other_columns_are_refused(void **state)
{
    (void)state;
    write_two_histories();
    const char *const names[] = {"a,Flux", "a,volume", "a,dx", "a,a_sd", "a,flux_rel_err"};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        expect_status(0, "printf 'energy_low,energy_high,%s\\n0,10,1,2\\n' >r.csv", names[n]);
        expect_text(expect_status(2, TALLY "--response r.csv -o a.csv")->err, names[n] + 2);
    }
    assert_false(file_exists("a.csv"));
}

static void formats_that_do_not_suit_are_refused_before_the_run(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"--cube 3,1 -o a.txt", "use .csv, .h5 or .vtr"},
        {"--cube 3,1 -o a.vts", "ends in .vtr"},
        {"--r 0:1:2 --z 0:1:2 -o a.vtr", "ends in .vts"},
        {"--r 0:1:1000000 --theta 0:pi:1 -o a.vtu", "1152000000 facets"},
        {"--cube 4096,0.02 -o a.csv", "--nonzero"},
        {"--cube 4096,0.02 --nonzero -o a.vtr", "or .h5"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(2, "tracktally run --histories 1e12 %s", cases[n][0])->err,
                    cases[n][1]);
    }
}

static void exact_files_do_not_depend_on_how_they_were_made(void **state)
{
    (void)state;
    const char *const ways[] = {"--kernel sequential --storage dense",
                                "--kernel openmp --storage sparse"};
    const char *const meshes[] = {"--cube 9,1", "--cube 70,4"}; /* nearly empty, so in bricks */
    for (int mesh = 0; mesh < 2; mesh++) {
        for (int n = 0; n < 2; n++) {
            expect_status(0, RUN "%s --exact --nonzero %s -o %d.csv -o %d.h5 -o %d.vtr",
                          meshes[mesh], ways[n], n, n, n);
        }
        expect_status(0, "cmp 0.csv 1.csv && cmp 0.h5 1.h5 && cmp 0.vtr 1.vtr");
    }
}

static void a_full_disk_replaces_none_of_the_outputs(void **state)
{
    (void)state;
    const char *const large[] = {"b.csv", "b.h5", "b.vtr", "b.vtu"};
    expect_status(0, "for name in a.csv b.csv b.h5 b.vtr b.vtu; do echo old >$name; done");
    for (size_t n = 0; n < sizeof large / sizeof *large; n++) {
        expect_text(expect_status(3, "ulimit -f 40; " RUN "--cube 21,1 -o %s", large[n])->err,
                    "cannot write");
    }
    /* Room for the few rows of the first output, but not for the second. */
    expect_text(
        expect_status(3, "ulimit -f 40; " RUN "--cube 21,100 --nonzero -o a.csv -o b.vtr")->err,
        "b.vtr: cannot write");
    assert_string_equal(expect_status(0, "cat $(ls -A) | xargs")->out, "old old old old old\n");
}

static void a_vts_file_of_wide_angles_gets_a_warning(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"--r 0:1:2 --z 0:1:2 -o a.vts",
         "phi bin of 360 degrees looks flat in ParaView; write a.vtu,"},
        {"--r 0:1:2 --theta 0:pi:1 --phi 0:2pi:24 -o a.vts", "theta bin of 180 degrees looks flat"},
        {"--r 0:1:2 --phi 0,0.1,0.2,2 --z 0:1:2 -o a.VTS", "phi bin of 103 degrees looks angular"},
        {"--r 0:1:2 --z 0:1:2 -o a.pvd", "write a.vtu.pvd,"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(0, RUN "%s -o a.h5", cases[n][0])->err, cases[n][1]);
    }
    expect_text(expect_status(0, "tracktally merge a.h5 -o b.vts")->err, "write b.vtu,");
    const char *const sound[] = {"--r 0:1:2 --z 0:1:2 -o a.vtu -o b.vtu.pvd -o a.csv",
                                 "--r 0:1:2 --phi 0:2pi:6 --z 0:100:1 -o a.vts -o a.pvd",
                                 "--cube 1,100 -o a.pvd"};
    for (size_t n = 0; n < sizeof sound / sizeof *sound; n++) {
        expect_status(0, RUN "%s 2>log && ! grep warning log", sound[n]);
    }
    expect_status(0, "grep -q b_10.vtu b.vtu.pvd && grep -aq UnstructuredGrid b_10.vtu");
}

static void every_command_names_a_compressed_input(void **state)
{
    (void)state;
    static const char *const formats[][2] = {{"\xfd\x37zXZ", "compressed with xz; unpack it"},
                                             {"BZh9", "compressed with bzip2; unpack it"}};
    static const char *const lines[] = {"merge f -o r.csv",
                                        "compare f f",
                                        "plot f -o r.svg",
                                        "audit f f",
                                        "tally f --cube 1,1 -o r.csv",
                                        "walk --histories 1 --problem f -o t.csv",
                                        "run --histories 1 --cube 1,1 --response f -o r.csv",
                                        "run --histories 1 --cube 1,1 --checkpoint f -o r.csv"};
    for (size_t format = 0; format < sizeof formats / sizeof *formats; format++) {
        write_text_file("f", formats[format][0]);
        for (size_t n = 0; n < sizeof lines / sizeof *lines; n++) {
            expect_text(expect_status(2, "tracktally %s", lines[n])->err, formats[format][1]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(csv_has_these_very_bytes),
        scratch_test(one_batch_leaves_the_errors_empty),
        scratch_test(nonzero_lists_the_rows_that_scored),
        scratch_test(response_names_stay_text),
        scratch_test(names_of_other_columns_are_refused),
        scratch_test(formats_that_do_not_suit_are_refused_before_the_run),
        scratch_test(exact_files_do_not_depend_on_how_they_were_made),
        scratch_test(a_full_disk_replaces_none_of_the_outputs),
        scratch_test(a_vts_file_of_wide_angles_gets_a_warning),
        scratch_test(every_command_names_a_compressed_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
