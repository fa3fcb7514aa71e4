/* Segments that many threads feed through a collector score as they do in one call. */
#include "tally/collector/backlog.h"
#include "tally/collector/collector.h"
#include "tally/tally.h"
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 20, SEGMENTS = 40000, SHORT_ROUND = 5000, FEW = 7 };

static const double energy_edges[] = {10, 1e5, 3e6, 9e6};
static const tt_response dose = {.name = "dose",
                                 .rows = 2,
                                 .energy = (const double[]){1, 1},
                                 .energy_high = (const double[]){1e7, 5e6},
                                 .value = (const double[]){3, 0.25},
                                 .material = (const int32_t[]){0, 2}};
static const tt_collector_options small_queue = {.size = sizeof small_queue,
                                                 .queue_bytes = 1 << 20};

static atomic_bool memory_is_short;
static atomic_int preparations, feeders_that_may_fork;
static _Thread_local bool is_feeder;

/* The linker sends the library's calls here: see make/tally.mk. */
tt_status __real_tt_store_prepare(tt_store *store, tt_sum_kind kind, tt_error *error);
tt_status __wrap_tt_store_prepare(tt_store *store, tt_sum_kind kind, tt_error *error);
tt_status __wrap_tt_store_prepare(tt_store *store, tt_sum_kind kind, tt_error *error)
{
    preparations++;
    feeders_that_may_fork += is_feeder && omp_get_max_threads() > 1;
    return memory_is_short ? TT_OUT_OF_MEMORY(error) : __real_tt_store_prepare(store, kind, error);
}

/* Left to themselves, members take a spare only if two of them chance to score at once. */
int __real_tt_borrow(tt_loans *loans, int wanted);
int __wrap_tt_borrow(tt_loans *loans, int wanted);
int __wrap_tt_borrow(tt_loans *loans, int wanted)
{
    return __real_tt_borrow(loans, wanted > 0 ? wanted : 1);
}

/* Likewise, a backlog is full only by chance. */
bool __real_tt_backlog_take(void *backlog, const tt_score *scores, int count);
bool __wrap_tt_backlog_take(void *backlog, const tt_score *scores, int count);
bool __wrap_tt_backlog_take(void *backlog, const tt_score *scores, int count)
{
    static _Thread_local int lists;
    return ++lists % 16 != 0 && __real_tt_backlog_take(backlog, scores, count);
}

typedef struct share {
    tt_collector *collector;
    tt_segments segments;
    int number;
    int refusals;
    bool keeps_its_threads;
    tt_error error;
} share;

static tt_step step_at(const tt_segments *all, int64_t n)
{
    return (tt_step){.size = sizeof(tt_step),
                     .x = all->x[n],
                     .y = all->y[n],
                     .z = all->z[n],
                     .u = all->u[n],
                     .v = all->v[n],
                     .w = all->w[n],
                     .length = all->length[n],
                     .weight = all->weight[n],
                     .energy = all->energy[n],
                     .material = all->material[n]};
}

/* Even threads add one segment at a time and odd ones a few. Every third leaves early. */
static void *feed_share(void *argument)
{
    share *own = argument;
    is_feeder = true;
    const int own_threads = omp_get_max_threads();
    tt_feeder *feeder = NULL;
    own->refusals += tt_feeder_create(own->collector, &feeder, &own->error) != TT_OK;
    const int64_t count = own->segments.count;
    for (int64_t n = 0; own->number % 2 == 0 && n < count; n++) {
        const tt_step step = step_at(&own->segments, n);
        own->refusals += tt_feeder_add(feeder, &step, &own->error) != TT_OK;
    }
    for (int64_t n = 0; own->number % 2 == 1 && n < count; n += FEW) {
        const tt_segments few = tt_segments_slice(&own->segments, n, tt_min(FEW, count - n));
        own->refusals += tt_feeder_add_segments(feeder, &few, &own->error) != TT_OK;
    }
    if (own->number % 3 == 1) {
        tt_feeder_destroy(feeder);
    }
    own->keeps_its_threads = omp_get_max_threads() == own_threads;
    return NULL;
}

