/* The command on tetrahedra: what its results hold, and what can be done with them. */
#include "tests/support/command.h"
#include "tracktally.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* box.msh is 1 x 2 x 3 cm, in six cells of 1 cm^3. moved.msh differs in one vertex. */
enum { CELLS = 6 };
static const double box[3] = {1, 2, 3};
static const char *const files[] = {"a.csv", "a.h5"};

#define WALK "tracktally run --mfp 1 --source point:0.4,0.9,1.3 --exact "

static int enter_with_meshes(void **state)
{
    return enter_scratch_folder(state) ||
           run_shell("cp \"$TT_ROOT\"/tests/meshes/* . && cp text_22_groups.msh box.msh && "
                     "sed 's/^3 0 2 3/3 0 2 3.001/' box.msh >moved.msh")
               ->status;
}
#define mesh_test(test)                                                                            \
    cmocka_unit_test_setup_teardown(test, enter_with_meshes, leave_scratch_folder)

static void expect_column(const char *name, const double expected[CELLS])
{
    double values[CELLS];
    assert_int_equal(read_csv_column("a.csv", name, values, CELLS), CELLS);
    for (int n = 0; n < CELLS; n++) {
        if (!(fabs(values[n] - expected[n]) < 1e-14)) {
            fail_msg("%s of cell %d is %.17g", name, n, values[n]);
        }
    }
}

static void rows_follow_the_cells_of_the_file(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length\n-1,0.5,0.75,1,0,0,5\n");
    expect_status(0, "tracktally tally t.csv --mesh box.msh -o a.csv -o a.h5");
    expect_column("i", (double[CELLS]){0, 1, 2, 3, 4, 5});
    expect_column("j", (double[CELLS]){0});
    expect_column("flux", (double[CELLS]){0.5, 0.25, 0.25});
    expect_column("x", (double[CELLS]){0.25, 0.5, 0.75, 0.25, 0.5, 0.75});
    expect_column("z3", (double[CELLS]){0, 3, 0, 3, 3, 3});
    expect_status(0, "tracktally tally t.csv --mesh a.h5 -o b.csv && cmp a.csv b.csv");

    const char *in_metres =
        "tracktally tally t.csv --length-unit m --mesh box.msh --mesh-unit m -o a.csv";
    expect_text(expect_status(0, "%s", in_metres)->err,
                "6 tetrahedra in 100 x 200 x 300 cm, from 0, 0, 0");
    expect_column("track_length", (double[CELLS]){50, 25, 25});
    expect_column("flux", (double[CELLS]){50e-6, 25e-6, 25e-6});
}

static void time_bins_and_the_diagnosis_follow_them_too(void **state)
{
    (void)state;
    write_text_file("t.csv", "history,x,y,z,u,v,w,length,time,time_end\n"
                             "7,0,0.5,0.75,1,0,0,1,0,1\n8,0,1.5,2.25,1,0,0,1,0,1\n");
    expect_status(0, "tracktally tally t.csv --mesh box.msh --time 0.375,1 --diagnose -o a.csv");
    expect_column("flux", (double[CELLS]){0.0625, 0.125, 0.125, 0, 0.0625, 0.25});
    expect_column("top_history", (double[CELLS]){7, 7, 7, -1, 8, 8});
}

static void options_that_do_not_fit_are_refused(void **state)
{
    (void)state;
    expect_status(0, WALK "--histories 9 --mesh box.msh -o a.h5 --and --cube 1,1 -o cube.h5");
    static const char *const cases[][2] = {
        {"--mesh box.msh --cube 1,1 -o b.csv", "--cube does not go with --mesh"},
        {"--cube 1,1 --mesh-unit mm -o b.csv", "--mesh-unit does not go with"},
        {"--mesh box.msh --mesh-unit ft -o b.csv", "um, mm, cm or m"},
        {"--mesh box.msh -o b.vtr", "ends in .vtu"},
        {"--mesh a.h5 -o a.h5", "input"},
        {"--mesh a.h5 --mesh-unit mm -o b.csv", "in cm"},
        {"--mesh cube.h5 -o b.csv", "not tetrahedral"}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        expect_text(expect_status(2, WALK "--histories 9 %s", cases[n][0])->err, cases[n][1]);
    }
}

