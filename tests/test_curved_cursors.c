/* What must hold for the curved cursors, on seeded random meshes. */
#include "mesh/approach.h"
#include "mesh/cursor.h"
#include "mesh/estimate.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <stdio.h>
#include <stdlib.h>

enum { MESHES = 200, MOST_BINS = 12, SEGMENTS = 400, REFERENCE_SEGMENTS = 40 };
/* A sweep passes no edge more than twice, and may jump once. */
enum { MOST_STEPS = 3 * (2 * (MOST_BINS + 1) + 1) + 1 };

static bool one_in(random_stream *stream, int64_t chances)
{
    return random_integer(stream, 1, chances) == 1;
}

/* Within a range, or all of it. Its bins are even, nearly even, or of very different widths. */
static tt_axis draw_axis(random_stream *stream, double low, double high, double *edges)
{
    const double quarter = (high - low) / 4;
    low += one_in(stream, 3) ? quarter * (double)random_integer(stream, 1, 4) / 4 : 0;
    high -= one_in(stream, 3) ? quarter * (double)random_integer(stream, 1, 8) / 4 : 0;
    const int64_t count = random_integer(stream, 1, MOST_BINS);
    if (one_in(stream, 3)) {
        return (tt_axis)EVEN_AXIS(low, high, count);
    }
    const double spread = one_in(stream, 2) ? 0.4 : 8;
    edges[0] = 0;
    for (int64_t n = 1; n <= count; n++) {
        edges[n] = edges[n - 1] + exp(random_uniform(stream, 0, spread));
    }
    for (int64_t n = 0; n < count; n++) {
        edges[n] = low + (high - low) * edges[n] / edges[count];
    }
    edges[count] = high;
    return (tt_axis){.count = count, .edges = edges};
}

static tt_axis draw_angle(random_stream *stream, double range, double *edges)
{
    return one_in(stream, 2) ? (tt_axis)EVEN_AXIS(0, range, 1) : draw_axis(stream, 0, range, edges);
}

static tt_mesh *draw_mesh(uint64_t seed)
{
    random_stream stream = {seed};
    double edges[3][MOST_BINS + 1];
    tt_mesh_options options = {.kind = seed % 2 ? TT_CYLINDRICAL : TT_SPHERICAL};
    options.axis[0] = draw_axis(&stream, 0, 6, edges[0]);
    if (options.kind == TT_CYLINDRICAL) {
        options.axis[1] = draw_angle(&stream, 2 * M_PI, edges[1]);
        options.axis[2] = draw_axis(&stream, -4, 4, edges[2]);
    } else {
        options.axis[1] = draw_angle(&stream, M_PI, edges[1]);
        options.axis[2] = draw_angle(&stream, 2 * M_PI, edges[2]);
    }
    for (int a = 0; a < 3; a++) {
        options.origin[a] = one_in(&stream, 3) ? (double)random_integer(&stream, -2, 2) / 2 : 0;
    }
    return make_mesh(&options);
}

typedef struct path {
    int count;
    tt_crossing crossing[MOST_STEPS];
} path;

static void follow(const tt_grid *grid, const tt_segment *segment, path *found)
{
    tt_cursor cursor;
    tt_crossing crossing;
    found->count = 0;
    if (tt_cursor_start(&cursor, TT_OF_CURVES, grid, segment)) {
        while (tt_cursor_next(&cursor, TT_OF_CURVES, grid, &crossing)) {
            assert_true(found->count < MOST_STEPS);
            found->crossing[found->count++] = crossing;
        }
    }
}

/* Returns whether the segment put the property to the test. */
typedef bool property(const tt_grid *grid, const tt_segment *segment);

/* Fails too unless many segments put it to the test with each cursor. */
static void check_property(property *holds)
{
    int tested[TT_CURSOR_SPHERE + 1] = {0};
    for (uint64_t seed = 0; seed < MESHES; seed++) {
        tt_mesh *mesh = draw_mesh(seed);
        const tt_grid grid = tt_mesh_grid(mesh, seed / 2 % 2 ? TT_EDGE_LOWER : TT_EDGE_UPPER);
        tt_buffer inputs[] = {lattice_segments(seed, SEGMENTS),
                              random_segments(seed, SEGMENTS, 7, 15)};
        for (int input = 0; input < 2; input++) {
            const tt_segments segments = tt_buffer_segments(&inputs[input]);
            for (int64_t n = 0; n < segments.count; n++) {
                tt_segment segment = tt_segment_at(&segments, n);
                tt_approach(&grid, &segment);
                tested[grid.cursor] += holds(&grid, &segment);
            }
            tt_buffer_free(&inputs[input]);
        }
        tt_mesh_destroy(mesh);
    }
    for (int kind = TT_CURSOR_RINGS; kind <= TT_CURSOR_SPHERE; kind++) {
        assert_true(tested[kind] > 1000);
    }
}

