#include "io/results/provenance.h"

#include "io/core.h"
#include "io/fingerprint.h"
#include "io/paths.h"
#include "io/tracks/columns.h"
#include "io/tracks/empty_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

tt_status tt_provenance_add(tt_provenance *provenance, const tt_origin *origin, tt_error *error)
{
    if (provenance->count == provenance->capacity) {
        const int64_t capacity = 2 * provenance->capacity + 1;
        tt_origin *origins = realloc(provenance->origins, capacity * sizeof *origins);
        if (!origins) {
            return TT_OUT_OF_MEMORY(error);
        }
        provenance->origins = origins;
        provenance->capacity = capacity;
    }
    tt_origin *copy = &provenance->origins[provenance->count++];
    *copy = *origin;
    copy->file = origin->file ? strdup(origin->file) : NULL;
    return origin->file && !copy->file ? TT_OUT_OF_MEMORY(error) : TT_OK;
}

void tt_provenance_destroy(tt_provenance *provenance)
{
    if (provenance) {
        for (int64_t n = 0; n < provenance->count; n++) {
            free(provenance->origins[n].file);
        }
        for (int64_t n = 0; n < provenance->sample_count; n++) {
            free(provenance->samples[n].sample);
        }
        free(provenance->samples);
        free(provenance->sampler);
        free(provenance->particle);
        free(provenance->origins);
        free(provenance->problem);
        free(provenance);
    }
}

static int order_origins(const void *left, const void *right)
{
    const tt_origin *a = left;
    const tt_origin *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    if (a->first != b->first) {
        return a->first < b->first ? -1 : 1;
    }
    return a->input != b->input ? a->input - b->input : a->file ? strcmp(a->file, b->file) : 0;
}

static void sort_origins(tt_provenance *provenance)
{
    if (provenance->count > 1) {
        qsort(provenance->origins, provenance->count, sizeof(tt_origin), order_origins);
    }
}

static tt_status keep_if_sound(tt_status status, tt_provenance **provenance)
{
    if (status != TT_OK) {
        tt_provenance_destroy(*provenance);
        *provenance = NULL;
    }
    return status;
}

static tt_status add_walk(tt_provenance *provenance, const tt_walk *walk, int64_t first_history,
                          int64_t count, tt_error *error)
{
    TT_TRY(tt_walk_check_range(first_history, count, error));
    provenance->problem = strdup(tt_walk_describe_physics(walk));
    if (!provenance->problem) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_origin origin = {
        .key = tt_walk_seed(walk), .first = first_history, .last = first_history + (count - 1)};
    return count > 0 ? tt_provenance_add(provenance, &origin, error) : TT_OK;
}

tt_status tt_provenance_of_walk(const tt_walk *walk, int64_t first_history, int64_t count,
                                tt_provenance **provenance, tt_error *error)
{
    TT_NEED(provenance, error);
    *provenance = NULL;
    TT_NEED(walk, error);
    *provenance = calloc(1, sizeof **provenance);
    return keep_if_sound(*provenance ? add_walk(*provenance, walk, first_history, count, error)
                                     : TT_OUT_OF_MEMORY(error),
                         provenance);
}

static tt_status add_stored(tt_provenance *provenance, hid_t file, const char *path,
                            tt_error *error)
{
    tt_provenance *stored = calloc(1, sizeof *stored);
    if (!stored) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_status status = tt_provenance_read(stored, file) && !stored->problem
                           ? TT_OK
                           : TT_FAIL(error, TT_BAD_INPUT, "%s: its provenance is damaged", path);
    provenance->streamed |= stored->count == 0;
    for (int64_t n = 0; n < stored->count && status == TT_OK; n++) {
        status = tt_provenance_add(provenance, &stored->origins[n], error);
    }
    tt_provenance_destroy(stored);
    return status;
}

