#include "io/results/facets.h"

#include <math.h>
#include <string.h>

/* 48 facets to a turn lack 0.3% of a cylinder's volume, and 6 lack a sixth. */
#define FACET_DEGREES 7.5
#define COARSEST_DEGREES 60.0
/* So that an edge's rounding adds no facet. */
#define ROUNDING (1 - 1e-9)

/* 0 on an axis that is no angle. */
static double degrees_of_bin(const tt_binning *binning, int axis, int64_t bin)
{
    const double *edges = binning->mesh->axis[axis].edges;
    const bool is_angle = strcmp(tt_coordinate_unit(binning->mesh->kind, axis), "rad") == 0;
    return is_angle ? (edges[bin + 1] - edges[bin]) * (180 / M_PI) : 0;
}

int64_t tt_facets_of_bin(const tt_binning *binning, int axis, int64_t bin)
{
    return (int64_t)fmax(1, ceil(ROUNDING * degrees_of_bin(binning, axis, bin) / FACET_DEGREES));
}

int64_t tt_facets_of_axis(const tt_binning *binning, int axis)
{
    int64_t facets = 0;
    for (int64_t bin = 0; bin < binning->size[axis]; bin++) {
        facets += tt_facets_of_bin(binning, axis, bin);
    }
    return facets;
}

int64_t tt_facets_of_mesh(const tt_binning *binning)
{
    return binning->size[0] * tt_facets_of_axis(binning, 1) * tt_facets_of_axis(binning, 2);
}

int64_t tt_facets_of_voxel(const tt_binning *binning, const int64_t index[3])
{
    return tt_facets_of_bin(binning, 1, index[1]) * tt_facets_of_bin(binning, 2, index[2]);
}

int tt_axis_too_coarse(const tt_binning *binning, double *widest_degrees)
{
    int coarsest = -1;
    *widest_degrees = COARSEST_DEGREES / ROUNDING;
    for (int axis = 1; axis < 3; axis++) {
        for (int64_t bin = 0; bin < binning->size[axis]; bin++) {
            const double degrees = degrees_of_bin(binning, axis, bin);
            if (degrees > *widest_degrees) {
                *widest_degrees = degrees;
                coarsest = axis;
            }
        }
    }
    return coarsest;
}
