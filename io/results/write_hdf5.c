/* Writing an HDF5 result: its description here, and then its other parts. */
#include "io/core.h"
#include "io/results/filters.h"
#include "io/results/hdf5_result.h"
#include "io/results/provenance.h"
#include "io/results/scaling.h"
#include "io/results/tetrahedra.h"

const tt_count_attribute tt_count_attributes[] = {
    {"histories", offsetof(tt_counts, histories), false, false},
    {"batches", offsetof(tt_counts, batches), false, false},
    {"segments", offsetof(tt_counts, segments), false, false},
    {"crossings", offsetof(tt_counts, crossings), false, true},
    {"segments_outside_energy", offsetof(tt_counts, segments_outside_energy), false, true},
    {"segments_without_response", offsetof(tt_counts, segments_without_response), false, true},
    {"length", offsetof(tt_counts, length), true, true},
    {"length_outside_energy", offsetof(tt_counts, length_outside_energy), true, true},
    {0}};

const tt_count_attribute tt_filter_count_attributes[] = {
    {"segments_outside_materials", offsetof(tt_filter_counts, segments_outside_materials), false,
     true},
    {"segments_outside_time", offsetof(tt_filter_counts, segments_outside_time), false, true},
    {"length_outside_materials", offsetof(tt_filter_counts, length_outside_materials), true, true},
    {"length_outside_time", offsetof(tt_filter_counts, length_outside_time), true, true},
    {0}};

static bool needs_second_version(const tt_write_job *job)
{
    return job->has_diagnosis || job->binning.tetrahedra != NULL ||
           tt_has_scaling(job->binning.details) || tt_has_further_filters(job->binning.details);
}

static void write_counts(const tt_write_job *job, const tt_count_attribute *list,
                         const void *counts, tt_hdf5 *file)
{
    for (const tt_count_attribute *count = list; count->name; count++) {
        if (job->options.checkpoint || !count->checkpoint_only) {
            tt_hdf5_put_numbers(file, file->root, count->name,
                                count->is_real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64, 1,
                                (const char *)counts + count->offset);
        }
    }
}

static void write_attributes(const tt_write_job *job, tt_hdf5 *file)
{
    const hid_t root = file->root;
    const bool second = needs_second_version(job);
    const int version[2] = {second ? TT_RESULT_MAJOR : TT_RESULT_FIRST_MAJOR,
                            second ? TT_RESULT_MINOR : TT_RESULT_FIRST_MINOR};
    const int exact = job->binning.options->exact;
    tt_hdf5_put_text(file, root, "filetype", TT_RESULT_FILETYPE);
    tt_hdf5_put_numbers(file, root, "version", H5T_NATIVE_INT, 2, version);
    tt_hdf5_put_numbers(file, root, "exact", H5T_NATIVE_INT, 1, &exact);
    tt_hdf5_put_text(file, root, "on_edge", tt_edge_rule_name(job->binning.options->edge_rule));
    tt_scaling_write(tt_tally_describe_details(job->tally), file);
    write_counts(job, tt_count_attributes, &job->counts, file);
    if (tt_has_further_filters(job->binning.details)) {
        write_counts(job, tt_filter_count_attributes, &job->outside, file);
    }
    if (job->options.checkpoint) {
        tt_hdf5_put_text(file, root, "checkpoint", job->options.checkpoint);
    }
}

static void put_with_units(tt_hdf5 *file, hid_t parent, const char *name, int64_t count,
                           const double *values, const char *units)
{
    const hid_t dataset = tt_hdf5_put_array(file, parent, name, H5T_NATIVE_DOUBLE, count, values);
    tt_hdf5_put_text(file, dataset, "units", units);
}

static void write_bins(const tt_binning *binning, tt_hdf5 *file)
{
    const tt_mesh_options *mesh = binning->mesh;
    const hid_t group = tt_hdf5_group(file, file->root, "mesh");
    tt_hdf5_put_text(file, group, "kind", tt_mesh_kind_name(mesh->kind));
    tt_hdf5_put_numbers(file, group, "origin", H5T_NATIVE_DOUBLE, 3, mesh->origin);
    if (binning->tetrahedra) {
        tt_write_tetrahedra(binning->options->mesh, file, group);
    }
    for (int a = 0; a < 3 && !binning->tetrahedra; a++) {
        put_with_units(file, group, tt_coordinate_name(mesh->kind, a), mesh->axis[a].count + 1,
                       mesh->axis[a].edges, tt_coordinate_unit(mesh->kind, a));
    }
    if (binning->options->groups > 0) {
        put_with_units(file, file->root, "energy_edges", binning->options->groups + 1,
                       binning->options->energy_edges, "eV");
    }
    const tt_tally_details *details = binning->details;
    if (details->material_bins > 0) {
        tt_hdf5_put_array(file, file->root, "materials", H5T_NATIVE_INT32, details->material_bins,
                          details->materials);
    }
    if (details->time_bins > 0) {
        put_with_units(file, file->root, "time_edges", details->time_bins + 1, details->time_edges,
                       "s");
    }
}

static void write_responses(const tt_tally_options *options, const int32_t *const *particles,
                            tt_hdf5 *file)
{
    const hid_t all = tt_hdf5_group(file, file->root, "responses");
    for (int32_t n = 0; n < options->response_count; n++) {
        const tt_response *response = &options->responses[n];
        const int64_t rows = response->rows;
        char number[16];
        snprintf(number, sizeof number, "%d", n);
        const hid_t group = tt_hdf5_group(file, all, number);
        tt_hdf5_put_text(file, group, "name", response->name);
        put_with_units(file, group, "energy", rows, response->energy, "eV");
        if (response->energy_high) {
            put_with_units(file, group, "energy_high", rows, response->energy_high, "eV");
        }
        tt_hdf5_put_array(file, group, "value", H5T_NATIVE_DOUBLE, rows, response->value);
        if (response->material) {
            tt_hdf5_put_array(file, group, "material", H5T_NATIVE_INT32, rows, response->material);
        }
        if (particles && particles[n]) {
            tt_hdf5_put_array(file, group, "particle", H5T_NATIVE_INT32, rows, particles[n]);
        }
    }
}

static tt_status write_parts(const tt_write_job *job, tt_hdf5 *file, tt_error *error)
{
    write_attributes(job, file);
    write_bins(&job->binning, file);
    write_responses(job->binning.options, tt_tally_describe_details(job->tally)->response_particles,
                    file);
    TT_TRY(tt_provenance_write(job->options.provenance, job->tally, file, error));
    int64_t scored_bins = 0;
    TT_TRY(tt_write_state(job->tally, file, &scored_bins, error));
    return job->options.checkpoint ? TT_OK : tt_write_hdf5_arrays(job, scored_bins, file, error);
}

tt_status tt_write_hdf5(const tt_write_job *job, tt_output *output, tt_error *error)
{
    TT_HDF5_GUARD;
    tt_hdf5 file;
    tt_hdf5_create(&file, output);
    const tt_status written = write_parts(job, &file, error);
    const tt_status finished = tt_hdf5_finish(&file, written == TT_OK ? error : NULL);
    return written == TT_OK ? finished : written;
}
