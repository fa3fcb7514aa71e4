/* Choosing the format of each result file, checking it, and writing all files or none. */
#include "io/core.h"
#include "io/paths.h"
#include "io/results/diagnosis.h"
#include "io/results/facets.h"
#include "io/results/filters.h"
#include "io/results/series_index.h"
#include "io/results/writers.h"
#include "io/results/xml.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef tt_status (*format_writer)(const tt_write_job *, tt_output *, tt_error *);

static format_writer writer_for(const char *path, const tt_write_options *options)
{
    if (options->checkpoint || tt_has_extension(path, ".h5") || tt_has_extension(path, ".hdf5")) {
        return tt_write_hdf5;
    }
    if (tt_is_vtk(path)) {
        return tt_write_vtk;
    }
    return tt_has_extension(path, ".csv") ? tt_write_csv : NULL;
}

/* Whether a file would call some array of `other` by this name. */
static bool is_derived(const char *name, const char *other)
{
    const size_t length = strlen(other);
    return strncasecmp(name, other, length) == 0 &&
           (!name[length] || strcasecmp(name + length, "_sd") == 0 ||
            strcasecmp(name + length, "_rel_err") == 0);
}

static tt_status check_names(const tt_binning *binning, tt_error *error)
{
    for (int32_t column = 1; column < binning->columns; column++) {
        const char *name = tt_column_name(binning->options, column);
        bool taken = tt_is_fixed_column(binning->mesh->kind, name) ||
                     tt_is_filter_column(binning, name) ||
                     (binning->details->source_rate > 0 && strcasecmp(name, "source_rate") == 0);
        for (int32_t other = 0; other < binning->columns; other++) {
            taken |= other != column && is_derived(name, tt_column_name(binning->options, other));
        }
        if (taken) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "the response '%s' has the name of another column of the result; "
                           "rename it",
                           name);
        }
    }
    return TT_OK;
}

static tt_status check_vtk(const tt_binning *binning, const char *path, tt_error *error)
{
    const tt_mesh_kind kind = binning->mesh->kind;
    if (tt_has_extension(path, ".vtu")) {
        const int64_t values = tt_facets_of_mesh(binning) * binning->size[TT_GROUP];
        if (values > TT_MAX_DENSE_BINS) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s would hold %" PRId64
                           " facets over all groups, and the limit is %" PRId64
                           "; write %s, or .h5",
                           path, values, TT_MAX_DENSE_BINS, tt_vtk_extension(kind));
        }
    } else if (!tt_has_extension(path, tt_vtk_extension(kind))) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: the VTK file of a %s mesh ends in %s%s", path,
                       tt_mesh_kind_name(kind), tt_vtk_extension(kind),
                       binning->tetrahedra ? "" : " or .vtu");
    }
    for (int32_t column = 1; column < binning->columns; column++) {
        if (!tt_xml_allows(tt_column_name(binning->options, column))) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: the name of response %d is not one line of UTF-8, as VTK needs; "
                           "rename it, or save its file as UTF-8",
                           path, column);
        }
    }
    return TT_OK;
}

static tt_status check_path(const tt_binning *binning, const char *path,
                            const tt_write_options *options, tt_error *error)
{
    const format_writer writer = writer_for(path, options);
    if (!writer && tt_has_extension(path, ".pvd")) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s: a finished result gives a series only if it has time bins; use .csv, .h5 or %s",
            path, tt_vtk_extension(binning->mesh->kind));
    }
    if (!writer) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the extension picks the format of a result; use .csv, .h5 or %s%s",
                       path, tt_vtk_extension(binning->mesh->kind),
                       binning->mesh->kind == TT_CARTESIAN || binning->tetrahedra
                           ? ""
                           : ", or .vtu for round cells");
    }
    const bool dense = writer == tt_write_vtk || (writer == tt_write_csv && !options->nonzero);
    if (dense && binning->bins > TT_MAX_DENSE_BINS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s would list all %" PRId64 " bins, and the limit is %" PRId64
                       "; write .csv with --nonzero, or .h5",
                       path, binning->bins, TT_MAX_DENSE_BINS);
    }
    if (writer == tt_write_vtk) {
        TT_TRY(check_vtk(binning, path, error));
    }
    return tt_output_check(path, error);
}

static bool is_time_series(const tt_binning *binning, const char *path,
                           const tt_write_options *options)
{
    return binning->has[TT_TIME_BIN] && !options->checkpoint && tt_has_extension(path, ".pvd");
}

static tt_status check_time_series(const tt_binning *binning, const char *index,
                                   const tt_write_options *options, tt_error *error)
{
    if (binning->extent[TT_TIME_BIN] > TT_MAX_SERIES_FILES) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s would list a file for each of %" PRId64
                       " time bins, and the limit is %d",
                       index, binning->extent[TT_TIME_BIN], TT_MAX_SERIES_FILES);
    }
    TT_TRY(tt_check_index(index, error));
    char first[PATH_MAX];
    return check_path(binning, tt_series_file(index, binning->mesh->kind, 0, first), options,
                      error);
}