static bool stays_within(const tt_grid *grid, const tt_segment *segment)
{
    path found;
    follow(grid, segment, &found);
    double total = 0;
    for (int n = 0; n < found.count; n++) {
        total += found.crossing[n].length;
        for (int a = 0; a < 3; a++) {
            assert_in_range(found.crossing[n].index[a], 0, grid->axis[a].count - 1);
        }
    }
    assert_true(total <= fmin(segment->length, 2 * grid->radius) * (1 + 1e-14));
    return found.count > 0;
}

static void crossings_lie_in_the_mesh_and_the_segment(void **state)
{
    (void)state;
    check_property(stays_within);
}

static bool is_not_overlooked(const tt_grid *grid, const tt_segment *segment)
{
    const double estimate = tt_estimate_crossings(grid, grid->cursor, segment);
    if (estimate >= 1) {
        return false;
    }
    assert_true(estimate == 0);
    path found;
    follow(grid, segment, &found);
    assert_int_equal(found.count, 0);
    return true;
}

static void the_estimate_is_zero_only_for_a_miss(void **state)
{
    (void)state;
    check_property(is_not_overlooked);
}

static bool is_found_by_bisection(const tt_grid *grid, const tt_segment *segment)
{
    tt_grid bisected = *grid;
    for (int a = 0; a < 3; a++) {
        bisected.axis[a].even = false;
    }
    path quick;
    path slow;
    follow(grid, segment, &quick);
    follow(&bisected, segment, &slow);
    assert_int_equal(quick.count, slow.count);
    for (int n = 0; n < quick.count && n < slow.count; n++) {
        assert_memory_equal(quick.crossing[n].index, slow.crossing[n].index, sizeof(int32_t[3]));
        assert_true(quick.crossing[n].length == slow.crossing[n].length);
    }
    return grid->axis[0].even && quick.count > 0;
}

static void even_axes_start_where_bisection_does(void **state)
{
    (void)state;
    check_property(is_found_by_bisection);
}

/* A vector's lanes all step until its last is done. */
static bool stays_done(const tt_grid *grid, const tt_segment *segment)
{
    int idle_steps = 0;
#define OVERRUN(NAME, KIND)                                                                        \
    if (grid->cursor == (KIND)) {                                                                  \
        tt_##NAME##_cursor cursor;                                                                 \
        tt_##NAME##_start(&cursor, grid, segment);                                                 \
        for (int step = 0; step <= MOST_STEPS; step++) {                                           \
            const bool done = tt_##NAME##_is_done(&cursor);                                        \
            tt_crossing crossing;                                                                  \
            tt_##NAME##_step(&cursor, grid, &crossing);                                            \
            assert_true(!done || (tt_##NAME##_is_done(&cursor) && !(crossing.length > 0)));        \
            idle_steps += done;                                                                    \
        }                                                                                          \
    }
    TT_CURVED_CURSORS(OVERRUN)
#undef OVERRUN
    assert_true(idle_steps > 0);
    return true;
}

static void a_cursor_ends_and_stays_done(void **state)
{
    (void)state;
    check_property(stays_done);
}

static void lengths_are_those_of_the_slow_tally(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < MESHES; seed++) {
        tt_mesh *mesh = draw_mesh(seed);
        tt_buffer segments = random_segments(seed, REFERENCE_SEGMENTS, 5, 15);
        const bin_values expected = reference_tally(mesh, &segments);
        char name[32];
        snprintf(name, sizeof name, "seed %d", (int)seed);
        const tt_tally_options options = {.mesh = mesh, .kernel = "sequential"};
        expect_bins(name, tally_once(&options, &segments, 1), expected, 1e-10, 1e-12);
        free(expected.value);
        tt_buffer_free(&segments);
        tt_mesh_destroy(mesh);
    }
}

static void vectors_give_the_bits_of_one_lane(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < MESHES; seed++) {
        tt_mesh *mesh = draw_mesh(seed);
        tt_buffer segments = lattice_segments(seed, SEGMENTS);
        tt_tally_options options = {.mesh = mesh, .kernel = "sequential", .exact = true};
        const bin_values expected = tally_once(&options, &segments, 1);
        char name[32];
        snprintf(name, sizeof name, "seed %d", (int)seed);
        options.kernel = "openmp";
        expect_bins(name, tally_once(&options, &segments, 1), expected, 0, 0);
        free(expected.value);
        tt_buffer_free(&segments);
        tt_mesh_destroy(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_lie_in_the_mesh_and_the_segment),
        cmocka_unit_test(the_estimate_is_zero_only_for_a_miss),
        cmocka_unit_test(even_axes_start_where_bisection_does),
        cmocka_unit_test(a_cursor_ends_and_stays_done),
        cmocka_unit_test(lengths_are_those_of_the_slow_tally),
        cmocka_unit_test(vectors_give_the_bits_of_one_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
