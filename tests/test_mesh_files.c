/* Mesh files as meshers write them, cut short, and spoilt. */
#include "io/hdf5.h"
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define SAMPLES "\"$TT_ROOT/tests/meshes\"/"

/* Corner n of the box is at x = n / 4, y = 2 * (n / 2 % 2), z = 3 * (1 - n % 2). */
static const int box_cells[] = {0, 1, 3, 5, 3, 0, 5, 4, 4, 5, 3, 7,
                                3, 0, 4, 2, 7, 3, 4, 2, 7, 4, 6, 2};
enum { BOX_CELLS = 6, MOST_BYTES = 1 << 16 };

static const char *const own_formats[] = {
    "text_41.msh", "binary_41_order2.msh", "text_22_groups.msh", "binary_22.msh",
    "text_20.vtk", "text_51.vtk",          "binary_42.vtk",      "binary_51.vtk"};

static char *load_sample(const char *name, size_t *size)
{
    static char bytes[MOST_BYTES];
    snprintf(bytes, sizeof bytes, "%s/tests/meshes/%s", getenv("TT_ROOT"), name);
    FILE *file = fopen(bytes, "rb");
    assert_non_null(file);
    *size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return bytes;
}

static void save_mesh(const char *bytes, size_t size)
{
    FILE *file = fopen("mesh", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void copy_sample(const char *name)
{
    size_t size;
    const char *bytes = load_sample(name, &size);
    save_mesh(bytes, size);
}

static void check_box(const tt_mesh *mesh, double units_in_cm)
{
    const tt_tetrahedra *found = tt_mesh_tetrahedra(mesh);
    assert_int_equal(found->cell_count, BOX_CELLS);
    for (int n = 0; n < 4 * BOX_CELLS; n++) {
        const int corner = box_cells[n];
        const int place[3] = {corner / 4, 2 * (corner / 2 % 2), 3 * (1 - corner % 2)};
        for (int a = 0; a < 3; a++) {
            assert_true(found->vertices[3 * found->cells[n] + a] == place[a] / units_in_cm);
        }
    }
}

static void expect_box(const char *unit, double units_in_cm)
{
    tt_mesh *mesh;
    tt_error error;
    if (tt_mesh_read("mesh", unit, &mesh, &error) != TT_OK) {
        fail_msg("%s", error.message);
    }
    check_box(mesh, units_in_cm);
    tt_mesh_destroy(mesh);
}

static void expect_refusal(const char *path, const char *part)
{
    tt_mesh *mesh;
    tt_error error;
    assert_int_equal(tt_mesh_read(path, NULL, &mesh, &error), TT_BAD_INPUT);
    assert_null(mesh);
    expect_text(error.message, part);
}

/* Only what follows the mesh may be lost without a word. */
static void cut_everywhere(const char *name, size_t step)
{
    size_t size;
    const char *bytes = load_sample(name, &size);
    save_mesh(bytes, size);
    for (size_t kept = size; kept < size + 1; kept -= step) {
        assert_int_equal(truncate("mesh", (off_t)kept), 0);
        tt_mesh *mesh;
        tt_error error;
        if (tt_mesh_read("mesh", NULL, &mesh, &error) == TT_OK) {
            assert_true(kept + 2 >= size);
            check_box(mesh, 1);
            tt_mesh_destroy(mesh);
        } else {
            assert_true(kept < size);
            assert_int_equal(error.status, TT_BAD_INPUT);
        }
    }
}

static void every_format_gives_the_box_or_is_seen_to_be_cut(void **state)
{
    (void)state;
    for (size_t n = 0; n < sizeof own_formats / sizeof *own_formats; n++) {
        cut_everywhere(own_formats[n], 1);
    }
    cut_everywhere("moab.h5m", 997);
    copy_sample("moab.h5m");
    expect_box("mm", 10); /* 3 mm is 0.3 cm, which 3 * 0.1 is not */
}

static void exodus_is_read_where_there_is_netcdf(void **state)
{
    (void)state;
#ifdef TT_NETCDF_LIBRARY
    cut_everywhere("classic.e", 1);
    cut_everywhere("netcdf4.e", 997);
    copy_sample("hexahedra.e");
    expect_refusal("mesh", "block 4 has hexahedra (HEX8)");
    size_t size;
    char *bytes = load_sample("classic.e", &size);
    char *nodes = memmem(bytes, size, "num_nodes", strlen("num_nodes"));
    nodes[12] = 0x7; /* the top byte of its length */
    save_mesh(bytes, size);
    expect_refusal("mesh", "damaged");
#else
    copy_sample("classic.e");
    expect_refusal("mesh", "libnetcdf-dev");
    copy_sample("netcdf4.e");
    expect_refusal("mesh", "meshio convert mesh mesh.vtk");
#endif
}

static void a_damaged_count_never_reaches_netcdf(void **state)
{
    (void)state;
    size_t size;
    char *bytes = load_sample("classic.e", &size);
    bytes[12] = 0x47; /* the top byte of the count of dimensions */
    save_mesh(bytes, size);
    expect_refusal("mesh", "byte 12: a count is too high");
}

static void text_may_be_saved_in_other_ways(void **state)
{
    (void)state;
    static const char *const filters[] = {
        "sed 's/$/\\r/'", "tr '\\n' '\\r'", "sed '1s/^/\\xef\\xbb\\xbf/'",
        "tr A-Z a-z",     "sed '3,$G'",     "sed '2,$s/ /\\t /g; 2,$s/^/ /'"};
    static const char *const files[] = {"text_41.msh", "text_22_groups.msh", "text_51.vtk"};
    for (size_t n = 0; n < sizeof filters / sizeof *filters; n++) {
        for (size_t file = 0; file < sizeof files / sizeof *files; file++) {
            expect_status(0, "%s <" SAMPLES "%s >mesh", filters[n], files[file]);
            expect_box("cm", 1);
        }
    }
}

static void gmsh_tags_may_be_sparse_and_in_any_order(void **state)
{
    (void)state;
    enum { NODES = 500 };
    FILE *file = fopen("mesh", "w");
    fprintf(file, "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n", NODES);
    long long tags[NODES];
    for (int n = 0; n < NODES; n++) {
        tags[n] = n < 20 ? n + 1 : (n * 211LL % NODES + 1) << 32;
        fprintf(file, "%lld %d %d %d\n", tags[n], n / 4 * 2 + (n % 4 == 1), n % 4 == 2, n % 4 == 3);
    }
    fprintf(file, "$EndNodes\n$Elements\n%d\n", NODES / 4);
    for (const long long *at = tags; at < tags + NODES; at += 4) {
        fprintf(file, "1 4 0 %lld %lld %lld %lld\n", at[0], at[1], at[2], at[3]);
    }
    fputs("$EndElements\n", file);
    fclose(file);
    tt_mesh *mesh;
    assert_int_equal(tt_mesh_read("mesh", NULL, &mesh, NULL), TT_OK);
    for (int n = 0; n < NODES; n++) {
        assert_int_equal(tt_mesh_tetrahedra(mesh)->cells[n], n);
    }
    tt_mesh_destroy(mesh);
}

static void faults_are_named_with_their_place(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"text_22_groups.msh", "s/^5 4 2 1 1 5/5 4 2 1 1 99/", "line 26: element 5 names node 99"},
        {"text_22_groups.msh", "s/^5 4 2/5 5 2/", "line 26: element 5 is a hexahedron"},
        {"text_22_groups.msh", "s/^5 4 2/5 6 2/", "a prism"},
        {"text_22_groups.msh", "s/^5 4 2/5 999 2/", "unknown shape (type 999)"},
        {"text_22_groups.msh", "26s/$/ 7/", "line 26: expected the end of the line, and found '7'"},
        {"text_22_groups.msh", "s/^3 0 2 3/2 0 2 3/", "line 13: the node tag 2 is given twice"},
        {"text_22_groups.msh", "s/^3 0 2 3/3 0 2,5 3/",
         "line 13: expected a coordinate, and found '2,5'"},
        {"text_22_groups.msh", "s/^3 0 2 3/3 0 nan 3/", "line 13: a coordinate is nan"},
        {"text_22_groups.msh", "s/^8$/999999999999/", "line 10: the rest of the file cannot hold"},
        {"text_22_groups.msh", "s/^12$/11/", "line 33: expected $EndElements"},
        {"text_22_groups.msh", "26q", "cut short"},
        {"text_22_groups.msh", "22,33s/ 4 2/ 3 2/", "has no tetrahedra"},
        {"text_41.msh", "s/^4.1/4/", "meshio convert"},
        {"text_20.vtk", "s/^4 7 4 6 2/4 7 4 6 8/",
         "line 53: cell 37 names node 8, but the nodes are 0 to 7"},
        {"text_20.vtk", "s/^10$/14/", "line 88: cell 32 is a pyramid"},
        {"text_20.vtk", "s/^10$/5/", "cell 32 has 4 nodes"},
        {"text_20.vtk", "s/POINTS 8/POINTS 200000000/", "line 5: the rest of the file cannot hold"},
        {"text_20.vtk", "s/POINTS 8/POINTS 7/", "line 13: expected CELLS"},
        {"text_20.vtk", "s/CELL_TYPES 38/CELL_TYPES 37/", "37 types for 38 cells"},
        {"text_20.vtk", "s/UNSTRUCTURED_GRID/POLYDATA/", "found 'POLYDATA'"},
        {"text_51.vtk", "s/^84 88/84 80/", "cell 36 has a negative count"}};
    for (size_t n = 0; n < sizeof faults / sizeof *faults; n++) {
        expect_status(0, "sed '%s' " SAMPLES "%s >mesh", faults[n][1], faults[n][0]);
        expect_refusal("mesh", faults[n][2]);
    }
    copy_sample("hexahedra.h5m");
    expect_refusal("mesh", "has hexahedra");
    expect_status(0, "gzip <" SAMPLES "text_41.msh >mesh && mkfifo pipe");
    expect_refusal("mesh", "unpack it");
    expect_refusal("pipe", "must be a file");
    write_text_file("-it's $x.inp", "*NODE\n");
    expect_refusal("-it's $x.inp", "meshio convert './-it'\\''s $x.inp' './-it'\\''s $x.vtk'");
    expect_status(0, "echo '*NODE' | tee a.inp a.vtk b.unv c.STEP");
    expect_refusal("a.inp", "meshio convert a.inp a_converted.vtk");
    expect_refusal("b.unv", "gmsh b.unv -save -o b.vtk");
    expect_refusal("c.STEP", "CAD geometry, not a mesh; mesh it with: gmsh c.STEP -3 -o c.vtk");
}

