/* The number by which a diagnosis names the history in each copy of a pass. */
#ifndef TT_TALLY_BINS_HISTORY_NUMBERS_H
#define TT_TALLY_BINS_HISTORY_NUMBERS_H

#include "core/qualifiers.h"

#include <stdint.h>

/* A history, and those after it, count on from a number. */
typedef struct tt_renumbering {
    int64_t history, number;
} tt_renumbering;

typedef struct tt_history_numbers {
    int64_t first;               /* the history in copy 0 */
    const tt_renumbering *steps; /* rising; histories before the first are their own numbers */
    int64_t count;
} tt_history_numbers;

/* How many of the steps start at or before a history. */
TT_INLINE int64_t tt_steps_up_to(const tt_renumbering *steps, int64_t count, int64_t history)
{
    int64_t first = 0;
    while (first < count) {
        const int64_t middle = first + (count - first) / 2;
        if (steps[middle].history <= history) {
            first = middle + 1;
        } else {
            count = middle;
        }
    }
    return first;
}

TT_INLINE int64_t tt_number_in_copy(const tt_history_numbers *numbers, int64_t copy)
{
    const int64_t history = numbers->first + copy;
    const int64_t step = tt_steps_up_to(numbers->steps, numbers->count, history) - 1;
    return step < 0 ? history
                    : numbers->steps[step].number + (history - numbers->steps[step].history);
}

#endif
