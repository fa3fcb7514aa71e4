#include "bench/machine.h"
#include "tracktally.h"

#include <cstdio>
#include <cuda_runtime.h>

void machine_describe_gpu(machine_info *machine)
{
    int device = 0;
    int driver = 0;
    cudaDeviceProp properties{};
    machine->has_gpu = tt_device_count() > 0 && cudaGetDevice(&device) == cudaSuccess &&
                       cudaGetDeviceProperties(&properties, device) == cudaSuccess &&
                       cudaDriverGetVersion(&driver) == cudaSuccess;
    if (machine->has_gpu) {
        snprintf(machine->gpu, MACHINE_TEXT, "%s", properties.name);
        snprintf(machine->driver, MACHINE_TEXT, "for CUDA %d.%d", driver / 1000,
                 driver % 1000 / 10);
        machine->gpu_memory_bytes = static_cast<double>(properties.totalGlobalMem);
    }
}
