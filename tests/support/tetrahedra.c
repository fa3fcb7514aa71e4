#include "tests/support/tetrahedra.h"

#include "core/arrays.h"
#include "tests/support/random.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VERTICES = 2000, MOST_CELLS = 4000 };

typedef struct builder {
    double vertices[MOST_VERTICES][3];
    int64_t cells[MOST_CELLS][4];
    int64_t vertex_count, cell_count;
    random_stream stream;
    double shake;
} builder;

tt_mesh *make_tetrahedra(const tt_tetrahedra *tetrahedra)
{
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_tetrahedra(tetrahedra, &mesh, &error));
    return mesh;
}

static void add_cell(builder *built, const int64_t corners[4])
{
    assert_true(built->cell_count < MOST_CELLS);
    memcpy(built->cells[built->cell_count++], corners, sizeof(int64_t[4]));
}

/* A cube with vertices of its own, which lacks a share of its cells. */
static void add_cube(builder *built, int64_t count, double width, const double centre[3],
                     double holes)
{
    tt_mesh *cube = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(count, width, built->shake, random_bits(&built->stream),
                                         &cube, &error));
    const tt_tetrahedra *own = tt_mesh_tetrahedra(cube);
    const int64_t first = built->vertex_count;
    built->vertex_count += own->vertex_count;
    assert_true(built->vertex_count <= MOST_VERTICES);
    for (int64_t n = 0; n < 3 * own->vertex_count; n++) {
        built->vertices[first + n / 3][n % 3] = own->vertices[n] + centre[n % 3];
    }
    for (const int64_t *cell = own->cells; cell < own->cells + 4 * own->cell_count; cell += 4) {
        if (random_uniform(&built->stream, 0, 1) >= holes) {
            add_cell(built, (int64_t[]){first + cell[0], first + cell[1], first + cell[2],
                                        first + cell[3]});
        }
    }
    tt_mesh_destroy(cube);
}

/* Cuts some cells in four, at a point that is a share of the way from a face to the far corner. */
static void add_slivers(builder *built, double share)
{
    for (int64_t cell = built->cell_count - 1; cell >= 0; cell -= 23) {
        int64_t corners[4];
        memcpy(corners, built->cells[cell], sizeof corners);
        const int64_t added = built->vertex_count++;
        for (int a = 0; a < 3; a++) {
            const double on_face = built->vertices[corners[0]][a] / 2 +
                                   built->vertices[corners[1]][a] / 4 +
                                   built->vertices[corners[2]][a] / 4;
            built->vertices[added][a] =
                on_face + share * (built->vertices[corners[3]][a] - on_face);
        }
        built->cells[cell][0] = added;
        for (int n = 1; n < 4; n++) {
            add_cell(built, corners);
            built->cells[built->cell_count - 1][n] = added;
        }
    }
}

static void add_blocks(builder *built)
{
    add_cube(built, 4, 1, (const double[]){-2, -2, 0}, 0.2);
    add_cube(built, 2, 2, (const double[]){2, -2, 0}, 0);
    add_cube(built, 2, 2, (const double[]){2, 2, 0}, 0);
    add_cube(built, 4, 0.5, (const double[]){-1, 1.5, 0.5}, 0);
    add_cube(built, 1, 2, (const double[]){-3, 3, 3}, 0);
    add_slivers(built, built->shake > 0 ? 1e-9 : 0);
}

static void turn(double at[3])
{
    for (int a = 0; a < 2; a++) {
        const double first = at[a];
        at[a] = 0.8 * first - 0.6 * at[a + 1];
        at[a + 1] = 0.6 * first + 0.8 * at[a + 1];
    }
}

