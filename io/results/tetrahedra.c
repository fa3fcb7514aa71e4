#include "io/results/tetrahedra.h"

#include "io/meshes/hdf5_tables.h"

enum { VOLUMES_AT_ONCE = 4096 };

const char *const tt_corner_names[TT_CORNER_VALUES] = {"x0", "y0", "z0", "x1", "y1", "z1",
                                                       "x2", "y2", "z2", "x3", "y3", "z3"};

void tt_cell_corners(const tt_tetrahedra *mesh, int64_t cell, double corners[TT_CORNER_VALUES])
{
    for (int n = 0; n < TT_TET_CORNERS; n++) {
        const int64_t vertex = mesh->cells[TT_TET_CORNERS * cell + n];
        memcpy(&corners[3 * n], &mesh->vertices[3 * vertex], sizeof(double[3]));
    }
}

void tt_cell_centre(const double corners[TT_CORNER_VALUES], double centre[3])
{
    for (int a = 0; a < 3; a++) {
        centre[a] = ((corners[a] + corners[3 + a]) + (corners[6 + a] + corners[9 + a])) / 4;
    }
}

static bool has_all_corners_of(const double *own, const double *other)
{
    bool has_all = true;
    for (const double *b = other; b < other + TT_CORNER_VALUES; b += 3) {
        bool has = false;
        for (const double *a = own; a < own + TT_CORNER_VALUES; a += 3) {
            has |= a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
        }
        has_all &= has;
    }
    return has_all;
}

bool tt_same_tetrahedra(const tt_tetrahedra *a, const tt_tetrahedra *b)
{
    bool same = a->cell_count == b->cell_count;
    for (int64_t cell = 0; same && a != b && cell < a->cell_count; cell++) {
        double corners[2][TT_CORNER_VALUES];
        tt_cell_corners(a, cell, corners[0]);
        tt_cell_corners(b, cell, corners[1]);
        same = has_all_corners_of(corners[0], corners[1]) &&
               has_all_corners_of(corners[1], corners[0]);
    }
    return same;
}

void tt_cell_right_handed(const tt_tetrahedra *mesh, int64_t cell, int64_t vertices[4])
{
    double corners[TT_CORNER_VALUES];
    tt_cell_corners(mesh, cell, corners);
    double edges[3][3];
    for (int n = 0; n < 9; n++) {
        edges[n / 3][n % 3] = corners[3 + n] - corners[n % 3];
    }
    double volume = 0;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        volume += edges[0][a] * (edges[1][b] * edges[2][c] - edges[1][c] * edges[2][b]);
    }
    for (int n = 0; n < TT_TET_CORNERS; n++) {
        vertices[n] = mesh->cells[TT_TET_CORNERS * cell + (volume < 0 && n >= 2 ? 5 - n : n)];
    }
}

static hid_t write_table(tt_hdf5 *file, hid_t group, const char *name, hid_t stored_type,
                         hid_t type, const tt_hdf5_shape *shape, const void *values)
{
    const hid_t dataset = tt_hdf5_dataset(file, group, name, stored_type, shape);
    tt_hdf5_write_box(file, dataset, type, (hsize_t[]){0, 0}, shape->size, values);
    return dataset;
}

void tt_write_tetrahedra(const tt_mesh *mesh, tt_hdf5 *file, hid_t group)
{
    const tt_tetrahedra *given = tt_mesh_tetrahedra(mesh);
    const int64_t cells = given->cell_count;
    const hid_t vertices =
        write_table(file, group, "vertices", H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE,
                    &(tt_hdf5_shape){.rank = 2, .size = {given->vertex_count, 3}}, given->vertices);
    tt_hdf5_put_text(file, vertices, "units", "cm");
    write_table(file, group, "connectivity", H5T_NATIVE_INT32, H5T_NATIVE_INT64,
                &(tt_hdf5_shape){.rank = 2, .size = {cells, TT_TET_CORNERS}}, given->cells);
    const hid_t volumes = tt_hdf5_dataset(file, group, "volumes", H5T_NATIVE_DOUBLE,
                                          &(tt_hdf5_shape){.rank = 1, .size = {cells}});
    tt_hdf5_put_text(file, volumes, "units", "cm^3");
    for (int64_t first = 0; first < cells; first += VOLUMES_AT_ONCE) {
        const int64_t count = tt_min(VOLUMES_AT_ONCE, cells - first);
        double values[VOLUMES_AT_ONCE];
        for (int64_t n = 0; n < count; n++) {
            values[n] = tt_mesh_volume(mesh, first + n, 0, 0);
        }
        tt_hdf5_write_box(file, volumes, H5T_NATIVE_DOUBLE, (hsize_t[]){first}, (hsize_t[]){count},
                          values);
    }
}

static bool has_arrays_of(const tt_mesh_draft *draft, const tt_tetrahedra *mesh)
{
    return mesh != NULL && draft->vertex_count == mesh->vertex_count &&
           draft->cell_count == mesh->cell_count &&
           memcmp(draft->vertices, mesh->vertices, mesh->vertex_count * sizeof(double[3])) == 0 &&
           memcmp(draft->corners, mesh->cells, mesh->cell_count * sizeof(int64_t[4])) == 0;
}

tt_status tt_read_tetrahedra(hid_t group, const char *path, const tt_mesh *likely, tt_mesh **mesh,
                             tt_error *error)
{
    tt_mesh_draft draft = {.path = path};
    tt_status status = tt_draft_read_group(&draft, group, error);
    if (status == TT_OK) {
        status = has_arrays_of(&draft, tt_mesh_tetrahedra(likely))
                     ? tt_mesh_copy(likely, mesh, error)
                     : tt_draft_finish(&draft, mesh, error);
    }
    tt_draft_free(&draft);
    return status;
}
