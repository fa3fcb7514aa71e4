/* Builds the tree that lines search, from the same halvings as the binary one. */
#include "core/error.h"
#include "mesh/lanes.h"
#include "mesh/tetrahedra/build.h"

/* A fork's slants are fitted to about this many cells. */
enum { SAMPLED_CELLS = 32 };
/* Upright boxes are quicker to test, so a slant must take away this share of a variance. */
#define LEAST_GAIN 0.8

static void place_in_mesh(const tt_tet_tables *tables, int32_t vertex, double at[3])
{
    for (int a = 0; a < 3; a++) {
        at[a] = (tables->vertices[vertex].at[a] - tables->low[a]) * tables->inverse_size;
    }
}

/* The covariance of corners, times their number. */
static void measure_scatter(const tt_tet_tables *tables, tt_cell_range cells, double scatter[3][3])
{
    double origin[3] = {0};
    double sum[3] = {0};
    int count = 0;
    const int32_t stride = 1 + (cells.end - cells.first) / SAMPLED_CELLS;
    for (int32_t cell = cells.first; cell < cells.end; cell += stride) {
        const int32_t *corner = tables->corners[cell].vertex;
        for (int n = 0; n < 4 && corner[0] != TT_NO_CELL; n++, count++) {
            double at[3];
            place_in_mesh(tables, corner[n], at);
            for (int a = 0; a < 3; a++) {
                origin[a] = count == 0 ? at[a] : origin[a];
                at[a] -= origin[a];
                sum[a] += at[a];
                for (int b = 0; b <= a; b++) {
                    scatter[a][b] += at[a] * at[b];
                }
            }
        }
    }
    for (int a = 0; a < 3 && count > 0; a++) {
        for (int b = 0; b <= a; b++) {
            scatter[b][a] = scatter[a][b] -= sum[a] * sum[b] / count;
        }
    }
}

/* Takes from each coordinate what the wider ones predict of it. What is left of the narrowest runs
 * across a wall, and of the two narrowest across needles. No slant exceeds 2. */
static void fit_slants(const tt_tet_tables *tables, tt_cell_range cells, tt_fork *fork)
{
    float(*slant)[3] = fork->slant;
    double scatter[3][3] = {{0}};
    measure_scatter(tables, cells, scatter);
    slant[0][0] = slant[1][1] = slant[2][2] = 1;
    for (int round = 0; round < 2; round++) {
        int widest = scatter[1][1] > scatter[0][0];
        widest = scatter[2][2] > scatter[widest][widest] ? 2 : widest;
        for (int a = 0; a < 3; a++) {
            const double share = scatter[a][widest] / (scatter[widest][widest] + 0x1p-200);
            if (a == widest || scatter[a][a] < 0 || fabs(share) > 1 ||
                share * scatter[a][widest] <= LEAST_GAIN * scatter[a][a]) {
                continue;
            }
            fork->is_slanted = true;
            for (int b = 0; b < 3; b++) {
                slant[a][b] -= (float)share * slant[widest][b];
                scatter[a][b] -= share * scatter[widest][b];
            }
            for (int b = 0; b < 3; b++) {
                scatter[b][a] -= share * scatter[b][widest];
            }
        }
        scatter[widest][widest] = -1;
    }
}

/* The cells of a run of leaves, which may go past the last. */
static tt_cell_range cells_of(const tt_tet_tables *tables, int64_t first, int64_t count)
{
    const int64_t leaves = INT64_C(1) << tables->depth;
    return (tt_cell_range){tt_first_cell(tables, tables->depth, tt_min(first, leaves)),
                           tt_first_cell(tables, tables->depth, tt_min(first + count, leaves))};
}

static tt_bounds slanted_bounds(const tt_tet_tables *tables, const tt_fork *fork,
                                tt_cell_range cells)
{
    tt_bounds box = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, 0};
    for (int32_t cell = cells.first; cell < cells.end; cell++) {
        const int32_t *corner = tables->corners[cell].vertex;
        for (int n = 0; n < 4 && corner[0] != TT_NO_CELL; n++) {
            double at[3];
            place_in_mesh(tables, corner[n], at);
            for (int a = 0; a < 3; a++) {
                const double level = tt_slanted(fork, a, at);
                box.low[a] = tt_smaller(level, box.low[a]);
                box.high[a] = tt_larger(level, box.high[a]);
            }
        }
    }
    return box;
}

/* Rounds outwards, by more than a test can be wrong: in doubles over the way from the furthest
 * start, and in floats over the fork. */
static void round_boxes(tt_fork *fork, const tt_bounds box[TT_PRONGS])
{
    for (int a = 0; a < 3; a++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (int n = 0; n < TT_PRONGS; n++) {
            low = tt_smaller(box[n].low[a], low);
            high = tt_larger(box[n].high[a], high);
        }
        if (low > high) {
            return;
        }
        const double margin = 0x1p-36 + 0x1p-16 * (high - low);
        fork->base[a] = low - 2 * margin;
        fork->step[a] = (float)((high + 2 * margin - fork->base[a]) / UINT8_MAX);
        const double steps = 1 / (double)fork->step[a];
        for (int n = 0; n < TT_PRONGS; n++) {
            if (box[n].low[a] <= box[n].high[a]) {
                const int first = (int)((box[n].low[a] - margin - fork->base[a]) * steps);
                const int last = (int)((box[n].high[a] + margin - fork->base[a]) * steps) + 1;
                fork->sides[a][n] = (uint16_t)(first | last << 8);
                fork->filled |= (uint8_t)(1 << n);
            }
        }
    }
}

static void build_fork(const tt_tet_tables *tables, int height, int32_t place, tt_fork *fork)
{
    const int64_t leaves = INT64_C(1) << 3 * height;
    const tt_cell_range cells = cells_of(tables, place * leaves, leaves);
    fit_slants(tables, cells, fork);
    tt_bounds box[TT_PRONGS];
    for (int n = 0; n < TT_PRONGS; n++) {
        const tt_cell_range one = {cells.first + n,
                                   (int32_t)tt_min(cells.first + n + 1, cells.end)};
        box[n] = slanted_bounds(
            tables, fork,
            height == 0 ? one : cells_of(tables, (8 * place + n) * (leaves / 8), leaves / 8));
    }
    round_boxes(fork, box);
    for (int halving = 1; halving < TT_PRONGS && height > 0; halving++) {
        const int below = (halving > 1) + (halving > 3);
        const int depth = tables->depth - 3 * height + below;
        const int32_t node = (place << below) + halving - (1 << below);
        if (depth >= 0 && node < 1 << depth) {
            fork->halvings[tables->tree[(1 << depth) + node].axis] |= (uint8_t)(1 << halving);
        }
    }
}

tt_status tt_build_forks(tt_tet_mesh *mesh, tt_error *error)
{
    tt_tet_tables *tables = &mesh->tables;
    tt_fork *forks = tt_allocate_table(mesh, (size_t)tt_fork_count(tables) * sizeof *forks);
    if (forks == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tables->forks = forks;
    for (int height = 0; height <= tt_root_height(tables); height++) {
        const int32_t count = (int32_t)tt_max((1 << tables->depth) >> 3 * height, 1);
#pragma omp parallel for if (tables->cell_count >= TT_PARALLEL_CELLS)
        for (int32_t place = 0; place < count; place++) {
            build_fork(tables, height, place, &forks[tt_first_fork(tables, height) + place]);
        }
    }
    return TT_OK;
}
