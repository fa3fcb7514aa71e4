/* Maps, lines and spectra of a result, held against the rows of its CSV file. */
#include "tests/support/command.h"
#include "tracktally.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SIDE = 3, VOXELS = SIDE * SIDE * SIDE, GROUPS = 4, BINS = VOXELS * GROUPS };
static const char *const files[] = {"a.csv", "a.h5"};

typedef struct table {
    double centre[3][BINS], flux[BINS], deviation[BINS];
} table;

static void write_walk(const char *mesh, table *rows)
{
    expect_status(0,
                  "tracktally run --problem \"$TT_ROOT/examples/shield.json\" --histories 300 "
                  "--kernel sequential %s --energy 1e-5,0.625,1e3,5e5,2e7 -o a.csv -o a.h5",
                  mesh);
    const char *const names[] = {"x", "y", "z"};
    for (int a = 0; a < 3; a++) {
        assert_int_equal(read_csv_column("a.csv", names[a], rows->centre[a], BINS), BINS);
    }
    read_csv_column("a.csv", "flux", rows->flux, BINS);
    read_csv_column("a.csv", "flux_sd", rows->deviation, BINS);
}

static tt_view read_view(const char *path, tt_view_kind kind, const char *axis, int64_t group,
                         const double *at)
{
    const tt_view_options options = {sizeof options, kind, axis, -1, group, at, NULL, -1, -1};
    tt_view view;
    tt_error error;
    if (tt_view_read(path, &options, &view, &error) != TT_OK) {
        fail_msg("%s", error.message);
    }
    return view;
}

/* Views through the centre of a voxel that scored. */
static void check_voxel(const table *rows, const char *path, const char *first_axis, int voxel)
{
    const double at[3] = {rows->centre[0][voxel], rows->centre[1][voxel], rows->centre[2][voxel]};
    tt_view view = read_view(path, TT_VIEW_SPECTRUM, NULL, -1, at);
    const tt_view_bin *bin = view.bins;
    for (int row = voxel; row < BINS; row += VOXELS) {
        if (rows->flux[row] != 0) {
            assert_int_equal(bin->index[0], row / VOXELS);
            assert_true(bin->value == rows->flux[row] && bin->deviation == rows->deviation[row]);
            bin++;
        }
    }
    assert_int_equal(view.count, bin - view.bins);
    tt_view_free(&view);

    for (tt_view_kind kind = TT_VIEW_MAP; kind <= TT_VIEW_LINE; kind++) {
        view = read_view(path, kind, first_axis, TT_ALL_GROUPS, at);
        for (bin = view.bins; bin < view.bins + view.count; bin++) {
            const int64_t first =
                kind == TT_VIEW_LINE ? voxel - voxel % SIDE + bin->index[0]
                                     : voxel % SIDE + SIDE * (bin->index[0] + SIDE * bin->index[1]);
            double sum = 0;
            int terms = 0;
            for (int64_t row = first; row < BINS; row += VOXELS) {
                sum += rows->flux[row];
                terms += rows->flux[row] != 0;
            }
            assert_true(fabs(bin->value - sum) <= 1e-15 * sum);
            assert_int_equal(isnan(bin->deviation) != 0, terms > 1);
            assert_true(terms == 1 || (view.sums_groups && !view.has_errors));
        }
        tt_view_free(&view);
    }
}

static void a_point_finds_its_voxel_on_every_mesh(void **state)
{
    (void)state;
    const char *const meshes[][2] = {
        {"--x -9:8:3 --y -7,-1,2,9 --z -4:20:3", "x"},
        {"--r 0:9:3 --phi 0:2pi:3 --z -4:12:3 --origin 1,-2,3", "r"},
        {"--r 1,3,6,12 --theta 0:pi:3 --phi 1:6:3 --origin -1,2,7", "r"}};
    for (size_t n = 0; n < sizeof meshes / sizeof *meshes; n++) {
        table rows;
        write_walk(meshes[n][0], &rows);
        int checked = 0;
        for (int voxel = 0; voxel < VOXELS; voxel++) {
            if (rows.flux[BINS - VOXELS + voxel] != 0) {
                check_voxel(&rows, files[checked++ % 2], meshes[n][1], voxel);
            }
        }
        assert_true(checked > VOXELS / 2);
    }
}

/* Tenths are not doubles, so a middle less half a width need not be the edge. */
static void a_point_on_a_face_is_in_the_upper_voxel(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length\n-1,0.5,0.5,1,0,0,2\n");
    expect_status(0, "tracktally tally t.csv --x -1:1:20 --y 0:1:1 --z 0:1:1 -o a.csv -o a.h5");
    for (int face = 0; face <= 20; face++) {
        const double at[3] = {(face - 10) / 10.0, 0.5, 0.5};
        tt_view view = read_view(files[face % 2], TT_VIEW_MAP, "x", -1, at);
        assert_int_equal(view.axes[2].index, face < 20 ? face : 19);
        assert_false(view.has_errors);
        tt_view_free(&view);
    }
}

static void a_result_that_cannot_give_the_view_says_why(void **state)
{
    (void)state;
    expect_status(0, "tracktally run --histories 10 --cube 1,2 -o a.csv && tail -1 a.csv > row && "
                     "cat a.csv row > twice.csv");
    expect_text(expect_status(2, "tracktally plot a.csv --spectrum -o p.svg")->err, "--energy");
    expect_text(expect_status(2, "tracktally plot twice.csv -o p.svg")->err, "a bin twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_point_finds_its_voxel_on_every_mesh),
        scratch_test(a_point_on_a_face_is_in_the_upper_voxel),
        scratch_test(a_result_that_cannot_give_the_view_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
