#include "io/tracks/converted.h"

#include "io/tracks/columns.h"

#include <inttypes.h>
#include <stdlib.h>

#define NAMES "provenance/history_names"

enum { NAMES_AT_ONCE = 1024 };

static hid_t name_type(void)
{
    const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(tt_name_run));
    H5Tinsert(type, "history", offsetof(tt_name_run, position), H5T_NATIVE_INT64);
    H5Tinsert(type, "number", offsetof(tt_name_run, first.number), H5T_NATIVE_INT64);
    H5Tinsert(type, "batch", offsetof(tt_name_run, first.batch), H5T_NATIVE_INT64);
    H5Tinsert(type, "generation", offsetof(tt_name_run, first.generation), H5T_NATIVE_INT64);
    H5Tinsert(type, "particle", offsetof(tt_name_run, first.particle), H5T_NATIVE_INT64);
    return type;
}

static void put_if(bool is_set, tt_hdf5 *file, const char *name, int64_t value)
{
    if (is_set) {
        tt_hdf5_put_numbers(file, file->root, name, H5T_NATIVE_INT64, 1, &value);
    }
}

void tt_converted_write(const tt_converted *converted, const tt_history_names *names, tt_hdf5 *file)
{
    put_if(converted->batches > 0, file, "batches", converted->batches);
    put_if(converted->tied_batches > 0, file, "tied_batches", converted->tied_batches);
    put_if(converted->needs_particle, file, "needs_particle", 1);
    put_if(converted->is_energy_optional, file, "energy_is_optional", 1);
    put_if(converted->is_openmc, file, "openmc_inactive", converted->inactive);
    if (converted->warning != NULL) {
        tt_hdf5_put_text(file, file->root, "warning", converted->warning);
    }
    if (names->count > 0) {
        const hid_t type = name_type();
        tt_hdf5_put_array(file, file->root, NAMES, type, names->count, names->runs);
        H5Tclose(type);
    }
}

/* 0 if the attribute is absent. */
static int64_t get_count(hid_t file, const char *name, bool *sound)
{
    int64_t value = 0;
    *sound &= H5Aexists(file, name) == 0 ||
              (tt_hdf5_get_numbers(file, name, H5T_NATIVE_INT64, 1, &value) && value >= 0 &&
               value <= TT_MAX_HISTORIES);
    return value;
}

tt_status tt_converted_read(tt_converted *converted, hid_t file, const char *path, tt_error *error)
{
    *converted = (tt_converted){0};
    int32_t version[2] = {0};
    tt_hdf5_get_numbers(file, "version", H5T_NATIVE_INT32, 2, version);
    if (version[0] != TT_TRACKS_MAJOR_VERSION) {
        return TT_OK;
    }
    bool sound = true;
    const int64_t histories = get_count(file, "histories", &sound);
    converted->batches = get_count(file, "batches", &sound);
    converted->tied_batches = get_count(file, "tied_batches", &sound);
    converted->needs_particle = get_count(file, "needs_particle", &sound) != 0;
    converted->is_energy_optional = get_count(file, "energy_is_optional", &sound) != 0;
    converted->inactive = get_count(file, "openmc_inactive", &sound);
    converted->is_openmc = H5Aexists(file, "openmc_inactive") > 0;
    converted->has_names =
        H5Lexists(file, "provenance", H5P_DEFAULT) > 0 && H5Lexists(file, NAMES, H5P_DEFAULT) > 0;
    converted->warning = tt_hdf5_get_text(file, "warning");
    for (char *at = converted->warning; at != NULL && *at != '\0'; at++) {
        *at = (char)((unsigned char)*at < ' ' ? '?' : *at); /* it goes to a terminal */
    }
    if (!sound || tt_max(converted->batches, converted->tied_batches) > histories ||
        (converted->is_openmc && !converted->has_names)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is damaged: its attributes on histories and batches do not fit together",
                       path);
    }
    return TT_OK;
}

static bool is_count(int64_t value)
{
    return value >= 0 && value <= TT_MAX_HISTORIES;
}

/* Positions rise from 0. */
static bool follows(const tt_name_run *run, const tt_name_run *previous, int64_t histories)
{
    return (previous->position < 0 ? run->position == 0 : run->position > previous->position) &&
           run->position < histories && is_count(run->first.number) &&
           is_count(run->first.particle) && is_count(run->first.batch);
}

