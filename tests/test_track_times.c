/* What the readers give beyond tt_segments: times, kinds of particle and names of histories. */
#include "core/arrays.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"
#include "tests/support/tracks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define TABLE OPTIONS(PATHS("t.csv"))
#define HEADER "history,x,y,z,u,v,w,length"
#define FLIGHT ",0,0,0,1,0,0,1"
#define TIMED DETAILS(.needed = TT_TIME)
#define CHOICES(...)                                                                               \
    .particles = (const char *[]){__VA_ARGS__},                                                    \
    .particle_count = sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *)

static tt_track_reader *open_tracks(const tt_track_options *options,
                                    const tt_track_details *details)
{
    tt_track_reader *reader;
    tt_error error;
    if (tt_track_reader_create_with(options, details, &reader, &error) != TT_OK) {
        fail_msg("%s", error.message);
    }
    return reader;
}

static void expect_times(const tracks_read *tracks, int index, double time, double time_end)
{
    assert_true(index < tracks->further.count && tracks->further.time != NULL &&
                tracks->further.time[index] == time && tracks->further.time_end[index] == time_end);
}

static void times_come_in_seconds(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ",Time (ns),time_end[us]\n0" FLIGHT ",4.1,0.3\n");
    expect_times(read_tracks_with(TABLE, TIMED), 0, 4.1e-9, 3e-7);
    assert_null(read_tracks(TABLE)->further.time);
    expect_refusal_with(TABLE, DETAILS(.needed = TT_TIME, .time_unit = "ns"),
                        "--time-unit says ns");
    write_text_file("t.csv", "times in ns\n" HEADER ",t0,t1\n0" FLIGHT ",2,7\n");
    expect_refusal_with(TABLE, TIMED, "there is no column \"time\"");
    tt_track_details *named = DETAILS(.needed = TT_TIME, .columns = "time=t0,time_end=t1");
    expect_text(read_tracks_with(TABLE, named)->warning, "--time-unit");
    named->time_unit = "ms";
    expect_times(read_tracks_with(TABLE, named), 0, 2e-3, 7e-3);
    named->columns = "time=t0";
    expect_refusal_with(TABLE, named, "--columns time_end= that each step scores at its time");
    named->columns = "time=t1,time_end=";
    expect_times(read_tracks_with(TABLE, named), 0, 7e-3, 7e-3);
}

static void a_bad_time_matters_only_if_it_is_needed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {",time,time_end\n0" FLIGHT ",1,soon\n", "line 2: column 10 (time_end) holds \"soon\""},
        {",time,time_end\n0" FLIGHT ",,1\n", "line 2: column 9 (time) is empty"},
        {",time,time_end\n0" FLIGHT ",nan,1\n", "line 2: time is nan"},
        {",time,time_end\n0" FLIGHT ",2,1\n", "line 2: time_end (1) is earlier than time (2)"},
        {",time (ns),time_end\n0" FLIGHT ",1,2\n", "has a unit and \"time_end\" has none"},
        {",time (shakes),time_end\n0" FLIGHT ",1,2\n", "expected ns, us, ms or s"}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        char text[200];
        snprintf(text, sizeof text, HEADER "%s", cases[index][0]);
        write_text_file("t.csv", text);
        assert_int_equal(read_tracks(TABLE)->segments.count, 1);
        expect_refusal_with(TABLE, TIMED, cases[index][1]);
    }
}

static void several_kinds_come_in_one_pass(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ",particle\n0" FLIGHT ",n\n1" FLIGHT ",e-\n2" FLIGHT ",22\n");
    const tracks_read *read = read_tracks_with(TABLE, DETAILS(CHOICES("gamma", "2112", "photon")));
    expect_positions(read, "0 2");
    assert_true(read->further.particle[0] == 2112 && read->further.particle[1] == 22);
    read = read_tracks(OPTIONS(PATHS("t.csv"), .particle = "All"));
    expect_positions(read, "0 1 2");
    assert_string_equal(read->warning, "");
    expect_refusal_with(TABLE, DETAILS(CHOICES("all", "proton")), "no particle of the kind proton");

    tt_track_reader *reader = open_tracks(TABLE, DETAILS(CHOICES(NULL, "gamma", "all")));
    assert_string_equal(tt_track_reader_particle_of(reader, 0), "electron+neutron+photon");
    assert_string_equal(tt_track_reader_particle_of(reader, 1), "photon");
    assert_string_equal(tt_track_reader_particle_of(reader, 2), "all");
    expect_text(tt_track_reader_info(reader).warning, "all are summed");
    tt_track_reader_destroy(reader);

    write_text_file("t.csv", HEADER ",particle\n0" FLIGHT ",quark\n");
    expect_positions(read_tracks_with(TABLE, DETAILS(CHOICES("all"))), "0");
    expect_refusal_with(TABLE, DETAILS(CHOICES("all"), .needed = TT_PARTICLE), "\"quark\"");
}

