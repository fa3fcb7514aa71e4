#include "io/tracks/statepoint.h"

#include "io/core.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ENDLESS 1e100 /* seconds */
enum { MAX_TALLIES = 1 << 20 };

hid_t tt_statepoint_group(const tt_statepoint *statepoint, const char *prefix, double id)
{
    char name[64];
    snprintf(name, sizeof name, "tallies/%s %.0f", prefix, id);
    return H5Gopen2(statepoint->file, name, H5P_DEFAULT);
}

static tt_status read_run(tt_statepoint *statepoint, const char *path, tt_error *error)
{
    const hid_t file = statepoint->file;
    char *filetype = tt_hdf5_get_text(file, "filetype");
    const bool is_statepoint = filetype != NULL && strcmp(filetype, "statepoint") == 0;
    free(filetype);
    if (!is_statepoint) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s is not an OpenMC statepoint, which goes after --statepoint, or last in an audit",
            path);
    }
    tt_word mode;
    tt_dataset_word(file, "run_mode", mode);
    statepoint->fixed_source = strcmp(mode, "eigenvalue") != 0;
    statepoint->inactive = tt_dataset_count(file, "n_inactive", 0);
    statepoint->last_batch = tt_dataset_count(file, "current_batch", 0);
    const double histories = (double)tt_dataset_count(file, "n_particles", 0) *
                             (double)tt_dataset_count(file, "generations_per_batch", 1) *
                             (double)(statepoint->last_batch - statepoint->inactive);
    if (histories < 1 || histories > (double)TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds no active batch, or is damaged", path);
    }
    statepoint->histories = (int64_t)histories;
    return TT_OK;
}

tt_status tt_statepoint_open(tt_statepoint *statepoint, const char *path, tt_error *error)
{
    TT_HDF5_GUARD;
    *statepoint = (tt_statepoint){0};
    TT_TRY(tt_hdf5_open(path, &statepoint->file, error));
    return read_run(statepoint, path, error);
}

tt_status tt_statepoint_list_tallies(tt_statepoint *statepoint, const char *path, tt_error *error)
{
    TT_HDF5_GUARD;
    const hid_t tallies = H5Gopen2(statepoint->file, "tallies", H5P_DEFAULT);
    int32_t count = 0;
    if (!tt_hdf5_get_numbers(tallies, "n_tallies", H5T_NATIVE_INT32, 1, &count) || count < 1 ||
        count > MAX_TALLIES) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds no tallies", path);
    }
    statepoint->tally_ids = malloc(count * sizeof *statepoint->tally_ids);
    if (statepoint->tally_ids == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    if (!tt_hdf5_get_numbers(tallies, "ids", H5T_NATIVE_INT32, count, statepoint->tally_ids)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: the list of tallies is damaged", path);
    }
    statepoint->tally_count = count;
    return TT_OK;
}

void tt_statepoint_close(tt_statepoint *statepoint)
{
    if (statepoint->file > 0) {
        tt_hdf5_close(statepoint->file);
    }
    free(statepoint->tally_ids);
}

tt_status tt_read_stated_run(const char *path, const tt_track_options *options,
                             tt_stated_run *stated, tt_error *error)
{
    *stated = (tt_stated_run){options->inactive, INT64_MAX, options->histories};
    if (path == NULL) {
        return TT_OK;
    }
    tt_statepoint statepoint;
    const tt_status status = tt_statepoint_open(&statepoint, path, error);
    *stated = (tt_stated_run){statepoint.inactive, statepoint.last_batch, statepoint.histories};
    tt_statepoint_close(&statepoint);
    TT_TRY(status);
    if ((options->inactive > 0 && options->inactive != stated->inactive) ||
        (options->histories > 0 && options->histories != stated->histories)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s has %" PRId64 " inactive batches and %" PRId64
                       " active histories; leave out --inactive and --histories",
                       path, stated->inactive, stated->histories);
    }
    return TT_OK;
}

/* Where a word stands in a dataset of words; -1 if nowhere. */
static int64_t find_word(hid_t group, const char *name, const char *word, int64_t *count)
{
    tt_word *words = tt_dataset_words(group, name, count);
    int64_t at = *count - 1;
    while (at >= 0 && strcmp(words[at], word) != 0) {
        at--;
    }
    free(words);
    return at;
}

