/* The diagnosis of every kernel, against the formulas applied to a table of all histories' scores.
 */
#include "core/numbers.h"
#include "tests/support/meshes.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/times.h"
#include "tests/support/walks.h"

#include <math.h>
#include <stdlib.h>

static tt_tally *make_diagnosed(const tt_tally_options *options)
{
    const tt_tally_details details = {.size = sizeof details, .diagnose = true};
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create_with(options, &details, &tally, &error));
    return tally;
}

/* Of `histories` scores that lie `stride` apart. A long double holds the fourth power of any. */
static tt_diagnosis by_the_formulas(const double *scores, int64_t histories, int64_t stride)
{
    long double total = 0;
    int64_t top = -1;
    for (int64_t n = 0; n < histories; n++) {
        const double score = scores[n * stride];
        total += score;
        top = score != 0 && (top < 0 || score > scores[top * stride]) ? n : top;
    }
    long double second = 0;
    long double fourth = 0;
    for (int64_t n = 0; n < histories; n++) {
        const long double offset = scores[n * stride] - total / histories;
        second += offset * offset;
        fourth += offset * offset * offset * offset;
    }
    return (tt_diagnosis){second > 0 ? (double)(fourth / second / second - 1.0L / histories) : 0,
                          total != 0 ? (double)(scores[top * stride] / total) : 0, top};
}

typedef struct expectation {
    int64_t count; /* in the order of bin_values */
    tt_diagnosis *bins;
} expectation;

/* Each history is scored alone, on a plain tally. */
static expectation expect_of(tt_tally_options options, const tt_buffer *tracks, int64_t histories)
{
    options.kernel = "sequential";
    options.exact = false;
    tt_tally *tally = make_tally(&options);
    const tt_segments all = tt_buffer_segments(tracks);
    const int64_t count = summary_of(tally).bins * (1 + options.response_count);
    double *table = calloc(count * histories, sizeof *table);
    for (int64_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.history[end] == all.history[first]) {
            end++;
        }
        const tt_segments history = tt_segments_slice(&all, first, end - first);
        EXPECT_OK(tt_tally_reset(tally, &error));
        EXPECT_OK(tt_tally_score(tally, &history, &error));
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        const bin_values scores = read_means(tally);
        memcpy(table + all.history[first] * count, scores.value, count * sizeof *table);
        free(scores.value);
    }
    const expectation expected = {count, calloc(count, sizeof(tt_diagnosis))};
    for (int64_t bin = 0; bin < count; bin++) {
        expected.bins[bin] = by_the_formulas(table + bin, histories, count);
    }
    free(table);
    tt_tally_destroy(tally);
    return expected;
}

static tt_diagnosis *read_all(tt_tally *tally, int64_t count)
{
    const tt_tally_options *options = tt_tally_describe(tally);
    tt_diagnosis *all = calloc(count, sizeof *all);
    tt_diagnosis *next = all;
    for (int32_t column = 0; column <= options->response_count; column++) {
        for (int32_t group = 0; group < tt_max(options->groups, 1); group++) {
            EXPECT_OK(tt_tally_read_diagnosis(tally, NULL, group, column, next, &error));
            next += voxel_count(options->mesh);
        }
    }
    assert_int_equal(next - all, count);
    return all;
}

static void expect_one(const char *what, tt_diagnosis got, tt_diagnosis expected, double tolerance)
{
    if (!(fabs(got.vov - expected.vov) <= tolerance * expected.vov + 1e-15) ||
        !(fabs(got.top_share - expected.top_share) <= tolerance * fabs(expected.top_share)) ||
        got.top_history != expected.top_history) {
        fail_msg("%s: %.17g, %.17g, %ld, and not %.17g, %.17g, %ld", what, got.vov, got.top_share,
                 (long)got.top_history, expected.vov, expected.top_share,
                 (long)expected.top_history);
    }
}

static void expect_diagnosis(const char *what, tt_tally *tally, expectation expected)
{
    tt_diagnosis *got = read_all(tally, expected.count);
    int64_t scored = 0;
    for (int64_t bin = 0; bin < expected.count; bin++) {
        expect_one(what, got[bin], expected.bins[bin], 1e-9);
        scored += got[bin].top_history >= 0;
    }
    assert_true(scored > 0);
    free(got);
}

