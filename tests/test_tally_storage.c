/* Dense, sparse and automatic storage, and moving sums between tallies. */
#include "tally/tally.h"
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <stdlib.h>
#include <string.h>

/* The first pool holds 1024 pages, and this mesh has 8000. */
static void a_growing_pool_loses_and_doubles_nothing(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(80, 0.1);
    tt_buffer near = random_segments(1, 200, 0.5, 1);
    tt_buffer wide = random_segments(2, many_segments(kernel) / 10, 4, 1);
    for (int exact = 0; exact < 2; exact++) {
        tt_tally *tallies[2];
        for (int n = 0; n < 2; n++) {
            tallies[n] = make_tally(&(tt_tally_options){.mesh = mesh,
                                                        .kernel = kernel->name,
                                                        .exact = exact,
                                                        .storage = TT_STORAGE_DENSE + n});
            score_batch(tallies[n], &near, 10);
            score_buffer(tallies[n], &near);
            score_batch(tallies[n], &wide, 10);
        }
        const bin_values dense = read_means(tallies[0]);
        expect_bins("sparse", read_means(tallies[1]), dense, exact ? 0 : 1e-11, 0);
        free(dense.value);
        const tt_summary summaries[] = {summary_of(tallies[0]), summary_of(tallies[1])};
        assert_int_equal(summaries[1].storage, TT_STORAGE_SPARSE);
        assert_int_equal(summaries[1].counts.segments, 2 * near.count + wide.count);
        assert_int_equal(summaries[1].counts.crossings, summaries[0].counts.crossings);
        assert_int_equal(summaries[1].scored_bins, summaries[0].scored_bins);
        assert_true(!exact || digest_of(tallies[0]) == digest_of(tallies[1]));
        tt_tally_destroy(tallies[0]);
        tt_tally_destroy(tallies[1]);
    }
    tt_buffer_free(&wide);
    tt_buffer_free(&near);
    tt_mesh_destroy(mesh);
}

