/* What must hold for every kernel on tetrahedra of any shape. */
#include "core/arrays.h"
#include "tests/support/command.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/tetrahedra.h"
#include "tests/support/times.h"
#include "tests/support/walks.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENTS = 1200 };

#define RELATIVE 1e-11
#define FLOOR 1e-12

/* Skips the test for a kernel that refuses tetrahedra, as it must by name. */
static tt_tally_options options_for(const tt_kernel_info *kernel, tt_mesh *mesh)
{
    const tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
    if (!kernel->curved_meshes) {
        tt_tally *tally = NULL;
        tt_error error;
        assert_int_equal(tt_tally_create(&options, &tally, &error), TT_BAD_INPUT);
        expect_text(error.message, "not tetrahedral ones");
        tt_mesh_destroy(mesh);
        skip();
    }
    return options;
}

/* Frees the bins. */
static double total_of(bin_values bins)
{
    double total = 0;
    for (int64_t bin = 0; bin < bins.count; bin++) {
        total += bins.value[bin];
    }
    free(bins.value);
    return total;
}

/* Frees the segments. */
static void expect_clipped_lengths(tt_tally_options options, tt_buffer segments)
{
    const bin_values expected = clip_to_every_cell(options.mesh, &segments, options.edge_rule);
    expect_bins("cells", tally_once(&options, &segments, 1), expected, RELATIVE, FLOOR);
    assert_true(total_of(expected) > 100);
    tt_buffer_free(&segments);
}

static void every_cell_gets_the_length_inside_it(const tt_kernel_info *kernel)
{
    for (tet_sample sample = 0; sample < TET_OVERLAPPING; sample++) {
        tt_mesh *mesh = make_tet_sample(sample);
        expect_clipped_lengths(options_for(kernel, mesh), random_segments(sample, 500, 5, 15));
        tt_mesh_destroy(mesh);
    }
}

static void ties_go_by_the_edge_rule(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_tet_sample(TET_BLOCKS);
    tt_tally_options options = options_for(kernel, mesh);
    for (int rule = 0; rule < 2; rule++) {
        options.edge_rule = rule;
        expect_clipped_lengths(options, lattice_segments(rule, 2 * SEGMENTS));
    }
    tt_mesh_destroy(mesh);
}

/* The sum over the time bins of one batch. */
static bin_values tally_in_time(const tt_tally_options *options, const tt_array_buffer *segments,
                                const double *edges, int32_t bins)
{
    tt_tally *tally =
        make_detailed_tally(options, (tt_tally_details){.time_bins = bins, .time_edges = edges});
    const tt_extended_segments timed = extended_in(segments);
    EXPECT_OK(tt_tally_score_extended(tally, &timed, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    bin_values sums = read_means(tally);
    tt_tally_destroy(tally);
    const int64_t cells = voxel_count(options->mesh);
    for (int64_t bin = cells; bin < sums.count; bin++) {
        sums.value[bin % cells] += sums.value[bin];
    }
    sums.count = cells;
    return sums;
}

static void time_bins_change_no_tie(const tt_kernel_info *kernel)
{
    static const double edges[] = {-1, 0.3, 1, 1.7, 2.5, 4.1, 9};
    tt_mesh *mesh = make_tet_sample(TET_BLOCKS);
    tt_tally_options options = options_for(kernel, mesh);
    for (int rule = 0; rule < 2; rule++) {
        options.edge_rule = rule;
        tt_buffer segments = lattice_segments(rule, 2 * SEGMENTS);
        tt_array_buffer timed = with_random_times(&segments, rule);
        const bin_values expected = clip_to_every_cell(mesh, &segments, rule);
        expect_bins("all times", tally_in_time(&options, &timed, edges, 6), expected, RELATIVE,
                    FLOOR);
        assert_true(total_of(expected) > 100);
        tt_array_buffer_free(&timed);
        tt_buffer_free(&segments);
    }
    tt_mesh_destroy(mesh);
}

/* At 1 cm/s, the one bin holds the stretch from x = -0.25 to 1.5. */
static void a_time_bin_takes_its_stretch_from_any_distance(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_tet_sample(TET_BLOCKS);
    const tt_tally_options options = options_for(kernel, mesh);
    tt_buffer stretch = {.fields = TT_ALL_FIELDS};
    append_segment(&stretch, &(tt_segment){{-0.25, -1, 1}, {1, 0, 0}, .length = 1.75, .weight = 1});
    const bin_values expected = clip_to_every_cell(mesh, &stretch, TT_EDGE_UPPER);
    tt_array_buffer timed = with_random_times(&stretch, 0);
    for (int decades = 0; decades < 8; decades++) {
        const double away = pow(10, decades);
        timed.x[0] = timed.time[0] = -away;
        timed.time_end[0] = 2 * away;
        timed.length[0] = 3 * away;
        const bin_values got = tally_in_time(&options, &timed, (double[]){-0.25, 1.5}, 1);
        expect_bins("stretch", got, expected, 0, 1e-14 * away);
    }
    assert_true(total_of(expected) > 1);
    tt_array_buffer_free(&timed);
    tt_buffer_free(&stretch);
    tt_mesh_destroy(mesh);
}

/* From a vertex, the middle of an edge or of a face, towards another such point of the same cell:
 * rounding leaves each a hair off the faces and edges that it runs along. */
static tt_buffer grazing_segments(const tt_mesh *mesh, uint64_t seed)
{
    const tt_tetrahedra *given = tt_mesh_tetrahedra(mesh);
    random_stream stream = {seed};
    tt_buffer segments = {.fields = TT_ALL_FIELDS};
    while (segments.count < SEGMENTS) {
        const int64_t *cell = given->cells + 4 * random_integer(&stream, 0, given->cell_count - 1);
        double ends[2][3] = {{0}};
        for (int end = 0; end < 2; end++) {
            const int corners = (int)random_integer(&stream, 1, 3);
            for (int n = 0; n < corners; n++) {
                const double *at = given->vertices + 3 * cell[random_integer(&stream, 0, 3)];
                for (int a = 0; a < 3; a++) {
                    ends[end][a] += at[a] / corners;
                }
            }
        }
        tt_segment segment = {.length = random_uniform(&stream, 0, 12), .weight = 1};
        const double norm =
            hypot(hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]), ends[1][2] - ends[0][2]);
        const double back = segments.count % 2 ? 0 : 3;
        for (int a = 0; a < 3 && norm > 0; a++) {
            segment.direction[a] = (ends[1][a] - ends[0][a]) / norm;
            segment.position[a] = ends[0][a] - back * segment.direction[a];
        }
        if (norm > 0) {
            append_segment(&segments, &segment);
        }
    }
    return segments;
}

