/* A workload's segments in each memory. The buffers are kept from one workload to the next, as
 * pinning gigabytes takes seconds. */
#ifndef TT_BENCH_TRACKS_H
#define TT_BENCH_TRACKS_H

#include "bench/reference.h"
#include "bench/workloads.h"

/* The first histories of the tracks. Slow kernels are timed on the smaller samples. */
typedef struct sample {
    int64_t histories, segments;
    reference expected; /* computed on first use */
} sample;

enum { MOST_SAMPLES = 16 };

/* Start from zeros and set `use_gpu`. */
typedef struct tracks {
    bool use_gpu;
    workload input;
    tt_mesh *mesh;
    tt_walk *walk;
    tt_tally_options scoring;     /* the mesh, groups and responses */
    tt_buffer host, device;       /* with a GPU, `host` is pinned */
    tt_buffer pageable;           /* a copy of as much of `host` as was asked for */
    sample samples[MOST_SAMPLES]; /* each ten times the one before */
    int sample_count;
} tracks;

/* Walks `histories`, or a power of ten fewer if they would have over 12 segments for each. */
tt_status tracks_load(tracks *loaded, const workload *input, int64_t histories, tt_error *error);
/* Changes the groups and responses, whose arrays must last until the next change or load. */
void tracks_set_scoring(tracks *loaded, const tt_tally_options *scoring);
void tracks_free(tracks *loaded);
sample *tracks_largest(tracks *loaded);

/* The first `count` segments in the given memory. */
tt_status tracks_segments(tracks *loaded, int64_t count, tt_memory memory, tt_segments *segments,
                          tt_error *error);
/* Computes a sample's reference, unless it has one. */
tt_status tracks_expect(tracks *loaded, sample *part, tt_error *error);

#endif