tt_mesh *make_tet_sample(tet_sample sample)
{
    builder *built = calloc(1, sizeof *built);
    assert_non_null(built);
    built->shake = sample == TET_SHAKEN_BLOCKS || sample == TET_OVERLAPPING ? TT_MAX_SHAKE : 0;
    if (sample == TET_GRADED_CUBE) {
        add_cube(built, 8, 1, (const double[]){0, 0, 0}, 0);
    } else if (sample == TET_OVERLAPPING) {
        add_cube(built, 4, 1, (const double[]){-2, 0, 0}, 0);
        add_cube(built, 4, 1, (const double[]){2, 0, 0}, 0);
        add_cube(built, 3, 1, (const double[]){0.25, 0.5, 0}, 0.1);
        for (int cell = 0; cell < 40; cell++) {
            add_cell(built, built->cells[cell / 2]);
        }
    } else {
        add_blocks(built);
    }
    for (int64_t n = 0; n < built->vertex_count; n++) {
        double *at = built->vertices[n];
        for (int a = 0; a < 3 && sample == TET_GRADED_CUBE; a++) {
            at[a] = at[a] == 0 ? 0 : copysign(ldexp(4, 7 * ((int)fabs(at[a]) - 4)), at[a]);
        }
        if (sample == TET_TURNED_BLOCKS) {
            turn(at);
        }
    }
    tt_mesh *mesh = make_tetrahedra(
        &(tt_tetrahedra){sizeof(tt_tetrahedra), built->vertex_count, built->cell_count,
                         (const double *)built->vertices, (const int64_t *)built->cells});
    free(built);
    return mesh;
}

tt_mesh *move_tetrahedra(const tt_mesh *mesh, double scale, double shift)
{
    tt_tetrahedra moved = *tt_mesh_tetrahedra(mesh);
    double *vertices = calloc(moved.vertex_count, sizeof(double[3]));
    assert_non_null(vertices);
    for (int64_t n = 0; n < 3 * moved.vertex_count; n++) {
        vertices[n] = moved.vertices[n] * scale + shift;
    }
    moved.vertices = vertices;
    tt_mesh *made = make_tetrahedra(&moved);
    free(vertices);
    return made;
}

typedef long double real;

/* Ordinary terms cancel first, so that tiny ones decide what is left. */
static real dot(const real a[3], const double b[3], real start)
{
    real tiny = 0;
    for (int n = 0; n < 3; n++) {
        *(fabs(b[n]) < 1e-15 ? &tiny : &start) += a[n] * b[n];
    }
    return start + tiny;
}

typedef struct plane {
    real inward[3], level;
} plane;

static plane plane_opposite(const tt_tetrahedra *mesh, int64_t cell, int opposite)
{
    real at[4][3];
    for (int n = 0; n < 12; n++) {
        at[n / 3][n % 3] =
            mesh->vertices[3 * mesh->cells[4 * cell + (opposite + n / 3) % 4] + n % 3];
    }
    plane face = {.level = 0};
    real height = 0;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        face.inward[a] = (at[2][b] - at[1][b]) * (at[3][c] - at[1][c]) -
                         (at[2][c] - at[1][c]) * (at[3][b] - at[1][b]);
        height += face.inward[a] * (at[0][a] - at[1][a]);
    }
    for (int a = 0; a < 3; a++) {
        face.inward[a] *= height > 0 ? 1 : -1;
        face.level += face.inward[a] * at[1][a];
    }
    return face;
}

static double clip(const plane faces[4], const tt_segment *segment, tt_edge_rule rule)
{
    const real norm = sqrtl(tt_square_norm(segment->direction));
    real enter = 0;
    real leave = segment->length;
    for (const plane *face = faces; face < faces + 4 && enter < leave; face++) {
        real depth = dot(face->inward, segment->position, -face->level);
        const real speed = dot(face->inward, segment->direction, 0) / norm;
        for (int a = 0; a < 3 && speed == 0 && depth == 0; a++) {
            depth = rule == TT_EDGE_UPPER ? face->inward[a] : -face->inward[a];
        }
        if (speed == 0) {
            leave = depth > 0 ? leave : 0;
        } else if (speed > 0) {
            enter = -depth / speed > enter ? -depth / speed : enter;
        } else {
            leave = -depth / speed < leave ? -depth / speed : leave;
        }
    }
    return enter < leave ? (double)(leave - enter) : 0;
}

bin_values clip_to_every_cell(const tt_mesh *mesh, const tt_buffer *segments, tt_edge_rule rule)
{
    const tt_segments all = tt_buffer_segments(segments);
    const bin_values sums = zero_bins(voxel_count(mesh));
    for (int64_t cell = 0; cell < sums.count; cell++) {
        plane faces[4];
        for (int n = 0; n < 4; n++) {
            faces[n] = plane_opposite(tt_mesh_tetrahedra(mesh), cell, n);
        }
        for (int64_t n = 0; n < all.count && tt_mesh_volume(mesh, cell, 0, 0) > 0; n++) {
            const tt_segment segment = tt_segment_at(&all, n);
            sums.value[cell] += segment.weight * clip(faces, &segment, rule);
        }
    }
    return sums;
}