static void a_flat_cell_is_warned_of_and_has_no_flux(void **state)
{
    (void)state;
    expect_status(0, "sed 's/^4 7 4 6 2/4 7 4 6 5/' text_20.vtk >flat.vtk");
    expect_text(expect_status(0, WALK "--histories 99 --mesh flat.vtk -o a.csv -o a.h5")->err,
                "warning: flat.vtk: cell 5 has no volume");
    expect_column("volume", (double[CELLS]){1, 1, 1, 1, 1, 0});
    expect_status(0, "! grep -i 'nan\\|inf' a.csv && tracktally compare a.csv a.h5 --deviations");
}

static void overlapping_cells_are_warned_of(void **state)
{
    (void)state;
    expect_status(0, "sed 's/^4 7 4 6 2/4 0 1 3 5/' text_20.vtk >twice.vtk");
    expect_text(expect_status(0, WALK "--histories 9 --mesh twice.vtk -o a.csv")->err,
                "overlaps another");
}

static void parts_merge_whatever_format_their_mesh_had(void **state)
{
    (void)state;
    expect_status(0, WALK "--histories 200 --batches 4 --mesh box.msh -o whole.csv -o whole.vtu");
    expect_status(0, WALK "--histories 100 --batches 2 --mesh box.msh -o a.h5");
    expect_status(0, WALK "--histories 100 --batches 2 --first-history 100 --mesh box.msh -o b.h5 "
                          "--and --mesh moab.h5m -o c.h5 --and --mesh moved.msh -o moved.h5");
    for (const char *part = "bc"; *part != '\0'; part++) {
        expect_status(0, "tracktally merge a.h5 %c.h5 -o sum.csv -o sum.vtu", *part);
        expect_status(0, "cmp whole.csv sum.csv && cmp whole.vtu sum.vtu");
    }
    expect_text(expect_status(2, "tracktally merge a.h5 moved.h5 -o sum.h5")->err,
                "different meshes");
}

static void compare_tells_other_scores_from_other_meshes(void **state)
{
    (void)state;
    expect_status(0, WALK "--histories 99 --mesh box.msh -o a.csv -o a.h5 --and --mesh moved.msh "
                          "-o moved.csv -o moved.h5 --and --x 0:1:6 --y 0,2 --z 0,3 -o slabs.h5");
    expect_status(0, WALK "--histories 98 --mesh box.msh -o b.h5");
    expect_status(0, "(head -1 a.csv && tail -n +2 a.csv | sort -r) >turned.csv");
    static const struct {
        const char *path;
        int status;
    } others[] = {{"a.h5", 0},      {"turned.csv", 0}, {"b.h5", 1},
                  {"moved.csv", 2}, {"moved.h5", 2},   {"slabs.h5", 2}};
    for (size_t n = 0; n < 2 * sizeof others / sizeof *others; n++) {
        expect_status(others[n / 2].status, "tracktally compare %s %s", files[n % 2],
                      others[n / 2].path);
    }
}

static void a_checkpoint_goes_on_with_its_own_mesh_only(void **state)
{
    (void)state;
    const char *run = WALK "--histories 99 --mesh box.msh";
    expect_status(0, "%s -o whole.h5", run);
    /* A folder in the place of the series' third file stops the run after two batches. */
    expect_status(0, "mkdir s_3.vtu && ! %s --checkpoint saved -o s.pvd && cp saved early", run);
    expect_text(expect_status(0, "%s --checkpoint saved -o parts.h5", run)->err, "batch 2 of 10");
    expect_status(0, "cmp whole.h5 parts.h5 && cp moved.msh box.msh");
    expect_text(expect_status(2, "%s --checkpoint early -o parts.h5", run)->err, "meshes");
}

static tt_view read_view(const char *path, tt_view_kind kind, int axis, const double *at)
{
    const char *name = kind == TT_VIEW_SPECTRUM ? NULL : (const char *[]){"x", "y", "z"}[axis];
    const tt_view_options options = {
        .size = sizeof options, .kind = kind, .axis = name, .index = -1, .group = -1, .at = at};
    tt_view view;
    tt_error error;
    if (tt_view_read(path, &options, &view, &error) != TT_OK) {
        fail_msg("%s", error.message);
    }
    return view;
}

