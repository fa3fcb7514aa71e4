/* tracktally merge */
#include "io/results/sample.h"
#include "tests/support/command.h"
#include "tests/support/walks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define RUN "tracktally run --histories 100 --batches 5 "
#define MERGE "tracktally merge "
#define WEIGHTS "history,x,y,z,u,v,w,length,weight\n"
#define SCORING "--cube 21,1 --energy 1,1e3,1e7 --response r.csv --exact "

static void merged_runs_equal_one_run_in_any_order(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    for (int n = 0; n < 3; n++) {
        expect_status(0, RUN SCORING "--first-history %d -o %d.h5", 100 * n, n);
    }
    expect_status(0, "tracktally run --histories 300 --batches 15 --first-history 0 " SCORING
                     "-o all.h5 -o all.csv");
    expect_status(0,
                  MERGE "1.h5 2.h5 0.h5 -o m.h5 -o m.csv && cmp m.h5 all.h5 && cmp m.csv all.csv");
    expect_status(0, MERGE "2.h5 0.h5 -o m.h5 && " MERGE "m.h5 1.h5 -o m.h5 && cmp m.h5 all.h5");
    expect_text(expect_status(2, MERGE "m.h5 1.h5 -o n.h5")->err, "histories 100 to 199");
}

static void runs_of_unequal_size_are_weighted_by_their_histories(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 4096,0.5 --first-history 0 -o a.h5");
    expect_status(0, "tracktally run --histories 7 --cube 4096,0.5 --first-history 100 -o b.h5");
    expect_status(0, "tracktally run --histories 107 --cube 4096,0.5 --first-history 0 -o all.h5");
    expect_status(0, MERGE "a.h5 b.h5 --nonzero -o m.csv && tracktally compare m.csv all.h5");
}

static void expect_only_value(const char *path, const char *column, double expected)
{
    double value = 0;
    assert_int_equal(read_csv_column(path, column, &value, 1), 1);
    assert_true(fabs(value - expected) <= 1e-12 * expected);
}

/* Batches of 4, 4, 1 and 1 histories have means of 1, 2, 3 and 5, about a mean of 2. */
static void a_long_and_a_short_run_give_the_weighted_deviation(void **state)
{
    (void)state;
    write_text_file("a.csv", WEIGHTS "0,0,0,0,1,0,0,1,4\n7,0,0,0,1,0,0,1,8\n");
    write_text_file("b.csv", WEIGHTS "0,0,0,0,1,0,0,1,3\n1,0,0,0,1,0,0,1,5\n");
    for (int exact = 0; exact < 2; exact++) {
        const char *options = exact ? "--cube 1,4 --batches 2 --exact" : "--cube 1,4 --batches 2";
        expect_status(0, "tracktally tally a.csv --histories 8 %s -o a.h5", options);
        expect_status(0, "tracktally tally b.csv %s -o b.h5", options);
        expect_status(0, MERGE "a.h5 b.h5 -o m.h5 && " MERGE "m.h5 -o m.csv");
        expect_only_value("m.csv", "track_length", 2);
        expect_only_value("m.csv", "track_length_sd", sqrt((4 + 0 + 1 + 9) / (3.0 * 10)));
        expect_status(0, "tracktally compare m.h5 m.csv --deviations --rtol 0");
    }
    expect_status(0, MERGE "b.h5 a.h5 -o other_order.h5 && cmp m.h5 other_order.h5");
}