static tt_status read_names(hid_t file, const char *path, tt_history_names *names,
                            int64_t *histories, tt_error *error)
{
    const hid_t type = name_type();
    const hid_t table = H5Dopen2(file, NAMES, H5P_DEFAULT);
    const int64_t rows = tt_hdf5_rows(table, 1);
    bool sound = rows > 0;
    *histories = get_count(file, "histories", &sound);
    tt_status status = TT_OK;
    tt_name_run previous = {.position = -1};
    for (int64_t first = 0; first < rows && sound && status == TT_OK; first += NAMES_AT_ONCE) {
        tt_name_run runs[NAMES_AT_ONCE] = {0};
        const int64_t count = tt_min(NAMES_AT_ONCE, rows - first);
        sound = tt_hdf5_read_rows(table, type, first, count, runs);
        for (int64_t at = 0; at < count && sound && status == TT_OK; previous = runs[at++]) {
            sound = follows(&runs[at], &previous, *histories);
            status = sound ? tt_history_names_add(names, runs[at].position, runs[at].first, error)
                           : TT_OK;
        }
    }
    H5Tclose(type);
    return sound ? status : TT_FAIL(error, TT_BAD_INPUT, "%s: " NAMES " is damaged", path);
}

/* The first row whose history is this one or later. -1 if the dataset is damaged. */
static int64_t find_row(hid_t history, int64_t position)
{
    int64_t low = 0;
    int64_t high = tt_hdf5_rows(history, 1);
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        int64_t number;
        if (!tt_hdf5_read_rows(history, H5T_NATIVE_INT64, middle, 1, &number)) {
            return -1;
        }
        if (number < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return high;
}

/* Sets the window's histories. Returns its batches if they are even, as for OpenMC's own file. */
static int64_t choose_histories(tt_converted *converted, const tt_history_names *names,
                                int64_t histories, int64_t inactive, int64_t last_batch)
{
    int64_t batches = 0;
    int64_t batch_size = 0;
    int64_t first_batch = 0;
    bool even = true;
    for (int64_t at = 0, next; at < names->count; at = next) {
        const tt_name_run *run = &names->runs[at];
        for (next = at + 1;
             next < names->count && names->runs[next].first.batch == run->first.batch;) {
            next++;
        }
        const int64_t size =
            (next < names->count ? names->runs[next].position : histories) - run->position;
        if (run->first.batch <= inactive || run->first.batch > last_batch) {
            continue;
        }
        if (batches == 0) {
            converted->window.skipped = run->position;
            first_batch = run->first.batch;
            batch_size = size;
        }
        even &= size == batch_size && run->first.batch == first_batch + batches++;
        converted->window.histories = run->position + size - converted->window.skipped;
    }
    return even ? batches : 0;
}

static tt_status narrow(tt_converted *converted, hid_t file, const char *path, int64_t inactive,
                        int64_t last_batch, tt_history_names *names, tt_error *error)
{
    int64_t histories;
    TT_TRY(read_names(file, path, names, &histories, error));
    const int64_t batches = choose_histories(converted, names, histories, inactive, last_batch);
    if (converted->window.histories == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds no tracks after %" PRId64 " inactive batches",
                       path, inactive);
    }
    if (converted->window.histories < histories) {
        converted->batches = batches;
        converted->tied_batches = converted->tied_batches > 0 ? tt_max(batches, 1) : 0;
    }
    const hid_t history = H5Dopen2(file, tt_field_name(TT_HISTORY_COLUMN), H5P_DEFAULT);
    const int64_t first = converted->window.skipped;
    converted->window.first_row = find_row(history, first);
    converted->window.end_row = find_row(history, first + converted->window.histories);
    if (converted->window.first_row < 0 ||
        converted->window.end_row < converted->window.first_row) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: dataset history is damaged", path);
    }
    return TT_OK;
}

tt_status tt_converted_narrow(tt_converted *converted, const char *path, int64_t inactive,
                              int64_t last_batch, tt_error *error)
{
    if (inactive < converted->inactive) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s was converted without its first %" PRId64
                       " batches, so it can't have only %" PRId64 " inactive ones",
                       path, converted->inactive, inactive);
    }
    TT_HDF5_GUARD;
    hid_t file;
    TT_TRY(tt_hdf5_open(path, &file, error));
    tt_history_names names = {0};
    const tt_status status = narrow(converted, file, path, inactive, last_batch, &names, error);
    converted->inactive = inactive;
    tt_history_names_free(&names);
    tt_hdf5_close(file);
    return status;
}

tt_status tt_converted_name_histories(const tt_converted *converted, const char *path,
                                      int64_t start, tt_history_names *names, tt_error *error)
{
    TT_HDF5_GUARD;
    hid_t file;
    TT_TRY(tt_hdf5_open(path, &file, error));
    tt_history_names own = {0};
    int64_t histories;
    tt_status status = read_names(file, path, &own, &histories, error);
    histories = converted->window.histories > 0 ? converted->window.histories : histories;
    for (int64_t at = 0; at < own.count && status == TT_OK; at++) {
        tt_name_run run = own.runs[at];
        run.position -= converted->window.skipped;
        run.first.number = run.first.batch > 0 ? start + run.position : run.first.number;
        if (run.position >= 0 && run.position < histories) {
            status = tt_history_names_add(names, start + run.position, run.first, error);
        }
    }
    tt_history_names_free(&own);
    tt_hdf5_close(file);
    return status;
}
