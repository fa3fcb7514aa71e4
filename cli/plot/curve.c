/* A profile or a spectrum: a step for each bin, with a bar of one standard deviation each way. */
#include "cli/plot/script.h"

#include <math.h>

#define CURVE_COLOUR "'#3b528b'"

enum { PANEL_CHARACTERS = 70, LOGARITHMIC_SPAN = 100, UNEVEN_WIDTHS = 10 };

typedef struct curve {
    const picture *plot;
    spectrum_measure measure;
    bool logarithmic; /* along x */
    double left, offset;
} curve;

typedef struct step {
    double low, high, value, deviation;
} step;

static step step_of(const curve *line, int64_t n)
{
    const tt_view *view = &line->plot->view;
    const tt_view_bin *bin = &view->bins[n];
    /* The first edge may be so far below the second that middle and width have lost it. */
    const double low = n == 0 ? view->axes[0].low : bin->middle[0] - bin->width[0] / 2;
    const double divisor = line->measure == PER_LETHARGY ? log1p(bin->width[0] / low)
                           : line->measure == PER_GROUP  ? 1
                                                         : bin->width[0];
    return (step){fmax(low, line->left), bin->middle[0] + bin->width[0] / 2, bin->value / divisor,
                  view->has_errors ? bin->deviation / divisor : 0};
}

/* With room around the values and their bars, though a bar may run off a logarithmic scale. */
static value_scale scale_curve(const curve *line)
{
    double least = INFINITY;
    double lowest_bar = INFINITY;
    double most = -INFINITY;
    for (int64_t n = 0; n < line->plot->view.count; n++) {
        const step bin = step_of(line, n);
        least = fmin(least, bin.value);
        lowest_bar = fmin(lowest_bar, bin.value - bin.deviation);
        most = fmax(most, bin.value + bin.deviation);
    }
    value_scale scale = choose_scale(line->plot, least < 0 ? lowest_bar : least, most);
    if (isnan(line->plot->range[0])) {
        scale.low *= scale.logarithmic ? 0.5 : 1.05;
        scale.high *= scale.logarithmic ? 2 : 1.05;
    }
    return scale;
}

/* Tetrahedra along a line have any numbers, so there it is the ends that tell. */
static bool follows_gap(const curve *line, int64_t n)
{
    const tt_view *view = &line->plot->view;
    if (view->mesh_kind == TT_TETRAHEDRAL) {
        const step bin = step_of(line, n);
        return bin.low - step_of(line, n - 1).high > 1e-9 * (bin.high - line->left);
    }
    return view->bins[n].index[0] != view->bins[n - 1].index[0] + 1;
}

/* The steps break where a bin has no score. */
static void write_data(FILE *script, const curve *line, const value_scale *scale)
{
    const tt_view *view = &line->plot->view;
    const double below = scale->logarithmic ? scale->low / 2 : -INFINITY;
    fputs("$steps << END\n", script);
    for (int64_t n = 0; n < view->count; n++) {
        const step bin = step_of(line, n);
        const double value = fmax(bin.value, below);
        const bool gap = n > 0 && follows_gap(line, n);
        fprintf(script, "%s%.15g %.9g\n%.15g %.9g\n", gap ? "\n" : "", bin.low - line->offset,
                value, bin.high - line->offset, value);
    }
    fputs("END\n$bars << END\n", script);
    for (int64_t n = 0; n < view->count; n++) {
        const step bin = step_of(line, n);
        const double middle =
            line->logarithmic ? sqrt(bin.low) * sqrt(bin.high) : (bin.low + bin.high) / 2;
        fprintf(script, "%.15g %.9g %.9g %.9g\n", middle - line->offset, fmax(bin.value, below),
                fmax(bin.value - bin.deviation, below), fmax(bin.value + bin.deviation, below));
    }
    fputs("END\n", script);
}

static void write_curve(FILE *script, curve *line)
{
    static const char *const widths[] = {[PER_LETHARGY] = " and unit lethargy",
                                         [PER_EV] = " and eV",
                                         [PER_GROUP] = "",
                                         [PER_SECOND] = " and s of flight"};
    const picture *plot = line->plot;
    start_script(script, plot, 1.25 * plot->width, plot->height, widths[line->measure]);
    tt_view_axis along = plot->view.axes[0];
    along.low = line->left;
    line->offset = write_axis(script, 'x', &along);
    if (line->logarithmic) {
        fputs("set logscale x\n", script);
    } else {
        write_ticks(script, along.low - line->offset, along.high - line->offset, PANEL_CHARACTERS);
    }
    const value_scale scale = scale_curve(line);
    write_data(script, line, &scale);
    fprintf(script, "%sset yrange [%.9e:%.9e]\n", scale.logarithmic ? "set logscale y\n" : "",
            scale.low, scale.high);
    fprintf(script, "set title heading.\"\\n%s\"\n",
            plot->view.has_errors    ? "bars: one standard deviation"
            : plot->view.sums_groups ? "a sum of bins has no known error"
                                     : "one batch, so no known error");
    /* gnuplot blanks a box around each point, which would hide a short bar; 0 does not stop it. */
    fputs("set ylabel quantity\nset format '%g'\nset grid linecolor '#dddddd' linetype 1\n"
          "set clip two\nset errorbars 0.5\nset pointintervalbox 1e-3\n"
          "plot $steps with lines linewidth 1.5 linecolor " CURVE_COLOUR,
          script);
    fputs(plot->view.has_errors
              ? ", $bars using 1:2:3:4 with yerrorbars pointtype 0 linecolor 'black'\n"
              : "\n",
          script);
}

void write_line(FILE *script, const picture *plot)
{
    curve line = {.plot = plot, .measure = PER_GROUP, .left = plot->view.axes[0].low};
    write_curve(script, &line);
}

/* On a logarithmic axis, a bin that starts at 0 shows its last decade. */
static void write_filter(FILE *script, const picture *plot, bool may_be_logarithmic)
{
    const tt_view_axis *along = &plot->view.axes[0];
    const double first_high = along->low + plot->view.bins[0].width[0];
    const double left = along->low > 0 ? along->low : first_high / 10;
    const bool logarithmic =
        may_be_logarithmic && left > 0 && along->high > LOGARITHMIC_SPAN * left;
    curve line = {.plot = plot,
                  .measure = plot->measure,
                  .logarithmic = logarithmic,
                  .left = logarithmic ? left : along->low};
    write_curve(script, &line);
}

void write_spectrum(FILE *script, const picture *plot)
{
    write_filter(script, plot, true);
}

/* Even bins keep an even axis. */
void write_time_profile(FILE *script, const picture *plot)
{
    const tt_view *view = &plot->view;
    write_filter(script, plot,
                 view->axes[0].low >= 0 &&
                     view->bins[view->count - 1].width[0] > UNEVEN_WIDTHS * view->bins[0].width[0]);
}
