/* Building meshes of tetrahedra: refusals, volumes, faults and the shaken cube. */
#include "core/arrays.h"
#include "mesh/tetrahedra/build.h"
#include "mesh/tetrahedra/cursor.h"
#include "tests/support/command.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/tetrahedra.h"

#include <stdlib.h>

#define TETRAHEDRA(vertices, cells)                                                                \
    (&(tt_tetrahedra){sizeof(tt_tetrahedra), sizeof(vertices) / sizeof(double[3]),                 \
                      sizeof(cells) / sizeof(int64_t[4]), (const double *)(vertices),              \
                      (const int64_t *)(cells)})

static void expect_refused(const tt_tetrahedra *tetrahedra, const char *cause)
{
    tt_mesh *mesh = NULL;
    tt_error error;
    assert_int_equal(tt_mesh_create_tetrahedra(tetrahedra, &mesh, &error), TT_BAD_INPUT);
    assert_null(mesh);
    expect_text(error.message, cause);
}

static void determinants_are_those_of_whole_numbers_at_any_scale(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int trial = 0; trial < 20000; trial++) {
        const int64_t reach = INT64_C(1) << random_integer(&stream, 0, 39);
        const int points = trial % 4;
        __int128 whole[4][3];
        double rows[4][3];
        int scale = 0;
        for (int a = 0; a < 3; a++) {
            const int exponent = (int)random_integer(&stream, -1074, 350);
            scale += exponent;
            for (int n = 3; n >= 0; n--) {
                whole[n][a] = random_integer(&stream, -reach, reach);
                rows[n][a] = ldexp((double)whole[n][a], exponent);
                whole[n][a] -= n < points ? whole[3][a] : 0;
            }
        }
        __int128 expected = 0;
        for (int a = 0; a < 3; a++) {
            expected += whole[0][a] * (whole[1][(a + 1) % 3] * whole[2][(a + 2) % 3] -
                                       whole[1][(a + 2) % 3] * whole[2][(a + 1) % 3]);
        }
        const tt_scaled got = tt_exact_determinant(rows[0], rows[1], rows[2], points, rows[3]);
        const double value = ldexp(got.value, got.exponent - scale);
        assert_true(fabs(value - (double)expected) <= 0x1p-51 * fabs(value));
    }
}

static void a_bad_node_is_named_with_its_cell(void **state)
{
    (void)state;
    const double vertices[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, NAN, 0}};
    int64_t cells[][4] = {{0, 1, 2, 3}, {0, 1, 5, 3}};
    expect_refused(TETRAHEDRA(vertices, cells), "cell 1 has node 5, which is out of range");
    cells[1][2] = -1;
    expect_refused(TETRAHEDRA(vertices, cells), "cell 1 has node -1");
    cells[1][2] = 4;
    expect_refused(TETRAHEDRA(vertices, cells), "cell 1 has node 4, whose y is nan");
}

static void cells_are_measured_in_either_hand_and_flat_ones_warned_of(void **state)
{
    (void)state;
    const double vertices[][3] = {{0, 0, 0}, {3, 0, 0},  {0, 2, 0},  {0, 0, 1},       {0, 0, -2},
                                  {1, 1, 0}, {99, 0, 0}, {-1, 0, 0}, {-0.1, 0.4, 0.7}};
    const int64_t cells[][4] = {
        {0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 5}, {0, 1, 1, 3}, {7, 2, 3, 8}};
    tt_mesh *first = make_tetrahedra(TETRAHEDRA(vertices, cells));
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_copy(first, &mesh, &error));
    tt_mesh_destroy(first);
    const tt_mesh_options *options = tt_mesh_describe(mesh);
    assert_int_equal(options->kind, TT_TETRAHEDRAL);
    assert_true(options->axis[0].count == 5 && options->axis[0].edges[5] == 5);
    assert_true(options->axis[1].count == 1 && options->axis[2].count == 1);
    assert_memory_equal(tt_mesh_tetrahedra(mesh)->vertices, vertices, sizeof vertices);
    assert_memory_equal(tt_mesh_tetrahedra(mesh)->cells, cells, sizeof cells);
    const double volumes[] = {1, 2, 0, 0};
    for (int n = 0; n < 4; n++) {
        assert_true(tt_mesh_volume(mesh, n, 0, 0) == volumes[n]);
    }
    assert_true(tt_mesh_volume(mesh, 4, 0, 0) > 0 && tt_mesh_volume(mesh, 4, 0, 0) < 1e-16);
    double low[3];
    double high[3];
    tt_mesh_bounds(mesh, low, high);
    assert_true(low[0] == -1 && low[2] == -2 && high[0] == 3 && high[1] == 2);
    char text[1024];
    assert_true(tt_mesh_warning(mesh, text, sizeof text));
    expect_text(text, "cell 2 (and 1 more) has no volume;");
    expect_text(text, "\ncell 4 has no volume but for the rounding");
    assert_int_equal(tt_mesh_faults(mesh)->overlapping, 0);
    tt_mesh_destroy(mesh);
}

