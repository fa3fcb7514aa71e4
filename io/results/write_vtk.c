/* A result as VTK XML: a rectilinear grid, or for a curved mesh a structured one. The arrays
 * follow the XML as raw doubles, each after its size in bytes. */
#include "io/core.h"
#include "io/results/writers.h"
#include "io/results/xml.h"

#include <inttypes.h>
#include <stdlib.h>

const char *tt_vtk_extension(tt_mesh_kind kind)
{
    return kind == TT_CARTESIAN ? ".vtr" : ".vts";
}

static int64_t count_points(const tt_binning *binning)
{
    return (binning->size[0] + 1) * (binning->size[1] + 1) * (binning->size[2] + 1);
}

/* Ends the element of an array of `values` doubles, and moves `offset` past its data. */
static void end_array(tt_output *output, int64_t values, int64_t *offset)
{
    tt_output_print(output, " type=\"Float64\" format=\"appended\" offset=\"%" PRId64 "\"/>\n",
                    *offset);
    *offset += (int64_t)sizeof(uint64_t) + values * (int64_t)sizeof(double);
}

static void declare_cell_arrays(const tt_write_job *job, tt_output *output, int64_t *offset)
{
    const tt_binning *binning = &job->binning;
    const bool grouped = binning->options->groups > 0;
    tt_output_print(output, "<CellData Scalars=\"flux%s\">\n", grouped ? "_g0" : "");
    for (int32_t column = 0; column < binning->columns; column++) {
        for (int32_t group = 0; group < binning->size[TT_GROUP]; group++) {
            for (int errors = 0; errors <= job->has_errors; errors++) {
                tt_output_print(output, "<DataArray Name=\"");
                tt_xml_write(output, tt_column_name(binning->options, column));
                if (grouped) {
                    tt_output_print(output, "_g%d", group);
                }
                tt_output_print(output, "%s\"", errors ? "_rel_err" : "");
                end_array(output, binning->voxels, offset);
            }
        }
    }
    tt_output_print(output, "</CellData>\n");
}

static void declare_geometry(const tt_binning *binning, tt_output *output, int64_t *offset)
{
    if (binning->mesh->kind != TT_CARTESIAN) {
        tt_output_print(output, "<Points>\n<DataArray Name=\"points\" NumberOfComponents=\"3\"");
        end_array(output, 3 * count_points(binning), offset);
        tt_output_print(output, "</Points>\n");
        return;
    }
    tt_output_print(output, "<Coordinates>\n");
    for (int a = 0; a < 3; a++) {
        tt_output_print(output, "<DataArray Name=\"%s\"", tt_coordinate_name(TT_CARTESIAN, a));
        end_array(output, binning->size[a] + 1, offset);
    }
    tt_output_print(output, "</Coordinates>\n");
}

static void write_xml(const tt_write_job *job, tt_output *output)
{
    const tt_binning *binning = &job->binning;
    const char *grid = binning->mesh->kind == TT_CARTESIAN ? "RectilinearGrid" : "StructuredGrid";
    char extent[80];
    snprintf(extent, sizeof extent, "0 %" PRId64 " 0 %" PRId64 " 0 %" PRId64, binning->size[0],
             binning->size[1], binning->size[2]);
    tt_output_print(output,
                    "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" "
                    "byte_order=\"%sEndian\" header_type=\"UInt64\">\n<%s WholeExtent=\"%s\">\n",
                    grid, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "Little" : "Big", grid,
                    extent);
    int64_t offset = 0;
    const int32_t groups = binning->options->groups;
    if (groups > 0) {
        tt_output_print(output,
                        "<FieldData>\n<DataArray Name=\"energy_edges\" NumberOfTuples=\"%d\"",
                        groups + 1);
        end_array(output, groups + 1, &offset);
        tt_output_print(output, "</FieldData>\n");
    }
    tt_output_print(output, "<Piece Extent=\"%s\">\n", extent);
    declare_geometry(binning, output, &offset);
    declare_cell_arrays(job, output, &offset);
    tt_output_print(output, "</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", grid);
}

static void start_data(tt_output *output, int64_t values)
{
    const uint64_t bytes = values * sizeof(double);
    tt_output_write(output, &bytes, sizeof bytes);
}

static void write_edges(tt_output *output, const double *edges, int64_t bins)
{
    start_data(output, bins + 1);
    tt_output_write(output, edges, (bins + 1) * sizeof *edges);
}

static void write_geometry(const tt_binning *binning, tt_output *output)
{
    const tt_axis *axis = binning->mesh->axis;
    if (binning->mesh->kind == TT_CARTESIAN) {
        for (int a = 0; a < 3; a++) {
            write_edges(output, axis[a].edges, axis[a].count);
        }
        return;
    }
    start_data(output, 3 * count_points(binning));
    for (int64_t k = 0; k <= axis[2].count && !output->failure; k++) {
        for (int64_t j = 0; j <= axis[1].count; j++) {
            for (int64_t i = 0; i <= axis[0].count; i++) {
                const double corner[3] = {axis[0].edges[i], axis[1].edges[j], axis[2].edges[k]};
                double point[3];
                tt_mesh_point(binning->options->mesh, corner, point);
                tt_output_write(output, point, sizeof point);
            }
        }
    }
}

/* `slab` has room for the means and the deviations of one slab. */
static tt_status write_cell_array(const tt_write_job *job, tt_output *output, int32_t group,
                                  int32_t column, bool errors, double *slab, tt_error *error)
{
    double *deviation = errors ? slab + TT_SLAB_VOXELS : NULL;
    start_data(output, job->binning.voxels);
    for (tt_box box = {0}; tt_binning_next_slab(&job->binning, &box);) {
        TT_TRY(tt_tally_read(job->tally, &box, group, column, slab, deviation, error));
        const int64_t count = tt_box_voxels(&box);
        if (errors) {
            for (int64_t n = 0; n < count; n++) {
                slab[n] = tt_relative_error(slab[n], deviation[n]);
            }
        } else {
            tt_divide_by_volume(&job->binning, &box, slab);
        }
        tt_output_write(output, slab, count * sizeof *slab);
        TT_TRY(tt_output_status(output, error));
    }
    return TT_OK;
}

static tt_status write_cell_arrays(const tt_write_job *job, tt_output *output, double *slab,
                                   tt_error *error)
{
    for (int32_t column = 0; column < job->binning.columns; column++) {
        for (int32_t group = 0; group < job->binning.size[TT_GROUP]; group++) {
            for (int errors = 0; errors <= job->has_errors; errors++) {
                TT_TRY(write_cell_array(job, output, group, column, errors, slab, error));
            }
        }
    }
    return TT_OK;
}

tt_status tt_write_vtk(const tt_write_job *job, tt_output *output, tt_error *error)
{
    const tt_tally_options *options = job->binning.options;
    write_xml(job, output);
    if (options->groups > 0) {
        write_edges(output, options->energy_edges, options->groups);
    }
    write_geometry(&job->binning, output);
    double *slab = malloc(sizeof *slab * 2 * TT_SLAB_VOXELS);
    const tt_status status =
        slab ? write_cell_arrays(job, output, slab, error) : TT_OUT_OF_MEMORY(error);
    free(slab);
    tt_output_print(output, "\n</AppendedData>\n</VTKFile>\n");
    return status;
}
