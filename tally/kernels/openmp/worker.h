/* What one thread works with: it admits a bundle of segments, follows them and passes the
 * scores on. */
#ifndef TT_TALLY_KERNELS_OPENMP_WORKER_H
#define TT_TALLY_KERNELS_OPENMP_WORKER_H

#include "tally/kernels/openmp/exchange.h"
#include "tally/kernels/openmp/routes.h"

/* A bundle fits the nearest cache. Its rows have room for a last vector that is partly empty. */
enum { TT_BUNDLE_SEGMENTS = 256, TT_BUNDLE_ROW = TT_BUNDLE_SEGMENTS + TT_LINE_WORDS };

/* A pack is a vector of cursors. A step waits on the one before it, so this many take turns. */
enum { TT_PACKS_IN_TURN = 16 };

/* Admitted segments. Those that score nothing have length 0. */
typedef struct tt_bundle {
    _Alignas(TT_CACHE_LINE) double position[3][TT_BUNDLE_ROW];
    double direction[3][TT_BUNDLE_ROW];
    double length[TT_BUNDLE_ROW];
    int64_t base[TT_BUNDLE_ROW];                        /* from tt_admit */
    double factor[1 + TT_MAX_RESPONSES][TT_BUNDLE_ROW]; /* by column */
    double lead[TT_BUNDLE_ROW];                         /* if the segments have any */
    int count;
    bool has_bases; /* other than 0 */
} tt_bundle;

typedef struct tt_worker {
    tt_job job;                  /* its sums may be a private copy */
    const tt_routes *routes;     /* of a Cartesian mesh */
    const tt_exchange *exchange; /* NULL if no other thread adds to the job's sums */
    /* Optional: is offered the scores first, and says whether it took them. */
    bool (*divert)(void *diversion, const tt_score *scores, int count);
    void *diversion;
    int thread;
    bool prefetch;
    bool fetch_as_listed; /* the body prefetches sums itself, as an address is their place here */
    tt_counters counters;
    unsigned paths;     /* the techniques that have run */
    tt_arrays segments; /* no more than a bundle holds */
    tt_arrays upcoming; /* the next bundle, to prefetch */
    int listed;         /* scores in the list */
    _Alignas(TT_CACHE_LINE) tt_score scores[TT_LIST_SCORES];
    tt_bundle bundle;
} tt_worker;

/* Readies a worker that is all zeros, or has finished. */
void tt_start_worker(tt_worker *worker, const tt_job *job, const tt_routes *routes,
                     const tt_exchange *exchange, int thread, bool prefetch);
/* Passes on its last scores, and reports its counters. */
void tt_finish_worker(tt_worker *worker);
/* Counts the worker's segments and makes them its bundle, but for the factors of responses. */
void tt_admit_bundle(tt_worker *worker);
/* Empties the worker's list of scores. */
void tt_pass_scores_on(tt_worker *worker);

/* Lists the scores of the worker's segments: body.h at each width. */
typedef void tt_bundle_function(tt_worker *worker);
tt_bundle_function tt_score_bundle_scalar, tt_score_bundle_portable, tt_score_bundle_avx2,
    tt_score_bundle_avx512;
/* The best that this processor runs, without the disabled techniques. */
tt_bundle_function *tt_widest_body(unsigned disabled);

#endif
