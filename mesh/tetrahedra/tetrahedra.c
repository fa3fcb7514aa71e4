/* Checking, keeping and measuring the caller's tetrahedra. */
#include "mesh/tetrahedra/tetrahedra.h"

#include "core/atomic.h"
#include "core/error.h"
#include "mesh/axis.h"
#include "mesh/lanes.h"
#include "mesh/tetrahedra/build.h"
#include "mesh/tetrahedra/determinant.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

/* At the peak of the set-up. */
enum { BYTES_PER_CELL = 200, BYTES_PER_VERTEX = 80 };

tt_status tt_tet_mesh_check_size(double cells, double vertices, tt_error *error)
{
    const double most = (double)TT_MAX_TETRAHEDRA;
    if (!(cells >= 1 && cells <= most && vertices >= 1 && vertices <= most)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a mesh of %.0f tetrahedra and %.0f vertices; it needs 1 to %.0f of each",
                       cells, vertices, most);
    }
    const double bytes = cells * BYTES_PER_CELL + vertices * BYTES_PER_VERTEX;
    if (bytes > (double)tt_host_memory()) {
        return TT_FAIL(error, TT_NO_RESOURCE,
                       "a mesh of %.0f tetrahedra needs %.1f GB and this machine has %.1f GB; use "
                       "a coarser mesh",
                       cells, bytes / 1e9, (double)tt_host_memory() / 1e9);
    }
    return TT_OK;
}

static tt_status check_corner(const tt_tetrahedra *given, int64_t cell, int64_t vertex,
                              tt_error *error)
{
    if (vertex < 0 || vertex >= given->vertex_count) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "cell %" PRId64 " has node %" PRId64 ", which is out of range: the nodes "
                       "are numbered from 0 to %" PRId64,
                       cell, vertex, given->vertex_count - 1);
    }
    for (int a = 0; a < 3; a++) {
        const double value = given->vertices[3 * vertex + a];
        if (!(fabs(value) <= TT_MAX_COORDINATE)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "cell %" PRId64 " has node %" PRId64 ", whose %c is %g; it must be a "
                           "finite number between -%g and %g",
                           cell, vertex, "xyz"[a], value, TT_MAX_COORDINATE, TT_MAX_COORDINATE);
        }
    }
    return TT_OK;
}

static tt_status check(const tt_tetrahedra *given, tt_error *error)
{
    TT_NEED_SIZE(given, tt_tetrahedra, error);
    TT_TRY(tt_tet_mesh_check_size((double)given->cell_count, (double)given->vertex_count, error));
    TT_NEED(given->vertices, error);
    TT_NEED(given->cells, error);
    for (int64_t n = 0; n < 4 * given->cell_count; n++) {
        TT_TRY(check_corner(given, n / 4, given->cells[n], error));
    }
    return TT_OK;
}

/* The signed volume, to 13 digits however thin the cell. `blur` is how far the rounding of the
 * corners could have moved it. */
static double measure(const double *const corner[4], double *blur)
{
    double edge[3][3];
    double largest[3];
    for (int a = 0; a < 3; a++) {
        largest[a] = fabs(corner[0][a]);
        for (int n = 0; n < 3; n++) {
            edge[n][a] = corner[n + 1][a] - corner[0][a];
            largest[a] = tt_larger(fabs(corner[n + 1][a]), largest[a]);
        }
    }
    double determinant = 0;
    double terms = 0;
    *blur = 0;
    for (int n = 0; n < 3; n++) {
        for (int a = 0; a < 3; a++) {
            const double plus = edge[(n + 1) % 3][(a + 1) % 3] * edge[(n + 2) % 3][(a + 2) % 3];
            const double minus = edge[(n + 1) % 3][(a + 2) % 3] * edge[(n + 2) % 3][(a + 1) % 3];
            determinant += n == 0 ? edge[0][a] * (plus - minus) : 0;
            terms += n == 0 ? fabs(edge[0][a]) * (fabs(plus) + fabs(minus)) : 0;
            *blur += DBL_EPSILON / 6 * largest[a] * fabs(plus - minus);
        }
    }
    if (!(fabs(determinant) > terms / 64 + 0x1p-300)) {
        const tt_scaled exact = tt_exact_determinant(corner[1], corner[2], corner[3], 3, corner[0]);
        determinant = ldexp(exact.value, exact.exponent);
    }
    return fabs(determinant / 6) >= DBL_MIN ? determinant / 6 : 0;
}

