/* Private copies of dense sums: one for each thread but the first, which adds to the real ones. */
#ifndef TT_TALLY_KERNELS_OPENMP_COPIES_H
#define TT_TALLY_KERNELS_OPENMP_COPIES_H

#include "core/memory.h"
#include "tally/kernels/job.h"

typedef struct tt_copies {
    tt_sums real;
    int threads;
    tt_word *words; /* all zero between calls */
} tt_copies;

TT_INLINE int64_t tt_words_in(const tt_sums *sums)
{
    return sums->planes * sums->plane_words;
}

/* Whether a copy is small, and a thread has scores enough to pay for merging it. */
bool tt_copies_pay(const tt_job *job, double scores_per_thread);
/* Finds room for copies, whose `real` and `threads` are set, in a block kept for the purpose. */
tt_status tt_copies_open(tt_copies *copies, tt_block *block, tt_error *error);
tt_sums tt_copy_of(const tt_copies *copies, int thread);
/* Moves the copies into the real sums. Every thread of the team calls it, once all have scored. */
void tt_copies_merge(const tt_copies *copies);

#endif