/* Frees the mesh. */
static void expect_the_chords_of_a_box(const tt_kernel_info *kernel, tt_mesh *mesh)
{
    const tt_tally_options options = options_for(kernel, mesh);
    double low[3];
    double high[3];
    tt_mesh_bounds(mesh, low, high);
    tt_mesh *box = make_mesh(
        &(tt_mesh_options){.axis = {EVEN_AXIS(low[0], high[0], 1), EVEN_AXIS(low[1], high[1], 1),
                                    EVEN_AXIS(low[2], high[2], 1)}});
    tt_buffer inputs[] = {grazing_segments(mesh, 1), lattice_segments(2, SEGMENTS)};
    for (int n = 0; n < 2; n++) {
        const double chords = total_of(tally_once(&(tt_tally_options){.mesh = box}, &inputs[n], 1));
        assert_true(chords > 100);
        assert_true(fabs(total_of(tally_once(&options, &inputs[n], 1)) / chords - 1) < 1e-12);
        tt_buffer_free(&inputs[n]);
    }
    tt_mesh_destroy(box);
    tt_mesh_destroy(mesh);
}

static void lengths_add_up_to_the_chord(const tt_kernel_info *kernel)
{
    expect_the_chords_of_a_box(kernel, make_tet_sample(TET_GRADED_CUBE));
    expect_the_chords_of_a_box(kernel, make_tet_sample(TET_OVERLAPPING));
    tt_mesh *shaken = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(7, 1.1, TT_MAX_SHAKE, 1, &shaken, &error));
    expect_the_chords_of_a_box(kernel, shaken);
}

