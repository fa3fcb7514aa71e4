/* What the kernels keep between calls, in host and in device memory. */
#ifndef TT_TALLY_KERNELS_WORKSPACE_H
#define TT_TALLY_KERNELS_WORKSPACE_H

#include "tally/bins/bins.h"
#include "tally/kernels/kernel.h"
#include "tally/source/sift.h"

/* What a kernel needs in one of the two memories. */
typedef struct tt_workspace {
    tt_bins bins;     /* as seen from this memory */
    tt_block tables;  /* the device's copy of what the host's bins point to */
    tt_block reports; /* two: the second is for repeated launches, and is never read */
    tt_block scratch[TT_SCRATCH_BLOCKS];
    tt_array_buffer walked;
    tt_sifter sifter;
    tt_survey_age survey_age;
    bool unreported; /* a kernel has run since the report was last read */
} tt_workspace;

typedef struct tt_workspaces {
    tt_workspace host, device;
    tt_block taken_report; /* the device's, in pinned memory */
    void *stream;
    const tt_kernel *gathering; /* the kernel that gathered calls wait for */
    int64_t device_calls;       /* since the last wait */
    int64_t bad_label;          /* of a device segment that is yet to be reported, or -1 */
    uint64_t lost;              /* see tt_report; since the last reset */
    unsigned paths;             /* the techniques that have run */
    bool sifted;                /* kernels get pieces of segments, so only their crossings count */
} tt_workspaces;

tt_workspace *tt_workspace_of(tt_workspaces *workspaces, const tt_kernel *kernel);
bool tt_workspace_is_ready(const tt_workspace *workspace);
tt_status tt_ready_workspace(tt_workspaces *workspaces, const tt_kernel *kernel,
                             const tt_bins *bins, tt_error *error);
/* Waits, and adds what the kernels have reported to the counts. */
tt_status tt_collect_reports(tt_workspaces *workspaces, tt_counts *counts,
                             tt_filter_counts *outside, tt_error *error);
/* Forgets the calls so far, and keeps the memory. */
void tt_workspaces_forget(tt_workspaces *workspaces);
/* Ends a call that took device segments, so that labels name those of the next apart. */
void tt_count_device_call(tt_workspaces *workspaces);
/* Waits for queued work first. */
void tt_workspaces_free(tt_workspaces *workspaces);

#endif
