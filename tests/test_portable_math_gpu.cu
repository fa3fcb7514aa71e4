/* The portable functions give the same bits on the GPU, for arguments of every size. */
#include "core/cuda_call.cuh"
#include "core/device.h"
#include "core/portable_math.h"
#include "tests/support/kernels.h"

#include <vector>

namespace
{

constexpr int64_t SAMPLES = 1 << 18;

struct values {
    double logarithm, exponential, sine, cosine;
};

__host__ __device__ values evaluate(int64_t index)
{
    const uint64_t bits = static_cast<uint64_t>(index) * UINT64_C(0x9e3779b97f4a7c15);
    const double share = static_cast<double>(bits >> 11) * 0x1p-53;
    values result = {tt_log(tt_double_of(bits % tt_bits_of(DBL_MAX))), tt_exp(1500 * share - 760),
                     0, 0};
    tt_sincos_turns(share, &result.sine, &result.cosine);
    return result;
}

__global__ void evaluate_all(values *results)
{
    for (int64_t index = tt_thread_index(); index < SAMPLES; index += tt_thread_count()) {
        results[index] = evaluate(index);
    }
}

void gpu_gives_the_same_bits(void ** /*state*/)
{
    need_gpu();
    const size_t bytes = SAMPLES * sizeof(values);
    std::vector<values> from_gpu(SAMPLES);
    void *results = nullptr;
    EXPECT_OK(tt_device_allocate(TT_DEVICE, bytes, &results, &error));
    EXPECT_OK(tt_launch(evaluate_all, tt_launch_shape{SAMPLES}, nullptr, &error,
                        static_cast<values *>(results)));
    EXPECT_OK(tt_device_copy(from_gpu.data(), results, bytes, nullptr, &error));
    tt_device_release(TT_DEVICE, results);
    for (int64_t index = 0; index < SAMPLES; index++) {
        const values from_cpu = evaluate(index);
        assert_memory_equal(&from_gpu[index], &from_cpu, sizeof from_cpu);
    }
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(gpu_gives_the_same_bits)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
