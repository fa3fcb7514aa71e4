/* The benchmark: that it catches wrong tallies, and the reports that it leaves. */
#include "bench/baseline/baseline.h"
#include "bench/publish/publish.h"
#include "bench/scramble.h"
#include "bench/tallies/event_order.h"
#include "bench/tallies/meshes.h"
#include "bench/tallies/series.h"
#include "tests/support/command.h"
#include "tests/support/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BENCH "\"$TT_BUILD\"/tracktally-bench "
#define SMALL_RUN                                                                                  \
    BENCH "--machine m --histories 100 --workloads coarse --kernels sequential,openmp "

static void a_wrong_tally_fails_the_run(void **state)
{
    (void)state;
    session bench = {.machine = machine_describe()};
    assert_true(session_load(&bench, &workloads[COARSE], 100));
    const trial setup = {kernel_named("openmp"), .repetitions = 1};
    outcome result;
    assert_true(session_measure(&bench, &setup, &result));
    assert_string_equal(verdict(&result.agreement), "yes");
    assert_int_equal(result.agreement.bins, 21 * 21 * 21);
    assert_int_equal(bench.exit_status, 0);

    /* The reference is kept, so the kernel now scores one segment a millionth too heavily. */
    bench.loaded.host.weight[0] += 1e-6;
    assert_true(session_measure(&bench, &setup, &result));
    assert_string_equal(verdict(&result.agreement), "no");
    assert_int_equal(bench.exit_status, 1);
    tracks_free(&bench.loaded);
}

/* Bins in which a tally of `scored` disagrees with the reference for `right`. */
static int64_t disagreements(const tt_tally_options *scoring, const tt_segments *right,
                             const tt_segments *scored, const tt_box *window)
{
    reference expected;
    EXPECT_OK(reference_compute(&expected, scoring, right, window, &error));
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create(scoring, &tally, &error));
    EXPECT_OK(tt_tally_score(tally, scored, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 7, &error));
    tt_agreement agreement;
    EXPECT_OK(reference_compare(&expected, tally, &agreement, &error));
    assert_true(agreement.reference_total > 0);
    tt_tally_destroy(tally);
    reference_free(&expected);
    return agreement.disagreeing;
}

static void the_floor_follows_the_heaviest_weight_of_each_bin(void **state)
{
    (void)state;
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_cube(4, 1, &mesh, &error));
    const tt_tally_options scoring = {mesh, .kernel = "sequential"};
    /* A heavy sliver in one voxel, and a light track in another. */
    const double places[] = {0.25, 1.25};
    const double ones[] = {1, 1};
    const double zeros[] = {0, 0};
    const double weights[] = {1e10, 1e-10};
    const tt_segments right = {
        2, places, places, places, ones, zeros, zeros, (double[]){1e-9, 0.5}, .weight = weights};
    tt_segments scored = right;
    scored.length = (double[]){1e-9 + 5e-13, 0.5};
    assert_int_equal(disagreements(&scoring, &right, &scored, NULL), 0);
    scored.length = (double[]){1e-9 + 2e-12, 0.5};
    assert_int_equal(disagreements(&scoring, &right, &scored, NULL), 1);
    scored.length = (double[]){1e-9, 0.5 + 1e-9};
    assert_int_equal(disagreements(&scoring, &right, &scored, NULL), 1);
    tt_mesh_destroy(mesh);
}

static void shared_out_references_equal_one_sequential_tally(void **state)
{
    (void)state;
    const workload inputs[] = {{"chunks", CUBE(9, 1), BOX_SOURCE(6), .mean_free_path = 2},
                               {"slabs", CUBE(600, 0.1), BOX_SOURCE(2), .mean_free_path = 0.3}};
    const tt_box windows[] = {{{0, 0, 0}, {9, 9, 9}}, {{290, 280, 295}, {20, 30, 17}}};
    tracks loaded = {0};
    for (int n = 0; n < LENGTH(inputs); n++) {
        EXPECT_OK(tracks_load(&loaded, &inputs[n], 4000, &error));
        const tt_tally_options scoring = {loaded.mesh, "sequential", .storage = TT_STORAGE_SPARSE};
        const tt_segments right = tt_buffer_segments(&loaded.host);
        assert_int_equal(disagreements(&scoring, &right, &right, &windows[n]), 0);
        tt_segments transposed = right;
        transposed.x = right.y;
        transposed.y = right.x;
        assert_true(disagreements(&scoring, &right, &transposed, &windows[n]) > 500);
    }
    tracks_free(&loaded);
}

