#include "io/results/vtk_grid.h"

#include "io/results/facets.h"
#include "io/results/tetrahedra.h"

#include <inttypes.h>

enum { CORNERS = 8, VTK_TETRAHEDRON = 10, VTK_HEXAHEDRON = 12, WORD = 8 };

void tt_vtk_open_file(tt_output *output, const char *grid)
{
    tt_output_print(output,
                    "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" "
                    "byte_order=\"%sEndian\" header_type=\"UInt64\">\n",
                    grid, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "Little" : "Big");
}

void tt_vtk_end_array(tt_vtk_file *file, const char *type, int64_t bytes)
{
    tt_output_print(file->output, " type=\"%s\" format=\"appended\" offset=\"%" PRId64 "\"/>\n",
                    type, file->offset);
    file->offset += (int64_t)sizeof(uint64_t) + bytes;
}

void tt_vtk_start_data(const tt_vtk_file *file, uint64_t bytes)
{
    tt_output_write(file->output, &bytes, sizeof bytes);
}

void tt_vtk_write_edges(const tt_vtk_file *file, const double *edges, int64_t bins)
{
    tt_vtk_start_data(file, (bins + 1) * sizeof *edges);
    tt_output_write(file->output, edges, (bins + 1) * sizeof *edges);
}

static bool is_rectilinear(const tt_vtk_file *file)
{
    return !file->faceted && file->binning->mesh->kind == TT_CARTESIAN;
}

const char *tt_vtk_grid_name(const tt_vtk_file *file)
{
    return file->faceted          ? "UnstructuredGrid"
           : is_rectilinear(file) ? "RectilinearGrid"
                                  : "StructuredGrid";
}

/* Along one axis. */
static int64_t count_planes(const tt_vtk_file *file, int axis)
{
    return 1 + (file->faceted ? tt_facets_of_axis(file->binning, axis) : file->binning->size[axis]);
}

static int64_t count_points(const tt_vtk_file *file)
{
    const tt_tetrahedra *tetrahedra = file->binning->tetrahedra;
    return tetrahedra ? tetrahedra->vertex_count
                      : count_planes(file, 0) * count_planes(file, 1) * count_planes(file, 2);
}

static int count_corners(const tt_vtk_file *file)
{
    return file->binning->tetrahedra ? 4 : CORNERS;
}

static void write_extent(const tt_vtk_file *file, const char *name)
{
    const int64_t *size = file->binning->size;
    tt_output_print(file->output, " %s=\"0 %" PRId64 " 0 %" PRId64 " 0 %" PRId64 "\"", name,
                    size[0], size[1], size[2]);
}

void tt_vtk_open_grid(const tt_vtk_file *file)
{
    tt_output_print(file->output, "<%s", tt_vtk_grid_name(file));
    if (!file->faceted) {
        write_extent(file, "WholeExtent");
    }
    tt_output_print(file->output, ">\n");
}

static void declare(tt_vtk_file *file, const char *name, const char *type, int64_t bytes)
{
    tt_output_print(file->output, "<DataArray Name=\"%s\"", name);
    tt_vtk_end_array(file, type, bytes);
}

void tt_vtk_open_piece(tt_vtk_file *file)
{
    tt_output *output = file->output;
    tt_output_print(output, "<Piece");
    if (file->faceted) {
        tt_output_print(output, " NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\"",
                        count_points(file), file->cells);
    } else {
        write_extent(file, "Extent");
    }
    if (is_rectilinear(file)) {
        tt_output_print(output, ">\n<Coordinates>\n");
        for (int a = 0; a < 3; a++) {
            declare(file, tt_coordinate_name(TT_CARTESIAN, a), "Float64",
                    count_planes(file, a) * WORD);
        }
        tt_output_print(output, "</Coordinates>\n");
        return;
    }
    tt_output_print(output, ">\n<Points>\n<DataArray Name=\"points\" NumberOfComponents=\"3\"");
    tt_vtk_end_array(file, "Float64", 3 * count_points(file) * WORD);
    tt_output_print(output, "</Points>\n");
    if (file->faceted) {
        tt_output_print(output, "<Cells>\n");
        declare(file, "connectivity", "Int64", file->cells * count_corners(file) * WORD);
        declare(file, "offsets", "Int64", file->cells * WORD);
        declare(file, "types", "UInt8", file->cells);
        tt_output_print(output, "</Cells>\n");
    }
}

/* A plane of points along one axis. Start from zeros. */
typedef struct plane {
    int64_t bin, facet;
    double at;
} plane;

