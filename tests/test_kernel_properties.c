/* What must hold for every kernel on every mesh, whatever the segments. */
#include "tests/support/command.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <stdlib.h>

enum { SEGMENTS = 3000, REFERENCE_SEGMENTS = 500 };

#define RELATIVE 1e-10
#define FLOOR 1e-12

/* Sums the bins into the first, in place. */
static bin_values total_of(bin_values bins)
{
    for (int64_t bin = 1; bin < bins.count; bin++) {
        bins.value[0] += bins.value[bin];
    }
    bins.count = 1;
    return bins;
}

static void check_reference(const char *name, const tt_tally_options *options)
{
    tt_buffer segments = random_segments(1, REFERENCE_SEGMENTS, 6, 15);
    const bin_values expected = reference_tally(options->mesh, &segments);
    expect_bins(name, tally_once(options, &segments, 1), expected, RELATIVE, FLOOR);
    const bin_values inside = total_of(expected);
    assert_true(inside.value[0] > 100);
    expect_bins(name, total_of(tally_once(options, &segments, 1)), inside, 1e-12, 0);
    free(expected.value);
    tt_buffer_free(&segments);
}

static void bins_and_their_total_are_the_length_inside(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_reference);
}

static void a_mesh_around_everything_loses_no_length(const tt_kernel_info *kernel)
{
    const tt_axis line = LISTED_AXIS(-40, -2, -1, 0, 0.5, 3, 40);
    const tt_axis radius = LISTED_AXIS(0, 0.5, 1, 2, 3, 5, 40);
    const tt_axis phi = EVEN_AXIS(0, 2 * M_PI, 8);
    const tt_mesh_options meshes[] = {
        {.axis = {line, line, line}},
        {.kind = TT_CYLINDRICAL, .axis = {radius, phi, line}},
        {.kind = TT_SPHERICAL, .axis = {radius, EVEN_AXIS(0, M_PI, 12), phi}},
        {.kind = TT_SPHERICAL, .axis = {radius, EVEN_AXIS(0, M_PI, 1), EVEN_AXIS(0, 2 * M_PI, 1)}}};
    tt_buffer segments = lattice_segments(2, many_segments(kernel) / 10 + 1);
    double total = 0;
    for (int64_t n = 0; n < segments.count; n++) {
        segments.length[n] = fmin(segments.length[n], 20);
        total += segments.weight[n] * segments.length[n];
    }
    for (size_t n = 0; n < sizeof meshes / sizeof *meshes; n++) {
        tt_mesh *mesh = make_mesh(&meshes[n]);
        tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
        for (int rule = 0; rule < 2 && kernel_takes(kernel, meshes[n].kind); rule++) {
            options.edge_rule = rule;
            expect_bins("total", total_of(tally_once(&options, &segments, 1)),
                        (bin_values){1, &total}, RELATIVE, 0);
        }
        tt_mesh_destroy(mesh);
    }
    tt_buffer_free(&segments);
}

/* Segments whose ends can be computed without moving them across a surface that they lie in:
 * random ones, and ones along an axis from a point of the lattice. */
static tt_buffer movable_segments(void)
{
    random_stream stream = {3};
    tt_buffer segments = random_segments(4, SEGMENTS, 6, 15);
    for (int n = 0; n < SEGMENTS; n++) {
        tt_segment segment = {.length = (double)random_integer(&stream, 0, 12), .weight = 1};
        for (int a = 0; a < 3; a++) {
            segment.position[a] = (double)random_integer(&stream, -10, 10) / 2;
        }
        segment.direction[n % 3] = n % 2 ? 1 : -1;
        append_segment(&segments, &segment);
    }
    return segments;
}

static tt_segment advanced(tt_segment segment, double distance)
{
    for (int a = 0; a < 3; a++) {
        segment.position[a] += distance * segment.direction[a];
    }
    return segment;
}

static void split(tt_segment segment, tt_buffer *pieces)
{
    tt_segment second = advanced(segment, segment.length / 4);
    segment.length /= 4;
    second.length -= segment.length;
    append_segment(pieces, &segment);
    append_segment(pieces, &second);
}

static void reverse(tt_segment segment, tt_buffer *reversed)
{
    segment = advanced(segment, segment.length);
    for (int a = 0; a < 3; a++) {
        segment.direction[a] = -segment.direction[a];
    }
    append_segment(reversed, &segment);
}