static void every_kind_of_case_is_checked(void **state)
{
    (void)state;
    const tt_mesh_options mesh = CUBE(9, 1);
    const tt_mesh_options tetrahedra = SHAKEN_CUBE(4);
    const tally_case cases[] = {{"tetrahedra", .mesh = &tetrahedra},
                                {"responses", &mesh, .responses = 2},
                                {"calls", &mesh, .feed = EVENT_CALLS, .step = 300},
                                {"batches", &mesh, .feed = ENDED_BATCHES, .step = 300},
                                {"histories", &mesh, .feed = HISTORY_BATCHES},
                                {"sparse", &mesh, .sparse = true},
                                {"groups", &mesh, .groups = 5, .responses = 1}};
    const tt_kernel_info kernel = kernel_named("openmp");
    const workload input = workload_for_cases(&workloads[POINT]);
    for (const tally_case *which = cases; which < cases + LENGTH(cases); which++) {
        session bench = {.machine = machine_describe()};
        assert_true(session_load(&bench, &input, 200));
        series runs = {.bench = &bench};
        outcome result;
        assert_true(series_measure(&runs, which, &kernel, 150, &result));
        assert_int_equal(bench.loaded.host.history[result.part->segments - 1], 149);
        assert_int_equal(bench.loaded.host.history[result.part->segments], 150);
        assert_int_equal(result.agreement.bins, case_sums(which));
        assert_int_equal(bench.exit_status, 0);

        bench.loaded.host.weight[0] += 1e-6;
        tt_buffer_free(&runs.host_events);
        assert_true(series_measure(&runs, which, &kernel, 150, &result));
        assert_string_equal(verdict(&result.agreement), "no");
        assert_int_equal(bench.exit_status, 1);
        series_free(&runs);
        tracks_free(&bench.loaded);
    }
}

static void a_wrong_deviation_fails_the_run(void **state)
{
    (void)state;
    const tt_mesh_options mesh = CUBE(9, 1);
    const tally_case each = {"histories", &mesh, .feed = HISTORY_BATCHES};
    const tt_kernel_info kernel = kernel_named("openmp");
    const workload input = workload_for_cases(&workloads[POINT]);
    session bench = {.machine = machine_describe()};
    assert_true(session_load(&bench, &input, 100));
    series runs = {.bench = &bench};
    outcome result;
    assert_true(series_measure(&runs, &each, &kernel, 100, &result));
    assert_int_equal(bench.exit_status, 0);

    /* One history's first flight goes to the history before: the sums stay as they were. */
    const tt_segments all = tt_buffer_segments(&bench.loaded.host);
    bench.loaded.host.history[first_segment_of(&all, 50)] = 49;
    assert_true(series_measure(&runs, &each, &kernel, 100, &result));
    assert_string_equal(verdict(&result.agreement), "no");
    assert_int_equal(bench.exit_status, 1);
    series_free(&runs);
    tracks_free(&bench.loaded);
}

static void the_baseline_scores_as_sequential_does(void **state)
{
    (void)state;
    const workload inputs[] = {workloads[COARSE],
                               workloads[STREAMING],
                               workloads[KOBAYASHI3],
                               {"beam",
                                CUBE(9, 1),
                                {TT_SOURCE_BEAM, {-12, 0, 0}, .direction = {1, 0, 0}},
                                .mean_free_path = 10}};
    session bench = {.machine = machine_describe()};
    for (const workload *input = inputs; input < inputs + LENGTH(inputs); input++) {
        assert_true(session_load(&bench, input, 5000));
        sample *part = tracks_largest(&bench.loaded);
        EXPECT_OK(tracks_expect(&bench.loaded, part, &error));
        const tt_segments segments = tt_buffer_segments(&bench.loaded.host);
        double *sums = calloc(workload_voxels(input), sizeof *sums);
        const baseline_job job = baseline_job_for(&input->mesh, &segments, sums);
        for (int64_t index = 0; index < segments.count; index++) {
            baseline_trace(&job, index);
        }
        assert_int_equal(reference_compare_values(&part->expected, sums).disagreeing, 0);
        sums[0] += 1e-6;
        assert_int_equal(reference_compare_values(&part->expected, sums).disagreeing, 1);
        free(sums);

        outcome result;
        assert_true(session_measure(&bench, &(trial){.kernel = kernel_named("openmp")}, &result));
        assert_int_equal(part->expected.crossings, result.crossings);
    }
    tracks_free(&bench.loaded);
}

