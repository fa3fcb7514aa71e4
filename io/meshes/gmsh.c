/* Gmsh's MSH formats 2.2 and 4.1, as text or binary. */
#include "io/meshes/draft.h"
#include "io/meshes/gmsh_types.h"
#include "io/meshes/node_tags.h"

#include <inttypes.h>

enum { INT_BYTES = 4, REAL_BYTES = 8 };

typedef struct gmsh_reader {
    tt_scanner *file;
    tt_mesh_draft *draft;
    bool has_blocks; /* version 4 */
    int tag_bytes;   /* also of counts */
    tt_node_tags nodes;
    int64_t last_group; /* the physical group of the last tetrahedron, in version 2 */
} gmsh_reader;

static tt_status end_record(tt_scanner *file, tt_error *error)
{
    return file->is_binary ? TT_OK : tt_scan_line_end(file, error);
}

static tt_status skip_integers(tt_scanner *file, int bytes, int64_t count, tt_error *error)
{
    int64_t value;
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(tt_scan_integer(file, bytes, "a whole number", &value, error));
    }
    return TT_OK;
}

static tt_status read_byte_order(tt_scanner *file, tt_error *error)
{
    int64_t one = 0;
    TT_TRY(tt_scan_integer(file, INT_BYTES, "the mark of the byte order", &one, error));
    file->is_big_endian = one == 1 << 24;
    return one == 1 || file->is_big_endian
               ? TT_OK
               : TT_SCAN_FAIL(file, error, "the mark of the byte order is damaged");
}

static tt_status read_format(gmsh_reader *reader, tt_error *error)
{
    tt_scanner *file = reader->file;
    const tt_span version = tt_scan_word(file);
    reader->has_blocks = tt_word_is(version, "4.1");
    if (!reader->has_blocks && *version.start != '2') {
        return version.end == file->end
                   ? TT_SCAN_EXPECTED(file, "the version", error)
                   : tt_refuse_mesh_format(file->path,
                                           "is of a version other than 2 and 4.1, which Gmsh saves "
                                           "with -format msh41",
                                           error);
    }
    int64_t is_binary;
    int64_t bytes;
    TT_TRY(tt_scan_text_integer(file, "0 for text or 1 for binary", &is_binary, error));
    TT_TRY(tt_scan_text_integer(file, "the size of a number", &bytes, error));
    if (is_binary && bytes != REAL_BYTES && (bytes != INT_BYTES || !reader->has_blocks)) {
        return TT_SCAN_EXPECTED(file, "a size of 8", error);
    }
    reader->tag_bytes = reader->has_blocks && is_binary ? (int)bytes : INT_BYTES;
    TT_TRY(tt_scan_line_end(file, error));
    file->is_binary = is_binary != 0;
    TT_TRY(is_binary ? read_byte_order(file, error) : TT_OK);
    return tt_scan_keyword(file, "$EndMeshFormat", error);
}

static tt_status read_node_tag(gmsh_reader *reader, tt_error *error)
{
    int64_t tag;
    TT_TRY(tt_scan_integer(reader->file, reader->tag_bytes, "the tag of a node", &tag, error));
    if (tag < 0 || tt_node_tags_find(&reader->nodes, tag) >= 0) {
        return TT_SCAN_FAIL(reader->file, error, "the node tag %" PRId64 " is %s", tag,
                            tag < 0 ? "negative" : "given twice");
    }
    return tt_node_tags_add(&reader->nodes, tag, error);
}

static tt_status read_vertex(const gmsh_reader *reader, tt_error *error)
{
    tt_mesh_draft *draft = reader->draft;
    TT_TRY(tt_draft_add_vertices(draft, 1, error));
    return tt_scan_coordinates(reader->file, REAL_BYTES, 3,
                               &draft->vertices[3 * (draft->vertex_count - 1)], error);
}

static tt_status read_dimension(tt_scanner *file, int *dimension, tt_error *error)
{
    int64_t value;
    TT_TRY(tt_scan_integer(file, INT_BYTES, "a dimension", &value, error));
    if (value < 0 || value > 3) {
        return TT_SCAN_FAIL(file, error, "expected a dimension, and found %" PRId64, value);
    }
    *dimension = (int)value;
    return skip_integers(file, INT_BYTES, 1, error); /* the entity */
}

static tt_status read_listed_count(tt_scanner *file, const char *things, int64_t *count,
                                   tt_error *error)
{
    TT_TRY(tt_scan_text_integer(file, "a count", count, error));
    TT_TRY(tt_scan_check_count(file, *count, 2, things, error));
    return tt_scan_line_end(file, error);
}

