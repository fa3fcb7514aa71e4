/* tracktally audit, on real runs and on a statepoint worked out by hand. */
#include "io/tracks/datasets.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define NUMBERS(file, name, ...)                                                                   \
    put_dataset(file, name, H5T_NATIVE_DOUBLE, 1,                                                  \
                &(hsize_t){sizeof(double[]){__VA_ARGS__} / sizeof(double)},                        \
                (double[]){__VA_ARGS__})
#define WORDS(file, name, ...)                                                                     \
    put_words(file, name, sizeof(tt_word[]){__VA_ARGS__} / sizeof(tt_word),                        \
              (tt_word[]){__VA_ARGS__})

static void put_words(hid_t file, const char *name, hsize_t count, const void *words)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, sizeof(tt_word));
    put_dataset(file, name, type, 1, &count, words);
    H5Tclose(type);
}

static void put_filters(hid_t file)
{
    WORDS(file, "tallies/meshes/mesh 4/type", "regular");
    NUMBERS(file, "tallies/meshes/mesh 4/dimension", 3, 2);
    NUMBERS(file, "tallies/meshes/mesh 4/lower_left", -5, -1);
    NUMBERS(file, "tallies/meshes/mesh 4/width", 1, 1);
    WORDS(file, "tallies/filters/filter 1/type", "mesh");
    NUMBERS(file, "tallies/filters/filter 1/bins", 4);
    NUMBERS(file, "tallies/filters/filter 1/translation", 5, 0, 0);
    WORDS(file, "tallies/filters/filter 2/type", "energy");
    NUMBERS(file, "tallies/filters/filter 2/bins", 0, 1, 1e6);
    WORDS(file, "tallies/filters/filter 3/type", "particle");
    WORDS(file, "tallies/filters/filter 3/bins", "neutron", "photon");
}

/* Each batch has flights of 1.5 and 2.5 cm. They lie in the plane y = 0 and on the top energy
 * edge, so they score in j = 0 and group 1. Tally 7 is by particle, voxel and group. */
static void write_run(int track_batches, double strength, double fault)
{
    hid_t file = create_openmc_file("t.h5", "track");
    for (int batch = 1; batch <= track_batches; batch++) {
        put_flight(file, batch, 1, 1.5);
        put_flight(file, batch, 2, 2.5);
    }
    H5Fclose(file);
    file = create_openmc_file("s.h5", "statepoint");
    WORDS(file, "run_mode", "fixed source");
    NUMBERS(file, "n_particles", 2);
    NUMBERS(file, "current_batch", 2);
    put_filters(file);
    WORDS(file, "tallies/tally 7/estimator", "tracklength");
    WORDS(file, "tallies/tally 7/nuclides", "total");
    WORDS(file, "tallies/tally 7/score_bins", "heating", "flux");
    NUMBERS(file, "tallies/tally 7/filters", 3, 1, 2);
    NUMBERS(file, "tallies/tally 7/n_realizations", 2);
    double sums[2][6][2][2][2] = {0};
    sums[0][0][1][1][0] = 2 * strength;
    sums[0][1][1][1][0] = 1.5 * strength * (1 + fault);
    sums[0][2][1][1][0] = 0.5 * strength;
    put_dataset(file, "tallies/tally 7/results", H5T_NATIVE_DOUBLE, 3, (hsize_t[]){24, 2, 2}, sums);
    WORDS(file, "tallies/tally 8/estimator", "collision");
    WORDS(file, "tallies/tally 8/nuclides", "total");
    WORDS(file, "tallies/tally 8/score_bins", "flux");
    const hid_t tallies = H5Gopen2(file, "tallies", H5P_DEFAULT);
    put_attribute(tallies, "n_tallies", 1, (int32_t[]){2});
    put_attribute(tallies, "ids", 2, (int32_t[]){7, 8});
    H5Gclose(tallies);
    H5Fclose(file);
}

static void real_runs_agree(void **state)
{
    (void)state;
    static const char *const runs[] = {"eigenvalue",    "never_split",   "periodic",
                                       "periodic_cold", "periodic_late", "photons",
                                       "spherical",     "split",         "ww_shared_bank"};
    for (size_t run = 0; run < sizeof runs / sizeof *runs; run++) {
        const command_result *result = expect_status(
            0, "cd \"$TT_ROOT/tests/openmc/%s\" && tracktally audit tracks.h5 statepoint.h5",
            runs[run]);
        expect_text(result->out, "source strength 1\ntally 1");
        expect_text(result->out, ": agrees in all");
        assert_string_equal(result->err, "");
    }
}

