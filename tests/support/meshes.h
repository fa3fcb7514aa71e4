/* Small meshes of every kind, within 6 of the origin, with surfaces that lattice_segments hit. */
#ifndef TT_TESTS_MESHES_H
#define TT_TESTS_MESHES_H

#include "tests/support/kernels.h"

/* Initialisers of a tt_axis. */
#define EVEN_AXIS(low, high, count)                                                                \
    {                                                                                              \
        (count), (low), (high), NULL                                                               \
    }
#define LISTED_AXIS(...)                                                                           \
    {                                                                                              \
        sizeof((const double[]){__VA_ARGS__}) / sizeof(double) - 1, 0, 0, (const double[])         \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

typedef struct sample_mesh {
    const char *name;
    tt_mesh_options options;
} sample_mesh;

/* Ends with a row that has no name. */
extern const sample_mesh sample_meshes[];

tt_mesh *make_mesh(const tt_mesh_options *options);
bool kernel_takes(const tt_kernel_info *kernel, tt_mesh_kind kind);

typedef void mesh_check(const char *name, const tt_tally_options *options);
/* Calls `check` with options that name the kernel and each sample mesh that it takes. */
void check_sample_meshes(const tt_kernel_info *kernel, mesh_check *check);

#endif
