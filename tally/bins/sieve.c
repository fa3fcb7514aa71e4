#include "tally/bins/sieve.h"

#include "core/error.h"

#include <stdlib.h>

/* Far above the rounding of a segment's end, and of the mesh's bounds. */
#define BOX_MARGIN 1e-9

typedef struct listed_material {
    int32_t id, bin;
} listed_material;

static int by_id(const void *a, const void *b)
{
    const int32_t first = ((const listed_material *)a)->id;
    const int32_t second = ((const listed_material *)b)->id;
    return (first > second) - (first < second);
}

/* The three arrays have room for each material. */
static tt_status index_materials(tt_sieve *sieve, const int32_t *materials, listed_material *sorted,
                                 double *ids, int32_t *bins, tt_error *error)
{
    const int32_t count = sieve->material_bins;
    for (int32_t n = 0; n < count; n++) {
        sorted[n] = (listed_material){materials[n], n};
    }
    qsort(sorted, count, sizeof *sorted, by_id);
    for (int32_t n = 0; n < count; n++) {
        if (n > 0 && sorted[n].id == sorted[n - 1].id) {
            return TT_FAIL(error, TT_BAD_INPUT, "material %d is listed twice; give it one bin",
                           sorted[n].id);
        }
        ids[n] = sorted[n].id;
        bins[n] = sorted[n].bin;
    }
    TT_TRY(tt_search_create(&sieve->materials, &sieve->tables, ids, count, error));
    return tt_tables_add(&sieve->tables, bins, count * sizeof *bins, &sieve->material_bins_at,
                         error);
}

static tt_status add_materials(tt_sieve *sieve, const int32_t *materials, tt_error *error)
{
    listed_material *sorted = calloc(sieve->material_bins, sizeof *sorted);
    double *ids = calloc(sieve->material_bins, sizeof *ids);
    int32_t *bins = calloc(sieve->material_bins, sizeof *bins);
    const tt_status status = sorted != NULL && ids != NULL && bins != NULL
                                 ? index_materials(sieve, materials, sorted, ids, bins, error)
                                 : TT_OUT_OF_MEMORY(error);
    free(sorted);
    free(ids);
    free(bins);
    return status;
}

static void enclose(tt_sieve *sieve, const tt_mesh *mesh)
{
    tt_mesh_bounds(mesh, sieve->low, sieve->high);
    double reach = 0;
    for (int a = 0; a < 3; a++) {
        reach = fmax(reach, fmax(fabs(sieve->low[a]), fabs(sieve->high[a])));
    }
    for (int a = 0; a < 3; a++) {
        sieve->low[a] -= BOX_MARGIN * reach;
        sieve->high[a] += BOX_MARGIN * reach;
    }
}

tt_status tt_sieve_create(tt_sieve *sieve, const tt_mesh *mesh, const tt_tally_details *details,
                          tt_error *error)
{
    *sieve = (tt_sieve){.time_bins = details->time_bins, .material_bins = details->material_bins};
    enclose(sieve, mesh);
    if (sieve->time_bins > 0) {
        sieve->keeps_starts = tt_mesh_tetrahedra(mesh) != NULL;
        TT_TRY(tt_check_edges("time", details->time_edges, sieve->time_bins, error));
        TT_TRY(tt_search_create(&sieve->times, &sieve->tables, details->time_edges,
                                sieve->time_bins + 1, error));
    }
    return sieve->material_bins > 0 ? add_materials(sieve, details->materials, error) : TT_OK;
}
