/* Where tracks in mesh surfaces score under each edge rule, and other tracks at the limits. */
#include "tests/support/bins.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const tt_mesh_options box = {
    .axis = {EVEN_AXIS(0, 4, 2), EVEN_AXIS(0, 4, 2), EVEN_AXIS(0, 4, 2)}};
static const tt_mesh_options cylinder = {
    .kind = TT_CYLINDRICAL,
    .axis = {EVEN_AXIS(0, 10, 2), EVEN_AXIS(0, 2 * M_PI, 8), EVEN_AXIS(-2, 2, 2)}};
static const tt_mesh_options half_pipe = {
    .kind = TT_CYLINDRICAL,
    .axis = {EVEN_AXIS(5, 10, 1), EVEN_AXIS(M_PI_2, 3 * M_PI_2, 2), EVEN_AXIS(-2, 2, 1)},
    .origin = {100, 0, 1}};
static const tt_mesh_options sphere = {
    .kind = TT_SPHERICAL,
    .axis = {EVEN_AXIS(0, 10, 2), EVEN_AXIS(0, M_PI, 4), EVEN_AXIS(0, 2 * M_PI, 4)}};
static const tt_mesh_options dome = {
    .kind = TT_SPHERICAL,
    .axis = {EVEN_AXIS(0, 10, 1), EVEN_AXIS(0, M_PI_2, 1), EVEN_AXIS(0, 2 * M_PI, 1)}};

/* A segment that scores 1 in one voxel, given by the digits of i, j and k, or scores nothing. */
typedef struct placement {
    const char *what;
    const tt_mesh_options *mesh;
    double position[3], direction[3], length;
    const char *voxel[2]; /* by edge rule */
} placement;

static const placement placements[] = {
    {"in an inner plane", &box, {2, 1, 0}, {0, 0, 1}, 1, {"100", "000"}},
    {"in the low face", &box, {0, 1, 0}, {-0.0, 0, 1}, 1, {"000", "000"}},
    {"along the top edge", &box, {4, 4, 0}, {0, 0, 1}, 1, {NULL, "110"}},
    {"leaning up from a plane", &box, {2, 1, 0}, {5e-324, 0, 1}, 1, {"100", "100"}},
    {"from 1e15 away", &box, {-1e15, 1, 1}, {1, 0, 0}, 1e15 + 1, {"000", "000"}},

    {"on the axis", &cylinder, {0, -0.0, 0}, {0, 0, 1}, 1, {"001", "001"}},
    {"in an inner radius", &cylinder, {4, 3, 0}, {0, 0, 1}, 1, {"101", "001"}},
    {"in the outer radius", &cylinder, {8, 6, 0}, {0, 0, 1}, 1, {NULL, "101"}},
    {"leaning in from a radius", &cylinder, {4, 3, 0}, {-1e-20, 3e-21, 1}, 1, {"001", "001"}},
    {"leaning in from outside", &cylinder, {8, 6, 0}, {0, -5e-324, 1}, 1, {"101", "101"}},
    {"grazing in", &cylinder, {10, 0x1p-30, 0}, {-0x1p-60 / 10, 0, 1}, 1.5, {"101", "101"}},
    {"leaning off the axis", &cylinder, {0, 0, 0}, {-1e-300, -5e-324, 1}, 1, {"041", "041"}},
    {"off a radius by its tangent", &cylinder, {0, 5, 1}, {-1, 0, 0}, 1, {"121", "121"}},
    {"in phi = 0", &cylinder, {1, 0, 1}, {1, 0, 0}, 1, {"001", "001"}},
    {"leaning below phi = 0", &cylinder, {1, 0, 1}, {1, -5e-324, 0}, 1, {"071", "071"}},
    {"in phi = pi", &cylinder, {-1, -0.0, 1}, {1, 0, 0}, 1, {"041", "031"}},
    {"on a diagonal", &cylinder, {1, 1, 1}, {M_SQRT1_2, M_SQRT1_2, 0}, 1, {"011", "011"}},
    {"in a z plane", &cylinder, {2, 1, 0}, {1, 0, 0}, 1, {"001", "000"}},
    {"in the top", &cylinder, {2, 1, 2}, {1, 0, 0}, 1, {NULL, "001"}},
    {"too far off to square", &cylinder, {1e300, -1e300, 0}, {1, 0, 0}, 1e308, {NULL, NULL}},

    {"in the wall of the hole", &half_pipe, {96, 3, 0}, {0, 0, 1}, 1, {"000", "000"}},
    {"in the first phi plane", &half_pipe, {100, 6, 0}, {0, -1, 0}, 9, {"000", "000"}},
    {"in the last phi plane", &half_pipe, {100, -6, 0}, {0, 1, 0}, 9, {NULL, "010"}},
    {"through the gap and the hole", &half_pipe, {120, 0, 0}, {-1, 0, 0}, 26, {"010", "000"}},

    {"up from the centre", &sphere, {0, 0, 0}, {0, 0, 1}, 1, {"000", "000"}},
    {"down the axis", &sphere, {0, 0, -6}, {0, 0, -1}, 1, {"130", "130"}},
    {"in the equator", &sphere, {1, 1, 0}, {1, 0, -0.0}, 1, {"020", "010"}},
    {"just above the equator", &sphere, {1, 1, 5e-324}, {1, 0, 0}, 1, {"010", "010"}},
    {"leaning up from the equator", &sphere, {1, 1, 0}, {1, 0, 5e-324}, 1, {"010", "010"}},
    {"leaning down from the equator", &sphere, {2, 1, 0}, {-1, 0, -1e-20}, 1, {"020", "020"}},
    {"on a diagonal", &sphere, {0, 0, 0}, {0, M_SQRT1_2, M_SQRT1_2}, 1, {"011", "010"}},

    {"in the base", &dome, {1, 1, 0}, {0, 1, 0}, 1, {NULL, "000"}},
    {"up the axis through the centre", &dome, {0, 0, -20}, {0, 0, 1}, 21, {"000", "000"}},
};