static void the_shaken_cube_fills_its_cube(void **state)
{
    (void)state;
    for (int count = 1; count <= 7; count += 3) {
        tt_mesh *mesh = NULL;
        EXPECT_OK(tt_mesh_create_shaken_cube(count, 0.5, TT_MAX_SHAKE, count, &mesh, &error));
        assert_int_equal(tt_mesh_tetrahedra(mesh)->cell_count, 6 * count * count * count);
        double total = 0;
        double least = 1;
        for (int n = 0; n < 6 * count * count * count; n++) {
            total += tt_mesh_volume(mesh, n, 0, 0);
            least = fmin(least, tt_mesh_volume(mesh, n, 0, 0));
        }
        assert_true(fabs(total / pow(0.5 * count, 3) - 1) < 1e-13);
        assert_true(least > 0 && (count == 1 || least < 0.8 * 0.125 / 6));
        assert_false(tt_mesh_warning(mesh, NULL, 0));
        tt_mesh_destroy(mesh);
    }
}

static void cells_that_touch_do_not_overlap(void **state)
{
    (void)state;
    for (tet_sample sample = 0; sample < TET_SAMPLES; sample++) {
        tt_mesh *mesh = make_tet_sample(sample);
        tt_mesh *far = move_tetrahedra(mesh, 0.1, 1e5);
        assert_int_equal(tt_mesh_faults(mesh)->overlapping > 0, sample == TET_OVERLAPPING);
        assert_int_equal(tt_mesh_faults(far)->overlapping > 0, sample == TET_OVERLAPPING);
        tt_mesh_destroy(far);
        tt_mesh_destroy(mesh);
    }
}

