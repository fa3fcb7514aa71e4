/* Measures the empty space in a mesh's box, in voxels of the seeds' grid. */
#include "core/error.h"
#include "core/numbers.h"
#include "mesh/tetrahedra/build.h"

static void index_of(const tt_tet_tables *tables, int32_t place, int32_t index[3])
{
    for (int a = 0; a < 3; a++) {
        index[a] = place % tables->seed_voxels[a];
        place /= tables->seed_voxels[a];
    }
}

/* A bit for each side of a voxel, margin included, that a point lies beyond. */
static unsigned sides_beyond(const tt_tet_tables *tables, const int32_t index[3],
                             const double point[3])
{
    unsigned sides = 0;
    for (int a = 0; a < 3; a++) {
        const double at = (point[a] - tables->low[a]) * tables->seeds_per_unit[a] - index[a];
        sides |= ((at < -TT_VOXEL_MARGIN) + 2U * (at > 1 + TT_VOXEL_MARGIN)) << 2 * a;
    }
    return sides;
}

static bool cell_may_reach(const tt_tet_tables *tables, int32_t cell, const int32_t index[3])
{
    const int32_t *corner = tables->corners[cell].vertex;
    unsigned sides = ~0U;
    for (int n = 0; n < 4 && corner[0] != TT_NO_CELL; n++) {
        sides &= sides_beyond(tables, index, tables->vertices[corner[n]].at);
    }
    return sides == 0;
}

/* A voxel among too many boxes is taken to be reached. */
static bool may_be_reached(const tt_tet_tables *tables, int32_t place)
{
    int32_t index[3];
    index_of(tables, place, index);
    tt_descent descent = {1, 0};
    for (int visits = 0; descent.node != 0 && visits < TT_MOST_NODES_A_VOXEL; visits++) {
        const tt_bounds *box = &tables->tree[descent.node];
        const bool near =
            box->low[0] <= box->high[0] &&
            (sides_beyond(tables, index, box->low) & sides_beyond(tables, index, box->high)) == 0;
        const tt_cell_range cells = tt_visit(&descent, tables, near);
        for (int32_t cell = cells.first; cell < cells.end; cell++) {
            if (cell_may_reach(tables, cell, index)) {
                return true;
            }
        }
    }
    return descent.node != 0;
}

/* Half of a chamfer distance transform: each voxel hears from the 13 neighbours that come before
 * it, going one way (1) or the other (-1). */
static void spread(const tt_tet_tables *tables, uint8_t *clearances, int way)
{
    const int32_t *voxels = tables->seed_voxels;
    const int32_t count = tt_coarse_voxels(tables);
    for (int32_t place = way > 0 ? 0 : count - 1; place >= 0 && place < count; place += way) {
        int32_t index[3];
        index_of(tables, place, index);
        for (int n = 0; n < 13 && clearances[place] > 1; n++) {
            const int32_t i = index[0] + way * (n % 3 - 1);
            const int32_t j = index[1] + way * (n / 3 % 3 - 1);
            const int32_t k = index[2] + way * (n / 9 - 1);
            if (i >= 0 && i < voxels[0] && j >= 0 && j < voxels[1] && k >= 0 && k < voxels[2]) {
                const int beside = clearances[(k * voxels[1] + j) * voxels[0] + i];
                clearances[place] = (uint8_t)tt_min(clearances[place], beside + 1);
            }
        }
    }
}

tt_status tt_build_clearances(tt_tet_mesh *mesh, tt_error *error)
{
    tt_tet_tables *tables = &mesh->tables;
    const int32_t count = tt_coarse_voxels(tables);
    uint8_t *clearances = tt_allocate_table(mesh, (size_t)count);
    if (clearances == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    int32_t clear = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : clear) if (tables->cell_count >= TT_PARALLEL_CELLS)
    for (int32_t place = 0; place < count; place++) {
        if (tables->seeds[place] == TT_NO_CELL && !may_be_reached(tables, place)) {
            clearances[place] = UINT8_MAX;
            clear++;
        }
    }
    if (clear > 0) {
        spread(tables, clearances, 1);
        spread(tables, clearances, -1);
        tables->clearances = clearances;
    }
    return TT_OK;
}
