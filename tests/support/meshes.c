#include "tests/support/meshes.h"

#include <math.h>

const sample_mesh sample_meshes[] = {
    {"regular", {.axis = {EVEN_AXIS(-4, 4, 16), EVEN_AXIS(-3, 4, 7), EVEN_AXIS(-2.5, 2, 9)}}},
    {"rectilinear",
     {.axis = {LISTED_AXIS(-4, -1, 0, 1e-9, 0.3, 2, 4.5), LISTED_AXIS(-3, 4),
               LISTED_AXIS(-5, -4.9, -2, 0.5, 1, 3)}}},
    {"cylinder",
     {.kind = TT_CYLINDRICAL,
      .axis = {EVEN_AXIS(0, 5, 5), EVEN_AXIS(0, 2 * M_PI, 8), EVEN_AXIS(-3, 3, 6)}}},
    {"hollow cylindrical wedge",
     {.kind = TT_CYLINDRICAL,
      .axis = {LISTED_AXIS(1, 1.5, 2.5, 4), LISTED_AXIS(0.5, M_PI_2, 5, 5.5),
               LISTED_AXIS(-2, 0, 0.1, 3)},
      .origin = {0.5, -1, 1}}},
    {"sphere",
     {.kind = TT_SPHERICAL,
      .axis = {EVEN_AXIS(0, 5, 5), EVEN_AXIS(0, M_PI, 4), EVEN_AXIS(0, 2 * M_PI, 6)}}},
    {"hollow spherical wedge",
     {.kind = TT_SPHERICAL,
      .axis = {LISTED_AXIS(1, 2, 3, 4.5), LISTED_AXIS(0.3, 1.3, M_PI_2, 2.1, 2.8),
               LISTED_AXIS(2, M_PI, 4, 2 * M_PI)},
      .origin = {-1, 0.5, 0}}},
    {"rings",
     {.kind = TT_CYLINDRICAL,
      .axis = {EVEN_AXIS(0, 5, 10), EVEN_AXIS(0, 2 * M_PI, 1), EVEN_AXIS(-3, 4, 7)}}},
    {"hollow rings",
     {.kind = TT_CYLINDRICAL,
      .axis = {LISTED_AXIS(0.5, 1, 1.1, 3, 4), EVEN_AXIS(0, 2 * M_PI, 1),
               LISTED_AXIS(-3, -2.9, 0, 2)},
      .origin = {1, 0, -0.5}}},
    {"shells",
     {.kind = TT_SPHERICAL,
      .axis = {EVEN_AXIS(0, 5, 10), EVEN_AXIS(0, M_PI, 1), EVEN_AXIS(0, 2 * M_PI, 1)}}},
    {"hollow shells",
     {.kind = TT_SPHERICAL,
      .axis = {LISTED_AXIS(1, 1.5, 1.6, 3, 5), EVEN_AXIS(0, M_PI, 1), EVEN_AXIS(0, 2 * M_PI, 1)},
      .origin = {0, 0.5, -0.5}}},
    {0}};

tt_mesh *make_mesh(const tt_mesh_options *options)
{
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create(options, &mesh, &error));
    return mesh;
}

bool kernel_takes(const tt_kernel_info *kernel, tt_mesh_kind kind)
{
    return kind == TT_CARTESIAN || kernel->curved_meshes;
}

void check_sample_meshes(const tt_kernel_info *kernel, mesh_check *check)
{
    for (const sample_mesh *sample = sample_meshes; sample->name != NULL; sample++) {
        if (kernel_takes(kernel, sample->options.kind)) {
            tt_mesh *mesh = make_mesh(&sample->options);
            check(sample->name, &(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
            tt_mesh_destroy(mesh);
        }
    }
}
