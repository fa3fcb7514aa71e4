/* The report's table of workloads, made from the definitions that the runs use. */
#include "bench/publish/publish.h"
#include "bench/workloads.h"

#include <inttypes.h>

static void describe_extent(const tt_mesh_options *mesh, char *text, size_t size)
{
    const tt_axis *axis = mesh->axis;
    if (mesh->kind == TT_CARTESIAN) {
        snprintf(text, size, "of %g cm", (axis->high - axis->low) / (double)axis->count);
    } else {
        snprintf(text, size, "in %s, radius %g cm",
                 mesh->kind == TT_CYLINDRICAL ? "r, phi, z" : "r, theta, phi", axis->high);
    }
}

static void add_workload(table *rows, const workload *input)
{
    char extent[64];
    describe_extent(&input->mesh, extent, sizeof extent);
    char medium[128];
    if (input->problem != NULL) {
        snprintf(medium, sizeof medium, "examples/%s.json\tas that file says", input->name);
    } else {
        snprintf(medium, sizeof medium, "%s\t%g cm",
                 input->source.kind == TT_SOURCE_BOX ? "even over the mesh's box"
                                                     : "point at the centre",
                 input->mean_free_path);
    }
    const tt_axis *axis = input->mesh.axis;
    table_add(rows, "%s\t%" PRId64 " x %" PRId64 " x %" PRId64 " %s\t%s", input->name,
              axis[0].count, axis[1].count, axis[2].count, extent, medium);
}

void print_workloads(FILE *file)
{
    fprintf(
        file,
        "A workload is the flights of a random walk and a mesh. Without a problem file, the "
        "medium is infinite and scatters\nisotropically, with a scattering ratio of %g. A plain "
        "tally scores them in one call, from the kernel's own memory,\nwith no groups or "
        "responses.\n\n",
        tt_walk_defaults().scatter_ratio);
    table rows = {0};
    table_add(&rows, "workload\tvoxels\tsource\tmean free path");
    for (int n = 0; n < WORKLOAD_COUNT; n++) {
        add_workload(&rows, &workloads[n]);
    }
    table_print(&rows, true, file);
    table_free(&rows);
}
