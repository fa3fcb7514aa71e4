/* The analysis of docs/openmc.md, run as it stands there. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define EXAMPLE "sed '/^## How the file is read/q' $TT_ROOT/docs/openmc.md"
#define PYTHON_BLOCKS "awk '/^```/ { inside = /python/; next } inside'"
#define SOURCE_RATE 1e8

static double only_value(const char *path, const char *column)
{
    double value = NAN;
    assert_int_equal(read_csv_column(path, column, &value, 1), 1);
    return value;
}

static const char *run_the_commands(void)
{
    const bool can_plot = run_shell("command -v gnuplot")->status == 0;
    expect_status(0, EXAMPLE " | awk '/^    tracktally/ || more { print; more = /\\\\$/ }' >all");
    expect_status(0, "%s all >commands", can_plot ? "cat" : "grep -v 'tracktally plot'");
    expect_status(0, "sh -e commands 2>log || ! cat log >&2");
    expect_status(0, "sed -n 's/^  to see them *//p' log | tail -1 | sh && test -s worst.csv");
    assert_true(!can_plot || (file_exists("map.png") && file_exists("pulse.png")));
    return expect_status(0, "cat log")->out;
}

static void the_commands_give_the_dose_of_openmcs_own_tallies(void **state)
{
    (void)state;
    /* The statepoint's two tallies, with these tables. */
    const double expected = 1653.3263968893207 + 40.790408797454944;
    write_text_file("dose.csv", "particle,energy,dose\nneutron,1e-3,3\nneutron,1e4,8\n"
                                "neutron,2e7,500\nphoton,1e4,0.07\nphoton,2e7,30\n");
    expect_status(0, "cp $TT_ROOT/tests/openmc/coupled/* .");
    expect_text(run_the_commands(), "Scored 30 histories in 10 batches");

    const double volume = only_value("total.csv", "volume");
    assert_true(fabs(only_value("total.csv", "dose") * volume / SOURCE_RATE / expected - 1) <
                1e-12);
    assert_true(only_value("total.csv", "dose_sd") > 0);
    assert_true(only_value("total.csv", "dose_top_share") > 1.0 / 30);

    double in_time[32];
    const size_t bins = read_csv_column("pulse.csv", "dose", in_time, 32);
    double sum = 0;
    for (size_t n = 0; n < bins; n++) {
        sum += in_time[n];
    }
    assert_true(in_time[0] > 0 && in_time[0] < sum && fabs(sum * volume / expected - 1) < 1e-12);
}

/* ICRP 116 gives 495 pSv cm2 for a neutron of 14 MeV, and 4.49 for a photon of 1 MeV. */
static void openmcs_python_writes_the_dose_coefficients(void **state)
{
    (void)state;
    if (getenv("TT_OPENMC_PYTHON") == NULL) {
        skip();
    }
    expect_status(0, EXAMPLE " | " PYTHON_BLOCKS " | sed -n '/^import openmc.data/,$p' | "
                             "\"$TT_OPENMC_PYTHON\" -");
    write_text_file("t.csv", "x,y,z,u,v,w,length,energy,particle\n0,0,0,1,0,0,0.5,14e6,neutron\n"
                             "0,0,0,1,0,0,0.5,1e6,photon\n");
    expect_status(0,
                  "tracktally tally t.csv --cube 1,1 --particle all --response dose.csv -o f.csv");
    assert_true(fabs(only_value("f.csv", "dose") - (495 + 4.49) / 4) < 1e-10);
}

static void openmc_runs_the_model(void **state)
{
    (void)state;
    if (getenv("TT_OPENMC_PYTHON") == NULL || getenv("OPENMC_CROSS_SECTIONS") == NULL) {
        skip();
    }
    expect_status(0, EXAMPLE " | " PYTHON_BLOCKS " | sed 's/particles=[0-9_]*/particles=20/' | "
                             "PATH=$TT_OPENMC/bin:$PATH \"$TT_OPENMC_PYTHON\" -");
    expect_text(run_the_commands(), "Scored 200 histories in 10 batches");
    assert_true(only_value("total.csv", "dose_sd") < 0.2 * only_value("total.csv", "dose"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_commands_give_the_dose_of_openmcs_own_tallies),
        scratch_test(openmcs_python_writes_the_dose_coefficients),
        scratch_test(openmc_runs_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
