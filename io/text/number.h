/* Doubles from text, independent of the locale. */
#ifndef TT_IO_TEXT_NUMBER_H
#define TT_IO_TEXT_NUMBER_H

#include "io/core.h"
#include "io/text/cells.h"

#include <stdbool.h>
#include <stdint.h>

/* For limits that an int64_t can hold. */
static inline bool tt_is_whole(double value, double low, double high)
{
    return value >= low && value <= high && value == (double)(int64_t)value;
}

TT_BEGIN_C
/* Reads the plain number that the text starts with. Returns its end, or NULL if there is none. */
const char *tt_number_prefix(const char *start, const char *end, char decimal_mark, double *value);
/* Takes up to `count` cells into values[slots[n]], while each is the common kind: a plain number
 * and then the separator, with a slot of 0 or more. Returns how many it took. */
int tt_number_cells(tt_cells *cells, char decimal_mark, const int *slots, int count,
                    double *values);
/* Whether the whole text is a number: plain, with a plus sign, or Fortran's 1.0D+03 or 1.0-100. */
bool tt_number_read(const char *start, const char *end, char decimal_mark, double *value);
TT_END_C

#endif
