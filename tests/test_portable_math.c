/* The portable functions against the C library's long double ones. */
#include "core/portable_math.h"
#include "tests/support/kernels.h"
#include "tests/support/random.h"

enum { SAMPLES = 300000 };

static void expect_close(double argument, double value, long double exact)
{
    const double rounded = fabs((double)exact);
    const long double units = fabsl(value - exact) / (nextafter(rounded, INFINITY) - rounded);
    if (!(units <= 2)) {
        fail_msg("at %a, %a is off by %.2Lf units in the last place", argument, value, units);
    }
}

static void logarithm_is_accurate(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const uint64_t bits = random_bits(&stream) % (tt_bits_of(DBL_MAX) - 1) + 1;
        const double arguments[] = {tt_double_of(bits),
                                    tt_double_of(bits >> (11 + sample % 52) | 1),
                                    random_uniform(&stream, 0.25, 4),
                                    1 + ldexp(random_uniform(&stream, -0.5, 0.5), -(sample % 52))};
        for (int kind = 0; kind < 4; kind++) {
            expect_close(arguments[kind], tt_log(arguments[kind]), logl(arguments[kind]));
        }
    }
    expect_close(DBL_MAX, tt_log(DBL_MAX), logl(DBL_MAX));
}

static void exponential_is_accurate(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double wide = random_uniform(&stream, -746, 709.78);
        const double narrow = ldexp(random_uniform(&stream, -2, 2), -(sample % 60));
        expect_close(wide, tt_exp(wide), expl(wide));
        expect_close(narrow, tt_exp(narrow), expl(narrow));
    }
}

static void special_values_are_those_of_ieee(void **state)
{
    (void)state;
    assert_true(tt_log(1) == 0 && tt_exp(0) == 1);
    assert_true(tt_log(0) == -INFINITY && tt_log(INFINITY) == INFINITY);
    assert_true(isnan(tt_log(-1)) && isnan(tt_log(NAN)) && isnan(tt_exp(NAN)));
    assert_true(tt_exp(709.79) == INFINITY && tt_exp(1e300) == INFINITY);
    assert_true(tt_exp(-745.2) == 0 && tt_exp(-INFINITY) == 0 && tt_exp(-745) == DBL_TRUE_MIN);
}

static void sine_and_cosine_are_accurate(void **state)
{
    (void)state;
    random_stream stream = {3};
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double turns = sample < 33 ? (sample - 16) / 8.0 : random_uniform(&stream, -2, 2);
        double sine = 0;
        double cosine = 0;
        tt_sincos_turns(turns, &sine, &cosine);
        assert_true(fabsl(sine - sinl(2 * M_PIl * turns)) <= 3e-16L);
        assert_true(fabsl(cosine - cosl(2 * M_PIl * turns)) <= 3e-16L);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logarithm_is_accurate),
        cmocka_unit_test(exponential_is_accurate),
        cmocka_unit_test(special_values_are_those_of_ieee),
        cmocka_unit_test(sine_and_cosine_are_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
