#include "core/cuda_call.cuh"
#include "core/device.h"

#include <cuda.h>
#include <dlfcn.h>
#include <initializer_list>

namespace
{

/* 0 without a driver. */
int driver_version()
{
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

/* The build holds machine code for each listed architecture, unless TT_PTX_ONLY, and PTX for the
 * last. Trying a kernel would tell too, but would take a context on a GPU that may be another
 * rank's. */
const char *code_obstacle(int device)
{
    int major = 0;
    int minor = 0;
    if (cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) != cudaSuccess ||
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) != cudaSuccess) {
        return cudaGetErrorString(cudaGetLastError());
    }
    const int gpu = 100 * major + 10 * minor;
    int newest = 0;
    for (const int built : {__CUDA_ARCH_LIST__}) {
        if (!TT_PTX_ONLY && built / 100 == major && built <= gpu) {
            return nullptr;
        }
        newest = built;
    }
    if (gpu < newest) {
        return "this build has no code for this GPU (rebuild on this machine, or with GPUS= set "
               "to its compute capability)";
    }
    return driver_version() >= CUDART_VERSION
               ? nullptr
               : "this build has no code for this GPU, and the driver is too old to translate any "
                 "(rebuild on this machine, or with GPUS= set to its compute capability)";
}

const char *driver_obstacle(int *count)
{
    const cudaError_t result = cudaGetDeviceCount(count);
    if (result == cudaSuccess && *count > 0) {
        return nullptr;
    }
    *count = 0;
    cudaGetLastError();
    if (result == cudaErrorInsufficientDriver) {
        return driver_version() == 0 ? "no NVIDIA driver"
                                     : "the NVIDIA driver is older than this build's CUDA";
    }
    return result == cudaSuccess || result == cudaErrorNoDevice ? "no NVIDIA GPU found"
                                                                : cudaGetErrorString(result);
}

} // namespace

const char *tt_device_obstacle(void)
{
    int count = 0;
    const char *obstacle = driver_obstacle(&count);
    if (obstacle != nullptr) {
        return obstacle;
    }
    int device = 0;
    return cudaGetDevice(&device) == cudaSuccess ? code_obstacle(device)
                                                 : cudaGetErrorString(cudaGetLastError());
}

bool tt_device_is_present(void)
{
    int count = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess) {
        return count > 0;
    }
    cudaGetLastError();
    return result != cudaErrorNoDevice && driver_version() > 0;
}

bool tt_device_is_started(void)
{
    /* The runtime loads the driver on first use, and any question put to it is such a use. */
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver != nullptr) {
        dlclose(driver);
    }
    return driver != nullptr;
}

int tt_device_count(void)
{
    int count = 0;
    driver_obstacle(&count);
    /* Callers pick by index, so one GPU that can be used makes all count. */
    for (int device = 0; device < count; device++) {
        if (code_obstacle(device) == nullptr) {
            return count;
        }
    }
    return 0;
}

tt_status tt_device_select(int index, tt_error *error)
{
    TT_CUDA(cudaSetDevice(index));
    return TT_OK;
}

/* The runtime has no calls for contexts. It has loaded the driver, which is not linked. */
template <typename Function>
static Function *driver_function(const char *name)
{
    static void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return reinterpret_cast<Function *>(dlsym(driver, name));
}

static tt_status driver_status(CUresult result, tt_error *error)
{
    return result == CUDA_SUCCESS ? TT_OK
                                  : TT_FAIL(error, TT_NO_RESOURCE,
                                            "the tally's CUDA context is gone (driver error %d)",
                                            static_cast<int>(result));
}

tt_status tt_device_context(void **context, tt_error *error)
{
    static auto *get = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    return driver_status(get(reinterpret_cast<CUcontext *>(context)), error);
}

tt_status tt_device_enter(void *context, tt_error *error)
{
    static auto *push = driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
    return driver_status(push(static_cast<CUcontext>(context)), error);
}

void tt_device_leave(void)
{
    static auto *pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
    CUcontext left = nullptr;
    pop(&left);
}

tt_status tt_device_free_bytes(size_t *bytes, tt_error *error)
{
    size_t total = 0;
    TT_CUDA(cudaMemGetInfo(bytes, &total));
    return TT_OK;
}

tt_status tt_device_allocate(tt_memory memory, size_t bytes, void **pointer, tt_error *error)
{
    *pointer = nullptr;
    if (memory == TT_PINNED) {
        TT_CUDA(cudaMallocHost(pointer, bytes));
        return TT_OK;
    }
    const cudaError_t result = cudaMalloc(pointer, bytes);
    if (result != cudaErrorMemoryAllocation) {
        return tt_cuda_status(result, "cudaMalloc", error);
    }
    cudaGetLastError();
    size_t free_bytes = 0;
    TT_TRY(tt_device_free_bytes(&free_bytes, error));
    return TT_FAIL(error, TT_NO_RESOURCE, "out of GPU memory: %.3g GB needed, %.3g GB free",
                   static_cast<double>(bytes) * 1e-9, static_cast<double>(free_bytes) * 1e-9);
}

void tt_device_release(tt_memory memory, void *pointer)
{
    if (pointer != nullptr) {
        tt_cuda_status(memory == TT_PINNED ? cudaFreeHost(pointer) : cudaFree(pointer), "cudaFree",
                       nullptr);
    }
}

tt_status tt_device_copy(void *to, const void *from, size_t bytes, void *stream, tt_error *error)
{
    TT_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)));
    return tt_device_wait(stream, error);
}

tt_status tt_device_clear(void *pointer, size_t bytes, void *stream, tt_error *error)
{
    TT_CUDA(cudaMemsetAsync(pointer, 0, bytes, static_cast<cudaStream_t>(stream)));
    return TT_OK;
}

static __global__ void take_words(uint64_t *pinned, uint64_t *words)
{
    tt_await_earlier_kernels();
    pinned[threadIdx.x] = words[threadIdx.x];
    words[threadIdx.x] = 0;
}

tt_status tt_device_take(uint64_t *pinned, uint64_t *words, int count, void *stream,
                         tt_error *error)
{
    TT_TRY(tt_launch(take_words, {count, count, 0, true}, stream, error, pinned, words));
    return tt_device_wait(stream, error);
}

tt_status tt_device_wait(void *stream, tt_error *error)
{
    TT_CUDA(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
    return TT_OK;
}
