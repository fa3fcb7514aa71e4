/* Numbers the vertices in the order of their first use. Those at one place become one, so that a
 * walk passes between cells whose faces match, even if the mesher repeated their nodes. */
#include "core/error.h"
#include "core/numbers.h"
#include "mesh/tetrahedra/build.h"

#include <stdlib.h>

/* Both tables start as zeros, and hold new numbers plus 1. */
typedef struct numbering {
    int32_t *by_given_vertex;
    int32_t *by_place; /* a hash table, at most half full */
    int bits;
    tt_vertex *vertices;
    int32_t count;
} numbering;

static bool is_at(const tt_vertex *vertex, const double at[3])
{
    return vertex->at[0] == at[0] && vertex->at[1] == at[1] && vertex->at[2] == at[2];
}

static int32_t entry_for_place(numbering *known, const double at[3])
{
    uint64_t hash = 0;
    for (int a = 0; a < 3; a++) {
        hash ^= tt_bits_of(at[a] + 0.0); /* -0 is 0 */
        hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    }
    uint64_t slot = hash >> (64 - known->bits);
    while (known->by_place[slot] != 0 && !is_at(&known->vertices[known->by_place[slot] - 1], at)) {
        slot = (slot + 1) & ((UINT64_C(1) << known->bits) - 1);
    }
    if (known->by_place[slot] == 0) {
        known->vertices[known->count] = (tt_vertex){{at[0], at[1], at[2], at[0]}};
        known->by_place[slot] = ++known->count;
    }
    return known->by_place[slot];
}

static void list_corners(const tt_tet_mesh *mesh, numbering *known, tt_corners *corners)
{
    const tt_tetrahedra *given = &mesh->given;
    for (int32_t cell = 0; cell < given->cell_count; cell++) {
        const int64_t later =
            mesh->given_cell[tt_min(cell + 2 * TT_CELLS_AHEAD, given->cell_count - 1)];
        __builtin_prefetch(&given->cells[4 * later]);
        __builtin_prefetch(&mesh->volumes[later]);
        const int64_t source = mesh->given_cell[cell];
        const double volume = mesh->volumes[source];
        for (int n = 0; n < 4; n++) {
            const int64_t vertex = given->cells[4 * source + (volume < 0 && n < 2 ? 1 - n : n)];
            int32_t *entry = &known->by_given_vertex[vertex];
            if (*entry == 0) {
                *entry = entry_for_place(known, given->vertices + 3 * vertex);
            }
            corners[cell].vertex[n] = volume != 0 ? *entry - 1 : TT_NO_CELL;
        }
    }
}

tt_status tt_list_corners(tt_tet_mesh *mesh, tt_error *error)
{
    const size_t vertex_count = (size_t)mesh->given.vertex_count;
    numbering known = {.bits = 1};
    while ((size_t)1 << known.bits < 2 * vertex_count) {
        known.bits++;
    }
    known.by_given_vertex = calloc(vertex_count, sizeof *known.by_given_vertex);
    known.by_place = calloc((size_t)1 << known.bits, sizeof *known.by_place);
    known.vertices = tt_allocate_table(mesh, vertex_count * sizeof *known.vertices);
    tt_corners *corners = tt_allocate_table(mesh, (size_t)mesh->given.cell_count * sizeof *corners);
    const bool complete = known.by_given_vertex && known.by_place && known.vertices && corners;
    if (complete) {
        list_corners(mesh, &known, corners);
    }
    mesh->tables.vertices = known.vertices;
    mesh->tables.vertex_count = known.count;
    mesh->tables.corners = corners;
    free(known.by_given_vertex);
    free(known.by_place);
    return complete ? TT_OK : TT_OUT_OF_MEMORY(error);
}
