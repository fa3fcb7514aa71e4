#include "bench/tallies/meshes.h"

#include "core/error.h"
#include "core/segment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CUBE_WIDTH 25.25
#define SHELL_RADIUS 10.0
enum { SEED = 123, SHELL_SIDE = 40 };

static tt_mesh *kept;

tt_status create_shaken_cube(int64_t side, tt_mesh **mesh, tt_error *error)
{
    return tt_mesh_create_shaken_cube(side, CUBE_WIDTH / (double)side, TT_MAX_SHAKE, SEED, mesh,
                                      error);
}

typedef struct ranked_cell {
    double gap; /* from its centre to the sphere */
    int64_t number;
} ranked_cell;

static int nearest_first(const void *left, const void *right)
{
    const ranked_cell *a = left;
    const ranked_cell *b = right;
    return a->gap != b->gap ? (a->gap > b->gap ? 1 : -1) : (int)(a->number - b->number);
}

static tt_status carve_shell(tt_tetrahedra cube, tt_mesh **mesh, tt_error *error)
{
    ranked_cell *ranks = calloc((size_t)cube.cell_count, sizeof *ranks);
    int64_t *cells = calloc(SHELL_CELLS, sizeof(int64_t[4]));
    if (ranks == NULL || cells == NULL) {
        free(ranks);
        free(cells);
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t cell = 0; cell < cube.cell_count; cell++) {
        double centre[3] = {0};
        for (int n = 0; n < 12; n++) {
            centre[n % 3] += cube.vertices[3 * cube.cells[4 * cell + n / 3] + n % 3] / 4;
        }
        ranks[cell] = (ranked_cell){fabs(sqrt(tt_square_norm(centre)) - SHELL_RADIUS), cell};
    }
    qsort(ranks, (size_t)cube.cell_count, sizeof *ranks, nearest_first);
    for (int64_t n = 0; n < SHELL_CELLS; n++) {
        memcpy(&cells[4 * n], &cube.cells[4 * ranks[n].number], sizeof(int64_t[4]));
    }
    cube.cells = cells;
    cube.cell_count = SHELL_CELLS;
    const tt_status status = tt_mesh_create_tetrahedra(&cube, mesh, error);
    free(ranks);
    free(cells);
    return status;
}

static tt_status create_shaken_shell(tt_mesh **mesh, tt_error *error)
{
    tt_mesh *cube = NULL;
    TT_TRY(create_shaken_cube(SHELL_SIDE, &cube, error));
    const tt_status status = carve_shell(*tt_mesh_tetrahedra(cube), mesh, error);
    tt_mesh_destroy(cube);
    return status;
}

tt_status case_mesh_create(const tt_mesh_options *options, tt_mesh **mesh, tt_error *error)
{
    if (options->kind != TT_TETRAHEDRAL) {
        return tt_mesh_create(options, mesh, error);
    }
    const int64_t cells = options->axis[0].count;
    if (kept == NULL || tt_mesh_tetrahedra(kept)->cell_count != cells) {
        case_mesh_forget();
        TT_TRY(cells == SHELL_CELLS
                   ? create_shaken_shell(&kept, error)
                   : create_shaken_cube(llround(cbrt((double)cells / 6)), &kept, error));
    }
    return tt_mesh_copy(kept, mesh, error);
}

void case_mesh_forget(void)
{
    tt_mesh_destroy(kept);
    kept = NULL;
}