/* Returns the number of calls that failed. */
static int feed(tt_collector *collector, const tt_buffer *buffer, int threads)
{
    const tt_segments all = tt_buffer_segments(buffer);
    share shares[MOST_THREADS];
    pthread_t running[MOST_THREADS];
    for (int n = 0; n < threads; n++) {
        const int64_t first = all.count * n / threads;
        const int64_t count = all.count * (n + 1) / threads - first;
        shares[n] = (share){
            .collector = collector, .segments = tt_segments_slice(&all, first, count), .number = n};
        assert_int_equal(pthread_create(&running[n], NULL, feed_share, &shares[n]), 0);
    }
    int refusals = 0;
    for (int n = 0; n < threads; n++) {
        assert_int_equal(pthread_join(running[n], NULL), 0);
        refusals += shares[n].refusals;
        assert_true(shares[n].keeps_its_threads);
    }
    assert_int_equal(atomic_exchange(&feeders_that_may_fork, 0), 0);
    return refusals;
}

static tt_tally_options rich_options(const tt_kernel_info *kernel, const tt_mesh *mesh, bool exact,
                                     tt_storage storage)
{
    return (tt_tally_options){.mesh = mesh,
                              .kernel = kernel->name,
                              .groups = 3,
                              .energy_edges = energy_edges,
                              .response_count = 1,
                              .responses = &dose,
                              .exact = exact,
                              .storage = storage};
}

static void expect_same_bits(const tt_tally_options *options, const tt_buffer *segments,
                             int threads, int64_t spare_bytes, unsigned paths)
{
    tt_collector_options sizes = small_queue;
    sizes.spare_bytes = spare_bytes;
    tt_tally *whole = make_tally(options);
    tt_tally *fed = make_tally(options);
    tt_collector *collector = NULL;
    EXPECT_OK(tt_collector_create_tuned(fed, &sizes, SHORT_ROUND, &collector, &error));
    const bool teamwork = strcmp(options->kernel, "openmp") == 0;
    assert_int_equal(collector->team != NULL, teamwork);
    /* So that the sums are carried in the middle of the first batch. */
    fed->batches.additions = TT_ADDITIONS_BETWEEN_CARRIES - 3 * SHORT_ROUND;
    for (int batch = 0; batch < 2; batch++) {
        score_batch(whole, segments, 10 + batch);
        assert_int_equal(feed(collector, segments, threads), 0);
        EXPECT_OK(tt_collector_flush(collector, &error));
        /* Folding a batch counts as an addition too. */
        assert_in_range(fed->batches.additions, 1, 2 * segments->count + batch);
        EXPECT_OK(tt_tally_end_batch(fed, 10 + batch, &error));
    }
    assert_true(!teamwork || (tt_tally_paths(fed) & paths) == paths);
    const tt_counts counts = summary_of(fed).counts;
    const tt_counts expected = summary_of(whole).counts;
    assert_int_equal(counts.segments, expected.segments);
    assert_int_equal(counts.crossings, expected.crossings);
    assert_int_equal(counts.segments_outside_energy, expected.segments_outside_energy);
    assert_int_equal(counts.segments_without_response, expected.segments_without_response);
    tt_collector_destroy(collector);
    assert_int_equal(final_digest(fed), final_digest(whole));
}

