/* What the coordinates of a curved mesh share. Each follows a line on its own, as a sweep over its
 * bins, and mesh/curved.h merges the three. */
#ifndef TT_MESH_SWEEP_H
#define TT_MESH_SWEEP_H

#include "core/numbers.h"
#include "core/segment.h"
#include "mesh/grid.h"
#include "mesh/wide.h"

#define TT_NEVER HUGE_VAL

enum { TT_GUESSED_EDGES = 3 };

/* A segment's line, relative to the mesh's origin. The direction is as given, since to normalise
 * it would round a track off the surface or axis that it lies in. */
typedef struct tt_line {
    double position[3], direction[3];
    double norm; /* of the direction */
    tt_edge_rule edge_rule;
} tt_line;

typedef struct tt_sweep {
    int32_t index; /* the bin; -1 below the first edge, and `count` above the last */
    int32_t step;  /* 1 while the coordinate rises, -1 while it falls, 0 if it does neither */
    double next;   /* the distance at which the bin changes */
} tt_sweep;

/* The edge that a moving sweep comes to next: -1 or count + 1 if it has left the last behind. */
TT_INLINE int32_t tt_edge_ahead(const tt_sweep *sweep)
{
    return sweep->index + (sweep->step > 0);
}

TT_INLINE bool tt_has_edge(const tt_grid_axis *axis, int32_t edge)
{
    return (uint32_t)edge <= (uint32_t)axis->count;
}

/* The cosine and the sine of an angle's edge. */
TT_INLINE const double *tt_edge_trig(const tt_grid_axis *axis, int32_t edge)
{
    return axis->trig + 2 * (int64_t)edge;
}

/* Scales x, y and, if `with_z`, z by the power of two that it returns, and zeroes z otherwise.
 * The largest becomes about 2^250, so that products neither overflow nor lose a denormal part. */
TT_INLINE double tt_magnify(const double vector[3], bool with_z, double scaled[3])
{
    const double z = with_z ? vector[2] : 0;
    const double size = fabs(vector[0]) + fabs(vector[1]) + fabs(z);
    const int exponent = 250 + 1023 - (int)(tt_bits_of(size) >> 52);
    const double scale = tt_power_of_two(exponent < 1023 ? exponent : 1023);
    scaled[0] = vector[0] * scale;
    scaled[1] = vector[1] * scale;
    scaled[2] = z * scale;
    return scale;
}

/* A pace is the distance along the line per unit of something else. It is kept finite, so that an
 * edge that the line starts on is at distance 0 and not NaN. */
TT_INLINE double tt_finite_pace(double pace)
{
    return pace < DBL_MAX ? pace : DBL_MAX;
}

/* How a pair of numbers gives a coordinate. */
typedef enum tt_probe {
    TT_PROBE_SUM,    /* x + y */
    TT_PROBE_SQUARE, /* the square root of x + y */
    TT_PROBE_ANGLE   /* the angle of (x, y), in [0, 2 pi) */
} tt_probe;

/* Positive if the coordinate is above an edge, zero if it is on it, else negative. */
TT_INLINE double tt_side_of_edge(const tt_grid_axis *axis, int32_t edge, tt_probe probe, double x,
                                 double y)
{
    const double value = axis->edges[edge];
    if (probe == TT_PROBE_SUM) {
        return (x - value) + y;
    }
    if (probe == TT_PROBE_SQUARE) {
        return fma(-value, value, x) + y;
    }
    const int half_turns = (y < 0) | ((y == 0) & (x < 0));
    const int edge_half_turns = (value >= M_PI) + (value >= 2 * M_PI);
    if (half_turns != edge_half_turns) {
        return half_turns - edge_half_turns;
    }
    const double *trig = tt_edge_trig(axis, edge);
    return tt_cross(trig[0], trig[1], x, y);
}

/* The coordinate itself, roughly. The arctangent is Hastings's polynomial, good to about 1e-5. */
TT_INLINE double tt_rough_coordinate(tt_probe probe, double x, double y)
{
    if (probe != TT_PROBE_ANGLE) {
        return probe == TT_PROBE_SUM ? x + y : sqrt(x);
    }
    const double t = (fabs(x) - fabs(y)) / (fabs(x) + fabs(y));
    const double s = t * t;
    const double from_y_axis =
        M_PI_4 +
        t * (0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351))));
    return M_PI - copysign(M_PI_2 + copysign(from_y_axis, x), y);
}

/* The bin of a coordinate, from -1 to `count`. It tries the edges around the bin that an even axis
 * would give, and then bisects. */
TT_INLINE int32_t tt_locate(const tt_grid_axis *axis, tt_edge_rule rule, tt_probe probe, double x,
                            double y)
{
    const double even = (tt_rough_coordinate(probe, x, y) - axis->low) * axis->bins_per_unit;
    const int32_t guess = even > 0 ? (even < axis->count ? (int32_t)even : axis->count) : 0;
    int32_t first = -1;
    int32_t last = axis->count;
    for (int tries = 0; first < last; tries++) {
        const int32_t near_guess = guess <= first ? first + 1 : (guess < last ? guess : last);
        const int32_t middle = tries < TT_GUESSED_EDGES ? near_guess : (first + last + 1) / 2;
        const double side = tt_side_of_edge(axis, middle, probe, x, y);
        if (side > 0 || (side == 0 && (rule == TT_EDGE_UPPER || middle == 0))) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}

#endif
