/* A converted file tallies to the very bytes that its source does. */
#include "tests/support/command.h"
#include "tests/support/openmc.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define MESH "--cube 4,2 --exact --kernel sequential "
#define HEADER "history,x,y,z,u,v,w,length"
#define FLIGHT ",0.5,0.5,0.5,1,0,0,"

/* `early` are options of the source and the conversion, `late` those of both tallies. */
static void expect_same(const char *source, const char *early, const char *late)
{
    expect_status(0, "tracktally convert %s %s -o c.h5", source, early);
    expect_status(0, "tracktally tally %s %s %s " MESH "-o a.h5", source, early, late);
    expect_status(0, "tracktally tally c.h5 %s " MESH "-o b.h5", late);
    expect_status(0, "cmp a.h5 b.h5");
}

static void write_shuffled_table(const char *path, uint64_t seed)
{
    static const char *const kinds[] = {"neutron", "gamma", "e-"};
    tt_buffer rows = random_segments(seed, 500, 4, 3);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("history,x_mm,y_mm,z_mm,u,v,w,length_mm,E[MeV],wt,time (ns),time_end (ns),particle\n",
          file);
    for (int n = 0; n < rows.count; n++) {
        fprintf(file, "%d,%g,%g,%g,%g,%g,%g,%g,%d,0.%d,%d,%d,%s\n", 1 + n * 37 % 101 * 2,
                10 * rows.x[n], 10 * rows.y[n], 10 * rows.z[n], rows.u[n], rows.v[n], rows.w[n],
                10 * rows.length[n], 1 + n % 7, 1 + n % 9, n % 5, n % 5 + n % 3, kinds[n % 3]);
    }
    fclose(file);
    tt_buffer_free(&rows);
}

static void tables_keep_histories_batches_energies_and_kinds(void **state)
{
    (void)state;
    write_shuffled_table("t.csv", 1);
    write_shuffled_table("u.csv", 2);
    expect_same("t.csv", "--columns weight=wt", "");
    expect_text(expect_status(0, "tracktally tally c.h5 " MESH "-o b.h5")->err,
                "when c.h5 was converted, the history numbers, 1 to 201, have gaps");
    expect_same("t.csv", "--columns weight=wt --histories 250 --batches 7", "--energy 0,3e6,8e6");
    expect_same("t.csv u.csv", "--columns weight=wt", "--particle photon --batches 30");
    expect_same("t.csv", "--columns weight=wt --particle e-", "");
    const tracks_read *read = read_tracks_with(OPTIONS(PATHS("c.h5")), DETAILS(.needed = TT_TIME));
    assert_true(read->further.time[0] < 5e-9 && read->further.time_end[0] > 0);
    expect_status(0, "mv c.h5 first.h5");
    expect_same("first.h5", "", "");
}

static void a_merge_sees_the_source_through_the_conversion(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER "\n0" FLIGHT "1\n1" FLIGHT "2\n");
    expect_same("t.csv", "", "");
    expect_text(expect_status(2, "tracktally merge a.h5 b.h5 -o m.h5")->err,
                "both hold the histories of t.csv");
}

static void conversions_of_one_source_are_not_taken_for_separate_runs(void **state)
{
    (void)state;
    write_shuffled_table("t.csv", 1);
    write_shuffled_table("u.csv", 2);
    expect_status(0, "c='tracktally convert --columns weight=wt'; $c t.csv --particle n -o n.h5 && "
                     "$c u.csv t.csv --particle gamma -o p.h5 && $c u.csv -o u.h5");
    expect_refusal(OPTIONS(PATHS("n.h5", "p.h5"), .particle = "all"),
                   "n.h5 and p.h5 come from the same tracks");
    assert_int_equal(read_tracks(OPTIONS(PATHS("n.h5", "u.h5"), .particle = "all"))->histories,
                     202);
    expect_text(expect_status(0, "tracktally tally n.h5 n.h5 " MESH "-o a.csv")->err,
                "seem to hold the same tracks");
}

