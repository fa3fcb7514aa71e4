/* Holding up a stream, to see which calls wait for it. */
#ifndef TT_TESTS_GATE_CUH
#define TT_TESTS_GATE_CUH

#include "core/qualifiers.h"

TT_BEGIN_C
#include "tests/support/tallies.h"
TT_END_C

#include <chrono>
#include <future>

#define EXPECT_CUDA(call) assert_int_equal(call, cudaSuccess)

/* Stops a stream until it is opened, or so long that a call must have been waiting for it. */
struct gate {
    std::promise<void> opened;
    std::future<void> opening = opened.get_future();

    explicit gate(cudaStream_t stream)
    {
        const auto wait = [](void *self) {
            static_cast<gate *>(self)->opening.wait_for(std::chrono::seconds(10));
        };
        EXPECT_CUDA(cudaLaunchHostFunc(stream, wait, this));
    }
};

#endif
