#include "tally/kernels/openmp/routes.h"

#include "core/error.h"

enum { CELLS_PER_UNEVEN_BIN = 16, MOST_CELLS = 1 << 20 };
/* In bins: how far from its even place an edge may lie and seldom spoil a guess. */
#define EVEN_ENOUGH 0.01

/* 0 for an even axis. */
static int64_t listed_cells(const tt_grid_axis *axis)
{
    for (int32_t n = 0; n < axis->count; n++) {
        if (fabs((axis->edges[n] - axis->low) * axis->bins_per_unit - n) > EVEN_ENOUGH) {
            return tt_min((int64_t)axis->count * CELLS_PER_UNEVEN_BIN, MOST_CELLS);
        }
    }
    return 0;
}

static void list_cells(const tt_grid_axis *axis, tt_axis_routes *routes, int64_t cells,
                       int64_t *bin_of_cell)
{
    routes->cells = (double)cells;
    routes->cells_per_unit = routes->cells / (axis->high - axis->low);
    routes->bin_of_cell = bin_of_cell;
    int32_t bin = 0;
    for (int64_t cell = 0; cell < cells; cell++) {
        const double middle = axis->low + ((double)cell + 0.5) / routes->cells_per_unit;
        while (bin + 1 < axis->count && axis->edges[bin + 1] <= middle) {
            bin++;
        }
        bin_of_cell[cell] = bin;
    }
}

static void list_stops(const tt_grid_axis *axis, const int64_t *offset, tt_stop *rising,
                       tt_stop *falling)
{
    const double *edges = axis->edges;
    for (int32_t bin = 0; bin < axis->count; bin++) {
        const int64_t below = offset[tt_max(bin - 1, 0)];
        const int64_t above = offset[tt_min(bin + 1, axis->count - 1)];
        rising[bin] = (tt_stop){edges[bin], offset[bin], edges[bin + 1], offset[bin] - below};
        falling[-bin] = (tt_stop){edges[bin + 1], offset[bin], edges[bin], offset[bin] - above};
    }
}

tt_status tt_routes_build(const tt_job *job, tt_block *block, tt_error *error)
{
    if (block->data != NULL) {
        return TT_OK;
    }
    int64_t cells[3];
    int64_t stops = 1; /* a spare one at the end */
    for (int a = 0; a < 3; a++) {
        cells[a] = listed_cells(&job->grid.axis[a]);
        stops += 2 * job->grid.axis[a].count;
    }
    /* Lanes load cells in pairs, so the last one needs a neighbour. */
    const size_t cell_bytes = (cells[0] + cells[1] + cells[2] + 1) * sizeof(int64_t);
    TT_TRY(tt_block_reserve(block, sizeof(tt_routes) + stops * sizeof(tt_stop) + cell_bytes, NULL,
                            error));
    tt_routes *routes = block->data;
    int64_t *bin_of_cell = (int64_t *)(routes->stops + stops);
    int64_t first = 0;
    for (int a = 0; a < 3; a++) {
        const tt_grid_axis *axis = &job->grid.axis[a];
        tt_axis_routes *own = &routes->axis[a];
        *own = (tt_axis_routes){.rising = first,
                                .falling = first + 2 * axis->count - 1,
                                .cells = axis->count,
                                .cells_per_unit = axis->bins_per_unit};
        list_stops(axis, job->layout.offset[a], &routes->stops[own->rising],
                   &routes->stops[own->falling]);
        if (cells[a] > 0) {
            list_cells(axis, own, cells[a], bin_of_cell);
        }
        first = own->falling + 1;
        bin_of_cell += cells[a];
    }
    return TT_OK;
}
