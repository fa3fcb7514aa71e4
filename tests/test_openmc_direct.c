/* OpenMC's datasets, read from the file's own bytes, are what libhdf5 reads. */
#include "io/hdf5.h"
#include "io/tracks/openmc_index.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"
#include "tests/support/tracks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static void expect_as_libhdf5_reads(const tt_openmc_index *index, const tt_openmc_track *track)
{
    char place[512];
    tt_openmc_locate(index, track, place, sizeof place);
    const hid_t dataset =
        H5Dopen2(index->files[track->run->file], strrchr(place, ' ') + 1, H5P_DEFAULT);
    tt_openmc_track expected = {0};
    const char *fault;
    assert_int_equal(tt_openmc_track_read(dataset, index->state_type, true, &expected, &fault),
                     TT_OK);
    H5Dclose(dataset);
    const int32_t count = expected.particles;
    assert_int_equal(track->particles, count);
    assert_memory_equal(track->offsets, expected.offsets, (count + 1) * sizeof(int32_t));
    assert_memory_equal(track->kinds, expected.kinds, count * sizeof(int32_t));
    for (int32_t at = 0; at < expected.offsets[count]; at++) {
        assert_memory_equal(&track->states[at], &expected.states[at],
                            offsetof(tt_state, material) + sizeof(int32_t));
    }
    tt_openmc_track_free(&expected);
}

/* Reads and checks every dataset, and returns how many libhdf5 was asked for. */
static int64_t read_all(char *path, char *other_path)
{
    tt_track_input inputs[] = {{.path = path}, {.path = other_path}};
    const tt_track_reader reader = {.inputs = inputs, .input_count = other_path != NULL ? 2 : 1};
    tt_openmc_index index;
    tt_openmc_track track = {0};
    assert_int_equal(tt_openmc_index_create(&index, &reader, 1, INT64_MAX, NULL), TT_OK);
    assert_true(index.datasets > 1);
    for (int64_t n = 0; n < index.datasets; n++) {
        assert_int_equal(tt_openmc_read(&index, n, true, &track, NULL), TT_OK);
        expect_as_libhdf5_reads(&index, &track);
    }
    tt_openmc_track_free(&track);
    tt_openmc_index_free(&index);
    return index.reads_by_libhdf5;
}

static void real_runs_need_libhdf5_once(void **state)
{
    (void)state;
    static const char *const runs[] = {"eigenvalue", "photons", "split", "ww_shared_bank"};
    for (size_t run = 0; run < sizeof runs / sizeof *runs; run++) {
        expect_status(0, "cp -f \"$TT_ROOT/tests/openmc/%s/tracks.h5\" t.h5", runs[run]);
        assert_int_equal(read_all("t.h5", NULL), 1);
    }
}

static hid_t create_file(const char *path, H5F_libver_t format, hsize_t user_block)
{
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_userblock(creation, user_block);
    H5Pset_libver_bounds(access, format, H5F_LIBVER_LATEST);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    put_attribute(file, "version", 2, (int32_t[]){3, 1});
    H5Pclose(creation);
    H5Pclose(access);
    return file;
}

/* Ids `first`, `first` + 2 and so on, out of order. The largest fill several windows. */
static void put_histories(hid_t file, int first)
{
    enum { HISTORIES = 23, MOST = 3 * HISTORIES * HISTORIES };
    static tt_state states[MOST];
    static int32_t offsets[MOST];
    static int32_t kinds[MOST];
    for (int n = 0; n < HISTORIES; n++) {
        const int particles = 1 + n * n;
        for (int at = 0; at <= 2 * particles; at++) {
            states[at] = state_at(at + 0.5 * first, 1 + n, at);
            offsets[at] = 2 * at;
            kinds[at] = at % 2 ? -11 : 22;
        }
        put_history(file, &(openmc_history){1 + n % 2, first + 2 * (7 * n % HISTORIES), particles,
                                            2 * particles, offsets, kinds, states});
    }
    H5Fclose(file);
}

static void both_forms_of_header_are_read(void **state)
{
    (void)state;
    put_histories(create_file("old.h5", H5F_LIBVER_EARLIEST, 0), 1);
    put_histories(create_file("v18.h5", H5F_LIBVER_V18, 0), 1);
    put_histories(create_file("new.h5", H5F_LIBVER_LATEST, 0), 1);
    assert_int_equal(read_all("old.h5", NULL), 1);
    assert_int_equal(read_all("v18.h5", NULL), 1);
    assert_int_equal(read_all("new.h5", NULL), 1);
}

static void files_may_interleave_or_repeat_their_ids(void **state)
{
    (void)state;
    put_histories(create_file("a.h5", H5F_LIBVER_EARLIEST, 0), 3);
    for (int first = 2; first <= 3; first++) {
        put_histories(create_file("b.h5", H5F_LIBVER_EARLIEST, 0), first);
        assert_int_equal(read_all("a.h5", "b.h5"), 1);
    }
}

