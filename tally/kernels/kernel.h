/* What a kernel gets and what it must provide. */
#ifndef TT_TALLY_KERNELS_KERNEL_H
#define TT_TALLY_KERNELS_KERNEL_H

#include "core/memory.h"
#include "tally/bins/sieve.h"
#include "tally/kernels/job.h"
#include "tally/profile.h"

/* A tally keeps to one kernel in each memory, so others may use these blocks as they like. */
enum { TT_CONTROL_SCRATCH, TT_SORT_SCRATCH, TT_ZEROED_SCRATCH, TT_SCRATCH_BLOCKS = 4 };

/* How well a kernel knows where its segments go. Zeros: not at all. */
typedef struct tt_survey_age {
    int64_t segments_before, segments_since; /* its last survey */
    int32_t slots;                           /* of the cache that was planned then */
    bool in_mid_batch;                       /* it was not of a batch's first segments */
    int64_t batch;                           /* of the last call */
} tt_survey_age;

typedef struct tt_call {
    tt_job job;
    void *stream;
    unsigned disabled; /* techniques, from tally/tuning.h */
    /* TT_SCRATCH_BLOCKS blocks in the kernel's memory, as it left them in its last call. */
    tt_block *scratch;
    tt_profile *profile; /* time not given to a phase goes to "score" */
    tt_survey_age *survey_age;
    double promised_bytes; /* of free memory, which scratch must leave to the sums */
    int64_t batch;         /* the number of the open one, from 1 */
    const tt_sieve *sieve; /* NULL if the tally has none; its tables are in the kernel's memory */
} tt_call;

/* Adds segments, which are in the kernel's own memory, to the job's sums and counters. */
typedef tt_status tt_score_function(const tt_call *call, const tt_arrays *segments,
                                    tt_error *error);

/* The same for segments that have not passed the call's sieve. It may leave them all untaken. */
typedef tt_status tt_sift_function(const tt_call *call, const tt_arrays *segments, bool *taken,
                                   tt_error *error);

struct tt_walk_model;

/* Does the same for the segments of `count` histories, without storing them. */
typedef tt_status tt_walk_function(const tt_call *call, const struct tt_walk_model *model,
                                   int64_t first_history, int64_t count, tt_error *error);

typedef struct tt_kernel {
    const char *name;
    const char *description;
    bool on_gpu;
    bool curved_meshes;
    bool prefers_rows;        /* faster with dense sums in plain rows than in bricks */
    bool prefers_large_calls; /* small ones are gathered for it */
    tt_score_function *score; /* NULL if not built */
    tt_walk_function *walk;   /* optional */
    tt_sift_function *sift;   /* optional */
} tt_kernel;

TT_BEGIN_C
tt_score_function tt_score_sequential, tt_score_openmp, tt_score_voxel_naive, tt_score_voxel,
    tt_score_track_naive, tt_score_track;
tt_walk_function tt_walk_fused;
tt_sift_function tt_sift_track;

/* NULL for an unknown name. */
const tt_kernel *tt_kernel_named(const char *name);
/* Finds a kernel that can run here on that kind of mesh, or says why there is none. */
tt_status tt_kernel_require(const char *name, tt_mesh_kind kind, const tt_kernel **kernel,
                            tt_error *error);
TT_END_C

#endif
