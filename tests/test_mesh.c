/* Building meshes: edges, refusals, volumes and points. */
#include "core/numbers.h"
#include "mesh/grid.h"
#include "tests/support/command.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"

static const tt_axis unit = EVEN_AXIS(0, 1, 1);

static void expect_close(double got, long double expected, double relative)
{
    if (!(fabsl(got - expected) <= relative * fabsl(expected))) {
        fail_msg("got %.17g, not %.17Lg", got, expected);
    }
}

static void even_edges_are_the_decimals_that_people_type(void **state)
{
    (void)state;
    tt_mesh *mesh = make_mesh(&(tt_mesh_options){
        .axis = {EVEN_AXIS(0, 1, 10), EVEN_AXIS(-1, 1, 10), EVEN_AXIS(-0.7, 0.7, 14)}});
    const tt_axis *axis = tt_mesh_describe(mesh)->axis;
    for (int n = 0; n <= 10; n++) {
        assert_true(axis[0].edges[n] == n / 10.0);
        assert_true(axis[1].edges[n] == (n - 5) / 5.0);
    }
    assert_int_equal(tt_bits_of(axis[2].edges[7]), 0);
    assert_true(axis[2].edges[0] == -0.7 && axis[2].edges[14] == 0.7);
    tt_mesh_destroy(mesh);
}

static void a_cube_is_centred_whether_odd_or_even(void **state)
{
    (void)state;
    for (int count = 1; count <= 4; count++) {
        tt_mesh *mesh = NULL;
        EXPECT_OK(tt_mesh_create_cube(count, 0.5, &mesh, &error));
        for (int n = 0; n <= count; n++) {
            assert_true(tt_mesh_describe(mesh)->axis[2].edges[n] == 0.5 * n - 0.25 * count);
        }
        assert_true(tt_mesh_volume(mesh, 0, count - 1, 0) == 0.125);
        tt_mesh_destroy(mesh);
    }
    tt_mesh *mesh = NULL;
    assert_int_equal(tt_mesh_create_cube(0, 1, &mesh, NULL), TT_BAD_INPUT);
    assert_int_equal(tt_mesh_create_cube(3, -1, &mesh, NULL), TT_BAD_INPUT);
    assert_int_equal(tt_mesh_create_cube(3, NAN, &mesh, NULL), TT_BAD_INPUT);
    assert_int_equal(tt_mesh_create_cube(INT64_MAX, 1, &mesh, NULL), TT_BAD_INPUT);
}

static void expect_refusal(tt_mesh_options options, const char *part)
{
    tt_mesh *mesh = NULL;
    tt_error error;
    assert_int_equal(tt_mesh_create(&options, &mesh, &error), TT_BAD_INPUT);
    assert_null(mesh);
    expect_text(error.message, part);
}