/* The area or length of all the bins, each of which must hold its cell's flux. */
static double measure_view(const char *path, tt_view_kind kind, int axis, const double *at)
{
    double flux[CELLS];
    read_csv_column("a.csv", "flux", flux, CELLS);
    tt_view view = read_view(path, kind, axis, at);
    double size = 0;
    for (const tt_view_bin *bin = view.bins; bin < view.bins + view.count; bin++) {
        const double(*corner)[2] = bin->outline;
        const double cross = (corner[2][0] - corner[0][0]) * (corner[3][1] - corner[1][1]) -
                             (corner[2][1] - corner[0][1]) * (corner[3][0] - corner[1][0]);
        assert_true(bin->value == flux[bin->index[0]]);
        assert_true(kind == TT_VIEW_MAP || fabs(bin->middle[0] - bin->width[0] / 2 - size) < 1e-12);
        size += kind == TT_VIEW_MAP ? fabs(cross) / 2 : bin->width[0];
    }
    tt_view_free(&view);
    return size;
}

/* Quarters of the box put many of the cuts in faces and edges, its own too. */
static void maps_and_lines_cover_the_box_once(void **state)
{
    (void)state;
    expect_status(0, WALK "--histories 999 --mesh box.msh -o a.csv -o a.h5");
    for (int n = 0; n < 5 * 5 * 5; n++) {
        const int quarters[3] = {n % 5, n / 5 % 5, n / 25};
        double at[3];
        for (int a = 0; a < 3; a++) {
            at[a] = box[a] * quarters[a] / 4;
        }
        const int axis = n % 3;
        const double area = box[0] * box[1] * box[2] / box[axis];
        assert_true(fabs(measure_view(files[n % 2], TT_VIEW_MAP, axis, at) - area) < 1e-12);
        assert_true(fabs(measure_view(files[n % 2], TT_VIEW_LINE, axis, at) - box[axis]) < 1e-12);
    }
}

static void a_spectrum_is_of_the_cell_at_the_point(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length,energy,weight\n-1,0.5,0.75,1,0,0,5,5,4\n"
                             "0.625,0.5,0.75,1,0,0,5,50,4\n");
    expect_status(0, "tracktally tally t.csv --mesh box.msh --energy 1,10,100 -o a.csv -o a.h5");
    for (int n = 0; n < 2; n++) {
        tt_view view = read_view(files[n], TT_VIEW_SPECTRUM, 0, (double[]){0.6, 0.5, 0.75});
        assert_int_equal(view.count, 2);
        assert_int_equal(view.axes[1].index, 1);
        assert_true(fabs(view.bins[0].value - 0.5) + fabs(view.bins[1].value - 0.25) < 1e-14);
        tt_view_free(&view);
    }
}

static void a_picture_says_where_it_cuts(void **state)
{
    (void)state;
    expect_status(0, WALK "--histories 99 --mesh box.msh -o a.h5");
    expect_text(expect_status(2, "tracktally plot a.h5 --index 0 -o p.svg")->err, "--at");
    expect_text(expect_status(2, "tracktally plot a.h5 --at 0,0,4 -o p.svg")->err, "z 0 to 3 cm");
    if (run_shell("command -v gnuplot")->status != 0) {
        skip();
    }
    expect_status(0, "tracktally plot a.h5 --at 0,0,1.25 -o p.svg && grep 'z = 1.25 cm' p.svg");
    expect_status(0, "tracktally plot a.h5 --line y --at 0.5,0,1 -o p.svg && "
                     "grep 'x = 0.5 cm, z = 1 cm' p.svg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {mesh_test(rows_follow_the_cells_of_the_file),
                                       mesh_test(time_bins_and_the_diagnosis_follow_them_too),
                                       mesh_test(overlapping_cells_are_warned_of),
                                       mesh_test(options_that_do_not_fit_are_refused),
                                       mesh_test(a_flat_cell_is_warned_of_and_has_no_flux),
                                       mesh_test(parts_merge_whatever_format_their_mesh_had),
                                       mesh_test(compare_tells_other_scores_from_other_meshes),
                                       mesh_test(a_checkpoint_goes_on_with_its_own_mesh_only),
                                       mesh_test(maps_and_lines_cover_the_box_once),
                                       mesh_test(a_spectrum_is_of_the_cell_at_the_point),
                                       mesh_test(a_picture_says_where_it_cuts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
