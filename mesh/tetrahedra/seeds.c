/* Builds the grid of cells from which to look for a segment's start. */
#include "core/error.h"
#include "mesh/tetrahedra/build.h"
#include "mesh/tetrahedra/guess.h"

#include <stdlib.h>

/* A voxel is cut if it holds more centres than CROWD, while there is room. */
enum { CROWD = 24, MOST_CUTS = 12, MOST_FINER_VOXELS_PER_CELL = 6 };

/* In voxels of the coarsest grid. */
typedef struct voxel {
    double low[3], width;
} voxel;

typedef struct seed_grid {
    tt_tet_tables *tables;
    int32_t *seeds;
    uint8_t *centres; /* in each voxel, up to CROWD + 1 */
    voxel *blocks;    /* the voxels that were cut */
    int32_t coarse, room;
} seed_grid;

/* About a voxel for each cell, as near to cubes as the box allows. */
static int32_t divide_box(tt_tet_tables *tables)
{
    int32_t *voxels = tables->seed_voxels;
    voxels[0] = voxels[1] = voxels[2] = 1;
    while ((int64_t)voxels[0] * voxels[1] * voxels[2] < tables->cell_count) {
        int widest = 0;
        for (int a = 1; a < 3; a++) {
            const double width = (tables->high[a] - tables->low[a]) / voxels[a];
            widest =
                width > (tables->high[widest] - tables->low[widest]) / voxels[widest] ? a : widest;
        }
        voxels[widest] += 1 + voxels[widest] / 16;
    }
    for (int a = 0; a < 3; a++) {
        tables->seeds_per_unit[a] = voxels[a] / (tables->high[a] - tables->low[a]);
    }
    const double *per_unit = tables->seeds_per_unit;
    tables->faces_per_unit = 2 * fmax(per_unit[0], fmax(per_unit[1], per_unit[2]));
    return tt_coarse_voxels(tables);
}

static voxel voxel_at(const seed_grid *grid, int32_t place)
{
    const bool coarse = place < grid->coarse;
    voxel found = coarse ? (voxel){{0}, 1} : grid->blocks[(place - grid->coarse) / TT_SEED_BLOCK];
    found.width /= coarse ? 1 : TT_SEED_SPLIT;
    place -= coarse ? 0 : grid->coarse;
    for (int a = 0; a < 3; a++) {
        const int32_t count = coarse ? grid->tables->seed_voxels[a] : TT_SEED_SPLIT;
        found.low[a] += place % count * found.width;
        place /= count;
    }
    return found;
}

/* Gives each voxel from `first` on a cell whose centre it holds, if any. */
static void scatter_centres(seed_grid *grid, int32_t first)
{
    const tt_tet_tables *tables = grid->tables;
    for (int32_t place = first; place < tables->seed_count; place++) {
        grid->seeds[place] = TT_NO_CELL;
    }
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        const int32_t *corner = tables->corners[cell].vertex;
        if (corner[0] == TT_NO_CELL) {
            continue;
        }
        double centre[3] = {0};
        for (int n = 0; n < 12; n++) {
            centre[n % 3] += tables->vertices[corner[n / 3]].at[n % 3] / 4;
        }
        int32_t place;
        tt_seed_at(tables, centre, &place);
        grid->seeds[place] = cell;
        if (grid->centres[place] <= CROWD) {
            grid->centres[place]++;
        }
    }
}

static void cut_crowded(seed_grid *grid, int32_t first)
{
    int32_t *count = &grid->tables->seed_count;
    const int32_t end = *count;
    for (int32_t place = first; place < end && *count + TT_SEED_BLOCK <= grid->room; place++) {
        if (grid->centres[place] > CROWD) {
            grid->blocks[(*count - grid->coarse) / TT_SEED_BLOCK] = voxel_at(grid, place);
            grid->seeds[place] = -1 - *count;
            *count += TT_SEED_BLOCK;
        }
    }
}

static bool holds_start(const tt_guess *guess)
{
    tt_mask unused[4];
    return !tt_is_outside(guess, 0, unused);
}

