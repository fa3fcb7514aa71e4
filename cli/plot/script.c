#include "cli/plot/script.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A logarithmic scale is numbered at powers of ten, so it must span two. */
enum { LOGARITHMIC_RATIO = 100 };
enum { FAR_SPANS = 100, TITLE_DIGITS = 6, MAX_TICK_STEPS = 10 };

value_scale choose_scale(const picture *plot, double least, double most)
{
    const bool given = !isnan(plot->range[0]);
    const double low = given ? plot->range[0] : least;
    const double high = given ? plot->range[1] : most;
    const bool logarithmic = low > 0 && high >= LOGARITHMIC_RATIO * low * (1 - DBL_EPSILON);
    return given || logarithmic ? (value_scale){low, high, logarithmic}
                                : (value_scale){fmin(low, 0), fmax(high, 0), false};
}

/* The bytes of the UTF-8 character that starts here; 0 if it is none, or a control character. */
static int character_bytes(const unsigned char *text)
{
    if (*text < 0xc2 || *text > 0xf4) {
        return *text >= ' ' && *text < 0x7f;
    }
    const int bytes = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    for (int n = 1; n < bytes; n++) {
        if ((text[n] & 0xc0) != 0x80) {
            return 0;
        }
    }
    return bytes;
}

/* All but letters and digits go as octal escapes, which gnuplot turns into bytes only after it has
 * parsed the line. Its SVG terminal escapes an ampersand, unless "#x" follows. */
static void write_text(FILE *script, const picture *plot, const char *text)
{
    const bool svg = strcmp(plot->terminal, "svg") == 0;
    fputc('"', script);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int bytes = character_bytes(at);
        if (bytes == 0) {
            fputc(*at++ < ' ' ? ' ' : '?', script);
        } else if (svg && strncmp((const char *)at, "&#x", 3) == 0) {
            fputs("&\\0043x26\\0073", script);
            at++;
        } else {
            for (int n = 0; n < bytes; n++, at++) {
                fprintf(script, isalnum(*at) ? "%c" : "\\0%03o", *at);
            }
        }
    }
    fputc('"', script);
}

/* With the digits that it takes to show the width between them. */
static void write_bounds(FILE *script, double low, double high, const char *unit)
{
    const double widths = fmax(fabs(low), fabs(high)) / (high - low);
    const int digits = (int)fmin(fmax(TITLE_DIGITS, ceil(log10(widths)) + 2), DBL_DECIMAL_DIG);
    fprintf(script, "%.*g to %.*g %s", digits, low, digits, high, unit);
}

static void write_held_axis(FILE *script, const tt_view_axis *axis)
{
    const bool energy = strcmp(axis->name, "energy") == 0;
    const bool time = strcmp(axis->name, "time") == 0;
    if (strcmp(axis->name, "material") == 0) {
        axis->index == TT_ALL_GROUPS ? fputs("all material bins", script)
                                     : fprintf(script, "material %.0f", axis->low);
        return;
    }
    if (axis->low == axis->high) {
        fprintf(script, "%s = %.10g %s", axis->name, axis->low, axis->unit);
        return;
    }
    if (!energy) {
        fprintf(script, "%s from ", axis->name);
    }
    write_bounds(script, axis->low, axis->high, axis->unit);
    if (axis->index == TT_ALL_GROUPS) {
        fputs(time ? " (all bins)" : " (all groups)", script);
    } else {
        fprintf(script, " (%s %" PRId64 ")",
                energy ? "group"
                : time ? "bin"
                       : "index",
                axis->index);
    }
}

/* The title, then where the view lies, with two axes to a line. */
static void write_heading(FILE *script, const picture *plot)
{
    const tt_view *view = &plot->view;
    fputs("heading = ", script);
    write_text(script, plot, plot->title ? plot->title : plot->source);
    fputs(plot->title ? ".\"\\n" : ".\": ", script);
    for (int n = 0; view->varying + n < view->axis_count; n++) {
        fputs(n == 0 ? "" : n % 2 ? ", " : ",\\n", script);
        write_held_axis(script, &view->axes[view->varying + n]);
    }
    if (view->mesh_kind == TT_TETRAHEDRAL && view->axes[view->varying].index >= 0) {
        fprintf(script, " (cell %" PRId64 ")", view->axes[view->varying].index);
    }
    fputs("\"\n", script);
}

void start_script(FILE *script, const picture *plot, double width, double height, const char *per)
{
    fprintf(script, "set encoding utf8\nset terminal %s size %g,%g noenhanced background 'white'\n",
            plot->terminal, width, height);
    write_heading(script, plot);
    fputs("quantity = ", script);
    write_text(script, plot, plot->quantity);
    fputs(".' ('.", script);
    write_text(script, plot, plot->unit);
    fprintf(script, ".' per %s%s)'\n", plot->view.source_rate > 0 ? "second" : "source history",
            per);
    fputs("set tics out nomirror\nunset key\n", script);
}

/* Far from 0, ticks would differ only in digits that don't fit. They then count from a round
 * number nearby. */
static double choose_offset(double low, double high)
{
    const double span = high - low;
    if (!(span > 0) || fabs(low) < FAR_SPANS * span) {
        return 0;
    }
    const double step = pow(10, ceil(log10(span)));
    return step * round(low / step);
}

double write_axis(FILE *script, char axis, const tt_view_axis *span)
{
    const double offset = choose_offset(span->low, span->high);
    fprintf(script, "set %clabel '%s", axis, span->name);
    if (offset != 0) {
        fprintf(script, " %c %.15g", offset > 0 ? '-' : '+', fabs(offset));
    }
    fprintf(script, " (%s)'\nset %crange [%.16e:%.16e]\n", span->unit, axis, span->low - offset,
            span->high - offset);
    return offset;
}

static int longest_tick(double low, double high, double step)
{
    int longest = 0;
    for (int n = 0; n <= MAX_TICK_STEPS; n++) {
        const double tick = (ceil(low / step) + n) * step;
        const int length = tick <= high ? snprintf(NULL, 0, "%g", tick) : 0;
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* The least round step at which the ticks' texts stay apart. gnuplot pays them no heed. */
void write_ticks(FILE *script, double low, double high, double characters)
{
    const double span = high - low;
    const double multiples[] = {0.1, 0.2, 0.5, 1, 2, 5};
    const double decade = pow(10, floor(log10(span)));
    double step = decade;
    for (size_t n = 0; n < sizeof multiples / sizeof *multiples && multiples[n] * decade <= span;
         n++) {
        step = multiples[n] * decade;
        if (step * MAX_TICK_STEPS > span &&
            characters * step / span >= longest_tick(low, high, step) + 1) {
            break;
        }
    }
    fprintf(script, "set xtics %g\n", step);
}
