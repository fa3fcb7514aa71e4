#include "tally/kernels/openmp/copies.h"

#include "core/error.h"

enum {
    MOST_COPY_WORDS = 1 << 21,
    /* Merging this many words costs about what exchanging a score does. */
    WORDS_PER_SCORE = 2,
    LARGE_PAGE_BYTES = 1 << 21,
    /* A stretch of the real sums stays in the nearest cache while every copy is added to it. */
    STRETCH_WORDS = 1024
};

bool tt_copies_pay(const tt_job *job, double scores_per_thread)
{
    const int64_t words = tt_words_in(&job->sums);
    return !tt_is_sparse(job) && words <= MOST_COPY_WORDS &&
           scores_per_thread * WORDS_PER_SCORE >= (double)words;
}

tt_status tt_copies_open(tt_copies *copies, tt_block *block, tt_error *error)
{
    const size_t copy_bytes = (size_t)tt_words_in(&copies->real) * sizeof(tt_word);
    TT_TRY(tt_block_reserve(block, copy_bytes * (copies->threads - 1), NULL, error));
    if (copy_bytes >= LARGE_PAGE_BYTES) {
        tt_block_expect_dense_use(block);
    }
    copies->words = block->data;
    return TT_OK;
}

tt_sums tt_copy_of(const tt_copies *copies, int thread)
{
    tt_sums sums = copies->real;
    if (thread > 0) {
        sums.words = copies->words + (thread - 1) * tt_words_in(&sums);
    }
    return sums;
}

/* Writes nothing if the page is blank, so that pages and planes no score reached cost no memory. */
static void move_page(tt_word *restrict to, tt_word *restrict from, bool exact)
{
    uint64_t any = 0;
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        any |= from[n].bits;
    }
    if (any == 0) {
        return;
    }
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        if (exact) {
            to[n].bits += from[n].bits;
        } else {
            to[n].real += from[n].real;
        }
        from[n].bits = 0;
    }
}

void tt_copies_merge(const tt_copies *copies)
{
    const int64_t words = tt_words_in(&copies->real);
#pragma omp for schedule(static, 1) nowait
    for (int64_t first = 0; first < words; first += STRETCH_WORDS) {
        const int64_t end = tt_min(first + STRETCH_WORDS, words);
        for (int thread = 1; thread < copies->threads; thread++) {
            tt_word *copy = tt_copy_of(copies, thread).words;
            for (int64_t page = first; page < end; page += TT_PAGE_WORDS) {
                move_page(copies->real.words + page, copy + page, tt_is_exact(&copies->real));
            }
        }
    }
}
