/* A container's memory limit, in control groups that the test lays out in its own folder. */
#include "core/cgroup.h"
#include "tests/support/command.h"
#include "tests/support/tallies.h"

/* The linker sends the library's call here: see make/tally.mk. */
size_t __real_tt_cgroup_memory_limit(const char *membership, const char *mount);
size_t __wrap_tt_cgroup_memory_limit(const char *membership, const char *mount);

size_t __wrap_tt_cgroup_memory_limit(const char *membership, const char *mount)
{
    assert_string_equal(membership, "/proc/self/cgroup");
    assert_string_equal(mount, "/sys/fs/cgroup");
    return __real_tt_cgroup_memory_limit("cgroup", "fs");
}

static void the_lowest_limit_above_the_process_holds(void **state)
{
    (void)state;
    static const struct {
        const char *membership, *limits;
        size_t bytes;
    } cases[] = {
        {"0::/\n", "echo 5000000000 >memory.max", 5000000000},
        {"0::/\n", "echo max >memory.max", SIZE_MAX},
        {"0::/job/step\n", "echo 700 >job/memory.max; echo max >job/step/memory.max", 700},
        {"0::/job/step\n", "echo 700 >job/memory.max; echo 600 >job/step/memory.max", 600},
        {"0::/job\n", "echo 600 >job/step/memory.max", SIZE_MAX},
        {"5:cpu:/\n4:memory:/job\n0::/\n",
         "echo 800 >memory/job/memory.limit_in_bytes; "
         "echo 9223372036854771712 >memory/memory.limit_in_bytes",
         800},
        {"4:memory:/docker/unseen\n", "echo 900 >memory/memory.limit_in_bytes", 900},
        {"4:cpu:/job\n\nnonsense", "echo 800 >memory/job/memory.limit_in_bytes", SIZE_MAX}};
    assert_int_equal(__real_tt_cgroup_memory_limit("cgroup", "fs"), SIZE_MAX);
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("cgroup", cases[n].membership);
        expect_status(0, "rm -rf fs; mkdir -p fs/job/step fs/memory/job; cd fs; %s",
                      cases[n].limits);
        assert_int_equal(__real_tt_cgroup_memory_limit("cgroup", "fs"), cases[n].bytes);
    }
}

static void storage_keeps_within_the_limit(void **state)
{
    (void)state;
    write_text_file("cgroup", "0::/\n");
    expect_status(0, "mkdir fs && echo 100000000 >fs/memory.max");
    tt_mesh *mesh = make_cube(200, 1); /* 192 MB if dense */
    tt_tally_options options = {.mesh = mesh, .kernel = "sequential"};
    tt_tally *tally = make_tally(&options);
    assert_int_equal(summary_of(tally).storage, TT_STORAGE_SPARSE);
    tt_tally_destroy(tally);

    tt_error error;
    options.storage = TT_STORAGE_DENSE;
    assert_int_equal(tt_tally_create(&options, &tally, &error), TT_NO_RESOURCE);
    expect_text(error.message, "needs 0.192 GB and at most 0.1 GB is free");
    assert_int_equal(tt_buffer_reserve(&(tt_buffer){0}, 2000000, &error), TT_NO_RESOURCE);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(the_lowest_limit_above_the_process_holds),
                                       scratch_test(storage_keeps_within_the_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