static tt_status read_listed_nodes(gmsh_reader *reader, bool is_parametric, tt_error *error)
{
    tt_scanner *file = reader->file;
    int64_t count;
    TT_TRY(read_listed_count(file, "nodes", &count, error));
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(read_node_tag(reader, error));
        TT_TRY(read_vertex(reader, error));
        int dimension = 0;
        double unused[2];
        TT_TRY(is_parametric ? read_dimension(file, &dimension, error) : TT_OK);
        TT_TRY(tt_scan_coordinates(file, REAL_BYTES, dimension % 3, unused, error));
        TT_TRY(end_record(file, error));
    }
    return TT_OK;
}

/* A block's third number tells whether nodes are parametric, or the type of its elements. */
typedef struct block {
    int dimension;
    int64_t kind, count;
} block;

static tt_status read_block_head(const gmsh_reader *reader, const char *things, block *head,
                                 tt_error *error)
{
    tt_scanner *file = reader->file;
    TT_TRY(read_dimension(file, &head->dimension, error));
    TT_TRY(tt_scan_integer(file, INT_BYTES, "a whole number", &head->kind, error));
    TT_TRY(tt_scan_integer(file, reader->tag_bytes, "a count", &head->count, error));
    TT_TRY(tt_scan_check_count(file, head->count, 2, things, error));
    return end_record(file, error);
}

static tt_status read_node_block(gmsh_reader *reader, tt_error *error)
{
    block head;
    TT_TRY(read_block_head(reader, "nodes", &head, error));
    for (int64_t n = 0; n < head.count; n++) {
        TT_TRY(read_node_tag(reader, error));
    }
    for (int64_t n = 0; n < head.count; n++) {
        double unused[3];
        TT_TRY(read_vertex(reader, error));
        TT_TRY(tt_scan_coordinates(reader->file, REAL_BYTES, head.kind ? head.dimension : 0, unused,
                                   error));
        TT_TRY(end_record(reader->file, error));
    }
    return TT_OK;
}

/* Version 2 lists an element once for each physical group that it is in, one after another. */
static tt_status keep_tetrahedron(gmsh_reader *reader, const int64_t corners[TT_TET_CORNERS],
                                  int64_t group, tt_error *error)
{
    tt_mesh_draft *draft = reader->draft;
    const int64_t end = TT_TET_CORNERS * draft->cell_count;
    const size_t size = TT_TET_CORNERS * sizeof *corners;
    const bool is_repeat = end > 0 && group != reader->last_group &&
                           memcmp(&draft->corners[end - TT_TET_CORNERS], corners, size) == 0;
    reader->last_group = group;
    if (!is_repeat) {
        TT_TRY(tt_draft_add_cells(draft, 1, error));
        memcpy(&draft->corners[end], corners, size);
    }
    return TT_OK;
}

typedef struct element {
    int64_t tag, type;
    int64_t label_count; /* in version 2: the physical group, the entity and partitions */
} element;

/* Reads on from the labels. Corners come first among the nodes, at any order. */
static tt_status read_element(gmsh_reader *reader, const element *cell, tt_error *error)
{
    tt_scanner *file = reader->file;
    const tt_gmsh_type type = tt_gmsh_type_of(cell->type);
    if (type.shape != TT_GMSH_TETRAHEDRON && type.shape != TT_GMSH_NO_VOLUME) {
        return TT_SCAN_FAIL(file, error,
                            "element %" PRId64 " is %s (type %" PRId64 "); " TT_ONLY_TETRAHEDRA,
                            cell->tag, tt_gmsh_shape_name(type.shape), cell->type);
    }
    int64_t group = 0;
    if (cell->label_count > 0) {
        TT_TRY(tt_scan_integer(file, INT_BYTES, "a physical group", &group, error));
        TT_TRY(skip_integers(file, INT_BYTES, cell->label_count - 1, error));
    }
    const int corner_count = type.shape == TT_GMSH_TETRAHEDRON ? TT_TET_CORNERS : 0;
    int64_t corners[TT_TET_CORNERS];
    for (int n = 0; n < corner_count; n++) {
        int64_t node;
        TT_TRY(tt_scan_integer(file, reader->tag_bytes, "the tag of a node", &node, error));
        corners[n] = tt_node_tags_find(&reader->nodes, node);
        if (corners[n] < 0) {
            return TT_SCAN_FAIL(file, error,
                                "element %" PRId64 " names node %" PRId64
                                ", which is not among the nodes",
                                cell->tag, node);
        }
    }
    TT_TRY(skip_integers(file, reader->tag_bytes, type.nodes - corner_count, error));
    TT_TRY(end_record(file, error));
    return corner_count > 0 ? keep_tetrahedron(reader, corners, group, error) : TT_OK;
}

