/* VTK's legacy format, as text or binary. The types of the cells follow their nodes, so two
 * scanners, or from version 5 on three, go through the file side by side. */
#include "io/meshes/draft.h"

#include <ctype.h>
#include <inttypes.h>

enum { INT_BYTES = 4, TYPE_COUNT = 82, ANY = -1 };

/* Points, lines and surfaces have no name here, as they are passed over. */
static const struct {
    int nodes; /* 0: there is no such type, or it is refused */
    const char *name;
} cell_types[TYPE_COUNT] = {[0] = {ANY, NULL},
                            [1] = {1, NULL},
                            [2] = {ANY, NULL},
                            [3] = {2, NULL},
                            [4] = {ANY, NULL},
                            [5] = {3, NULL},
                            [6] = {ANY, NULL},
                            [7] = {ANY, NULL},
                            [8] = {4, NULL},
                            [9] = {4, NULL},
                            [10] = {4, "a tetrahedron"},
                            [11] = {0, "a voxel, which is a hexahedron"},
                            [12] = {0, "a hexahedron"},
                            [13] = {0, "a wedge"},
                            [14] = {0, "a pyramid"},
                            [15] = {0, "a prism"},
                            [16] = {0, "a prism"},
                            [21] = {3, NULL},
                            [22] = {6, NULL},
                            [23] = {8, NULL},
                            [24] = {10, "a tetrahedron"},
                            [25] = {0, "a hexahedron"},
                            [26] = {0, "a wedge"},
                            [27] = {0, "a pyramid"},
                            [28] = {9, NULL},
                            [29] = {0, "a hexahedron"},
                            [30] = {6, NULL},
                            [31] = {0, "a wedge"},
                            [32] = {0, "a wedge"},
                            [33] = {0, "a hexahedron"},
                            [34] = {7, NULL},
                            [35] = {4, NULL},
                            [36] = {ANY, NULL},
                            [37] = {0, "a pyramid"},
                            [41] = {0, "a polyhedron"},
                            [42] = {0, "a polyhedron"},
                            [68] = {ANY, NULL},
                            [69] = {ANY, NULL},
                            [70] = {ANY, NULL},
                            [71] = {ANY, "a tetrahedron"},
                            [72] = {0, "a hexahedron"},
                            [73] = {0, "a wedge"},
                            [74] = {0, "a pyramid"},
                            [75] = {ANY, NULL},
                            [76] = {ANY, NULL},
                            [77] = {ANY, NULL},
                            [78] = {ANY, "a tetrahedron"},
                            [79] = {0, "a hexahedron"},
                            [80] = {0, "a wedge"},
                            [81] = {0, "a pyramid"}};

/* Whole numbers in the file, to be read in turn. */
typedef struct list {
    tt_scanner scanner;
    int bytes;
    int64_t left;
} list;

typedef struct cell_lists {
    list nodes; /* without offsets, each cell's count comes before its nodes */
    list offsets, types;
    bool has_offsets;
    int64_t offset; /* the last that was read */
} cell_lists;

static tt_status read_header(tt_scanner *file, tt_error *error)
{
    tt_scan_skip_line(file);
    tt_scan_skip_line(file); /* the title */
    const tt_span encoding = tt_scan_word(file);
    if (!tt_word_is(encoding, "ASCII") && !tt_word_is(encoding, "BINARY")) {
        return TT_SCAN_EXPECTED(file, "ASCII or BINARY", error);
    }
    TT_TRY(tt_scan_keyword(file, "DATASET", error));
    TT_TRY(tt_scan_keyword(file, "UNSTRUCTURED_GRID", error));
    file->is_binary = tt_word_is(encoding, "BINARY");
    file->is_big_endian = true;
    return TT_OK;
}

