/* Seeded random tallies, fed in random ways: every kernel against the reference in one call. */
#include "core/numbers.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/tetrahedra.h"
#include "tests/support/times.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Trials on axes come first, then those on tetrahedra, then both with time and material bins, and
 * then both with any details, fed as slots too. */
enum { FIRST_ON_TETRAHEDRA = 48, FIRST_WITH_TIME = 68, FIRST_WITH_ANY = 95, TRIALS = 135 };
enum { DISTINCT = 600, SEGMENTS_PER_HISTORY = 3 };

typedef struct trial {
    tt_tally_options options;
    tt_tally_details details;
    tt_array_buffer segments;
    int64_t histories, batches;
    int64_t longest_call;
    bool planned, as_slots;
    tt_memory memory;
} trial;

static const double edges[] = {10, 1e5, 2e6, 5e6, 9e6};
static const double times[] = {-0.5, 0, 1.5, 2, 6};
static const int32_t materials[] = {2, 0, 7};
static const double points[] = {50, 1e6, 4e6, 1e7};
static const double values[] = {1e-3, 2, 7, 0, 3, 1e4};
static const tt_response responses[] = {
    {"log-log", 4, points, .value = values},
    {"steps", 3, points, points + 1, values + 1, (const int32_t[]){0, 2, 2}},
    {"partly linear", 4, points, .value = values + 2}};
static const int32_t *const particles[] = {(const int32_t[]){1, 2, 1, 2},
                                           (const int32_t[]){0, 0, 1}, NULL};

static bool one_in(random_stream *stream, int64_t chances)
{
    return random_integer(stream, 1, chances) == 1;
}

static tt_mesh *draw_mesh(random_stream *stream, uint64_t seed, const tt_kernel_info *kernel)
{
    if (seed >= FIRST_ON_TETRAHEDRA && (seed < FIRST_WITH_TIME || seed % 3 == 0) &&
        kernel_takes(kernel, TT_TETRAHEDRAL)) {
        return make_tet_sample(seed % TET_SAMPLES);
    }
    int count = 0;
    while (sample_meshes[count].name != NULL) {
        count++;
    }
    for (;;) {
        const tt_mesh_options *options =
            &sample_meshes[random_integer(stream, 0, count - 1)].options;
        if (kernel_takes(kernel, options->kind)) {
            return make_mesh(options);
        }
    }
}

static tt_tally_details draw_details(random_stream *stream, uint64_t seed)
{
    tt_tally_details details = {.time_edges = times, .materials = materials};
    if (seed >= FIRST_WITH_TIME && (seed < FIRST_WITH_ANY || one_in(stream, 2))) {
        details.time_bins = (int32_t)random_integer(stream, 0, 4);
        details.material_bins = (int32_t)random_integer(stream, details.time_bins == 0, 3);
    }
    if (seed >= FIRST_WITH_ANY) {
        details.interpolation = (tt_interpolation)random_integer(stream, TT_LOG_LOG, TT_HISTOGRAM);
        details.response_particles = one_in(stream, 3) ? NULL : particles;
        details.source_rate = one_in(stream, 2) ? 3e7 : 0;
        details.diagnose = one_in(stream, 3);
    }
    return details;
}

/* Every fourth trial has enough segments for the kernel's tuned paths. */
static trial draw_trial(uint64_t seed, const tt_kernel_info *kernel)
{
    random_stream stream = {seed};
    trial drawn = {.options = {.mesh = draw_mesh(&stream, seed, kernel)}};
    tt_tally_options *options = &drawn.options;
    options->groups = one_in(&stream, 2) ? (int32_t)random_integer(&stream, 1, 4) : 0;
    options->energy_edges = options->groups > 0 ? edges : NULL;
    options->response_count = one_in(&stream, 2) ? (int32_t)random_integer(&stream, 1, 3) : 0;
    options->responses = options->response_count > 0 ? responses : NULL;
    options->edge_rule = one_in(&stream, 2) ? TT_EDGE_LOWER : TT_EDGE_UPPER;
    options->exact = one_in(&stream, 2);
    options->storage = one_in(&stream, 3) ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;

    tt_buffer distinct = one_in(&stream, 3)
                             ? lattice_segments(seed, DISTINCT)
                             : random_segments(seed, DISTINCT, one_in(&stream, 2) ? 1.5 : 6, 5);
    const tt_segments once = tt_buffer_segments(&distinct);
    const int64_t repeats = seed % 4 == 0 ? many_segments(kernel) / 3 / DISTINCT + 1 : 1;
    tt_buffer repeated = repeat_segments(&once, repeats, TT_HOST);
    drawn.segments = with_random_times(&repeated, seed);
    tt_buffer_free(&repeated);
    tt_buffer_free(&distinct);
    for (int64_t n = 0; n < drawn.segments.count; n++) {
        drawn.segments.history[n] = n / SEGMENTS_PER_HISTORY;
        drawn.segments.weight[n] *= random_uniform(&stream, 0.5, 1);
    }
    drawn.histories = drawn.segments.count / SEGMENTS_PER_HISTORY;
    drawn.planned = one_in(&stream, 2);
    drawn.batches = drawn.planned && one_in(&stream, 2)
                        ? drawn.histories / random_integer(&stream, 1, 3)
                        : random_integer(&stream, 1, 4);
    drawn.longest_call = 2 * drawn.segments.count >> random_integer(&stream, 0, 6);
    drawn.memory =
        kernel->on_gpu ? (tt_memory)random_integer(&stream, TT_HOST, TT_DEVICE) : TT_HOST;
    drawn.details = draw_details(&stream, seed);
    drawn.as_slots = seed >= FIRST_WITH_ANY && !drawn.planned && !drawn.details.diagnose;
    return drawn;
}