static void bad_axes_are_refused_with_their_name_and_cause(void **state)
{
    (void)state;
    const struct {
        tt_mesh_kind kind;
        int a;
        tt_axis axis;
        const char *part;
    } faults[] = {
        {TT_CARTESIAN, 0, EVEN_AXIS(1, 0, 4), "x axis from 1 to 0 is inverted"},
        {TT_CARTESIAN, 1, EVEN_AXIS(1, 1, 4), "y axis from 1 to 1 is empty"},
        {TT_CARTESIAN, 2, EVEN_AXIS(0, 1, 0), "z axis has 0 bins"},
        {TT_CARTESIAN, 0, EVEN_AXIS(0, 1, TT_MAX_AXIS_BINS + 1), "x axis has too many bins"},
        {TT_CARTESIAN, 0, EVEN_AXIS(0, INFINITY, 2), "x edge is inf"},
        {TT_CARTESIAN, 0, EVEN_AXIS(-1e308, 1e308, 2), "x edge is -1e+308"},
        {TT_CARTESIAN, 0, EVEN_AXIS(1, 1 + 1e-15, 100), "too narrow for 100 bins"},
        {TT_CARTESIAN, 1, LISTED_AXIS(0, 2, 1), "y edges are unsorted: 1 follows 2"},
        {TT_CARTESIAN, 1, LISTED_AXIS(-1, -0.0, 0), "y edge 0 is repeated"},
        {TT_CARTESIAN, 2, LISTED_AXIS(0, NAN, 1), "z edge is nan"},
        {TT_CARTESIAN, 2, LISTED_AXIS(-1, 0, 1e-310), "volume of voxel 0,0,1 is too small"},
        {TT_CYLINDRICAL, 0, EVEN_AXIS(-1, 1, 2), "r edge -1 is negative"},
        {TT_CYLINDRICAL, 1, EVEN_AXIS(0, 6.2832, 4), "write all its digits, 6.283185307179586"},
        {TT_CYLINDRICAL, 1, EVEN_AXIS(0, 360, 4), "in radians, not degrees"},
        {TT_CYLINDRICAL, 1, EVEN_AXIS(-M_PI, M_PI, 4), "is outside 0 to 2 pi"},
        {TT_SPHERICAL, 0, LISTED_AXIS(0, 1e-110), "too small"},
        {TT_SPHERICAL, 1, LISTED_AXIS(0, 3.1416), "theta edge 3.1416 is just past pi"},
        {TT_SPHERICAL, 1, EVEN_AXIS(0, 2 * M_PI, 4), "is outside 0 to pi"},
        {TT_SPHERICAL, 2, LISTED_AXIS(0, 1e-16, 1), "phi edge 0 is repeated"}};
    for (size_t n = 0; n < sizeof faults / sizeof *faults; n++) {
        tt_mesh_options options = {.kind = faults[n].kind, .axis = {unit, unit, unit}};
        options.axis[faults[n].a] = faults[n].axis;
        expect_refusal(options, faults[n].part);
    }
}

static void bad_meshes_are_refused(void **state)
{
    (void)state;
    const tt_axis longest = EVEN_AXIS(0, 1, TT_MAX_AXIS_BINS);
    expect_refusal((tt_mesh_options){.axis = {longest, longest, longest}}, "too many bins");
    expect_refusal((tt_mesh_options){4, {unit, unit, unit}, {0}}, "mesh kind 4");
    expect_refusal((tt_mesh_options){TT_CARTESIAN, {unit, unit, unit}, {1}}, "takes no origin");
    expect_refusal((tt_mesh_options){TT_SPHERICAL, {unit, unit, unit}, {0, NAN}}, "origin y");
}

static void a_described_mesh_is_built_again_bit_for_bit(void **state)
{
    (void)state;
    for (const sample_mesh *sample = sample_meshes; sample->name != NULL; sample++) {
        tt_mesh *mesh = make_mesh(&sample->options);
        tt_mesh *copy = make_mesh(tt_mesh_describe(mesh));
        const tt_grid grids[] = {tt_mesh_grid(mesh, TT_EDGE_UPPER),
                                 tt_mesh_grid(copy, TT_EDGE_UPPER)};
        for (int a = 0; a < 3; a++) {
            const size_t bytes = (grids[0].axis[a].count + 1) * sizeof(double);
            assert_memory_equal(grids[0].axis[a].edges, grids[1].axis[a].edges, bytes);
            if (grids[0].axis[a].trig != NULL) {
                assert_memory_equal(grids[0].axis[a].trig, grids[1].axis[a].trig, 2 * bytes);
            }
        }
        const int64_t k = sample->options.axis[2].count / 2;
        assert_true(tt_mesh_volume(mesh, 2, 0, k) == tt_mesh_volume(copy, 2, 0, k));
        tt_mesh_destroy(mesh);
        tt_mesh_destroy(copy);
    }
}

static void edges_near_right_angles_are_right_angles(void **state)
{
    (void)state;
    tt_mesh *mesh = make_mesh(
        &(tt_mesh_options){.kind = TT_CYLINDRICAL,
                           .axis = {unit,
                                    LISTED_AXIS(-5e-16, 1.570796326794897, 3.141592653589794,
                                                4.71238898038469, 6.283185307179587),
                                    unit}});
    const tt_grid grid = tt_mesh_grid(mesh, TT_EDGE_UPPER);
    const double edges[] = {0, M_PI_2, M_PI, 3 * M_PI_2, 2 * M_PI};
    const double trig[] = {1, 0, 0, 1, -1, 0, 0, -1, 1, 0};
    assert_memory_equal(grid.axis[1].edges, edges, sizeof edges);
    assert_memory_equal(grid.axis[1].trig, trig, sizeof trig);
    tt_mesh_destroy(mesh);
}