static void an_underflow_is_refused_unless_its_bin_has_an_ordinary_score(void **state)
{
    (void)state;
    write_text_file("t.csv", WEIGHTS "0,0,0,0,1,0,0,1,1e-80\n1,0,0,0,-1,0,0,1,4\n");
    static const char *const outputs[] = {"f.csv", "f.h5", "f.vtr", "f.pvd"};
    for (size_t n = 0; n < sizeof outputs / sizeof *outputs; n++) {
        expect_text(
            expect_status(2, "tracktally tally t.csv --cube 2,2 --exact -o %s", outputs[n])->err,
            "below the range of exact sums");
        assert_false(file_exists(outputs[n]));
    }
    expect_status(0, "tracktally tally t.csv --cube 1,4 --exact -o a.h5 -o a.csv");
    expect_only_value("a.csv", "track_length", 2);
    /* The ordinary scores cancel, and the loss that the file has kept is all that is left. */
    write_text_file("t.csv", WEIGHTS "0,0,0,0,1,0,0,1,-4\n");
    expect_status(0, "tracktally tally t.csv --cube 1,4 --exact -o b.h5");
    expect_text(expect_status(2, MERGE "a.h5 b.h5 -o m.csv")->err, "below the range");
}

static void runs_that_do_not_belong_together_are_refused(void **state)
{
    (void)state;
    write_text_file("r.csv", "energy,dose\n1,2\n1e7,30\n");
    const char *const cases[][2] = {
        {"--seed 2 --cube 3,1.5", "different meshes"},
        {"--seed 2 --cube 3,1 --energy 1,1e7", "different energy groups"},
        {"--seed 2 --cube 3,1 --response r.csv", "different responses"},
        {"--seed 2 --cube 3,1 --on-edge lower", "different edge rules"},
        {"--seed 2 --cube 3,1 --exact", "--exact"},
        {"--seed 2 --cube 3,1 --mfp 2", "different problems"},
        {"--cube 3,1 --first-history 99", "histories 99 to 99 of seed 123"},
        {"--cube 3,1 --first-history 0", "overlap"}};
    expect_status(0, RUN "--cube 3,1 --first-history 0 -o a.h5 -o a.csv");
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_status(0, RUN "%s -o b.h5", cases[n][0]);
        expect_text(expect_status(2, MERGE "a.h5 b.h5 -o m.h5")->err, cases[n][1]);
    }
    expect_text(expect_status(2, MERGE "a.h5 a.csv -o m.h5")->err, "write results as .h5");
    assert_false(file_exists("m.h5"));
    expect_status(0, RUN "--cube 3,1 --first-history 0 --seed 2 -o b.h5");
    expect_text(expect_status(0, MERGE "a.h5 b.h5 -o m.h5")->err, "200 histories in 10 batches");
}

static void track_files_are_known_by_their_contents(void **state)
{
    (void)state;
    for (int n = 1; n <= 2; n++) {
        expect_status(0,
                      "tracktally walk --histories 20 --seed %d -o t.csv && "
                      "tracktally tally t.csv --cube 3,1 -o file%d.h5 && "
                      "cat t.csv | tracktally tally - --cube 3,1 -o pipe%d.h5",
                      n, n, n);
    }
    expect_status(0, MERGE "file1.h5 file2.h5 -o m.h5 && " MERGE "pipe1.h5 pipe2.h5 -o m.h5");
    expect_status(0, "cp t.csv copy.csv && tracktally tally copy.csv --cube 3,1 -o copy.h5");
    expect_text(expect_status(2, MERGE "file2.h5 file1.h5 copy.h5 -o m.h5")->err,
                "file2.h5 and copy.h5 overlap");
    expect_text(expect_status(2, MERGE "pipe1.h5 pipe1.h5 -o m.h5")->err, "overlap");
    expect_status(0, "tracktally walk --histories 2 -o t.h5");
    expect_text(expect_status(2, MERGE "t.h5 -o m.h5")->err, "not a tracktally result");
}

#define TALLY "tracktally tally --cube 3,4 "

/* Tallies a.csv and b.csv, and merges them. */
static const char *merge_tracks(int status)
{
    expect_status(0, TALLY "a.csv -o a.h5 && " TALLY "b.csv -o b.h5");
    return expect_status(status, MERGE "a.h5 b.h5 -o m.h5")->err;
}

