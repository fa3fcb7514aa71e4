/* Time and material bins in the library, on every kernel. */
#include "core/numbers.h"
#include "tally/source/gather.h"
#include "tests/support/meshes.h"
#include "tests/support/reference.h"
#include "tests/support/tallies.h"
#include "tests/support/tetrahedra.h"
#include "tests/support/times.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_BINS = 4, MATERIAL_BINS = 2 };
static const double times[TIME_BINS + 1] = {-0.5, 0, 1, 1.25, 4};
static const int32_t materials[MATERIAL_BINS] = {2, 0};
static const tt_tally_details by_time = {.time_bins = TIME_BINS, .time_edges = times};
static const tt_tally_details by_both = {.time_bins = TIME_BINS,
                                         .time_edges = times,
                                         .material_bins = MATERIAL_BINS,
                                         .materials = materials};

static tt_memory last_memory(const tt_kernel_info *kernel)
{
    return kernel->on_gpu ? TT_DEVICE : TT_HOST;
}

static tt_tally *tally_of(const tt_tally_options *options, tt_tally_details details,
                          const tt_array_buffer *segments, tt_memory memory)
{
    tt_tally *tally = make_detailed_tally(options, details);
    tt_array_buffer own = copy_arrays(segments, memory);
    const tt_extended_segments all = extended_in(&own);
    EXPECT_OK(tt_tally_score_extended(tally, &all, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    tt_array_buffer_free(&own);
    return tally;
}

/* The tuned GPU kernels cut the segments of plain sums themselves. Exact ones get stored pieces. */
static void expect_usual_path(tt_tally *tally, const tt_kernel_info *kernel)
{
    const bool tuned =
        strcmp(kernel->name, "cuda-track") == 0 || strcmp(kernel->name, "cuda-fused") == 0;
    assert_int_equal((tt_tally_paths(tally) & TT_SIFTING_SOURCE) != 0,
                     tuned && !tt_tally_describe(tally)->exact);
}

/* Each goes along x from 0 to 8. */
static tt_array_buffer beams(const double (*spans)[2], int64_t count)
{
    tt_array_buffer buffer = {.fields = TT_TIME, .count = 0};
    EXPECT_OK(tt_array_buffer_reserve(&buffer, count, &error));
    for (; buffer.count < count; buffer.count++) {
        const double *span = spans[buffer.count];
        const tt_segment beam = {
            .direction = {1, 0, 0}, .length = 8, .time = span[0], .time_end = span[1]};
        tt_array_buffer_put(&buffer, buffer.count, &beam);
    }
    return buffer;
}

static tt_mesh *make_two_slabs(void)
{
    return make_mesh(
        &(tt_mesh_options){.axis = {EVEN_AXIS(0, 8, 2), EVEN_AXIS(-1, 1, 1), EVEN_AXIS(-1, 1, 1)}});
}

static void a_flight_is_shared_among_the_bins_that_it_spans(const tt_kernel_info *kernel)
{
    static const struct {
        double span[2];
        double lengths[TIME_BINS][2]; /* by bin and slab */
        int64_t segments_outside;
        double length_outside;
    } cases[] = {{{0, 2}, {{0, 0}, {4, 0}, {0, 1}, {0, 3}}, 0, 0},
                 {{-2, 6}, {{0.5, 0}, {1, 0}, {0.25, 0}, {0.75, 2}}, 0, 3.5},
                 {{0, 1}, {{0, 0}, {4, 4}}, 0, 0},
                 {{1, 1}, {{0, 0}, {0, 0}, {4, 4}}, 0, 0},
                 {{-0.5, -0.5}, {{4, 4}}, 0, 0},
                 {{4, 4}, {{0}}, 1, 8},
                 {{4, 5}, {{0}}, 1, 8},
                 {{-1, -0.5}, {{0}}, 1, 8}};
    tt_mesh *mesh = make_two_slabs();
    for (size_t n = 0; n < 4 * sizeof cases / sizeof *cases; n++) {
        const tt_tally_options options = {.mesh = mesh,
                                          .kernel = kernel->name,
                                          .edge_rule = (tt_edge_rule)(n % 2),
                                          .exact = n & 2};
        tt_array_buffer beam = beams(&cases[n / 4].span, 1);
        tt_tally *tally = tally_of(&options, by_time, &beam, last_memory(kernel));
        expect_usual_path(tally, kernel);
        const bin_values wanted = {INT64_C(2) * TIME_BINS, (double *)cases[n / 4].lengths};
        expect_bins("lengths", read_means(tally), wanted, 0, 0);
        const tt_counts counts = summary_of(tally).counts;
        const tt_filter_counts outside = filter_counts_of(tally);
        assert_true(counts.segments == 1 && counts.length == 8);
        assert_int_equal(outside.segments_outside_time, cases[n / 4].segments_outside);
        assert_true(outside.length_outside_time == cases[n / 4].length_outside);
        EXPECT_OK(tt_tally_reset(tally, &error));
        assert_true(filter_counts_of(tally).length_outside_time == 0);
        tt_tally_destroy(tally);
        tt_array_buffer_free(&beam);
    }
    tt_mesh_destroy(mesh);
}

enum { GROUPS = 2, FILTER_BINS = TIME_BINS * MATERIAL_BINS * GROUPS, SOURCE_RATE = 3 };
static const double group_edges[GROUPS + 1] = {1, 3e6, 9e6};

/* What lies in one bin of all filters, by another method than the library's. In column 1, particle
 * 0 counts its energy in MeV, and particle 2 counts 5. */
static tt_buffer parts_in(const tt_array_buffer *timed, int bin, int column)
{
    const int time_bin = bin / GROUPS / MATERIAL_BINS;
    const int32_t material = materials[bin / GROUPS % MATERIAL_BINS];
    const double *group = &group_edges[bin % GROUPS];
    const tt_arrays all = tt_arrays_in(timed);
    tt_buffer parts = {.fields = TT_WEIGHT};
    for (int64_t n = 0; n < all.count; n++) {
        tt_segment part = tt_timed_segment_in(&all, n);
        const double duration = part.time_end - part.time;
        const bool inside = part.time >= times[time_bin] && part.time < times[time_bin + 1];
        const double from = duration > 0 ? fmax((times[time_bin] - part.time) / duration, 0) : 0;
        const double to =
            duration > 0 ? fmin((times[time_bin + 1] - part.time) / duration, 1) : inside;
        if (to > from && part.material == material && part.energy >= group[0] &&
            part.energy < group[1]) {
            const double norm = sqrt(tt_square_norm(part.direction));
            for (int a = 0; a < 3; a++) {
                part.position[a] += part.direction[a] / norm * part.length * from;
            }
            part.length *= to - from;
            const double factors[] = {1e-6 * part.energy, 0, 5};
            part.weight *= SOURCE_RATE * (column == 0 ? 1 : factors[part.particle]);
            append_segment(&parts, &part);
        }
    }
    return parts;
}

static void check_against_reference(const char *name, const tt_tally_options *options)
{
    tt_buffer segments = random_segments(5, 300, 7, 9);
    for (int64_t n = 0; n < segments.count; n += 2) {
        segments.u[n] *= 1.0005; /* a direction's norm must not move the cuts */
    }
    tt_array_buffer timed = with_random_times(&segments, 6);
    const int64_t voxels = voxel_count(options->mesh);
    const bin_values wanted = zero_bins(voxels * FILTER_BINS * 2);
    for (int slice = 0; slice < FILTER_BINS * 2; slice++) {
        tt_buffer parts = parts_in(&timed, slice % FILTER_BINS, slice / FILTER_BINS);
        const bin_values plane = tt_mesh_tetrahedra(options->mesh) != NULL
                                     ? clip_to_every_cell(options->mesh, &parts, TT_EDGE_UPPER)
                                     : reference_tally(options->mesh, &parts);
        memcpy(wanted.value + slice * voxels, plane.value, voxels * sizeof(double));
        free(plane.value);
        tt_buffer_free(&parts);
    }
    const tt_response response = {"dose", 4, (const double[]){0, 1e7, 0, 1e7},
                                  .value = (const double[]){0, 10, 5, 5}};
    const int32_t *const particles = (const int32_t[]){0, 0, 2, 2};
    tt_tally_options with_all = *options;
    with_all.groups = GROUPS;
    with_all.energy_edges = group_edges;
    with_all.response_count = 1;
    with_all.responses = &response;
    tt_tally_details details = by_both;
    details.interpolation = TT_LINEAR_LINEAR;
    details.response_particles = &particles;
    details.source_rate = SOURCE_RATE;
    tt_tally *tally = tally_of(&with_all, details, &timed, TT_HOST);
    expect_bins(name, read_means(tally), wanted, 1e-10, 1e-11);
    tt_tally_destroy(tally);
    free(wanted.value);
    tt_array_buffer_free(&timed);
    tt_buffer_free(&segments);
}

static void every_mesh_agrees_with_another_method(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_against_reference);
    if (kernel_takes(kernel, TT_TETRAHEDRAL)) {
        tt_mesh *mesh = make_tet_sample(TET_SHAKEN_BLOCKS);
        check_against_reference("tetrahedra",
                                &(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
        tt_mesh_destroy(mesh);
    }
}

static void check_counts(const tt_kernel_info *kernel, bool exact)
{
    static const double energies[] = {1e5, 2e6, 8e6};
    const tt_response response = {"narrow", 2, energies, .value = energies};
    tt_mesh *mesh = make_cube(1, 100);
    const tt_tally_options options = {.mesh = mesh,
                                      .kernel = kernel->name,
                                      .exact = exact,
                                      .groups = 2,
                                      .energy_edges = energies,
                                      .response_count = 1,
                                      .responses = &response};
    tt_buffer segments = random_segments(7, 5000, 2, 3);
    tt_array_buffer timed = with_random_times(&segments, 8);
    tt_tally *whole = tally_of(&options, (tt_tally_details){0}, &timed, TT_HOST);
    tt_tally *cut = tally_of(&options, by_both, &timed, last_memory(kernel));
    expect_usual_path(cut, kernel);
    const tt_counts wanted = summary_of(whole).counts;
    const tt_summary got = summary_of(cut);
    const tt_filter_counts outside = filter_counts_of(cut);
    assert_int_equal(got.counts.segments, 5000);
    assert_int_equal(got.counts.segments_outside_energy, wanted.segments_outside_energy);
    assert_int_equal(got.counts.segments_without_response, wanted.segments_without_response);
    assert_true(wanted.segments_outside_energy > 0 && wanted.segments_without_response > 0);
    assert_true(outside.segments_outside_materials > 0 && outside.segments_outside_time > 0);
    const double accounted = got.length_inside + got.counts.length_outside_energy +
                             outside.length_outside_materials + outside.length_outside_time;
    assert_true(fabs(got.counts.length / wanted.length - 1) < 1e-12);
    assert_true(fabs(accounted / wanted.length - 1) < 1e-12);
    tt_tally_destroy(whole);
    tt_tally_destroy(cut);
    tt_array_buffer_free(&timed);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void counts_are_those_of_the_callers_segments(const tt_kernel_info *kernel)
{
    check_counts(kernel, false);
    check_counts(kernel, true);
}

static void a_bad_time_is_named_by_the_callers_index(const tt_kernel_info *kernel)
{
    enum { COUNT = 40000, BAD = 32100 };
    const double faults[][2] = {{2, 1}, {NAN, 1}, {0, INFINITY}, {-1e308, 1e308}};
    tt_mesh *mesh = make_cube(3, 1);
    tt_buffer segments = random_segments(1, COUNT, 2, 3);
    tt_array_buffer timed = with_random_times(&segments, 2);
    for (int n = 0; n < 16; n++) {
        const bool planned = n & 4;
        const tt_memory memory = n & 8 ? last_memory(kernel) : TT_HOST;
        timed.time[BAD] = faults[n % 4][0];
        timed.time_end[BAD] = faults[n % 4][1];
        tt_array_buffer own = copy_arrays(&timed, memory);
        const tt_extended_segments all = extended_in(&own);
        tt_tally *tally =
            make_detailed_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name}, by_time);
        EXPECT_OK(planned ? tt_tally_plan(tally, COUNT, 2, 0, &error) : TT_OK);
        tt_error refusal;
        const tt_status status = planned ? tt_tally_score_histories_extended(tally, &all, &refusal)
                                         : tt_tally_score_extended(tally, &all, &refusal);
        const bool skipped = memory == TT_DEVICE && !planned;
        assert_int_equal(skipped ? tt_tally_wait(tally, &refusal) : status, TT_BAD_INPUT);
        assert_int_equal(refusal.segment, BAD);
        assert_non_null(strstr(refusal.message, skipped ? "duration" : "time"));
        assert_int_equal(summary_of(tally).counts.segments, skipped ? COUNT - 1 : 0);
        assert_int_equal(filter_counts_of(tally).segments_outside_time > 0, skipped);
        tt_tally_destroy(tally);
        tt_array_buffer_free(&own);
    }
    tt_array_buffer_free(&timed);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void more_pieces_than_a_buffer_holds_all_score(const tt_kernel_info *kernel)
{
    enum { BINS = 1 << 16, COUNT = 18 };
    static double edges[BINS + 1];
    double spans[COUNT][2];
    for (int n = 0; n <= BINS; n++) {
        edges[n] = n;
        spans[n % COUNT][0] = 0;
        spans[n % COUNT][1] = BINS;
    }
    tt_mesh *mesh = make_two_slabs();
    tt_array_buffer segments = beams((const double(*)[2])spans, COUNT);
    tt_tally *tally = tally_of(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name},
                               (tt_tally_details){.time_bins = BINS, .time_edges = edges},
                               &segments, last_memory(kernel));
    const tt_summary summary = summary_of(tally);
    assert_int_equal(summary.counts.segments, COUNT);
    assert_int_equal(summary.counts.crossings, COUNT * BINS);
    assert_int_equal(summary.scored_bins, BINS);
    assert_true(summary.length_inside == 8 * COUNT);
    tt_tally_destroy(tally);
    tt_array_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

typedef enum large_call_path { IN_BUCKETS, SORTED_BY_KERNEL, SIFTED_AS_READ } large_call_path;

static void expect_multiple_of_counts(tt_tally *tally, int64_t copies, tt_tally *reference)
{
    const tt_counts got = summary_of(tally).counts;
    const tt_counts once = summary_of(reference).counts;
    const tt_filter_counts outside = filter_counts_of(tally);
    const tt_filter_counts outside_once = filter_counts_of(reference);
    assert_int_equal(got.segments, copies * once.segments);
    assert_int_equal(got.crossings, copies * once.crossings);
    assert_int_equal(got.segments_outside_energy, copies * once.segments_outside_energy);
    assert_int_equal(got.segments_without_response, copies * once.segments_without_response);
    assert_int_equal(outside.segments_outside_time, copies * outside_once.segments_outside_time);
    assert_int_equal(outside.segments_outside_materials,
                     copies * outside_once.segments_outside_materials);
    /* The reference's weights stand for the copies. */
    const double lengths[][2] = {
        {got.length, once.length},
        {got.length_outside_energy, once.length_outside_energy},
        {outside.length_outside_time, outside_once.length_outside_time},
        {outside.length_outside_materials, outside_once.length_outside_materials}};
    for (int n = 0; n < 4; n++) {
        assert_true(fabs(lengths[n][0] - lengths[n][1]) <= 1e-10 * fabs(lengths[n][1]));
    }
}

/* Repeats that many segments to millions on the device, and checks their tally. Brief flights make
 * so few pieces that those of all fit a 16 GB GPU at once. Returns the techniques that ran. */
static unsigned check_large_call(tt_tally_options options, tt_tally_details details,
                                 int64_t distinct, double reach, large_call_path wanted_path)
{
    const bool brief = wanted_path != SIFTED_AS_READ;
    const int64_t copies = (brief ? 1 << 22 : 1 << 23) / distinct;
    tt_buffer segments = random_segments(9, distinct, reach, 3);
    tt_array_buffer once = with_random_times(&segments, 10);
    for (int64_t n = 0; n < distinct && brief; n++) {
        once.time_end[n] = once.time[n] + (once.time_end[n] - once.time[n]) / 16;
    }
    const tt_arrays arrays = tt_arrays_in(&once);
    tt_array_buffer many = {.fields = once.fields};
    for (int64_t n = 0; n < copies; n++) {
        EXPECT_OK(tt_array_buffer_append(&many, &arrays, &error));
    }
    options.kernel = "cuda-track";
    options.profile = true;
    tt_tally *tally = tally_of(&options, details, &many, TT_DEVICE);
    const unsigned paths = tt_tally_paths(tally);
    assert_int_equal(paths & (TT_BUCKET_SORT | TT_SIFTING_SOURCE),
                     brief ? TT_BUCKET_SORT : TT_SIFTING_SOURCE);
    large_call_path path = brief ? IN_BUCKETS : SIFTED_AS_READ;
    const tt_phase *phases = NULL;
    for (int n = tt_tally_phases(tally, &phases) - 1; n >= 0; n--) {
        path = strcmp(phases[n].name, "sort into buckets") == 0 ? SORTED_BY_KERNEL : path;
    }
    assert_int_equal(path, wanted_path);
    for (int64_t n = 0; n < distinct; n++) {
        once.weight[n] *= (double)copies;
    }
    options.kernel = "sequential";
    tt_tally *reference = tally_of(&options, details, &once, TT_HOST);
    expect_multiple_of_counts(tally, copies, reference);
    const bin_values wanted = read_means(reference);
    expect_bins("buckets", read_means(tally), wanted, 1e-10, 0);
    free(wanted.value);
    tt_tally_destroy(tally);
    tt_tally_destroy(reference);
    tt_array_buffer_free(&many);
    tt_array_buffer_free(&once);
    tt_buffer_free(&segments);
    return paths;
}

static void skip_unless_it_sorts(const tt_kernel_info *kernel)
{
    if (strcmp(kernel->name, "cuda-track") != 0 || inputs_are_shrunk()) {
        skip();
    }
}

/* The sample that sizes the buckets sees one run of 32 segments in 32. Here it is misled, so that
 * some buckets overflow and others have room to spare. */
static void sums_beyond_a_gpus_cache_get_their_pieces_in_buckets(const tt_kernel_info *kernel)
{
    enum { BINS = 288 };
    skip_unless_it_sorts(kernel);
    double edges[BINS + 1];
    for (int n = 0; n <= BINS; n++) {
        edges[n] = n / 36.0 - 1;
    }
    tt_mesh *mesh = make_cube(44, 0.4);
    check_large_call((tt_tally_options){.mesh = mesh},
                     (tt_tally_details){.time_bins = BINS, .time_edges = edges}, 32 * 32, 9,
                     IN_BUCKETS);
    tt_mesh_destroy(mesh);
}

/* One time bin's sums outgrow the cache, so the sieve leaves the order to the kernel. */
static void sorted_pieces_keep_their_bins_and_particles(const tt_kernel_info *kernel)
{
    skip_unless_it_sorts(kernel);
    const double low[] = {0, 0};
    const double high[] = {1e7, 1e7};
    const tt_response response = {"dose", 2, low, high, (const double[]){2, 3}, NULL};
    const int32_t *const particles = (const int32_t[]){0, 2};
    const tt_tally_details details = {
        .time_bins = 2, .time_edges = (const double[]){-1, 2, 6}, .response_particles = &particles};
    tt_mesh *mesh = make_cube(180, 0.1);
    check_large_call((tt_tally_options){.mesh = mesh, .response_count = 1, .responses = &response},
                     details, 20001, 9, SORTED_BY_KERNEL);
    tt_mesh_destroy(mesh);
}

/* With the hot cache and without, and with sums that fit the GPU's cache and that do not. */
static void pieces_that_need_no_sorting_are_never_stored(const tt_kernel_info *kernel)
{
    static const struct {
        int64_t side;
        double reach;
        int32_t groups, responses;
    } cases[] = {{60, 9, 0, 0}, {60, 0.1, 2, 0}, {40, 9, 2, 1}, {120, 0.1, 0, 1}, {150, 0.1, 0, 0}};
    skip_unless_it_sorts(kernel);
    const tt_response response = {"narrow", 2, group_edges, .value = group_edges};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        tt_mesh *mesh = make_cube(cases[n].side, 16 / (double)cases[n].side);
        const tt_tally_options options = {.mesh = mesh,
                                          .groups = cases[n].groups,
                                          .energy_edges = cases[n].groups > 0 ? group_edges : NULL,
                                          .response_count = cases[n].responses,
                                          .responses = cases[n].responses > 0 ? &response : NULL};
        const unsigned paths =
            check_large_call(options, by_both, 20001, cases[n].reach, SIFTED_AS_READ);
        assert_int_equal((paths & TT_HOT_CACHE) != 0, cases[n].reach < 1);
        tt_mesh_destroy(mesh);
    }
}

/* Such a call is not gathered, so the kernel that sifts it must name the segment. */
static void a_bad_time_in_a_large_call_is_named(const tt_kernel_info *kernel)
{
    enum { COUNT = TT_LARGEST_GATHERED_CALL + 1000, BAD = 321000 };
    skip_unless_it_sorts(kernel);
    tt_mesh *mesh = make_cube(3, 1);
    tt_buffer segments = random_segments(1, COUNT, 2, 3);
    tt_array_buffer timed = with_random_times(&segments, 2);
    timed.time_end[BAD] = timed.time[BAD] - 1;
    tt_array_buffer own = copy_arrays(&timed, TT_DEVICE);
    const tt_extended_segments all = extended_in(&own);
    const tt_extended_segments few = tt_extended_slice(&all, 0, 10);
    for (int exact = 0; exact < 2; exact++) {
        tt_tally *tally = make_detailed_tally(
            &(tt_tally_options){.mesh = mesh, .kernel = kernel->name, .exact = exact}, by_time);
        EXPECT_OK(tt_tally_score_extended(tally, &few, &error));
        EXPECT_OK(tt_tally_score_extended(tally, &all, &error));
        tt_error refusal;
        assert_int_equal(tt_tally_wait(tally, &refusal), TT_BAD_INPUT);
        assert_int_equal(refusal.segment, BAD);
        assert_non_null(strstr(refusal.message, "device call 2 "));
        assert_int_equal(summary_of(tally).counts.segments, 10 + COUNT - 1);
        expect_usual_path(tally, kernel);
        tt_tally_destroy(tally);
    }
    tt_array_buffer_free(&own);
    tt_array_buffer_free(&timed);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void score_stream(tt_tally *tally, const tt_walk *walk, int64_t histories, int64_t batches)
{
    tt_walk_stream *stream = NULL;
    EXPECT_OK(tt_walk_stream_create(walk, 0, histories, &stream, &error));
    EXPECT_OK(tt_tally_plan(tally, histories, batches, 0, &error));
    tt_extended_segments piece = {.size = sizeof piece};
    do {
        EXPECT_OK(tt_walk_stream_next_extended(stream, 1000, &piece, &error));
        const tt_segments *flights = &piece.segments;
        for (int64_t n = 1; n < flights->count; n++) {
            const bool born = flights->history[n] != flights->history[n - 1];
            assert_true(piece.time[n] == (born ? 0 : piece.time_end[n - 1]));
            assert_true(piece.time_end[n] == piece.time[n] + flights->length[n] / 8);
        }
        EXPECT_OK(tt_tally_score_histories_extended(tally, &piece, &error));
    } while (piece.segments.count > 0);
    EXPECT_OK(tt_tally_advance(tally, histories, &error));
    tt_walk_stream_destroy(stream);
}

static void a_run_has_the_bits_of_its_stored_tracks(const tt_kernel_info *kernel)
{
    enum { HISTORIES = 2000 };
    const tt_walk_options physics = tt_walk_defaults();
    tt_walk *walk = NULL;
    EXPECT_OK(tt_walk_create(&physics, &walk, &error));
    tt_mesh *mesh = make_cube(7, 2);
    const tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .exact = true};
    tt_tally *run = make_detailed_tally(&options, by_time);
    tt_error refusal;
    assert_int_equal(tt_tally_run(run, walk, 0, 1, &refusal), TT_BAD_INPUT);
    assert_non_null(strstr(refusal.message, "speed"));
    EXPECT_OK(tt_walk_set_speed(walk, 8, &error));
    for (int64_t batches = 4; batches <= HISTORIES; batches *= HISTORIES / 4) {
        tt_tally *stored = make_detailed_tally(
            &(tt_tally_options){.mesh = mesh, .kernel = "sequential", .exact = true}, by_time);
        score_stream(stored, walk, HISTORIES, batches);
        EXPECT_OK(tt_tally_reset(run, &error));
        run_planned(run, walk, HISTORIES, batches);
        assert_int_equal(summary_of(run).counts.segments, summary_of(stored).counts.segments);
        assert_int_equal(digest_of(run), final_digest(stored));
    }
    tt_tally_destroy(run);
    tt_mesh_destroy(mesh);
    tt_walk_destroy(walk);
}

static void feed_steps(tt_feeder *feeder, const tt_array_buffer *from, int64_t count)
{
    for (int64_t n = 0; n < count; n++) {
        const tt_step step = {sizeof step,     from->x[n],       from->y[n],        from->z[n],
                              from->u[n],      from->v[n],       from->w[n],        from->length[n],
                              from->weight[n], from->energy[n],  from->material[n], 0,
                              from->time[n],   from->time_end[n]};
        EXPECT_OK(tt_feeder_add(feeder, &step, &error));
    }
    const tt_step backwards = {.size = sizeof backwards, .u = 1, .time = 2, .time_end = 1};
    tt_error refusal;
    assert_int_equal(tt_feeder_add(feeder, &backwards, &refusal), TT_BAD_INPUT);
    assert_non_null(strstr(refusal.message, "earlier"));
}

static void a_collector_gives_the_bits_of_one_call(const tt_kernel_info *kernel)
{
    enum { COUNT = 6000 };
    tt_mesh *mesh = make_cube(5, 1);
    tt_buffer segments = random_segments(3, COUNT, 2, 3);
    tt_array_buffer timed = with_random_times(&segments, 4);
    const tt_extended_segments all = extended_in(&timed);
    const tt_extended_segments rest = tt_extended_slice(&all, COUNT / 2, COUNT / 2);
    const tt_tally_options options = {.mesh = mesh, .kernel = kernel->name, .exact = true};
    tt_tally *direct = tally_of(&options, by_both, &timed, TT_HOST);
    tt_tally *fed = make_detailed_tally(&options, by_both);
    tt_collector *collector = NULL;
    tt_feeder *feeder = NULL;
    const tt_collector_options small = {.size = sizeof small, .queue_bytes = 1 << 20};
    EXPECT_OK(tt_collector_create(fed, &small, &collector, &error));
    EXPECT_OK(tt_feeder_create(collector, &feeder, &error));
    feed_steps(feeder, &timed, COUNT / 2);
    EXPECT_OK(tt_feeder_add_extended(feeder, &rest, &error));
    EXPECT_OK(tt_collector_flush(collector, &error));
    tt_collector_destroy(collector);
    EXPECT_OK(tt_tally_end_batch(fed, 1, &error));
    assert_int_equal(summary_of(fed).counts.segments, COUNT);
    assert_int_equal(filter_counts_of(fed).segments_outside_time,
                     filter_counts_of(direct).segments_outside_time);
    assert_int_equal(final_digest(fed), final_digest(direct));
    tt_array_buffer_free(&timed);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(a_flight_is_shared_among_the_bins_that_it_spans),
        KERNEL_TEST(every_mesh_agrees_with_another_method),
        KERNEL_TEST(counts_are_those_of_the_callers_segments),
        KERNEL_TEST(a_bad_time_is_named_by_the_callers_index),
        KERNEL_TEST(more_pieces_than_a_buffer_holds_all_score),
        KERNEL_TEST(sums_beyond_a_gpus_cache_get_their_pieces_in_buckets),
        KERNEL_TEST(sorted_pieces_keep_their_bins_and_particles),
        KERNEL_TEST(pieces_that_need_no_sorting_are_never_stored),
        KERNEL_TEST(a_bad_time_in_a_large_call_is_named),
        KERNEL_TEST(a_run_has_the_bits_of_its_stored_tracks),
        KERNEL_TEST(a_collector_gives_the_bits_of_one_call)};
    return run_kernel_tests("time bins", tests, sizeof tests / sizeof *tests);
}
