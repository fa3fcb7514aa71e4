#include "io/meshes/draft.h"

#include "io/text/units.h"

#include <inttypes.h>
#include <stdlib.h>

static tt_status check_limit(const tt_mesh_draft *draft, int64_t held, int64_t count,
                             const char *things, tt_error *error)
{
    if (count > TT_MAX_TETRAHEDRA - held) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s has more %s than the limit of %" PRId64,
                       draft->path, things, TT_MAX_TETRAHEDRA);
    }
    return TT_OK;
}

tt_status tt_draft_add_vertices(tt_mesh_draft *draft, int64_t count, tt_error *error)
{
    TT_TRY(check_limit(draft, draft->vertex_count, count, "nodes", error));
    if (draft->vertex_count + count > draft->vertex_capacity) {
        const int64_t capacity = 2 * draft->vertex_count + count;
        double *grown = realloc(draft->vertices, 3 * capacity * sizeof *grown);
        if (grown == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        draft->vertices = grown;
        draft->vertex_capacity = capacity;
    }
    draft->vertex_count += count;
    return TT_OK;
}

tt_status tt_draft_add_cells(tt_mesh_draft *draft, int64_t count, tt_error *error)
{
    TT_TRY(check_limit(draft, draft->cell_count, count, "tetrahedra", error));
    if (draft->cell_count + count > draft->cell_capacity) {
        const int64_t capacity = 2 * draft->cell_count + count;
        int64_t *grown = realloc(draft->corners, TT_TET_CORNERS * capacity * sizeof *grown);
        if (grown == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        draft->corners = grown;
        draft->cell_capacity = capacity;
    }
    draft->cell_count += count;
    return TT_OK;
}

tt_status tt_draft_renumber(tt_mesh_draft *draft, int64_t first_node, tt_error *error)
{
    const int64_t last_node = first_node + draft->vertex_count - 1;
    for (int64_t n = 0; n < TT_TET_CORNERS * draft->cell_count; n++) {
        const int64_t node = draft->corners[n];
        if (node < first_node || node > last_node) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: tetrahedron %" PRId64 ", counted from 0, names node %" PRId64
                           ", but the nodes are %" PRId64 " to %" PRId64,
                           draft->path, n / TT_TET_CORNERS, node, first_node, last_node);
        }
        draft->corners[n] = node - first_node;
    }
    return TT_OK;
}

tt_status tt_draft_finish(tt_mesh_draft *draft, tt_mesh **mesh, tt_error *error)
{
    if (draft->cell_count == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s has no tetrahedra; mesh the volume and not only its surface, and in "
                       "Gmsh put it in a physical group if there are any",
                       draft->path);
    }
    /* As tracks are, so that one that lies in a face stays there. */
    for (int64_t n = 0; draft->unit_exponent != 0 && n < 3 * draft->vertex_count; n++) {
        draft->vertices[n] = tt_shift_decimal(draft->vertices[n], draft->unit_exponent);
    }
    tt_error fault;
    const tt_tetrahedra arrays = {sizeof arrays, draft->vertex_count, draft->cell_count,
                                  draft->vertices, draft->corners};
    const tt_status status = tt_mesh_create_tetrahedra(&arrays, mesh, &fault);
    return status == TT_OK ? TT_OK : TT_FAIL(error, status, "%s: %s", draft->path, fault.message);
}

void tt_draft_free(tt_mesh_draft *draft)
{
    free(draft->vertices);
    free(draft->corners);
}

tt_status tt_check_stored_count(const tt_scanner *file, int64_t count, int numbers,
                                const char *things, tt_error *error)
{
    if (count < 0 || count > TT_MOST_NUMBERS_IN_A_BYTE * (file->end - file->start) / numbers) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is damaged: it is too small to hold %" PRId64 " %s",
                       file->path, count, things);
    }
    return TT_OK;
}