static bool is_complete(const tt_tally_options *tally)
{
    bool complete = tally && tally->mesh && tally->groups >= 0 && tally->groups <= TT_MAX_GROUPS &&
                    tally->response_count >= 0 && tally->response_count <= TT_MAX_RESPONSES;
    for (int32_t n = 0; complete && n < tally->response_count; n++) {
        complete = tally->responses && tally->responses[n].name;
    }
    return complete;
}

tt_status tt_results_check(const tt_tally_options *tally, int count, const char *const *paths,
                           const tt_write_options *options, tt_error *error)
{
    return tt_results_check_with(tally, NULL, count, paths, options, error);
}

tt_status tt_results_check_with(const tt_tally_options *tally, const tt_tally_details *details,
                                int count, const char *const *paths,
                                const tt_write_options *options, tt_error *error)
{
    if (details) {
        TT_NEED_SIZE(details, tt_tally_details, error);
    }
    if (!is_complete(tally) || (details && !tt_filters_fit(tally, details))) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the options need a mesh, counts within the limits, and named responses");
    }
    TT_TRY(tt_check_paths(count, paths, error));
    const tt_write_options chosen = options ? *options : (tt_write_options){0};
    const tt_binning binning = tt_binning_of(tally, details);
    TT_TRY(check_names(&binning, error));
    TT_TRY(binning.details->diagnose ? tt_check_figure_names(&binning, error) : TT_OK);
    for (int n = 0; n < count; n++) {
        TT_TRY(is_time_series(&binning, paths[n], &chosen)
                   ? check_time_series(&binning, paths[n], &chosen, error)
                   : check_path(&binning, paths[n], &chosen, error));
    }
    return TT_OK;
}

bool tt_results_warning(const tt_tally_options *tally, const char *path, char *text, size_t size)
{
    if (!is_complete(tally) || !path) {
        return false;
    }
    const bool is_series = tt_has_extension(path, ".pvd") && !tt_is_faceted_series(path);
    if (!is_series && !tt_has_extension(path, ".vts")) {
        return false;
    }
    const tt_binning binning = tt_binning_of(tally, NULL);
    double degrees = 0;
    const int axis = tt_axis_too_coarse(&binning, &degrees);
    if (axis >= 0) {
        snprintf(text, text ? size : 0,
                 "%s draws each bin as one cell with straight sides, so a %s bin of %.0f degrees "
                 "looks %s in ParaView; write %.*s.vtu%s, which draws it round",
                 path, tt_coordinate_name(binning.mesh->kind, axis), degrees,
                 degrees > 179 ? "flat" : "angular", (int)(strrchr(path, '.') - path), path,
                 is_series ? ".pvd" : "");
    }
    return axis >= 0;
}

static int64_t count_files(const tt_write_job *job, const char *path)
{
    return 1 + (is_time_series(&job->binning, path, &job->options)
                    ? job->binning.extent[TT_TIME_BIN]
                    : 0);
}

static tt_status write_path(const tt_write_job *job, const char *path, tt_output *outputs,
                            tt_error *error)
{
    if (is_time_series(&job->binning, path, &job->options)) {
        return tt_write_time_series(job, path, outputs, error);
    }
    TT_TRY(tt_output_open(outputs, path, error));
    TT_TRY(writer_for(path, &job->options)(job, outputs, error));
    return tt_output_finish(outputs, error);
}

static tt_status write_all(const tt_write_job *job, int count, const char *const *paths,
                           tt_output *outputs, tt_error *error)
{
    int64_t files = 0;
    for (int n = 0; n < count; n++) {
        TT_TRY(write_path(job, paths[n], outputs + files, error));
        files += count_files(job, paths[n]);
    }
    for (int64_t n = 0; n < files; n++) {
        TT_TRY(tt_output_commit(&outputs[n], error));
    }
    return TT_OK;
}

tt_status tt_results_write(tt_tally *tally, int count, const char *const *paths,
                           const tt_write_options *options, tt_error *error)
{
    TT_NEED(tally, error);
    tt_write_job job = {
        .tally = tally,
        .binning = tt_binning_of(tt_tally_describe(tally), tt_tally_describe_details(tally)),
        .source_rate = tt_tally_describe_details(tally)->source_rate,
        .options = options ? *options : (tt_write_options){0}};
    TT_TRY(tt_results_check_with(job.binning.options, job.binning.details, count, paths, options,
                                 error));
    job.has_diagnosis = job.binning.details->diagnose;
    TT_TRY(tt_tally_counts(tally, &job.counts, error));
    job.outside.size = sizeof job.outside;
    TT_TRY(tt_tally_filter_counts(tally, &job.outside, error));
    job.has_errors = job.counts.batches > 1;
    int64_t files = 0;
    for (int n = 0; n < count; n++) {
        files += count_files(&job, paths[n]);
    }
    tt_output *outputs = calloc(files + 1, sizeof *outputs);
    if (!outputs) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_status status = write_all(&job, count, paths, outputs, error);
    for (int64_t n = 0; n < files; n++) {
        tt_output_close(&outputs[n]);
    }
    free(outputs);
    return status;
}
