#include "mesh/axis.h"

#include "core/error.h"
#include "mesh/angle.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const names[] = {
    [TT_AXIS_X] = "x",     [TT_AXIS_Y] = "y",         [TT_AXIS_Z] = "z",    [TT_AXIS_RING] = "r",
    [TT_AXIS_SHELL] = "r", [TT_AXIS_THETA] = "theta", [TT_AXIS_PHI] = "phi"};

static bool is_angle(tt_axis_role role)
{
    return role == TT_AXIS_THETA || role == TT_AXIS_PHI;
}

/* The edge as the mesh keeps it: right angles have one spelling, and so has zero. */
static double canonical(double edge, tt_axis_role role)
{
    return (is_angle(role) ? tt_angle_of(edge).head : edge) + 0.0;
}

tt_status tt_axis_check_count(const tt_axis *axis, tt_axis_role role, tt_error *error)
{
    if (axis->count < 1) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s axis has %" PRId64 " bins; give at least one bin, or two edges",
                       names[role], axis->count);
    }
    if (axis->count > TT_MAX_AXIS_BINS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s axis has too many bins (%" PRId64 "); use at most %" PRId64, names[role],
                       axis->count, TT_MAX_AXIS_BINS);
    }
    return TT_OK;
}

static tt_status check_angle(double edge, tt_axis_role role, tt_error *error)
{
    const double limit = role == TT_AXIS_PHI ? 2 * M_PI : M_PI;
    const char *limit_name = role == TT_AXIS_PHI ? "2 pi" : "pi";
    const double angle = canonical(edge, role);
    if (angle >= 0 && angle <= limit) {
        return TT_OK;
    }
    if (angle > limit && angle < 1.01 * limit) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s edge %.16g is just past %s; for %s write all its digits, %.16g",
                       names[role], edge, limit_name, limit_name, limit);
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "%s edge %.15g is outside 0 to %s (%.16g); %s is measured from %s, in radians, "
                   "not degrees",
                   names[role], edge, limit_name, limit, names[role],
                   role == TT_AXIS_PHI ? "+x" : "+z");
}

static tt_status check_edge(double edge, tt_axis_role role, tt_error *error)
{
    if (!(fabs(edge) <= TT_MAX_COORDINATE)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s edge is %g; it must be a finite number between -%g and %g", names[role],
                       edge, TT_MAX_COORDINATE, TT_MAX_COORDINATE);
    }
    if ((role == TT_AXIS_RING || role == TT_AXIS_SHELL) && edge < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "r edge %.15g is negative; a radius is 0 or more",
                       edge);
    }
    return is_angle(role) ? check_angle(edge, role, error) : TT_OK;
}

static tt_status copy_edges(const tt_axis *axis, tt_axis_role role, double *edges, tt_error *error)
{
    for (int64_t n = 0; n <= axis->count; n++) {
        TT_TRY(check_edge(axis->edges[n], role, error));
        edges[n] = canonical(axis->edges[n], role);
        if (n > 0 && edges[n] == edges[n - 1]) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s edge %.15g is repeated; edges must increase, so list it once",
                           names[role], edges[n]);
        }
        if (n > 0 && edges[n] < edges[n - 1]) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s edges are unsorted: %.15g follows %.15g; list them in increasing "
                           "order",
                           names[role], edges[n], edges[n - 1]);
        }
    }
    return TT_OK;
}

/* Rounded once, so that edges fall on the numbers that people expect, such as 0 and 0.3. */
static double even_edge(double low, double high, int64_t n, int64_t count)
{
    const tt_wide sum =
        tt_wide_add(tt_exact_product(low, (double)(count - n)), tt_exact_product(high, (double)n));
    return tt_wide_divide(sum, tt_wide_of((double)count)).head;
}

static tt_status space_edges(const tt_axis *axis, tt_axis_role role, double *edges, tt_error *error)
{
    TT_TRY(check_edge(axis->low, role, error));
    TT_TRY(check_edge(axis->high, role, error));
    const double low = canonical(axis->low, role);
    const double high = canonical(axis->high, role);
    if (!(low < high)) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s axis from %.15g to %.15g is %s; its low edge must be below its high edge",
            names[role], low, high, low == high ? "empty" : "inverted");
    }
    edges[0] = low;
    for (int64_t n = 1; n <= axis->count; n++) {
        edges[n] = n < axis->count ? canonical(even_edge(low, high, n, axis->count), role) : high;
        if (!(edges[n] > edges[n - 1])) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s axis from %.17g to %.17g is too narrow for %" PRId64
                           " bins to have distinct edges; use fewer bins or a wider range",
                           names[role], low, high, axis->count);
        }
    }
    return TT_OK;
}

static double sine_of_half(tt_wide angle)
{
    double trig[2];
    tt_angle_trig(tt_wide_divide(angle, tt_wide_of(2)), trig);
    return trig[1];
}

/* Differences of squares, cubes and cosines are factored, so that thin bins keep their digits. */
static double measure(double low, double high, tt_axis_role role)
{
    if (is_angle(role)) {
        const tt_wide from = tt_angle_of(low);
        const tt_wide to = tt_angle_of(high);
        const tt_wide width = tt_wide_subtract(to, from);
        return role == TT_AXIS_PHI ? width.head
                                   : 2 * sine_of_half(tt_wide_add(from, to)) * sine_of_half(width);
    }
    if (role == TT_AXIS_RING) {
        return (high - low) * (high + low) / 2;
    }
    if (role == TT_AXIS_SHELL) {
        return (high - low) * (high * high + high * low + low * low) / 3;
    }
    return high - low;
}

tt_status tt_axis_build(const tt_axis *axis, tt_axis_role role, tt_axis_tables *tables,
                        tt_error *error)
{
    const int64_t count = axis->count;
    tables->edges = calloc(count + 1, sizeof(double));
    tables->measures = calloc(count, sizeof(double));
    tables->trig = is_angle(role) ? calloc(2 * (count + 1), sizeof(double)) : NULL;
    if (!tables->edges || !tables->measures || (is_angle(role) && !tables->trig)) {
        return TT_OUT_OF_MEMORY(error);
    }
    TT_TRY(axis->edges ? copy_edges(axis, role, tables->edges, error)
                       : space_edges(axis, role, tables->edges, error));
    for (int64_t n = 0; n < count; n++) {
        tables->measures[n] = measure(tables->edges[n], tables->edges[n + 1], role);
    }
    for (int64_t n = 0; tables->trig && n <= count; n++) {
        tt_angle_trig(tt_angle_of(tables->edges[n]), &tables->trig[2 * n]);
    }
    return TT_OK;
}

void tt_axis_free(tt_axis_tables *tables)
{
    free(tables->edges);
    free(tables->measures);
    free(tables->trig);
}
