/* The tallies that people run: each differs from the plain one in a few ways. */
#ifndef TT_BENCH_TALLIES_CASES_H
#define TT_BENCH_TALLIES_CASES_H

#include "bench/workloads.h"

typedef enum feeding {
    ONE_CALL = 0,
    EVENT_CALLS,     /* calls of `step` segments, in event order */
    ENDED_BATCHES,   /* batches of about `step` segments, each ended */
    HISTORY_BATCHES, /* a planned batch for each history */
    PLANNED_BATCHES  /* `step` of them, or the most below that which are of one size */
} feeding;

/* Zero is the plain tally's value of every field but `name` and `mesh`. */
typedef struct tally_case {
    const char *name;
    const tt_mesh_options *mesh;
    int groups, responses;
    bool sparse, diagnose;
    feeding feed;
    int64_t step;
    int thinning;  /* a slow case takes one in so many of the histories */
    int time_bins; /* only in one call, without groups or responses */
    const char *summary;
} tally_case;

/* Cases that share a mesh and groups lie together, as they share a reference too. */
extern const tally_case tally_cases[];
extern const int tally_case_count;

enum { CASE_KERNELS = 3 };
extern const char *const case_kernels[CASE_KERNELS];

enum { MOST_CASE_GROUPS = 175, MOST_CASE_RESPONSES = 4, RESPONSE_POINTS = 68 };

/* A case's tally options, and what they point at. */
typedef struct case_options {
    tt_tally_options tally;
    tt_tally_details details;
    tt_mesh *mesh;
    double edges[MOST_CASE_GROUPS + 1]; /* of the groups or the time bins */
    double energies[MOST_CASE_RESPONSES][RESPONSE_POINTS];
    double values[MOST_CASE_RESPONSES][RESPONSE_POINTS];
    tt_response responses[MOST_CASE_RESPONSES];
} case_options;

/* Of dense sums: voxels times groups or time bins times columns. */
int64_t case_sums(const tally_case *which);
/* The caller destroys `made->mesh`. */
tt_status case_options_create(const tally_case *which, case_options *made, tt_error *error);
tt_status case_create_tally(const tally_case *which, const char *kernel, bool profile,
                            tt_tally **tally, tt_error *error);
/* The workload with history numbers, and with an energy and a weight drawn for each segment. */
workload workload_for_cases(const workload *plain);

#endif