static void overlaps_of_every_sort_are_warned_of(void **state)
{
    (void)state;
    const double vertices[][3] = {{0, 0, 0},   {4, 0, 0},     {0, 4, 0},      {0, 0, 4},
                                  {0, 0, -4},  {1, 1, 1},     {0.5, 1, 1},    {1, 0.5, 1},
                                  {1, 1, 0.5}, {-1, 0.01, 2}, {1, -0.005, 2}, {-3, -3, 1},
                                  {-3, -3, 3}};
    /* Repeated, folded over a face, wholly inside, and with edges that cross by a hair. */
    const int64_t intruders[][4] = {{3, 1, 2, 0}, {0, 1, 2, 5}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    for (int n = 0; n < 4; n++) {
        int64_t cells[][4] = {{0, 1, 2, 4}, {0, 1, 2, 3}, {0}};
        memcpy(cells[2], intruders[n], sizeof cells[2]);
        tt_mesh *mesh = make_tetrahedra(TETRAHEDRA(vertices, cells));
        char text[1024];
        assert_true(tt_mesh_warning(mesh, text, sizeof text));
        expect_text(text, "cell 1 (and 1 more) overlaps another, cell 2;");
        tt_mesh_destroy(mesh);
    }
}

/* The seeds and the walk must serve, or every segment would search the tree. */
static void ordinary_segments_need_no_search(void **state)
{
    (void)state;
    tt_mesh *meshes[] = {NULL, make_tet_sample(TET_GRADED_CUBE)};
    EXPECT_OK(tt_mesh_create_shaken_cube(8, 1, TT_MAX_SHAKE, 1, &meshes[0], &error));
    for (int graded = 0; graded < 2; graded++) {
        const tt_grid grid = tt_mesh_grid(meshes[graded], TT_EDGE_UPPER);
        tt_buffer segments = random_segments(1, 2000, graded ? 0.1 : 6, 8);
        const tt_segments all = tt_buffer_segments(&segments);
        int steps = 0;
        int stuck = 0;
        for (int64_t n = 0; n < all.count; n++) {
            const tt_segment segment = tt_segment_at(&all, n);
            tt_tetrahedra_cursor cursor = {0};
            tt_crossing crossing;
            const bool hits = tt_tetrahedra_start(&cursor, &grid, &segment);
            for (; hits && !tt_tetrahedra_is_done(&cursor); steps++) {
                stuck += tt_tetrahedra_is_stuck(&cursor) && cursor.next.apex != TT_DOUBTFUL_EXIT;
                tt_tetrahedra_step(&cursor, &grid, &crossing);
            }
        }
        assert_true(steps > 5000);
        assert_in_range(stuck, 0, graded ? 100 : 2);
        assert_true(!graded || grid.tetrahedra.seed_count > 1.2 * grid.tetrahedra.cell_count);
        tt_buffer_free(&segments);
        tt_mesh_destroy(meshes[graded]);
    }
}

static void nodes_at_one_place_are_joined(void **state)
{
    (void)state;
    enum { COUNT = 4, CELLS = 6 * COUNT * COUNT * COUNT };
    tt_mesh *cube = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(COUNT, 1, TT_MAX_SHAKE, 1, &cube, &error));
    const tt_tetrahedra *shared = tt_mesh_tetrahedra(cube);
    static double vertices[4 * CELLS][3];
    static int64_t cells[CELLS][4];
    for (int n = 0; n < 4 * CELLS; n++) {
        for (int a = 0; a < 3; a++) {
            const double value = shared->vertices[3 * shared->cells[n] + a];
            vertices[n][a] = value == 0 && n % 3 == 0 ? -0.0 : value;
        }
        cells[n / 4][n % 4] = n;
    }
    tt_mesh *apart = make_tetrahedra(TETRAHEDRA(vertices, cells));
    assert_int_equal(tt_mesh_tetrahedra(apart)->vertex_count, 4 * CELLS);
    const tt_grid grid = tt_mesh_grid(apart, TT_EDGE_UPPER);
    assert_int_equal(grid.tetrahedra.vertex_count, shared->vertex_count);
    assert_memory_equal(grid.tetrahedra.links, tt_mesh_grid(cube, TT_EDGE_UPPER).tetrahedra.links,
                        sizeof(tt_link[4 * CELLS]));
    tt_mesh_destroy(apart);
    tt_mesh_destroy(cube);
}

static void a_repeated_body_keeps_its_links(void **state)
{
    (void)state;
    const double vertices[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, -1}};
    const int64_t cells[][4] = {
        {0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 3}};
    tt_mesh *mesh = make_tetrahedra(TETRAHEDRA(vertices, cells));
    const tt_link *links = tt_mesh_grid(mesh, TT_EDGE_UPPER).tetrahedra.links;
    const int32_t *given = tt_mesh_given_cells(mesh);
    int linked = 0;
    for (int n = 0; n < 4 * 5; n++) {
        linked += links[n].apex >= 0;
        assert_true(links[n].apex < 0 || given[links[n].cell] % 2 != given[n / 4] % 2);
    }
    assert_int_equal(linked, 4);
    assert_int_equal(tt_mesh_faults(mesh)->overlapping, 5);
    tt_mesh_destroy(mesh);
}

static void segments_in_a_void_are_dropped_and_no_others(void **state)
{
    (void)state;
    for (tet_sample sample = 0; sample <= TET_GRADED_CUBE; sample++) {
        tt_mesh *mesh = make_tet_sample(sample);
        const tt_grid grid = tt_mesh_grid(mesh, TT_EDGE_UPPER);
        tt_buffer inputs[] = {random_segments(sample, 3000, 6, 6), lattice_segments(sample, 3000)};
        int dropped = 0;
        int shortened = 0;
        for (int n = 0; n < 6000; n++) {
            const tt_segments all = tt_buffer_segments(&inputs[n % 2]);
            const tt_segment segment = tt_segment_at(&all, n / 2);
            double at_box = 0;
            double at_cells = 0;
            if (!tt_clip_to_box(&grid, &segment, &at_box)) {
                continue;
            }
            const bool hits = tt_tetrahedra_clip(&grid, &segment, &at_cells);
            dropped += !hits;
            shortened += hits && at_cells > at_box;
            const tt_sight sight = tt_sight_along(&segment);
            const tt_needle needle = tt_needle_of(&grid.tetrahedra, &sight, n % 4 < 2 ? 1 : -1);
            tt_passage passage;
            assert_false(tt_search_tree(&needle, 0, hits ? at_cells : segment.length, TT_NO_CELL,
                                        TT_NO_CELL, &passage));
        }
        assert_int_equal(dropped > 200 && shortened > 200, sample != TET_GRADED_CUBE);
        assert_int_equal(grid.tetrahedra.clearances == NULL, sample == TET_GRADED_CUBE);
        tt_buffer_free(&inputs[0]);
        tt_buffer_free(&inputs[1]);
        tt_mesh_destroy(mesh);
    }
}

