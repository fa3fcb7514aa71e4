/* Opening an HDF5 result, and adding its state to a tally. */
#include "io/core.h"
#include "io/results/filters.h"
#include "io/results/hdf5_result.h"
#include "io/results/scaling.h"
#include "io/results/tetrahedra.h"

#include <stdlib.h>

enum { MAX_ARRAY_LENGTH = TT_MAX_AXIS_BINS + 1 };

static bool has_text(hid_t object, const char *name, const char *wanted)
{
    char *text = tt_hdf5_get_text(object, name);
    const bool matches = text && strcmp(text, wanted) == 0;
    free(text);
    return matches;
}

static bool has_member(hid_t parent, const char *name)
{
    return H5Lexists(parent, name, H5P_DEFAULT) > 0;
}

/* A whole dataset, to free; NULL on failure. It must have `*count` values unless that is 0. */
static void *read_array(hid_t parent, const char *name, hid_t type, int64_t *count)
{
    const hid_t dataset = H5Dopen2(parent, name, H5P_DEFAULT);
    const int64_t rows = tt_hdf5_rows(dataset, 1);
    if (rows < 1 || rows > MAX_ARRAY_LENGTH || (*count != 0 && *count != rows)) {
        return NULL;
    }
    *count = rows;
    void *values = malloc(rows * H5Tget_size(type));
    if (values && !tt_hdf5_read_rows(dataset, type, 0, rows, values)) {
        free(values);
        return NULL;
    }
    return values;
}

static tt_status check_version(const tt_result *result, tt_error *error)
{
    int version[2];
    if (!has_text(result->file, "filetype", TT_RESULT_FILETYPE) ||
        !tt_hdf5_get_numbers(result->file, "version", H5T_NATIVE_INT, 2, version)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is not a tracktally result; tally, run and merge write those",
                       result->path);
    }
    if (version[0] < TT_RESULT_FIRST_MAJOR || version[0] > TT_RESULT_MAJOR) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s is a result of version %d.%d, and this tracktally reads up to version %d; "
            "use a newer release",
            result->path, version[0], version[1], TT_RESULT_MAJOR);
    }
    return TT_OK;
}

static bool read_counts(const tt_result *result, const tt_count_attribute *list, void *counts)
{
    bool sound = true;
    for (const tt_count_attribute *count = list; count->name; count++) {
        if (result->checkpoint || !count->checkpoint_only) {
            sound &= tt_hdf5_get_numbers(result->file, count->name,
                                         count->is_real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64, 1,
                                         (char *)counts + count->offset);
        }
    }
    return sound;
}

static bool read_attributes(tt_result *result)
{
    const hid_t root = result->file;
    tt_result_info *info = &result->info;
    info->checkpoint = result->checkpoint = tt_hdf5_get_text(root, "checkpoint");
    int exact = 0;
    bool sound = tt_hdf5_get_numbers(root, "exact", H5T_NATIVE_INT, 1, &exact);
    info->options.exact = exact;
    const bool lower = has_text(root, "on_edge", tt_edge_rule_name(TT_EDGE_LOWER));
    info->options.edge_rule = lower ? TT_EDGE_LOWER : TT_EDGE_UPPER;
    sound = sound && read_counts(result, tt_count_attributes, &info->counts);
    return sound && info->counts.batches >= 0 && info->counts.batches <= info->counts.histories &&
           info->counts.histories <= TT_MAX_HISTORIES;
}

static bool read_axes(tt_result *result, hid_t group)
{
    tt_mesh_options mesh = {.kind = TT_SPHERICAL};
    while (mesh.kind != TT_CARTESIAN && !has_text(group, "kind", tt_mesh_kind_name(mesh.kind))) {
        mesh.kind--;
    }
    bool sound = tt_hdf5_get_numbers(group, "origin", H5T_NATIVE_DOUBLE, 3, mesh.origin);
    for (int a = 0; a < 3; a++) {
        int64_t edges = 0;
        mesh.axis[a].edges =
            read_array(group, tt_coordinate_name(mesh.kind, a), H5T_NATIVE_DOUBLE, &edges);
        mesh.axis[a].count = edges - 1;
        sound = sound && mesh.axis[a].edges;
    }
    sound = sound && tt_mesh_create(&mesh, &result->mesh, NULL) == TT_OK;
    for (int a = 0; a < 3; a++) {
        free((void *)mesh.axis[a].edges);
    }
    return sound;
}

