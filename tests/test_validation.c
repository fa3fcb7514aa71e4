/* One short, seeded round of `make validate`, and proof that it can fail. */
#include "tests/support/command.h"
#include "tests/support/kernels.h"

#define VALIDATE                                                                                   \
    "TRACKTALLY_MACHINE=test OMP_WAIT_POLICY=passive \"$TT_BUILD/tracktally-validate\" --seconds " \
    "0 "

static int copy_inputs(void **state)
{
    return enter_scratch_folder(state) != 0 ||
           run_shell("cp -R \"$TT_ROOT/examples\" \"$TT_ROOT/validation\" . && chmod -R u+w .")
                   ->status != 0;
}

static void resolved_points_pass_and_the_rest_are_listed(void **state)
{
    (void)state;
    expect_status(0, VALIDATE "--histories 1e5");
    double values[256];
    const size_t checked = read_csv_column("results/test/validation.csv", "value", values, 256);
    const size_t unresolved =
        read_csv_column("results/test/validation_unresolved.csv", "reference", values, 256);
    assert_true(checked >= 90);
    assert_int_equal(checked + unresolved, 3 * 16 + 2 * 68);
    expect_status(1, "grep ',no,.*,\\(yes\\|no\\),' results/test/validation.csv");
}

static void wrong_physics_misses(void **state)
{
    (void)state;
    expect_status(0, "sed -i 's/\"scatter\": 0.05/\"scatter\": 0.08/' examples/kobayashi2.json");
    expect_text(expect_status(1, VALIDATE "--histories 3e4")->out,
                "MISS kobayashi2_scattering at 5 5 5");
    expect_status(0, "grep '^kobayashi2_scattering,5 5 5,[^n]*,no,' results/test/validation.csv");
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    expect_text(expect_status(2, VALIDATE "--histories few")->err, "--histories: 'few'");
    expect_text(expect_status(2, "cd examples && " VALIDATE)->err, "kobayashi1.json: cannot open");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolved_points_pass_and_the_rest_are_listed),
        cmocka_unit_test(wrong_physics_misses),
        cmocka_unit_test(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, copy_inputs, leave_scratch_folder);
}