/* `rows` is the product of the bins of the filters after this one, and takes this one in. */
static tt_status read_filter(const tt_statepoint *statepoint, hid_t filter, tt_flux_tally *tally,
                             int64_t *rows, tt_error *error)
{
    tt_word type;
    tt_dataset_word(filter, "type", type);
    int64_t bins;
    if (strcmp(type, "mesh") == 0 && tally->mesh == NULL) {
        TT_TRY(tt_statepoint_mesh(statepoint, filter, tally, error));
        const tt_axis *axes = tt_mesh_describe(tally->mesh)->axis;
        bins = axes[0].count * axes[1].count * axes[2].count;
        tally->voxel_stride = *rows;
    } else if (strcmp(type, "energy") == 0 && tally->energy_edges == NULL) {
        tally->energy_edges = tt_dataset_numbers(filter, "bins", &bins);
        tally->groups = --bins;
        tally->group_stride = *rows;
    } else if (strcmp(type, "time") == 0 && tally->time_edges == NULL) {
        tally->time_edges = tt_dataset_numbers(filter, "bins", &bins);
        for (int64_t edge = 0; edge < bins; edge++) { /* an outer one may be infinite */
            tally->time_edges[edge] = fmax(-ENDLESS, fmin(tally->time_edges[edge], ENDLESS));
        }
        tally->time_bins = --bins;
        tally->time_stride = *rows;
    } else if (strcmp(type, "particle") == 0 && tally->particles == NULL) {
        tally->particles = tt_dataset_words(filter, "bins", &bins);
        tally->particle_count = bins;
        tally->particle_stride = *rows;
    } else if (strcmp(type, "material") == 0 && tally->filters.materials == NULL) {
        TT_TRY(tt_filters_read_materials(&tally->filters, filter, error));
        bins = tally->filters.material_count;
        tally->material_stride = *rows;
    } else if (strcmp(type, "energyfunction") == 0 && tally->filters.points == 0) {
        TT_TRY(tt_filters_read_function(&tally->filters, filter, error));
        bins = 1;
    } else {
        return TT_FAIL(error, TT_BAD_INPUT, "it has a further filter, of the type \"%s\"", type);
    }
    if (bins < 1 || bins > TT_MAX_BINS / *rows) {
        return TT_FAIL(error, TT_BAD_INPUT, "its %s filter is damaged", type);
    }
    *rows *= bins;
    return TT_OK;
}

static tt_status read_filters(const tt_statepoint *statepoint, hid_t group, tt_flux_tally *tally,
                              int64_t *rows, tt_error *error)
{
    int64_t count;
    double *ids = tt_dataset_numbers(group, "filters", &count);
    tt_status status = TT_OK;
    *rows = 1;
    /* The last filter varies fastest. */
    while (count > 0 && status == TT_OK) {
        const hid_t filter = tt_statepoint_group(statepoint, "filters/filter", ids[--count]);
        status = read_filter(statepoint, filter, tally, rows, error);
        H5Gclose(filter);
    }
    free(ids);
    return status != TT_OK || tally->mesh != NULL ? status
                                                  : TT_FAIL(error, TT_BAD_INPUT, "it has no mesh");
}

/* The results are sums over batches, by row, then nuclide and score, then power. */
static tt_status read_means(hid_t results, int64_t rows, int64_t score, int64_t batches,
                            tt_flux_tally *tally, tt_error *error)
{
    const hid_t space = H5Dget_space(results);
    hsize_t size[H5S_MAX_RANK];
    const hsize_t start[] = {0, (hsize_t)score, 0};
    const hsize_t count[] = {(hsize_t)rows, 1, 1};
    const bool fits = H5Sget_simple_extent_dims(space, size, NULL) == 3 && size[0] == count[0] &&
                      H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0;
    tally->means = fits ? malloc(rows * sizeof(double)) : NULL;
    const hid_t memory = H5Screate_simple(3, count, NULL);
    const bool read = tally->means != NULL && H5Dread(results, H5T_NATIVE_DOUBLE, memory, space,
                                                      H5P_DEFAULT, tally->means) >= 0;
    H5Sclose(memory);
    H5Sclose(space);
    if (!read) {
        return fits && tally->means == NULL
                   ? TT_OUT_OF_MEMORY(error)
                   : TT_FAIL(error, TT_BAD_INPUT, "its results are missing or damaged");
    }
    for (int64_t row = 0; row < rows; row++) {
        tally->means[row] /= (double)batches;
    }
    return TT_OK;
}

static tt_status read_tally(const tt_statepoint *statepoint, hid_t group, tt_flux_tally *tally,
                            tt_error *error)
{
    tt_dataset_word(group, "name", tally->name);
    int64_t nuclides;
    int64_t scores;
    const int64_t nuclide = find_word(group, "nuclides", "total", &nuclides);
    const int64_t score = find_word(group, "score_bins", "flux", &scores);
    if (nuclide < 0 || score < 0 || H5Lexists(group, "derivative", H5P_DEFAULT) > 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "it does not score the flux");
    }
    tt_word estimator;
    tt_dataset_word(group, "estimator", estimator);
    if (strcmp(estimator, "tracklength") != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "its estimator is \"%s\", not tracklength", estimator);
    }
    const int64_t batches = statepoint->last_batch - statepoint->inactive;
    if (tt_dataset_count(group, "n_realizations", 0) != batches) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "its realizations are not the %" PRId64 " active batches", batches);
    }
    int64_t rows;
    TT_TRY(read_filters(statepoint, group, tally, &rows, error));
    const hid_t results = H5Dopen2(group, "results", H5P_DEFAULT);
    const tt_status status =
        read_means(results, rows, nuclide * scores + score, batches, tally, error);
    H5Dclose(results);
    return status;
}

tt_status tt_statepoint_tally(const tt_statepoint *statepoint, int32_t id, tt_flux_tally *tally,
                              tt_error *error)
{
    TT_HDF5_GUARD;
    *tally = (tt_flux_tally){0};
    const hid_t group = tt_statepoint_group(statepoint, "tally", id);
    const tt_status status = read_tally(statepoint, group, tally, error);
    H5Gclose(group);
    return status;
}

void tt_flux_tally_free(tt_flux_tally *tally)
{
    tt_mesh_destroy(tally->mesh);
    free(tally->energy_edges);
    free(tally->time_edges);
    free(tally->particles);
    free(tally->means);
    tt_filters_free(&tally->filters);
}