static void the_same_tracks_are_known_in_any_file(void **state)
{
    (void)state;
    expect_status(0, "tracktally walk --histories 500 -o a.csv && " TALLY "a.csv -o a.h5");
    static const char *const tallies[] = {
        "tracktally walk --histories 500 -o t.h5 && " TALLY "t.h5 --batches 3",
        "sed 's/,/;/g' a.csv >t.csv && " TALLY "t.csv --histories 900", "cat a.csv | " TALLY "-",
        "(grep ^hist a.csv && grep '^[0-9]' a.csv | sort -t, -k4) >t.csv && " TALLY "t.csv",
        "awk -F, -v OFS=, '/^[0-9]/ { for (n = 2; n <= NF; n++) $n = sprintf(\"%.15g\", $n) } 1' "
        "a.csv >t.csv && " TALLY "t.csv"};
    for (size_t n = 0; n < sizeof tallies / sizeof *tallies; n++) {
        expect_status(0, "%s -o b.hdf5", tallies[n]);
        expect_text(expect_status(2, MERGE "a.h5 b.hdf5 -o m.h5")->err, "a.h5 and b.hdf5 overlap");
    }
}

static void a_part_of_the_same_tracks_is_known(void **state)
{
    (void)state;
    static const struct {
        const char *a, *b;
    } overlaps[] = {
        {"--histories 20 --first-history 0", "--histories 20 --first-history 18"},
        {"--histories 3000 --first-history 0", "--histories 3000 --first-history 2950"},
        {"--histories 30000", "--histories 2"},
        {"--histories 900 --first-history 0 --scatter-ratio 0 --source beam:0,0,0,1,0,0",
         "--histories 900 --first-history 600 --scatter-ratio 0 --source beam:0,0,0,1,0,0"}};
    for (size_t n = 0; n < sizeof overlaps / sizeof *overlaps; n++) {
        expect_status(0, "tracktally walk %s -o a.csv && tracktally walk %s -o b.csv",
                      overlaps[n].a, overlaps[n].b);
        expect_text(merge_tracks(2), "some segments are in both");
    }
    const char *run = TALLY "\"$TT_ROOT/tests/openmc/eigenvalue/tracks.h5\"";
    expect_status(0, "%s -o a.h5 && %s --inactive 2 -o b.h5", run, run);
    expect_text(expect_status(2, MERGE "a.h5 b.h5 -o m.h5")->err, "overlap");
}

static void a_total_remembers_its_runs_in_any_order(void **state)
{
    (void)state;
    for (int n = 0; n < 3; n++) {
        expect_status(0,
                      "tracktally walk --histories 200 --first-history %d -o t.csv && " TALLY
                      "t.csv --exact -o %d.h5",
                      200 * n, n);
    }
    expect_status(0, MERGE "0.h5 1.h5 2.h5 -o all.h5 && " MERGE "2.h5 0.h5 -o m.h5 && " MERGE
                           "1.h5 m.h5 -o m.h5 && cmp m.h5 all.h5");
    expect_status(0, "tracktally walk --histories 9 --first-history 300 -o t.h5 && " TALLY
                     "t.h5 --exact -o part.h5");
    expect_text(expect_status(2, MERGE "part.h5 all.h5 -o n.h5")->err, "overlap");
}

static void independent_runs_merge_whatever_they_have_in_common(void **state)
{
    (void)state;
    expect_status(0, "tracktally walk --histories 500 --seed 1 -o a.csv && "
                     "tracktally walk --histories 500 --seed 2 -o b.csv");
    expect_text(merge_tracks(0), "1000 histories");
    /* Two oblique beams enter, and in each run one particle of each crosses two layers whole. */
#define BEAMS(first, second)                                                                       \
    "history,x,y,z,u,v,w,length\n0,0,0,0,.6,.8,0,1\n0,.6,.8,0,.6,.8,0,1\n1,0,0,0,0,.6,.8,1\n"      \
    "1,0,.6,.8,0,.6,.8,1\n2,0,0,0,.6,.8,0," first "\n3,0,0,0,0,.6,.8," second "\n"
    write_text_file("a.csv", BEAMS("0.31", "0.77"));
    write_text_file("b.csv", BEAMS("0.52", "0.18"));
    merge_tracks(0);
    write_text_file("a.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n0,0,0,0,1,0,1\n0,0,0,0,0,1,1\n");
    write_text_file("b.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n0,0,0,0,1,0,1\n0,0,0,0,0,1,2\n");
    merge_tracks(0);
}

