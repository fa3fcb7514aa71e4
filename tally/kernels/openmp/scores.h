/* A list of scores on their way to the sums. Knowing addresses early is what allows prefetching. */
#ifndef TT_TALLY_KERNELS_OPENMP_SCORES_H
#define TT_TALLY_KERNELS_OPENMP_SCORES_H

#include "tally/job.h"

enum { TT_CACHE_LINE = 64, TT_LINE_WORDS = 8, TT_LIST_SCORES = 256 };

typedef struct tt_scores {
    _Alignas(TT_CACHE_LINE) int64_t address[TT_LIST_SCORES];
    double product[TT_LIST_SCORES]; /* of length and factor; may be 0 */
} tt_scores;

/* Adds the first `count` scores, and spoils the list. No other thread may be adding to the same
 * addresses. */
void tt_add_scores(const tt_job *job, tt_scores *scores, int count, bool prefetch);

#endif