/* Field data, and the metadata of an array, may come before a keyword. */
static tt_status pass_keyword(tt_scanner *file, const char *keyword, tt_error *error)
{
    const tt_span word = tt_scan_word(file);
    file->at = word.start;
    if (tt_word_is(word, "FIELD") || tt_word_is(word, "METADATA")) {
        tt_scan_find_line(file, keyword, (tt_span){word.start, word.start});
    }
    return tt_scan_keyword(file, keyword, error);
}

static tt_status read_points(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    int64_t count;
    TT_TRY(pass_keyword(file, "POINTS", error));
    TT_TRY(tt_scan_text_integer(file, "a count of points", &count, error));
    TT_TRY(tt_scan_check_count(file, count, 3, "points", error));
    const tt_span type = tt_scan_word(file);
    const bool is_single = tt_word_is(type, "float");
    if (!is_single && !tt_word_is(type, "double") &&
        (file->is_binary || !isalpha((unsigned char)*type.start))) {
        return TT_SCAN_EXPECTED(file, "float or double", error);
    }
    TT_TRY(file->is_binary ? tt_scan_line_end(file, error) : TT_OK);
    TT_TRY(tt_draft_add_vertices(draft, count, error));
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(tt_scan_coordinates(file, is_single ? sizeof(float) : sizeof(double), 3,
                                   &draft->vertices[3 * n], error));
    }
    return TT_OK;
}

/* Notes where a list starts, and passes over it. */
static tt_status pass_list(tt_scanner *file, int bytes, int64_t count, list *numbers,
                           tt_error *error)
{
    TT_TRY(tt_scan_check_count(file, count, 1, "numbers", error));
    TT_TRY(file->is_binary ? tt_scan_line_end(file, error) : TT_OK);
    *numbers = (list){*file, bytes, count};
    int64_t value;
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(tt_scan_integer(file, bytes, "a whole number", &value, error));
    }
    return TT_OK;
}

static tt_status pass_typed_list(tt_scanner *file, const char *keyword, int64_t count,
                                 list *numbers, tt_error *error)
{
    TT_TRY(pass_keyword(file, keyword, error));
    const tt_span type = tt_scan_word(file);
    const bool is_long = tt_word_is(type, "vtktypeint64") || tt_word_is(type, "long");
    if (!is_long && !tt_word_is(type, "vtktypeint32") && !tt_word_is(type, "int") &&
        !tt_word_is(type, "vtkIdType")) {
        return TT_SCAN_EXPECTED(file, "vtktypeint64 or vtktypeint32", error);
    }
    return pass_list(file, is_long ? sizeof(int64_t) : INT_BYTES, count, numbers, error);
}

static tt_status find_lists(tt_scanner *file, cell_lists *cells, tt_error *error)
{
    int64_t count;
    int64_t size;
    TT_TRY(pass_keyword(file, "CELLS", error));
    TT_TRY(tt_scan_text_integer(file, "a count of cells", &count, error));
    TT_TRY(tt_scan_text_integer(file, "the size of the list of cells", &size, error));
    tt_scanner ahead = *file;
    cells->has_offsets = tt_word_is(tt_scan_word(&ahead), "OFFSETS");
    if (cells->has_offsets) {
        TT_TRY(pass_typed_list(file, "OFFSETS", count, &cells->offsets, error));
        TT_TRY(pass_typed_list(file, "CONNECTIVITY", size, &cells->nodes, error));
        count = tt_max(count - 1, 0);
    } else {
        TT_TRY(pass_list(file, INT_BYTES, size, &cells->nodes, error));
    }
    int64_t type_count;
    TT_TRY(pass_keyword(file, "CELL_TYPES", error));
    TT_TRY(tt_scan_text_integer(file, "a count of types", &type_count, error));
    if (type_count != count) {
        return TT_SCAN_FAIL(file, error, "there are %" PRId64 " types for %" PRId64 " cells",
                            type_count, count);
    }
    return pass_list(file, INT_BYTES, count, &cells->types, error);
}

