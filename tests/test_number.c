/* Numbers from text have the bits that strtod gives, whichever path reads them. */
#include "io/text/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static char *put_digits(char *at, unsigned *seed)
{
    for (int count = rand_r(seed) % 10; count > 0; count--) {
        *at++ = (char)('0' + rand_r(seed) % 10);
    }
    return at;
}

/* The copy has no terminator, so that a sanitizer sees any read past the end. */
static void expect_as_strtod(const char *text)
{
    char *expected_end = NULL;
    const double expected = strtod(text, &expected_end);
    const size_t size = strlen(text);
    char *copy = malloc(size);
    assert_non_null(copy);
    for (size_t n = 0; n < size; n++) {
        copy[n] = text[n];
    }
    double value = 0;
    const char *end = tt_number_prefix(copy, copy + size, '.', &value);
    assert_int_equal(end != NULL ? end - copy : 0, expected_end - text);
    if (end != NULL) {
        assert_memory_equal(&value, &expected, sizeof value);
    }
    free(copy);
}

static void random_decimals_match_strtod(void **state)
{
    (void)state;
    static const char *const tails[] = {"",         ",",           ",12345678", "e-3,00000",
                                        "E+22;000", "e,1234567",   "/12345678", ":12345678",
                                        ".5,12345", "\xb5,1234567"};
    unsigned seed = 1;
    for (int trial = 0; trial < 300000; trial++) {
        char text[64] = "-";
        char *at = put_digits(text + rand_r(&seed) % 2, &seed);
        if (rand_r(&seed) % 4 > 0 || at == text) {
            *at++ = '.';
            at = put_digits(at, &seed);
        }
        const char *tail = tails[rand_r(&seed) % (sizeof tails / sizeof *tails)];
        memcpy(at, tail, strlen(tail) + 1);
        expect_as_strtod(text);
    }
    expect_as_strtod("-0.0,12345678");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_decimals_match_strtod)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
