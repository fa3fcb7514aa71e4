/* The scored bins of an HDF5 result. A small tally turns each chunk of sums into means. */
#include "io/core.h"
#include "io/results/hdf5_result.h"
#include "io/results/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct hdf5_reader {
    tt_result *result;
    tt_binning binning;
    tt_tally *scratch;
    tt_state_chunk *chunk;
    int64_t state_row, position;
    int64_t places[TT_STATE_CHUNK_BINS]; /* the scratch tally's bins: 0, 1, 2... */
    double mean[TT_STATE_CHUNK_BINS * (1 + TT_MAX_RESPONSES)];
    double deviation[TT_STATE_CHUNK_BINS * (1 + TT_MAX_RESPONSES)];
} hdf5_reader;

static tt_status read_chunk(hdf5_reader *reader, tt_error *error)
{
    tt_tally *scratch = reader->scratch;
    tt_state_chunk *chunk = reader->chunk;
    reader->position = 0;
    TT_TRY(tt_result_read_state(reader->result, scratch, &reader->state_row, chunk, error));
    TT_TRY(tt_tally_reset(scratch, error));
    const tt_counts *counts = &reader->result->info.counts;
    TT_TRY(tt_tally_import_state(scratch, TT_ENDED_BATCHES, reader->result->state.extras, counts,
                                 chunk->count, reader->places, chunk->words, error));
    tt_tally_add_counts(scratch, counts);
    return tt_tally_read_bins(scratch, chunk->count, reader->places, reader->mean,
                              reader->deviation, error);
}

static tt_status next_row(tt_rows *rows, tt_error *error)
{
    hdf5_reader *reader = rows->reader;
    if (reader->position == reader->chunk->count) {
        TT_TRY(read_chunk(reader, error));
    }
    rows->ended = reader->chunk->count == 0;
    if (rows->ended) {
        return TT_OK;
    }
    int64_t index[TT_INDICES];
    tt_binning_index(&reader->binning, reader->chunk->bins[reader->position], index);
    tt_split_group(&reader->binning, index);
    for (int a = 0; a < TT_INDICES; a++) {
        rows->row[a] = (double)index[a];
    }
    tt_row_locate(&reader->binning, rows->row);
    if (reader->binning.tetrahedra) {
        tt_cell_corners(reader->binning.tetrahedra, index[0], &rows->row[TT_ROW_CORNERS]);
    }
    const int64_t first = reader->position++ * reader->binning.columns;
    const bool has_errors = reader->result->info.counts.batches > 1;
    for (int quantity = 0; quantity < rows->quantity_count; quantity++) {
        const int64_t at = first + (quantity == 0 ? 0 : quantity - 1);
        const double volume = quantity == 0 ? 1 : rows->row[TT_ROW_VOLUME];
        double *score = &rows->row[TT_ROW_SCORES + 2 * quantity];
        score[0] = tt_per_volume(reader->mean[at], volume);
        score[1] = has_errors ? tt_per_volume(reader->deviation[at], volume) : NAN;
    }
    return TT_OK;
}

static void release(void *opaque)
{
    hdf5_reader *reader = opaque;
    free(reader->chunk);
    tt_tally_destroy(reader->scratch);
    tt_result_close(reader->result);
    free(reader);
}

static tt_status create_scratch(hdf5_reader *reader, tt_error *error)
{
    const tt_axis unit = {.count = 1, .high = 1};
    const tt_axis line = {.count = TT_STATE_CHUNK_BINS, .high = 1};
    tt_mesh *mesh = NULL;
    TT_TRY(tt_mesh_create(&(tt_mesh_options){.axis = {line, unit, unit}}, &mesh, error));
    const tt_tally_options *stored = reader->binning.options;
    const tt_tally_options options = {.mesh = mesh,
                                      .kernel = "sequential",
                                      .response_count = stored->response_count,
                                      .responses = stored->responses,
                                      .exact = stored->exact};
    const tt_tally_details *known = &reader->result->details;
    const tt_tally_details details = {.size = sizeof details,
                                      .response_particles = known->response_particles,
                                      .source_rate = known->source_rate,
                                      .diagnose = known->diagnose};
    const tt_status status = tt_tally_create_with(&options, &details, &reader->scratch, error);
    tt_mesh_destroy(mesh);
    TT_TRY(status);
    for (int64_t n = 0; n < TT_STATE_CHUNK_BINS; n++) {
        reader->places[n] = n;
    }
    reader->chunk = tt_state_chunk_create(reader->scratch, reader->result->state.extras);
    return reader->chunk ? TT_OK : TT_OUT_OF_MEMORY(error);
}

tt_status tt_rows_open_hdf5(tt_rows *rows, tt_error *error)
{
    hdf5_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return TT_OUT_OF_MEMORY(error);
    }
    rows->reader = reader;
    rows->next = next_row;
    rows->release = release;
    TT_TRY(tt_result_open_on(rows->path, rows->likely_mesh, &reader->result, error));
    const tt_tally_options *options = &reader->result->info.options;
    reader->binning = tt_binning_of(options, &reader->result->details);
    rows->binning = &reader->binning;
    rows->source_rate = reader->result->details.source_rate;
    rows->kind_known = true;
    rows->kind = reader->binning.mesh->kind;
    memcpy(rows->has, reader->binning.has, sizeof rows->has);
    rows->names[rows->quantity_count++] = "track_length";
    for (int32_t column = 0; column < reader->binning.columns; column++) {
        rows->names[rows->quantity_count++] = tt_column_name(options, column);
    }
    return create_scratch(reader, error);
}