static bool next_plane(const tt_vtk_file *file, int axis, plane *next)
{
    const tt_axis *bins = &file->binning->mesh->axis[axis];
    if (next->bin > bins->count || file->output->failure) {
        return false;
    }
    const double *edge = &bins->edges[next->bin];
    const int64_t facets = file->faceted && next->bin < bins->count
                               ? tt_facets_of_bin(file->binning, axis, next->bin)
                               : 1;
    next->at = next->facet == 0
                   ? edge[0]
                   : edge[0] + (edge[1] - edge[0]) * ((double)next->facet / (double)facets);
    next->facet = (next->facet + 1) % facets;
    next->bin += next->facet == 0;
    return true;
}

static void write_points(const tt_vtk_file *file)
{
    tt_vtk_start_data(file, 3 * count_points(file) * WORD);
    for (plane k = {0}; next_plane(file, 2, &k);) {
        for (plane j = {0}; next_plane(file, 1, &j);) {
            for (plane i = {0}; next_plane(file, 0, &i);) {
                double point[3];
                tt_mesh_point(file->binning->options->mesh, (double[]){i.at, j.at, k.at}, point);
                tt_output_write(file->output, point, sizeof point);
            }
        }
    }
}

/* The facets of a row of voxels, whose first point is `first`. A row and a layer are steps in the
 * numbers of the points. Every mesh's coordinates are right-handed, as VTK needs. */
static void write_row_of_cells(const tt_vtk_file *file, int64_t first, int64_t across, int64_t up,
                               int64_t layer)
{
    const int64_t row = file->binning->size[0] + 1;
    for (int64_t i = 0; i < file->binning->size[0]; i++) {
        for (int64_t facet = 0; facet < across * up; facet++) {
            const int64_t low = first + i + facet % across * row + facet / across * layer;
            const int64_t high = low + layer;
            const int64_t corners[CORNERS] = {low,  low + 1,  low + row + 1,  low + row,
                                              high, high + 1, high + row + 1, high + row};
            tt_output_write(file->output, corners, sizeof corners);
        }
    }
}

static void write_facets(const tt_vtk_file *file)
{
    const tt_binning *binning = file->binning;
    const int64_t row = count_planes(file, 0);
    const int64_t layer = row * count_planes(file, 1);
    tt_vtk_start_data(file, file->cells * CORNERS * WORD);
    for (int64_t k = 0, layers = 0; k < binning->size[2] && !file->output->failure; k++) {
        const int64_t up = tt_facets_of_bin(binning, 2, k);
        for (int64_t j = 0, rows = 0; j < binning->size[1]; j++) {
            const int64_t across = tt_facets_of_bin(binning, 1, j);
            write_row_of_cells(file, layers * layer + rows * row, across, up, layer);
            rows += across;
        }
        layers += up;
    }
}

static void write_offsets_and_types(const tt_vtk_file *file, uint8_t type)
{
    const int corners = count_corners(file);
    tt_vtk_start_data(file, file->cells * WORD);
    for (int64_t end = corners; end <= file->cells * corners; end += corners) {
        tt_output_write(file->output, &end, sizeof end);
    }
    tt_vtk_start_data(file, file->cells);
    for (int64_t cell = 0; cell < file->cells; cell++) {
        tt_output_write(file->output, &type, sizeof type);
    }
}

static void write_tetrahedra(const tt_vtk_file *file, const tt_tetrahedra *mesh)
{
    tt_vtk_start_data(file, 3 * mesh->vertex_count * WORD);
    tt_output_write(file->output, mesh->vertices, 3 * mesh->vertex_count * WORD);
    int64_t vertices[4];
    tt_vtk_start_data(file, file->cells * sizeof vertices);
    for (int64_t cell = 0; cell < file->cells; cell++) {
        tt_cell_right_handed(mesh, cell, vertices);
        tt_output_write(file->output, vertices, sizeof vertices);
    }
    write_offsets_and_types(file, VTK_TETRAHEDRON);
}

void tt_vtk_write_geometry(const tt_vtk_file *file)
{
    if (is_rectilinear(file)) {
        for (int a = 0; a < 3; a++) {
            tt_vtk_write_edges(file, file->binning->mesh->axis[a].edges, file->binning->size[a]);
        }
        return;
    }
    if (file->binning->tetrahedra) {
        write_tetrahedra(file, file->binning->tetrahedra);
        return;
    }
    write_points(file);
    if (file->faceted) {
        write_facets(file);
        write_offsets_and_types(file, VTK_HEXAHEDRON);
    }
}
