/* Numbers as text, fast and whatever the locale. */
#ifndef TT_IO_DIGITS_H
#define TT_IO_DIGITS_H

#include "io/core.h"

#include <stdint.h>

enum { TT_MAX_DIGITS = 24 }; /* the most characters that a number takes */

TT_BEGIN_C
/* These return the end of the text, and add no terminator. A double gets the fewest digits that
 * read back as the same bits. */
char *tt_put_double(char *text, double value);
char *tt_put_integer(char *text, int64_t value);
TT_END_C

#endif
