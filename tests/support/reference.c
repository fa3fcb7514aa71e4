#include "tests/support/reference.h"

#include "core/arrays.h"

#include <stdlib.h>

enum { MAX_CUTS = 1024 };

typedef long double real;

typedef struct cut_line {
    real p[3], d[3], length;
    real cuts[MAX_CUTS];
    int count;
} cut_line;

static void cut(cut_line *line, real distance)
{
    if (distance > 0 && distance < line->length) {
        assert_true(line->count < MAX_CUTS);
        line->cuts[line->count++] = distance;
    }
}

static void cut_at_plane(cut_line *line, real x, real y, real z, real offset)
{
    cut(line, (offset - x * line->p[0] - y * line->p[1] - z * line->p[2]) /
                  (x * line->d[0] + y * line->d[1] + z * line->d[2]));
}

/* The surface xy (x^2 + y^2) + zz z^2 = constant. */
static void cut_at_quadric(cut_line *line, real xy, real zz, real constant)
{
    const real *p = line->p;
    const real *d = line->d;
    const real a = xy * (d[0] * d[0] + d[1] * d[1]) + zz * d[2] * d[2];
    const real b = xy * (p[0] * d[0] + p[1] * d[1]) + zz * p[2] * d[2];
    const real c = xy * (p[0] * p[0] + p[1] * p[1]) + zz * p[2] * p[2] - constant;
    if (b * b > a * c) {
        const real q = -b - copysignl(sqrtl(b * b - a * c), b);
        cut(line, q / a);
        cut(line, c / q);
    }
}

/* Cuts at what the edge would mean on any axis of any mesh, since a spare cut does no harm. */
static void cut_at_edge(cut_line *line, int axis, real edge)
{
    const real cosine = cosl(edge);
    const real sine = sinl(edge);
    cut_at_plane(line, axis == 0, axis == 1, axis == 2, edge);
    cut_at_plane(line, -sine, cosine, 0, 0);
    cut_at_quadric(line, 1, 0, edge * edge);
    cut_at_quadric(line, 1, 1, edge * edge);
    cut_at_quadric(line, cosine * cosine, -sine * sine, 0);
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const real *)a > *(const real *)b) - (*(const real *)a < *(const real *)b);
}

/* False outside the mesh. */
static bool find_voxel(const tt_mesh_options *mesh, const cut_line *line, real t, int64_t index[3])
{
    const real x = line->p[0] + t * line->d[0];
    const real y = line->p[1] + t * line->d[1];
    const real z = line->p[2] + t * line->d[2];
    const real rho = sqrtl(x * x + y * y);
    const real phi = atan2l(y, x) + (y < 0 ? 2 * M_PIl : 0);
    const real coordinates[][3] = {
        [TT_CARTESIAN] = {x, y, z},
        [TT_CYLINDRICAL] = {rho, phi, z},
        [TT_SPHERICAL] = {sqrtl(rho * rho + z * z), atan2l(rho, z), phi}};
    for (int a = 0; a < 3; a++) {
        const tt_axis *axis = &mesh->axis[a];
        index[a] = -1;
        for (int64_t n = 0; n <= axis->count; n++) {
            index[a] += axis->edges[n] <= coordinates[mesh->kind][a];
        }
        if (index[a] < 0 || index[a] == axis->count) {
            return false;
        }
    }
    return true;
}

static void add_segment(const tt_mesh *mesh, const tt_segment *segment, double *sums)
{
    const tt_mesh_options *options = tt_mesh_describe(mesh);
    cut_line line = {.length = segment->length, .cuts = {0, segment->length}, .count = 2};
    const double *d = segment->direction;
    for (int a = 0; a < 3; a++) {
        line.p[a] = (real)segment->position[a] - options->origin[a];
        line.d[a] = d[a] / hypotl(hypotl(d[0], d[1]), d[2]);
    }
    cut_at_plane(&line, 0, 0, 1, 0); /* as a cone, the equator is a double root */
    for (int a = 0; a < 3; a++) {
        for (int64_t n = 0; n <= options->axis[a].count; n++) {
            cut_at_edge(&line, a, options->axis[a].edges[n]);
        }
    }
    qsort(line.cuts, line.count, sizeof(real), compare_reals);
    for (int n = 1; n < line.count; n++) {
        int64_t index[3];
        if (find_voxel(options, &line, (line.cuts[n - 1] + line.cuts[n]) / 2, index)) {
            sums[voxel_number(mesh, index)] +=
                segment->weight * (double)(line.cuts[n] - line.cuts[n - 1]);
        }
    }
}

bin_values reference_tally(const tt_mesh *mesh, const tt_buffer *segments)
{
    const tt_segments all = tt_buffer_segments(segments);
    const bin_values sums = zero_bins(voxel_count(mesh));
    for (int64_t n = 0; n < all.count; n++) {
        const tt_segment segment = tt_segment_at(&all, n);
        add_segment(mesh, &segment, sums.value);
    }
    return sums;
}