static void moab_tables_are_checked(void **state)
{
    (void)state;
    const char *const name = "tstt/elements/Tet4/connectivity";
    copy_sample("moab.h5m");
    hid_t file = H5Fopen("mesh", H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t table = H5Dopen2(file, name, H5P_DEFAULT);
    int nodes[4 * BOX_CELLS];
    assert_true(H5Dread(table, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, nodes) >= 0);
    nodes[9] = 77;
    assert_true(H5Dwrite(table, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, nodes) >= 0);
    assert_true(tt_hdf5_close(file));
    expect_refusal("mesh",
                   "tetrahedron 2, counted from 0, names node 77, but the nodes are 1 to 8");

    tt_hdf5 writer = {.root = H5Fopen("mesh", H5F_ACC_RDWR, H5P_DEFAULT)};
    H5Ldelete(writer.root, name, H5P_DEFAULT);
    const tt_hdf5_shape huge = {.rank = 2, .size = {200000000, 4}, .chunk = {1024, 4}};
    table = tt_hdf5_dataset(&writer, writer.root, name, H5T_NATIVE_INT, &huge);
    tt_hdf5_put_numbers(&writer, table, "start_id", H5T_NATIVE_INT, 1, &(int){9});
    assert_true(tt_hdf5_close(writer.root) && !writer.failed);
    expect_refusal("mesh", "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_gives_the_box_or_is_seen_to_be_cut),
        scratch_test(exodus_is_read_where_there_is_netcdf),
        scratch_test(a_damaged_count_never_reaches_netcdf),
        scratch_test(text_may_be_saved_in_other_ways),
        scratch_test(gmsh_tags_may_be_sparse_and_in_any_order),
        scratch_test(faults_are_named_with_their_place),
        scratch_test(moab_tables_are_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
