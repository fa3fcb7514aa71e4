/* GPUs that this build has no code for. The linker sends the library's questions about the
 * machine to the functions below, so no real GPU is needed or used. */
#include "core/device.h"
#include "tests/support/kernels.h"

#include <cuda_runtime.h>
#include <initializer_list>
#include <vector>

namespace
{

constexpr int BUILT[] = {__CUDA_ARCH_LIST__};
constexpr int OLD_GPU = 350, FUTURE_GPU = 9900;

struct {
    std::vector<int> gpus; /* compute capabilities, times 100; the first is current */
    int driver;
} machine;

} // namespace

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
extern "C" {
cudaError_t __wrap_cudaGetDeviceCount(int *count)
{
    *count = static_cast<int>(machine.gpus.size());
    if (machine.driver / 1000 < CUDART_VERSION / 1000) {
        return cudaErrorInsufficientDriver;
    }
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t __wrap_cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device)
{
    const int gpu = machine.gpus[device];
    *value = attribute == cudaDevAttrComputeCapabilityMajor ? gpu / 100 : gpu % 100 / 10;
    return cudaSuccess;
}

cudaError_t __wrap_cudaDriverGetVersion(int *version)
{
    *version = machine.driver;
    return cudaSuccess;
}

bool __wrap_tt_device_is_started(void)
{
    return true; /* so that a small job is worth a GPU */
}
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

namespace
{

void expect_obstacle(const char *part)
{
    assert_non_null(tt_device_obstacle());
    assert_non_null(strstr(tt_device_obstacle(), part));
}

void built_and_newer_gpus_are_usable(void ** /*state*/)
{
    for (const int built : BUILT) {
        for (const int gpu : {built, built + 10, FUTURE_GPU}) {
            machine = {{gpu}, CUDART_VERSION};
            assert_null(tt_device_obstacle());
            assert_int_equal(tt_device_count(), 1);
        }
    }
}

void older_gpus_are_not(void ** /*state*/)
{
    for (const int gpu : {OLD_GPU, BUILT[0] - 10}) {
        machine = {{gpu}, CUDART_VERSION};
        expect_obstacle("no code for this GPU");
        assert_int_equal(tt_device_count(), 0);
        assert_true(tt_device_is_present());
    }
    machine = {{OLD_GPU, BUILT[0]}, CUDART_VERSION};
    expect_obstacle("no code for this GPU");
    assert_int_equal(tt_device_count(), 2);
}

void a_missing_gpu_is_told_from_an_old_driver(void ** /*state*/)
{
    machine = {{}, 0};
    expect_obstacle("no NVIDIA driver");
    assert_false(tt_device_is_present());
    machine = {{}, CUDART_VERSION};
    expect_obstacle("no NVIDIA GPU");
    assert_false(tt_device_is_present());
    machine = {{BUILT[0]}, CUDART_VERSION - 1000};
    expect_obstacle("driver is older");
    assert_true(tt_device_is_present());
    machine = {{FUTURE_GPU}, CUDART_VERSION - 1};
    expect_obstacle("driver is");
}

void only_machine_code_runs_on_an_older_driver_of_the_same_series(void ** /*state*/)
{
    machine = {{BUILT[0]}, CUDART_VERSION - 1};
    if (TT_PTX_ONLY || CUDART_VERSION % 1000 == 0) { /* the series has no older driver */
        expect_obstacle("driver is");
    } else {
        assert_null(tt_device_obstacle());
    }
}

/* Scores enough for a GPU to pay, and checks that the CPU did it all. */
tt_tally *score_with_auto()
{
    const tt_walk_options walk_options = tt_walk_defaults();
    tt_walk *walk = nullptr;
    tt_mesh *mesh = nullptr;
    tt_tally *tally = nullptr;
    EXPECT_OK(tt_walk_create(&walk_options, &walk, &error));
    EXPECT_OK(tt_mesh_create_cube(5, 2, &mesh, &error));
    tt_tally_options options = {};
    options.mesh = mesh;
    EXPECT_OK(tt_tally_create(&options, &tally, &error));
    EXPECT_OK(tt_tally_run(tally, walk, 0, 50000, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 50000, &error));
    tt_summary summary;
    EXPECT_OK(tt_tally_summarize(tally, &summary, &error));
    assert_string_equal(summary.kernel, "openmp");
    assert_int_equal(summary.scored_bins, 125);
    tt_mesh_destroy(mesh);
    tt_walk_destroy(walk);
    return tally;
}

void auto_says_why_it_used_the_cpu_and_a_named_kernel_is_refused(void ** /*state*/)
{
    machine = {{OLD_GPU}, CUDART_VERSION};
    tt_tally *tally = score_with_auto();
    assert_non_null(tt_tally_gpu_obstacle(tally));
    assert_string_equal(tt_tally_gpu_obstacle(tally), tt_device_obstacle());

    tt_tally_options options = *tt_tally_describe(tally);
    options.kernel = "cuda-track";
    tt_tally *named = nullptr;
    tt_error refusal;
    assert_int_equal(tt_tally_create(&options, &named, &refusal), TT_NO_RESOURCE);
    assert_non_null(strstr(refusal.message, "no code for this GPU"));
    tt_tally_destroy(tally);
}

void auto_has_nothing_to_say_without_a_gpu(void ** /*state*/)
{
    machine = {{}, 0};
    tt_tally *tally = score_with_auto();
    assert_null(tt_tally_gpu_obstacle(tally));
    tt_tally_destroy(tally);
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(built_and_newer_gpus_are_usable),
        cmocka_unit_test(older_gpus_are_not),
        cmocka_unit_test(a_missing_gpu_is_told_from_an_old_driver),
        cmocka_unit_test(only_machine_code_runs_on_an_older_driver_of_the_same_series),
        cmocka_unit_test(auto_says_why_it_used_the_cpu_and_a_named_kernel_is_refused),
        cmocka_unit_test(auto_has_nothing_to_say_without_a_gpu),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
