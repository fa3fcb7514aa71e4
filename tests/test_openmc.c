/* OpenMC's track files. */
#include "io/tracks/particles.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Ids `first` to `last` of each batch. A flight's length is 100 times its batch, plus its id. */
static void write_run(const char *path, int batches, int first, int last)
{
    const hid_t file = create_openmc_file(path, "track");
    for (int batch = 1; batch <= batches; batch++) {
        for (int id = first; id <= last; id++) {
            put_flight(file, batch, id, 100 * batch + id);
        }
    }
    H5Fclose(file);
}

static void write_history(int32_t particles, const int32_t *offsets, const int32_t *kinds,
                          int32_t count, const tt_state *states)
{
    const hid_t file = create_openmc_file("t.h5", "track");
    put_history(file, &(openmc_history){1, 1, particles, count, offsets, kinds, states});
    H5Fclose(file);
}

static void the_files_of_an_mpi_run_make_up_its_batches(void **state)
{
    (void)state;
    write_run("p0.h5", 12, 1, 4);
    write_run("p1.h5", 12, 5, 11);
    const tt_track_options options = {PATHS("p1.h5", "p0.h5"), .inactive = 1};
    const tracks_read *read = read_tracks(&options);
    assert_true(read->histories == 121 && read->batches == 11 && read->segments.count == 121);
    assert_string_equal(read->warning, "");
    for (int n = 0; n < 121; n++) {
        assert_int_equal(read->segments.history[n], n);
        assert_int_equal((int)read->segments.length[n], 100 * (2 + n / 11) + 1 + n % 11);
    }
    expect_positions(read_positions(&options, 9, 13), "9 10 11 12");
    expect_text(read_tracks(&(tt_track_options){PATHS("p1.h5")})->warning, "MPI run missing");
    expect_text(read_tracks(&(tt_track_options){PATHS("p0.h5", "p0.h5")})->warning, "same tracks");
    expect_refusal(&(tt_track_options){PATHS("p0.h5"), .inactive = 12}, "no tracks after 12");
    expect_refusal(&(tt_track_options){PATHS("p0.h5"), .histories = 4}, "48 source histories");
}

