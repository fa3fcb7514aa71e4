#include "io/digits.h"

#include <charconv>

char *tt_put_double(char *text, double value)
{
    return std::to_chars(text, text + TT_MAX_DIGITS, value).ptr;
}

char *tt_put_integer(char *text, int64_t value)
{
    return std::to_chars(text, text + TT_MAX_DIGITS, value).ptr;
}
