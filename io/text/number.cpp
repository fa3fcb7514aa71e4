#include "io/text/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstring>
#include <endian.h>

namespace
{

bool is_digit(char c)
{
    return static_cast<unsigned char>(c - '0') < 10;
}

constexpr uint64_t each_byte = UINT64_MAX / 0xff;

// Eight bytes of text, the first one lowest, with the digits as 0 to 9.
uint64_t load_digits(const char *text)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes) ^ '0' * each_byte;
}

// Its lowest set bit is in the first byte that is no digit.
uint64_t other_bytes(uint64_t bytes)
{
    return (bytes | (bytes + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
}

// Appends the digits among eight bytes, up to the first other byte, with no branch on their count.
// Returns that count; at 8 the digits may go on, and nothing is appended.
int append_digits(const char *text, uint64_t *whole)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t bytes = load_digits(text);
    if (other_bytes(bytes) == 0) {
        return 8;
    }
    const int count = __builtin_ctzll(other_bytes(bytes)) / 8;
    // Leading zeros pad it to eight digits, which are joined in twos, fours and eights.
    bytes = bytes << (56 - 8 * count) << 8;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffff;
    *whole = *whole * powers[count] + static_cast<uint32_t>(bytes * 10000 + (bytes >> 32));
    return count;
}

// Most files carry six digits. With up to 7 on each side of the mark and no exponent, a number is
// a quotient of two exact doubles, which one division rounds correctly. Null for any other text.
const char *read_short(const char *at, const char *end, char decimal_mark, double *value)
{
    static const double scales[2][8] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                        {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
    const int negative = at < end && *at == '-';
    const char *first = at += negative;
    uint64_t whole = 0;
    for (; at < end && is_digit(*at); at++) {
        whole = 10 * whole + (*at - '0');
    }
    if (at == first || at - first > 7) {
        return nullptr;
    }
    int decimals = 0;
    if (at < end && *at == decimal_mark) {
        decimals = end - at > 8 ? append_digits(at + 1, &whole) : 8;
        if (decimals == 8) {
            return nullptr;
        }
        at += 1 + decimals;
    }
    *value = static_cast<double>(static_cast<int64_t>(whole)) / scales[negative][decimals];
    return at < end && (*at == 'e' || *at == 'E') ? nullptr : at;
}

// The whole parser is inlined: this is where reading text spends its time.
__attribute__((flatten, noinline)) const char *read_any(const char *start, const char *end,
                                                        char decimal_mark, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(start, end, *value, options);
    // Out of range is no failure here: the value is then zero or infinite.
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

} // namespace

__attribute__((flatten)) const char *tt_number_prefix(const char *start, const char *end,
                                                      char decimal_mark, double *value)
{
    // A glance past the likely places of the mark spares long numbers the attempt.
    const bool is_long = end - start >= 14 && other_bytes(load_digits(start + 6)) == 0;
    const char *rest = is_long ? nullptr : read_short(start, end, decimal_mark, value);
    return rest != nullptr ? rest : read_any(start, end, decimal_mark, value);
}

__attribute__((flatten)) int tt_number_cells(tt_cells *cells, char decimal_mark, const int *slots,
                                             int count, double *values)
{
    const char *next = cells->next;
    const char *const end = cells->end;
    const char separator = cells->separator;
    int taken = 0;
    for (; taken < count && next != nullptr && slots[taken] >= 0 && separator != decimal_mark;
         taken++) {
        const char *rest =
            tt_number_prefix(tt_skip_spaces(next, end), end, decimal_mark, &values[slots[taken]]);
        if (rest == nullptr || (rest < end && *rest != separator)) {
            break;
        }
        next = rest < end ? rest + 1 : nullptr;
    }
    cells->next = next;
    return taken;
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
