#include "tally/store/plain_fold.h"

/* Well inside the range in which tt_square_of is a product. */
#define LEAST_SQUARE 0x1p-900
#define MOST_SQUARE 0x1p900

bool tt_is_plain_fold(const tt_pass *pass)
{
    return pass->kind == TT_PASS_FOLD && pass->count % TT_PAGE_WORDS == 0 && !tt_is_dry(pass) &&
           !tt_is_exact(&pass->store.sums[TT_OPEN_SUM]) &&
           pass->target.sums[TT_WEIGHTED_SQUARES].words == NULL;
}

bool tt_fold_page(const tt_pass *pass, int64_t first_place)
{
    tt_word *restrict open = tt_word_at(&pass->store.sums[TT_OPEN_SUM], 0, first_place);
    tt_word *restrict totals = tt_word_at(&pass->target.sums[TT_TOTAL], 0, first_place);
    tt_word *restrict squares = tt_word_at(&pass->target.sums[TT_SQUARES], 0, first_place);
    uint64_t scored = 0;
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        scored |= open[n].bits;
    }
    if (scored == 0) {
        return true; /* unwritten, so it may go on costing no memory */
    }
    const double histories = (double)pass->histories;
    double terms[TT_PAGE_WORDS];
    double misfits = 0;
#pragma omp simd reduction(+ : misfits)
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        const double per_history = open[n].real / histories;
        terms[n] = per_history * per_history;
        const double checked = per_history == 0 ? 1 : terms[n];
        misfits += (checked > LEAST_SQUARE ? 0.0 : 1.0) + (checked < MOST_SQUARE ? 0.0 : 1.0) +
                   (squares[n].real >= 0 ? 0.0 : 1.0);
    }
    if (misfits > 0) {
        return false;
    }
#pragma omp simd
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        totals[n].real += open[n].real;
        squares[n].real += terms[n];
        open[n].real = 0;
    }
    return true;
}