static void event_order_takes_a_flight_of_each_live_history_in_turn(void **state)
{
    (void)state;
    const int64_t histories[] = {0, 0, 0, 1, 2, 2};
    const double marks[] = {0, 3, 5, 1, 2, 4};
    const tt_segments walked = {6,     marks, marks, marks,           marks,
                                marks, marks, marks, .weight = marks, .history = histories};
    tt_buffer events = {.fields = TT_WEIGHT};
    EXPECT_OK(put_in_event_order(&walked, &events, &error));
    assert_int_equal(events.count, 6);
    for (int n = 0; n < 6; n++) {
        assert_true(events.x[n] == n && events.length[n] == n && events.weight[n] == n);
    }
    tt_buffer_free(&events);
}

static void scramble_is_one_to_one(void **state)
{
    (void)state;
    for (int bits = 2; bits <= 12; bits++) {
        bool seen[1 << 12] = {false};
        for (uint64_t value = 0; value < UINT64_C(1) << bits; value++) {
            assert_false(seen[scramble(value, bits)]);
            seen[scramble(value, bits)] = true;
        }
    }
}

static void text_survives_a_csv_file(void **state)
{
    (void)state;
    const char *text = "a, \"b\"\nc";
    table rows = {0};
    table_add(&rows, "name\tvalue");
    table_add(&rows, "%s\t%g", text, NAN);
    EXPECT_OK(report_save(&(report){".", "m"}, "notes", &rows, &error));
    table_add(&rows, "a row cut short");
    assert_int_not_equal(report_save(&(report){".", "m"}, "notes", &rows, NULL), TT_OK);
    table_free(&rows);

    EXPECT_OK(table_load(&rows, "results/m", "notes", &error));
    assert_int_equal(table_rows(&rows), 1);
    assert_string_equal(table_text(&rows, 0, "name"), text);
    assert_string_equal(table_text(&rows, 0, "value"), "");
    table_free(&rows);
}

static void a_limited_run_reports_beside_the_full_one(void **state)
{
    (void)state;
    expect_status(0, "mkdir -p results/m && echo kept > results/m/kernels.csv");
    expect_text(expect_status(0, SMALL_RUN "kernels digests")->out, "openmp+exact");
    expect_status(0, "grep -qx kept results/m/kernels.csv");
    expect_text(expect_status(0, "cat results/m-partial/kernels.csv")->out,
                "workload,kernel,segments,crossings,seconds,seconds_with_transfer,crossings_per_s,"
                "spread,max_rel_diff,agrees");
    expect_text(expect_status(0, "cat results/m-partial/digests.csv")->out, "coarse,openmp,");
    expect_text(expect_status(0, "cat results/m-partial/README.md")->out, "| atomics_in_cache");
    if (report_can_plot()) {
        expect_status(0, "test -s plots/m-partial/kernels.png && rm -r plots");
        expect_status(0, BENCH "plots --machine m-partial && test -s plots/m-partial/shares.png");
    }
}

static void real_tallies_run_alone_and_in_part(void **state)
{
    (void)state;
    expect_status(0, BENCH "--machine m --histories 200 --kernels openmp --workloads uniform "
                           "--cases shells,dose tallies");
    assert_string_equal(expect_status(0, "cut -d, -f1-4,11 results/m-partial/tallies.csv")->out,
                        "case,workload,kernel,histories,agrees\n"
                        "dose,uniform,openmp,100,yes\nshells,uniform,openmp,50,yes\n");
    assert_false(file_exists("results/m-partial/kernels.csv"));
}

static void the_set_up_of_tetrahedra_is_measured(void **state)
{
    (void)state;
    expect_status(0, "OMP_NUM_THREADS=3 " BENCH "--machine m --histories 200 tet_setup");
    const char *rows = expect_status(0, "awk -F, 'NR > 1 { print $1, $2, ($3 > 0), ($5 > 50) }' "
                                        "results/m-partial/tet_setup.csv")
                           ->out;
    assert_string_equal(rows, "20250 2 1 1\n");
}