static void put_other_form(hid_t file, const char *name, hid_t type, hid_t creation)
{
    const tt_state states[] = {state_at(0, 1e6, 0), state_at(3, 1e6, 1)};
    const hid_t state_type = tt_state_type_create();
    const hid_t space = H5Screate_simple(1, &(hsize_t){2}, NULL);
    const hid_t dataset = H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Dwrite(dataset, state_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, states);
    put_attribute(dataset, "n_particles", 1, (int32_t[]){1});
    put_attribute(dataset, "offsets", 2, (int32_t[]){0, 2});
    put_attribute(dataset, "particles", 1, (int32_t[]){22});
    H5Dclose(dataset);
    H5Sclose(space);
    H5Tclose(state_type);
}

static void other_forms_are_left_to_libhdf5(void **state)
{
    (void)state;
    put_histories(create_file("t.h5", H5F_LIBVER_EARLIEST, 512), 1);
    assert_int_equal(read_all("t.h5", NULL), 23);

    const hid_t file = create_file("t.h5", H5F_LIBVER_EARLIEST, 0);
    const hid_t type = tt_state_type_create();
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    put_flight(file, 1, 1, 1);
    H5Pset_layout(creation, H5D_COMPACT);
    put_other_form(file, "track_1_1_2", type, creation);
    H5Pset_chunk(creation, 1, &(hsize_t){2});
    H5Pset_deflate(creation, 1);
    put_other_form(file, "track_1_1_3", type, creation);
    H5Tset_order(type, H5T_ORDER_BE); /* of the same size, so only the type tells */
    put_other_form(file, "track_1_1_4", type, H5P_DEFAULT);
    put_other_form(file, "track_1_1_5", type, H5P_DEFAULT);
    put_flight(file, 1, 6, 2);
    H5Pclose(creation);
    H5Tclose(type);
    H5Fclose(file);
    assert_int_equal(read_all("t.h5", NULL), 5);
}

/* Whatever one damaged byte does, what is accepted fits its arrays. */
static void damaged_headers_are_declined_or_sound(void **state)
{
    (void)state;
    for (int is_new = 0; is_new < 2; is_new++) {
        const hid_t file = create_file("t.h5", is_new ? H5F_LIBVER_LATEST : H5F_LIBVER_EARLIEST, 0);
        put_flight(file, 1, 1, 1);
        H5Fclose(file);
        const tt_track_reader reader = {.inputs = &(tt_track_input){.path = "t.h5"},
                                        .input_count = 1};
        tt_openmc_index index;
        assert_int_equal(tt_openmc_index_create(&index, &reader, 1, 1, NULL), TT_OK);
        const uint64_t address = index.addresses[0];
        tt_openmc_index_free(&index);
        FILE *bytes = fopen("t.h5", "r+b");
        assert_non_null(bytes);
        tt_openmc_track track = {0};
        int declined = 0;
        int value;
        for (long at = (long)address;
             fseek(bytes, at, SEEK_SET) == 0 && (value = fgetc(bytes)) >= 0; at++) {
            const uint8_t damaged = (uint8_t)(value ^ (at % 3 == 0 ? 0xff : 1 << at % 8));
            assert_int_equal(pwrite(fileno(bytes), &damaged, 1, at), 1);
            tt_direct_file *direct = tt_direct_open("t.h5");
            tt_direct_dataset dataset;
            if (tt_direct_open_dataset(direct, address, &dataset) &&
                tt_openmc_track_read_direct(direct, &dataset, true, &track)) {
                assert_true(track.particles == 1 && track.offsets[1] == 2);
            } else {
                declined++;
            }
            tt_direct_close(direct);
            assert_int_equal(pwrite(fileno(bytes), &(uint8_t){(uint8_t)value}, 1, at), 1);
        }
        assert_in_range(declined, 100, 400);
        tt_openmc_track_free(&track);
        fclose(bytes);
    }
}

static void note_progress(void *context, double done, double total, const char *unit)
{
    snprintf(context, 64, "%g of %g %s", done, total, unit);
}

static void the_listing_shows_progress(void **state)
{
    (void)state;
    const hid_t file = create_openmc_file("t.h5", "track");
    put_flight(file, 1, 1, 1);
    for (int id = 2; id <= TT_TRACKS_PER_REPORT; id++) {
        char name[32];
        snprintf(name, sizeof name, "track_1_1_%d", id);
        H5Lcreate_hard(file, "track_1_1_1", file, name, H5P_DEFAULT, H5P_DEFAULT);
    }
    H5Fclose(file);
    char shown[64] = "";
    read_tracks_with(OPTIONS(PATHS("t.h5")),
                     DETAILS(.progress = note_progress, .progress_context = shown));
    assert_string_equal(shown, "4096 of 0 tracks listed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_runs_need_libhdf5_once),
        cmocka_unit_test(both_forms_of_header_are_read),
        cmocka_unit_test(files_may_interleave_or_repeat_their_ids),
        cmocka_unit_test(other_forms_are_left_to_libhdf5),
        cmocka_unit_test(damaged_headers_are_declined_or_sound),
        cmocka_unit_test(the_listing_shows_progress),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
