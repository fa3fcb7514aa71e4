#include "io/results/place.h"

#include <math.h>

/* Geometry gets the tolerance of the scores, within these bounds. */
#define TIGHTEST_TOLERANCE 1e-9
#define LOOSEST_TOLERANCE 1e-5
/* The tolerance grows with the distance from 0, but only up to this many widths of the bin, and
 * only to this share of one: far off, it would span whole bins. */
#define FARTHEST_WIDTHS 1e6
#define LARGEST_SHIFT 0.1
/* What a spreadsheet's 15 digits lose. */
#define SAVED_ROUNDING 1e-14

/* How far a coordinate of this size may be off. fmin passes over a width that is not known. */
static double slack(double size, double width, double tolerance)
{
    const double shift = fmax(FARTHEST_WIDTHS * tolerance * width, SAVED_ROUNDING * size);
    return isnan(width) ? tolerance * size
                        : fmin(tolerance * size, fmin(shift, LARGEST_SHIFT * width));
}

/* What only one row has, or neither, does not differ. */
static bool differs(const double *a, const double *b, int slot, double allowed)
{
    return fabs(a[slot] - b[slot]) > allowed;
}

static bool voxels_differ(tt_mesh_kind kind, const double *a, const double *b, double tolerance)
{
    const double voxel = cbrt(fmin(a[TT_ROW_VOLUME], b[TT_ROW_VOLUME]));
    bool different = differs(a, b, TT_ROW_VOLUME, tolerance * fabs(a[TT_ROW_VOLUME]));
    for (int axis = 0; axis < 3; axis++) {
        const int middle = TT_ROW_MIDDLE + axis;
        const int span = TT_ROW_WIDTH + axis;
        const double width = fmin(a[span], b[span]);
        const double allowed = slack(fabs(a[middle]) + width, width, tolerance);
        different |= differs(a, b, middle, allowed) || differs(a, b, span, allowed);

        const bool straight = kind == TT_CARTESIAN || (kind == TT_CYLINDRICAL && axis == 2);
        const double depth = straight ? width : fmin(a[TT_ROW_WIDTH], b[TT_ROW_WIDTH]);
        const int centre = TT_ROW_CENTRE + axis;
        different |= differs(
            a, b, centre,
            slack(fabs(a[centre]) + fmax(voxel, 0), isnan(depth) ? voxel : depth, tolerance));
    }
    return different;
}

/* A sliver's volume is no measure of how well its place is known, so its box is. */
static bool cells_differ(const double *a, const double *b, double tolerance)
{
    double width = 0;
    for (int axis = 0; axis < 3; axis++) {
        width = fmax(width, fmin(a[TT_ROW_WIDTH + axis], b[TT_ROW_WIDTH + axis]));
    }
    bool different = differs(a, b, TT_ROW_VOLUME, tolerance * width * width * width);
    for (int axis = 0; axis < 3; axis++) {
        const int middle = TT_ROW_MIDDLE + axis;
        const double allowed =
            slack(fmin(fabs(a[middle]), fabs(b[middle])) + width, width, tolerance);
        different |= differs(a, b, TT_ROW_CENTRE + axis, allowed) ||
                     differs(a, b, middle, allowed) ||
                     differs(a, b, TT_ROW_WIDTH + axis, 2 * allowed);
    }
    return different;
}

const char *tt_place_difference(tt_mesh_kind kind, const double *a, const double *b,
                                double relative_tolerance)
{
    const double tolerance = fmin(fmax(relative_tolerance, TIGHTEST_TOLERANCE), LOOSEST_TOLERANCE);
    if (kind == TT_TETRAHEDRAL ? cells_differ(a, b, tolerance)
                               : voxels_differ(kind, a, b, tolerance)) {
        return "meshes";
    }
    for (int axis = TT_GROUP; axis < TT_INDICES; axis++) {
        const int low = tt_row_bounds(axis);
        for (int slot = low; slot <= low + 1; slot++) {
            if (differs(a, b, slot, slack(fabs(a[slot]), a[low + 1] - a[low], tolerance))) {
                return tt_filter_names_of(axis)->plural;
            }
        }
    }
    return NULL;
}