static void the_collector_study_checks_its_sums(void **state)
{
    (void)state;
    expect_status(0, "OMP_NUM_THREADS=1 " BENCH "--machine m --histories 200 --kernels openmp "
                     "--workloads point collector");
    expect_text(expect_status(0, "cut -d, -f1-4,9 results/m-partial/collector.csv")->out,
                "workload,kernel,sums,threads,agrees\npoint,openmp,dense,1,yes\n"
                "point,openmp,sparse,1,yes\npoint,openmp,exact,1,yes\n");
}

static void the_report_opens_with_ratios_to_the_faster_plain_kernel(void **state)
{
    (void)state;
    expect_status(0, "mkdir -p results/m");
    write_text_file("results/m/machine.csv", "name,value\ngpu,any\n");
    write_text_file("results/m/ceilings.csv",
                    "name,value\natomics_in_cache,1e11\natomics_in_dram,1e10\n");
    write_text_file("results/m/kernels.csv",
                    "workload,kernel,crossings_per_s,agrees\n"
                    "point,cuda-track-naive,25e9,yes\npoint,cuda-track,100e9,yes\n"
                    "point,cuda-plain,20e9,yes\nlarge,cuda-track-naive,10e9,yes\n"
                    "large,cuda-track,60e9,yes\nlarge,cuda-plain,30e9,yes\n");
    write_text_file("results/m/tallies.csv",
                    "case,workload,kernel,crossings_per_s,agrees\n"
                    "plain,point,cuda-track,100e9,yes\n"
                    "dose,point,cuda-track,80e9,yes\ndose,point,cuda-track-naive,10e9,yes\n"
                    "shells,point,cuda-track,9e9,no\nshells,point,cuda-track-naive,10e9,yes\n");
    expect_status(0, BENCH "plots");
    const char *page = expect_status(0, "tr -s ' ' < results/m/README.md")->out;
    expect_text(page, "does 60 to 100 G crossings/s (slowest: large), which is 2 to 4 times");
    expect_text(page, "does 9 to 80 G crossings/s (slowest: shells on point), which is 0.9 to 8");
    expect_text(page, "slower in 1 of 2 rows");
    expect_text(page, "disagree with `sequential`: 1 of 11");
    expect_text(page, "| large | 512 x 512 x 512 of 0.25 cm | even over the mesh's box | 1 cm |");
    expect_text(page, "| cuda-track / faster plain kernel | 4.00 | 2.00 |");
    expect_text(page, "| shells | 50 spherical shells | 9 WRONG | 10 |");
    assert_string_equal(expect_status(0, "grep '^## ' results/m/README.md")->out,
                        "## Workloads\n## kernels\n## tallies\n## ceilings\n## machine\n");
    assert_int_equal(file_exists("plots/m/tallies.png"), report_can_plot());
}

static void the_readme_takes_its_figures_from_a_report(void **state)
{
    (void)state;
    expect_status(0, "mkdir -p results/m");
    write_text_file("results/m/machine.csv", "name,value\ngpu,Big GPU\nthreads,16\n");
    write_text_file("results/m/kernels.csv", "workload,kernel,crossings_per_s,agrees\n"
                                             "point,cuda-track,141.4e9,yes\n"
                                             "large,cuda-track,9.97e9,yes\n"
                                             "coarse,sequential,3e7,yes\n");
    write_text_file("results/m/tallies.csv", "case,workload,kernel,crossings_per_s,agrees\n"
                                             "shells,uniform,cuda-track,20e9,yes\n"
                                             "shells,point,cuda-track,35e9,yes\n"
                                             "shells,point,openmp,1e9,yes\n");
    const char *printed = expect_status(0, BENCH "readme m")->out;
    expect_text(printed, "[Big GPU with 16 cores](results/m/README.md)");
    expect_text(printed, "| `cuda-track` | - | 141 | - | - | 10 |\n"
                         "| `sequential`, the reference | 0.030 | - | - | - | - |\n\n");
    expect_text(printed, "| `cuda-track` | `openmp` |\n|---|---|---|\n"
                         "| 50 spherical shells | 35 / 20 | 1.0 / - |\n\n");
    expect_status(0, "echo dose,point,cuda-track,1e12,no >> results/m/tallies.csv");
    expect_text(expect_status(2, BENCH "readme m")->err, "disagree");
    expect_text(expect_status(2, BENCH "readme other")->err, "run the benchmark first");
}

