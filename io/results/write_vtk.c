/* A result as VTK XML: a rectilinear grid, for a curved mesh a structured one, or facets.
 * Each tetrahedron is one facet. */
#include "io/core.h"
#include "io/digits.h"
#include "io/results/diagnosis.h"
#include "io/results/facets.h"
#include "io/results/filters.h"
#include "io/results/vtk_grid.h"
#include "io/results/writers.h"
#include "io/results/xml.h"

#include <stdlib.h>

const char *tt_vtk_extension(tt_mesh_kind kind)
{
    return kind == TT_CARTESIAN ? ".vtr" : kind == TT_TETRAHEDRAL ? ".vtu" : ".vts";
}

bool tt_is_vtk(const char *path)
{
    return tt_has_extension(path, ".vtr") || tt_has_extension(path, ".vts") ||
           tt_has_extension(path, ".vtu");
}

/* What tells a group's arrays from the others of their file. */
static void write_group_name(const tt_vtk_file *file, int32_t group)
{
    const tt_binning *binning = file->binning;
    int64_t index[TT_INDICES] = {[TT_GROUP] = group};
    tt_split_group(binning, index);
    if (binning->has[TT_GROUP]) {
        tt_output_print(file->output, "_g%d", (int)index[TT_GROUP]);
    }
    if (binning->has[TT_MATERIAL_BIN]) {
        tt_output_print(file->output, "_m%d", binning->details->materials[index[TT_MATERIAL_BIN]]);
    }
    if (binning->has[TT_TIME_BIN] && file->time_bin < 0) {
        tt_output_print(file->output, "_t%d", (int)index[TT_TIME_BIN]);
    }
}

static int32_t count_time_bins(const tt_vtk_file *file)
{
    return file->time_bin < 0 ? file->binning->details->time_bins : 1;
}

static void declare_edges(tt_vtk_file *file, const char *name, int32_t bins)
{
    if (bins > 0) {
        tt_output_print(file->output, "<DataArray Name=\"%s\" NumberOfTuples=\"%d\"", name,
                        bins + 1);
        tt_vtk_end_array(file, "Float64", (bins + 1) * (int64_t)sizeof(double));
    }
}

static void declare_figures(tt_vtk_file *file, int32_t column, int32_t group)
{
    for (tt_figure figure = 0; figure < TT_FIGURES; figure++) {
        tt_output_print(file->output, "<DataArray Name=\"");
        tt_xml_write(file->output,
                     column > 0 ? tt_column_name(file->binning->options, column) : "");
        tt_output_print(file->output, "%s", tt_figure_suffix(figure) + (column == 0));
        write_group_name(file, group);
        tt_output_print(file->output, "\"");
        tt_vtk_end_array(file, figure == TT_TOP_HISTORY ? "Int64" : "Float64",
                         file->cells * (int64_t)sizeof(tt_figure_value));
    }
}

static void declare_cell_arrays(const tt_write_job *job, tt_vtk_file *file)
{
    const tt_binning *binning = &job->binning;
    tt_output *output = file->output;
    tt_output_print(output, "<CellData Scalars=\"flux");
    write_group_name(file, file->first_group);
    tt_output_print(output, "\">\n");
    for (int32_t column = 0; column < binning->columns; column++) {
        for (int32_t group = file->first_group; group < file->end_group; group++) {
            for (int errors = 0; errors <= job->has_errors; errors++) {
                tt_output_print(output, "<DataArray Name=\"");
                tt_xml_write(output, tt_column_name(binning->options, column));
                write_group_name(file, group);
                tt_output_print(output, "%s\"", errors ? "_rel_err" : "");
                tt_vtk_end_array(file, "Float64", file->cells * (int64_t)sizeof(double));
            }
            if (job->has_diagnosis) {
                declare_figures(file, column, group);
            }
        }
    }
    for (int a = 0; a < 3 && file->faceted; a++) {
        tt_output_print(output, "<DataArray Name=\"%c\"", "ijk"[a]);
        tt_vtk_end_array(file, "Int32", file->cells * (int64_t)sizeof(int32_t));
    }
    tt_output_print(output, "</CellData>\n");
}

static void write_xml(const tt_write_job *job, tt_vtk_file *file)
{
    tt_output *output = file->output;
    const char *grid = tt_vtk_grid_name(file);
    tt_vtk_open_file(output, grid);
    tt_vtk_open_grid(file);
    const int32_t groups = job->binning.options->groups;
    const bool has_fields = groups > 0 || count_time_bins(file) > 0 || job->source_rate > 0;
    tt_output_print(output, "%s", has_fields ? "<FieldData>\n" : "");
    if (job->source_rate > 0) {
        char digits[TT_MAX_DIGITS]; /* in any locale */
        const int length = (int)(tt_put_double(digits, job->source_rate) - digits);
        tt_output_print(output,
                        "<DataArray Name=\"source_rate\" NumberOfTuples=\"1\" type=\"Float64\" "
                        "format=\"ascii\">%.*s</DataArray>\n",
                        length, digits);
    }
    declare_edges(file, "energy_edges", groups);
    declare_edges(file, "time_edges", count_time_bins(file));
    tt_output_print(output, "%s", has_fields ? "</FieldData>\n" : "");
    tt_vtk_open_piece(file);
    declare_cell_arrays(job, file);
    tt_output_print(output, "</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", grid);
}

