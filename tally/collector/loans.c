#include "tally/collector/loans.h"

#include "core/error.h"

#include <stdatomic.h>

enum {
    MOST_SPARES = 62,
    /* Merging this many words costs less than exchanging the scores of a usual segment. */
    WORDS_PER_SEGMENT = 16,
    PARALLEL_WORDS = 1 << 18
};

int tt_spares_within(const tt_sums *real, int64_t bytes)
{
    return (int)tt_min(tt_max(bytes, 0) / (int64_t)sizeof(tt_word) / tt_words_in(real),
                       MOST_SPARES);
}

int64_t tt_price_of_a_spare(const tt_sums *real)
{
    return tt_words_in(real) / WORDS_PER_SEGMENT;
}

tt_status tt_loans_open(tt_loans *loans, const tt_sums *real, bool lend_real, int spares,
                        tt_error *error)
{
    loans->copies = (tt_copies){.real = *real, .threads = 1 + spares};
    loans->free = (UINT64_C(2) << spares) - (lend_real ? 1 : 2);
    loans->used = 0;
    return tt_copies_open(&loans->copies, &loans->block, error);
}

int tt_borrow(tt_loans *loans, int wanted)
{
    for (uint64_t free = loans->free; free != 0;) {
        const int loan = free >> wanted & 1 ? wanted : __builtin_ctzll(free);
        if (atomic_compare_exchange_weak(&loans->free, &free, free ^ UINT64_C(1) << loan)) {
            loans->used |= UINT64_C(1) << loan;
            return loan;
        }
    }
    return -1;
}

void tt_give_back(tt_loans *loans, int loan)
{
    loans->free |= UINT64_C(1) << loan;
}

void tt_loans_close(tt_loans *loans)
{
    if (loans->used > 1) {
        loans->copies.threads = 64 - __builtin_clzll(loans->used);
#pragma omp parallel if (tt_words_in(&loans->copies.real) >= PARALLEL_WORDS)
        tt_copies_merge(&loans->copies);
    }
}