static void a_descent_from_a_cell_meets_it_first_and_all_cells_once(void **state)
{
    (void)state;
    for (int32_t count = 1; count < 100; count++) {
        const tt_tet_tables tables = {.cell_count = count, .depth = ilogb(count) / 2};
        for (int32_t start = 0; start < count; start++) {
            int visits[100] = {0};
            for (tt_descent descent = tt_descent_from(&tables, start); descent.node != 0;) {
                const tt_cell_range cells = tt_visit(&descent, &tables, true);
                for (int32_t cell = cells.first; cell < cells.end; cell++) {
                    visits[cell]++;
                }
                assert_int_equal(visits[start], 1);
            }
            for (int32_t cell = 0; cell < count; cell++) {
                assert_int_equal(visits[cell], 1);
            }
        }
    }
}

/* Counts the cells of a segment's tour, which must hold each that it pierces, and none twice. */
static int tour_of(const tt_tet_tables *tables, const tt_segment *segment, int32_t nearby)
{
    const tt_sight sight = tt_sight_along(segment);
    const tt_needle needle = tt_needle_of(tables, &sight, 1);
    bool *toured = calloc(tables->cell_count, sizeof *toured);
    assert_non_null(toured);
    int count = 0;
    tt_tour tour;
    tt_begin_tour(&tour, &needle, 0, segment->length, nearby);
    for (int32_t cell; (cell = tt_next_cell(&tour, tables)) != TT_NO_CELL; count++) {
        assert_in_range(cell, 0, tables->cell_count - 1);
        assert_false(toured[cell]);
        toured[cell] = true;
    }
    for (int32_t cell = 0; cell < tables->cell_count; cell++) {
        tt_passage passage;
        assert_false(!toured[cell] && tt_pierce(&needle, cell, &passage) &&
                     passage.in.distance <= segment->length && passage.out.distance >= 0);
    }
    free(toured);
    return count;
}

static void a_tour_misses_no_cell_at_any_scale_or_distance(void **state)
{
    (void)state;
    static const struct {
        double scale, shift, retreat;
    } views[] = {{1, 0, 0}, {0x1p-200, 0, 0}, {0x1p200, 0, 0}, {1, 0x1p30, 0}, {1, 0, 4096}};
    for (tet_sample sample = 0; sample < TET_SAMPLES; sample++) {
        tt_mesh *mesh = make_tet_sample(sample);
        tt_buffer inputs[] = {random_segments(sample, 20, 4, 8), lattice_segments(sample, 20)};
        for (size_t view = 0; view < sizeof views / sizeof *views; view++) {
            tt_mesh *moved = move_tetrahedra(mesh, views[view].scale, views[view].shift);
            const tt_grid grid = tt_mesh_grid(moved, TT_EDGE_UPPER);
            int toured = 0;
            for (int n = 0; n < 40; n++) {
                const tt_segments all = tt_buffer_segments(&inputs[n % 2]);
                tt_segment segment = tt_segment_at(&all, n / 2);
                for (int a = 0; a < 3; a++) {
                    segment.position[a] -= views[view].retreat * segment.direction[a];
                    segment.position[a] =
                        segment.position[a] * views[view].scale + views[view].shift;
                }
                segment.length = (segment.length + views[view].retreat) * views[view].scale;
                toured += tour_of(&grid.tetrahedra, &segment,
                                  n % 3 ? n * 997 % grid.tetrahedra.cell_count : TT_NO_CELL);
            }
            assert_true(toured > 40);
            tt_mesh_destroy(moved);
        }
        tt_buffer_free(&inputs[0]);
        tt_buffer_free(&inputs[1]);
        tt_mesh_destroy(mesh);
    }
}