static void a_box_is_that_part_of_the_whole(const tt_kernel_info *kernel)
{
    enum { NI = 5, NJ = 3, NK = 6 };
    tt_mesh *mesh = make_cube(13, 0.5);
    tt_buffer segments = random_segments(3, 300, 2, 2);
    tt_tally *tally = make_tally(
        &(tt_tally_options){.mesh = mesh, .kernel = kernel->name, .storage = TT_STORAGE_SPARSE});
    score_planned(tally, &segments, 300, 3, 300);
    const bin_values means = read_means(tally);
    const bin_values deviations = read_deviations(tally);
    double mean[NI * NJ * NK];
    double deviation[NI * NJ * NK];
    tt_box box = {{3, 6, 7}, {NI, NJ, NK}};
    EXPECT_OK(tt_tally_read(tally, &box, 0, 0, mean, deviation, &error));
    for (int n = 0; n < NI * NJ * NK; n++) {
        const int64_t bin =
            voxel_number(mesh, (const int64_t[]){3 + n % NI, 6 + n / NI % NJ, 7 + n / NI / NJ});
        assert_true(mean[n] == means.value[bin] && deviation[n] == deviations.value[bin]);
    }
    tt_error error;
    box.first[2]++;
    expect_bad_input(tt_tally_read(tally, &box, 0, 0, mean, NULL, &error), &error, "leaves");
    free(means.value);
    free(deviations.value);
    tt_tally_destroy(tally);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* A mesh that would take 1.6 TB if dense, with a batch for each history. */
static void memory_follows_the_tracks(const tt_kernel_info *kernel)
{
    if (strstr(kernel->name, "voxel") != NULL) {
        skip(); /* their work follows the mesh */
    }
    tt_mesh *mesh = make_cube(4096, 0.02);
    tt_walk *walk =
        make_walk(&(tt_walk_options){.mean_free_path = 1, .scatter_ratio = 0.5, .energy = 1});
    tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
    tt_tally *tally = make_tally(&options);
    run_planned(tally, walk, 300, 300);
    const tt_summary summary = summary_of(tally);
    assert_int_equal(summary.storage, TT_STORAGE_SPARSE);
    assert_in_range(summary.bytes, 8 * summary.scored_bins, 2000 * summary.scored_bins);
    assert_true(fabs(summary.length_inside / summary.counts.length - 1) < 1e-12);
    tt_tally_destroy(tally);

    tt_error error;
    options.storage = TT_STORAGE_DENSE;
    assert_int_equal(tt_tally_create(&options, &tally, &error), TT_NO_RESOURCE);
    assert_null(tally);
    expect_text(error.message, "needs 1.65e+03 GB");
    expect_text(error.message, "GB is free");
    tt_walk_destroy(walk);
    tt_mesh_destroy(mesh);
}

/* The smallest mesh that starts sparse is large, so one kernel a processor tries it. */
static void automatic_storage_turns_dense_when_tracks_spread(const tt_kernel_info *kernel)
{
    if (strcmp(kernel->name, "openmp") != 0 && strcmp(kernel->name, "cuda-track") != 0) {
        skip();
    }
    tt_mesh *mesh = make_cube(352, 1);
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    tt_buffer rods = {0};
    for (int j = 0; j < 88; j++) {
        for (int k = 0; k < 23; k++) {
            append_segment(&rods, &(tt_segment){.position = {-200, 4 * j - 175.5, 4 * k + 0.5},
                                                .direction = {1, 0, 0},
                                                .length = 400});
        }
    }
    score_buffer(tally, &rods);
    EXPECT_OK(tt_tally_wait(tally, &error)); /* or a GPU scores both calls as one */
    score_batch(tally, &rods, 1);
    const tt_summary summary = summary_of(tally);
    assert_int_equal(summary.storage, TT_STORAGE_DENSE);
    assert_int_equal(summary.scored_bins, 352 * rods.count);
    assert_true(summary.length_inside == 2.0 * 352 * (double)rods.count);
    tt_buffer_free(&rods);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

/* As allocated where the kernel runs. Call it before reading, which moves the sums to the host. */
static int64_t allocated_planes(const tt_tally *tally, const tt_kernel_info *kernel)
{
    const tt_pool *pool = &tally->batches.store.pool;
    assert_true(pool->sparse);
    assert_int_equal(pool->memory, kernel->on_gpu ? TT_DEVICE : TT_HOST);
    size_t bytes = 0;
    for (int kind = 0; kind < TT_SUM_KINDS; kind++) {
        bytes += tt_accumulator_of(kind).part == TT_ENDED_BATCHES ? pool->sums[kind].bytes : 0;
    }
    return (int64_t)(bytes / sizeof(tt_word)) / (pool->capacity * TT_PAGE_WORDS);
}

/* Of the 27 planes of totals and squares. The pool grows on the way, and must keep its planes. */
static void
exact_sparse_statistics_allocate_the_planes_that_they_reach(const tt_kernel_info *kernel)
{
    enum { HISTORIES = 2000 };
    tt_mesh *mesh = make_cube(80, 0.1);
    for (int batches = 2; batches <= HISTORIES; batches += HISTORIES - 2) {
        tt_tally *tallies[2];
        for (int n = 0; n < 2; n++) {
            tt_buffer segments = random_segments(4, HISTORIES, 4, 1);
            tallies[n] = make_tally(&(tt_tally_options){.mesh = mesh,
                                                        .kernel = kernel->name,
                                                        .exact = true,
                                                        .storage = TT_STORAGE_DENSE + n});
            score_planned(tallies[n], &segments, HISTORIES, batches, HISTORIES);
            const int64_t planes = n ? allocated_planes(tallies[n], kernel) : 0;
            for (int64_t index = 0; index < segments.count; index++) {
                segments.weight[index] *= 0x1p-64;
            }
            score_planned(tallies[n], &segments, HISTORIES, batches, HISTORIES);
            if (n == 1) {
                assert_in_range(planes, 2, 9);
                assert_int_equal(allocated_planes(tallies[n], kernel), planes + 2 + 4);
            }
            tt_buffer_free(&segments);
        }
        assert_int_equal(final_digest(tallies[0]), final_digest(tallies[1]));
    }
    tt_mesh_destroy(mesh);
}

static void transfer(tt_tally *from, tt_tally *to, tt_part part)
{
    enum { CHUNK = 1000, MOST_WORDS = 27 };
    static int64_t bins[CHUNK];
    static int64_t words[CHUNK * MOST_WORDS];
    assert_in_range(tt_tally_state_words(from, part), 1, MOST_WORDS);
    for (int64_t count = CHUNK, next = 0; count == CHUNK; next = bins[CHUNK - 1] + 1) {
        EXPECT_OK(tt_tally_export(from, part, next, CHUNK, bins, words, &count, &error));
        EXPECT_OK(tt_tally_import(to, part, count, bins, words, &error));
    }
}

/* Three batches in one tally, and the same with the first and half the last in another. */
static void exported_state_adds_up(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(48, 0.25);
    tt_buffer parts[4];
    for (int n = 0; n < 4; n++) {
        parts[n] = random_segments(n, 400, 6, 3);
    }
    for (int variant = 0; variant < 2; variant++) {
        tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .exact = variant};
        tt_tally *whole = make_tally(&options);
        tt_tally *other = make_tally(&options);
        options.storage = TT_STORAGE_SPARSE;
        tt_tally *merged = make_tally(&options);
        score_batch(whole, &parts[0], 5);
        score_batch(whole, &parts[1], 6);
        score_buffer(whole, &parts[2]);
        score_batch(whole, &parts[3], 7);
        score_batch(other, &parts[0], 5);
        score_buffer(other, &parts[2]);
        score_batch(merged, &parts[1], 6);
        transfer(other, merged, TT_ENDED_BATCHES);
        transfer(other, merged, TT_OPEN_BATCH);
        const tt_counts counts = summary_of(other).counts;
        tt_tally_add_counts(merged, &counts);
        score_batch(merged, &parts[3], 7);
        const bin_values deviations = read_deviations(whole);
        expect_bins("merged", read_deviations(merged), deviations, 1e-9, 0);
        assert_true(!options.exact || digest_of(merged) == digest_of(whole));
        free(deviations.value);
        tt_tally_destroy(whole);
        tt_tally_destroy(other);
        tt_tally_destroy(merged);
    }
    for (int n = 0; n < 4; n++) {
        tt_buffer_free(&parts[n]);
    }
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(a_growing_pool_loses_and_doubles_nothing),
        KERNEL_TEST(a_box_is_that_part_of_the_whole),
        KERNEL_TEST(memory_follows_the_tracks),
        KERNEL_TEST(automatic_storage_turns_dense_when_tracks_spread),
        KERNEL_TEST(exact_sparse_statistics_allocate_the_planes_that_they_reach),
        KERNEL_TEST(exported_state_adds_up)};
    return run_kernel_tests("storage", tests, sizeof tests / sizeof *tests);
}