static void expect_no_change(const char *name, tt_tally_options options,
                             void (*change)(tt_segment, tt_buffer *))
{
    tt_buffer segments = movable_segments();
    tt_buffer changed = {.fields = segments.fields};
    const tt_segments all = tt_buffer_segments(&segments);
    for (int64_t n = 0; n < all.count; n++) {
        change(tt_segment_at(&all, n), &changed);
    }
    /* A tangent to a cone is known to half the digits. */
    const double floor = tt_mesh_describe(options.mesh)->kind == TT_SPHERICAL ? 2e-6 : FLOOR;
    for (int rule = 0; rule < 2; rule++) {
        options.edge_rule = rule;
        const bin_values expected = tally_once(&options, &segments, 1);
        expect_bins(name, tally_once(&options, &changed, 1), expected, RELATIVE, floor);
        free(expected.value);
    }
    tt_buffer_free(&segments);
    tt_buffer_free(&changed);
}

static void check_split(const char *name, const tt_tally_options *options)
{
    expect_no_change(name, *options, split);
}

static void splitting_changes_nothing(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_split);
}

static void check_reverse(const char *name, const tt_tally_options *options)
{
    expect_no_change(name, *options, reverse);
}

static void reversing_changes_nothing(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_reverse);
}

static tt_mesh *halve_bins(const tt_mesh *coarse)
{
    tt_mesh_options options = *tt_mesh_describe(coarse);
    double edges[3][64];
    for (int a = 0; a < 3; a++) {
        tt_axis *axis = &options.axis[a];
        axis->count *= 2;
        assert_true(axis->count < 64);
        for (int64_t n = 0; n <= axis->count; n++) {
            edges[a][n] = (axis->edges[n / 2] + axis->edges[(n + 1) / 2]) / 2;
        }
        axis->edges = edges[a];
    }
    return make_mesh(&options);
}

/* Frees the fine bins. */
static bin_values sum_halves(bin_values fine, const tt_mesh *coarse)
{
    const tt_axis *axis = tt_mesh_describe(coarse)->axis;
    const int64_t ni = 2 * axis[0].count;
    const int64_t nj = 2 * axis[1].count;
    const bin_values sums = zero_bins(voxel_count(coarse));
    for (int64_t bin = 0; bin < fine.count; bin++) {
        const int64_t index[3] = {bin % ni / 2, bin / ni % nj / 2, bin / ni / nj / 2};
        sums.value[voxel_number(coarse, index)] += fine.value[bin];
    }
    free(fine.value);
    return sums;
}

static void check_halves(const char *name, const tt_tally_options *options)
{
    tt_mesh *halved = halve_bins(options->mesh);
    tt_tally_options coarse = *options;
    tt_tally_options fine = *options;
    fine.mesh = halved;
    tt_buffer inputs[] = {lattice_segments(5, SEGMENTS), lattice_segments(6, SEGMENTS),
                          random_segments(7, SEGMENTS, 6, 15)};
    for (int n = 0; n < 3; n++) {
        coarse.edge_rule = fine.edge_rule = n % 2;
        const bin_values expected = tally_once(&coarse, &inputs[n], 1);
        expect_bins(name, sum_halves(tally_once(&fine, &inputs[n], 1), coarse.mesh), expected,
                    RELATIVE, FLOOR);
        free(expected.value);
        tt_buffer_free(&inputs[n]);
    }
    tt_mesh_destroy(halved);
}

static void a_fine_mesh_sums_to_the_coarse_one(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_halves);
}

static void curved_meshes_are_taken_or_refused_by_name(const tt_kernel_info *kernel)
{
    for (const sample_mesh *sample = sample_meshes; sample->name != NULL; sample++) {
        tt_mesh *mesh = make_mesh(&sample->options);
        tt_tally *tally = NULL;
        tt_error error;
        const tt_status status = tt_tally_create(
            &(tt_tally_options){.mesh = mesh, .kernel = kernel->name}, &tally, &error);
        assert_int_equal(status, kernel_takes(kernel, sample->options.kind) ? TT_OK : TT_BAD_INPUT);
        if (status != TT_OK) {
            expect_text(error.message, kernel->name);
            expect_text(error.message, "Cartesian");
        }
        tt_tally_destroy(tally);
        tt_mesh_destroy(mesh);
    }
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(bins_and_their_total_are_the_length_inside),
                                        KERNEL_TEST(a_mesh_around_everything_loses_no_length),
                                        KERNEL_TEST(splitting_changes_nothing),
                                        KERNEL_TEST(reversing_changes_nothing),
                                        KERNEL_TEST(a_fine_mesh_sums_to_the_coarse_one),
                                        KERNEL_TEST(curved_meshes_are_taken_or_refused_by_name)};
    return run_kernel_tests("kernel properties", tests, sizeof tests / sizeof *tests);
}