static void exact_sums_do_not_depend_on_the_threads(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(21, 0.25);
    tt_buffer segments = random_segments(1, SEGMENTS, 3, 1);
    tt_tally_options options = rich_options(kernel, mesh, true, TT_STORAGE_DENSE);
    expect_same_bits(&options, &segments, 1, -1, TT_EXCHANGE);
    expect_same_bits(&options, &segments, MOST_THREADS, -1, TT_EXCHANGE);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* These sums take 6000 frames, so the pool grows twice while threads score. */
static void a_sparse_pool_grows_under_its_feeders(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(40, 0.125);
    tt_buffer segments = random_segments(7, SEGMENTS / 2, 3, 1);
    const tt_tally_options options = rich_options(kernel, mesh, true, TT_STORAGE_SPARSE);
    expect_same_bits(&options, &segments, 1, -1, TT_REPEATED_PASS);
    expect_same_bits(&options, &segments, 7, -1, TT_REPEATED_PASS | TT_EXCHANGE);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* These sums take 1.8 MB, and the first rounds pay for a spare. One buffer of these segments makes
 * a backlog due. */
static void spares_are_lent_once_a_batch_is_large(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(16, 0.25);
    tt_buffer segments = random_segments(6, SEGMENTS, 1, 6);
    for (tt_storage storage = TT_STORAGE_DENSE; storage <= TT_STORAGE_SPARSE; storage++) {
        const tt_tally_options options = rich_options(kernel, mesh, true, storage);
        expect_same_bits(&options, &segments, 2, 2000000, TT_PRIVATE_SUMS);
        expect_same_bits(&options, &segments, 6, 2000000, TT_EXCHANGE | TT_BACKLOG);
        /* Room for more than the batch pays for. */
        expect_same_bits(&options, &segments, MOST_THREADS, 1 << 28, TT_EXCHANGE | TT_BACKLOG);
    }
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* The test holds the one spare, as another member would. */
static void a_full_backlog_refuses_scores_and_loses_none(void **state)
{
    (void)state;
    enum { LISTS = TT_BACKLOG_SCORES / TT_LIST_SCORES };
    tt_word words[TT_LIST_SCORES] = {0};
    tt_report report = {0};
    const tt_job job = {.sums = {.words = words, .planes = 1, .plane_words = TT_LIST_SCORES},
                        .report = &report};
    tt_exchange exchange = {.job = &job, .prefetch = true, .threads = 1};
    tt_block parcels = {0};
    tt_loans loans = {0};
    EXPECT_OK(tt_exchange_open(&exchange, &parcels, &error));
    EXPECT_OK(tt_loans_open(&loans, &job.sums, false, 1, &error));
    static tt_backlog backlog;
    backlog.loans = &loans;
    backlog.exchange = &exchange;
    tt_score list[TT_LIST_SCORES];
    for (int n = 0; n < TT_LIST_SCORES; n++) {
        list[n] = (tt_score){n, n};
    }
    const int loan = tt_borrow(&loans, 0);
    for (int n = 0; n <= LISTS; n++) {
        assert_int_equal(__real_tt_backlog_take(&backlog, list, TT_LIST_SCORES), n < LISTS);
    }
    tt_give_back(&loans, loan);
    assert_true(__real_tt_backlog_take(&backlog, list, TT_LIST_SCORES));
    assert_int_equal(report.paths, TT_BACKLOG);
    tt_backlog_close(&backlog, 0);
    tt_exchange_close(&exchange);
    tt_loans_close(&loans);
    for (int n = 0; n < TT_LIST_SCORES; n++) {
        assert_true(words[n].real == n * (LISTS + 1));
    }
    tt_block_free(&parcels);
    tt_block_free(&loans.block);
}

static void curved_meshes_are_fed_alike(const tt_kernel_info *kernel)
{
    if (!kernel->curved_meshes) {
        skip();
    }
    const tt_mesh_options ball = {
        .kind = TT_SPHERICAL,
        .axis = {{5, 0, 3, NULL}, {4, 0, M_PI, NULL}, {3, 0, 2 * M_PI, NULL}}};
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create(&ball, &mesh, &error));
    tt_buffer segments = random_segments(2, SEGMENTS / 2, 2, 1);
    const tt_tally_options options = rich_options(kernel, mesh, true, TT_STORAGE_DENSE);
    expect_same_bits(&options, &segments, 3, 0, 0);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

/* With the default queue, whose parts a GPU reads in place, and with calls in between. */
static void plain_sums_agree_to_rounding(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(9, 0.5);
    tt_buffer segments = random_segments(3, many_segments(kernel), 2, 1);
    const tt_tally_options options = {.mesh = mesh, .kernel = kernel->name};
    const bin_values expected = tally_once(&options, &segments, 1);
    tt_tally *tally = make_tally(&options);
    tt_collector *collector = NULL;
    EXPECT_OK(tt_collector_create(tally, NULL, &collector, &error));
    for (int threads = 1; threads <= 4; threads += 3) {
        score_buffer(tally, &segments);
        assert_int_equal(feed(collector, &segments, threads), 0);
        EXPECT_OK(tt_collector_flush(collector, &error));
        score_batch(tally, &segments, 3);
        expect_bins("means", read_means(tally), expected, 1e-11, 0);
    }
    tt_collector_destroy(collector);
    tt_tally_destroy(tally);
    free(expected.value);
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

static void a_bad_segment_is_named_and_loses_no_other(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_buffer buffer = unit_segments((const double[]){1, 2, 4, 8, 16}, 5);
    buffer.length[1] = -3;
    buffer.weight[3] = NAN;
    const tt_segments five = tt_buffer_segments(&buffer);
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = kernel->name});
    tt_collector *collector = NULL;
    tt_feeder *feeder = NULL;
    EXPECT_OK(tt_collector_create(tally, &small_queue, &collector, &error));
    EXPECT_OK(tt_feeder_create(collector, &feeder, &error));
    tt_error refusal;
    assert_int_equal(tt_feeder_add_segments(feeder, &five, &refusal), TT_BAD_INPUT);
    assert_int_equal(refusal.segment, 1);
    expect_text(refusal.message, "segment 1: length is negative (-3)");

    /* The energy is of no use to this tally, so it is not checked. */
    tt_step step = {sizeof step, .y = 0.5, .u = 1, .length = 1, .weight = INFINITY, .energy = NAN};
    assert_int_equal(tt_feeder_add(feeder, &step, &refusal), TT_BAD_INPUT);
    expect_text(refusal.message, "from (0, 0.5, 0) was left out: weight is inf");
    step.weight = 32;
    EXPECT_OK(tt_feeder_add(feeder, &step, &error));
    tt_collector_destroy(collector);
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    assert_true(summary_of(tally).length_inside == 1 + 4 + 16 + 32);
    assert_int_equal(summary_of(tally).counts.segments, 4);
    tt_tally_destroy(tally);
    tt_buffer_free(&buffer);
    tt_mesh_destroy(mesh);
}

static void a_failure_spoils_its_own_batch_only(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(9, 0.5);
    tt_buffer segments = random_segments(5, SEGMENTS, 2, 1);
    tt_tally *whole = make_exact_tally(mesh, kernel->name, NULL);
    tt_tally *fed = make_exact_tally(mesh, kernel->name, NULL);
    tt_collector *collector = NULL;
    EXPECT_OK(tt_collector_create(fed, &small_queue, &collector, &error));
    memory_is_short = true;
    preparations = 0;
    feed(collector, &segments, 3);
    tt_error failure;
    const tt_status status = tt_collector_flush(collector, &failure);
    memory_is_short = false;
    assert_int_equal(status, TT_NO_RESOURCE);
    assert_in_range(preparations, 1, 8); /* not once for each of twenty parts, or forty buffers */
    assert_string_equal(failure.message, "out of memory");
    assert_int_equal(tt_tally_end_batch(fed, 1, &failure), TT_BAD_INPUT);
    expect_text(failure.message, "incomplete");
    double sums[9 * 9 * 9] = {0};
    const tt_batch_arrays arrays = {.size = sizeof arrays, .columns = (double *[]){sums}};
    assert_int_equal(tt_tally_take_batch(fed, &arrays, NULL), TT_BAD_INPUT);

    EXPECT_OK(tt_tally_discard_batch(fed, &error));
    assert_int_equal(feed(collector, &segments, 3), 0);
    EXPECT_OK(tt_collector_flush(collector, &error));
    EXPECT_OK(tt_tally_end_batch(fed, 1, &error));
    score_batch(whole, &segments, 1);
    tt_collector_destroy(collector);
    assert_int_equal(final_digest(fed), final_digest(whole));
    tt_buffer_free(&segments);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    const kernel_test tests[] = {KERNEL_TEST(exact_sums_do_not_depend_on_the_threads),
                                 KERNEL_TEST(a_sparse_pool_grows_under_its_feeders),
                                 KERNEL_TEST(spares_are_lent_once_a_batch_is_large),
                                 KERNEL_TEST(curved_meshes_are_fed_alike),
                                 KERNEL_TEST(plain_sums_agree_to_rounding),
                                 KERNEL_TEST(a_failure_spoils_its_own_batch_only),
                                 KERNEL_TEST(a_bad_segment_is_named_and_loses_no_other)};
    const struct CMUnitTest parts[] = {
        cmocka_unit_test(a_full_backlog_refuses_scores_and_loses_none)};
    return cmocka_run_group_tests(parts, NULL, NULL) +
           run_kernel_tests("collector", tests, sizeof tests / sizeof tests[0]);
}
