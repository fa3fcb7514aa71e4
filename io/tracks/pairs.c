#include "io/tracks/pairs.h"

#include "io/core.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const tt_pair *from, tt_pair *to, int64_t count, int shift)
{
    int64_t starts[DIGITS + 1] = {0};
    for (int64_t at = 0; at < count; at++) {
        starts[(from[at].key >> shift & (DIGITS - 1)) + 1]++;
    }
    for (int digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (int64_t at = 0; at < count; at++) {
        to[starts[from[at].key >> shift & (DIGITS - 1)]++] = from[at];
    }
}

tt_status tt_pairs_sort(tt_pair *pairs, int64_t count, tt_error *error)
{
    int64_t varying_bits = 0;
    bool sorted = true;
    for (int64_t at = 1; at < count; at++) {
        varying_bits |= pairs[at].key ^ pairs->key;
        sorted &= pairs[at].key >= pairs[at - 1].key;
    }
    if (sorted) {
        return TT_OK;
    }
    tt_pair *const spare = calloc(count, sizeof *spare);
    if (spare == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    bool in_spare = false;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift & (DIGITS - 1)) != 0) {
            sort_by_digit(in_spare ? spare : pairs, in_spare ? pairs : spare, count, shift);
            in_spare = !in_spare;
        }
    }
    if (in_spare) {
        memcpy(pairs, spare, count * sizeof *pairs);
    }
    free(spare);
    return TT_OK;
}