/* A converted file stands for the files that it was made from. */
static tt_status add_sources(tt_provenance *provenance, const char *path, bool *is_converted,
                             tt_error *error)
{
    TT_HDF5_GUARD;
    hid_t file;
    *is_converted = false;
    if (!(tt_has_extension(path, ".h5") || tt_has_extension(path, ".hdf5")) ||
        tt_hdf5_open(path, &file, NULL) != TT_OK) {
        return TT_OK;
    }
    char *filetype = tt_hdf5_get_text(file, "filetype");
    int32_t version[2] = {0};
    tt_hdf5_get_numbers(file, "version", H5T_NATIVE_INT32, 2, version);
    *is_converted = filetype && strcmp(filetype, TT_TRACKS_FILETYPE) == 0 &&
                    version[0] == TT_TRACKS_MAJOR_VERSION &&
                    H5Lexists(file, "provenance", H5P_DEFAULT) > 0;
    free(filetype);
    const tt_status status = *is_converted ? add_stored(provenance, file, path, error) : TT_OK;
    tt_hdf5_close(file);
    return status;
}

static tt_status add_files(tt_provenance *provenance, int count, const char *const *paths,
                           tt_error *error)
{
    for (int n = 0; n < count; n++) {
        struct stat file;
        if (strcmp(paths[n], "-") == 0 || (stat(paths[n], &file) == 0 && !S_ISREG(file.st_mode))) {
            provenance->streamed = true;
            continue;
        }
        if (tt_track_file_is_empty(paths[n])) {
            continue;
        }
        bool is_converted;
        TT_TRY(add_sources(provenance, paths[n], &is_converted, error));
        if (is_converted) {
            continue;
        }
        tt_origin origin = {.file = basename(paths[n])};
        TT_TRY(tt_fingerprint_file(paths[n], &origin.key, error));
        TT_TRY(tt_provenance_add(provenance, &origin, error));
    }
    sort_origins(provenance);
    return TT_OK;
}

tt_status tt_provenance_of_files(int count, const char *const *paths, tt_provenance **provenance,
                                 tt_error *error)
{
    TT_NEED(provenance, error);
    *provenance = NULL;
    TT_TRY(tt_check_paths(count, paths, error));
    *provenance = calloc(1, sizeof **provenance);
    return keep_if_sound(*provenance ? add_files(*provenance, count, paths, error)
                                     : TT_OUT_OF_MEMORY(error),
                         provenance);
}

static tt_status fail_overlap(const tt_origin *a, const tt_origin *b, const char *const *inputs,
                              tt_error *error)
{
    if (a->file) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s overlap: both hold the histories of %s; leave one out",
                       inputs[a->input], inputs[b->input], a->file);
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "%s and %s overlap: both hold histories %" PRId64 " to %" PRId64
                   " of seed %" PRIu64 "; give each run its own --first-history or --seed",
                   inputs[a->input], inputs[b->input], b->first, tt_min(a->last, b->last), a->key);
}

static tt_status join_origins(tt_provenance *provenance, const char *const *inputs, tt_error *error)
{
    tt_origin *origins = provenance->origins;
    if (provenance->count < 2) {
        return TT_OK;
    }
    sort_origins(provenance);
    for (const tt_origin *a = origins, *b = a + 1; b < origins + provenance->count; a++, b++) {
        if (a->key == b->key && b->first <= a->last && a->input != b->input) {
            return fail_overlap(a, b, inputs, error);
        }
    }
    tt_origin *kept = origins;
    for (const tt_origin *next = origins + 1; next < origins + provenance->count; next++) {
        if (!next->file && kept->key == next->key && next->first - 1 == kept->last) {
            kept->last = next->last;
        } else {
            *++kept = *next;
        }
    }
    provenance->count = kept - origins + 1;
    return TT_OK;
}

tt_status tt_provenance_join(tt_provenance *provenance, const char *const *inputs, tt_error *error)
{
    TT_TRY(join_origins(provenance, inputs, error));
    TT_TRY(tt_refuse_overlap(provenance->sample_count, provenance->samples, inputs, error));
    tt_provenance_sort_samples(provenance);
    return TT_OK;
}
