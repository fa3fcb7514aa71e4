/* A cube of tetrahedra that is as disorderly as a mesher's. */
#include "core/error.h"
#include "mesh/tetrahedra/tetrahedra.h"

#include <stdlib.h>

/* SplitMix64. */
static uint64_t next_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Shuffles `count` rows of `width` numbers. */
static void shuffle(int64_t *rows, int64_t count, int width, uint64_t *state)
{
    for (int64_t n = count - 1; n > 0; n--) {
        const int64_t other = (int64_t)(next_bits(state) % (uint64_t)(n + 1));
        for (int column = 0; column < width; column++) {
            const int64_t kept = rows[n * width + column];
            rows[n * width + column] = rows[other * width + column];
            rows[other * width + column] = kept;
        }
    }
}

static void place_vertices(const tt_axis *axis, double reach, const int64_t *numbers,
                           double *vertices, uint64_t *state)
{
    const int64_t side = axis->count + 1;
    for (int64_t n = 0; n < side * side * side; n++) {
        const int64_t index[3] = {n % side, n / side % side, n / side / side};
        bool inner = true;
        for (int a = 0; a < 3; a++) {
            inner = inner && index[a] > 0 && index[a] < axis->count;
        }
        for (int a = 0; a < 3; a++) {
            const double share = (double)(next_bits(state) >> 11) * 0x1p-52 - 1;
            vertices[3 * numbers[n] + a] = axis->edges[index[a]] + (inner ? share * reach : 0);
        }
    }
}

/* Kuhn's cut: a cell for each order in which the three axes lead across a voxel. */
static void cut_voxels(int64_t count, const int64_t *numbers, int64_t *cells, uint64_t *state)
{
    const int64_t side = count + 1;
    const int64_t stride[3] = {1, side, side * side};
    for (int64_t n = 0; n < 6 * count * count * count; n++) {
        const int64_t voxel = n / 6;
        int64_t vertex =
            voxel % count + side * (voxel / count % count + voxel / count / count * side);
        for (int corner = 0; corner < 4; corner++) {
            cells[4 * n + corner] = numbers[vertex];
            vertex += stride[(n + corner * (1 + n % 6 / 3)) % 3];
        }
        shuffle(cells + 4 * n, 4, 1, state);
    }
    shuffle(cells, 6 * count * count * count, 4, state);
}

static tt_status cut_cube(const tt_axis *axis, double reach, uint64_t seed, tt_mesh **mesh,
                          tt_error *error)
{
    const int64_t side = axis->count + 1;
    const int64_t vertex_count = side * side * side;
    const int64_t cell_count = 6 * axis->count * axis->count * axis->count;
    int64_t *numbers = calloc(vertex_count, sizeof *numbers);
    double *vertices = calloc(vertex_count, sizeof(double[3]));
    int64_t *cells = calloc(cell_count, sizeof(int64_t[4]));
    tt_status status;
    if (numbers == NULL || vertices == NULL || cells == NULL) {
        status = TT_OUT_OF_MEMORY(error);
    } else {
        for (int64_t n = 0; n < vertex_count; n++) {
            numbers[n] = n;
        }
        shuffle(numbers, vertex_count, 1, &seed);
        place_vertices(axis, reach, numbers, vertices, &seed);
        cut_voxels(axis->count, numbers, cells, &seed);
        const tt_tetrahedra given = {sizeof given, vertex_count, cell_count, vertices, cells};
        status = tt_mesh_create_tetrahedra(&given, mesh, error);
    }
    free(numbers);
    free(vertices);
    free(cells);
    return status;
}

tt_status tt_mesh_create_shaken_cube(int64_t count, double width, double shake, uint64_t seed,
                                     tt_mesh **mesh, tt_error *error)
{
    TT_NEED(mesh, error);
    *mesh = NULL;
    if (!(shake >= 0 && shake <= TT_MAX_SHAKE)) {
        return TT_FAIL(error, TT_BAD_INPUT, "a shake of %g; it must be from 0 to %g", shake,
                       TT_MAX_SHAKE);
    }
    const double n = count > 0 ? (double)count : 1;
    TT_TRY(tt_tet_mesh_check_size(6 * n * n * n, (n + 1) * (n + 1) * (n + 1), error));
    tt_mesh *cube = NULL;
    TT_TRY(tt_mesh_create_cube(count, width, &cube, error));
    const tt_status status =
        cut_cube(tt_mesh_describe(cube)->axis, shake * width, seed, mesh, error);
    tt_mesh_destroy(cube);
    return status;
}