/* A hash of the diagnoses, and destroys the tally. */
static uint64_t final_bytes(tt_tally *tally, int64_t count)
{
    tt_diagnosis *all = read_all(tally, count);
    uint64_t hash = 0;
    for (size_t n = 0; n < count * sizeof *all; n++) {
        hash = hash * 1099511628211 + ((const unsigned char *)all)[n];
    }
    free(all);
    tt_tally_destroy(tally);
    return hash;
}

enum { SEGMENTS = 400, HISTORIES = 200 };

/* Histories of a few segments or none, some heavy, with weights of both signs. */
static tt_buffer random_histories(uint64_t seed)
{
    tt_buffer tracks = random_segments(seed, SEGMENTS, 4, 8);
    random_stream stream = {seed};
    int64_t history = 1;
    for (int64_t n = 0; n < tracks.count; n++) {
        history += random_integer(&stream, 0, 3) == 0 ? random_integer(&stream, 1, 2) : 0;
        tracks.history[n] = tt_min(history, HISTORIES - 2);
        tracks.weight[n] *= (n % 50 == 0 ? 1000 : 1) * (n % 7 == 0 ? -1 : 1);
    }
    return tracks;
}

static tt_tally_options with_groups_and_a_response(tt_tally_options options)
{
    static const double edges[] = {1, 4e6, 1e7};
    static const double values[] = {2, 3, 0.5};
    static const tt_response response = {"dose", 3, edges, .value = values};
    options.groups = 2;
    options.energy_edges = edges;
    options.response_count = 1;
    options.responses = &response;
    return options;
}

static void check_random_histories(const char *name, const tt_tally_options *plain)
{
    static uint64_t seed;
    tt_tally_options options = ++seed % 2 ? with_groups_and_a_response(*plain) : *plain;
    tt_buffer tracks = random_histories(seed);
    const expectation expected = expect_of(options, &tracks, HISTORIES);
    static const int64_t batches[] = {HISTORIES, 7, 1, 90};
    random_stream stream = {seed};
    for (int n = 0; n < 4; n++) {
        options.exact = (seed + n) % 2 != 0;
        options.storage = random_integer(&stream, TT_STORAGE_DENSE, TT_STORAGE_SPARSE);
        tt_tally *tally = make_diagnosed(&options);
        score_planned(tally, &tracks, HISTORIES, batches[n], random_integer(&stream, 20, SEGMENTS));
        expect_diagnosis(name, tally, expected);
        tt_tally_destroy(tally);
    }
    free(expected.bins);
    tt_buffer_free(&tracks);
}

