/* A host program that uses HDF5 itself, and calls the library in between. */
#include "io/results/hdf5_result.h"
#include "io/results/provenance.h"
#include "tests/support/command.h"
#include "tracktally.h"

#include <hdf5.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { THREADS = 4, ROUNDS = 5 };

static void make_files(void)
{
    expect_status(0, "cp \"$TT_ROOT\"/tests/openmc/periodic/*.h5 . && "
                     "tracktally walk --histories 20 -o ours.h5 && "
                     "tracktally tally ours.h5 --cube 3,1 -o result.h5 && "
                     "head -c 3000 result.h5 >cut.h5");
}

/* Copies a file's tracks to another. */
static tt_status copy_tracks(const char *path, const char *copy)
{
    tt_track_reader *reader = NULL;
    tt_track_writer *writer = NULL;
    tt_status status =
        tt_track_reader_create(&(tt_track_options){.paths = &path, .path_count = 1}, &reader, NULL);
    if (status == TT_OK) {
        const int64_t histories = tt_track_reader_info(reader).histories;
        status = tt_track_writer_create(copy, 0, 0, histories, &writer, NULL);
    }
    tt_segments chunk;
    while (status == TT_OK && (status = tt_track_reader_next(reader, &chunk, NULL)) == TT_OK &&
           chunk.count > 0) {
        status = tt_track_writer_append(writer, &chunk, NULL);
    }
    status = status == TT_OK ? tt_track_writer_finish(writer, NULL) : status;
    tt_track_writer_destroy(writer);
    tt_track_reader_destroy(reader);
    return status;
}

static tt_status copy_result(const char *path, const char *copy)
{
    tt_tally *tally = NULL;
    tt_provenance *provenance = NULL;
    tt_status status = tt_results_merge(1, &path, &tally, &provenance, NULL);
    if (status == TT_OK) {
        const tt_write_options options = {.provenance = provenance};
        status = tt_results_write(tally, 1, &copy, &options, NULL);
    }
    tt_provenance_destroy(provenance);
    tt_tally_destroy(tally);
    tt_comparison comparison;
    return status == TT_OK ? tt_results_compare(copy, path, 0, &comparison, NULL) : status;
}

static tt_status audit(const char *statepoint)
{
    const tt_audit_options options = {.track_paths = (const char *[]){"tracks.h5"},
                                      .track_count = 1,
                                      .statepoint_path = statepoint,
                                      .kernel = "sequential"};
    tt_audit findings = {0};
    const tt_status status = tt_audit_run(&options, &findings, NULL);
    tt_audit_free(&findings);
    return status;
}

/* Goes through every kind of HDF5 file, good and bad. Threads may call it. */
static bool use_the_library(const char *output)
{
    return copy_tracks("ours.h5", output) == TT_OK && copy_tracks("tracks.h5", output) == TT_OK &&
           copy_result("result.h5", output) == TT_OK && audit("statepoint.h5") == TT_OK &&
           copy_tracks("cut.h5", output) == TT_BAD_INPUT &&
           copy_tracks("result.h5", output) == TT_BAD_INPUT &&
           copy_result("cut.h5", output) == TT_BAD_INPUT &&
           copy_result("ours.h5", output) == TT_BAD_INPUT &&
           copy_result("missing.h5", output) == TT_BAD_INPUT && audit("ours.h5") == TT_BAD_INPUT;
}

static herr_t count_old_report(void *reports)
{
    ++*(int *)reports;
    return 0;
}

static herr_t count_report(hid_t stack, void *reports)
{
    (void)stack;
    return count_old_report(reports);
}

static void expect_only_the_hosts_error(const int *reports)
{
    assert_true(use_the_library("copy.h5"));
    assert_int_equal(*reports, 0);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 0);
    assert_true(H5Fopen("cut.h5", H5F_ACC_RDONLY, H5P_DEFAULT) < 0);
    assert_int_equal(*reports, 1);
}

static void the_error_handler_hears_of_the_hosts_errors_alone(void **state)
{
    (void)state;
    make_files();
    static int reports;
#ifndef H5_NO_DEPRECATED_SYMBOLS
    H5Eset_auto1(count_old_report, &reports);
    expect_only_the_hosts_error(&reports);
    reports = 0;
#endif
    H5Eset_auto2(H5E_DEFAULT, count_report, &reports);
    expect_only_the_hosts_error(&reports);
}

