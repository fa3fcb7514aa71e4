#include "cli/plot/script.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Viridis and magma: even in brightness, so that colour-blind readers lose nothing. */
#define VALUE_PALETTE "0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725'"
#define ERROR_PALETTE "0 '#fcdf9f', 1 '#fc8961', 2 '#b73779', 3 '#51127c', 4 '#000004'"

/* A logarithmic bar is numbered at powers of ten, so it must span two. */
enum { LOGARITHMIC_RATIO = 100 };
enum { MAX_TRUE_ASPECT = 8, FAR_SPANS = 100, TITLE_DIGITS = 6 };
/* The characters that fit under a square panel, and the most steps between its ticks. */
enum { PANEL_CHARACTERS = 48, MAX_TICK_STEPS = 10 };

typedef struct extremes {
    double low[2], high[2];
    double offset[2]; /* what the ticks count from */
    double least, most, worst_error;
} extremes;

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

static extremes find_extremes(const tt_slice *slice)
{
    extremes found = {.low = {INFINITY, INFINITY},
                      .high = {-INFINITY, -INFINITY},
                      .least = INFINITY,
                      .most = -INFINITY};
    for (int64_t n = 0; n < slice->count; n++) {
        const tt_slice_cell *cell = &slice->cells[n];
        for (int a = 0; a < 2; a++) {
            found.low[a] = fmin(found.low[a], cell->middle[a] - cell->width[a] / 2);
            found.high[a] = fmax(found.high[a], cell->middle[a] + cell->width[a] / 2);
        }
        found.least = fmin(found.least, cell->value);
        found.most = fmax(found.most, cell->value);
        found.worst_error = fmax(found.worst_error, cell->relative_error);
    }
    for (int a = 0; a < 2; a++) {
        found.offset[a] = choose_offset(found.low[a], found.high[a]);
    }
    return found;
}

/* Inside single quotes gnuplot expands nothing; only a quote or a line end could end them. */
static void set_text(FILE *script, const char *variable, const char *text)
{
    fprintf(script, "%s = '", variable);
    for (; *text; text++) {
        if (*text == '\'') {
            fputc('\'', script);
        }
        fputc((unsigned char)*text < ' ' ? ' ' : *text, script);
    }
    fputs("'\n", script);
}

static void write_cells(FILE *script, const tt_slice *slice, const double *offset)
{
    fputs("$cells << END\n", script);
    for (int64_t n = 0; n < slice->count; n++) {
        const tt_slice_cell *cell = &slice->cells[n];
        fprintf(script, "%.15g %.15g %.9g %.9g %.6g %.4g\n", cell->middle[0] - offset[0],
                cell->middle[1] - offset[1], cell->width[0] / 2, cell->width[1] / 2, cell->value,
                100 * cell->relative_error);
    }
    fputs("END\n", script);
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
static double choose_tick_step(double low, double high, double characters)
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
    return step;
}

static void write_axes(FILE *script, const tt_slice *slice, const extremes *range)
{
    for (int a = 0; a < 2; a++) {
        const char axis = a == 0 ? 'x' : 'y';
        const double offset = range->offset[a];
        fprintf(script, "set %clabel '%s", axis, slice->coordinate[a]);
        if (offset != 0) {
            fprintf(script, " %c %.15g", offset > 0 ? '-' : '+', fabs(offset));
        }
        fprintf(script, " (%s)'\nset %crange [%.17g:%.17g]\n", slice->unit[a], axis,
                range->low[a] - offset, range->high[a] - offset);
    }
    const double aspect = (range->high[1] - range->low[1]) / (range->high[0] - range->low[0]);
    double characters = PANEL_CHARACTERS;
    if (strcmp(slice->unit[0], slice->unit[1]) == 0 && fmax(aspect, 1 / aspect) < MAX_TRUE_ASPECT) {
        fputs("set size ratio -1\n", script);
        characters /= fmax(aspect, 1);
    }
    fprintf(script, "set xtics %g\n",
            choose_tick_step(range->low[0] - range->offset[0], range->high[0] - range->offset[0],
                             characters));
    fputs("set tics out nomirror\nunset key\nset style fill solid 1 border\n", script);
}

/* With the digits that it takes to show the width between them. */
static void write_bounds(FILE *script, double low, double high, const char *unit)
{
    const double widths = fmax(fabs(low), fabs(high)) / (high - low);
    const int digits = (int)fmin(fmax(TITLE_DIGITS, ceil(log10(widths)) + 2), DBL_DECIMAL_DIG);
    fprintf(script, "%.*g to %.*g %s", digits, low, digits, high, unit);
}

static void start_panels(FILE *script, const tt_slice *slice)
{
    fprintf(script, "set multiplot layout 1,%d title source.': %s from ", 1 + slice->has_errors,
            slice->coordinate[2]);
    write_bounds(script, slice->low, slice->high, slice->unit[2]);
    fprintf(script, " (index %" PRId64 ")", slice->index);
    if (!isnan(slice->energy_low)) {
        fputs(", ", script);
        write_bounds(script, slice->energy_low, slice->energy_high, "eV");
        fprintf(script, " (group %" PRId64 ")", slice->group);
    }
    fputs("; white: no score'\n", script);
}

static const char *unit_of(const char *quantity)
{
    if (strcasecmp(quantity, "track_length") == 0) {
        return "cm";
    }
    return strcasecmp(quantity, "flux") == 0 ? "1/cm²" : "response/cm²";
}

void write_script(FILE *script, const picture *plot)
{
    const tt_slice *slice = &plot->slice;
    const extremes range = find_extremes(slice);
    fprintf(script, "set encoding utf8\nset terminal %s size %g,%g noenhanced background 'white'\n",
            plot->terminal, plot->width * (1 + slice->has_errors), plot->height);
    set_text(script, "source", plot->source);
    set_text(script, "quantity", plot->quantity);
    write_cells(script, slice, range.offset);
    write_axes(script, slice, &range);
    start_panels(script, slice);

    const bool logarithmic = range.least > 0 && range.most > LOGARITHMIC_RATIO * range.least;
    fprintf(script, "%sset cbrange [%.6g:%.6g]\n", logarithmic ? "set logscale cb\n" : "",
            logarithmic ? range.least : fmin(range.least, 0), fmax(range.most, 0));
    fprintf(script, "set title quantity.' (%s per source history)'\n", unit_of(plot->quantity));
    fputs("set format cb '%g'\nset palette defined (" VALUE_PALETTE ")\n"
          "plot $cells using 1:2:3:4:5 with boxxyerror linecolor palette\n",
          script);
    if (slice->has_errors) {
        fprintf(script, "unset logscale cb\nset cbrange [0:%.4g]\n",
                range.worst_error > 0 ? 100 * fmin(range.worst_error, 1) : 1);
        fputs("set title 'relative error (%)'\nset palette defined (" ERROR_PALETTE ")\n"
              "plot $cells using 1:2:3:4:6 with boxxyerror linecolor palette\n",
              script);
    }
    fputs("unset multiplot\n", script);
}
