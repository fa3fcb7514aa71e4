/* Small calls on a caller's stream, from one bank of segments that is overwritten between them. */
#include "core/fields.h"
#include "tests/support/random.h"

TT_BEGIN_C
#include "tests/support/tallies.h"
TT_END_C

#include <cuda_runtime.h>
#include <initializer_list>

namespace
{

/* So many calls outgrow the first buffer, and fill the second. */
constexpr int64_t CALL = 50000, CALLS = 120, BANKS = 3, BAD = 777;

struct transport {
    cudaStream_t stream = nullptr;
    tt_mesh *mesh = nullptr;
    tt_buffer states[BANKS] = {}; /* on the device; the last has a bad segment */
    tt_buffer bank = {};

    transport()
    {
        assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
        mesh = make_cube(21, 0.5);
        for (int n = 0; n < BANKS; n++) {
            tt_buffer drawn = random_segments(n, CALL, 4, 3);
            drawn.length[BAD] = n == BANKS - 1 ? -1 : 1;
            const tt_segments on_host = tt_buffer_segments(&drawn);
            states[n] = repeat_segments(&on_host, 1, TT_DEVICE);
            if (n == 0) {
                bank = repeat_segments(&on_host, 1, TT_DEVICE);
            }
            tt_buffer_free(&drawn);
        }
        assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    }

    transport(const transport &) = delete;
    transport &operator=(const transport &) = delete;

    ~transport()
    {
        for (tt_buffer &state : states) {
            tt_buffer_free(&state);
        }
        tt_buffer_free(&bank);
        tt_mesh_destroy(mesh);
        cudaStreamDestroy(stream);
    }

    void step(tt_tally *tally, int64_t state) const
    {
        const tt_array_buffer block = tt_array_buffer_of(&bank);
        assert_int_equal(cudaMemcpyAsync(bank.x, states[state].x, tt_array_buffer_bytes(&block),
                                         cudaMemcpyDeviceToDevice, stream),
                         cudaSuccess);
        const tt_segments segments = tt_buffer_segments(&bank);
        EXPECT_OK(tt_tally_score(tally, &segments, &error));
    }
};

/* The naive kernel gathers nothing, and other tests hold it to the reference. */
template <typename Feed>
void expect_as_ungathered(Feed feed)
{
    need_gpu();
    const transport code;
    uint64_t digests[2] = {};
    for (const bool gathers : {false, true}) {
        tt_tally *tally =
            make_exact_tally(code.mesh, gathers ? "cuda-track" : "cuda-track-naive", code.stream);
        feed(code, tally);
        EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
        assert_int_equal((tt_tally_paths(tally) & TT_GATHER) != 0, gathers);
        digests[gathers] = final_digest(tally);
    }
    assert_int_equal(digests[0], digests[1]);
}

void a_late_bad_segment_is_named_and_loses_no_other(void ** /*state*/)
{
    expect_as_ungathered([](const transport &code, tt_tally *tally) {
        for (int64_t call = 0; call < CALLS; call++) {
            code.step(tally, call == CALLS - 2 ? BANKS - 1 : call % 2);
        }
        tt_error refusal;
        assert_int_equal(tt_tally_wait(tally, &refusal), TT_BAD_INPUT);
        assert_int_equal(refusal.segment, BAD);
        tt_counts counts;
        EXPECT_OK(tt_tally_counts(tally, &counts, &error));
        assert_int_equal(counts.segments, CALLS * CALL - 1);
    });
}

void a_discard_drops_what_is_gathered(void ** /*state*/)
{
    expect_as_ungathered([](const transport &code, tt_tally *tally) {
        code.step(tally, 0);
        EXPECT_OK(tt_tally_discard_batch(tally, &error));
        code.step(tally, 1);
    });
}

void a_reset_drops_what_is_gathered(void ** /*state*/)
{
    expect_as_ungathered([](const transport &code, tt_tally *tally) {
        code.step(tally, 0);
        EXPECT_OK(tt_tally_reset(tally, &error));
        code.step(tally, 1);
    });
}

void a_graph_scores_at_every_replay(void ** /*state*/)
{
    expect_as_ungathered([](const transport &code, tt_tally *tally) {
        code.step(tally, 0); /* allocates, which a capture may not */
        EXPECT_OK(tt_tally_wait(tally, &error));
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t replayed = nullptr;
        assert_int_equal(cudaStreamBeginCapture(code.stream, cudaStreamCaptureModeRelaxed),
                         cudaSuccess);
        code.step(tally, 1);
        assert_int_equal(cudaStreamEndCapture(code.stream, &graph), cudaSuccess);
        assert_int_equal(cudaGraphInstantiateWithFlags(&replayed, graph, 0), cudaSuccess);
        for (int replay = 0; replay < 3; replay++) {
            assert_int_equal(cudaGraphLaunch(replayed, code.stream), cudaSuccess);
        }
        tt_counts counts;
        EXPECT_OK(tt_tally_counts(tally, &counts, &error));
        assert_int_equal(counts.segments, 4 * CALL);
        cudaGraphExecDestroy(replayed);
        cudaGraphDestroy(graph);
    });
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(a_late_bad_segment_is_named_and_loses_no_other),
                                cmocka_unit_test(a_discard_drops_what_is_gathered),
                                cmocka_unit_test(a_reset_drops_what_is_gathered),
                                cmocka_unit_test(a_graph_scores_at_every_replay)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