static void feed_in_calls(tt_tally *tally, const trial *drawn, const tt_extended_segments *all,
                          random_stream *stream)
{
    for (int64_t first = 0; first < all->segments.count;) {
        const int64_t count =
            tt_min(random_integer(stream, 0, drawn->longest_call), all->segments.count - first);
        const tt_extended_segments call = tt_extended_slice(all, first, count);
        tt_slots slots = slots_over(&call);
        /* The last history is not 0. Slots without a mask would pass as segments. */
        slots.live = (tt_strided){all->segments.history + all->segments.count - 1, TT_INT64, 0};
        EXPECT_OK(drawn->planned    ? tt_tally_score_histories_extended(tally, &call, &error)
                  : drawn->as_slots ? tt_tally_score_slots(tally, &slots, &error)
                                    : tt_tally_score_extended(tally, &call, &error));
        first += count;
    }
}

static void feed(tt_tally *tally, const trial *drawn, uint64_t seed)
{
    random_stream stream = {seed};
    tt_array_buffer own = copy_arrays(&drawn->segments, drawn->memory);
    const tt_extended_segments all = extended_in(&own);
    if (drawn->planned) {
        EXPECT_OK(tt_tally_plan(tally, drawn->histories, drawn->batches, 0, &error));
        feed_in_calls(tally, drawn, &all, &stream);
        EXPECT_OK(tt_tally_advance(tally, drawn->histories, &error));
    }
    for (int64_t batch = 0; batch < drawn->batches && !drawn->planned; batch++) {
        const int64_t first = tt_batch_start(drawn->histories, drawn->batches, batch);
        const int64_t count = tt_batch_start(drawn->histories, drawn->batches, batch + 1) - first;
        const tt_extended_segments part =
            tt_extended_slice(&all, first * SEGMENTS_PER_HISTORY, count * SEGMENTS_PER_HISTORY);
        feed_in_calls(tally, drawn, &part, &stream);
        EXPECT_OK(drawn->as_slots ? tt_tally_queue_end_batch(tally, count, &error)
                                  : tt_tally_end_batch(tally, count, &error));
        /* A checkpoint takes the sums to the host in mid-run. */
        EXPECT_OK(seed >= FIRST_WITH_ANY && batch == 1 ? tt_tally_fetch(tally, &error) : TT_OK);
    }
    EXPECT_OK(tt_tally_wait(tally, &error));
    tt_array_buffer_free(&own);
}

static tt_counts counts_of(tt_tally *tally)
{
    tt_counts counts;
    EXPECT_OK(tt_tally_counts(tally, &counts, &error));
    return counts;
}

/* A variance is a difference of two squares, and has their rounding errors however small it is. So
 * it is compared with the square of the mean added. */
static bin_values read_root_mean_squares(tt_tally *tally)
{
    const bin_values means = read_cut_means(tally);
    const bin_values roots = read_cut_deviations(tally);
    for (int64_t bin = 0; bin < roots.count; bin++) {
        roots.value[bin] = hypot(roots.value[bin], means.value[bin]);
    }
    free(means.value);
    return roots;
}

static void expect_same(const char *name, tt_tally *tally, tt_tally *reference, bool exact)
{
    const tt_counts got = counts_of(tally);
    const tt_counts wanted = counts_of(reference);
    assert_int_equal(got.batches, wanted.batches);
    assert_int_equal(got.segments, wanted.segments);
    assert_int_equal(got.segments_outside_energy, wanted.segments_outside_energy);
    assert_int_equal(got.segments_without_response, wanted.segments_without_response);
    const tt_filter_counts outside = filter_counts_of(reference);
    assert_int_equal(filter_counts_of(tally).segments_outside_time, outside.segments_outside_time);
    assert_int_equal(filter_counts_of(tally).segments_outside_materials,
                     outside.segments_outside_materials);
    const bin_values means = read_cut_means(reference);
    expect_bins(name, read_cut_means(tally), means, exact ? 0 : 1e-10, 0);
    free(means.value);
    bin_values (*const read)(tt_tally *) = exact ? read_cut_deviations : read_root_mean_squares;
    const bin_values deviations = read(reference);
    expect_bins(name, read(tally), deviations, exact ? 0 : 1e-12, 0);
    free(deviations.value);
}