static void openmc_gives_times_kinds_and_names(void **state)
{
    (void)state;
    const hid_t file = create_openmc_file("t.h5", "track");
    const tt_state states[] = {state_at(0, 1e6, 0), state_at(1, 1e6, 1e-9), state_at(1, 1e5, 1e-9),
                               state_at(3, 1e5, 2e-9)};
    put_flight(file, 1, 1, 2);
    put_history(file,
                &(openmc_history){2, 1, 2, 4, (int32_t[]){0, 2, 4}, (int32_t[]){2112, 22}, states});
    H5Fclose(file);
    const tt_track_options *run = OPTIONS(PATHS("t.h5"));
    const tt_track_details *all = DETAILS(CHOICES("all"), .needed = TT_TIME | TT_PARTICLE);
    const tracks_read *read = read_tracks_with(run, all);
    expect_positions(read, "0 1 1");
    expect_times(read, 2, 1e-9, 2e-9);
    assert_true(read->further.particle[1] == 2112 && read->further.particle[2] == 22);
    expect_refusal_with(run, DETAILS(CHOICES(NULL, "photon")), "mixes particles");

    tt_track_reader *reader = open_tracks(run, all);
    tt_history_identity name;
    assert_int_equal(tt_track_reader_identify(reader, 1, &name, NULL), TT_OK);
    assert_true(name.number == 1 && name.batch == 2 && name.generation == 1 && name.particle == 1);
    assert_int_equal(tt_track_reader_identify(reader, 2, &name, NULL), TT_BAD_INPUT);
    tt_track_reader_destroy(reader);
}

static void expect_numbers(const tt_track_options *options, const char *numbers)
{
    tt_track_reader *reader = open_tracks(options, NULL);
    char text[200] = "";
    for (int64_t at = 0, size = 0; at < tt_track_reader_info(reader).histories; at++) {
        tt_history_identity name;
        assert_int_equal(tt_track_reader_identify(reader, at, &name, NULL), TT_OK);
        size += snprintf(text + size, sizeof text - size, " %d", (int)name.number);
    }
    assert_string_equal(text + 1, numbers);
    tt_track_reader_destroy(reader);
}

static void positions_lead_back_to_the_numbers_in_the_files(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER "\n5" FLIGHT "\n2" FLIGHT "\n3" FLIGHT "\n");
    write_text_file("u.csv", HEADER "\n1" FLIGHT "\n4" FLIGHT "\n");
    expect_numbers(TABLE, "2 3 5");
    expect_numbers(OPTIONS(PATHS("t.csv", "u.csv")), "2 3 5 1 4");
    expect_numbers(OPTIONS(PATHS("t.csv", "u.csv"), .histories = 6), "1 2 3 4 5 6");
    tt_track_reader *reader = open_tracks(OPTIONS(PATHS(piped("u.csv"))), NULL);
    assert_false(tt_track_reader_ties_histories(reader));
    tt_track_reader_destroy(reader);
}

static void rows_are_sorted_by_history_on_request(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ",time,time_end,particle\n2" FLIGHT ",5,6,22\n0" FLIGHT
                                    ",1,2,11\n1" FLIGHT ",3,4,22\n");
    const tt_track_details *sorted = DETAILS(.needed = TT_TIME | TT_PARTICLE, .by_history = true);
    const tracks_read *read = read_tracks_with(OPTIONS(PATHS("t.csv"), .batches = 1), sorted);
    expect_positions(read, "0 1 2");
    expect_times(read, 2, 5, 6);
    assert_int_equal(read->further.particle[0], 11);
    expect_refusal_with(OPTIONS(PATHS(piped("t.csv")), .histories = 3, .batches = 1), sorted,
                        "a pipe can't be sorted");
}

static void written_times_and_kinds_read_back(void **state)
{
    (void)state;
    const double zero[2] = {0}, one[] = {1, 1}, time[] = {1e-9 / 3, 2}, time_end[] = {0.1, 2};
    const tt_extended_segments written = {
        sizeof written,
        {2, zero, zero, zero, one, zero, zero, one, .history = (int64_t[]){0, 1}},
        time,
        time_end,
        (int32_t[]){-11, 2112}};
    static const char *const paths[] = {"t.csv", "t.h5"};
    for (int index = 0; index < 2; index++) {
        tt_track_writer *writer;
        assert_int_equal(
            tt_track_writer_create(paths[index], TT_TIME | TT_PARTICLE, 0, 2, &writer, NULL),
            TT_OK);
        assert_int_equal(tt_track_writer_append(writer, &written.segments, NULL), TT_BAD_INPUT);
        assert_int_equal(tt_track_writer_append_extended(writer, &written, NULL), TT_OK);
        assert_int_equal(tt_track_writer_finish(writer, NULL), TT_OK);
        tt_track_writer_destroy(writer);
        const tt_track_options *file = OPTIONS(PATHS(paths[index]));
        const tracks_read *read = read_tracks_with(file, DETAILS(.needed = TT_TIME | TT_PARTICLE));
        expect_times(read, 0, time[0], time_end[0]);
        assert_int_equal(read->further.particle[0], -11);
        expect_times(read_tracks_with(file, DETAILS(CHOICES("n"), .needed = TT_TIME)), 0, 2, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(times_come_in_seconds),
        scratch_test(a_bad_time_matters_only_if_it_is_needed),
        scratch_test(several_kinds_come_in_one_pass),
        scratch_test(openmc_gives_times_kinds_and_names),
        scratch_test(positions_lead_back_to_the_numbers_in_the_files),
        scratch_test(rows_are_sorted_by_history_on_request),
        scratch_test(written_times_and_kinds_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
