/* Files appear whole or not at all. */
#include "io/hdf5.h"
#include "tests/support/command.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cmocka.h>

static void expect_file(const char *path, const char *text)
{
    assert_string_equal(expect_status(0, "cat %s", path)->out, text);
}

static void expect_listing(const char *names)
{
    assert_string_equal(expect_status(0, "ls -A | xargs")->out, names);
}

static void only_a_commit_replaces_the_file(void **state)
{
    (void)state;
    write_text_file("a", "old");
    for (int commit = 0; commit <= 1; commit++) {
        tt_output output;
        assert_int_equal(tt_output_open(&output, "a", NULL), TT_OK);
        tt_output_print(&output, "new %d", 1);
        assert_int_equal(tt_output_finish(&output, NULL), TT_OK);
        expect_file("a", "old");
        if (commit) {
            assert_int_equal(tt_output_commit(&output, NULL), TT_OK);
        }
        tt_output_close(&output);
        expect_file("a", commit ? "new 1" : "old");
        expect_listing("a\n");
    }
}

static void permissions_are_the_usual_ones_or_those_of_the_earlier_file(void **state)
{
    (void)state;
    const mode_t mask = umask(022);
    assert_int_equal(tt_file_write("a", "1", 1, NULL), TT_OK);
    umask(mask);
    assert_string_equal(expect_status(0, "stat -c %%a a; chmod 640 a")->out, "644\n");
    assert_int_equal(tt_file_write("a", "2", 1, NULL), TT_OK);
    assert_string_equal(expect_status(0, "stat -c %%a a")->out, "640\n");
}

static void links_stay_links(void **state)
{
    (void)state;
    expect_status(0, "mkdir d && ln -s target d/link && ln -s d/link a");
    assert_int_equal(tt_file_write("a", "1", 1, NULL), TT_OK);
    assert_int_equal(tt_file_write("a", "2", 1, NULL), TT_OK);
    expect_status(0, "test -L a && test -L d/link");
    expect_file("d/target", "2");
}

static void an_open_file_is_written_in_place(void **state)
{
    (void)state;
    write_text_file("log", "first ");
    FILE *log = fopen("log", "a");
    assert_non_null(log);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(log));
    assert_int_equal(tt_file_write(path, "second", 6, NULL), TT_OK);
    fclose(log);
    expect_file("log", "first second");
}

static void bad_paths_are_bad_input(void **state)
{
    (void)state;
    expect_status(0, "mkdir d && touch f && ln -s loop loop");
    const char *const paths[] = {"d", "missing/a", "f/a", "loop", ""};
    for (size_t n = 0; n < sizeof paths / sizeof *paths; n++) {
        tt_error error;
        assert_int_equal(tt_output_check(paths[n], &error), TT_BAD_INPUT);
        expect_text(error.message, "cannot write");
    }
    assert_int_equal(tt_output_check("a", NULL), TT_OK);
    expect_listing("d f loop\n");
}

static tt_status write_hdf5(const char *path, rlim_t room)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
    tt_output output;
    tt_output_open(&output, path, NULL);
    tt_hdf5 file;
    tt_hdf5_create(&file, &output);
    tt_hdf5_put_text(&file, file.root, "title", "squares");
    const hid_t dataset = tt_hdf5_dataset(&file, file.root, "values", H5T_NATIVE_INT,
                                          &(tt_hdf5_shape){.rank = 1, .chunk = {64}});
    for (int n = 0; n < 1000; n++) {
        tt_hdf5_append(&file, dataset, H5T_NATIVE_INT, 1, &(int){n * n});
    }
    tt_status status = tt_hdf5_finish(&file, NULL);
    if (status == TT_OK) {
        status = tt_output_commit(&output, NULL);
    }
    tt_output_close(&output);
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
}

static void hdf5_survives_a_disk_that_fills_at_any_point(void **state)
{
    (void)state;
    assert_int_equal(write_hdf5("a.h5", 1 << 20), TT_OK);
    struct stat whole;
    assert_int_equal(stat("a.h5", &whole), 0);
    for (off_t room = whole.st_size - 1; room >= 0; room -= 701) {
        assert_int_equal(write_hdf5("a.h5", room), TT_NO_RESOURCE);
    }
    expect_listing("a.h5\n");
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);

    hid_t file;
    assert_int_equal(tt_hdf5_open("a.h5", &file, NULL), TT_OK);
    int last = 0;
    assert_true(
        tt_hdf5_read_rows(H5Dopen2(file, "values", H5P_DEFAULT), H5T_NATIVE_INT, 999, 1, &last));
    assert_int_equal(last, 999 * 999);
    tt_hdf5_close(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(only_a_commit_replaces_the_file),
        scratch_test(permissions_are_the_usual_ones_or_those_of_the_earlier_file),
        scratch_test(links_stay_links),
        scratch_test(an_open_file_is_written_in_place),
        scratch_test(bad_paths_are_bad_input),
        scratch_test(hdf5_survives_a_disk_that_fills_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
