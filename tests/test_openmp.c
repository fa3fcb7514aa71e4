/* Every vector width and every way of sharing sums, against the reference. */
#include "core/numbers.h"
#include "tally/tuning.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* What to switch off for each width. A processor that lacks one runs the next narrower. */
static const unsigned widths[] = {0, TT_AVX512, TT_AVX512 | TT_AVX2, TT_VECTORS | TT_PREFETCH};
enum {
    OWN_TECHNIQUES = TT_VECTORS | TT_AVX512 | TT_AVX2 | TT_PREFETCH | TT_PRIVATE_SUMS | TT_EXCHANGE
};

static const double uneven[] = {-4, -3.999, -3.99, -3.5, -1, -1e-9, 0, 1e-9, 0.5, 0.51, 3, 4};
static const tt_mesh_options cube = {
    .axis = {{8, -4, 4, NULL}, {16, -4, 4, NULL}, {7, -3, 4, NULL}}};
static const tt_mesh_options fine = {
    .axis = {{60, -4, 4, NULL}, {50, -4, 4, NULL}, {40, -4, 4, NULL}}};
static const tt_mesh_options needle = {
    .axis = {{3000, -4, 4, NULL}, {1, -1, 1, NULL}, {1, 0, 2, NULL}}};
static const tt_mesh_options rectilinear = {
    .axis = {{.count = 11, .edges = uneven}, {3, -1, 2, NULL}, {.count = 9, .edges = uneven + 1}}};
static const tt_mesh_options cylinder = {
    .kind = TT_CYLINDRICAL, .axis = {{4, 0, 4, NULL}, {4, 0, 2 * M_PI, NULL}, {4, -2, 2, NULL}}};

typedef struct trial {
    const tt_mesh_options *mesh;
    tt_tally_options options;
    tt_segments segments;
    int64_t batches;  /* 0: one, with no plan */
    unsigned sharing; /* how its threads should add to the same sums */
} trial;

typedef struct outcome {
    tt_counts counts;
    unsigned paths;
    int64_t bins, words_per_bin;
    int64_t *bin, *words;
} outcome;

/* In two calls, as the second must find the kernel's memory clean. */
static void score(tt_tally *tally, const trial *test)
{
    const int64_t count = test->segments.count;
    const tt_segments parts[] = {tt_segments_slice(&test->segments, 0, count / 2),
                                 tt_segments_slice(&test->segments, count / 2, count - count / 2)};
    EXPECT_OK(tt_tally_plan(tally, count, test->batches > 0 ? test->batches : 1, 0, &error));
    for (int n = 0; n < 2; n++) {
        EXPECT_OK(test->batches > 0 ? tt_tally_score_histories(tally, &parts[n], &error)
                                    : tt_tally_score(tally, &parts[n], &error));
    }
    EXPECT_OK(tt_tally_advance(tally, count, &error));
}

static outcome run(const trial *test, const char *kernel, unsigned disabled)
{
    tt_mesh *mesh = NULL;
    tt_tally *tally = NULL;
    EXPECT_OK(tt_mesh_create(test->mesh, &mesh, &error));
    tt_tally_options options = test->options;
    options.mesh = mesh;
    options.kernel = kernel;
    EXPECT_OK(tt_tally_create_tuned(&options, (tt_tuning){.disabled = disabled}, &tally, &error));
    score(tally, test);
    const tt_axis *axis = test->mesh->axis;
    const int64_t bins = axis[0].count * axis[1].count * axis[2].count * (options.groups + 1);
    unsigned extras = 0;
    EXPECT_OK(tt_tally_extras(tally, TT_ENDED_BATCHES, &extras, &error));
    outcome got = {.words_per_bin = tt_tally_state_width(tally, TT_ENDED_BATCHES, extras)};
    got.bin = malloc(bins * sizeof *got.bin);
    got.words = malloc(bins * got.words_per_bin * sizeof *got.words);
    EXPECT_OK(tt_tally_export_state(tally, TT_ENDED_BATCHES, extras, 0, bins, got.bin, got.words,
                                    &got.bins, &error));
    EXPECT_OK(tt_tally_counts(tally, &got.counts, &error));
    got.paths = tt_tally_paths(tally);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    return got;
}

