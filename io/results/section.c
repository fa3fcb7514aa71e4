#include "io/results/section.h"

#include <math.h>
#include <string.h>

typedef struct shape {
    int count;
    double points[4][3];
} shape;

static bool is_beyond(const double *point, const tt_probe *probe, int axis)
{
    return probe->is_below[axis] ? point[axis] >= probe->point[axis]
                                 : point[axis] > probe->point[axis];
}

/* Always from the lower end, so that all the cells around an edge find the same point. */
static void add_crossing(const double *low, const double *high, const tt_probe *probe, int axis,
                         shape *cut)
{
    const double share = (probe->point[axis] - low[axis]) / (high[axis] - low[axis]);
    double *point = cut->points[cut->count++];
    for (int a = 0; a < 3; a++) {
        point[a] = share == 1 ? high[a] : low[a] + share * (high[a] - low[a]);
    }
}

/* Each corner on one side has an edge to each on the other. They are taken in order around. */
static shape cut_tetrahedron(const double *corners, const tt_probe *probe, int axis)
{
    const double *sides[2][4];
    int counts[2] = {0};
    for (const double *corner = corners; corner < corners + TT_CORNER_VALUES; corner += 3) {
        const bool side = is_beyond(corner, probe, axis);
        sides[side][counts[side]++] = corner;
    }
    shape cut = {0};
    for (int n = 0; n < counts[0]; n++) {
        for (int m = 0; m < counts[1]; m++) {
            add_crossing(sides[0][n], sides[1][n == 1 ? counts[1] - 1 - m : m], probe, axis, &cut);
        }
    }
    return cut;
}

static shape cut_polygon(const shape *polygon, const tt_probe *probe, int axis)
{
    shape cut = {0};
    for (int n = 0; n < polygon->count; n++) {
        const double *ends[2] = {polygon->points[n], polygon->points[(n + 1) % polygon->count]};
        const bool falls = is_beyond(ends[0], probe, axis);
        if (falls != is_beyond(ends[1], probe, axis)) {
            add_crossing(ends[falls], ends[!falls], probe, axis, &cut);
        }
    }
    return cut;
}

/* The cross product of the diagonals is exactly 0 where corners coincide. */
static bool has_area(const tt_section *section)
{
    const double(*at)[2] = section->outline;
    return (at[2][0] - at[0][0]) * (at[3][1] - at[1][1]) !=
           (at[2][1] - at[0][1]) * (at[3][0] - at[1][0]);
}

bool tt_section_find(const double corners[TT_CORNER_VALUES], const tt_probe *probe,
                     tt_section *section)
{
    shape cut = {0};
    int held = 0;
    for (int a = 0; a < 3; a++) {
        if (probe->is_held[a]) {
            cut = held++ == 0 ? cut_tetrahedron(corners, probe, a) : cut_polygon(&cut, probe, a);
        }
    }
    if (cut.count == 0) {
        return false;
    }
    *section = (tt_section){.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    for (int a = 0, varying = 0; a < 3; a++) {
        for (int n = 0; n < 4 && !probe->is_held[a]; n++) {
            const double value = cut.points[n < cut.count ? n : cut.count - 1][a];
            section->outline[n][varying] = value;
            section->low[varying] = fmin(section->low[varying], value);
            section->high[varying] = fmax(section->high[varying], value);
        }
        varying += !probe->is_held[a];
    }
    return held == 1 ? has_area(section) : held == 3 || section->low[0] < section->high[0];
}