static tt_status read_element_tag(const gmsh_reader *reader, element *cell, tt_error *error)
{
    return tt_scan_integer(reader->file, reader->tag_bytes, "the tag of an element", &cell->tag,
                           error);
}

static tt_status read_like_elements(gmsh_reader *reader, element cell, int64_t count,
                                    tt_error *error)
{
    for (int64_t n = 0; n < count; n++) {
        TT_TRY(read_element_tag(reader, &cell, error));
        TT_TRY(read_element(reader, &cell, error));
    }
    return TT_OK;
}

/* As text, each element has its type. In binary, a run of them has. */
static tt_status read_listed_elements(gmsh_reader *reader, tt_error *error)
{
    tt_scanner *file = reader->file;
    int64_t left;
    TT_TRY(read_listed_count(file, "elements", &left, error));
    for (int64_t run = 1; left > 0; left -= run) {
        element cell = {0};
        TT_TRY(file->is_binary ? TT_OK : read_element_tag(reader, &cell, error));
        TT_TRY(tt_scan_integer(file, INT_BYTES, "the type of an element", &cell.type, error));
        TT_TRY(file->is_binary ? tt_scan_integer(file, INT_BYTES, "a count", &run, error) : TT_OK);
        TT_TRY(tt_scan_check_count(file, run, 2, "elements", error));
        TT_TRY(tt_scan_integer(file, INT_BYTES, "a count of tags", &cell.label_count, error));
        TT_TRY(tt_scan_check_count(file, cell.label_count, 1, "tags", error));
        TT_TRY(file->is_binary ? read_like_elements(reader, cell, run, error)
                               : read_element(reader, &cell, error));
    }
    return TT_OK;
}

static tt_status read_element_block(gmsh_reader *reader, tt_error *error)
{
    block head;
    TT_TRY(read_block_head(reader, "elements", &head, error));
    return read_like_elements(reader, (element){.type = head.kind}, head.count, error);
}

static tt_status read_blocks(gmsh_reader *reader, tt_status (*read)(gmsh_reader *, tt_error *),
                             tt_error *error)
{
    tt_scanner *file = reader->file;
    int64_t blocks;
    TT_TRY(tt_scan_integer(file, reader->tag_bytes, "a count of blocks", &blocks, error));
    TT_TRY(tt_scan_check_count(file, blocks, 4, "blocks", error));
    TT_TRY(skip_integers(file, reader->tag_bytes, 3, error)); /* the total, and the tags' range */
    TT_TRY(end_record(file, error));
    for (int64_t n = 0; n < blocks; n++) {
        TT_TRY(read(reader, error));
    }
    return TT_OK;
}

static tt_status read_section(gmsh_reader *reader, tt_span name, tt_error *error)
{
    tt_scanner *file = reader->file;
    if (tt_word_is(name, "MeshFormat") && reader->tag_bytes == 0) {
        return read_format(reader, error);
    }
    const bool is_parametric = tt_word_is(name, "ParametricNodes");
    if (reader->tag_bytes > 0 && (is_parametric || tt_word_is(name, "Nodes"))) {
        TT_TRY(reader->has_blocks ? read_blocks(reader, read_node_block, error)
                                  : read_listed_nodes(reader, is_parametric, error));
        return tt_scan_keyword(file, is_parametric ? "$EndParametricNodes" : "$EndNodes", error);
    }
    if (reader->tag_bytes > 0 && tt_word_is(name, "Elements")) {
        TT_TRY(reader->has_blocks ? read_blocks(reader, read_element_block, error)
                                  : read_listed_elements(reader, error));
        return tt_scan_keyword(file, "$EndElements", error);
    }
    if (!tt_scan_find_line(file, "$End", name)) {
        return TT_SCAN_EXPECTED(file, "the end of a section", error);
    }
    tt_scan_word(file);
    return TT_OK;
}

static tt_status read_sections(gmsh_reader *reader, tt_error *error)
{
    tt_scanner *file = reader->file;
    bool has_elements = false;
    for (tt_span word = tt_scan_word(file); word.start < word.end; word = tt_scan_word(file)) {
        if (*word.start != '$') {
            return TT_SCAN_EXPECTED(file, "a section, such as $Nodes", error);
        }
        has_elements |= tt_word_is(word, "$Elements");
        TT_TRY(tt_scan_line_end(file, error));
        TT_TRY(read_section(reader, (tt_span){word.start + 1, word.end}, error));
    }
    return has_elements ? TT_OK : TT_SCAN_EXPECTED(file, "$Elements", error);
}

tt_status tt_read_gmsh(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    gmsh_reader reader = {.file = file, .draft = draft};
    const tt_status status = read_sections(&reader, error);
    tt_node_tags_free(&reader.nodes);
    return status;
}