static void a_file_cut_short_by_max_tracks_is_noticed(void **state)
{
    (void)state;
    write_run("t.h5", 2, 1, 8);
    const hid_t file = H5Fopen("t.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    put_flight(file, 3, 1, 1);
    H5Fclose(file);
    const tracks_read *read = read_tracks(&(tt_track_options){PATHS("t.h5")});
    assert_true(read->histories == 17 && read->batches == 10);
    expect_text(read->warning, "max_tracks");
}

static void a_shared_bank_is_counted_by_its_source_particles(void **state)
{
    (void)state;
    expect_status(0, "cp \"$TT_ROOT/tests/openmc/ww_shared_bank/tracks.h5\" ww.h5");
    const tracks_read *read = read_tracks(&(tt_track_options){PATHS("ww.h5")});
    assert_true(read->histories == 120 && read->batches == 10);
    expect_refusal(&(tt_track_options){PATHS("ww.h5"), .batches = 120}, "must divide its 10");
}

static void copy_run(const char *run)
{
    expect_status(0, "cp \"$TT_ROOT\"/tests/openmc/%s/*.h5 .", run);
}

static void a_cut_among_secondaries_is_noticed(void **state)
{
    (void)state;
    static const struct {
        const char *run, *particle;
        int64_t histories;
    } runs[] = {{"split", "neutron", 10}, {"photons", "photon", 12}};
    for (size_t index = 0; index < sizeof runs / sizeof *runs; index++) {
        copy_run(runs[index].run);
        tt_track_options *options = OPTIONS(PATHS("tracks.h5"), .particle = runs[index].particle);
        const tt_track_details *details = DETAILS(.statepoint = "statepoint.h5");
        assert_string_equal(read_tracks(options)->warning, "");
        assert_int_equal(read_tracks_with(options, details)->histories, runs[index].histories);
        options->paths = (const char *[]){"cut.h5"};
        expect_text(read_tracks(options)->warning, "seems cut short");
        expect_refusal_with(options, details, "max_tracks");
        options->histories = runs[index].histories;
        expect_refusal(options, "max_tracks");
    }
    copy_run("split"); /* the weights prove this cut, though all its source particles are there */
    expect_refusal(OPTIONS(PATHS("cut.h5"), .histories = 5), "lacks particles that weight windows");
    copy_run("never_split");
    assert_string_equal(read_tracks(OPTIONS(PATHS("tracks.h5")))->warning, "");
}

/* One source particle that collides twice, and is left with these weights. No copy is stored. */
static const char *warning_after_collisions(double first, double second)
{
    const tt_state states[] = {state_at(0, 1, 0),
                               {{1, 0, 0}, {0.48, 0.6, 0.64}, 1, 1, first, .material = 1},
                               {{1.48, 0.6, 0.64}, {0.6, 0.64, 0.48}, 1, 2, second, .material = 1}};
    write_history(1, (int32_t[]){0, 3}, (int32_t[]){TT_NEUTRON}, 3, states);
    return read_tracks(OPTIONS(PATHS("t.h5")))->warning;
}

static void a_split_is_told_from_implicit_capture(void **state)
{
    (void)state;
    expect_text(warning_after_collisions(0.7, 0.7 * 0.7 / 3), "weight windows split off");
    expect_text(warning_after_collisions(1, 0.5), "weight windows split off");
    assert_string_equal(warning_after_collisions(0.7, 0.7 * 0.7), "");
    assert_string_equal(warning_after_collisions(0.5, 0.25), "");
}

/* One batch of source particles, each with a weight before its one collision and a weight after. */
static const char *warning_after_weights(int count, const double weights[][2])
{
    const hid_t file = create_openmc_file("t.h5", "track");
    for (int n = 0; n < count; n++) {
        const tt_state states[] = {
            {{0, 0, 0}, {1, 0, 0}, 1, 0, weights[n][0], .material = 1},
            {{1 + n, 0, 0}, {0.48, 0.6, 0.64}, 1, 1 + n, weights[n][1], .material = 1}};
        put_history(file, &(openmc_history){1, n + 1, 1, 2, (int32_t[]){0, 2},
                                            (int32_t[]){TT_NEUTRON}, states});
    }
    H5Fclose(file);
    return read_tracks(OPTIONS(PATHS("t.h5")))->warning;
}

/* Each capture leaves a quarter, and roulette then gives some weight back, or kills. */
static void a_weight_that_roulette_restored_is_no_measure_of_capture(void **state)
{
    (void)state;
    const double kept[][2] = {{1, 0.25}, {0.5, 0.5}, {0.5, 0}};
    const double halved[][2] = {{1, 0.25}, {0.5, 0.25}, {0.5, 0}};
    const double none_killed[][2] = {{1, 0.25}, {0.5, 0.5}, {0.7, 0.5}};
    assert_string_equal(warning_after_weights(3, kept), "");
    assert_string_equal(warning_after_weights(3, halved), "");
    assert_string_equal(warning_after_weights(3, none_killed), "");
    const double split[][2] = {{1, 0.25}, {1, 1}, {0.25, 0}};
    expect_text(warning_after_weights(3, split), "weight windows split off");
}

/* Real weights, in which roulette after a capture looks like a split. */
static void roulette_is_no_sign_of_a_cut(void **state)
{
    (void)state;
    copy_run("roulette");
    const tt_track_details *details = DETAILS(.statepoint = "statepoint.h5");
    assert_string_equal(read_tracks_with(OPTIONS(PATHS("tracks.h5")), details)->warning, "");
    expect_text(read_tracks(OPTIONS(PATHS("cut.h5")))->warning, "weight windows split off");
    expect_refusal_with(OPTIONS(PATHS("cut.h5")), details, "do not add up to tally 1");
}

static void a_statepoint_gives_the_inactive_batches(void **state)
{
    (void)state;
    copy_run("eigenvalue");
    const tt_track_details *details = DETAILS(.statepoint = "statepoint.h5");
    expect_status(0,
                  "t='tracktally tally tracks.h5 --cube 3,4 --exact'; $t --inactive 2 -o a.csv && "
                  "$t --statepoint statepoint.h5 -o b.csv && cmp a.csv b.csv");
    expect_refusal_with(OPTIONS(PATHS("tracks.h5"), .inactive = 1), details, "has 2 inactive");
    expect_refusal_with(OPTIONS(PATHS("tracks.h5", "tracks.h5")), details, "each file of that run");
    expect_refusal_with(OPTIONS(PATHS("tracks.h5")), DETAILS(.length_unit = "mm"), "leave out");
}

static void mixed_particles_need_a_choice(void **state)
{
    (void)state;
    const tt_state states[] = {state_at(0, 9, 0), state_at(1, 9, 1), state_at(5, 3, 1),
                               state_at(7, 3, 2)};
    const int32_t codes_and_enums[2][2] = {{TT_NEUTRON, TT_PHOTON}, {0, 1}};
    for (int index = 0; index < 2; index++) {
        write_history(2, (int32_t[]){0, 2, 4}, codes_and_enums[index], 4, states);
        expect_refusal(&(tt_track_options){PATHS("t.h5")}, "(neutron, photon); choose one");
        const tt_buffer *read =
            &read_tracks(&(tt_track_options){PATHS("t.h5"), .particle = "Photon"})->segments;
        assert_true(read->count == 1 && *read->length == 2 && *read->energy == 3);
    }
    expect_refusal(&(tt_track_options){PATHS("t.h5"), .particle = "11"}, "of the kind electron");
    expect_refusal(&(tt_track_options){PATHS("t.h5"), .particle = "muon"}, "expected all, neutron");
}

static const double *lengths_of(int32_t count, const tt_state *states)
{
    write_history(1, (int32_t[]){0, count}, (int32_t[]){TT_NEUTRON}, count, states);
    return read_tracks(&(tt_track_options){PATHS("t.h5")})->segments.length;
}

/* A beam in a cell from -2 to 2 goes back along its line, and then ends where it began. */
static void periodic_flights_take_their_length_from_the_time(void **state)
{
    (void)state;
    tt_state states[] = {state_at(1, 5, 0), state_at(-2, 5, 0.5), state_at(-2, 5, 2.5),
                         state_at(1, 5, 4)};
    assert_memory_equal(lengths_of(4, states), ((double[]){1, 4, 3}), 3 * sizeof(double));
    states[2].material = 2;
    write_history(1, (int32_t[]){0, 4}, (int32_t[]){TT_NEUTRON}, 4, states);
    expect_refusal(&(tt_track_options){PATHS("t.h5")}, "track_1_1_1: a flight crosses a periodic");
}

enum { WALL_FLIGHTS = 60 };

/* Flights that each leave a cell through a wall of this normal, at a time that has no digits left
 * for them. The wall shifts a particle by 4 cm, or else turns it about z by `angle`. */
static void write_wall_flights(random_stream *stream, const double normal[3], double angle,
                               double lengths[WALL_FLIGHTS])
{
    tt_buffer random =
        random_segments((uint64_t)random_integer(stream, 0, 1 << 30), WALL_FLIGHTS, 5, 3);
    const hid_t file = create_openmc_file("t.h5", "track");
    for (int n = 0; n < WALL_FLIGHTS; n++) {
        const double point[3] = {random.x[n], random.y[n], random.z[n]};
        const double u[3] = {random.u[n], random.v[n], random.w[n]};
        double height = 0;
        double slope = 0;
        for (int axis = 0; axis < 3; axis++) {
            height += point[axis] * normal[axis];
            slope += u[axis] * normal[axis];
        }
        const double wall = copysign(2, slope);
        lengths[n] = 0.1 + random.length[n];
        tt_state states[] = {state_at(0, 1, 1e12), state_at(0, 1, 1e12)};
        for (int axis = 0; axis < 3; axis++) {
            const double end = point[axis] + (wall - height) * normal[axis];
            states[0].position[axis] = end - lengths[n] * u[axis];
            states[1].position[axis] = angle != 0 ? end : end - 2 * wall * normal[axis];
            states[0].direction[axis] = states[1].direction[axis] = u[axis];
        }
        double *const turned[] = {states[1].position, states[1].direction};
        for (int which = 0; which < 2; which++) {
            const double x = turned[which][0];
            turned[which][0] = cos(angle) * x - sin(angle) * turned[which][1];
            turned[which][1] = sin(angle) * x + cos(angle) * turned[which][1];
        }
        states[1].direction[2] = nextafter(u[2], n % 3 - 1); /* as normalising it again may */
        put_history(file, &(openmc_history){1, n + 1, 1, 2, (int32_t[]){0, 2},
                                            (int32_t[]){TT_NEUTRON}, states});
    }
    H5Fclose(file);
    tt_buffer_free(&random);
}

static void walls_give_the_length_where_the_time_is_rounded(void **state)
{
    (void)state;
    random_stream stream = {5};
    static const double normals[][3] = {{1, 0, 0}, {0, 0, 1}, {0.6, 0.8, 0}, {0.48, 0.6, 0.64}};
    for (int trial = 0; trial < 24; trial++) {
        double lengths[WALL_FLIGHTS];
        write_wall_flights(&stream, normals[trial % 4], trial % 3 == 2 ? M_PI / 3 : 0, lengths);
        const tt_buffer *read = &read_tracks(OPTIONS(PATHS("t.h5")))->segments;
        assert_int_equal(read->count, WALL_FLIGHTS);
        for (int n = 0; n < WALL_FLIGHTS; n++) {
            assert_true(fabs(read->length[n] - lengths[n]) < 1e-12);
            lengths[n] = read->length[n];
        }
        read = &read_positions(OPTIONS(PATHS("t.h5")), 40, WALL_FLIGHTS)->segments;
        assert_memory_equal(read->length, lengths + 40, 20 * sizeof *lengths);
    }
}

static void continuous_energies_follow_relativity(void **state)
{
    (void)state;
    enum { FLIGHTS = 12 };
    const double mass = 939.56542194e6;
    tt_state states[FLIGHTS + 1];
    double time = 0;
    for (int n = 0; n <= FLIGHTS; n++) {
        const double energy = 1e7 / (1 + n * n);
        states[n] = state_at(n < FLIGHTS ? n : -50, energy, time);
        time += (energy + mass) / (2.99792458e10 * sqrt(energy * (energy + 2 * mass)));
    }
    assert_true(fabs(lengths_of(FLIGHTS + 1, states)[FLIGHTS - 1] - 1) < 1e-12);
}

static void damage_gives_one_message(void **state)
{
    (void)state;
    tt_state states[] = {state_at(0, 1, 0), state_at(1, 1, 1)};
    write_history(1, (int32_t[]){0, 3}, (int32_t[]){TT_NEUTRON}, 2, states);
    expect_refusal(&(tt_track_options){PATHS("t.h5")}, "track_1_1_1 has damaged attributes");
    states[0].weight = NAN;
    write_history(1, (int32_t[]){0, 2}, (int32_t[]){TT_NEUTRON}, 2, states);
    expect_refusal(&(tt_track_options){PATHS("t.h5")}, "t.h5, track_1_1_1: weight is nan");
    H5Fclose(create_openmc_file("s.h5", "statepoint"));
    expect_refusal(&(tt_track_options){PATHS("s.h5")}, "is \"statepoint\"");
    const command_result *result =
        expect_status(2, "head -c 2000 t.h5 > cut.h5; tracktally tally cut.h5 --cube 1,1 -o o.csv");
    expect_text(result->err, "cut short");
    assert_null(strstr(result->err, "HDF5-DIAG"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_files_of_an_mpi_run_make_up_its_batches),
        cmocka_unit_test(a_file_cut_short_by_max_tracks_is_noticed),
        cmocka_unit_test(a_shared_bank_is_counted_by_its_source_particles),
        cmocka_unit_test(a_cut_among_secondaries_is_noticed),
        cmocka_unit_test(a_split_is_told_from_implicit_capture),
        cmocka_unit_test(a_weight_that_roulette_restored_is_no_measure_of_capture),
        cmocka_unit_test(roulette_is_no_sign_of_a_cut),
        cmocka_unit_test(a_statepoint_gives_the_inactive_batches),
        cmocka_unit_test(mixed_particles_need_a_choice),
        cmocka_unit_test(periodic_flights_take_their_length_from_the_time),
        cmocka_unit_test(walls_give_the_length_where_the_time_is_rounded),
        cmocka_unit_test(continuous_energies_follow_relativity),
        cmocka_unit_test(damage_gives_one_message),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
