/* The values of options. */
#include "cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *option_nth(const command_line *line, const char *name, int n)
{
    for (int i = 0; i < line->option_count; i++) {
        if (strcmp(line->options[i].name, name) == 0 && n-- == 0) {
            return line->options[i].value;
        }
    }
    return NULL;
}

const char *option_text(const command_line *line, const char *name)
{
    return option_nth(line, name, 0);
}

/* Like strtod, and also reads pi, 2pi, 2*pi and 3pi/2. */
static double read_real(const char *text, char **end)
{
    const double factor = strtod(text, end);
    const bool has_factor = *end != text;
    char *rest = *end + strspn(*end, has_factor ? " *" : " ");
    const double sign = !has_factor && *rest == '-' ? -1 : 1;
    rest += sign < 0;
    if (strncasecmp(rest, "pi", 2) != 0) {
        return factor;
    }
    *end = rest + 2;
    const double divisor = **end == '/' ? strtod(*end + 1, end) : 1;
    return (has_factor ? factor : sign) / divisor * M_PI;
}

bool parse_reals(const char *text, char separator, int64_t count, double *values)
{
    for (int64_t n = 0; n < count; n++) {
        char *end = NULL;
        values[n] = read_real(text, &end);
        if (end == text || !isfinite(values[n])) {
            return false;
        }
        end += strspn(end, " \t\r\n");
        if (*end != (n + 1 < count ? separator : '\0')) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

bool parse_whole(const char *text, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)text[0]) && *end == '\0') {
        return errno == 0;
    }
    /* Past 2^53 a double no longer tells neighbouring whole numbers apart. */
    double real = 0;
    if (!parse_reals(text, ',', 1, &real) || real < 0 || real > 0x1p53 || real != floor(real)) {
        return false;
    }
    *value = (uint64_t)real;
    return true;
}

tt_status option_count(const command_line *line, const char *name, int64_t min, int64_t max,
                       int64_t *value, tt_error *error)
{
    const char *text = option_text(line, name);
    if (text == NULL) {
        return TT_OK;
    }
    uint64_t whole = 0;
    if (!parse_whole(text, &whole) || whole > (uint64_t)max || (int64_t)whole < min) {
        return FAIL(error, TT_BAD_INPUT,
                    "--%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'", name,
                    min, max, text);
    }
    *value = (int64_t)whole;
    return TT_OK;
}

tt_status option_real(const command_line *line, const char *name, double *value, tt_error *error)
{
    const char *text = option_text(line, name);
    if (text != NULL && !parse_reals(text, ',', 1, value)) {
        return FAIL(error, TT_BAD_INPUT, "--%s needs a finite number such as 0.5, not '%s'", name,
                    text);
    }
    return TT_OK;
}

tt_status option_choice(const command_line *line, const char *name, const char *const *choices,
                        int *index, tt_error *error)
{
    const char *text = option_text(line, name);
    if (text == NULL) {
        return TT_OK;
    }
    char list[256] = "";
    for (int n = 0; choices[n] != NULL; n++) {
        if (strcasecmp(text, choices[n]) == 0) {
            *index = n;
            return TT_OK;
        }
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", n > 0 ? ", " : "", choices[n]);
    }
    return FAIL(error, TT_BAD_INPUT, "--%s needs one of %s, not '%s'", name, list, text);
}
