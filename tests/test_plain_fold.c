/* The CPU's fold of a page gives the bits of the fold of each place. */
#include "tally/store/plain_fold.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { PAGES = 4, PLACES = PAGES * TT_PAGE_WORDS };

typedef struct sums {
    tt_word open[PLACES], totals[PLACES], squares[PLACES];
    uint64_t range;
} sums;

static tt_pass fold_of(sums *held)
{
    const tt_sums doubles = {
        .plane_words = PLACES, .planes = 1, .digits = 1, .range = &held->range};
    tt_pass pass = {.kind = TT_PASS_FOLD, .count = PLACES, .histories = 7};
    tt_sums *all = pass.store.sums;
    all[TT_OPEN_SUM] = all[TT_TOTAL] = all[TT_SQUARES] = doubles;
    all[TT_OPEN_SUM].words = held->open;
    all[TT_TOTAL].words = held->totals;
    all[TT_SQUARES].words = held->squares;
    pass.target = pass.store;
    return pass;
}

/* Half of the places score, with either sign; the last page never does. */
static void score_batch(sums *held, unsigned short seed[3])
{
    for (int place = 0; place < PLACES - TT_PAGE_WORDS; place++) {
        held->open[place].real = erand48(seed) < 0.5 ? 0 : erand48(seed) - 0.25;
    }
}

static void expect_same_fold(sums *held)
{
    sums expected = *held;
    tt_pass by_place = fold_of(&expected);
    by_place.count--; /* a place that never scores */
    assert_false(tt_is_plain_fold(&by_place));
    assert_int_equal(tt_run_pass(&by_place, TT_HOST, NULL, NULL), TT_OK);
    const tt_pass pass = fold_of(held);
    assert_true(tt_is_plain_fold(&pass));
    assert_int_equal(tt_run_pass(&pass, TT_HOST, NULL, NULL), TT_OK);
    assert_memory_equal(held, &expected, sizeof expected);
}

static bool folds_at_once(sums copy, int page)
{
    const tt_pass pass = fold_of(&copy);
    return tt_fold_page(&pass, (int64_t)page * TT_PAGE_WORDS);
}

static void any_score_gives_the_same_bits(void **state)
{
    (void)state;
    static const double scores[] = {1, 5e-324, 1e130, -1e-130, 1e140, 1e-140, 1e200, -1e-200};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t n = 0; n < sizeof scores / sizeof *scores; n++) {
        sums held = {0};
        for (int batch = 0; batch < 3; batch++) {
            score_batch(&held, seed);
            if (batch == 1) {
                held.open[TT_PAGE_WORDS + 5].real = scores[n];
                assert_int_equal(folds_at_once(held, 1), n < 4);
            }
            assert_true(folds_at_once(held, 0));
            expect_same_fold(&held);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_score_gives_the_same_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
