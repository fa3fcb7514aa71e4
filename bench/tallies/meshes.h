/* The meshes of the cases. */
#ifndef TT_BENCH_TALLIES_MESHES_H
#define TT_BENCH_TALLIES_MESHES_H

#include "tracktally.h"

/* Stands for the cube of the plain tally as a shaken one, with so many voxels along each side. */
#define SHAKEN_CUBE(side)                                                                          \
    {                                                                                              \
        TT_TETRAHEDRAL, .axis = { {INT64_C(6) * (side) * (side) * (side)}, {1}, {1} }              \
    }
/* Stands for a hollow mesh: the cells of a shaken cube that are nearest to a sphere. */
#define SHAKEN_SHELL                                                                               \
    {                                                                                              \
        TT_TETRAHEDRAL, .axis = { {SHELL_CELLS}, {1}, {1} }                                        \
    }
enum { SHELL_CELLS = 40000 };
enum { SIDE_OF_1E5_TETS = 26, SIDE_OF_2E6_TETS = 69 };

tt_status create_shaken_cube(int64_t side, tt_mesh **mesh, tt_error *error);

/* As tt_mesh_create, but takes a SHAKEN_CUBE or SHAKEN_SHELL too. Those are slow to build, so the
 * last is kept and shared; threads may ask for it together only once it is. */
tt_status case_mesh_create(const tt_mesh_options *options, tt_mesh **mesh, tt_error *error);
void case_mesh_forget(void);

#endif