static void a_step_at_a_point_follows_the_tallys_edge_rule(void **state)
{
    (void)state;
    write_text_file("t.csv", "history,x0,y0,z0,x1,y1,z1,length\n0,2,2,2,2,2,2,0.5\n");
    expect_same("t.csv", "", "--on-edge lower");
    expect_same("t.csv", "", "--on-edge upper");
}

static void rows_without_histories_stay_in_one_batch(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n0,0,0,0,1,0,2\n0,0,0,0,0,1,3\n");
    expect_same("t.csv", "--histories 2", "");
    expect_refusal(OPTIONS(PATHS("c.h5"), .batches = 2), "--batches must divide its 1");
}

static void a_pipe_keeps_its_history_numbers(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER "\n7" FLIGHT "1\n5" FLIGHT "2\n6" FLIGHT "3\n");
    expect_status(0, "cat t.csv | tracktally convert - -o c.h5");
    expect_positions(read_tracks(OPTIONS(PATHS("c.h5"), .batches = 1)), "2 0 1");
    expect_status(0, "cat t.csv | tracktally convert - --histories 9 --batches 1 -o c.h5");
    assert_int_equal(read_tracks(OPTIONS(PATHS("c.h5")))->histories, 9);
}

static void names_of_histories_survive(void **state)
{
    (void)state;
    static const char *const tables[] = {HEADER "\n4" FLIGHT "1\n5" FLIGHT "1\n",
                                         HEADER "\n2" FLIGHT "1\n5" FLIGHT "1\n"};
    for (int index = 0; index < 2; index++) {
        write_text_file("t.csv", tables[index]);
        assert_int_equal(tt_tracks_convert(OPTIONS(PATHS("t.csv")), NULL, "c.h5", NULL, NULL),
                         TT_OK);
        tt_track_reader *reader;
        tt_history_identity name;
        assert_int_equal(tt_track_reader_create(OPTIONS(PATHS("c.h5")), &reader, NULL), TT_OK);
        assert_int_equal(tt_track_reader_identify(reader, 1, &name, NULL), TT_OK);
        assert_int_equal(name.number, 5);
        tt_track_reader_destroy(reader);
    }
}

static void what_cannot_be_kept_is_named(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER ",energy,time,time_end\n0" FLIGHT "1,5,0,never\n");
    write_text_file("u.csv", HEADER ",weight,time,time_end\n0" FLIGHT "2,0.5,0,1\n");
    const char *said = expect_status(0, "tracktally convert t.csv u.csv -o c.h5")->err;
    expect_text(said, "column energy is left out, as only some of the files have it");
    expect_text(said, "1 segments have times that are no numbers or run backwards, the first at "
                      "t.csv, line 2");
    const tracks_read *read = read_tracks(OPTIONS(PATHS("c.h5")));
    assert_true(read->segments.weight[0] == 1 && read->segments.weight[1] == 0.5);
    assert_null(read->segments.energy);
    expect_refusal_with(OPTIONS(PATHS("c.h5")), DETAILS(.needed = TT_TIME), "time_end is nan");

    write_text_file("t.csv", HEADER ",energy (erg),time\n0" FLIGHT "1,5,0\n");
    said = expect_status(0, "tracktally convert t.csv -o c.h5")->err;
    expect_text(said, "the energies are left out: t.csv: column \"energy (erg)\"");
    expect_text(said, "the times are left out: t.csv: there is no column \"time_end\"");
}

static void a_failure_loses_nothing(void **state)
{
    (void)state;
    write_text_file("t.csv", HEADER "\n0" FLIGHT "1\n");
    write_text_file("bad.csv", HEADER "\n0" FLIGHT "-1\n");
    expect_status(0, "tracktally convert t.csv -o c.h5 && cp c.h5 copy.h5");
    expect_text(expect_status(2, "tracktally convert bad.csv -o c.h5")->err, "line 2");
    expect_text(expect_status(2, "tracktally convert t.csv -o c.csv")->err, "ends in .h5");
    tt_error error;
    assert_int_equal(tt_tracks_convert(OPTIONS(PATHS("c.h5")), NULL, "./c.h5", NULL, &error),
                     TT_BAD_INPUT);
    expect_text(error.message, "is an input");
    expect_status(0, "cmp c.h5 copy.h5 && [ $(ls -A | wc -l) = 4 ]");
}