static void cases_that_would_crowd_the_memory_are_left_out(void **state)
{
    (void)state;
    session bench = {.machine = {.threads = 1, .memory_bytes = 1e9},
                     .workload_list = "point",
                     .kernel_list = "openmp",
                     .case_list = "groups-175,shells",
                     .histories = 100};
    tallies_study.run(&bench);
    table *rows = &bench.tables[study_index(&tallies_study)];
    assert_int_equal(table_rows(rows), 1);
    assert_string_equal(table_text(rows, 0, "case"), "shells");
    assert_int_equal(bench.exit_status, 0);
    table_free(rows);
    tracks_free(&bench.loaded);
}

static void without_gnuplot_it_says_how_to_plot(void **state)
{
    (void)state;
    expect_text(expect_status(0, "PATH=/nowhere " SMALL_RUN "flux")->err, "make plots");
    assert_true(file_exists("results/m-partial/flux.csv"));
    assert_false(file_exists("plots"));
}

static void compare_marks_only_differences_beyond_the_spread(void **state)
{
    (void)state;
    expect_status(0, "mkdir a b");
    write_text_file("a/kernels.csv", "workload,kernel,crossings_per_s,spread\n"
                                     "w,same,100,0.03\nw,slower,100,0.03\nw,gone,1,0\n");
    write_text_file("b/kernels.csv", "workload,kernel,crossings_per_s,spread\n"
                                     "w,slower,90,0.03\nw,same,105,0.03\n");
    const char *printed = expect_status(0, BENCH "compare a b | tr -s ' '")->out;
    expect_text(printed, "w same 100 105 1.050 \n");
    expect_text(printed, "w slower 100 90 0.900 * lower");
    expect_text(printed, "w gone 1 only in A");
    write_text_file("b/kernels.csv", "workload,kernel\ncut\n");
    expect_text(expect_status(2, BENCH "compare a b")->err, "b/kernels.csv");
    expect_text(expect_status(2, BENCH "compare a nowhere")->err, "no study in common");
}

static void bad_usage_is_refused_before_anything_is_written(void **state)
{
    (void)state;
    expect_text(expect_status(2, BENCH "--workloads point,pont")->err,
                "'pont'; choose from coarse");
    expect_text(expect_status(2, BENCH "--kernels ''")->err, "unknown kernel");
    expect_text(expect_status(2, BENCH "--cases does")->err, "unknown case 'does'");
    expect_text(expect_status(2, BENCH "everything")->err, "unknown study");
    expect_text(expect_status(2, BENCH "--histories 2.5")->err, "whole number");
    expect_text(expect_status(2, BENCH "plots")->err, "run the benchmark first");
    assert_false(file_exists("results"));
}

static void every_study_is_a_make_target(void **state)
{
    (void)state;
    for (int n = 0; n < STUDY_COUNT; n++) {
        expect_status(0, "grep -A1 ^STUDY_NAMES \"$TT_ROOT\"/make/bench.mk | grep -qw %s",
                      studies[n]->name);
    }
}

#define IN_SCRATCH(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_tally_fails_the_run),
        cmocka_unit_test(the_floor_follows_the_heaviest_weight_of_each_bin),
        cmocka_unit_test(shared_out_references_equal_one_sequential_tally),
        cmocka_unit_test(every_kind_of_case_is_checked),
        cmocka_unit_test(a_wrong_deviation_fails_the_run),
        cmocka_unit_test(the_baseline_scores_as_sequential_does),
        cmocka_unit_test(event_order_takes_a_flight_of_each_live_history_in_turn),
        cmocka_unit_test(scramble_is_one_to_one),
        IN_SCRATCH(text_survives_a_csv_file),
        IN_SCRATCH(a_limited_run_reports_beside_the_full_one),
        IN_SCRATCH(real_tallies_run_alone_and_in_part),
        IN_SCRATCH(the_set_up_of_tetrahedra_is_measured),
        IN_SCRATCH(the_collector_study_checks_its_sums),
        IN_SCRATCH(the_report_opens_with_ratios_to_the_faster_plain_kernel),
        IN_SCRATCH(the_readme_takes_its_figures_from_a_report),
        cmocka_unit_test(cases_that_would_crowd_the_memory_are_left_out),
        IN_SCRATCH(without_gnuplot_it_says_how_to_plot),
        IN_SCRATCH(compare_marks_only_differences_beyond_the_spread),
        IN_SCRATCH(bad_usage_is_refused_before_anything_is_written),
        IN_SCRATCH(every_study_is_a_make_target)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
