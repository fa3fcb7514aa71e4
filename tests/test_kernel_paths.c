/* Each path of the tuned GPU kernel runs where it should, and gives the reference's sums. */
#include "core/numbers.h"
#include "tally/tally.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DISTINCT = 20000, RESPONSES = 12 };

typedef struct scenario {
    const char *name;
    unsigned paths, shunned; /* techniques that must run, and that must not */
    tt_mesh_options mesh;
    double reach; /* of the segments' starts */
    int groups, responses;
    bool sparse, wild_weights, listed_if_exact;
    int64_t times, call; /* copies of the segments, and segments a call; 0: 21 copies, in one call
                            that is too large to be gathered */
} scenario;

#define CUBE(half, count)                                                                          \
    {                                                                                              \
        .axis = {                                                                                  \
            EVEN_AXIS(-(half), half, count),                                                       \
            EVEN_AXIS(-(half), half, count),                                                       \
            EVEN_AXIS(-(half), half, count)                                                        \
        }                                                                                          \
    }
#define ROUND(kind, ...)                                                                           \
    {                                                                                              \
        kind, .axis = { EVEN_AXIS(0, 5, 20), __VA_ARGS__ }                                         \
    }
/* The cube from -5 to 5, with six tetrahedra in each of `count` cubed voxels. */
#define SHAKEN(count)                                                                              \
    {                                                                                              \
        TT_TETRAHEDRAL, .axis = { EVEN_AXIS(-5, 5, count) }                                        \
    }
#define CIRCLE(count) EVEN_AXIS(0, 2 * M_PI, count)

enum {
    CACHED_COLUMN = TT_SLAB_TABLE | TT_HOT_CACHE,
    CACHED_LIST = TT_CROSSING_LIST | TT_HOT_CACHE
};

static const scenario scenarios[] = {
    {"hot spot", CACHED_COLUMN, TT_CROSSING_LIST, CUBE(5, 41), .reach = 0.3},
    {"hot spot in groups", CACHED_COLUMN, TT_CROSSING_LIST, CUBE(5, 21), 0.3, .groups = 3},
    {"faint hot spot", CACHED_COLUMN | TT_SECTOR_MERGE, TT_CROSSING_LIST, CUBE(4, 161),
     .reach = 0.1},
    {"spread", TT_SECTOR_MERGE, TT_HOT_CACHE, CUBE(12, 96), .reach = 12},
    {"wild weights", TT_CACHED_DOUBLES, 0, CUBE(5, 21), 0.3, .wild_weights = true},
    {"small calls", TT_GATHER | TT_HOT_CACHE, 0, CUBE(5, 21), 0.3, .call = 3001},
    {"a response", CACHED_COLUMN, TT_CROSSING_LIST, CUBE(5, 41), 0.3, .responses = 1,
     .listed_if_exact = true},
    {"a response of wild weights", CACHED_COLUMN | TT_CACHED_DOUBLES, TT_CROSSING_LIST, CUBE(5, 41),
     0.3, .groups = 2, .responses = 1, .wild_weights = true, .listed_if_exact = true},
    {"a response, spread", TT_SECTOR_MERGE, TT_HOT_CACHE, CUBE(12, 96), 12, .responses = 1,
     .listed_if_exact = true},
    {"three responses, spread", TT_CROSSING_LIST, TT_HOT_CACHE, CUBE(12, 64), 12, .responses = 3},
    {"responses in two launches", CACHED_LIST, 0, CUBE(5, 11), 0.3, .responses = RESPONSES},
    {"responses of wild weights", CACHED_LIST | TT_CACHED_DOUBLES, 0, CUBE(5, 11), 0.3,
     .responses = 3, .wild_weights = true},
    {"sparse", CACHED_COLUMN, TT_CROSSING_LIST, CUBE(5, 41), 0.3, .sparse = true,
     .listed_if_exact = true},
    {"sparse, spread", TT_SECTOR_MERGE, TT_HOT_CACHE, CUBE(12, 96), 12, .sparse = true,
     .listed_if_exact = true},
    {"a sparse response", CACHED_LIST, 0, CUBE(5, 41), 0.3, .responses = 1, .sparse = true},
    {"a long axis",
     CACHED_LIST,
     TT_SLAB_TABLE,
     {.axis = {EVEN_AXIS(-500, 500, 9000), EVEN_AXIS(-1, 1, 2), EVEN_AXIS(-1, 1, 2)}},
     .reach = 0.3},
    {"rings", TT_HOT_CACHE, TT_CROSSING_LIST,
     ROUND(TT_CYLINDRICAL, CIRCLE(1), EVEN_AXIS(-5, 5, 20)), 1, .listed_if_exact = true},
    {"sectors", TT_HOT_CACHE, TT_CROSSING_LIST,
     ROUND(TT_CYLINDRICAL, CIRCLE(8), EVEN_AXIS(-5, 5, 20)), 1, .listed_if_exact = true},
    {"shells", TT_HOT_CACHE, TT_CROSSING_LIST,
     ROUND(TT_SPHERICAL, EVEN_AXIS(0, M_PI, 1), CIRCLE(1)), 1, .listed_if_exact = true},
    {"cones", TT_HOT_CACHE, TT_CROSSING_LIST, ROUND(TT_SPHERICAL, EVEN_AXIS(0, M_PI, 5), CIRCLE(8)),
     1, .listed_if_exact = true},
    {"a response in sectors", CACHED_LIST, 0,
     ROUND(TT_CYLINDRICAL, CIRCLE(8), EVEN_AXIS(-5, 5, 20)), 1, .responses = 1},
    {"tetrahedra", TT_HOT_CACHE, TT_CROSSING_LIST, SHAKEN(8), 1, .listed_if_exact = true},
    {"groups in tetrahedra", TT_HOT_CACHE | TT_CACHED_DOUBLES, TT_CROSSING_LIST, SHAKEN(8), 6,
     .groups = 3, .wild_weights = true, .listed_if_exact = true},
    {"responses in sparse tetrahedra", CACHED_LIST, 0, SHAKEN(8), 1, .responses = 2,
     .sparse = true},
    /* The sums of these are far beyond the GPU's cache. */
    {"sorted by cell", TT_BUCKET_SORT, 0, CUBE(35, 280), 36, .times = 200},
    {"sorted by group", TT_BUCKET_SORT, 0, CUBE(10, 80), 10, .groups = 40, .times = 200},
    {"sorted in tetrahedra", TT_BUCKET_SORT, 0, SHAKEN(20), 5, .groups = 450, .times = 200},
    {"few busy voxels", 0, TT_BUCKET_SORT, CUBE(35, 280), 3, .times = 200},
    {"groups of few busy voxels", 0, TT_BUCKET_SORT, CUBE(10, 80), 1, .groups = 40, .times = 200},
};

