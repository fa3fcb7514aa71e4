#include "io/text/units.h"

#include "io/core.h"
#include "io/text/cells.h"

/* 10^22 is the last power that a double holds exactly. */
enum { MAX_POWER = 22, KEPT_DIGITS = 15 };

static const tt_unit units[] = {
    {"um", TT_OF_LENGTH, -4, false},      {"\u00b5m", TT_OF_LENGTH, -4, false},
    {"\u03bcm", TT_OF_LENGTH, -4, false}, {"mm", TT_OF_LENGTH, -1, false},
    {"cm", TT_OF_LENGTH, 0, false},       {"m", TT_OF_LENGTH, 2, false},
    {"nm", TT_OF_LENGTH, -7, true},       {"km", TT_OF_LENGTH, 5, true},
    {"inch", TT_OF_LENGTH, 0, true},      {"eV", TT_OF_ENERGY, 0, false},
    {"keV", TT_OF_ENERGY, 3, false},      {"MeV", TT_OF_ENERGY, 6, false},
    {"GeV", TT_OF_ENERGY, 9, false},      {"TeV", TT_OF_ENERGY, 12, true},
    {"ns", TT_OF_TIME, -9, false},        {"us", TT_OF_TIME, -6, false},
    {"ms", TT_OF_TIME, -3, false},        {"s", TT_OF_TIME, 0, false}};

const tt_unit *tt_unit_find(tt_span name)
{
    static const tt_unit milli = {"meV", TT_OF_ENERGY, -3, true};
    if (name.end - name.start == 3 && memcmp(name.start, milli.name, 3) == 0) {
        return &milli;
    }
    for (size_t index = 0; index < sizeof units / sizeof *units; index++) {
        if (tt_cell_is(name, units[index].name)) {
            return &units[index];
        }
    }
    return NULL;
}

const tt_unit *tt_unit_of(tt_span name, tt_dimension dimension)
{
    const tt_unit *unit = tt_unit_find(name);
    return unit != NULL && unit->dimension == dimension && !unit->refused ? unit : NULL;
}

const char *tt_unit_choices(tt_dimension dimension)
{
    static const char *const choices[TT_DIMENSIONS] = {"um, mm, cm or m", "eV, keV, MeV or GeV",
                                                       "ns, us, ms or s"};
    return choices[dimension];
}

static double times_power(double value, int exponent)
{
    static const double powers[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    TT_ASSERT(exponent >= -MAX_POWER && exponent <= MAX_POWER);
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

/* A whole number times or over an exact power is rounded once, as a parser would round it. */
double tt_shift_decimal(double value, int exponent)
{
    if (fabs(value) > 1e-22 && fabs(value) < 1e15) {
        const int magnitude = (int)floor(ilogb(value) * (M_LN2 / M_LN10));
        const int decimals =
            (int)tt_min(KEPT_DIGITS - 1 - magnitude, MAX_POWER + tt_min(exponent, 0));
        const double digits = rint(times_power(value, decimals));
        if (times_power(digits, -decimals) == value) {
            return times_power(digits, exponent - decimals);
        }
    }
    return times_power(value, exponent);
}

static bool is_joint(char c)
{
    return c == '_' || c == '/' || tt_is_blank(c);
}

tt_heading tt_heading_split(tt_span text)
{
    const tt_heading whole = {.name = text, .unit = {text.end, text.end}};
    if (text.start == text.end) {
        return whole;
    }
    tt_heading parts = {.name = text, .bracketed = text.end[-1] == ')' || text.end[-1] == ']'};
    if (parts.bracketed) {
        const char *open =
            memrchr(text.start, text.end[-1] == ')' ? '(' : '[', text.end - text.start);
        if (open == NULL) {
            return whole;
        }
        parts.name.end = open;
        parts.unit = tt_trim((tt_span){open + 1, text.end - 1});
    } else {
        while (parts.name.end > text.start && !is_joint(parts.name.end[-1])) {
            parts.name.end--;
        }
        parts.unit = (tt_span){parts.name.end, text.end};
        if (parts.name.end == text.start || tt_unit_find(parts.unit) == NULL) {
            return whole;
        }
    }
    while (parts.name.end > text.start && is_joint(parts.name.end[-1])) {
        parts.name.end--;
    }
    return parts;
}
