/* A list of scores on their way to the sums. Knowing addresses early is what allows prefetching. */
#ifndef TT_TALLY_KERNELS_OPENMP_SCORES_H
#define TT_TALLY_KERNELS_OPENMP_SCORES_H

#include "tally/kernels/job.h"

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

#endif
