#include "io/text/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstring>

// The whole parser is inlined: this is where reading text spends its time.
__attribute__((flatten)) const char *tt_number_prefix(const char *start, const char *end,
                                                      char decimal_mark, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(start, end, *value, options);
    // Out of range is no failure here: the value is then zero or infinite.
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

bool tt_number_read(const char *start, const char *end, char decimal_mark, double *value)
{
    if (end - start > 1 && start[0] == '+' && start[1] != '-') {
        start++;
    }
    const char *rest = tt_number_prefix(start, end, decimal_mark, value);
    if (rest == nullptr || rest == end) {
        return rest == end;
    }
    const bool lettered = *rest == 'D' || *rest == 'd';
    const bool bare = (*rest == '+' || *rest == '-') && end - rest == 4 &&
                      memchr(start, decimal_mark, rest - start) != nullptr;
    char plain[128];
    if ((!lettered && !bare) || end - start >= static_cast<ptrdiff_t>(sizeof plain)) {
        return false;
    }
    char *plain_end = std::copy(start, rest, plain);
    *plain_end++ = 'e';
    plain_end = std::copy(lettered ? rest + 1 : rest, end, plain_end);
    return tt_number_prefix(plain, plain_end, decimal_mark, value) == plain_end;
}
