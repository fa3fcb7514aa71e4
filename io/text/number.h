/* Doubles from and to text, independent of the locale. */
#ifndef TT_IO_TEXT_NUMBER_H
#define TT_IO_TEXT_NUMBER_H

#include "core/qualifiers.h"

#include <stdbool.h>

/* The most characters that tt_number_write writes. */
enum { TT_NUMBER_WIDTH = 24 };

TT_BEGIN_C
/* Reads the plain number that the text starts with. Returns its end, or NULL if there is none. */
const char *tt_number_prefix(const char *start, const char *end, char decimal_mark, double *value);
/* Whether the whole text is a number: plain, with a plus sign, or Fortran's 1.0D+03 or 1.0-100. */
bool tt_number_read(const char *start, const char *end, char decimal_mark, double *value);
/* Writes the shortest text that reads back as the same bits, and returns its end. */
char *tt_number_write(char *text, double value);
TT_END_C

#endif