static void check_placement(const placement *place, const tt_tally_options *options,
                            const tt_buffer *segment)
{
    const bin_values expected = zero_bins(voxel_count(options->mesh));
    const char *digits = place->voxel[options->edge_rule];
    if (digits != NULL) {
        const int64_t index[] = {digits[0] - '0', digits[1] - '0', digits[2] - '0'};
        expected.value[voxel_number(options->mesh, index)] = 1;
    }
    char what[128];
    snprintf(what, sizeof what, "%s, edge rule %d", place->what, options->edge_rule);
    expect_bins(what, tally_once(options, segment, 1), expected, 1e-14, 0);
    free(expected.value);
}

static void tracks_in_surfaces_follow_the_edge_rule(const tt_kernel_info *kernel)
{
    for (size_t n = 0; n < sizeof placements / sizeof *placements; n++) {
        const placement *place = &placements[n];
        tt_segment segment = {.length = place->length};
        memcpy(segment.position, place->position, sizeof segment.position);
        memcpy(segment.direction, place->direction, sizeof segment.direction);
        tt_buffer buffer = {0};
        append_segment(&buffer, &segment);
        tt_mesh *mesh = make_mesh(place->mesh);
        for (int rule = 0; rule < 2 && kernel_takes(kernel, place->mesh->kind); rule++) {
            const tt_tally_options options = {
                .mesh = mesh, .kernel = kernel->name, .edge_rule = rule};
            check_placement(place, &options, &buffer);
        }
        tt_mesh_destroy(mesh);
        tt_buffer_free(&buffer);
    }
}

/* The same mesh, `scale` times the size. */
static tt_mesh *scale_mesh(const tt_mesh *mesh, double scale)
{
    tt_mesh_options options = *tt_mesh_describe(mesh);
    double edges[3][32];
    for (int a = 0; a < 3; a++) {
        const bool angle =
            options.kind != TT_CARTESIAN && (a == 1 || (a == 2 && options.kind == TT_SPHERICAL));
        assert_true(options.axis[a].count < 32);
        for (int64_t n = 0; n <= options.axis[a].count; n++) {
            edges[a][n] = options.axis[a].edges[n] * (angle ? 1 : scale);
        }
        options.axis[a].edges = edges[a];
        options.origin[a] *= scale;
    }
    return make_mesh(&options);
}

/* Weights shrink as lengths grow, so that the scores stay the same. */
static bin_values tally_at_scale(tt_tally_options options, double scale)
{
    tt_buffer segments = random_segments(1, 1000, 6 * scale, 15 * scale);
    for (int64_t n = 0; n < segments.count; n++) {
        segments.weight[n] /= scale;
    }
    tt_mesh *mesh = scale_mesh(options.mesh, scale);
    options.mesh = mesh;
    const bin_values means = tally_once(&options, &segments, 1);
    tt_mesh_destroy(mesh);
    tt_buffer_free(&segments);
    return means;
}

static void check_scales(const char *name, const tt_tally_options *options)
{
    const double scales[] = {0x1p-200, 0x1p-30, 0x1p30, 0x1p200};
    const bin_values expected = tally_at_scale(*options, 1);
    for (size_t n = 0; n < sizeof scales / sizeof *scales; n++) {
        expect_bins(name, tally_at_scale(*options, scales[n]), expected, 1e-10, 1e-12);
    }
    free(expected.value);
}

static void the_unit_of_length_changes_nothing(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_scales);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(tracks_in_surfaces_follow_the_edge_rule),
                                        KERNEL_TEST(the_unit_of_length_changes_nothing)};
    return run_kernel_tests("edges and limits", tests, sizeof tests / sizeof *tests);
}
