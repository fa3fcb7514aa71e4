/* The one list of kernels. The command, the tests and the benchmark all read it. */
#include "core/device.h"
#include "core/error.h"
#include "tally/kernels/kernel.h"

#include <stdio.h>

#if TT_CUDA_BUILD
#define WITH_CUDA(function) function
#else
#define WITH_CUDA(function) NULL
#endif

static const tt_kernel kernels[] = {
    {.name = "sequential",
     .description = "the reference: one CPU thread",
     .curved_meshes = true,
     .score = tt_score_sequential},
    {.name = "openmp",
     .description = "CPU threads and vector instructions",
     .curved_meshes = true,
     .score = tt_score_openmp},
    {.name = "cuda-voxel-naive",
     .description = "a thread per voxel tests every segment",
     .on_gpu = true,
     .score = WITH_CUDA(tt_score_voxel_naive)},
    {.name = "cuda-voxel",
     .description = "a thread per voxel tests the segments of its tile",
     .on_gpu = true,
     .score = WITH_CUDA(tt_score_voxel)},
    {.name = "cuda-track-naive",
     .description = "a thread per segment, a global atomic per crossing",
     .on_gpu = true,
     .curved_meshes = true,
     .prefers_rows = true,
     .score = WITH_CUDA(tt_score_track_naive)},
    {.name = "cuda-track",
     .description = "the tuned per-track kernel",
     .on_gpu = true,
     .curved_meshes = true,
     .prefers_large_calls = true,
     .score = WITH_CUDA(tt_score_track),
     .sift = WITH_CUDA(tt_sift_track)},
    {.name = "cuda-fused",
     .description = "cuda-track, with a walk made in the same kernel",
     .on_gpu = true,
     .curved_meshes = true,
     .prefers_large_calls = true,
     .score = WITH_CUDA(tt_score_track),
     .walk = WITH_CUDA(tt_walk_fused),
     .sift = WITH_CUDA(tt_sift_track)},
};

const tt_technique tt_techniques[] = {
    {TT_BRICKS, "bricks", "cuda-track"},
    {TT_HOT_CACHE, "hot-cache", "cuda-track"},
    {TT_SLAB_TABLE, "slab-table", "cuda-track"},
    {TT_SECTOR_MERGE, "sector-merge", "cuda-track"},
    {TT_BUCKET_SORT, "bucket-sort", "cuda-track"},
    {TT_GATHER, "gather", "cuda-track"},
    {TT_BRICKS, "bricks", "openmp"},
    {TT_VECTORS, "vectors", "openmp"},
    {TT_PRIVATE_SUMS, "private-sums", "openmp"},
    {TT_PREFETCH, "prefetch", "openmp"},
};
const int tt_technique_count = sizeof tt_techniques / sizeof *tt_techniques;

int tt_kernel_count(void)
{
    return sizeof kernels / sizeof *kernels;
}

tt_kernel_info tt_kernel_describe(int index)
{
    if (index < 0 || index >= tt_kernel_count()) {
        return (tt_kernel_info){.name = "", .description = "", .obstacle = "no such kernel"};
    }
    const tt_kernel *kernel = &kernels[index];
    return (tt_kernel_info){.name = kernel->name,
                            .description = kernel->description,
                            .on_gpu = kernel->on_gpu,
                            .curved_meshes = kernel->curved_meshes,
                            .built = kernel->score != NULL,
                            .obstacle = kernel->on_gpu ? tt_device_obstacle() : NULL};
}

const tt_kernel *tt_kernel_named(const char *name)
{
    for (int index = 0; index < tt_kernel_count(); index++) {
        if (strcmp(kernels[index].name, name) == 0) {
            return &kernels[index];
        }
    }
    return NULL;
}

static tt_status refuse_name(const char *name, tt_error *error)
{
    char names[512] = "auto";
    for (int index = 0; index < tt_kernel_count(); index++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, ", %s", kernels[index].name);
    }
    return TT_FAIL(error, TT_BAD_INPUT, "unknown kernel '%s'; choose from %s", name, names);
}

tt_status tt_kernel_require(const char *name, tt_mesh_kind kind, const tt_kernel **kernel,
                            tt_error *error)
{
    *kernel = tt_kernel_named(name);
    if (*kernel == NULL) {
        return refuse_name(name, error);
    }
    if (kind != TT_CARTESIAN && !(*kernel)->curved_meshes) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "kernel %s scores Cartesian meshes only, not %s ones; use kernel auto", name,
                       kind == TT_CYLINDRICAL ? "cylindrical"
                       : kind == TT_SPHERICAL ? "spherical"
                                              : "tetrahedral");
    }
    const char *obstacle = (*kernel)->on_gpu ? tt_device_obstacle() : NULL;
    if (obstacle != NULL) {
        return TT_FAIL(error, TT_NO_RESOURCE, "kernel %s cannot run here: %s; use kernel auto",
                       name, obstacle);
    }
    return TT_OK;
}
