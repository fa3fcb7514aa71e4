#include "tally/bins/bins.h"

#include "core/error.h"

tt_status tt_bins_create(tt_bins *bins, const tt_tally_options *options,
                         const tt_tally_details *details, tt_tuning tuning, tt_error *error)
{
    *bins = (tt_bins){.grid = tt_mesh_grid(options->mesh, options->edge_rule)};
    TT_TRY(tt_filters_create(&bins->filters, options, error));
    TT_TRY(tt_sieve_create(&bins->sieve, options->mesh, details, error));
    if (tt_sifts(&bins->sieve)) {
        TT_TRY(tt_filters_add_outer(&bins->filters, tt_outer_bins(&bins->sieve), error));
    }
    TT_TRY(tt_responses_create(&bins->responses, options, details, error));
    return tt_layout_create(&bins->layout, options->mesh, bins->filters.bins,
                            1 + options->response_count, tuning, error);
}

void tt_bins_free(tt_bins *bins)
{
    tt_layout_free(&bins->layout);
    tt_tables_free(&bins->filters.tables);
    tt_tables_free(&bins->sieve.tables);
    tt_tables_free(&bins->responses.tables);
}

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

static void pack_tetrahedra(table_packer *packer, tt_tet_tables *tables)
{
    const size_t cells = (size_t)tables->cell_count;
    tables->vertices =
        pack(packer, tables->vertices, (size_t)tables->vertex_count, sizeof(tt_vertex));
    tables->links = pack(packer, tables->links, 4 * cells, sizeof(tt_link));
    tables->corners = pack(packer, tables->corners, cells, sizeof(tt_corners));
    tables->tree = NULL;
    tables->forks = pack(packer, tables->forks, (size_t)tt_fork_count(tables), sizeof(tt_fork));
    tables->seeds = pack(packer, tables->seeds, (size_t)tables->seed_count, sizeof(int32_t));
    tables->clearances = pack(packer, tables->clearances, (size_t)tt_coarse_voxels(tables), 1);
}

static tt_bins pack_bins(table_packer *packer, tt_bins bins)
{
    pack_tetrahedra(packer, &bins.grid.tetrahedra); /* first, where the block is well aligned */
    for (int a = 0; a < 3; a++) {
        tt_grid_axis *axis = &bins.grid.axis[a];
        const size_t edges = (size_t)axis->count + 1;
        axis->edges = pack(packer, axis->edges, edges, sizeof(double));
        axis->trig = pack(packer, axis->trig, 2 * edges, sizeof(double));
        bins.layout.offset[a] = pack(packer, bins.layout.offset[a], edges - 1, sizeof(int64_t));
    }
    bins.filters.tables.data = pack(packer, bins.filters.tables.data, bins.filters.tables.bytes, 1);
    bins.sieve.tables.data = pack(packer, bins.sieve.tables.data, bins.sieve.tables.bytes, 1);
    bins.responses.tables.data =
        pack(packer, bins.responses.tables.data, bins.responses.tables.bytes, 1);
    return bins;
}

tt_status tt_bins_upload(const tt_bins *bins, tt_bins *uploaded, tt_block *tables, void *stream,
                         tt_error *error)
{
    table_packer measure = {0};
    pack_bins(&measure, *bins);
    TT_TRY(tt_block_reserve(tables, measure.bytes, stream, error));
    table_packer copy = {.block = tables->data, .stream = stream, .error = error};
    *uploaded = pack_bins(&copy, *bins);
    return copy.status;
}
