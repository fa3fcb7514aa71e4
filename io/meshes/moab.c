/* MOAB's .h5m: a table of nodes, and one for each type of element. All share one range of ids. */
#include "io/meshes/hdf5_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { NAME_BYTES = 64, MAX_TABLES = 16 };

/* Of tetrahedra, of which there is one for each count of nodes. */
typedef struct table {
    int64_t first_id;
    hid_t dataset;
} table;

static bool read_first_id(hid_t dataset, int64_t *id)
{
    return tt_hdf5_get_numbers(dataset, "start_id", H5T_NATIVE_INT64, 1, id) && *id >= 0 &&
           *id < INT64_MAX / 2;
}

/* The name of the value of an attribute that is an enumeration. */
static bool read_shape(hid_t group, char shape[NAME_BYTES])
{
    const hid_t attribute = H5Aopen(group, "element_type", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    int64_t value = 0;
    const bool found = H5Tget_class(type) == H5T_ENUM && H5Tget_size(type) <= sizeof value &&
                       tt_hdf5_get_numbers(group, "element_type", type, 1, &value) &&
                       H5Tenum_nameof(type, &value, shape, NAME_BYTES) >= 0;
    H5Tclose(type);
    H5Aclose(attribute);
    return found;
}

/* NULL for a shape that has no volume. */
static const char *name_volume(const char *shape)
{
    static const char *const names[][2] = {{"Edge", NULL},          {"Tri", NULL},
                                           {"Quad", NULL},          {"Polygon", NULL},
                                           {"Hex", "hexahedra"},    {"Prism", "prisms"},
                                           {"Pyramid", "pyramids"}, {"Polyhedron", "polyhedra"}};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        if (strcasecmp(shape, names[n][0]) == 0) {
            return names[n][1];
        }
    }
    return "cells of another shape";
}

static tt_status note_table(hid_t group, const char *path, table *tables, int *count,
                            tt_error *error)
{
    char shape[NAME_BYTES] = "";
    if (!read_shape(group, shape)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is damaged: a table of elements has no type", path);
    }
    const bool is_wanted = strcasecmp(shape, "Tet") == 0;
    if (!is_wanted && name_volume(shape) == NULL) {
        return TT_OK;
    }
    table found = {.dataset = H5Dopen2(group, "connectivity", H5P_DEFAULT)};
    const bool has_id = read_first_id(found.dataset, &found.first_id);
    if (!is_wanted) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s has %s, from id %" PRId64 " on; " TT_ONLY_TETRAHEDRA, path,
                       name_volume(shape), found.first_id);
    }
    if (!has_id || *count == MAX_TABLES) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is damaged: cannot read its tetrahedra", path);
    }
    tables[(*count)++] = found;
    return TT_OK;
}

static int by_first_id(const void *left, const void *right)
{
    const int64_t a = ((const table *)left)->first_id;
    const int64_t b = ((const table *)right)->first_id;
    return (a > b) - (a < b);
}

tt_status tt_read_moab(hid_t group, tt_mesh_draft *draft, tt_error *error)
{
    const hid_t nodes = H5Dopen2(group, "nodes/coordinates", H5P_DEFAULT);
    const hid_t elements = H5Gopen2(group, "elements", H5P_DEFAULT);
    int64_t first_node;
    H5G_info_t members;
    if (!read_first_id(nodes, &first_node) || H5Gget_info(elements, &members) < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is damaged: it lacks nodes or elements",
                       draft->path);
    }
    table tables[MAX_TABLES];
    int count = 0;
    for (hsize_t n = 0; n < members.nlinks; n++) {
        const hid_t member =
            H5Oopen_by_idx(elements, ".", H5_INDEX_NAME, H5_ITER_INC, n, H5P_DEFAULT);
        const tt_status status = note_table(member, draft->path, tables, &count, error);
        H5Oclose(member);
        TT_TRY(status);
    }
    qsort(tables, count, sizeof *tables, by_first_id);
    for (int n = 0; n < count; n++) {
        TT_TRY(tt_draft_read_cells(draft, tables[n].dataset, error));
    }
    TT_TRY(count > 0 ? tt_draft_read_vertices(draft, nodes, error) : TT_OK);
    return tt_draft_renumber(draft, first_node, error);
}