static tt_buffer segments_of(const scenario *which)
{
    tt_buffer segments = random_segments(which - scenarios, DISTINCT, which->reach, 3);
    for (int64_t n = 0; n < segments.count; n++) {
        segments.energy[n] = pow(1e7, (double)(n * 7919 % DISTINCT) / DISTINCT);
        segments.weight[n] *= which->wild_weights ? ldexp(1, (int)(n % 60) - 30) : 1;
    }
    return segments;
}

static tt_mesh *mesh_of(const scenario *which)
{
    if (which->mesh.kind != TT_TETRAHEDRAL) {
        return make_mesh(&which->mesh);
    }
    const tt_axis *side = &which->mesh.axis[0];
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_shaken_cube(side->count,
                                         (side->high - side->low) / (double)side->count,
                                         TT_MAX_SHAKE, 1, &mesh, &error));
    return mesh;
}

static tt_tally *make_for(const scenario *which, const char *kernel, bool exact, unsigned disabled)
{
    static const double energies[] = {1, 50, 1e4, 1e7};
    static const double values[RESPONSES + 3] = {1, 2, 7, 3, 0.5, 4, 9, 1, 2, 6, 3, 8, 5, 1, 2};
    static const char names[RESPONSES][2] = {"a", "b", "c", "d", "e", "f",
                                             "g", "h", "i", "j", "k", "l"};
    tt_response responses[RESPONSES];
    for (int n = 0; n < RESPONSES; n++) {
        responses[n] = (tt_response){names[n], 4, energies, .value = values + n};
    }
    double edges[which->groups + 1];
    for (int n = 0; n <= which->groups; n++) {
        edges[n] = pow(1e7, n / (which->groups + 0.1));
    }
    tt_mesh *mesh = mesh_of(which);
    const tt_tally_options options = {.mesh = mesh,
                                      .kernel = kernel,
                                      .groups = which->groups,
                                      .energy_edges = which->groups > 0 ? edges : NULL,
                                      .response_count = which->responses,
                                      .responses = which->responses > 0 ? responses : NULL,
                                      .exact = exact,
                                      .storage =
                                          which->sparse ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
    tt_tally *tally = make_tuned_tally(&options, (tt_tuning){.disabled = disabled});
    tt_mesh_destroy(mesh);
    return tally;
}

/* Gives the means and the techniques that ran, and destroys the tally. */
static bin_values finish(tt_tally *tally, const tt_buffer *segments, int64_t call, unsigned *paths)
{
    const tt_segments all = tt_buffer_segments(segments);
    call = call > 0 ? call : all.count;
    for (int64_t first = 0; first < all.count; first += call) {
        const tt_segments slice = tt_segments_slice(&all, first, tt_min(call, all.count - first));
        EXPECT_OK(tt_tally_score(tally, &slice, &error));
    }
    EXPECT_OK(tt_tally_end_batch(tally, all.count / DISTINCT, &error));
    *paths = tt_tally_paths(tally);
    const bin_values means = read_cut_means(tally);
    tt_tally_destroy(tally);
    return means;
}

static void expect_paths(const scenario *which, unsigned paths, unsigned wanted, unsigned shunned)
{
    if ((paths & wanted) != wanted || (paths & shunned) != 0) {
        fail_msg("%s: techniques %#x ran; %#x should and %#x should not", which->name, paths,
                 wanted, shunned);
    }
}

static void check(const scenario *which, bool exact)
{
    tt_buffer distinct = segments_of(which);
    const tt_segments once = tt_buffer_segments(&distinct);
    tt_buffer segments = repeat_segments(&once, which->times > 0 ? which->times : 21, TT_DEVICE);
    unsigned paths = 0;
    bin_values expected = finish(make_for(which, "sequential", false, 0), &distinct, 0, &paths);
    if (exact) { /* the naive kernel has no technique, and other tests hold it to the reference */
        const bin_values naive =
            finish(make_for(which, "cuda-track-naive", true, 0), &segments, 0, &paths);
        free(expected.value);
        expected = naive;
    }
    /* Exact sums are never cached as doubles. */
    unsigned wanted = TT_TRACK_QUEUE | (which->paths & ~(exact ? TT_CACHED_DOUBLES : 0U));
    if (exact && wanted & TT_HOT_CACHE) { /* their misses go to backing sums */
        wanted &= ~TT_SECTOR_MERGE;
    }
    if (exact && which->listed_if_exact) {
        wanted = (wanted & ~TT_SECTOR_MERGE) | TT_CROSSING_LIST;
    }
    for (int n = -1; n < (exact ? tt_technique_count : 0); n++) {
        const unsigned off = n < 0 ? 0 : tt_techniques[n].flag;
        if (n >= 0 &&
            (!(off & (wanted | TT_BRICKS)) || strcmp(tt_techniques[n].kernel, "cuda-track") != 0)) {
            continue;
        }
        const bin_values got =
            finish(make_for(which, "cuda-track", exact, off), &segments, which->call, &paths);
        expect_paths(which, paths, off ? TT_TRACK_QUEUE : wanted,
                     off ? off : which->shunned & ~wanted);
        expect_bins(which->name, got, expected, exact ? 0 : 1e-10, 0);
    }
    free(expected.value);
    tt_buffer_free(&segments);
    tt_buffer_free(&distinct);
}

static void check_all(bool exact)
{
    need_gpu();
    for (size_t n = 0; n < sizeof scenarios / sizeof *scenarios; n++) {
        check(&scenarios[n], exact);
    }
}

static void every_path_gives_the_reference(void **state)
{
    (void)state;
    check_all(false);
}

static void techniques_change_no_bit(void **state)
{
    (void)state;
    check_all(true);
}

static unsigned paths_of_call(tt_tally *tally, const scenario *which, int64_t times)
{
    tt_buffer distinct = segments_of(which);
    const tt_segments once = tt_buffer_segments(&distinct);
    tt_buffer copies = repeat_segments(&once, times, TT_DEVICE);
    const tt_segments segments = tt_buffer_segments(&copies);
    tally->workspaces.paths = 0;
    EXPECT_OK(tt_tally_score(tally, &segments, &error));
    const unsigned paths = tt_tally_paths(tally);
    tt_buffer_free(&copies);
    tt_buffer_free(&distinct);
    return paths;
}

static void a_new_batch_finds_its_source_again(void **state)
{
    (void)state;
    need_gpu();
    const scenario *at_source = &scenarios[0];
    const scenario *spread = &scenarios[3];
    tt_tally *tally = make_for(spread, "cuda-track", false, 0);
    assert_true(paths_of_call(tally, at_source, 21) & TT_HOT_CACHE);
    assert_false(paths_of_call(tally, spread, 150) & TT_HOT_CACHE);
    assert_false(paths_of_call(tally, at_source, 21) & TT_HOT_CACHE); /* no survey is due */
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    assert_true(paths_of_call(tally, at_source, 21) & TT_HOT_CACHE);
    tt_tally_destroy(tally);
}

/* The cache takes 64% of this walk's crossings on the one mesh, and 35% on the other. */
static void a_walk_gets_the_sink_that_its_tracks_would(void **state)
{
    (void)state;
    need_gpu();
    tt_walk_options options = tt_walk_defaults();
    options.mean_free_path = 1;
    tt_walk *walk = make_walk(&options);
    const scenario cases[] = {
        {"narrow", TT_HOT_CACHE, TT_SECTOR_MERGE, CUBE(12.625, 101), .times = 1},
        {"wide", TT_HOT_CACHE | TT_SECTOR_MERGE, 0, CUBE(12.625, 191), .times = 1}};
    for (const scenario *which = cases; which < cases + 2; which++) {
        tt_tally *tally = make_for(which, "cuda-fused", false, 0);
        EXPECT_OK(tt_tally_run(tally, walk, 0, 100000, &error));
        expect_paths(which, tt_tally_paths(tally), which->paths, which->shunned);
        tt_tally_destroy(tally);
    }
    tt_walk_destroy(walk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_reference),
        cmocka_unit_test(techniques_change_no_bit),
        cmocka_unit_test(a_new_batch_finds_its_source_again),
        cmocka_unit_test(a_walk_gets_the_sink_that_its_tracks_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