static void forget(outcome *got)
{
    free(got->bin);
    free(got->words);
}

static void expect_close(double value, double reference)
{
    assert_true(fabs(value - reference) <= 1e-11 * fabs(reference));
}

/* Frees what it got. */
static void expect_same(outcome got, const outcome *reference, bool exact)
{
    assert_true(reference->bins > 0);
    assert_int_equal(got.counts.segments, reference->counts.segments);
    assert_int_equal(got.counts.crossings, reference->counts.crossings);
    assert_int_equal(got.counts.segments_outside_energy, reference->counts.segments_outside_energy);
    assert_int_equal(got.counts.segments_without_response,
                     reference->counts.segments_without_response);
    expect_close(got.counts.length, reference->counts.length);
    assert_int_equal(got.bins, reference->bins);
    assert_int_equal(got.words_per_bin, reference->words_per_bin);
    assert_int_equal(memcmp(got.bin, reference->bin, got.bins * sizeof *got.bin), 0);
    for (int64_t n = 0; n < got.bins * got.words_per_bin; n++) {
        if (!exact) {
            expect_close(tt_double_of(got.words[n]), tt_double_of(reference->words[n]));
        } else if (got.words[n] != reference->words[n]) {
            fail_msg("bin %ld differs", (long)got.bin[n / got.words_per_bin]);
        }
    }
    forget(&got);
}

/* The techniques that one thread should use on this processor. */
static unsigned paths_without(unsigned disabled)
{
    const unsigned common = (TT_VECTORS | TT_PREFETCH) & ~disabled;
#ifdef __x86_64__
    if ((common & TT_VECTORS) && !(disabled & TT_AVX512) && __builtin_cpu_supports("avx512dq")) {
        return common | TT_AVX512;
    }
    if ((common & TT_VECTORS) && !(disabled & TT_AVX2) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma")) {
        return common | TT_AVX2;
    }
#endif
    return common;
}

static void check(const trial *test, unsigned disabled, unsigned sharing, const outcome *reference)
{
    const outcome got = run(test, "openmp", disabled);
    assert_int_equal(got.paths & OWN_TECHNIQUES, paths_without(disabled) | sharing);
    expect_same(got, reference, test->options.exact);
}

static void check_widths(const trial *test)
{
    omp_set_num_threads(1);
    outcome reference = run(test, "sequential", 0);
    for (size_t n = 0; n < sizeof widths / sizeof *widths; n++) {
        check(test, widths[n], 0, &reference);
    }
    forget(&reference);
}

static void check_threads(const trial *test, int threads)
{
    omp_set_num_threads(1);
    outcome reference = run(test, "sequential", 0);
    omp_set_num_threads(threads);
    check(test, 0, test->sharing, &reference);
    check(test, TT_PRIVATE_SUMS, TT_EXCHANGE, &reference);
    forget(&reference);
}

static tt_tally_options with_spectrum(tt_tally_options options)
{
    static const double edges[] = {10, 1e3, 1e6};
    static const double energies[] = {50, 1e4, 1e7};
    static const double values[] = {1e-3, 2, 7};
    static const tt_response dose = {"dose", 3, energies, .value = values};
    options.groups = 2;
    options.energy_edges = edges;
    options.response_count = 1;
    options.responses = &dose;
    return options;
}

static void check_mesh(const tt_mesh_options *mesh, const tt_buffer *input)
{
    trial test = {mesh, {.exact = true}, .segments = tt_buffer_segments(input)};
    check_widths(&test);
    test.options.edge_rule = TT_EDGE_LOWER;
    test.segments.weight = NULL;
    check_widths(&test);
    test.options = with_spectrum(test.options);
    check_widths(&test);
}

