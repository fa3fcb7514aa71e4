/* The description and the state of an HDF5 result: all that a merge or a resumed run needs. */
#include "io/core.h"
#include "io/results/hdf5_result.h"
#include "io/results/provenance.h"

#include <stdlib.h>

enum { WORDS_PER_CHUNK = 4096 };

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

tt_state_chunk *tt_state_chunk_create(const tt_tally *tally)
{
    const size_t words = tt_tally_state_words(tally, TT_ENDED_BATCHES);
    return calloc(1, sizeof(tt_state_chunk) + TT_STATE_CHUNK_BINS * words * sizeof(int64_t));
}

static void write_attributes(const tt_write_job *job, tt_hdf5 *file)
{
    const hid_t root = file->root;
    const int version[2] = {TT_RESULT_MAJOR, TT_RESULT_MINOR};
    const int exact = job->binning.options->exact;
    tt_hdf5_put_text(file, root, "filetype", TT_RESULT_FILETYPE);
    tt_hdf5_put_numbers(file, root, "version", H5T_NATIVE_INT, 2, version);
    tt_hdf5_put_numbers(file, root, "exact", H5T_NATIVE_INT, 1, &exact);
    tt_hdf5_put_text(file, root, "on_edge", tt_edge_rule_name(job->binning.options->edge_rule));
    for (const tt_count_attribute *count = tt_count_attributes; count->name; count++) {
        if (job->options.checkpoint || !count->checkpoint_only) {
            tt_hdf5_put_numbers(file, root, count->name,
                                count->is_real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64, 1,
                                (const char *)&job->counts + count->offset);
        }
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
    for (int a = 0; a < 3; a++) {
        put_with_units(file, group, tt_coordinate_name(mesh->kind, a), mesh->axis[a].count + 1,
                       mesh->axis[a].edges, tt_coordinate_unit(mesh->kind, a));
    }
    if (binning->options->groups > 0) {
        put_with_units(file, file->root, "energy_edges", binning->options->groups + 1,
                       binning->options->energy_edges, "eV");
    }
}

static void write_responses(const tt_tally_options *options, tt_hdf5 *file)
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
    }
}

static tt_status write_state(const tt_write_job *job, tt_hdf5 *file, tt_state_chunk *chunk,
                             int64_t *scored_bins, tt_error *error)
{
    const int64_t width = tt_tally_state_words(job->tally, TT_ENDED_BATCHES);
    const tt_hdf5_shape bins_shape = {
        .rank = 1, .chunk = {tt_min(job->binning.bins, WORDS_PER_CHUNK)}, .checksum = true};
    const tt_hdf5_shape words_shape = {
        .rank = 2,
        .size = {0, width},
        .chunk = {tt_min(job->binning.bins, tt_divide_up(WORDS_PER_CHUNK, width)), width},
        .checksum = true,
        .compress = job->binning.options->exact /* most digits are 0 */};
    const hid_t group = tt_hdf5_group(file, file->root, "state");
    const hid_t bins = tt_hdf5_dataset(file, group, "bins", H5T_NATIVE_INT64, &bins_shape);
    const hid_t words = tt_hdf5_dataset(file, group, "words", H5T_NATIVE_INT64, &words_shape);
    for (int64_t first = 0; first < job->binning.bins;) {
        TT_TRY(tt_tally_export(job->tally, TT_ENDED_BATCHES, first, TT_STATE_CHUNK_BINS,
                               chunk->bins, chunk->words, &chunk->count, error));
        tt_hdf5_append(file, bins, H5T_NATIVE_INT64, chunk->count, chunk->bins);
        tt_hdf5_append(file, words, H5T_NATIVE_INT64, chunk->count, chunk->words);
        TT_TRY(tt_hdf5_status(file, error));
        *scored_bins += chunk->count;
        first = chunk->count == TT_STATE_CHUNK_BINS ? chunk->bins[chunk->count - 1] + 1
                                                    : job->binning.bins;
    }
    return TT_OK;
}

static tt_status write_parts(const tt_write_job *job, tt_hdf5 *file, tt_error *error)
{
    write_attributes(job, file);
    write_bins(&job->binning, file);
    write_responses(job->binning.options, file);
    TT_TRY(tt_provenance_write(job->options.provenance, job->tally, file, error));
    int64_t scored_bins = 0;
    tt_state_chunk *chunk = tt_state_chunk_create(job->tally);
    const tt_status status =
        chunk ? write_state(job, file, chunk, &scored_bins, error) : TT_OUT_OF_MEMORY(error);
    free(chunk);
    TT_TRY(status);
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
