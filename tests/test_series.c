/* A VTK file per batch, and their index. */
#include "tests/support/command.h"
#include "tracktally.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cmocka.h>

typedef struct series_run {
    tt_tally *tally;
    tt_series *series;
} series_run;

static series_run start_run(void)
{
    const tt_axis unit = {.count = 1, .high = 1};
    tt_mesh *mesh = NULL;
    assert_int_equal(tt_mesh_create(&(tt_mesh_options){.axis = {unit, unit, unit}}, &mesh, NULL),
                     TT_OK);
    series_run run = {0};
    const tt_tally_options options = {.mesh = mesh, .kernel = "sequential"};
    assert_int_equal(tt_tally_create(&options, &run.tally, NULL), TT_OK);
    tt_mesh_destroy(mesh);
    assert_int_equal(tt_series_create(run.tally, "a.pvd", &run.series, NULL), TT_OK);
    return run;
}

static tt_status add_batch(const series_run *run)
{
    assert_int_equal(tt_tally_end_batch(run->tally, 1, NULL), TT_OK);
    return tt_series_add(run->series, NULL);
}

static void end_run(const series_run *run)
{
    tt_series_destroy(run->series);
    tt_tally_destroy(run->tally);
}

static struct stat expect_index_of(int batches)
{
    expect_status(0,
                  "(echo '<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
                  "<Collection>'; seq %d | sed 's|.*|<DataSet timestep=\"&\" file=\"a_&.vtr\"/>|'; "
                  "echo '</Collection>\n</VTKFile>') | diff - a.pvd",
                  batches);
    struct stat index;
    assert_int_equal(stat("a.pvd", &index), 0);
    return index;
}

static void the_index_is_whole_after_each_batch_and_grows_in_place(void **state)
{
    (void)state;
    const series_run run = start_run();
    assert_int_equal(add_batch(&run), TT_OK);
    const ino_t first = expect_index_of(1).st_ino;
    for (int batch = 2; batch <= 11; batch++) {
        assert_int_equal(add_batch(&run), TT_OK);
        assert_int_equal(expect_index_of(batch).st_ino, first);
    }
    assert_int_equal(tt_series_add(run.series, NULL), TT_OK);
    expect_index_of(11);
    end_run(&run);
}

static void an_index_that_was_removed_or_changed_is_written_anew(void **state)
{
    (void)state;
    const series_run run = start_run();
    const char *const changes[] = {"echo old >a.pvd", "rm a.pvd", "true", "echo >>a.pvd"};
    for (int n = 0; n < 4; n++) {
        expect_status(0, "%s", changes[n]);
        assert_int_equal(add_batch(&run), TT_OK);
        expect_index_of(n + 1);
    }
    end_run(&run);
}

static void an_index_that_cannot_grow_stays_whole(void **state)
{
    (void)state;
    enum { BATCHES = 40 }; /* the index is then larger than a batch's file */
    const series_run run = start_run();
    for (int batch = 0; batch < BATCHES; batch++) {
        assert_int_equal(add_batch(&run), TT_OK);
    }
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    const struct rlimit tight = {expect_index_of(BATCHES).st_size + 5, limit.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    const tt_status status = add_batch(&run);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(status, TT_NO_RESOURCE);
    assert_true(file_exists("a_41.vtr"));
    expect_index_of(BATCHES);
    assert_int_equal(add_batch(&run), TT_OK);
    expect_index_of(BATCHES + 2);
    end_run(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_index_is_whole_after_each_batch_and_grows_in_place),
        scratch_test(an_index_that_was_removed_or_changed_is_written_anew),
        scratch_test(an_index_that_cannot_grow_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
