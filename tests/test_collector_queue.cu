/* Feeders lend the parts of their queue to a GPU, and go on while it reads them. */
#include "core/device.h"
#include "tests/support/gate.cuh"
#include "tests/support/random.h"

#include <vector>

namespace
{

/* The queue holds 16,384 of these segments, in parts of 2048. */
constexpr int64_t QUEUE_BYTES = 1 << 20, SEGMENTS = 200000, TWO_PARTS = 4096;

struct collecting {
    cudaStream_t stream = nullptr;
    tt_buffer drawn = random_segments(1, SEGMENTS, 4, 3);
    tt_mesh *mesh = make_cube(11, 1);
    tt_tally *tally = nullptr;
    tt_collector *collector = nullptr;

    /* A first batch makes the allocations, which wait for the stream. */
    collecting()
    {
        EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        tally = make_exact_tally(mesh, "cuda-track", stream);
        const tt_collector_options sizes = {sizeof sizes, QUEUE_BYTES, 0};
        EXPECT_OK(tt_collector_create(tally, &sizes, &collector, &error));
        assert_int_equal(feed(0, SEGMENTS), TT_OK);
        EXPECT_OK(tt_collector_flush(collector, &error));
        EXPECT_OK(tt_tally_reset(tally, &error));
    }

    collecting(const collecting &) = delete;
    collecting &operator=(const collecting &) = delete;

    ~collecting()
    {
        tt_collector_destroy(collector);
        tt_tally_destroy(tally);
        tt_mesh_destroy(mesh);
        tt_buffer_free(&drawn);
        cudaStreamDestroy(stream);
    }

    tt_status feed(int64_t first, int64_t count) const
    {
        const tt_segments all = tt_buffer_segments(&drawn);
        const tt_segments some = tt_segments_slice(&all, first, count);
        tt_feeder *feeder = nullptr;
        tt_status status = tt_feeder_create(collector, &feeder, nullptr);
        status = status == TT_OK ? tt_feeder_add_segments(feeder, &some, nullptr) : status;
        tt_feeder_destroy(feeder);
        return status;
    }

    void expect_all_scored() const
    {
        EXPECT_OK(tt_collector_flush(collector, &error));
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        assert_true(tt_tally_paths(tally) & TT_LENT_FEED);
        tt_tally *reference = make_exact_tally(mesh, "sequential", stream);
        score_batch(reference, &drawn, 1);
        assert_int_equal(digest_of(tally), final_digest(reference));
    }
};

void feeders_wait_for_a_slow_gpu_only_when_they_must(void **)
{
    need_gpu();
    const collecting code;
    gate closed(code.stream);
    assert_int_equal(code.feed(0, TWO_PARTS), TT_OK);
    assert_int_equal(cudaStreamQuery(code.stream), cudaErrorNotReady);

    /* Each that completes a part waits its turn, so it takes many to come round the ring. */
    constexpr int64_t THREADS = 16, EACH = (SEGMENTS - TWO_PARTS) / THREADS;
    std::vector<std::future<tt_status>> feeding;
    for (int64_t first = TWO_PARTS; first < SEGMENTS; first += EACH) {
        feeding.push_back(std::async(std::launch::async, &collecting::feed, &code, first, EACH));
    }
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    int held_up = 0;
    for (const std::future<tt_status> &thread : feeding) {
        held_up += thread.wait_until(deadline) == std::future_status::timeout;
    }
    closed.opened.set_value();
    for (std::future<tt_status> &thread : feeding) {
        assert_int_equal(thread.get(), TT_OK);
    }
    assert_in_range(held_up, THREADS - 2, THREADS);
    code.expect_all_scored();
}

void a_feeders_thread_is_left_without_a_context(void **)
{
    need_gpu();
    const collecting code;
    void *context = &context;
    const auto feed_all = [&] {
        const tt_status status = code.feed(0, SEGMENTS);
        return status == TT_OK ? tt_device_context(&context, nullptr) : status;
    };
    assert_int_equal(std::async(std::launch::async, feed_all).get(), TT_OK);
    assert_null(context);
    code.expect_all_scored();
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(feeders_wait_for_a_slow_gpu_only_when_they_must),
                                cmocka_unit_test(a_feeders_thread_is_left_without_a_context)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
