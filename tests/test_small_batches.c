/* Small batches are scored many at a time, in a table that is sized from the pass before. */
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"

enum { CELLS = 400, SHORT_ONES = 300, HISTORIES = 400 };

/* Each short history crosses one voxel, and each later one a whole row. */
static tt_buffer lengthening_histories(void)
{
    tt_buffer segments = {.fields = TT_WEIGHT | TT_HISTORY};
    for (int n = 0; n < HISTORIES; n++) {
        append_segment(&segments, &(tt_segment){.position = {0.25, 0.5 + n % 3, 0.5},
                                                .direction = {1, 0, 0},
                                                .length = n < SHORT_ONES ? 0.5 : CELLS,
                                                .weight = 1 + n % 7,
                                                .history = n});
    }
    return segments;
}

static tt_tally *ended_one_by_one(tt_tally_options options, const tt_buffer *segments)
{
    options.kernel = "sequential";
    tt_tally *tally = make_tally(&options);
    const tt_segments all = tt_buffer_segments(segments);
    for (int n = 0; n < HISTORIES; n++) {
        const tt_segments one = tt_segments_slice(&all, n, 1);
        EXPECT_OK(tt_tally_score(tally, &one, &error));
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    }
    return tally;
}

static void a_pass_that_outgrows_its_table_counts_once(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_mesh(&(tt_mesh_options){
        .axis = {EVEN_AXIS(0, CELLS, CELLS), EVEN_AXIS(0, 3, 3), EVEN_AXIS(0, 1, 1)}});
    tt_buffer segments = lengthening_histories();
    for (int kind = 0; kind < 4; kind++) {
        const tt_tally_options options = {.mesh = mesh,
                                          .kernel = kernel->name,
                                          .exact = kind % 2 != 0,
                                          .storage =
                                              kind / 2 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
        tt_tally *tally = make_tally(&options);
        score_planned(tally, &segments, HISTORIES, HISTORIES, HISTORIES);
        const unsigned paths = TT_SMALL_BATCHES | TT_REPEATED_PASS;
        assert_int_equal(tt_tally_paths(tally) & paths, paths);
        const tt_counts counts = summary_of(tally).counts;
        assert_int_equal(counts.segments, HISTORIES);
        assert_int_equal(counts.crossings, SHORT_ONES + (HISTORIES - SHORT_ONES) * CELLS);

        /* Every score and square is a short binary fraction, so even doubles add up exactly. */
        assert_int_equal(final_digest(tally), final_digest(ended_one_by_one(options, &segments)));
    }
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(a_pass_that_outgrows_its_table_counts_once)};
    return run_kernel_tests("small batches", tests, sizeof tests / sizeof *tests);
}
