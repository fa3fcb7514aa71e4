/* Halves the cells again and again across the longest side of their centres' box. That gives a
 * balanced tree, and an order of the cells like a Z curve that follows the mesh's own grading. */
#include "core/error.h"
#include "core/numbers.h"
#include "mesh/tetrahedra/build.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEAF_CELLS = 6 };

typedef struct centre {
    double at[3];
    int32_t cell;
} centre;

/* Quickselect: no centre before `middle` is then further along the axis than one from it on. */
static void split_at(centre *centres, int64_t count, int64_t middle, int axis)
{
    uint64_t lot = (uint64_t)count;
    for (int64_t first = 0, last = count - 1; first < last;) {
        lot = lot * UINT64_C(6364136223846793005) + 1;
        const double pivot = centres[first + (int64_t)(lot >> 33) % (last - first + 1)].at[axis];
        int64_t up = first;
        int64_t down = last;
        while (up <= down) {
            while (centres[up].at[axis] < pivot) {
                up++;
            }
            while (centres[down].at[axis] > pivot) {
                down--;
            }
            if (up <= down) {
                const centre kept = centres[up];
                centres[up++] = centres[down];
                centres[down--] = kept;
            }
        }
        first = down < middle ? up : first;
        last = middle < up ? down : last;
    }
}

static const tt_bounds empty = {
    {HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, 0};

static void include(tt_bounds *box, const double low[3], const double high[3])
{
    for (int a = 0; a < 3; a++) {
        box->low[a] = low[a] < box->low[a] ? low[a] : box->low[a];
        box->high[a] = high[a] > box->high[a] ? high[a] : box->high[a];
    }
}

static int longest_axis(const centre *centres, int64_t count)
{
    tt_bounds box = empty;
    for (int64_t n = 0; n < count; n++) {
        include(&box, centres[n].at, centres[n].at);
    }
    int longest = 0;
    for (int a = 1; a < 3; a++) {
        longest = box.high[a] - box.low[a] > box.high[longest] - box.low[longest] ? a : longest;
    }
    return longest;
}

static void order_cells(tt_tet_mesh *mesh, centre *centres, tt_bounds *tree)
{
    const tt_tet_tables *tables = &mesh->tables;
    const tt_tetrahedra *given = &mesh->given;
#pragma omp parallel if (tables->cell_count >= TT_PARALLEL_CELLS)
    {
#pragma omp for
        for (int32_t cell = 0; cell < tables->cell_count; cell++) {
            centres[cell] = (centre){.cell = cell};
            for (int n = 0; n < 12; n++) {
                centres[cell].at[n % 3] +=
                    given->vertices[3 * given->cells[4 * cell + n / 3] + n % 3];
            }
        }
        for (int depth = 0; depth < tables->depth; depth++) {
#pragma omp for
            for (int32_t place = 0; place < 1 << depth; place++) {
                const int32_t first = tt_first_cell(tables, depth, place);
                const int32_t count = tt_first_cell(tables, depth, place + 1) - first;
                const int axis = longest_axis(centres + first, count);
                tree[(1 << depth) + place].axis = axis;
                split_at(centres + first, count,
                         tt_first_cell(tables, depth + 1, 2 * place + 1) - first, axis);
            }
        }
    }
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        mesh->given_cell[cell] = centres[cell].cell;
    }
}

static void bound_cells(tt_tet_mesh *mesh, tt_bounds *tree)
{
    tt_tet_tables *tables = &mesh->tables;
    const int32_t leaves = 1 << tables->depth;
    const double size = mesh->high[0] - mesh->low[0] + (mesh->high[1] - mesh->low[1]) +
                        (mesh->high[2] - mesh->low[2]);
    tables->inverse_size = 1 / (size + 0x1p-500);
    double margin[3];
    for (int a = 0; a < 3; a++) {
        margin[a] = 0x1p-38 * size + 0x1p-51 * fmax(-mesh->low[a], mesh->high[a]) + 0x1p-500;
        tables->low[a] = mesh->low[a] - margin[a];
        tables->high[a] = mesh->high[a] + margin[a];
    }
    for (int32_t leaf = 0; leaf < leaves; leaf++) {
        tt_bounds box = empty;
        const int32_t end = tt_first_cell(tables, tables->depth, leaf + 1);
        for (int32_t cell = tt_first_cell(tables, tables->depth, leaf); cell < end; cell++) {
            const int32_t *corner = tables->corners[cell].vertex;
            for (int n = 0; n < 4 && corner[0] != TT_NO_CELL; n++) {
                include(&box, tables->vertices[corner[n]].at, tables->vertices[corner[n]].at);
            }
        }
        for (int a = 0; a < 3; a++) {
            box.low[a] -= margin[a];
            box.high[a] += margin[a];
        }
        tree[leaves + leaf] = box;
    }
    for (int32_t node = leaves - 1; node >= 1; node--) {
        tt_bounds box = tree[2 * node];
        include(&box, tree[2 * node + 1].low, tree[2 * node + 1].high);
        box.axis = tree[node].axis;
        tree[node] = box;
    }
}

tt_status tt_build_tree(tt_tet_mesh *mesh, tt_error *error)
{
    tt_tet_tables *tables = &mesh->tables;
    const size_t cells = (size_t)mesh->given.cell_count;
    tables->cell_count = (int32_t)cells;
    while ((size_t)MOST_LEAF_CELLS << tables->depth < cells) {
        tables->depth++;
    }
    tt_bounds *tree = tt_allocate_table(mesh, sizeof *tree << (tables->depth + 1));
    tables->tree = tree;
    mesh->given_cell = calloc(cells, sizeof *mesh->given_cell);
    centre *centres = calloc(cells, sizeof *centres);
    if (!tree || !mesh->given_cell || !centres) {
        free(centres);
        return TT_OUT_OF_MEMORY(error);
    }
    order_cells(mesh, centres, tree);
    free(centres);
    TT_TRY(tt_list_corners(mesh, error));
    bound_cells(mesh, tree);
    return TT_OK;
}
