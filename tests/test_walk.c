/* The walk in one medium: closed forms, the shape of its tracks, and what it refuses. */
#include "tests/support/kernels.h"
#include "tests/support/walks.h"

static double length_beyond(const tt_segment *segment, double radius)
{
    return fmax(segment->length - radius, 0);
}

static void pure_absorber_attenuates_exponentially(void **state)
{
    (void)state;
    tt_walk_options options = tt_walk_defaults();
    options.scatter_ratio = 0;
    tt_buffer tracks = use_up_walk(make_walk(&options), 300000);
    assert_int_equal(tracks.count, 300000);
    for (int paths = 0; paths <= 4; paths++) {
        expect_mean(&tracks, length_beyond, 3.0 * paths, 3 * exp(-paths));
    }
    tt_buffer_free(&tracks);
}

/* The integral of the squared radius along a segment. */
static double square_radius(const tt_segment *segment, double unused)
{
    (void)unused;
    double end[3];
    segment_end(segment, end);
    const double length = segment->length;
    return length *
           ((tt_square_norm(segment->position) + tt_square_norm(end)) / 2 - length * length / 6);
}

static void path_and_spread_match_closed_forms(void **state)
{
    (void)state;
    const double ratios[] = {0, 0.5, 0.9};
    for (int index = 0; index < 3; index++) {
        tt_walk_options options = tt_walk_defaults();
        options.scatter_ratio = ratios[index];
        const double path = options.mean_free_path / (1 - ratios[index]);
        tt_buffer tracks = use_up_walk(make_walk(&options), 60000);
        expect_mean(&tracks, path_length, 0, path);
        expect_mean(&tracks, square_radius, 0, path * 2 * options.mean_free_path * path);
        tt_buffer_free(&tracks);
    }
}

/* Whether the direction is within 60 degrees of an axis that turns with `angle`. */
static double in_cone(const tt_segment *segment, double angle)
{
    const double *d = segment->direction;
    return (d[0] * cos(angle) + d[1] * sin(angle)) * sin(0.3 * angle) + d[2] * cos(0.3 * angle) >
           0.5;
}

static double below_diagonal_point(const tt_segment *segment, double share)
{
    const double *p = segment->position;
    return p[0] < -1 + 2 * share && p[1] < 4 * share && p[2] < 5 + share;
}

static void box_source_is_even_and_isotropic(void **state)
{
    (void)state;
    tt_walk_options options = tt_walk_defaults();
    options.scatter_ratio = 0;
    options.source = (tt_source){TT_SOURCE_BOX, {-1, 0, 5}, {1, 4, 6}, {0}};
    tt_buffer tracks = use_up_walk(make_walk(&options), 100000);
    for (int step = 0; step < 12; step++) {
        const double share = 0.3 + 0.06 * step;
        expect_mean(&tracks, in_cone, step, 0.25);
        expect_mean(&tracks, below_diagonal_point, share, share * share * share);
    }
    tt_buffer_free(&tracks);
}

static void tracks_are_joined_and_end_on_the_sphere(void **state)
{
    (void)state;
    tt_walk_options options = tt_walk_defaults();
    options.scatter_ratio = 1;
    options.radius = 10;
    options.source = (tt_source){TT_SOURCE_BEAM, {0, 0, -10}, {0}, {0, 0, 2}};
    tt_buffer tracks = use_up_walk(make_walk(&options), 20000);
    const tt_segments segments = tt_buffer_segments(&tracks);
    double end[3] = {0, 0, -10};
    int64_t history = 0;
    for (int64_t index = 0; index < segments.count; index++) {
        const tt_segment segment = tt_segment_at(&segments, index);
        assert_true(segment.history == history && segment.energy == 1e6 && segment.weight == 1);
        assert_true(fabs(tt_square_norm(segment.direction) - 1) < 1e-15);
        assert_true(segment.position[0] == end[0] && segment.position[1] == end[1] &&
                    segment.position[2] == end[2]);
        assert_true((segment.position[2] == -10) == (segment.direction[2] == 1));
        segment_end(&segment, end);
        const bool last = index + 1 == segments.count || segments.history[index + 1] != history;
        assert_true(last ? fabs(tt_square_norm(end) - 100) < 1e-12 : tt_square_norm(end) < 100);
        if (last) {
            history++;
            end[0] = end[1] = 0;
            end[2] = -10;
        }
    }
    assert_int_equal(history, 20000);
    tt_buffer_free(&tracks);
}