static void expect_same_diagnosis(const char *name, tt_tally *tally, tt_tally *reference,
                                  const trial *drawn)
{
    const int64_t bins = voxel_count(drawn->options.mesh) * tt_max(drawn->options.groups, 1) *
                         tt_max(drawn->details.time_bins, 1) *
                         tt_max(drawn->details.material_bins, 1);
    const double tolerance = drawn->options.exact ? 0 : 1e-9;
    for (int64_t bin = 0; bin < bins; bin++) {
        tt_diagnosis got[1 + sizeof responses / sizeof *responses];
        tt_diagnosis wanted[sizeof got / sizeof *got];
        EXPECT_OK(tt_tally_diagnose_bins(tally, 1, &bin, got, &error));
        EXPECT_OK(tt_tally_diagnose_bins(reference, 1, &bin, wanted, &error));
        for (int n = 0; n <= drawn->options.response_count; n++) {
            if (got[n].top_history != wanted[n].top_history ||
                !(fabs(got[n].vov - wanted[n].vov) <= tolerance) ||
                !(fabs(got[n].top_share - wanted[n].top_share) <= tolerance)) {
                fail_msg("%s: the diagnosis of bin %d, column %d differs", name, (int)bin, n);
            }
        }
    }
}

static void random_tallies_give_the_reference(const tt_kernel_info *kernel)
{
    unsigned paths = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        trial drawn = draw_trial(seed, kernel);
        drawn.options.kernel = kernel->name;
        tt_tally *tally = make_detailed_tally(&drawn.options, drawn.details);
        feed(tally, &drawn, seed);
        paths |= tt_tally_paths(tally);

        drawn.options.kernel = "sequential";
        drawn.options.storage = TT_STORAGE_DENSE;
        tt_tally *reference = make_detailed_tally(&drawn.options, drawn.details);
        const tt_extended_segments all = extended_in(&drawn.segments);
        EXPECT_OK(tt_tally_plan(reference, drawn.histories, drawn.batches, 0, &error));
        EXPECT_OK(tt_tally_score_histories_extended(reference, &all, &error));
        EXPECT_OK(tt_tally_advance(reference, drawn.histories, &error));
        char name[32];
        snprintf(name, sizeof name, "seed %d", (int)seed);
        expect_same(name, tally, reference, drawn.options.exact);
        if (drawn.details.diagnose) {
            expect_same_diagnosis(name, tally, reference, &drawn);
        }
        tt_tally_destroy(tally);
        tt_tally_destroy(reference);
        tt_mesh_destroy((tt_mesh *)drawn.options.mesh);
        tt_array_buffer_free(&drawn.segments);
    }
    unsigned wanted = TT_SMALL_BATCHES;
    if (strcmp(kernel->name, "cuda-track") == 0 && !inputs_are_shrunk()) {
        wanted |= TT_GATHER | TT_SLAB_TABLE | TT_HOT_CACHE | TT_SECTOR_MERGE | TT_CROSSING_LIST |
                  TT_DEVICE_COUNT | TT_SIFTING_SOURCE;
    } else if (strcmp(kernel->name, "openmp") == 0) {
        wanted |= TT_VECTORS;
    }
    assert_int_equal(paths & wanted, wanted);
}

/* Planned batches take device segments in place, after a check that must name the first bad one. */
static void a_bad_planned_segment_changes_nothing(const tt_kernel_info *kernel)
{
    enum { COUNT = 5000, BAD = 3210 };
    tt_mesh *mesh = make_cube(5, 1);
    for (int fault = 0; fault < 3; fault++) {
        tt_buffer segments = random_segments(1, COUNT, 2, 3);
        segments.history[COUNT - 1] = -1;
        segments.length[BAD] = fault == 0 ? -1 : 1;
        segments.history[BAD] = fault == 1 ? 0 : fault == 2 ? COUNT : BAD;
        const tt_segments on_host = tt_buffer_segments(&segments);
        tt_buffer own = repeat_segments(&on_host, 1, kernel->on_gpu ? TT_DEVICE : TT_HOST);
        const tt_segments all = tt_buffer_segments(&own);
        tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
        EXPECT_OK(tt_tally_plan(tally, COUNT, 100, 0, &error));
        tt_error refusal;
        assert_int_equal(tt_tally_score_histories(tally, &all, &refusal), TT_BAD_INPUT);
        assert_int_equal(refusal.segment, BAD);
        assert_int_equal(counts_of(tally).segments, 0);
        tt_tally_destroy(tally);
        tt_buffer_free(&own);
        tt_buffer_free(&segments);
    }
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(random_tallies_give_the_reference),
                                        KERNEL_TEST(a_bad_planned_segment_changes_nothing)};
    return run_kernel_tests("differential", tests, sizeof tests / sizeof *tests);
}
