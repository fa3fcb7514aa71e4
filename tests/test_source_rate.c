/* --source-rate in each output, and through merge, compare and checkpoints. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define RUN "tracktally run --cube 2,3 --exact --response r.csv "
#define HALF RUN "--histories 100 --batches 5 "
#define WHOLE RUN "--histories 200 --batches 10 "

static int enter_with_response(void **state)
{
    const int status = enter_scratch_folder(state);
    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    return status;
}

static void expect_factor(const char *column, double factor)
{
    double plain[8];
    double scaled[8];
    assert_int_equal(read_csv_column("plain.csv", column, plain, 8), 8);
    assert_int_equal(read_csv_column("scaled.csv", column, scaled, 8), 8);
    for (int n = 0; n < 8; n++) {
        assert_true(plain[n] > 0 && fabs(scaled[n] / plain[n] / factor - 1) < 1e-15);
    }
}

static void means_and_deviations_are_multiplied(void **state)
{
    (void)state;
    const char *said = expect_status(0, WHOLE "-o plain.csv --and --cube 2,3 --response r.csv "
                                              "--source-rate 3e7 -o scaled.csv -o scaled.h5")
                           ->err;
    expect_text(said, "source rate         3e+07 a second");
    static const char *const columns[] = {"track_length", "track_length_sd", "flux", "flux_sd",
                                          "dose",         "dose_sd"};
    for (size_t n = 0; n < sizeof columns / sizeof *columns; n++) {
        expect_factor(columns[n], 3e7);
    }
    expect_factor("rel_err", 1);
    expect_factor("volume", 1);
    expect_status(0, "tracktally compare scaled.h5 scaled.csv --deviations");
    expect_text(expect_status(2, "tracktally compare scaled.h5 plain.csv")->err,
                "source rates, 3e+07 a second and none");
    expect_text(
        expect_status(2, "sed '4s/3e+07$/4/' scaled.csv >b.csv; tracktally compare b.csv scaled.h5")
            ->err,
        "line 4: source_rate must be");
    static const char *const bad[] = {"0", "-1", "nan", "inf", "1e101", "fast"};
    for (size_t n = 0; n < sizeof bad / sizeof *bad; n++) {
        expect_text(expect_status(2, WHOLE "--source-rate %s -o b.csv", bad[n])->err,
                    "--source-rate");
    }
}

static void a_merge_keeps_the_rate_or_replaces_it(void **state)
{
    (void)state;
    expect_status(0, WHOLE "--source-rate 5 -o whole.csv && " HALF "--source-rate 5 -o a.h5");
    expect_status(0, HALF "--first-history 100 -o b.h5");
    expect_text(expect_status(2, "tracktally merge a.h5 b.h5 -o sum.csv")->err,
                "5 a second and none");
    expect_status(0, "tracktally merge b.h5 --source-rate 5 -o b.h5");
    expect_status(0, "tracktally merge a.h5 b.h5 -o sum.h5 && tracktally merge sum.h5 -o sum.csv");
    expect_status(0, "cmp sum.csv whole.csv");
}

static void a_resumed_run_is_multiplied_once_by_its_own_rate(void **state)
{
    (void)state;
    expect_status(0, WHOLE "--source-rate 5 -o whole.h5");
    expect_status(0, "mkdir s_3.vtr && ! " WHOLE "--source-rate 7 --checkpoint saved -o s.pvd");
    expect_text(expect_status(0, WHOLE "--source-rate 5 --checkpoint saved -o parts.h5")->err,
                "after batch 2");
    expect_status(0, "cmp whole.h5 parts.h5");
}

static void a_response_with_the_rates_name_is_refused_before_the_work(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy,Source_Rate\n1,2\n1e7,30\n");
    expect_text(expect_status(2, WHOLE "--source-rate 5 --checkpoint c.h5 -o a.csv")->err,
                "'Source_Rate' has the name of another column");
    assert_false(file_exists("c.h5"));
    expect_status(0, WHOLE "-o a.csv");
}

static void a_plot_says_per_second(void **state)
{
    (void)state;
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
    expect_status(0, WHOLE "--source-rate 5 -o a.h5 -o a.csv");
    expect_status(0, "for result in a.h5 a.csv; do tracktally plot $result -o a.svg && grep -q "
                     "'per second' a.svg || exit 1; done");
}

#define WITH_RESPONSE(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, enter_with_response, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RESPONSE(means_and_deviations_are_multiplied),
        WITH_RESPONSE(a_merge_keeps_the_rate_or_replaces_it),
        WITH_RESPONSE(a_resumed_run_is_multiplied_once_by_its_own_rate),
        WITH_RESPONSE(a_response_with_the_rates_name_is_refused_before_the_work),
        WITH_RESPONSE(a_plot_says_per_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
