/* Checked CUDA calls, and launch shapes from the device's limits. */
#ifndef TT_CORE_CUDA_CALL_CUH
#define TT_CORE_CUDA_CALL_CUH

#include "core/error.h"
#include "core/numbers.h"

#include <cuda_runtime.h>

static inline tt_status tt_cuda_status(cudaError_t result, const char *call, tt_error *error)
{
    if (result == cudaSuccess) {
        return TT_OK;
    }
    cudaGetLastError(); /* or the next launch check would report it again */
    return TT_FAIL(error, TT_NO_RESOURCE, "CUDA: %s in %s", cudaGetErrorString(result), call);
}

/* Returns from the calling function, which has a tt_error *error, if the call fails. */
#define TT_CUDA(...) TT_TRY(tt_cuda_status((__VA_ARGS__), #__VA_ARGS__, error))

static inline tt_status tt_device_limit(cudaDeviceAttr limit, int *value, tt_error *error)
{
    int device = 0;
    TT_CUDA(cudaGetDevice(&device));
    TT_CUDA(cudaDeviceGetAttribute(value, limit, device));
    return TT_OK;
}

struct tt_launch_shape {
    static constexpr int USUAL_THREADS = 256;
    int64_t work;                /* threads that would have something to do */
    int threads = USUAL_THREADS; /* per block */
    int shared_bytes = 0;
    bool starts_early = false; /* the kernel calls tt_await_earlier_kernels */
};

/* Hopper's programmatic dependent launch: a kernel's blocks may start while the last blocks of the
 * one before it still run, which saves a short kernel a few microseconds. Early starts chain, so
 * until this call it may read what a kernel wrote only if an ordinary launch or a wait on the host
 * has come between, and it may write no global memory. */
static __device__ __forceinline__ void tt_await_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
#endif
}

/* Code that was compiled for an older GPU does not wait, whatever it runs on. */
template <typename Kernel>
tt_status tt_can_start_early(Kernel kernel, bool *can, tt_error *error)
{
    cudaFuncAttributes compiled;
    TT_CUDA(cudaFuncGetAttributes(&compiled, kernel));
    *can = compiled.ptxVersion >= 90;
    return TT_OK;
}

/* Launches a thread for each item of work, and asks the driver nothing. A kernel may start early
 * only if tt_can_start_early has said so. */
template <typename... Parameters, typename... Arguments>
tt_status tt_launch_as_shaped(void (*kernel)(Parameters...), tt_launch_shape shape, void *stream,
                              tt_error *error, const Arguments &...arguments)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch = {
        static_cast<unsigned>(tt_divide_up(shape.work, shape.threads)),
        static_cast<unsigned>(shape.threads),
        static_cast<size_t>(shape.shared_bytes),
        static_cast<cudaStream_t>(stream),
        &early,
        shape.starts_early};
    TT_CUDA(cudaLaunchKernelEx(&launch, kernel, arguments...));
    return TT_OK;
}

/* Launches as many blocks as the work needs and the device holds at once; kernels stride. */
template <typename... Parameters, typename... Arguments>
tt_status tt_launch(void (*kernel)(Parameters...), tt_launch_shape shape, void *stream,
                    tt_error *error, const Arguments &...arguments)
{
    if (shape.work <= 0) {
        return TT_OK;
    }
    int processors = 0;
    int blocks_each = 0;
    TT_TRY(tt_device_limit(cudaDevAttrMultiProcessorCount, &processors, error));
    if (shape.shared_bytes > 0) {
        /* Always the device's maximum, so that threads launching other sizes cannot clash. */
        int most = 0;
        TT_TRY(tt_device_limit(cudaDevAttrMaxSharedMemoryPerBlockOptin, &most, error));
        TT_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    }
    TT_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, shape.threads,
                                                          shape.shared_bytes));
    shape.work = tt_min(shape.work, processors * tt_max(blocks_each, 1) * shape.threads);
    TT_TRY(shape.starts_early ? tt_can_start_early(kernel, &shape.starts_early, error) : TT_OK);
    return tt_launch_as_shaped(kernel, shape, stream, error, arguments...);
}

static __device__ __forceinline__ int64_t tt_thread_index()
{
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

static __device__ __forceinline__ int64_t tt_thread_count()
{
    return static_cast<int64_t>(gridDim.x) * blockDim.x;
}

#endif
