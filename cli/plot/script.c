#include "cli/plot/script.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Viridis and magma: even in brightness, so that colour-blind readers lose nothing. */
#define VALUE_PALETTE "0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725'"
#define ERROR_PALETTE "0 '#fcdf9f', 1 '#fc8961', 2 '#b73779', 3 '#51127c', 4 '#000004'"

enum { LOGARITHMIC_RATIO = 20, MAX_TRUE_ASPECT = 8 };

typedef struct extremes {
    double low[2], high[2];
    double least, most, worst_error;
} extremes;

static extremes find_extremes(const tt_slice *slice)
{
    extremes found = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, INFINITY, -INFINITY, 0};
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

static void write_cells(FILE *script, const tt_slice *slice)
{
    fputs("$cells << END\n", script);
    for (int64_t n = 0; n < slice->count; n++) {
        const tt_slice_cell *cell = &slice->cells[n];
        fprintf(script, "%.15g %.15g %.9g %.9g %.6g %.4g\n", cell->middle[0], cell->middle[1],
                cell->width[0] / 2, cell->width[1] / 2, cell->value, 100 * cell->relative_error);
    }
    fputs("END\n", script);
}

static void write_axes(FILE *script, const tt_slice *slice, const extremes *range)
{
    for (int a = 0; a < 2; a++) {
        const char axis = a == 0 ? 'x' : 'y';
        fprintf(script, "set %clabel '%s (%s)'\nset %crange [%.17g:%.17g]\n", axis,
                slice->coordinate[a], slice->unit[a], axis, range->low[a], range->high[a]);
    }
    const double aspect = (range->high[1] - range->low[1]) / (range->high[0] - range->low[0]);
    if (strcmp(slice->unit[0], slice->unit[1]) == 0 && fmax(aspect, 1 / aspect) < MAX_TRUE_ASPECT) {
        fputs("set size ratio -1\n", script);
    }
    fputs("set tics out nomirror\nunset key\nset style fill solid 1 border\n", script);
}

static void start_panels(FILE *script, const tt_slice *slice)
{
    fprintf(script,
            "set multiplot layout 1,%d title source.': %s from %.6g to %.6g %s (index %" PRId64 ")",
            1 + slice->has_errors, slice->coordinate[2], slice->low, slice->high, slice->unit[2],
            slice->index);
    if (!isnan(slice->energy_low)) {
        fprintf(script, ", %.6g to %.6g eV (group %" PRId64 ")", slice->energy_low,
                slice->energy_high, slice->group);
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
    write_cells(script, slice);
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
