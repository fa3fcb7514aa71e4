/* Batches of different sizes weigh by their histories, by whichever way they reach a result. */
#include "tests/support/random.h"
#include "tests/support/tallies.h"

#include <stdlib.h>

enum { MOST_BATCHES = 40, MOST_WORDS = 64 };

/* The batches of one voxel. */
typedef struct ledger {
    int count;
    double sum[MOST_BATCHES];
    int64_t histories[MOST_BATCHES];
} ledger;

static void expect_the_definition(tt_tally *tally, const ledger *batches)
{
    double total = 0;
    double histories = 0;
    for (int n = 0; n < batches->count; n++) {
        total += batches->sum[n];
        histories += (double)batches->histories[n];
    }
    double mean = total / histories;
    double spread = 0;
    for (int n = 0; n < batches->count; n++) {
        const double size = (double)batches->histories[n];
        spread += size * pow(batches->sum[n] / size - mean, 2);
    }
    double deviation = batches->count > 1 ? sqrt(spread / ((batches->count - 1) * histories)) : 0;
    expect_bins("mean", read_means(tally), (bin_values){1, &mean}, 1e-12, 0);
    expect_bins("deviation", read_deviations(tally), (bin_values){1, &deviation}, 1e-9, 0);
}

/* One batch in four scores nothing at all. */
static void end_random_batch(tt_tally *tally, int64_t histories, ledger *batches,
                             random_stream *stream)
{
    const double sum = random_integer(stream, 0, 3) == 0 ? 0 : random_uniform(stream, 1, 100);
    tt_buffer segment = unit_segments(&sum, sum != 0);
    score_batch(tally, &segment, histories);
    tt_buffer_free(&segment);
    batches->sum[batches->count] = sum;
    batches->histories[batches->count++] = histories;
}

static void end_random_plan(tt_tally *tally, ledger *batches, random_stream *stream)
{
    double weights[9];
    const int64_t histories = random_integer(stream, 3, 9);
    const int64_t count = random_integer(stream, 1, 3);
    for (int64_t n = 0; n < histories; n++) {
        weights[n] = random_uniform(stream, 1, 100);
        batches->sum[batches->count + n * count / histories] += weights[n];
        batches->histories[batches->count + n * count / histories]++;
    }
    batches->count += (int)count;
    tt_buffer segments = unit_segments(weights, histories);
    score_planned(tally, &segments, histories, count, random_integer(stream, 1, 9));
    tt_buffer_free(&segments);
}

static void add_tally(tt_tally *to, tt_tally *from, bool with_extras)
{
    const tt_part ended = TT_ENDED_BATCHES;
    const tt_counts counts = summary_of(from).counts;
    int64_t bin = 0;
    int64_t words[MOST_WORDS];
    int64_t count = 0;
    if (with_extras) {
        unsigned extras = 0;
        EXPECT_OK(tt_tally_extras(from, ended, &extras, &error));
        EXPECT_OK(tt_tally_export_state(from, ended, extras, 0, 1, &bin, words, &count, &error));
        EXPECT_OK(tt_tally_import_state(to, ended, extras, &counts, count, &bin, words, &error));
    } else {
        EXPECT_OK(tt_tally_export(from, ended, 0, 1, &bin, words, &count, &error));
        EXPECT_OK(tt_tally_import(to, ended, count, &bin, words, &error));
    }
    tt_tally_add_counts(to, &counts);
}

/* The calls without extras take the batches of one tally to be of one size. */
static void add_random_tally(tt_tally *to, tt_tally *other, bool with_extras, ledger *batches,
                             random_stream *stream)
{
    EXPECT_OK(tt_tally_reset(other, &error));
    const int64_t size = random_integer(stream, 1, 3);
    for (int64_t n = random_integer(stream, 1, 3); n > 0; n--) {
        end_random_batch(other, with_extras ? random_integer(stream, 1, 3) : size, batches, stream);
    }
    add_tally(to, other, with_extras);
}

static tt_tally *make_variant(const tt_mesh *mesh, const tt_kernel_info *kernel, int variant)
{
    return make_tally(&(tt_tally_options){.mesh = mesh,
                                          .kernel = kernel->name,
                                          .exact = variant % 2,
                                          .storage = TT_STORAGE_DENSE + variant / 2});
}

static void any_mix_of_calls_gives_the_definition(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    for (int variant = 0; variant < 4; variant++) {
        tt_tally *tally = make_variant(mesh, kernel, variant);
        tt_tally *other = make_variant(mesh, kernel, variant);
        for (uint64_t seed = 0; seed < (kernel->on_gpu ? 25U : 300U); seed++) {
            random_stream stream = {seed};
            ledger batches = {0};
            EXPECT_OK(tt_tally_reset(tally, &error));
            for (int64_t steps = random_integer(&stream, 1, 6); steps > 0; steps--) {
                const int64_t step = random_integer(&stream, 0, 4);
                if (step < 2) {
                    end_random_batch(tally, step ? 2 : random_integer(&stream, 1, 1000), &batches,
                                     &stream);
                } else if (step == 2) {
                    end_random_plan(tally, &batches, &stream);
                } else {
                    add_random_tally(tally, other, step == 3, &batches, &stream);
                }
                if (steps == 1 || random_integer(&stream, 0, 3) == 0) {
                    expect_the_definition(tally, &batches);
                }
            }
            EXPECT_OK(tt_tally_reset(other, &error));
            add_tally(other, tally, true);
            expect_the_definition(other, &batches);
        }
        tt_tally_destroy(other);
        tt_tally_destroy(tally);
    }
    tt_mesh_destroy(mesh);
}

static void exported_words_hold_the_plain_squares(const tt_kernel_info *kernel)
{
    tt_mesh *mesh = make_cube(1, 4);
    tt_tally *tally = make_variant(mesh, kernel, 0);
    tt_buffer segment = unit_segments(&(double){12}, 1);
    score_batch(tally, &segment, 2);
    score_batch(tally, &segment, 4);
    int64_t bin = 0;
    int64_t count = 0;
    union {
        int64_t words[3];
        double sums[3];
    } state;
    EXPECT_OK(tt_tally_export(tally, TT_ENDED_BATCHES, 0, 1, &bin, state.words, &count, &error));
    assert_true(state.sums[0] == 24 && state.sums[1] == 6 * 6 + 3 * 3);
    EXPECT_OK(tt_tally_export_state(tally, TT_ENDED_BATCHES, TT_EXTRA_WEIGHTED_SQUARES, 0, 1, &bin,
                                    state.words, &count, &error));
    assert_true(state.sums[2] == 2 * 6 * 6 + 4 * 3 * 3);
    tt_buffer_free(&segment);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(any_mix_of_calls_gives_the_definition),
                                        KERNEL_TEST(exported_words_hold_the_plain_squares)};
    return run_kernel_tests("unequal batches", tests, sizeof tests / sizeof *tests);
}