static tt_status read_mesh(tt_result *result, const tt_mesh *likely, tt_error *error)
{
    const hid_t group = H5Gopen2(result->file, "mesh", H5P_DEFAULT);
    if (has_text(group, "kind", tt_mesh_kind_name(TT_TETRAHEDRAL))) {
        TT_TRY(tt_read_tetrahedra(group, result->path, likely, &result->mesh, error));
    } else if (!read_axes(result, group)) {
        return TT_DAMAGED_RESULT(result, "mesh", error);
    }
    result->info.options.mesh = result->mesh;
    return TT_OK;
}

static bool read_groups(tt_result *result)
{
    tt_tally_options *options = &result->info.options;
    if (!has_member(result->file, "energy_edges")) {
        return true;
    }
    int64_t edges = 0;
    options->energy_edges = read_array(result->file, "energy_edges", H5T_NATIVE_DOUBLE, &edges);
    options->groups = (int32_t)edges - 1;
    return options->energy_edges && options->groups > 0 && options->groups <= TT_MAX_GROUPS &&
           tt_binning_of(&(tt_tally_options){.mesh = result->mesh}, NULL).voxels <=
               TT_MAX_BINS / options->groups;
}

static bool read_further_filters(tt_result *result)
{
    tt_tally_details *details = &result->details;
    int64_t edges = 0;
    int64_t materials = 0;
    details->time_edges = read_array(result->file, "time_edges", H5T_NATIVE_DOUBLE, &edges);
    details->materials = read_array(result->file, "materials", H5T_NATIVE_INT32, &materials);
    details->time_bins = (int32_t)tt_max(edges - 1, 0);
    details->material_bins = (int32_t)materials;
    result->outside.size = sizeof result->outside;
    return ((details->time_edges && edges > 1) || !has_member(result->file, "time_edges")) &&
           (details->materials || !has_member(result->file, "materials")) &&
           tt_filters_fit(&result->info.options, details) &&
           (!tt_has_further_filters(details) ||
            read_counts(result, tt_filter_count_attributes, &result->outside));
}

static bool read_response(hid_t group, tt_response *response, const int32_t **particles)
{
    response->name = tt_hdf5_get_text(group, "name");
    response->energy = read_array(group, "energy", H5T_NATIVE_DOUBLE, &response->rows);
    response->energy_high = read_array(group, "energy_high", H5T_NATIVE_DOUBLE, &response->rows);
    response->value = read_array(group, "value", H5T_NATIVE_DOUBLE, &response->rows);
    response->material = read_array(group, "material", H5T_NATIVE_INT32, &response->rows);
    *particles = read_array(group, "particle", H5T_NATIVE_INT32, &response->rows);
    return response->name && (*particles || !has_member(group, "particle")) && response->energy &&
           response->value && (response->energy_high || !has_member(group, "energy_high")) &&
           (response->material || !has_member(group, "material"));
}

static bool read_responses(tt_result *result)
{
    tt_tally_options *options = &result->info.options;
    options->responses = result->responses;
    const hid_t all = H5Gopen2(result->file, "responses", H5P_DEFAULT);
    H5G_info_t members;
    bool sound = H5Gget_info(all, &members) >= 0 && members.nlinks <= TT_MAX_RESPONSES;
    while (sound && options->response_count < (int32_t)members.nlinks) {
        char number[16];
        const int32_t n = options->response_count++;
        snprintf(number, sizeof number, "%d", n);
        sound = read_response(H5Gopen2(all, number, H5P_DEFAULT), &result->responses[n],
                              &result->particles[n]);
        if (result->particles[n]) {
            result->details.response_particles = result->particles;
        }
    }
    return sound;
}