/* Their upright boxes all hold the origin. */
static void a_tour_among_slanted_needles_is_short(void **state)
{
    (void)state;
    enum { SIDE = 16, NEEDLES = SIDE * SIDE };
    static double vertices[4 * NEEDLES][3];
    static int64_t cells[NEEDLES][4];
    for (int n = 0; n < 4 * NEEDLES; n++) {
        const int place[3] = {n / 4 % SIDE, n / 4 / SIDE, 0};
        for (int a = 0; a < 3; a++) {
            vertices[n][a] = place[a] + (n % 4 == a) / 2.0 + (n % 4 == 3 ? 1000 : -1000);
        }
        cells[n / 4][n % 4] = n;
    }
    tt_mesh *mesh = make_tetrahedra(TETRAHEDRA(vertices, cells));
    const tt_grid grid = tt_mesh_grid(mesh, TT_EDGE_UPPER);
    const tt_segment across = {.position = {-1, 5, 0}, .direction = {1, 0, 0}, .length = 20};
    assert_in_range(tour_of(&grid.tetrahedra, &across, TT_NO_CELL), SIDE, 4 * SIDE);
    tt_mesh_destroy(mesh);
}

/* All their boxes overlap, so a whole search for each voxel would take quadratic time. */
static void slanted_plates_are_left_without_seeds_and_still_score(void **state)
{
    (void)state;
    enum { PLATES = 1500 };
    static double vertices[4 * PLATES][3];
    static int64_t cells[PLATES][4];
    for (int n = 0; n < 4 * PLATES; n++) {
        const int plate = n / 4;
        for (int a = 0; a < 3; a++) {
            vertices[n][a] = (plate + (n % 4 == 3)) / 1024.0 + (n % 4 == 3   ? 0
                                                                : n % 4 == a ? 4
                                                                             : -2);
        }
        cells[plate][n % 4] = n;
    }
    tt_mesh *mesh = make_tetrahedra(TETRAHEDRA(vertices, cells));
    const tt_grid grid = tt_mesh_grid(mesh, TT_EDGE_UPPER);
    const tt_tet_tables *tables = &grid.tetrahedra;
    int unseeded = 0;
    for (int32_t place = 0; place < tt_coarse_voxels(tables); place++) {
        tt_segment line = {.direction = {0.48, 0.6, 0.64}};
        for (int32_t a = 0, rest = place; a < 3; rest /= tables->seed_voxels[a++]) {
            line.position[a] =
                tables->low[a] + (rest % tables->seed_voxels[a] + 0.5) / tables->seeds_per_unit[a];
        }
        const tt_sight sight = tt_sight_along(&line);
        const tt_needle needle = tt_needle_of(tables, &sight, 1);
        tt_passage passage;
        unseeded += tables->seeds[place] == TT_NO_CELL &&
                    tt_search_tree(&needle, -2e-9, -1e-9, TT_NO_CELL, TT_NO_CELL, &passage) &&
                    passage.out.distance > 1e-9;
    }
    assert_true(unseeded > 10);
    tt_buffer segments = random_segments(1, 100, 2, 0.5);
    const bin_values expected = clip_to_every_cell(mesh, &segments, TT_EDGE_UPPER);
    expect_bins("plates", tally_once(&(tt_tally_options){.mesh = mesh}, &segments, 1), expected,
                1e-9, 1e-12);
    free(expected.value);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(determinants_are_those_of_whole_numbers_at_any_scale),
        cmocka_unit_test(a_bad_node_is_named_with_its_cell),
        cmocka_unit_test(cells_are_measured_in_either_hand_and_flat_ones_warned_of),
        cmocka_unit_test(cells_that_touch_do_not_overlap),
        cmocka_unit_test(overlaps_of_every_sort_are_warned_of),
        cmocka_unit_test(ordinary_segments_need_no_search),
        cmocka_unit_test(nodes_at_one_place_are_joined),
        cmocka_unit_test(a_repeated_body_keeps_its_links),
        cmocka_unit_test(segments_in_a_void_are_dropped_and_no_others),
        cmocka_unit_test(a_descent_from_a_cell_meets_it_first_and_all_cells_once),
        cmocka_unit_test(a_tour_misses_no_cell_at_any_scale_or_distance),
        cmocka_unit_test(a_tour_among_slanted_needles_is_short),
        cmocka_unit_test(slanted_plates_are_left_without_seeds_and_still_score),
        cmocka_unit_test(the_shaken_cube_fills_its_cube)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