static void a_cut_cube_gives_the_cartesian_sums(const tt_kernel_info *kernel)
{
    enum { COUNT = 8 };
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(COUNT, 1, 0, 2, &mesh, &error));
    const tt_tally_options options = options_for(kernel, mesh);
    const tt_tetrahedra *given = tt_mesh_tetrahedra(mesh);
    tt_mesh *cube = make_cube(COUNT, 1);
    tt_buffer inputs[] = {lattice_segments(3, 4 * SEGMENTS),
                          random_segments(4, many_segments(kernel) / 2 + 1, 5, 4)};
    for (int n = 0; n < 2; n++) {
        const bin_values cells = tally_once(&options, &inputs[n], 1);
        const bin_values voxels = zero_bins(voxel_count(cube));
        for (int64_t cell = 0; cell < cells.count; cell++) {
            double centre[3] = {0};
            for (int k = 0; k < 12; k++) {
                centre[k % 3] += given->vertices[3 * given->cells[4 * cell + k / 3] + k % 3] / 4;
            }
            const int64_t index[3] = {(int64_t)(centre[0] + COUNT / 2.0),
                                      (int64_t)(centre[1] + COUNT / 2.0),
                                      (int64_t)(centre[2] + COUNT / 2.0)};
            voxels.value[voxel_number(cube, index)] += cells.value[cell];
        }
        const bin_values expected = tally_once(&(tt_tally_options){.mesh = cube}, &inputs[n], 1);
        expect_bins("voxels", voxels, expected, RELATIVE, FLOOR);
        free(expected.value);
        free(cells.value);
        tt_buffer_free(&inputs[n]);
    }
    tt_mesh_destroy(cube);
    tt_mesh_destroy(mesh);
}