/* Four batches of three source particles. Each has a photon, in its dataset or in a shared bank. */
static void write_run(bool shared_bank)
{
    const hid_t file = create_openmc_file("t.h5", "track");
    for (int n = 0; n < 12; n++) {
        const tt_state states[] = {state_at(0, 1e6, 0), state_at(0.3 * (n + 1), 1e6, 1e-9),
                                   state_at(-1, 1e5, 1e-9), state_at(0.1 * n, 1e5, 2e-9)};
        const int32_t kinds[] = {2112, 22};
        const int batch = 1 + n / 3;
        if (shared_bank) {
            put_history(
                file, &(openmc_history){batch, 1 + n % 3, 1, 2, (int32_t[]){0, 2}, kinds, states});
            put_history(file, &(openmc_history){batch, 4 + n % 3, 2, 2, (int32_t[]){0, 0, 2}, kinds,
                                                states + 2});
        } else {
            put_history(file, &(openmc_history){batch, 1 + n % 3, 2, 4, (int32_t[]){0, 2, 4}, kinds,
                                                states});
        }
    }
    H5Fclose(file);
}

static void openmc_runs_keep_their_batches(void **state)
{
    (void)state;
    for (int shared_bank = 0; shared_bank < 2; shared_bank++) {
        write_run(shared_bank);
        expect_same("t.h5", "", "--particle all");
        expect_refusal(OPTIONS(PATHS("c.h5")), "the run mixes particles (neutron+photon)");
        expect_same("t.h5", "", "--particle photon --inactive 1");
        expect_same("t.h5", "--inactive 2", "--particle neutron");
        const tt_track_options *again = OPTIONS(PATHS("c.h5"), .inactive = 2, .particle = "all");
        assert_int_equal(read_tracks(again)->batches, 2);
        expect_refusal(OPTIONS(PATHS("c.h5"), .inactive = 1), "without its first 2 batches");
    }
    expect_refusal(OPTIONS(PATHS("c.h5"), .batches = 3, .particle = "all"), "must divide its 2");
}

static void a_real_run_takes_its_statepoint_before_or_after(void **state)
{
    (void)state;
    expect_status(0, "cp $TT_ROOT/tests/openmc/spherical/*.h5 .");
    expect_same("tracks.h5", "--statepoint statepoint.h5", "");
    expect_same("tracks.h5", "", "--statepoint statepoint.h5");
    const int64_t held = read_tracks(OPTIONS(PATHS("c.h5")))->histories;
    assert_int_equal(read_tracks(OPTIONS(PATHS("c.h5"), .histories = held))->histories, held);
    expect_refusal(OPTIONS(PATHS("tracks.h5"), .histories = 2 * held), "holds only");
    expect_refusal(OPTIONS(PATHS("c.h5"), .histories = 2 * held), "holds only");
    expect_status(0, "tracktally convert tracks.h5 --inactive 1 -o c.h5");
    expect_status(2, "tracktally tally c.h5 --statepoint statepoint.h5 " MESH "-o b.h5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(tables_keep_histories_batches_energies_and_kinds),
        scratch_test(a_merge_sees_the_source_through_the_conversion),
        scratch_test(conversions_of_one_source_are_not_taken_for_separate_runs),
        scratch_test(a_step_at_a_point_follows_the_tallys_edge_rule),
        scratch_test(rows_without_histories_stay_in_one_batch),
        scratch_test(a_pipe_keeps_its_history_numbers),
        scratch_test(names_of_histories_survive),
        scratch_test(what_cannot_be_kept_is_named),
        scratch_test(a_failure_loses_nothing),
        scratch_test(openmc_runs_keep_their_batches),
        scratch_test(a_real_run_takes_its_statepoint_before_or_after),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
