/* A tally's tables and reports in host and in device memory. */
#include "core/error.h"
#include "tally/tally.h"

/* Lays tables out in a device block and points to them there; without a block, only measures. */
typedef struct table_packer {
    char *block;
    size_t bytes;
    void *stream;
    tt_status status;
    tt_error *error;
} table_packer;

static const void *pack(table_packer *packer, const void *table, size_t count, size_t size)
{
    if (table == NULL) {
        return NULL;
    }
    char *place = packer->block != NULL ? packer->block + packer->bytes : NULL;
    packer->bytes += (count * size + 15) / 16 * 16;
    if (place != NULL && packer->status == TT_OK) {
        packer->status = tt_memory_copy(TT_DEVICE, place, TT_HOST, table, count * size,
                                        packer->stream, packer->error);
    }
    return place;
}

static tt_job pack_job(table_packer *packer, tt_job job)
{
    for (int a = 0; a < 3; a++) {
        tt_grid_axis *axis = &job.grid.axis[a];
        const size_t edges = (size_t)axis->count + 1;
        axis->edges = pack(packer, axis->edges, edges, sizeof(double));
        axis->trig = pack(packer, axis->trig, 2 * edges, sizeof(double));
        job.layout.offset[a] = pack(packer, job.layout.offset[a], edges - 1, sizeof(int64_t));
    }
    tt_spectrum *spectrum = &job.spectrum;
    spectrum->edges = pack(packer, spectrum->edges, spectrum->groups + 1, sizeof(double));
    spectrum->curves = pack(packer, spectrum->curves, spectrum->responses, sizeof(tt_curve));
    spectrum->pieces = pack(packer, spectrum->pieces, spectrum->piece_count, sizeof(tt_piece));
    return job;
}

static tt_status upload_tables(tt_tally *tally, tt_error *error)
{
    tt_side *device = &tally->device;
    table_packer measure = {0};
    pack_job(&measure, tally->host.job);
    device->tables.memory = TT_DEVICE;
    TT_TRY(tt_block_reserve(&device->tables, measure.bytes, tally->options.stream, error));
    table_packer copy = {
        .block = device->tables.data, .stream = tally->options.stream, .error = error};
    device->job = pack_job(&copy, tally->host.job);
    return copy.status;
}

tt_side *tt_side_of(tt_tally *tally, const tt_kernel *kernel)
{
    return kernel->on_gpu ? &tally->device : &tally->host;
}

tt_status tt_side_ready(tt_tally *tally, const tt_kernel *kernel, tt_error *error)
{
    tt_side *side = tt_side_of(tally, kernel);
    if (side->reports.data != NULL) {
        return TT_OK;
    }
    if (kernel->on_gpu) {
        TT_TRY(upload_tables(tally, error));
    }
    const tt_memory memory = kernel->on_gpu ? TT_DEVICE : TT_HOST;
    for (int n = 0; n < TT_SCRATCH_BLOCKS; n++) {
        side->scratch[n].memory = memory;
    }
    side->walked.memory = memory;
    side->reports.memory = memory;
    return tt_block_reserve(&side->reports, 2 * sizeof(tt_report), tally->options.stream, error);
}

void tt_side_free(tt_side *side)
{
    for (int n = 0; n < TT_SCRATCH_BLOCKS; n++) {
        tt_block_free(&side->scratch[n]);
    }
    tt_block_free(&side->tables);
    tt_block_free(&side->reports);
    tt_buffer_free(&side->walked);
}

static tt_status collect(tt_tally *tally, tt_side *side, tt_error *error)
{
    if (!side->unreported) {
        return TT_OK;
    }
    const tt_block *reports = &side->reports;
    void *stream = tally->options.stream;
    tt_report report;
    TT_TRY(tt_memory_copy(TT_HOST, &report, reports->memory, reports->data, sizeof report, stream,
                          error));
    TT_TRY(tt_memory_clear(reports->memory, reports->data, sizeof report, stream, error));
    side->unreported = false;
    const tt_counters *counters = &report.counters;
    tt_tally_add_counts(
        tally, &(tt_counts){.segments = (int64_t)counters->segments,
                            .crossings = (int64_t)counters->crossings,
                            .segments_outside_energy = (int64_t)counters->outside_energy,
                            .segments_without_response = (int64_t)counters->without_response,
                            .length = counters->length,
                            .length_outside_energy = counters->length_outside_energy});
    if (report.bad_segment != 0 && tally->bad_label < 0) {
        tally->bad_label = (int64_t)~report.bad_segment;
    }
    return TT_OK;
}

tt_status tt_collect_reports(tt_tally *tally, tt_error *error)
{
    TT_TRY(collect(tally, &tally->host, error));
    return collect(tally, &tally->device, error);
}