/* Lines along the axes and diagonals of a cut cube pass through many edges and vertices. */
static void a_cell_that_is_only_touched_scores_nothing(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(6, 1, 0, 3, &mesh, &error));
    const tt_tally_options options = options_for(kernel, mesh);
    tt_buffer segments = lattice_segments(5, 150);
    for (int64_t n = 0; n < segments.count; n++) {
        double *rows[] = {segments.x, segments.y, segments.z, segments.u, segments.v, segments.w};
        for (int a = 0; a < 6; a++) {
            rows[a][n] = a < 3 ? rint(2 * rows[a][n]) / 2 : rint(1.2 * rows[a][n]);
        }
        const double norm = hypot(hypot(rows[3][n], rows[4][n]), rows[5][n]);
        for (int a = 3; a < 6; a++) {
            rows[a][n] /= norm;
        }
        segments.length[n] = 30;
    }
    tt_tally *tally = make_tally(&options);
    score_batch(tally, &segments, 1);
    int64_t crossings = 0;
    const tt_segments all = tt_buffer_segments(&segments);
    for (int64_t n = 0; n < all.count; n++) {
        const tt_segments one = tt_segments_slice(&all, n, 1);
        tt_buffer alone = repeat_segments(&one, 1, TT_HOST);
        const bin_values lengths = clip_to_every_cell(mesh, &alone, TT_EDGE_UPPER);
        for (int64_t cell = 0; cell < lengths.count; cell++) {
            crossings += lengths.value[cell] > 1e-9;
        }
        free(lengths.value);
        tt_buffer_free(&alone);
    }
    assert_true(crossings > 200);
    assert_int_equal(summary_of(tally).counts.crossings, crossings);
    tt_tally_destroy(tally);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void place_and_size_change_nothing(const tt_kernel_info *kernel)
{
    static const double moves[][2] = {{0x1p-320, 0}, {0x1p-30, 0}, {0x1p320, 0}, {1, 0x1p40}};
    tt_mesh *mesh = make_tet_sample(TET_BLOCKS);
    tt_tally_options options = options_for(kernel, mesh);
    tt_buffer segments = random_segments(6, SEGMENTS, 5, 15);
    double *const rows[] = {segments.x, segments.y, segments.z};
    for (int64_t n = 0; n < 3 * segments.count; n++) {
        rows[n % 3][n / 3] = rint(4 * rows[n % 3][n / 3]) / 4;
    }
    const bin_values expected = tally_once(&options, &segments, 1);
    for (size_t move = 0; move < sizeof moves / sizeof *moves; move++) {
        const double scale = moves[move][0];
        const tt_segments all = tt_buffer_segments(&segments);
        tt_buffer moved = repeat_segments(&all, 1, TT_HOST);
        for (int64_t n = 0; n < moved.count; n++) {
            moved.x[n] = moved.x[n] * scale + moves[move][1];
            moved.y[n] = moved.y[n] * scale + moves[move][1];
            moved.z[n] = moved.z[n] * scale + moves[move][1];
            moved.length[n] *= scale;
            moved.weight[n] /= scale;
        }
        options.mesh = move_tetrahedra(mesh, scale, moves[move][1]);
        expect_bins("moved", tally_once(&options, &moved, 1), expected, RELATIVE, FLOOR);
        tt_mesh_destroy((tt_mesh *)options.mesh);
        tt_buffer_free(&moved);
    }
    free(expected.value);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void tracks_come_from_any_distance(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_tet_sample(TET_BLOCKS);
    const tt_tally_options options = options_for(kernel, mesh);
    tt_buffer segments = {.fields = TT_ALL_FIELDS};
    tt_segment segment = {{-5, -1, 1}, {1, 0, 0}, .length = DBL_MAX, .weight = 1};
    append_segment(&segments, &segment);
    const bin_values expected = clip_to_every_cell(mesh, &segments, TT_EDGE_UPPER);
    segment.length = 1e300;
    segment.position[1] = 1e299; /* misses */
    append_segment(&segments, &segment);
    for (int decades = 1; decades < 300; decades += decades / 2 + 1) {
        segments.x[0] = segments.x[1] = -pow(10, decades);
        segments.length[0] = 1e300;
        expect_bins("from afar", tally_once(&options, &segments, 1), expected, 0, 1e-11);
    }
    assert_true(total_of(expected) > 4);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static uint64_t exact_digest(tt_tally_options options, const tt_buffer *segments, unsigned disabled)
{
    const tt_walk_options defaults = tt_walk_defaults();
    tt_walk *walk = make_walk(&defaults);
    options.exact = true;
    tt_tally *tally = make_tuned_tally(&options, (tt_tuning){.disabled = disabled});
    EXPECT_OK(tt_tally_run(tally, walk, 0, 500, &error));
    score_batch(tally, segments, 500);
    tt_walk_destroy(walk);
    return final_digest(tally);
}

static void exact_sums_have_the_reference_bits(const tt_kernel_info *kernel)
{
    /* What to switch off for each width of the CPU's vectors. */
    static const unsigned widths[] = {0, TT_AVX512, TT_AVX512 | TT_AVX2, TT_VECTORS};
    for (tet_sample sample = 0; sample < TET_SAMPLES; sample++) {
        tt_mesh *mesh = make_tet_sample(sample);
        tt_tally_options options = options_for(kernel, mesh);
        options.edge_rule = sample % 2;
        tt_buffer segments = grazing_segments(mesh, sample);
        const uint64_t expected = exact_digest(
            (tt_tally_options){.mesh = mesh, .kernel = "sequential", .edge_rule = sample % 2},
            &segments, 0);
        for (int n = 0; n < (strcmp(kernel->name, "openmp") == 0 ? 4 : 1); n++) {
            assert_int_equal(exact_digest(options, &segments, widths[n]), expected);
        }
        tt_buffer_free(&segments);
        tt_mesh_destroy(mesh);
    }
}

/* Sparse sums, and those that are handed over, are listed by address and not by bin. */
static void cells_are_reported_in_the_order_given(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_tet_sample(TET_SHAKEN_BLOCKS);
    tt_tally_options options = options_for(kernel, mesh);
    tt_buffer segments = random_segments(7, 100, 4, 4);
    const bin_values expected = clip_to_every_cell(mesh, &segments, TT_EDGE_UPPER);
    for (int n = 0; n < 4; n++) {
        options.exact = n % 2;
        options.storage = n < 2 ? TT_STORAGE_DENSE : TT_STORAGE_SPARSE;
        tt_tally *tally = make_tally(&options);
        score_buffer(tally, &segments);
        const bin_values taken = zero_bins(expected.count);
        const tt_batch_arrays arrays = {sizeof arrays, .columns = &taken.value};
        EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
        expect_bins("taken", taken, expected, RELATIVE, FLOOR);

        score_batch(tally, &segments, 1);
        int64_t bins[64];
        int64_t count = 0;
        EXPECT_OK(tt_tally_scored_bins(tally, 0, 64, bins, &count, &error));
        assert_int_equal(count, 64);
        for (int64_t cell = 0, listed = 0; listed < count; cell++) {
            assert_int_equal(bins[listed] == cell, expected.value[cell] > 0);
            listed += bins[listed] == cell;
        }
        tt_tally_destroy(tally);
    }
    free(expected.value);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(every_cell_gets_the_length_inside_it),
                                        KERNEL_TEST(ties_go_by_the_edge_rule),
                                        KERNEL_TEST(time_bins_change_no_tie),
                                        KERNEL_TEST(a_time_bin_takes_its_stretch_from_any_distance),
                                        KERNEL_TEST(lengths_add_up_to_the_chord),
                                        KERNEL_TEST(a_cut_cube_gives_the_cartesian_sums),
                                        KERNEL_TEST(a_cell_that_is_only_touched_scores_nothing),
                                        KERNEL_TEST(place_and_size_change_nothing),
                                        KERNEL_TEST(tracks_come_from_any_distance),
                                        KERNEL_TEST(exact_sums_have_the_reference_bits),
                                        KERNEL_TEST(cells_are_reported_in_the_order_given)};
    return run_kernel_tests("tetrahedra", tests, sizeof tests / sizeof *tests);
}