static void every_width_gives_the_same_bits(void **state)
{
    (void)state;
    const tt_mesh_options *meshes[] = {&cube, &rectilinear, &needle};
    tt_buffer inputs[] = {random_segments(1, 3001, 5, 6), lattice_segments(2, 9003)};
    for (int64_t n = 0; n < inputs[0].count; n += 7) {
        inputs[0].weight[n] *= n % 2 ? -1 : 0;
    }
    for (int input = 0; input < 2; input++) {
        for (int mesh = 0; mesh < 3; mesh++) {
            check_mesh(meshes[mesh], &inputs[input]);
        }
        for (const sample_mesh *sample = sample_meshes; sample->name != NULL; sample++) {
            check_mesh(&sample->options, &inputs[input]);
        }
        tt_buffer_free(&inputs[input]);
    }
}

static void threads_lose_no_score(void **state)
{
    (void)state;
    tt_buffer input = random_segments(3, 60000, 4, 3);
    const tt_segments all = tt_buffer_segments(&input);
    const tt_segments some = tt_segments_slice(&all, 0, 20000);
    const trial tests[] = {
        {&cube, {0}, all, 0, TT_PRIVATE_SUMS},
        {&cube, with_spectrum((tt_tally_options){.exact = true}), all, 0, TT_PRIVATE_SUMS},
        {&cube, {.exact = true}, all, 0, TT_PRIVATE_SUMS},
        {&fine, {0}, some, 0, TT_EXCHANGE},
        /* This one outgrows its first pool. */
        {&fine, {.exact = true, .storage = TT_STORAGE_SPARSE}, some, 0, TT_EXCHANGE},
        {&fine, {0}, some, 5000, TT_EXCHANGE},
        {&cylinder, with_spectrum((tt_tally_options){.exact = true}), some, 0, TT_PRIVATE_SUMS},
    };
    for (size_t n = 0; n < sizeof tests / sizeof *tests; n++) {
        check_threads(&tests[n], 3 + (int)n % 3);
    }
    tt_buffer_free(&input);
}

static void many_threads_share_one_hot_voxel(void **state)
{
    (void)state;
    tt_buffer input = random_segments(4, 5000, 1e-3, 1e-3);
    const tt_segments few = tt_buffer_segments(&input);
    tt_buffer many = repeat_segments(&few, 100, TT_HOST);
    const tt_mesh_options odd = {.axis = {{21, -4, 4, NULL}, {21, -4, 4, NULL}, {21, -4, 4, NULL}}};
    check_threads(&(trial){&odd, {.exact = true}, tt_buffer_segments(&many), 0, TT_EXCHANGE}, 70);
    tt_buffer_free(&many);
    tt_buffer_free(&input);
}

/* With nesting allowed but teams dynamic, the kernel may get fewer threads than it plans for. */
static void runs_inside_a_parallel_region(void **state)
{
    (void)state;
    tt_buffer input = random_segments(5, 20000, 4, 3);
    const trial test = {&cube, {.exact = true}, .segments = tt_buffer_segments(&input)};
    outcome reference = run(&test, "sequential", 0);
    omp_set_num_threads(4);
    for (int levels = 1; levels <= 2; levels++) {
        outcome got[2];
        omp_set_max_active_levels(levels);
#pragma omp parallel for num_threads(2)
        for (int n = 0; n < 2; n++) {
            omp_set_dynamic(true);
            got[n] = run(&test, "openmp", n * TT_PRIVATE_SUMS);
        }
        expect_same(got[0], &reference, true);
        expect_same(got[1], &reference, true);
    }
    forget(&reference);
    tt_buffer_free(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_gives_the_same_bits),
        cmocka_unit_test(threads_lose_no_score),
        cmocka_unit_test(many_threads_share_one_hot_voxel),
        cmocka_unit_test(runs_inside_a_parallel_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
