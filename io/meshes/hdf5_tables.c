#include "io/meshes/hdf5_tables.h"

static tt_status fail_table(const tt_mesh_draft *draft, const char *things, tt_error *error)
{
    return TT_FAIL(error, TT_BAD_INPUT, "%s is damaged: cannot read its %s", draft->path, things);
}

/* -1 unless the dataset is a table of at least `columns`, whose rows the file could hold. */
static int64_t count_rows(hid_t dataset, int columns)
{
    hsize_t size[H5S_MAX_RANK] = {0};
    hsize_t bytes = 0;
    const hid_t space = H5Dget_space(dataset);
    const hid_t file = H5Iget_file_id(dataset);
    const bool is_table =
        H5Sget_simple_extent_dims(space, size, NULL) == 2 && H5Fget_filesize(file, &bytes) >= 0;
    H5Fclose(file);
    H5Sclose(space);
    const bool fits = size[0] <= TT_MOST_NUMBERS_IN_A_BYTE * bytes / columns;
    return is_table && fits && size[1] >= (hsize_t)columns ? (int64_t)size[0] : -1;
}

static bool read_columns(hid_t dataset, hid_t type, int64_t rows, int columns, void *values)
{
    const hsize_t first[2] = {0, 0};
    const hsize_t count[2] = {rows, columns};
    const hid_t space = H5Dget_space(dataset);
    const hid_t memory = H5Screate_simple(2, count, NULL);
    const bool done = H5Sselect_hyperslab(space, H5S_SELECT_SET, first, NULL, count, NULL) >= 0 &&
                      H5Dread(dataset, type, memory, space, H5P_DEFAULT, values) >= 0;
    H5Sclose(memory);
    H5Sclose(space);
    return done;
}

tt_status tt_draft_read_vertices(tt_mesh_draft *draft, hid_t dataset, tt_error *error)
{
    const int64_t first = draft->vertex_count;
    const int64_t rows = count_rows(dataset, 3);
    if (rows < 1 || tt_hdf5_rows(dataset, 3) != rows) {
        return fail_table(draft, "nodes", error);
    }
    TT_TRY(tt_draft_add_vertices(draft, rows, error));
    return read_columns(dataset, H5T_NATIVE_DOUBLE, rows, 3, &draft->vertices[3 * first])
               ? TT_OK
               : fail_table(draft, "nodes", error);
}

tt_status tt_draft_read_cells(tt_mesh_draft *draft, hid_t dataset, tt_error *error)
{
    const int64_t first = draft->cell_count;
    const int64_t rows = count_rows(dataset, TT_TET_CORNERS);
    if (rows < 1) {
        return rows == 0 ? TT_OK : fail_table(draft, "tetrahedra", error);
    }
    TT_TRY(tt_draft_add_cells(draft, rows, error));
    return read_columns(dataset, H5T_NATIVE_INT64, rows, TT_TET_CORNERS,
                        &draft->corners[TT_TET_CORNERS * first])
               ? TT_OK
               : fail_table(draft, "tetrahedra", error);
}

tt_status tt_draft_read_group(tt_mesh_draft *draft, hid_t group, tt_error *error)
{
    const hid_t vertices = H5Dopen2(group, "vertices", H5P_DEFAULT);
    const hid_t cells = H5Dopen2(group, "connectivity", H5P_DEFAULT);
    tt_status status = tt_draft_read_vertices(draft, vertices, error);
    if (status == TT_OK) {
        status = tt_draft_read_cells(draft, cells, error);
    }
    H5Dclose(cells);
    H5Dclose(vertices);
    return status;
}