static tt_status load(tt_result *result, const char *path, const tt_mesh *likely, tt_error *error)
{
    TT_HDF5_GUARD;
    TT_TRY(tt_hdf5_open(path, &result->file, error));
    result->details.size = sizeof result->details;
    result->path = strdup(path);
    if (!result->path) {
        return TT_OUT_OF_MEMORY(error);
    }
    TT_TRY(check_version(result, error));
    TT_TRY(read_mesh(result, likely, error));
    const char *damaged =
        !read_attributes(result)                           ? "counts"
        : !read_groups(result)                             ? "energy groups"
        : !read_further_filters(result)                    ? "time or material bins"
        : !read_responses(result)                          ? "responses"
        : !tt_scaling_read(result->file, &result->details) ? "interpolation or source rate"
        : !tt_open_state(result->file, result->info.options.exact, &result->state) ? "sums"
                                                                                   : NULL;
    result->details.diagnose = result->state.extras & TT_EXTRA_DIAGNOSIS;
    return damaged ? TT_DAMAGED_RESULT(result, damaged, error) : TT_OK;
}

tt_status tt_result_open(const char *path, tt_result **result, tt_error *error)
{
    return tt_result_open_on(path, NULL, result, error);
}

tt_status tt_result_open_on(const char *path, const tt_mesh *likely, tt_result **result,
                            tt_error *error)
{
    TT_NEED(result, error);
    *result = NULL;
    TT_NEED(path, error);
    *result = calloc(1, sizeof **result);
    const tt_status status = *result ? load(*result, path, likely, error) : TT_OUT_OF_MEMORY(error);
    if (status != TT_OK) {
        tt_result_close(*result);
        *result = NULL;
    }
    return status;
}

void tt_result_close(tt_result *result)
{
    if (!result) {
        return;
    }
    for (int32_t n = 0; n < result->info.options.response_count; n++) {
        const tt_response *response = &result->responses[n];
        free((void *)response->name);
        free((void *)response->energy);
        free((void *)response->energy_high);
        free((void *)response->value);
        free((void *)response->material);
        free((void *)result->particles[n]);
    }
    free((void *)result->info.options.energy_edges);
    free((void *)result->details.time_edges);
    free((void *)result->details.materials);
    tt_mesh_destroy(result->mesh);
    tt_hdf5_close(result->file);
    free(result->checkpoint);
    free(result->path);
    free(result);
}

const tt_result_info *tt_result_describe(const tt_result *result)
{
    return result ? &result->info : NULL;
}

const tt_tally_details *tt_result_describe_details(const tt_result *result)
{
    return result ? &result->details : NULL;
}

tt_status tt_result_read_state(const tt_result *result, const tt_tally *tally, int64_t *row,
                               tt_state_chunk *chunk, tt_error *error)
{
    const int64_t bins = tt_binning_of(&result->info.options, &result->details).bins;
    const bool sound = tt_read_state(&result->state, tally, bins, row, chunk);
    return sound ? TT_OK : TT_DAMAGED_RESULT(result, "sums", error);
}

static tt_status import_state(const tt_result *result, tt_tally *tally, tt_state_chunk *chunk,
                              tt_error *error)
{
    int64_t row = 0;
    do {
        TT_TRY(tt_result_read_state(result, tally, &row, chunk, error));
        TT_TRY(tt_tally_import_state(tally, TT_ENDED_BATCHES, result->state.extras,
                                     &result->info.counts, chunk->count, chunk->bins, chunk->words,
                                     error));
    } while (chunk->count == TT_STATE_CHUNK_BINS);
    tt_tally_add_counts(tally, &result->info.counts);
    return tt_tally_add_filter_counts(tally, &result->outside, error);
}

const char *tt_result_difference(const tt_result *result, const tt_tally *tally)
{
    const tt_tally_options *options = &result->info.options;
    const tt_tally_details *details = tt_tally_describe_details(tally);
    const char *difference = tt_options_difference(options, tt_tally_describe(tally));
    if (!difference && result->details.diagnose != details->diagnose) {
        return "statistics (--diagnose)";
    }
    difference = difference ? difference : tt_filters_difference(&result->details, details);
    return difference ? difference : tt_scaling_difference(options, &result->details, details);
}

tt_status tt_result_add_to(tt_result *result, tt_tally *tally, tt_error *error)
{
    TT_NEED(result, error);
    TT_NEED(tally, error);
    const char *difference = tt_result_difference(result, tally);
    if (difference) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s and this tally have different %s", result->path,
                       difference);
    }
    tt_state_chunk *chunk = tt_state_chunk_create(tally, result->state.extras);
    const tt_status status =
        chunk ? import_state(result, tally, chunk, error) : TT_OUT_OF_MEMORY(error);
    free(chunk);
    return status;
}
