/* A launch scores each of its segments once, and none before the caller's kernel has written it. */
#include "core/arrays.h"
#include "core/cuda_call.cuh"
#include "tests/support/random.h"
#include "tracktally/append.cuh"

TT_BEGIN_C
#include "tests/support/tallies.h"
TT_END_C

#include <cstdlib>
#include <initializer_list>

namespace
{

/* The bank is long enough for shared claims on up to 290 processors. */
constexpr int64_t DISTINCT = 50000, REPEATS = 240, BANK = DISTINCT * REPEATS;
constexpr int THREADS = 128;

/* Lets the next kernel start, and writes long after it has. */
__global__ void write_late(double *weights, int64_t count, double weight)
{
    tt_await_earlier_kernels();
    for (const int64_t until = clock64() + 2000000; clock64() < until;) {
    }
    for (int64_t n = threadIdx.x; n < count; n += blockDim.x) {
        weights[n] = weight;
    }
}

__global__ void append(tt_appender to, tt_arrays from)
{
    if (const int64_t n = tt_thread_index(); n < from.count) {
        tt_device_step step = {};
        step.x = from.x[n], step.y = from.y[n], step.z = from.z[n];
        step.u = from.u[n], step.v = from.v[n], step.w = from.w[n];
        step.length = from.length[n], step.weight = from.weight[n];
        tt_append(to, step, n);
    }
}

/* `feed` returns how many segments it gave. Other tests hold the naive kernel to the reference. */
template <typename Feed>
void expect_as_naive(unsigned path, Feed feed, unsigned disabled = 0)
{
    need_gpu();
    tt_mesh *mesh = make_cube(21, 0.5);
    tt_buffer drawn = random_segments(1, DISTINCT, 4, 3);
    const tt_segments once = tt_buffer_segments(&drawn);
    bin_values means[2] = {};
    for (const bool tuned : {false, true}) {
        tt_buffer bank = repeat_segments(&once, REPEATS, TT_DEVICE);
        tt_tally_options options = {};
        options.mesh = mesh;
        options.kernel = tuned ? "cuda-track" : "cuda-track-naive";
        tt_tally *tally = make_tuned_tally(&options, {disabled, false});
        const int64_t given = feed(tally, bank);
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        assert_int_equal(summary_of(tally).counts.segments, given);
        assert_true(!tuned || (tt_tally_paths(tally) & path) == path);
        means[tuned] = read_means(tally);
        tt_tally_destroy(tally);
        tt_buffer_free(&bank);
    }
    tt_buffer_free(&drawn);
    tt_mesh_destroy(mesh);
    expect_bins("means", means[1], means[0], 1e-10, 0);
    free(means[0].value);
}

tt_segments first_of(const tt_buffer &bank, int64_t count)
{
    const tt_segments all = tt_buffer_segments(&bank);
    return tt_segments_slice(&all, 0, count);
}

/* The first call allocates and surveys, which would wait in any case. */
void expect_to_wait(unsigned path, int64_t count, unsigned disabled = 0)
{
    const auto feed = [&](tt_tally *tally, const tt_buffer &bank) {
        const tt_segments call = first_of(bank, count);
        for (const double weight : {1, 2, 3, 4}) {
            write_late<<<1, THREADS>>>(bank.weight, count, weight);
            EXPECT_OK(tt_tally_score(tally, &call, &error));
        }
        return 4 * count;
    };
    expect_as_naive(path, feed, disabled);
}

void a_gathered_call_waits_for_its_writer(void ** /*state*/)
{
    expect_to_wait(TT_GATHER, DISTINCT);
}

void a_cached_call_waits_for_its_writer(void ** /*state*/)
{
    expect_to_wait(TT_HOT_CACHE, 10 * DISTINCT);
}

void an_uncached_call_waits_for_its_writer(void ** /*state*/)
{
    expect_to_wait(TT_SECTOR_MERGE, 10 * DISTINCT, TT_HOT_CACHE);
}

void long_launches_of_any_length_miss_nothing(void ** /*state*/)
{
    expect_as_naive(TT_SHARED_CLAIMS, [](tt_tally *tally, const tt_buffer &bank) {
        random_stream draws = {1};
        int64_t given = 0;
        for (int n = 0; n < 12; n++) {
            const tt_segments call = first_of(bank, BANK - n * random_integer(&draws, 1, 999));
            EXPECT_OK(tt_tally_score(tally, &call, &error));
            given += call.count;
        }
        return given;
    });
}

void a_long_launch_ends_where_the_device_says(void ** /*state*/)
{
    expect_as_naive(TT_SHARED_CLAIMS | TT_DEVICE_COUNT, [](tt_tally *tally, const tt_buffer &bank) {
        int64_t given = 0;
        for (const int64_t count : {int64_t{0}, int64_t{1}, DISTINCT, BANK / 3 + 7, BANK - 1}) {
            tt_appender to = {};
            to.size = sizeof to;
            EXPECT_OK(tt_tally_appender(tally, BANK, &to, &error));
            const tt_segments call = first_of(bank, count);
            append<<<count / THREADS + 1, THREADS>>>(to, tt_arrays_of(&call));
            given += count;
        }
        return given;
    });
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(a_gathered_call_waits_for_its_writer),
                                cmocka_unit_test(a_cached_call_waits_for_its_writer),
                                cmocka_unit_test(an_uncached_call_waits_for_its_writer),
                                cmocka_unit_test(long_launches_of_any_length_miss_nothing),
                                cmocka_unit_test(a_long_launch_ends_where_the_device_says)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
