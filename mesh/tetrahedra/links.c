/* Finds the neighbours of cells: those that share a face's three vertices, on its other side. */
#include "core/error.h"
#include "mesh/tetrahedra/build.h"

#include <stdlib.h>

/* Among the faces that share their lowest vertex. */
typedef struct face {
    int32_t middle, highest;
    uint32_t side_and_link; /* the top bit tells which side of the face its cell is on */
} face;

#define SIDE_BIT (UINT32_C(1) << 31)

/* Sorts a cell's corners, and returns whether that changed their hand. */
static bool sort_corners(int32_t vertex[4])
{
    static const int pairs[5][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
    bool odd = false;
    for (int n = 0; n < 5; n++) {
        const int32_t a = vertex[pairs[n][0]];
        const int32_t b = vertex[pairs[n][1]];
        vertex[pairs[n][0]] = a < b ? a : b;
        vertex[pairs[n][1]] = a < b ? b : a;
        odd ^= a > b;
    }
    return odd;
}

static bool is_on_bounds(const tt_tet_mesh *mesh, int32_t a, int32_t b, int32_t c)
{
    const tt_vertex *vertices = mesh->tables.vertices;
    for (int axis = 0; axis < 3; axis++) {
        const double level = vertices[a].at[axis];
        if ((level == mesh->low[axis] || level == mesh->high[axis]) &&
            vertices[b].at[axis] == level && vertices[c].at[axis] == level) {
            return true;
        }
    }
    return false;
}

/* Leaves `ends[v]` at the end of the faces of vertex v. Each link holds its own cell and corner. */
static void list_faces(const tt_tet_tables *tables, int32_t *ends, face *faces, tt_link *links)
{
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        tt_corners corners = tables->corners[cell];
        sort_corners(corners.vertex);
        if (corners.vertex[0] != TT_NO_CELL) {
            ends[corners.vertex[0] + 1] += 3;
            ends[corners.vertex[1] + 1]++;
        }
    }
    for (int32_t vertex = 0; vertex < tables->vertex_count; vertex++) {
        ends[vertex + 1] += ends[vertex];
    }
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        tt_corners corners = tables->corners[cell];
        const bool odd = sort_corners(corners.vertex);
        const int32_t *v = corners.vertex;
        for (int n = 0; n < 4; n++) {
            links[4 * cell + n] = (tt_link){cell, v[0] != TT_NO_CELL ? v[n] : TT_OPEN_FACE};
            if (v[0] != TT_NO_CELL) {
                faces[ends[v[n == 0]]++] =
                    (face){v[1 + (n <= 1)], v[2 + (n <= 2)],
                           (uint32_t)(4 * cell + n) | (odd != n % 2 ? SIDE_BIT : 0)};
            }
        }
    }
}

static int rising(const void *left, const void *right)
{
    const face *a = left;
    const face *b = right;
    return a->middle != b->middle ? a->middle - b->middle
           : a->highest != b->highest
               ? a->highest - b->highest
               : (a->side_and_link > b->side_and_link) - (a->side_and_link < b->side_and_link);
}

/* Links the copies of one face in pairs, from both ends of their list, which is sorted by side.
 * Cells on the same side overlap, and linking them would send a walk backwards. */
static void link_copies(const tt_tet_mesh *mesh, int32_t lowest, const face *first,
                        const face *last, tt_link *links)
{
    for (; first < last && (first->side_and_link ^ last->side_and_link) & SIDE_BIT;
         first++, last--) {
        tt_link *own = &links[first->side_and_link & ~SIDE_BIT];
        tt_link *other = &links[last->side_and_link & ~SIDE_BIT];
        const tt_link kept = *own;
        *own = *other;
        *other = kept;
    }
    for (; first <= last; first++) {
        const bool final = is_on_bounds(mesh, lowest, first->middle, first->highest);
        links[first->side_and_link & ~SIDE_BIT].apex = final ? TT_FINAL_FACE : TT_OPEN_FACE;
    }
}

static void link_faces(const tt_tet_mesh *mesh, int32_t lowest, face *faces, int32_t count,
                       tt_link *links)
{
    qsort(faces, (size_t)count, sizeof *faces, rising);
    for (int32_t first = 0, n = 1; n <= count; n++) {
        if (n == count || faces[n].middle != faces[first].middle ||
            faces[n].highest != faces[first].highest) {
            link_copies(mesh, lowest, &faces[first], &faces[n - 1], links);
            first = n;
        }
    }
}

tt_status tt_build_links(tt_tet_mesh *mesh, tt_error *error)
{
    tt_tet_tables *tables = &mesh->tables;
    tt_link *links = tt_allocate_table(mesh, 4 * (size_t)tables->cell_count * sizeof *links);
    tables->links = links;
    face *faces = calloc(4 * (size_t)tables->cell_count, sizeof *faces);
    int32_t *ends = calloc((size_t)tables->vertex_count + 1, sizeof *ends);
    const bool complete = links && faces && ends;
    if (complete) {
        list_faces(tables, ends, faces, links);
#pragma omp parallel for schedule(dynamic, 1024) if (tables->cell_count >= TT_PARALLEL_CELLS)
        for (int32_t vertex = 0; vertex < tables->vertex_count; vertex++) {
            const int32_t first = vertex > 0 ? ends[vertex - 1] : 0;
            link_faces(mesh, vertex, faces + first, ends[vertex] - first, links);
        }
    }
    free(faces);
    free(ends);
    return complete ? TT_OK : TT_OUT_OF_MEMORY(error);
}