/* The cell that holds the start of a sight that is not turned, if the tree soon finds one. */
static int32_t search_for_start(const tt_tet_tables *tables, const tt_sight *sight)
{
    tt_descent descent = {1, 0};
    for (int visits = 0; descent.node != 0 && visits < TT_MOST_NODES_A_VOXEL; visits++) {
        const tt_bounds *box = &tables->tree[descent.node];
        bool holds = true;
        for (int a = 0; a < 3; a++) {
            holds &= (box->low[a] <= sight->position[a]) & (sight->position[a] <= box->high[a]);
        }
        const tt_cell_range cells = tt_visit(&descent, tables, holds);
        for (int32_t cell = cells.first; cell < cells.end; cell++) {
            if (tables->corners[cell].vertex[0] == TT_NO_CELL) {
                continue;
            }
            tt_guess guess;
            tt_guess_at(&guess, tables, cell);
            tt_look_at_guess(&guess, tables, sight);
            if (holds_start(&guess)) {
                return cell;
            }
        }
    }
    return TT_NO_CELL;
}

/* The cell that holds a voxel's centre, or else one whose centre is in the voxel, if any. */
static int32_t seed_for(const seed_grid *grid, int32_t place, int32_t nearby)
{
    const tt_tet_tables *tables = grid->tables;
    const voxel own = voxel_at(grid, place);
    tt_sight sight = {.direction = {0, 0, 1}, .pace = 1, .steepest = 2};
    for (int a = 0; a < 3; a++) {
        sight.position[a] =
            tables->low[a] + (own.low[a] + own.width / 2) / tables->seeds_per_unit[a];
    }
    const int32_t held = grid->seeds[place];
    if (held != TT_NO_CELL || nearby >= 0) {
        tt_guess guess;
        tt_guess_at(&guess, tables, held != TT_NO_CELL ? held : nearby);
        tt_look_at_guess(&guess, tables, &sight);
        tt_walk_towards(&guess, tables, &sight, 0);
        if (holds_start(&guess)) {
            return guess.cell;
        }
    }
    return held != TT_NO_CELL ? held : search_for_start(tables, &sight);
}

static void sow(seed_grid *grid)
{
    tt_tet_tables *tables = grid->tables;
    tables->seed_count = grid->coarse;
    for (int32_t first = 0, cuts = 0; first < tables->seed_count; cuts++) {
        const int32_t end = tables->seed_count;
        scatter_centres(grid, first);
        if (cuts < MOST_CUTS) {
            cut_crowded(grid, first);
        }
        first = end;
    }
#pragma omp parallel for schedule(dynamic, 16) if (tables->cell_count >= TT_PARALLEL_CELLS)
    for (int32_t first = 0; first < tables->seed_count; first += TT_SEED_BLOCK) {
        for (int32_t place = first; place < tt_min(first + TT_SEED_BLOCK, tables->seed_count);
             place++) {
            if (grid->seeds[place] >= TT_NO_CELL) {
                grid->seeds[place] =
                    seed_for(grid, place, place > first ? grid->seeds[place - 1] : TT_NO_CELL);
            }
        }
    }
}

tt_status tt_build_seeds(tt_tet_mesh *mesh, tt_error *error)
{
    tt_tet_tables *tables = &mesh->tables;
    seed_grid grid = {.tables = tables, .coarse = divide_box(tables)};
    const int64_t finer = tt_min((int64_t)tables->cell_count * MOST_FINER_VOXELS_PER_CELL, 1 << 30);
    grid.room = grid.coarse + (int32_t)finer;
    /* Room that stays unused is never touched, and costs no memory. */
    grid.seeds = tt_allocate_table(mesh, (size_t)grid.room * sizeof *grid.seeds);
    grid.centres = calloc((size_t)grid.room, sizeof *grid.centres);
    grid.blocks = calloc((size_t)finer / TT_SEED_BLOCK + 1, sizeof *grid.blocks);
    tables->seeds = grid.seeds;
    const bool complete = grid.seeds && grid.centres && grid.blocks;
    if (complete) {
        sow(&grid);
    }
    free(grid.centres);
    free(grid.blocks);
    return complete ? TT_OK : TT_OUT_OF_MEMORY(error);
}