static void points_match_libm_and_lie_within_the_bounds(void **state)
{
    (void)state;
    tt_mesh *mesh = make_mesh(&(tt_mesh_options){TT_CYLINDRICAL, {unit, unit, unit}, {0, 0, 3}});
    random_stream stream = {1};
    double xyz[3];
    for (int n = 0; n < 100000; n++) {
        const double phi = random_uniform(&stream, 0, 2 * M_PI);
        tt_mesh_point(mesh, (const double[]){1, phi, 0.5}, xyz);
        expect_close(xyz[0], cosl(phi), 0.502 * DBL_EPSILON);
        expect_close(xyz[1], sinl(phi), 0.502 * DBL_EPSILON);
        assert_true(xyz[2] == 3.5);
    }
    double bounds[2][3];
    tt_mesh_bounds(mesh, bounds[0], bounds[1]);
    assert_memory_equal(bounds, ((const double[]){-1, -1, 3, 1, 1, 4}), sizeof bounds);
    tt_mesh_destroy(mesh);

    mesh = make_mesh(&(tt_mesh_options){TT_SPHERICAL, {unit, unit, unit}, {1, 2, 3}});
    tt_mesh_point(mesh, (const double[]){2, M_PI / 3, M_PI_2}, xyz);
    expect_close(xyz[0], 1, 0);
    expect_close(xyz[1], 2 + sqrt(3), 1e-15);
    expect_close(xyz[2], 4, 1e-15);
    tt_mesh_destroy(mesh);
}

static double only_volume(tt_mesh_kind kind, tt_axis first, tt_axis second, tt_axis third)
{
    tt_mesh *mesh = make_mesh(&(tt_mesh_options){.kind = kind, .axis = {first, second, third}});
    const double volume = tt_mesh_volume(mesh, 0, 0, 0);
    tt_mesh_destroy(mesh);
    return volume;
}

static void volumes_keep_their_digits_in_thin_bins(void **state)
{
    (void)state;
    const tt_axis circle = EVEN_AXIS(0, 2 * M_PI, 1);
    const tt_axis poles = EVEN_AXIS(0, M_PI, 1);
    const long double gap = 0x1p-30;
    const tt_axis thin = EVEN_AXIS(1000, 1000 + (double)gap, 1);
    expect_close(only_volume(TT_CYLINDRICAL, unit, circle, unit), M_PIl, 1e-15);
    expect_close(only_volume(TT_SPHERICAL, unit, poles, circle), 4 * M_PIl / 3, 1e-15);
    expect_close(only_volume(TT_CYLINDRICAL, thin, unit, unit), gap * (1000 + gap / 2), 1e-15);
    expect_close(only_volume(TT_SPHERICAL, thin, poles, unit), 2 * gap * (1e6 + 1000 * gap), 1e-15);
    expect_close(only_volume(TT_SPHERICAL, unit, (tt_axis)EVEN_AXIS(0, (double)gap, 1), unit),
                 gap * gap / 6, 1e-15);
    /* The edge M_PI stands for pi, which is further by sin(M_PI). */
    const long double cap = gap + sinl(M_PI);
    expect_close(
        only_volume(TT_SPHERICAL, unit, (tt_axis)EVEN_AXIS(M_PI - (double)gap, M_PI, 1), unit),
        cap * cap / 6, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_edges_are_the_decimals_that_people_type),
        cmocka_unit_test(a_cube_is_centred_whether_odd_or_even),
        cmocka_unit_test(bad_axes_are_refused_with_their_name_and_cause),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(a_described_mesh_is_built_again_bit_for_bit),
        cmocka_unit_test(edges_near_right_angles_are_right_angles),
        cmocka_unit_test(points_match_libm_and_lie_within_the_bounds),
        cmocka_unit_test(volumes_keep_their_digits_in_thin_bins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