static void random_histories_follow_the_formulas_on_every_mesh(const tt_kernel_info *kernel)
{
    check_sample_meshes(kernel, check_random_histories);
    if (kernel_takes(kernel, TT_TETRAHEDRAL)) {
        tt_mesh *mesh = NULL;
        EXPECT_OK(tt_mesh_create_shaken_cube(3, 2.5, TT_MAX_SHAKE, 1, &mesh, &error));
        check_random_histories("tetrahedra",
                               &(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
        tt_mesh_destroy(mesh);
    }
}

static uint64_t plain_digest(tt_tally *tally)
{
    const bin_values parts[2] = {read_means(tally), read_deviations(tally)};
    uint64_t hash = (uint64_t)summary_of(tally).counts.crossings;
    for (int part = 0; part < 2; part++) {
        for (int64_t n = 0; n < parts[part].count; n++) {
            hash = hash * 1099511628211 + tt_bits_of(parts[part].value[n]);
        }
        free(parts[part].value);
    }
    return hash;
}

static void exact_sums_give_one_diagnosis_and_leave_the_rest_alone(const tt_kernel_info *kernel)
{
    enum { BINS = 5 * 5 * 5 };
    tt_mesh *mesh = make_cube(5, 2);
    tt_buffer tracks = random_histories(5);
    tt_tally_options options = {.mesh = mesh, .kernel = "sequential", .exact = true};
    tt_tally *first = make_diagnosed(&options);
    score_batch(first, &tracks, HISTORIES);
    const uint64_t bytes = final_bytes(first, BINS);
    const tt_segments all = tt_buffer_segments(&tracks);
    tt_buffer near = repeat_segments(&all, 1, kernel->on_gpu ? TT_DEVICE : TT_HOST);
    options.kernel = kernel->name;
    static const int64_t ways[][2] = {{HISTORIES, 3}, {HISTORIES, SEGMENTS}, {3, 2}, {99, 150}};
    for (int n = 0; n < 4; n++) {
        options.storage = n % 2 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;
        tt_tally *tallies[2] = {make_diagnosed(&options), make_tally(&options)};
        score_planned(tallies[0], &near, HISTORIES, ways[n][0], ways[n][1]);
        score_planned(tallies[1], &near, HISTORIES, ways[n][0], SEGMENTS);
        assert_int_equal(plain_digest(tallies[0]), plain_digest(tallies[1]));
        assert_int_equal(final_bytes(tallies[0], BINS), bytes);
        tt_tally_destroy(tallies[1]);
    }
    tt_buffer_free(&near);
    tt_buffer_free(&tracks);
    tt_mesh_destroy(mesh);
}

static void a_walk_is_diagnosed_under_its_own_numbers(const tt_kernel_info *kernel)
{
    enum { FIRST = 1000, COUNT = 300 };
    const tt_walk_options walk_options = tt_walk_defaults();
    tt_walk *walk = make_walk(&walk_options);
    tt_buffer tracks = walk_into(TT_HOST, walk, FIRST, COUNT);
    for (int64_t n = 0; n < tracks.count; n++) {
        tracks.history[n] -= FIRST;
    }
    tt_mesh *mesh = make_cube(7, 1.5);
    const tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
    const expectation expected = expect_of(options, &tracks, COUNT);
    for (int64_t bin = 0; bin < expected.count; bin++) {
        expected.bins[bin].top_history += expected.bins[bin].top_history < 0 ? 0 : FIRST;
    }
    static const int64_t batches[] = {COUNT, 4, 100, 0};
    tt_tally *tally = make_diagnosed(&options);
    for (int n = 0; n < 4; n++) {
        EXPECT_OK(tt_tally_reset(tally, &error));
        EXPECT_OK(batches[n] > 0 ? tt_tally_plan(tally, COUNT, batches[n], 0, &error) : TT_OK);
        EXPECT_OK(tt_tally_run(tally, walk, FIRST, 101, &error));
        EXPECT_OK(tt_tally_run(tally, walk, FIRST + 101, COUNT - 101, &error));
        EXPECT_OK(batches[n] > 0 ? TT_OK : tt_tally_end_batch(tally, COUNT, &error));
        expect_diagnosis("a walk", tally, expected);
        assert_int_equal(summary_of(tally).counts.segments, tracks.count);
    }
    tt_tally_destroy(tally);
    free(expected.bins);
    tt_mesh_destroy(mesh);
    tt_buffer_free(&tracks);
    tt_walk_destroy(walk);
}

/* The one voxel in which unit_segments score their weights. */
static tt_tally *one_bin(const char *kernel, bool exact)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally =
        make_diagnosed(&(tt_tally_options){.mesh = mesh, .kernel = kernel, .exact = exact});
    tt_mesh_destroy(mesh);
    return tally;
}

static tt_diagnosis final_diagnosis(tt_tally *tally)
{
    tt_diagnosis diagnosis;
    EXPECT_OK(tt_tally_diagnose_bins(tally, 1, &(int64_t){0}, &diagnosis, &error));
    tt_tally_destroy(tally);
    return diagnosis;
}

static tt_diagnosis diagnose_scores(const char *kernel, bool exact, const double *scores,
                                    int64_t count, int64_t histories)
{
    tt_buffer tracks = unit_segments(scores, count);
    tt_tally *tally = one_bin(kernel, exact);
    score_planned(tally, &tracks, histories, count % 2 ? histories : 2, count);
    tt_buffer_free(&tracks);
    return final_diagnosis(tally);
}

enum { MANY = 3000 };

static void equal_and_nearly_equal_scores_do_not_cancel(const tt_kernel_info *kernel)
{
    static double scores[MANY];
    for (int exact = 0; exact < 2; exact++) {
        for (int n = 0; n < MANY; n++) {
            scores[n] = n == 70 ? nextafter(0.1, 1) : 0.1;
        }
        const tt_diagnosis equal = diagnose_scores(kernel->name, exact, scores, MANY, MANY);
        assert_true(equal.vov == 0);
        expect_one("equal", equal, (tt_diagnosis){0, 1.0 / MANY, 0}, 1e-12);

        random_stream stream = {3};
        for (int n = 0; n < MANY; n++) {
            scores[n] = 3 + 0x1p-38 * (double)random_integer(&stream, 0, 1000);
        }
        expect_one("nearly equal", diagnose_scores(kernel->name, exact, scores, MANY - 1, MANY - 1),
                   by_the_formulas(scores, MANY - 1, 1), 1e-8);

        const int64_t histories = INT64_C(1) << 50;
        expect_one("one of very many", diagnose_scores(kernel->name, exact, scores, 1, histories),
                   (tt_diagnosis){1, 1, 0}, 1e-14);
    }
}

static void scores_of_any_size_and_sign_have_fourth_powers(const tt_kernel_info *kernel)
{
    static const double ranges[][2] = {{-300, 300}, {-305, -300}, {295, 300}, {-50, 21}};
    static double scores[MANY];
    for (int kind = 0; kind < 8; kind++) {
        const double *range = ranges[kind / 2];
        random_stream stream = {kind};
        for (int n = 0; n < MANY; n++) {
            const double fraction = kind % 2 ? (double)n / MANY : random_uniform(&stream, 0, 1);
            scores[n] = (n % 3 ? 1 : -1) * pow(10, range[0] + (range[1] - range[0]) * fraction);
        }
        const int64_t count = MANY - kind % 2;
        expect_one("wide", diagnose_scores(kernel->name, kind >= 6, scores, count, count),
                   by_the_formulas(scores, count, 1), 1e-9);
    }
    for (int exact = 0; exact < 2; exact++) {
        const double cancelling[] = {-2, 1, 0, 1};
        expect_one("a total of 0", diagnose_scores(kernel->name, exact, cancelling, 4, 4),
                   (tt_diagnosis){0.25, 0, 1}, 1e-15);
        const double negative[] = {-3, 0, -1, 0};
        expect_one("no positive score", diagnose_scores(kernel->name, exact, negative, 4, 4),
                   by_the_formulas(negative, 4, 1), 1e-15);
    }
}

/* A history's flights in one time bin are one score, as if nothing else had been tallied. */
static void each_time_bin_has_its_own_diagnosis(const tt_kernel_info *kernel)
{
    enum { VOXELS = 5 * 5 * 5, TIMES = 3, BINS = TIMES * VOXELS };
    static const double edges[TIMES + 1] = {0, 1, 2.5, 6};
    tt_tally_details details = {.time_bins = TIMES, .time_edges = edges};
    tt_mesh *mesh = make_cube(5, 2);
    tt_buffer tracks = random_histories(23);
    tt_array_buffer timed = with_random_times(&tracks, 23);
    const tt_extended_segments all = extended_in(&timed);
    tt_tally_options options = {.mesh = mesh, .kernel = "sequential"};
    tt_tally *plain = make_detailed_tally(&options, details);
    static double scores[HISTORIES][BINS];
    memset(scores, 0, sizeof scores);
    for (int64_t n = 0; n < tracks.count; n++) {
        const tt_extended_segments one = tt_extended_slice(&all, n, 1);
        EXPECT_OK(tt_tally_reset(plain, &error));
        EXPECT_OK(tt_tally_score_extended(plain, &one, &error));
        EXPECT_OK(tt_tally_end_batch(plain, 1, &error));
        const bin_values own = read_means(plain);
        for (int bin = 0; bin < BINS; bin++) {
            scores[tracks.history[n]][bin] += own.value[bin];
        }
        free(own.value);
    }
    EXPECT_OK(tt_tally_reset(plain, &error));
    EXPECT_OK(tt_tally_score_extended(plain, &all, &error));
    options.kernel = kernel->name;
    details.diagnose = true;
    for (int64_t batches = 2; batches <= HISTORIES; batches *= 100) {
        tt_tally *tally = make_detailed_tally(&options, details);
        EXPECT_OK(tt_tally_plan(tally, HISTORIES, batches, 0, &error));
        EXPECT_OK(tt_tally_score_histories_extended(tally, &all, &error));
        EXPECT_OK(tt_tally_advance(tally, HISTORIES, &error));
        for (int64_t bin = 0; bin < BINS; bin++) {
            tt_diagnosis got;
            EXPECT_OK(tt_tally_diagnose_bins(tally, 1, &bin, &got, &error));
            expect_one("in time", got, by_the_formulas(&scores[0][bin], HISTORIES, BINS), 1e-9);
        }
        assert_int_equal(filter_counts_of(tally).segments_outside_time,
                         filter_counts_of(plain).segments_outside_time);
        tt_tally_destroy(tally);
    }
    tt_tally_destroy(plain);
    tt_array_buffer_free(&timed);
    tt_buffer_free(&tracks);
    tt_mesh_destroy(mesh);
}

static void ties_go_to_the_lowest_number(const tt_kernel_info *kernel)
{
    static double scores[MANY];
    for (int n = 0; n < MANY; n++) {
        scores[n] = n % 100 == 37 ? 2 : 1;
    }
    tt_buffer tracks = unit_segments(scores, MANY);
    for (int64_t batches = 3; batches <= MANY; batches *= 1000) {
        tt_tally *tally = one_bin(kernel->name, false);
        for (int n = 0; n < MANY; n += 10) {
            const int64_t number = n == 1530 ? 5 : 100 + 3 * n;
            EXPECT_OK(tt_tally_number_histories(tally, n, number, &error));
        }
        score_planned(tally, &tracks, MANY, batches, 700);
        assert_int_equal(final_diagnosis(tally).top_history, 5 + 7);
    }
    tt_buffer_free(&tracks);
}

static void move_state(tt_tally *from, tt_tally *to, tt_part part)
{
    enum { CAPACITY = 1000 };
    unsigned extras = 0;
    tt_counts counts;
    EXPECT_OK(tt_tally_extras(from, part, &extras, &error));
    EXPECT_OK(tt_tally_counts(from, &counts, &error));
    int64_t bins[CAPACITY];
    int64_t *words = calloc(CAPACITY, tt_tally_state_width(from, part, extras) * sizeof *words);
    int64_t count = 0;
    EXPECT_OK(tt_tally_export_state(from, part, extras, 0, CAPACITY, bins, words, &count, &error));
    EXPECT_OK(tt_tally_import_state(to, part, extras, &counts, count, bins, words, &error));
    tt_tally_add_counts(to, &counts);
    free(words);
    tt_tally_destroy(from);
}

static void parts_add_up_to_the_whole(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(5, 2);
    tt_buffer tracks = random_histories(11);
    const tt_segments all = tt_buffer_segments(&tracks);
    tt_tally_options options =
        with_groups_and_a_response((tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    const expectation expected = expect_of(options, &tracks, HISTORIES);
    for (int kind = 0; kind < 4; kind++) {
        options.exact = kind % 2 != 0;
        options.storage = kind / 2 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;
        tt_tally *parts[4];
        for (int64_t n = 0, first = 0, end = 0; n < 4; n++, first = end) {
            while (end < all.count && all.history[end] < 40 * (n + 1) + n / 3 * HISTORIES) {
                end++;
            }
            const tt_segments slice = tt_segments_slice(&all, first, end - first);
            parts[n] = make_diagnosed(&options);
            EXPECT_OK(tt_tally_score(parts[n], &slice, &error));
        }
        EXPECT_OK(tt_tally_end_batch(parts[3], HISTORIES - 120, &error));
        move_state(parts[0], parts[1], TT_OPEN_BATCH);
        move_state(parts[1], parts[2], TT_OPEN_BATCH);
        EXPECT_OK(tt_tally_end_batch(parts[2], 120, &error));
        move_state(parts[2], parts[3], TT_ENDED_BATCHES);
        expect_diagnosis("parts", parts[3], expected);
        tt_tally_destroy(parts[3]);
    }
    free(expected.bins);
    tt_buffer_free(&tracks);
    tt_mesh_destroy(mesh);
}

/* Voxel 0 is sound. History 7 dominates voxels 1 and 2, and history 3 is alone in voxel 3. */
static void the_verdict_counts_failing_bins_and_ranks_their_histories(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_mesh(
        &(tt_mesh_options){.axis = {EVEN_AXIS(0, 5, 5), EVEN_AXIS(-1, 1, 1), EVEN_AXIS(-1, 1, 1)}});
    tt_buffer tracks = {.fields = TT_WEIGHT | TT_HISTORY};
    for (int n = 0; n < 1000; n++) {
        const double weights[4] = {1 + n % 2, n == 7 ? 50 : 1, n == 7 ? 900 : 1, n == 3};
        for (int voxel = 0; voxel < 4; voxel++) {
            const tt_segment segment = {.position = {voxel},
                                        .direction = {1},
                                        .length = 1,
                                        .weight = weights[voxel],
                                        .history = n};
            append_segment(&tracks, &segment);
        }
    }
    for (int64_t batches = 1; batches <= 1000; batches *= 10) {
        tt_tally *tally = make_diagnosed(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
        score_planned(tally, &tracks, 1000, batches, 999);
        tt_verdict verdict = {.size = sizeof verdict};
        EXPECT_OK(tt_tally_verdict(tally, 0, &verdict, &error));
        const tt_verdict expected = {
            sizeof verdict, 4, 2, 3, 3, 2, {{7, 2, 950, 2, 900.0 / 1899}, {3, 1, 1, 3, 1}}};
        assert_memory_equal(&verdict, &expected, sizeof verdict);
        tt_tally_destroy(tally);
    }
    tt_buffer_free(&tracks);
    tt_mesh_destroy(mesh);
}

static void what_would_spoil_a_diagnosis_is_refused(const tt_kernel_info *kernel)
{
    const double scores[] = {1, 2, 5, 3};
    tt_buffer tracks = unit_segments(scores, 4);
    tt_segments all = tt_buffer_segments(&tracks);
    const tt_segments early = tt_segments_slice(&all, 0, 2);
    const tt_segments late = tt_segments_slice(&all, 2, 2);
    tt_tally *tally = one_bin(kernel->name, false);
    tt_error why;
    tt_diagnosis diagnosis;
    unsigned extras = 0;
    all.history = NULL;
    expect_bad_input(tt_tally_score(tally, &all, &why), &why, "with histories");
    EXPECT_OK(tt_tally_score(tally, &late, &error));
    expect_bad_input(tt_tally_score(tally, &early, &why), &why, "sorted by history");
    EXPECT_OK(tt_tally_discard_batch(tally, &error));

    EXPECT_OK(tt_tally_score(tally, &early, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 2, &error));
    EXPECT_OK(tt_tally_score(tally, &late, &error));
    expect_bad_input(tt_tally_read_diagnosis(tally, NULL, 0, 0, &diagnosis, &why), &why, "open");
    expect_bad_input(tt_tally_extras(tally, TT_ENDED_BATCHES, &extras, &why), &why, "open");
    expect_bad_input(tt_tally_extras(tally, TT_OPEN_BATCH, &extras, &why), &why, "exported");
    expect_bad_input(tt_tally_discard_batch(tally, &why), &why, "discarded");
    EXPECT_OK(tt_tally_end_batch(tally, 2, &error));

    const int64_t bin = 0;
    const int64_t words[10] = {0, 0, -1, 0};
    const tt_counts counts = {.histories = 1, .batches = 1};
    expect_bad_input(tt_tally_import(tally, TT_ENDED_BATCHES, 1, &bin, words, &why), &why,
                     "without a diagnosis");
    expect_bad_input(tt_tally_import_state(tally, TT_ENDED_BATCHES, TT_EXTRA_DIAGNOSIS, &counts, 1,
                                           &bin, words, &why),
                     &why, "damaged");
    tt_collector *collector = NULL;
    expect_bad_input(tt_collector_create(tally, NULL, &collector, &why), &why, "diagnosis");

    tt_tally *plain = make_tally(tt_tally_describe(tally));
    expect_bad_input(tt_tally_read_diagnosis(plain, NULL, 0, 0, &diagnosis, &why), &why,
                     "no diagnosis");
    tt_tally_destroy(plain);
    expect_one("after refusals", final_diagnosis(tally), by_the_formulas(scores, 4, 1), 1e-14);
    tt_buffer_free(&tracks);
}

int main(void)
{
    static const kernel_test tests[] = {
        KERNEL_TEST(random_histories_follow_the_formulas_on_every_mesh),
        KERNEL_TEST(exact_sums_give_one_diagnosis_and_leave_the_rest_alone),
        KERNEL_TEST(a_walk_is_diagnosed_under_its_own_numbers),
        KERNEL_TEST(equal_and_nearly_equal_scores_do_not_cancel),
        KERNEL_TEST(scores_of_any_size_and_sign_have_fourth_powers),
        KERNEL_TEST(each_time_bin_has_its_own_diagnosis),
        KERNEL_TEST(ties_go_to_the_lowest_number),
        KERNEL_TEST(parts_add_up_to_the_whole),
        KERNEL_TEST(the_verdict_counts_failing_bins_and_ranks_their_histories),
        KERNEL_TEST(what_would_spoil_a_diagnosis_is_refused)};
    return run_kernel_tests("diagnosis", tests, sizeof tests / sizeof *tests);
}
