#include "io/tracks/polylines.h"

#include "io/results/vtk_grid.h"
#include "io/tracks/track_datasets.h"

#include <inttypes.h>

static bool is_shown(int field, unsigned fields)
{
    return (tt_column_flag(field) & fields) != 0;
}

static void declare(tt_vtk_file *file, const tt_fields *arrays, unsigned fields)
{
    tt_output *output = file->output;
    const int64_t count = file->cells;
    tt_vtk_open_file(output, "PolyData");
    tt_output_print(output,
                    "<PolyData>\n<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfLines=\"%" PRId64
                    "\">\n<Points>\n<DataArray NumberOfComponents=\"3\"",
                    2 * count, count);
    tt_vtk_end_array(file, "Float64", count * (int64_t)sizeof(double[2][3]));
    tt_output_print(output, "</Points>\n<Lines>\n<DataArray Name=\"connectivity\"");
    tt_vtk_end_array(file, "Int64", count * (int64_t)sizeof(int64_t[2]));
    tt_output_print(output, "<DataArray Name=\"offsets\"");
    tt_vtk_end_array(file, "Int64", count * (int64_t)sizeof(int64_t));
    tt_output_print(output, "</Lines>\n<CellData Scalars=\"history\">\n");
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if (is_shown(field, fields)) {
            tt_output_print(output, "<DataArray Name=\"%s\"", tt_field_name(field));
            tt_vtk_end_array(file,
                             tt_is_int32_field(field)     ? "Int32"
                             : field == TT_HISTORY_COLUMN ? "Int64"
                                                          : "Float64",
                             count * (int64_t)arrays->field[field].size);
        }
    }
    tt_output_print(output,
                    "</CellData>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
}

static void write_geometry(const tt_vtk_file *file, const tt_arrays *rows)
{
    tt_vtk_start_data(file, rows->count * sizeof(double[2][3]));
    for (int64_t row = 0; row < rows->count; row++) {
        const tt_segment segment = tt_segment_in(rows, row);
        double ends[2][3];
        for (int a = 0; a < 3; a++) {
            ends[0][a] = segment.position[a];
            ends[1][a] = segment.position[a] + segment.length * segment.direction[a];
        }
        tt_output_write(file->output, ends, sizeof ends);
    }
    tt_vtk_start_data(file, rows->count * sizeof(int64_t[2]));
    for (int64_t point = 0; point < 2 * rows->count; point++) {
        tt_output_write(file->output, &point, sizeof point);
    }
    tt_vtk_start_data(file, rows->count * sizeof(int64_t));
    for (int64_t end = 2; end <= 2 * rows->count; end += 2) {
        tt_output_write(file->output, &end, sizeof end);
    }
}

tt_status tt_write_polylines(const tt_arrays *rows, unsigned fields, const char *path,
                             tt_error *error)
{
    tt_output output;
    tt_status status = tt_output_open(&output, path, error);
    if (status == TT_OK) {
        tt_vtk_file file = {.output = &output, .cells = rows->count};
        const tt_fields arrays = tt_array_fields(rows);
        declare(&file, &arrays, fields);
        write_geometry(&file, rows);
        for (int field = 0; field < TT_STORED_FIELDS; field++) {
            if (is_shown(field, fields)) {
                const size_t bytes = rows->count * arrays.field[field].size;
                tt_vtk_start_data(&file, bytes);
                tt_output_write(&output, arrays.field[field].data, bytes);
            }
        }
        tt_output_print(&output, "\n</AppendedData>\n</VTKFile>\n");
        status = tt_output_commit(&output, error);
    }
    tt_output_close(&output);
    return status;
}