static void tally_particles(const char *first, const char *second, const char *option, int seed)
{
    expect_status(0,
                  "printf 'particle,x,y,z,u,v,w,length\\n%s,0,0,0,1,0,0,1.%d\\n"
                  "%s,0,0,0,0,1,0,2.%d\\n' >t.csv && " TALLY "t.csv %s -o %d.h5",
                  first, seed, second, seed, option, seed);
}

static void different_particles_are_refused(void **state)
{
    (void)state;
    tally_particles("neutron", "gamma", "--particle neutron", 0);
    tally_particles("neutron", "gamma", "--particle 22", 1);
    tally_particles("2112", "n", "", 2);
    tally_particles("neutron", "gamma", "", 3);
    tally_particles("neutron", "mu+", "", 4);
    tally_particles("mu+", "mu+", "", 5);
    tally_particles("e-", "e+", "", 6);
    expect_status(0, "tracktally walk --histories 9 -o t.csv && " TALLY "t.csv -o unknown.h5");
    expect_status(0, MERGE "unknown.h5 0.h5 2.h5 -o neutrons.h5 && " MERGE "3.h5 4.h5 -o sums.h5");
    static const char *const refused[][2] = {
        {"unknown.h5 0.h5 1.h5", "0.h5 and 1.h5 are of different particles, neutron and photon"},
        {"neutrons.h5 1.h5", "neutron and photon"},
        {"0.h5 3.h5", "neutron and neutron+photon"},
        {"5.h5 4.h5", "mu+ and mu++neutron"},
        {"sums.h5 6.h5", "mu++neutron+photon and electron+positron"}};
    for (size_t n = 0; n < sizeof refused / sizeof *refused; n++) {
        expect_text(expect_status(2, MERGE "%s -o m.h5", refused[n][0])->err, refused[n][1]);
    }
}

static void a_result_without_samples_is_known_by_its_scores(void **state)
{
    (void)state;
    expect_status(0, "cp -r \"$TT_ROOT/tests/released/files/.\" . && sed 's/,/;/g' "
                     "tracks/shield.csv | tracktally tally - --cube 3,20 --energy 1e-5,5e5,2e7 "
                     "--response ranges.csv --exact -o again.h5");
    expect_text(expect_status(2, MERGE "from_csv.h5 again.h5 -o m.h5")->err,
                "same counts and scores");
}

/* Results of every release must pick and hash segments alike. */
static void the_sample_is_that_of_the_format(void **state)
{
    (void)state;
    const tt_walk_options options = tt_walk_defaults();
    tt_buffer segments = use_up_walk(make_walk(&options), 600);
    const tt_segments all = tt_buffer_segments(&segments);
    tt_sampler parts[2] = {0};
    for (int n = 0; n < 2; n++) {
        const tt_segments half = tt_segments_slice(&all, 2500 * (1 - n), 2500);
        tt_sampler_add(&parts[n], &half);
    }
    tt_sampler_join(&parts[0], &parts[1]);
    assert_int_equal(parts[0].start.count, 474);
    assert_int_equal(parts[0].whole.digest, UINT64_C(0xbd6f3ce161e3ed23));
    assert_int_equal(parts[0].whole.segments[TT_SAMPLE_SIZE - 1].hash,
                     UINT64_C(0x3398884eea3199a5));
    tt_buffer_free(&segments);
}

static void a_checkpoint_merges_as_the_histories_that_it_holds(void **state)
{
    (void)state;
    expect_status(0, RUN "--cube 3,1 --exact --checkpoint saved -o a.h5");
    expect_status(0, MERGE "saved -o b.h5 && cmp a.h5 b.h5");
}