static void measure_cells(tt_tet_mesh *mesh)
{
    const tt_tetrahedra *given = &mesh->given;
    double low[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double high[3] = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    int64_t count[2] = {0, 0}; /* of flat cells, and of thin ones */
    int64_t first[2] = {INT64_MAX, INT64_MAX};
#pragma omp parallel for reduction(min : low, first) reduction(max : high) reduction(+ : count) if (given->cell_count >= TT_PARALLEL_CELLS)
    for (int64_t cell = 0; cell < given->cell_count; cell++) {
        const int64_t later = tt_min(cell + TT_CELLS_AHEAD, given->cell_count - 1);
        const double *corner[4];
        for (int n = 0; n < 4; n++) {
            __builtin_prefetch(given->vertices + 3 * given->cells[4 * later + n]);
            corner[n] = given->vertices + 3 * given->cells[4 * cell + n];
            for (int a = 0; a < 3; a++) {
                low[a] = corner[n][a] < low[a] ? corner[n][a] : low[a];
                high[a] = corner[n][a] > high[a] ? corner[n][a] : high[a];
            }
        }
        double blur;
        mesh->volumes[cell] = measure(corner, &blur);
        if (fabs(mesh->volumes[cell]) <= 2 * blur) {
            const int fault = mesh->volumes[cell] != 0;
            count[fault]++;
            first[fault] = tt_min(first[fault], cell);
        }
    }
    for (int a = 0; a < 3; a++) {
        /* Adding 0 settles the sign of a zero, which would depend on the threads. */
        mesh->low[a] = low[a] + 0.0;
        mesh->high[a] = high[a] + 0.0;
    }
    mesh->faults = (tt_cell_faults){.flat = count[0],
                                    .first_flat = count[0] > 0 ? first[0] : -1,
                                    .thin = count[1],
                                    .first_thin = count[1] > 0 ? first[1] : -1,
                                    .first_overlap = {-1, -1}};
}

static void *duplicate(const void *source, size_t bytes)
{
    void *copy = malloc(bytes);
    return copy != NULL ? memcpy(copy, source, bytes) : NULL;
}

void *tt_allocate_table(tt_tet_mesh *mesh, size_t bytes)
{
    tt_block *block = mesh->blocks;
    while (block->data != NULL) {
        block++;
    }
    TT_ASSERT(block < mesh->blocks + TT_TET_TABLES);
    tt_block_reserve(block, bytes, NULL, NULL);
    tt_block_expect_dense_use(block);
    return block->data;
}

static tt_status build(const tt_tetrahedra *given, tt_tet_mesh *mesh, tt_error *error)
{
    const size_t cells = (size_t)given->cell_count;
    mesh->given = *given;
    mesh->given.vertices = duplicate(given->vertices, given->vertex_count * sizeof(double[3]));
    mesh->given.cells = duplicate(given->cells, cells * sizeof(int64_t[4]));
    mesh->numbers = malloc((cells + 1) * sizeof *mesh->numbers);
    mesh->volumes = malloc(cells * sizeof *mesh->volumes);
    if (!mesh->given.vertices || !mesh->given.cells || !mesh->numbers || !mesh->volumes) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (size_t n = 0; n <= cells; n++) {
        mesh->numbers[n] = (double)n;
    }
    measure_cells(mesh);
    TT_TRY(tt_build_tree(mesh, error));
    TT_TRY(tt_build_links(mesh, error));
    TT_TRY(tt_build_seeds(mesh, error));
    TT_TRY(tt_build_clearances(mesh, error));
    TT_TRY(tt_build_forks(mesh, error));
    tt_find_overlaps(mesh);
    return TT_OK;
}

tt_status tt_tet_mesh_create(const tt_tetrahedra *given, tt_tet_mesh **mesh, tt_error *error)
{
    TT_TRY(check(given, error));
    tt_tet_mesh *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    made->owners = 1;
    const tt_status status = build(given, made, error);
    if (status != TT_OK) {
        tt_tet_mesh_release(made);
        return status;
    }
    *mesh = made;
    return TT_OK;
}

tt_tet_mesh *tt_tet_mesh_share(tt_tet_mesh *mesh)
{
    tt_atomic_add(&mesh->owners, 1);
    return mesh;
}

void tt_tet_mesh_release(tt_tet_mesh *mesh)
{
    if (mesh == NULL || __atomic_sub_fetch(&mesh->owners, 1, __ATOMIC_ACQ_REL) > 0) {
        return;
    }
    free((void *)mesh->given.vertices);
    free((void *)mesh->given.cells);
    free(mesh->numbers);
    free(mesh->volumes);
    free(mesh->given_cell);
    for (int n = 0; n < TT_TET_TABLES; n++) {
        tt_block_free(&mesh->blocks[n]);
    }
    free(mesh);
}