static void filters_and_the_strength_are_followed(void **state)
{
    (void)state;
    write_run(3, 2.5e10, 0);
    const char *out = expect_status(0, "tracktally audit t.h5 s.h5")->out;
    expect_text(out, "4 histories in 2 active batches, source strength 2.5e+10 (inferred");
    expect_text(out, "tally 7, neutron: agrees in all 12 bins");
    expect_text(out, "tally 7, photon: agrees");
    expect_text(out, "tally 8: not checked: its estimator is \"collision\"");
    expect_status(1, "tracktally audit t.h5 s.h5 --strength 1");
}

static void one_wrong_bin_is_found(void **state)
{
    (void)state;
    write_run(2, 4, 1e-6);
    const char *out = expect_status(1, "tracktally audit t.h5 s.h5")->out;
    expect_text(out, "DISAGREES in 1 of 12 bins\n  worst bin i=1 j=0 k=0 group=1");
    expect_text(out, "to tracks: 1.000000375");
    expect_status(0, "tracktally audit t.h5 s.h5 --rtol 1e-5");
}

static void missing_histories_are_not_a_disagreement(void **state)
{
    (void)state;
    write_run(1, 1, 0);
    expect_text(expect_status(2, "tracktally audit t.h5 s.h5")->err,
                "hold 2 active histories and the statepoint 4");
    expect_text(expect_status(2, "tracktally audit s.h5 t.h5")->err, "not an OpenMC statepoint");
}

/* One batch of the two flights, which is how a file looks that was cut before its secondaries.
 * The statepoint has these sums in the three voxels that they cross. */
static void write_one_batch(double first, double second, double third)
{
    write_run(1, 1, 0);
    const hid_t file = H5Fopen("s.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    H5Ldelete(file, "current_batch", H5P_DEFAULT);
    H5Ldelete(file, "tallies/tally 7/n_realizations", H5P_DEFAULT);
    H5Ldelete(file, "tallies/tally 7/results", H5P_DEFAULT);
    NUMBERS(file, "current_batch", 1);
    NUMBERS(file, "tallies/tally 7/n_realizations", 1);
    double sums[2][6][2][2][2] = {0};
    sums[0][0][1][1][0] = first;
    sums[0][1][1][1][0] = second;
    sums[0][2][1][1][0] = third;
    put_dataset(file, "tallies/tally 7/results", H5T_NATIVE_DOUBLE, 3, (hsize_t[]){24, 2, 2}, sums);
    H5Fclose(file);
}

static void a_tally_proves_a_cut_that_leaves_no_sign(void **state)
{
    (void)state;
    static const char tally[] = "tracktally tally t.h5 --statepoint s.h5 --cube 1,9 -o o.csv";
    static const double strengths[] = {1, 1e-3, 2.5e10};
    for (size_t at = 0; at < sizeof strengths / sizeof *strengths; at++) {
        const double strength = strengths[at];
        write_one_batch(strength, 0.75 * strength, 0.25 * strength);
        assert_null(strstr(expect_status(0, "%s", tally)->err, "max_tracks"));
        write_one_batch(strength, 0.75 * strength * (1 + 1e-7), 0.25 * strength * (1 - 1e-7));
        assert_null(strstr(expect_status(0, "%s", tally)->err, "max_tracks"));
        write_one_batch(strength, 0.76 * strength, 0.25 * strength);
        expect_text(expect_status(2, "%s", tally)->err, "do not add up to tally 7");
        write_one_batch(1.1 * strength, 0.9 * strength, 0.5 * strength);
        expect_text(expect_status(2, "%s", tally)->err, "max_tracks");
    }
    expect_text(expect_status(1, "tracktally audit t.h5 s.h5")->out, "DISAGREES");
    write_run(2, 4, 0.01); /* only the second batch had secondaries */
    expect_text(expect_status(2, "%s", tally)->err, "max_tracks");
    write_one_batch(1, 0.5, 0.5); /* the length is all there, but in another voxel */
    assert_null(strstr(expect_status(0, "%s", tally)->err, "max_tracks"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_runs_agree),
        cmocka_unit_test(filters_and_the_strength_are_followed),
        cmocka_unit_test(one_wrong_bin_is_found),
        cmocka_unit_test(missing_histories_are_not_a_disagreement),
        cmocka_unit_test(a_tally_proves_a_cut_that_leaves_no_sign),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