static size_t cache_limit(hid_t file)
{
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    assert_true(H5Fget_mdc_config(file, &config) >= 0);
    return config.max_size;
}

static void files_that_both_have_open_stay_open(void **state)
{
    (void)state;
    make_files();
    const char *const names[][2] = {{"ours.h5", "x"},
                                    {"tracks.h5", "track_1_1_1"},
                                    {"result.h5", "state/bins"},
                                    {"statepoint.h5", "tallies"}};
    enum { FILES = sizeof names / sizeof *names };
    for (int degree = H5F_CLOSE_DEFAULT; degree <= H5F_CLOSE_STRONG; degree++) {
        const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fclose_degree(access, degree);
        hid_t files[FILES];
        hid_t objects[FILES];
        for (int n = 0; n < FILES; n++) {
            files[n] = H5Fopen(names[n][0], n % 2 ? H5F_ACC_RDONLY : H5F_ACC_RDWR, access);
            objects[n] = H5Oopen(files[n], names[n][1], H5P_DEFAULT);
        }
        const size_t limit = cache_limit(files[1]);
        assert_true(use_the_library("copy.h5"));
        assert_int_equal(cache_limit(files[1]), limit);
        assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 2 * FILES);
        for (int n = 0; n < FILES; n++) {
            assert_true(H5Oclose(objects[n]) >= 0 && H5Fclose(files[n]) >= 0);
        }
        H5Pclose(access);
    }
}

static void the_host_can_open_a_file_that_the_library_holds(void **state)
{
    (void)state;
    make_files();
    tt_result *result = NULL;
    assert_int_equal(tt_result_open("result.h5", &result, NULL), TT_OK);
    const hid_t file = H5Fopen("result.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t bins = H5Dopen2(file, "state/bins", H5P_DEFAULT);
    tt_result_close(result);
    assert_true(H5Dclose(bins) >= 0 && H5Fclose(file) >= 0);
}

static void *use_repeatedly(void *output)
{
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        sound &= use_the_library(output);
    }
    return sound ? output : NULL;
}

static void threads_may_use_files_at_once(void **state)
{
    (void)state;
    make_files();
    pthread_t threads[THREADS];
    char outputs[THREADS][16];
    for (int n = 0; n < THREADS; n++) {
        snprintf(outputs[n], sizeof outputs[n], "%d.h5", n);
        assert_int_equal(pthread_create(&threads[n], NULL, use_repeatedly, outputs[n]), 0);
    }
    int sound = 0;
    for (int n = 0; n < THREADS; n++) {
        void *outcome = NULL;
        sound += pthread_join(threads[n], &outcome) == 0 && outcome == outputs[n];
    }
    assert_int_equal(sound, THREADS);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

static void expect_provenance(const tt_result *result)
{
    tt_provenance *provenance = calloc(1, sizeof *provenance);
    assert_non_null(provenance);
    assert_true(tt_provenance_read(provenance, result->file));
    assert_int_equal(provenance->count, 1);
    assert_string_equal(provenance->origins[0].file, "ours.h5");
    tt_provenance_destroy(provenance);
}

/* An order in which three threads that merge one file can take the lock. */
static void provenance_is_read_after_its_first_reader_has_closed(void **state)
{
    (void)state;
    make_files();
    tt_result *results[3] = {NULL};
    for (int n = 0; n < 3; n++) {
        assert_int_equal(tt_result_open("result.h5", &results[n], NULL), TT_OK);
    }
    expect_provenance(results[0]);
    expect_provenance(results[1]);
    tt_result_close(results[0]);
    expect_provenance(results[2]);
    tt_result_close(results[1]);
    tt_result_close(results[2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_error_handler_hears_of_the_hosts_errors_alone),
        scratch_test(files_that_both_have_open_stay_open),
        scratch_test(the_host_can_open_a_file_that_the_library_holds),
        scratch_test(threads_may_use_files_at_once),
        /* Last, as a crash in it would keep the lock. */
        scratch_test(provenance_is_read_after_its_first_reader_has_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
