/* Walks through regions and groups: closed forms, tight geometry, and endless problems. */
#include "tests/support/kernels.h"
#include "tests/support/random.h"
#include "tests/support/walks.h"

#define NUMBERS(...) ((const double[]){__VA_ARGS__})

static const double energies[] = {2e6, 1e3, 0.025};
static const double no_cross_section[] = {0, 0, 0};

/* One region of the first material, which reflects all round, with a point source in it. */
static tt_problem closed_problem(int32_t groups, const tt_material *materials, int32_t count)
{
    static const tt_region cube = {{-2, -2, -2}, {2, 2, 2}, 0};
    return (tt_problem){.groups = groups,
                        .energies = energies,
                        .material_count = count,
                        .materials = materials,
                        .region_count = 1,
                        .regions = &cube,
                        .reflecting = {{true, true}, {true, true}, {true, true}}};
}

static double path_at_energy(const tt_segment *segment, double energy)
{
    return segment->energy == energy ? path_length(segment, 0) : 0;
}

static double path_in_material(const tt_segment *segment, double material)
{
    return segment->material == material ? path_length(segment, 0) : 0;
}

/* The fluxes 1, 1.5 and 2 balance removal against scattering in, upward too, and the source. */
static void infinite_medium_has_its_spectrum_with_and_without_roulette(void **state)
{
    (void)state;
    const tt_material material = {0, NUMBERS(1, 1.2, 0.7),
                                  NUMBERS(0.25, 0.3, 0.15, 0, 0.7, 0.3, 0, 0.1, 0.4)};
    tt_problem problem = closed_problem(3, &material, 1);
    problem.spectrum = NUMBERS(3, 1, 0);
    const double games[][2] = {{0, 0}, {0.25, 0.5}, {1, 3}};
    for (int game = 0; game < 3; game++) {
        problem.weight_cutoff = games[game][0];
        problem.survivor_weight = games[game][1];
        tt_buffer tracks = use_up_walk(make_problem_walk(&problem), 60000);
        for (int group = 0; group < 3; group++) {
            expect_mean(&tracks, path_at_energy, energies[group], 1 + 0.5 * group);
        }
        bool weighted = false;
        for (int64_t index = 0; index < tracks.count; index++) {
            assert_true(tracks.weight[index] >= problem.weight_cutoff);
            weighted = weighted || tracks.weight[index] != 1;
        }
        assert_true(weighted == (game > 0));
        tt_buffer_free(&tracks);
    }
}

static void beam_attenuates_through_slabs_and_comes_back(void **state)
{
    (void)state;
    const tt_material materials[] = {
        {7, NUMBERS(0.5), NULL}, {8, no_cross_section, NULL}, {9, NUMBERS(0.25), NULL}};
    const tt_region regions[] = {
        {{0, 0, 0}, {6, 1, 1}, 9}, {{0, 0, 0}, {4, 1, 1}, 8}, {{0, 0, 0}, {1, 1, 1}, 7}};
    const tt_problem problem = {.groups = 1,
                                .energies = energies,
                                .material_count = 3,
                                .materials = materials,
                                .region_count = 3,
                                .regions = regions,
                                .reflecting = {{false, true}},
                                .source = {TT_SOURCE_BEAM, {0, 0, 1}, {0}, {1, -0.0, 0}}};
    tt_buffer tracks = use_up_walk(make_problem_walk(&problem), 100000);
    expect_mean(&tracks, path_in_material, 7, 2 * (1 - exp(-0.5)) * (1 + exp(-1.5)));
    expect_mean(&tracks, path_in_material, 8, 3 * (exp(-0.5) + exp(-1.5)));
    expect_mean(&tracks, path_in_material, 9, 4 * exp(-0.5) * (1 - exp(-1)));
    tt_buffer_free(&tracks);
}

static bool holds(const tt_region *region, const double point[3], double margin)
{
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside = inside && point[axis] >= region->low[axis] - margin &&
                 point[axis] <= region->high[axis] + margin;
    }
    return inside;
}

/* Some region of the segment's material holds all of it, and no later one has its middle. */
static void expect_material(const tt_problem *problem, const tt_segment *segment)
{
    tt_segment half = *segment;
    half.length /= 2;
    double middle[3];
    double end[3];
    segment_end(&half, middle);
    segment_end(segment, end);
    for (int index = problem->region_count - 1; index >= 0; index--) {
        const tt_region *region = &problem->regions[index];
        if (region->material == segment->material && holds(region, segment->position, 0) &&
            holds(region, end, 1e-14)) {
            return;
        }
        assert_false(holds(region, middle, -1e-14));
    }
    fail_msg("a segment is in no region of its material");
}

static void expect_sound_tracks(const tt_problem *problem, const tt_buffer *tracks)
{
    const tt_segments segments = tt_buffer_segments(tracks);
    for (int64_t index = 0; index < segments.count; index++) {
        const tt_segment segment = tt_segment_at(&segments, index);
        assert_true(tt_segment_is_valid(&segment) && !signbit(segment.length));
        expect_material(problem, &segment);
        if (index + 1 < segments.count && segments.history[index + 1] == segment.history) {
            double end[3];
            segment_end(&segment, end);
            const tt_segment next = tt_segment_at(&segments, index + 1);
            for (int axis = 0; axis < 3; axis++) {
                assert_true(fabs(next.position[axis] - end[axis]) < 1e-14);
            }
        }
    }
}