static void bad_and_endless_walks_are_refused(void **state)
{
    (void)state;
    const struct {
        tt_walk_options options;
        const char *message;
    } cases[] = {
        {{.mean_free_path = 0}, "mean free path"},
        {{.mean_free_path = INFINITY}, "mean free path"},
        {{.mean_free_path = NAN}, "mean free path"},
        {{.mean_free_path = 1, .scatter_ratio = 1.5}, "scattering ratio"},
        {{.mean_free_path = 1, .scatter_ratio = NAN}, "scattering ratio"},
        {{.mean_free_path = 1, .scatter_ratio = 1}, "never end"},
        {{.mean_free_path = 1, .scatter_ratio = 1 - 1e-12}, "never end in practice"},
        {{.mean_free_path = 1e-6, .scatter_ratio = 1, .radius = 1}, "never end in practice"},
        {{.mean_free_path = 1e-100, .scatter_ratio = 1, .radius = 1e100}, "never end in practice"},
        {{.mean_free_path = 1, .radius = -1}, "radius"},
        {{.mean_free_path = 1, .energy = NAN}, "energy"},
        {{.mean_free_path = 1, .radius = 1, .source.position = {2}}, "outside the sphere"},
        {{.mean_free_path = 1, .radius = 1, .source = {TT_SOURCE_BOX, {0}, {1, 1, 1}, {0}}},
         "outside the sphere"},
        {{.mean_free_path = 1, .source = {TT_SOURCE_BOX, {0}, {1, -1, 1}, {0}}},
         "low corner first"},
        {{.mean_free_path = 1, .source.position = {0, NAN}}, "source: y"},
        {{.mean_free_path = 1, .source.kind = TT_SOURCE_BEAM}, "source.direction"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        tt_walk *walk = NULL;
        tt_error error;
        expect_bad_input(tt_walk_create(&cases[index].options, &walk, &error), &error,
                         cases[index].message);
        assert_null(walk);
    }
}

static void bad_ranges_are_refused(void **state)
{
    (void)state;
    const tt_walk_options options = tt_walk_defaults();
    tt_walk *walk = make_walk(&options);
    tt_buffer tracks = {0};
    tt_error error;
    expect_bad_input(tt_walk_histories(walk, -1, 1, &tracks, &error), &error, "negative");
    expect_bad_input(tt_walk_histories(walk, 0, -1, &tracks, &error), &error, "negative");
    expect_bad_input(tt_walk_histories(walk, INT64_MAX, 1, &tracks, &error), &error, "2^63");
    assert_int_equal(tt_walk_histories(walk, 0, INT64_MAX, &tracks, &error), TT_NO_RESOURCE);
    assert_int_equal(tt_walk_histories(walk, INT64_MAX - 1, 1, &tracks, &error), TT_OK);
    assert_int_equal(tt_walk_histories(walk, 5, 0, &tracks, &error), TT_OK);
    assert_int_equal(tracks.count, 0);
    tt_buffer_free(&tracks);
    tt_walk_destroy(walk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pure_absorber_attenuates_exponentially),
        cmocka_unit_test(path_and_spread_match_closed_forms),
        cmocka_unit_test(box_source_is_even_and_isotropic),
        cmocka_unit_test(tracks_are_joined_and_end_on_the_sphere),
        cmocka_unit_test(bad_and_endless_walks_are_refused),
        cmocka_unit_test(bad_ranges_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