static void damaged_sums_are_noticed(void **state)
{
    (void)state;
    /* Nearly all of a checkpoint is its state. */
    expect_status(0, RUN "--cube 41,0.5 --checkpoint saved -o a.h5");
    expect_status(0, "printf damage | dd of=saved bs=1 seek=$(($(wc -c <saved) / 2)) conv=notrunc");
    expect_text(expect_status(2, MERGE "saved -o b.h5")->err, "saved is damaged");
}

static void a_file_of_version_1_still_opens(void **state)
{
    (void)state;
    expect_status(0, "cd \"$TT_ROOT/tests/results\" && " MERGE "version1.h5 -o \"$OLDPWD/a.csv\"");
    expect_status(0, "tracktally compare a.csv \"$TT_ROOT/tests/results/version1.csv\" --rtol 0");
}

static void the_files_of_idle_threads_are_no_overlap(void **state)
{
    (void)state;
    static const char *const headers[] = {
        "Run 7\\nevt,a,b,c,d,e,f\\n",
        "#column int evt\\n#column double a\\n#column double b\\n#column double c\\n"
        "#column double d\\n#column double e\\n#column double f\\n"};
    const char *tally = TALLY "--histories 2 --length-unit cm "
                              "--columns history=evt,x0=a,y0=b,z0=c,x1=d,y1=e,z1=f";
    for (size_t n = 0; n < sizeof headers / sizeof *headers; n++) {
        expect_status(0, "printf '%s' | tee idle.csv idle2.csv a.csv >b.csv", headers[n]);
        expect_status(0, "echo 0,0,0,0,1,0,0 >>a.csv && echo 0,0,0,0,2,0,0 >>b.csv");
        const char *said = expect_status(0, "%s idle.csv a.csv idle2.csv -o a.h5", tally)->err;
        assert_null(strstr(said, "warning"));
        expect_status(0, "%s b.csv idle.csv -o b.h5", tally);
        expect_text(expect_status(0, MERGE "a.h5 b.h5 -o m.h5")->err, "4 histories");
        expect_text(expect_status(2, MERGE "a.h5 m.h5 -o n.h5")->err, "histories of a.csv");
    }
}

static void the_same_tracks_are_known_without_their_energies(void **state)
{
    (void)state;
    expect_status(0, "tracktally walk --histories 50 -o a.csv && sed s/energy/ekin/ a.csv >b.csv");
    expect_text(merge_tracks(2), "a.h5 and b.h5 overlap");
    write_text_file("a.csv", "x,y,z,u,v,w,length,energy\n0,0,0,.6,.8,0,1,5\n0,0,0,.6,.8,0,1,7\n");
    write_text_file("b.csv", "x,y,z,u,v,w,length,energy\n0,0,0,.6,.8,0,1,6\n0,0,0,.6,.8,0,1,3\n");
    merge_tracks(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(merged_runs_equal_one_run_in_any_order),
        scratch_test(runs_of_unequal_size_are_weighted_by_their_histories),
        scratch_test(a_long_and_a_short_run_give_the_weighted_deviation),
        scratch_test(an_underflow_is_refused_unless_its_bin_has_an_ordinary_score),
        scratch_test(runs_that_do_not_belong_together_are_refused),
        scratch_test(track_files_are_known_by_their_contents),
        scratch_test(the_same_tracks_are_known_in_any_file),
        scratch_test(a_part_of_the_same_tracks_is_known),
        scratch_test(a_total_remembers_its_runs_in_any_order),
        scratch_test(independent_runs_merge_whatever_they_have_in_common),
        scratch_test(different_particles_are_refused),
        scratch_test(a_result_without_samples_is_known_by_its_scores),
        cmocka_unit_test(the_sample_is_that_of_the_format),
        scratch_test(a_checkpoint_merges_as_the_histories_that_it_holds),
        scratch_test(damaged_sums_are_noticed),
        scratch_test(a_file_of_version_1_still_opens),
        scratch_test(the_files_of_idle_threads_are_no_overlap),
        scratch_test(the_same_tracks_are_known_without_their_energies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
