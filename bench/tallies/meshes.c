#include "bench/tallies/meshes.h"

#include "core/error.h"

#include <math.h>

#define CUBE_WIDTH 25.25
enum { SEED = 123 };

static tt_mesh *kept;

tt_status create_shaken_cube(int64_t side, tt_mesh **mesh, tt_error *error)
{
    return tt_mesh_create_shaken_cube(side, CUBE_WIDTH / (double)side, TT_MAX_SHAKE, SEED, mesh,
                                      error);
}

tt_status case_mesh_create(const tt_mesh_options *options, tt_mesh **mesh, tt_error *error)
{
    if (options->kind != TT_TETRAHEDRAL) {
        return tt_mesh_create(options, mesh, error);
    }
    const int64_t cells = options->axis[0].count;
    if (kept == NULL || tt_mesh_tetrahedra(kept)->cell_count != cells) {
        case_mesh_forget();
        TT_TRY(create_shaken_cube(llround(cbrt((double)cells / 6)), &kept, error));
    }
    return tt_mesh_copy(kept, mesh, error);
}

void case_mesh_forget(void)
{
    tt_mesh_destroy(kept);
    kept = NULL;
}
