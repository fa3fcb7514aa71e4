#include "tally/kernels/openmp/scores.h"

/* Scores between fetching a sum and adding to it: enough to keep a core's misses all in flight. */
enum { LOOKAHEAD = 32 };
/* The second cache keeps several times as many in flight, so far sums go there first. */
enum { FAR_LOOKAHEAD = 192 };

int tt_find_places(const tt_job *job, tt_score *scores, int count, bool prefetch)
{
    for (int n = 0; prefetch && n < count; n++) {
        const int64_t address = scores[n].address;
        __builtin_prefetch(job->pages.table != NULL
                               ? tt_page_entry(&job->pages, address >> TT_PAGE_BITS, 0)
                               : &job->word_table.keys[tt_home_of_word(&job->word_table, address)]);
    }
    int kept = 0;
    for (int n = 0; n < count; n++) {
        const double product = scores[n].product;
        const bool scored = tt_score_of(job, product, TT_FOR_EXACT) != 0;
        const int64_t place = scored ? tt_claim_place(job, scores[n].address, TT_FOR_ANY_SUMS) : -1;
        scores[kept] = (tt_score){place, product};
        kept += place >= 0;
    }
    return kept;
}

TT_INLINE void fetch_word(const tt_word *word, bool halfway)
{
    if (halfway) {
        __builtin_prefetch(word, 0, 2);
    } else {
        __builtin_prefetch(word, 1);
    }
}

TT_INLINE void fetch_sum(const tt_sums *sums, tt_score score, bool exact, bool halfway)
{
    const int top = exact ? tt_split_into_digits(score.product, sums->lowest_bit).top : 0;
    if (!exact) {
        fetch_word(tt_word_at(sums, 0, score.address), halfway);
    } else if (top > 0 && top < sums->planes) {
        fetch_word(tt_word_at(sums, top, score.address), halfway);
        fetch_word(tt_word_at(sums, top - 1, score.address), halfway);
    }
}

TT_INLINE void add_to_sum(const tt_sums *sums, tt_score score, bool exact)
{
    if (exact) {
        tt_add_exactly(sums, score.address, tt_round_score(score.product), false);
    } else {
        tt_add_real(sums, score.address, score.product, false);
    }
}

TT_INLINE void add_all(tt_sums sums, const tt_score *scores, int count, bool prefetch, bool exact,
                       bool far)
{
    int added = 0;
    if (prefetch) {
        for (int n = 0; n < count && n < LOOKAHEAD; n++) {
            fetch_sum(&sums, scores[n], exact, false);
        }
        const int with_far_fetch = far ? count - FAR_LOOKAHEAD : 0;
        TT_UNROLL
        for (; added < with_far_fetch; added++) {
            fetch_sum(&sums, scores[added + FAR_LOOKAHEAD], exact, true);
            fetch_sum(&sums, scores[added + LOOKAHEAD], exact, false);
            add_to_sum(&sums, scores[added], exact);
        }
        TT_UNROLL
        for (; added < count - LOOKAHEAD; added++) {
            fetch_sum(&sums, scores[added + LOOKAHEAD], exact, false);
            add_to_sum(&sums, scores[added], exact);
        }
    }
    TT_UNROLL
    for (; added < count; added++) {
        add_to_sum(&sums, scores[added], exact);
    }
}

void tt_add_scores(const tt_job *job, tt_score *scores, int count, bool prefetch)
{
    if (tt_is_sparse(job)) {
        count = tt_find_places(job, scores, count, prefetch);
    }
    if (tt_is_exact(&job->sums)) {
        add_all(job->sums, scores, count, prefetch, true, false);
    } else {
        add_all(job->sums, scores, count, prefetch, false, false);
    }
}

TT_FETCHES_TO_WRITE void tt_add_far_scores(const tt_sums *sums, const tt_score *scores, int count,
                                           bool prefetch)
{
    if (tt_is_exact(sums)) {
        add_all(*sums, scores, count, prefetch, true, true);
    } else {
        add_all(*sums, scores, count, prefetch, false, true);
    }
}