/* Gives all the facets of a voxel one value. */
static void write_for_facets(const tt_vtk_file *file, int64_t voxel, const void *value, size_t size)
{
    int64_t index[4];
    tt_binning_index(file->binning, voxel, index);
    for (int64_t left = tt_facets_of_voxel(file->binning, index); left > 0; left--) {
        tt_output_write(file->output, value, size);
    }
}

/* Writes 8 bytes for each of `count` voxels from `*voxel`, and moves that on. */
static tt_status write_for_voxels(const tt_vtk_file *file, int64_t *voxel, const void *values,
                                  int64_t count, tt_error *error)
{
    const size_t size = sizeof(double);
    if (file->faceted) {
        for (int64_t n = 0; n < count; n++) {
            write_for_facets(file, *voxel + n, (const char *)values + n * size, size);
        }
    } else {
        tt_output_write(file->output, values, count * size);
    }
    *voxel += count;
    return tt_output_status(file->output, error);
}

/* `slab` has room for the means and the deviations of one slab. */
static tt_status write_cell_array(const tt_write_job *job, const tt_vtk_file *file, int32_t group,
                                  int32_t column, bool errors, double *slab, tt_error *error)
{
    double *deviation = errors ? slab + TT_SLAB_VOXELS : NULL;
    tt_vtk_start_data(file, file->cells * sizeof *slab);
    int64_t voxel = 0;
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
        TT_TRY(write_for_voxels(file, &voxel, slab, count, error));
    }
    return TT_OK;
}

static tt_status write_figures(const tt_write_job *job, const tt_vtk_file *file, int32_t group,
                               int32_t column, tt_diagnosed_slab *slab, tt_error *error)
{
    for (tt_figure figure = 0; figure < TT_FIGURES; figure++) {
        tt_vtk_start_data(file, file->cells * sizeof *slab->values);
        int64_t voxel = 0;
        for (tt_box box = {0}; tt_binning_next_slab(&job->binning, &box);) {
            TT_TRY(
                tt_tally_read_diagnosis(job->tally, &box, group, column, slab->diagnoses, error));
            tt_pick_figure(slab, tt_box_voxels(&box), figure);
            TT_TRY(write_for_voxels(file, &voxel, slab->values, tt_box_voxels(&box), error));
        }
    }
    return TT_OK;
}

static void write_indices(const tt_vtk_file *file, int axis)
{
    tt_vtk_start_data(file, file->cells * sizeof(int32_t));
    for (int64_t voxel = 0; voxel < file->binning->voxels; voxel++) {
        int64_t index[4];
        tt_binning_index(file->binning, voxel, index);
        write_for_facets(file, voxel, &(int32_t){(int32_t)index[axis]}, sizeof(int32_t));
    }
}

static tt_status write_cell_arrays(const tt_write_job *job, const tt_vtk_file *file, double *slab,
                                   tt_diagnosed_slab *diagnosed, tt_error *error)
{
    for (int32_t column = 0; column < job->binning.columns; column++) {
        for (int32_t group = file->first_group; group < file->end_group; group++) {
            for (int errors = 0; errors <= job->has_errors; errors++) {
                TT_TRY(write_cell_array(job, file, group, column, errors, slab, error));
            }
            if (job->has_diagnosis) {
                TT_TRY(write_figures(job, file, group, column, diagnosed, error));
            }
        }
    }
    for (int a = 0; a < 3 && file->faceted; a++) {
        write_indices(file, a);
    }
    return TT_OK;
}

tt_status tt_write_vtk(const tt_write_job *job, tt_output *output, tt_error *error)
{
    return tt_write_vtk_of_time(job, -1, output, error);
}

tt_status tt_write_vtk_of_time(const tt_write_job *job, int32_t time_bin, tt_output *output,
                               tt_error *error)
{
    const tt_binning *binning = &job->binning;
    tt_vtk_file file = {
        .binning = binning, .output = output, .faceted = tt_has_extension(output->path, ".vtu")};
    file.cells = file.faceted ? tt_facets_of_mesh(binning) : binning->voxels;
    const int64_t groups =
        binning->size[TT_GROUP] / (time_bin < 0 ? 1 : binning->extent[TT_TIME_BIN]);
    file.time_bin = time_bin;
    file.first_group = (int32_t)(tt_max(time_bin, 0) * groups);
    file.end_group = file.first_group + (int32_t)groups;
    write_xml(job, &file);
    if (binning->options->groups > 0) {
        tt_vtk_write_edges(&file, binning->options->energy_edges, binning->options->groups);
    }
    if (binning->has[TT_TIME_BIN]) {
        tt_vtk_write_edges(&file, binning->details->time_edges + tt_max(time_bin, 0),
                           count_time_bins(&file));
    }
    tt_vtk_write_geometry(&file);
    double *slab = malloc(sizeof *slab * 2 * TT_SLAB_VOXELS);
    tt_diagnosed_slab *diagnosed = malloc(sizeof *diagnosed);
    const tt_status status = slab && diagnosed
                                 ? write_cell_arrays(job, &file, slab, diagnosed, error)
                                 : TT_OUT_OF_MEMORY(error);
    free(slab);
    free(diagnosed);
    tt_output_print(output, "\n</AppendedData>\n</VTKFile>\n");
    return status;
}