/* Tenths, which no double holds, put beams within rounding of faces, edges and corners. */
static tt_source lattice_source(random_stream *stream, tt_source_kind kind)
{
    tt_source source = {.kind = kind};
    for (int axis = 0; axis < 3; axis++) {
        source.position[axis] = (double)random_integer(stream, -3, 3) / 10;
        source.corner[axis] = 0.3;
        source.direction[axis] = (double)random_integer(stream, -2, 2);
    }
    source.direction[0] += tt_square_norm(source.direction) == 0;
    return source;
}

/* All materials absorb alike and all faces reflect, so a leak or a stall would change the path. */
static void nothing_leaks_or_sticks_at_faces_and_corners(void **state)
{
    (void)state;
    const tt_material materials[] = {
        {0, NUMBERS(2), NULL}, {1, NUMBERS(2), NULL}, {2, NUMBERS(3), NUMBERS(1)}};
    random_stream stream = {5};
    for (int trial = 0; trial < 36; trial++) {
        tt_region regions[6] = {{{-0.3, -0.3, -0.3}, {0.3, 0.3, 0.3}, 0}};
        for (int index = 1; index < 6; index++) {
            regions[index].material = index % 3;
            for (int axis = 0; axis < 3; axis++) {
                const int64_t low = random_integer(&stream, -3, 2);
                regions[index].low[axis] = (double)low / 10;
                regions[index].high[axis] = (double)random_integer(&stream, low + 1, 3) / 10;
            }
        }
        tt_problem problem = closed_problem(1, materials, 3);
        problem.regions = regions;
        problem.region_count = 6;
        problem.source =
            lattice_source(&stream, trial < 12 ? (tt_source_kind)(trial % 2) : TT_SOURCE_BEAM);
        tt_buffer tracks = use_up_walk(make_problem_walk(&problem), 3000);
        expect_sound_tracks(&problem, &tracks);
        expect_mean(&tracks, path_length, 0, 0.5);
        tt_buffer_free(&tracks);
    }
}

static void expect_endless(const tt_problem *problem, const char *message)
{
    tt_walk *walk = NULL;
    tt_error error;
    expect_bad_input(tt_walk_create_problem(problem, 1, &walk, &error), &error, message);
    assert_null(walk);
}

static void endless_problems_are_refused(void **state)
{
    (void)state;
    /* 0.1 + 0.7 is just under 0.8, which must not pass for absorption. The absorber is unused. */
    tt_material materials[] = {{0, NUMBERS(0.8, 0.8), NUMBERS(0.1, 0.7, 0.7, 0.1)},
                               {1, NUMBERS(1, 1), NULL}};
    tt_problem problem = closed_problem(2, materials, 2);
    expect_endless(&problem, "nothing absorbs group 0");

    materials[0] = (tt_material){0, NUMBERS(1, 0), NUMBERS(0.5, 1e-9, 0, 0)};
    expect_endless(&problem, "nothing absorbs group 1");
    materials[0].scatter = NUMBERS(0.5, 0, 0, 0);
    tt_walk_destroy(make_problem_walk(&problem));

    materials[0] = (tt_material){0, NUMBERS(1, 1e-13), NUMBERS(0.5, 1e-9, 0, 0)};
    expect_endless(&problem, "in group 1 of material 0");

    problem.reflecting[2][1] = false;
    materials[0] = (tt_material){0, NUMBERS(1e6, 1), NUMBERS(1e6, 0, 0, 0)};
    expect_endless(&problem, "materials[0].scatter[0]: the walk would never end in practice");

    materials[0] = (tt_material){0, no_cross_section, NULL};
    problem.source = (tt_source){TT_SOURCE_BEAM, {0}, {0}, {1, 2, 0}};
    expect_endless(&problem, "source: the walk would never end");
    problem.source.direction[2] = -0.1;
    tt_walk_destroy(make_problem_walk(&problem));
}

static void too_many_cells_are_refused(void **state)
{
    (void)state;
    static tt_region nested[300];
    for (int index = 0; index < 300; index++) {
        const double half = 300 - index;
        nested[index] = (tt_region){{-half, -half, -half}, {half, half, half}, 0};
    }
    tt_problem problem = closed_problem(1, &(tt_material){0, NUMBERS(1), NULL}, 1);
    problem.regions = nested;
    problem.region_count = 300;
    tt_walk *walk = NULL;
    tt_error error;
    expect_bad_input(tt_walk_create_problem(&problem, 1, &walk, &error), &error,
                     "599 by 599 by 599");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(infinite_medium_has_its_spectrum_with_and_without_roulette),
        cmocka_unit_test(beam_attenuates_through_slabs_and_comes_back),
        cmocka_unit_test(nothing_leaks_or_sticks_at_faces_and_corners),
        cmocka_unit_test(endless_problems_are_refused),
        cmocka_unit_test(too_many_cells_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
