/* Finds cells that overlap. The number of cells that cover a point changes only across a face with
 * no neighbour, so wherever cells overlap, one with such a face does. Only those are tried. */
#include "core/numbers.h"
#include "mesh/tetrahedra/build.h"

#include <float.h>
#include <math.h>

/* Cells overlap if they reach into each other by this share of the smaller one's size. Less is the
 * rounding of a hanging node. */
#define LEAST_OVERLAP 1e-5
/* In a fan of needles all boxes overlap. So that its time is not quadratic, a cell is tried against
 * its share of ALL_TRIALS others, or FEWEST_TRIALS, nearest first. */
enum { ALL_TRIALS = 1 << 25, FEWEST_TRIALS = 1024 };

typedef struct shape {
    double corner[4][3]; /* from a point nearby */
    double low[3], high[3];
    double size;
} shape;

static shape shape_of(const tt_tet_tables *tables, int32_t cell, const double origin[3])
{
    shape made = {.size = 0};
    for (int a = 0; a < 3; a++) {
        made.low[a] = HUGE_VAL;
        made.high[a] = -HUGE_VAL;
        for (int n = 0; n < 4; n++) {
            const double at = tables->vertices[tables->corners[cell].vertex[n]].at[a];
            made.corner[n][a] = at - origin[a];
            made.low[a] = at < made.low[a] ? at : made.low[a];
            made.high[a] = at > made.high[a] ? at : made.high[a];
        }
        made.size += (made.high[a] - made.low[a]) / 3;
    }
    return made;
}

static bool boxes_overlap(const shape *own, const double low[3], const double high[3])
{
    bool overlap = true;
    for (int a = 0; a < 3; a++) {
        overlap &= (own->low[a] < high[a]) & (low[a] < own->high[a]);
    }
    return overlap;
}

/* Whether a plane along two edges, each from one corner to another, lies between the cells. */
static bool are_parted(const shape *const pair[2], const double *from, const double *to,
                       const double *other_from, const double *other_to, double tolerance)
{
    double normal[3];
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        normal[a] = (to[b] - from[b]) * (other_to[c] - other_from[c]) -
                    (to[c] - from[c]) * (other_to[b] - other_from[b]);
    }
    double low[2] = {HUGE_VAL, HUGE_VAL};
    double high[2] = {-HUGE_VAL, -HUGE_VAL};
    for (int which = 0; which < 2; which++) {
        for (int n = 0; n < 4; n++) {
            const double *at = pair[which]->corner[n];
            const double level = normal[0] * at[0] + normal[1] * at[1] + normal[2] * at[2];
            low[which] = level < low[which] ? level : low[which];
            high[which] = level > high[which] ? level : high[which];
        }
    }
    const double slack = tolerance * (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2]));
    return high[0] - low[1] < slack || high[1] - low[0] < slack;
}

/* Convex bodies are apart if a face of one, or a plane along an edge of each, parts them. */
static bool shapes_overlap(const shape *own, const shape *other, double blur)
{
    static const int edges[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    const shape *const pair[2] = {own, other};
    const double tolerance =
        LEAST_OVERLAP * (own->size < other->size ? own->size : other->size) + blur;
    for (int n = 0; n < 8; n++) {
        const double(*corner)[3] = pair[n / 4]->corner;
        if (are_parted(pair, corner[n % 4], corner[(n + 1) % 4], corner[n % 4], corner[(n + 2) % 4],
                       tolerance)) {
            return false;
        }
    }
    for (int n = 0; n < 36; n++) {
        if (are_parted(pair, own->corner[edges[n / 6][0]], own->corner[edges[n / 6][1]],
                       other->corner[edges[n % 6][0]], other->corner[edges[n % 6][1]], tolerance)) {
            return false;
        }
    }
    return true;
}

/* Some cell that overlaps this one, or TT_NO_CELL. */
static int32_t find_intruder(const tt_tet_tables *tables, int32_t cell, int64_t trials, double blur)
{
    const double *origin = tables->vertices[tables->corners[cell].vertex[0]].at;
    const shape own = shape_of(tables, cell, origin);
    for (tt_descent descent = tt_descent_from(tables, cell); descent.node != 0 && trials > 0;) {
        const tt_bounds *box = &tables->tree[descent.node];
        const tt_cell_range cells =
            tt_visit(&descent, tables, boxes_overlap(&own, box->low, box->high));
        for (int32_t n = cells.first; n < cells.end; n++) {
            if (n == cell || tables->corners[n].vertex[0] == TT_NO_CELL) {
                continue;
            }
            const shape other = shape_of(tables, n, origin);
            if (boxes_overlap(&own, other.low, other.high) && shapes_overlap(&own, &other, blur)) {
                return n;
            }
            trials--;
        }
    }
    return TT_NO_CELL;
}

static bool is_outer(const tt_tet_tables *tables, int32_t cell)
{
    const tt_link *links = &tables->links[4 * cell];
    return tables->corners[cell].vertex[0] != TT_NO_CELL &&
           (links[0].apex < 0 || links[1].apex < 0 || links[2].apex < 0 || links[3].apex < 0);
}

void tt_find_overlaps(tt_tet_mesh *mesh)
{
    const tt_tet_tables *tables = &mesh->tables;
    int64_t outer = 1;
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        outer += is_outer(tables, cell);
    }
    const int64_t trials = tt_max(ALL_TRIALS / outer, FEWEST_TRIALS);
    double blur = 0;
    for (int a = 0; a < 3; a++) {
        blur += 4 * DBL_EPSILON * fmax(-mesh->low[a], mesh->high[a]);
    }
    int64_t count = 0;
    int64_t first_pair = INT64_MAX;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : count) reduction(min : first_pair) if (tables->cell_count >= TT_PARALLEL_CELLS)
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        const int32_t other =
            is_outer(tables, cell) ? find_intruder(tables, cell, trials, blur) : TT_NO_CELL;
        if (other != TT_NO_CELL) {
            count++;
            first_pair = tt_min(first_pair, mesh->given_cell[cell] * TT_MAX_TETRAHEDRA +
                                                mesh->given_cell[other]);
        }
    }
    mesh->faults.overlapping = count;
    if (count > 0) {
        mesh->faults.first_overlap[0] = first_pair / TT_MAX_TETRAHEDRA;
        mesh->faults.first_overlap[1] = first_pair % TT_MAX_TETRAHEDRA;
    }
}