static tt_status take(list *numbers, int64_t *value, tt_error *error)
{
    if (numbers->left-- == 0) {
        return TT_SCAN_FAIL(&numbers->scanner, error,
                            "the cells have more nodes than the line CELLS says");
    }
    return tt_scan_integer(&numbers->scanner, numbers->bytes, "a whole number", value, error);
}

static tt_status count_nodes(cell_lists *cells, int64_t cell, int64_t *count, tt_error *error)
{
    list *source = cells->has_offsets ? &cells->offsets : &cells->nodes;
    if (cells->has_offsets && cell == 0) {
        TT_TRY(take(source, count, error));
        TT_TRY(*count == 0 ? TT_OK : TT_SCAN_FAIL(&source->scanner, error, "offsets start at 0"));
    }
    TT_TRY(take(source, count, error));
    if (*count < cells->offset) {
        return TT_SCAN_FAIL(&source->scanner, error,
                            "cell %" PRId64 " has a negative count of nodes", cell);
    }
    *count -= cells->offset;
    cells->offset += cells->has_offsets ? *count : 0;
    return TT_OK;
}

static tt_status read_type(list *types, int64_t cell, int64_t nodes, bool *is_tetrahedron,
                           tt_error *error)
{
    int64_t type;
    TT_TRY(take(types, &type, error));
    const bool is_listed = type >= 0 && type < TYPE_COUNT;
    const int usual = is_listed ? cell_types[type].nodes : 0;
    const char *name = is_listed ? cell_types[type].name : NULL;
    if (usual == 0) {
        return TT_SCAN_FAIL(&types->scanner, error,
                            "cell %" PRId64 " is %s (type %" PRId64 "); " TT_ONLY_TETRAHEDRA, cell,
                            name != NULL ? name : "of an unknown shape", type);
    }
    *is_tetrahedron = name != NULL;
    if (usual == ANY ? *is_tetrahedron && nodes < TT_TET_CORNERS : nodes != usual) {
        return TT_SCAN_FAIL(&types->scanner, error,
                            "cell %" PRId64 " has %" PRId64 " nodes, which its type %" PRId64
                            " cannot; the file is cut short or damaged",
                            cell, nodes, type);
    }
    return TT_OK;
}

static tt_status read_cell(cell_lists *cells, int64_t cell, tt_mesh_draft *draft, tt_error *error)
{
    int64_t count;
    bool is_tetrahedron = false;
    TT_TRY(count_nodes(cells, cell, &count, error));
    TT_TRY(read_type(&cells->types, cell, count, &is_tetrahedron, error));
    TT_TRY(tt_draft_add_cells(draft, is_tetrahedron, error));
    for (int64_t n = 0; n < count; n++) {
        int64_t node;
        TT_TRY(take(&cells->nodes, &node, error));
        if (node < 0 || node >= draft->vertex_count) {
            return TT_SCAN_FAIL(&cells->nodes.scanner, error,
                                "cell %" PRId64 " names node %" PRId64
                                ", but the nodes are 0 to %" PRId64,
                                cell, node, draft->vertex_count - 1);
        }
        if (is_tetrahedron && n < TT_TET_CORNERS) {
            draft->corners[TT_TET_CORNERS * (draft->cell_count - 1) + n] = node;
        }
    }
    return TT_OK;
}

tt_status tt_read_legacy_vtk(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    cell_lists cells = {0};
    TT_TRY(read_header(file, error));
    TT_TRY(read_points(file, draft, error));
    TT_TRY(find_lists(file, &cells, error));
    for (int64_t cell = 0; cells.types.left > 0; cell++) {
        TT_TRY(read_cell(&cells, cell, draft, error));
    }
    if (cells.nodes.left > 0) {
        return TT_SCAN_FAIL(&cells.nodes.scanner, error,
                            "the cells have fewer nodes than the line CELLS says");
    }
    return TT_OK;
}
