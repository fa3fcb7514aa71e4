/* A list of scores on their way to the sums. Knowing addresses early is what allows prefetching. */
#ifndef TT_TALLY_KERNELS_OPENMP_SCORES_H
#define TT_TALLY_KERNELS_OPENMP_SCORES_H

#include "tally/kernels/job.h"

/* Without this, a prefetch for writing is compiled as one for reading. */
#ifdef __x86_64__
#define TT_FETCHES_TO_WRITE __attribute__((target("prfchw")))
#else
#define TT_FETCHES_TO_WRITE
#endif

enum { TT_CACHE_LINE = 64, TT_LINE_WORDS = 8, TT_LIST_SCORES = 256 };

typedef struct tt_score {
    int64_t address;
    double product; /* of length and factor; may be 0 */
} tt_score;

/* Turns addresses into places of the sparse pool. Returns the number of scores that are left. */
int tt_find_places(const tt_job *job, tt_score *scores, int count, bool prefetch);
/* Adds a list of scores, and spoils it. No other thread may be adding to the same
 * addresses. */
void tt_add_scores(const tt_job *job, tt_score *scores, int count, bool prefetch);
/* The same for a long list by place, and sums that other cores' caches hold. */
void tt_add_far_scores(const tt_sums *sums, const tt_score *scores, int count, bool prefetch);

#endif
