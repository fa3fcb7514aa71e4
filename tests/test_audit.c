/* tracktally audit, on real runs and on a statepoint worked out by hand. */
#include "io/tracks/datasets.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"

#include <math.h>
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
    static const char *const runs[] = {
        "eigenvalue", "never_split", "periodic", "periodic_cold", "periodic_late",
        "photons",    "spherical",   "split",    "tetrahedra",    "ww_shared_bank"};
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
    expect_text(out, "\n2 agreeing, 0 differing, 1 skipped\n");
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

static void overwrite(hid_t file, const char *name, const double *numbers)
{
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers) >= 0);
    H5Dclose(dataset);
}

static void the_nudge_on_tetrahedra_hides_no_fault(void **state)
{
    (void)state;
    expect_status(0, "cp \"$TT_ROOT\"/tests/openmc/tetrahedra/* .");
    const hid_t file = H5Fopen("statepoint.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    int64_t count;
    double *sums = tt_dataset_numbers(file, "tallies/tally 1/results", &count);
    int64_t cell = 1;
    while (sums[2 * cell] == 0) {
        cell++;
    }
    sums[2 * cell] *= 1 + 1e-6;
    for (int64_t n = 0; n < count; n++) {
        sums[n] *= 3e9; /* a source strength, to be inferred */
    }
    overwrite(file, "tallies/tally 1/results", sums);
    H5Fclose(file);
    free(sums);
    expect_text(expect_status(1, "tracktally audit tracks.h5 statepoint.h5")->out,
                "DISAGREES in 1 of");
}

static void overlapping_tetrahedra_are_not_a_disagreement(void **state)
{
    (void)state;
    expect_status(0, "cp \"$TT_ROOT\"/tests/openmc/tetrahedra/* .");
    const hid_t file = H5Fopen("statepoint.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    const char *const name = "tallies/meshes/mesh 1/connectivity";
    int64_t count;
    double *nodes = tt_dataset_numbers(file, name, &count);
    assert_true(count >= 16);
    memcpy(nodes + 8, nodes, 8 * sizeof *nodes);
    overwrite(file, name, nodes);
    H5Fclose(file);
    free(nodes);
    expect_text(expect_status(2, "tracktally audit tracks.h5 statepoint.h5")->out,
                "not checked: cells 0 and 1 of its mesh overlap");
}

static void missing_histories_are_not_a_disagreement(void **state)
{
    (void)state;
    write_run(1, 1, 0);
    expect_text(expect_status(2, "tracktally audit t.h5 s.h5")->err,
                "hold 2 active histories and the statepoint 4");
    expect_text(expect_status(2, "tracktally audit s.h5 t.h5")->err, "not an OpenMC statepoint");
}

/* Tally 7 gets these filters in place of its own, with filter 1 as its mesh, and these means. */
static hid_t refilter(const double filters[2], hsize_t rows, const double *means)
{
    write_run(2, 1, 0);
    const hid_t file = H5Fopen("s.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    H5Ldelete(file, "tallies/tally 7/filters", H5P_DEFAULT);
    H5Ldelete(file, "tallies/tally 7/results", H5P_DEFAULT);
    NUMBERS(file, "tallies/tally 7/filters", filters[0], filters[1]);
    double sums[24][2][2] = {0};
    for (hsize_t row = 0; row < rows; row++) {
        sums[row][1][0] = 2 * means[row];
    }
    put_dataset(file, "tallies/tally 7/results", H5T_NATIVE_DOUBLE, 3, (hsize_t[]){rows, 2, 2},
                sums);
    return file;
}

static const char *audit(hid_t file, int status)
{
    H5Fclose(file);
    return expect_status(status, "tracktally audit t.h5 s.h5 --strength 1")->out;
}

static hid_t with_function(int32_t interpolation, double first_value, double factor)
{
    const hid_t file =
        refilter((double[]){1, 5}, 6, (double[6]){factor, 0.75 * factor, 0.25 * factor});
    WORDS(file, "tallies/filters/filter 5/type", "energyfunction");
    NUMBERS(file, "tallies/filters/filter 5/energy", 1, 2.5e5, 4e6, 2e7);
    NUMBERS(file, "tallies/filters/filter 5/y", first_value, 2, 18, 1);
    const hid_t values = H5Dopen2(file, "tallies/filters/filter 5/y", H5P_DEFAULT);
    put_attribute(values, "interpolation", 1, &interpolation);
    H5Dclose(values);
    return file;
}

/* 1 MeV is a fifth of the way from 0.25 to 4 MeV, and half of it in the logarithm. */
static void an_energy_function_follows_its_interpolation(void **state)
{
    (void)state;
    const double factors[] = {2, 5.2, 10, 2 * pow(9, 0.2), 6};
    for (int32_t rule = 1; rule <= 5; rule++) {
        expect_text(audit(with_function(rule, 1, factors[rule - 1]), 0),
                    "tally 7: agrees in all 6");
    }
    expect_text(audit(with_function(2, 1, 6), 1), "0 agreeing, 1 differing, 1 skipped");
    expect_text(audit(with_function(6, 1, 6), 2), "has the unknown interpolation 6");
    expect_text(audit(with_function(5, 0, 6), 2), "logarithm of 0");
}

/* The values are energy^3, in MeV, but for a wild one that the nearest points leave out. */
static hid_t with_polynomial(int32_t interpolation, const double mev[5], int wild, double factor)
{
    const hid_t file = with_function(interpolation, 1, factor);
    double energies[5];
    double values[5];
    for (int n = 0; n < 5; n++) {
        energies[n] = 1e6 * mev[n];
        values[n] = n == wild ? 1e9 : pow(mev[n], 3);
    }
    H5Ldelete(file, "tallies/filters/filter 5/energy", H5P_DEFAULT);
    H5Ldelete(file, "tallies/filters/filter 5/y", H5P_DEFAULT);
    put_dataset(file, "tallies/filters/filter 5/energy", H5T_NATIVE_DOUBLE, 1, &(hsize_t){5},
                energies);
    put_dataset(file, "tallies/filters/filter 5/y", H5T_NATIVE_DOUBLE, 1, &(hsize_t){5}, values);
    const hid_t dataset = H5Dopen2(file, "tallies/filters/filter 5/y", H5P_DEFAULT);
    put_attribute(dataset, "interpolation", 1, &interpolation);
    H5Dclose(dataset);
    return file;
}

/* A parabola through a, b and c misses x^3 by (x - a)(x - b)(x - c). */
static void polynomials_take_the_nearest_points(void **state)
{
    (void)state;
    enum { QUADRATIC = 7, CUBIC = 8 };
    static const double early[] = {0.5, 2, 3, 4, 5};
    static const double middle[] = {0.1, 0.25, 0.5, 2, 3};
    static const double late[] = {0.1, 0.2, 0.25, 0.5, 2};
    audit(with_polynomial(CUBIC, early, 4, 1), 0);
    audit(with_polynomial(CUBIC, middle, 0, 1), 0);
    audit(with_polynomial(CUBIC, late, 0, 1), 0);
    audit(with_polynomial(QUADRATIC, (double[]){0.1, 0.75, 2, 3, 4}, 0, 0.5), 0);
    audit(with_polynomial(QUADRATIC, late, 1, 1.375), 0);
    audit(with_polynomial(QUADRATIC, late, 1, 1), 1);
}

/* The flights go 1 cm in a nanosecond. The rows are by time, voxel and material. */
static hid_t with_times(double last_edge)
{
    const hid_t file = refilter((double[]){6, 1}, 24,
                                (double[24]){[1] = 0.5, [13] = 0.5, [15] = 0.75, [17] = 0.125});
    H5Ldelete(file, "tallies/tally 7/filters", H5P_DEFAULT);
    NUMBERS(file, "tallies/tally 7/filters", 6, 1, 5);
    WORDS(file, "tallies/filters/filter 5/type", "material");
    NUMBERS(file, "tallies/filters/filter 5/bins", 9, 1);
    WORDS(file, "tallies/filters/filter 6/type", "time");
    NUMBERS(file, "tallies/filters/filter 6/bins", 0, 0.5e-9, last_edge);
    return file;
}

static void flights_are_shared_among_time_bins(void **state)
{
    (void)state;
    expect_text(audit(with_times(2.25e-9), 0), "tally 7: agrees in all 24 bins");
    expect_text(audit(with_times(1), 1), "i=2 j=0 k=0 group=0 material=1 time_bin=1: OpenMC 0.125");
    expect_text(audit(with_times(INFINITY), 1), "DISAGREES in 1 of 24 bins");
    expect_text(audit(with_times(1e-10), 2), "tally 7: not checked: ");
}

static hid_t with_materials(double first, double second)
{
    const hid_t file = refilter((double[]){1, 5}, 12, (double[12]){0, 1, 0, 0.75, 0, 0.25});
    WORDS(file, "tallies/filters/filter 5/type", "material");
    NUMBERS(file, "tallies/filters/filter 5/bins", first, second);
    return file;
}

static void each_material_has_its_bins(void **state)
{
    (void)state;
    const char *out = audit(with_materials(9, 1), 0);
    expect_text(out, "tally 7: agrees in all 12 bins");
    expect_text(audit(with_materials(9, 4), 1), "group=0 material=4: OpenMC 1, tracks 0");
    expect_text(audit(with_materials(1, 1), 2), "lists material 1 twice");
}

/* The mesh sees the flights start at -3.5, -0.5 and head along y, in the top group. */
static hid_t with_rotation(double scale)
{
    const hid_t file = refilter((double[]){2, 1}, 12, (double[12]){[7] = 0.5, [10] = 1});
    H5Ldelete(file, "tallies/filters/filter 1/translation", H5P_DEFAULT);
    NUMBERS(file, "tallies/filters/filter 1/translation", 0.5, 0, 3.5);
    NUMBERS(file, "tallies/filters/filter 1/rotation", 0, 0, scale, 1, 0, 0, 0, 1, 0);
    return file;
}

static void a_rotated_mesh_is_followed(void **state)
{
    (void)state;
    expect_text(audit(with_rotation(1), 0), "tally 7: agrees in all 12 bins");
    expect_text(audit(with_rotation(1.001), 2), "is not a rotation");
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
    write_one_batch(1, 0.75, -0.5); /* a particle was born after its time cutoff */
    assert_null(strstr(expect_status(0, "%s", tally)->err, "max_tracks"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_runs_agree),
        cmocka_unit_test(filters_and_the_strength_are_followed),
        cmocka_unit_test(one_wrong_bin_is_found),
        cmocka_unit_test(the_nudge_on_tetrahedra_hides_no_fault),
        cmocka_unit_test(overlapping_tetrahedra_are_not_a_disagreement),
        cmocka_unit_test(missing_histories_are_not_a_disagreement),
        cmocka_unit_test(an_energy_function_follows_its_interpolation),
        cmocka_unit_test(polynomials_take_the_nearest_points),
        cmocka_unit_test(flights_are_shared_among_time_bins),
        cmocka_unit_test(each_material_has_its_bins),
        cmocka_unit_test(a_rotated_mesh_is_followed),
        cmocka_unit_test(a_tally_proves_a_cut_that_leaves_no_sign),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
