/* A layer of the mesh in colours, beside its relative error. */
#include "cli/plot/script.h"

#include <math.h>
#include <string.h>

/* Viridis and magma: even in brightness, so that colour-blind readers lose nothing. */
#define VALUE_PALETTE "0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725'"
#define ERROR_PALETTE "0 '#fcdf9f', 1 '#fc8961', 2 '#b73779', 3 '#51127c', 4 '#000004'"

/* The characters that fit under a square panel, and the chords that stand for a full circle. */
enum { PANEL_CHARACTERS = 48, CHORDS_PER_TURN = 180, MAX_TRUE_ASPECT = 8 };

/* How a bin's two coordinates are laid on the page. */
typedef enum projection {
    AS_THEY_ARE,
    FROM_ABOVE, /* r and phi, as x and y */
    MERIDIAN,   /* r and theta, as the distance from the axis and z */
    OUTLINES    /* of tetrahedra where the plane cuts them */
} projection;

typedef struct map {
    const tt_view *view;
    projection projection;
    double shortening; /* of r, where a cone is seen from above */
    tt_view_axis axes[2];
    double offset[2];
    value_scale scale;
} map;

static map project(const picture *plot)
{
    const tt_view *view = &plot->view;
    const tt_view_axis *axes = view->axes;
    map page = {.view = view, .shortening = 1, .axes = {axes[0], axes[1]}};
    if (view->mesh_kind == TT_TETRAHEDRAL) {
        page.projection = OUTLINES;
        return page;
    }
    if (plot->unrolled || strcmp(axes[0].name, "r") != 0 || strcmp(axes[1].unit, "rad") != 0) {
        return page;
    }
    const bool from_above = strcmp(axes[1].name, "phi") == 0;
    page.projection = from_above ? FROM_ABOVE : MERIDIAN;
    if (from_above && view->mesh_kind == TT_SPHERICAL) {
        page.shortening = sin((axes[2].low + axes[2].high) / 2);
    }
    page.axes[0] = (tt_view_axis){from_above ? "x" : "distance from the axis", "cm", 0, NAN, NAN};
    page.axes[1] = (tt_view_axis){from_above ? "y" : "z", "cm", 0, NAN, NAN};
    return page;
}

static int count_chords(const tt_view_bin *bin)
{
    return (int)ceil(fmin(fmax(bin->width[1] / (2 * M_PI), 1e-9), 1) * CHORDS_PER_TURN);
}

static int count_corners(const tt_view_bin *bin)
{
    return 2 * (count_chords(bin) + 1);
}

/* A sector's outline runs out along its outer arc and back along the inner. */
static void find_corner(const map *page, const tt_view_bin *bin, int corner, double point[2])
{
    const int chords = count_chords(bin);
    const bool outer = corner <= chords;
    const int step = outer ? corner : 2 * chords + 1 - corner;
    const double r = page->shortening * (bin->middle[0] + (outer ? 0.5 : -0.5) * bin->width[0]);
    const double angle = bin->middle[1] + ((double)step / chords - 0.5) * bin->width[1];
    const double *origin = page->view->origin;
    point[0] = page->projection == MERIDIAN ? r * sin(angle) : origin[0] + r * cos(angle);
    point[1] =
        page->projection == MERIDIAN ? origin[2] + r * cos(angle) : origin[1] + r * sin(angle);
}

static void span_sectors(map *page)
{
    for (int64_t n = 0; n < page->view->count; n++) {
        const tt_view_bin *bin = &page->view->bins[n];
        for (int corner = 0; corner < count_corners(bin); corner++) {
            double point[2];
            find_corner(page, bin, corner, point);
            for (int a = 0; a < 2; a++) {
                page->axes[a].low = fmin(page->axes[a].low, point[a]);
                page->axes[a].high = fmax(page->axes[a].high, point[a]);
            }
        }
    }
}

static void write_axes(FILE *script, map *page)
{
    const tt_view_axis *axes = page->axes;
    page->offset[0] = write_axis(script, 'x', &axes[0]);
    page->offset[1] = write_axis(script, 'y', &axes[1]);
    const double aspect = (axes[1].high - axes[1].low) / (axes[0].high - axes[0].low);
    double characters = PANEL_CHARACTERS;
    if (strcmp(axes[0].unit, axes[1].unit) == 0 && fmax(aspect, 1 / aspect) < MAX_TRUE_ASPECT) {
        fputs("set size ratio -1\n", script);
        characters /= fmax(aspect, 1);
    }
    write_ticks(script, axes[0].low - page->offset[0], axes[0].high - page->offset[0], characters);
}

static double percent_error(const map *page, const tt_view_bin *bin)
{
    return page->view->has_errors && bin->value != 0 ? 100 * bin->deviation / fabs(bin->value) : 0;
}

/* Each line has x, y, the value and its error; that of a box, its half widths too. */
static void write_bin(FILE *script, const map *page, const tt_view_bin *bin)
{
    char colours[64];
    snprintf(colours, sizeof colours, "%.6g %.4g",
             fmin(fmax(bin->value, page->scale.low), page->scale.high), percent_error(page, bin));
    if (page->projection == AS_THEY_ARE) {
        fprintf(script, "%.15g %.15g %s %.9g %.9g\n", bin->middle[0] - page->offset[0],
                bin->middle[1] - page->offset[1], colours, bin->width[0] / 2, bin->width[1] / 2);
        return;
    }
    const bool is_outlined = page->projection == OUTLINES;
    for (int corner = 0; corner < (is_outlined ? 4 : count_corners(bin)); corner++) {
        double point[2];
        if (is_outlined) {
            memcpy(point, bin->outline[corner], sizeof point);
        } else {
            find_corner(page, bin, corner, point);
        }
        fprintf(script, "%.9g %.9g %s\n", point[0] - page->offset[0], point[1] - page->offset[1],
                colours);
    }
    fputc('\n', script);
}

static void write_panel(FILE *script, const map *page, const char *palette, int column)
{
    const bool boxes = page->projection == AS_THEY_ARE;
    fprintf(script, "set palette defined (%s)\n", palette);
    fprintf(script, "plot $bins using 1:2:%s%d with %s linecolor palette\n", boxes ? "5:6:" : "",
            column, boxes ? "boxxyerror" : "filledcurves closed");
}

void write_map(FILE *script, const picture *plot)
{
    const tt_view *view = &plot->view;
    map page = project(plot);
    if (page.projection == FROM_ABOVE || page.projection == MERIDIAN) {
        span_sectors(&page);
    }
    double least = INFINITY;
    double most = -INFINITY;
    double worst_error = 0;
    for (int64_t n = 0; n < view->count; n++) {
        least = fmin(least, view->bins[n].value);
        most = fmax(most, view->bins[n].value);
        worst_error = fmax(worst_error, percent_error(&page, &view->bins[n]));
    }
    page.scale = choose_scale(plot, least, most);

    const int panels = 1 + view->has_errors;
    start_script(script, plot, plot->width * panels, plot->height, "");
    write_axes(script, &page);
    fputs("$bins << END\n", script);
    for (int64_t n = 0; n < view->count; n++) {
        write_bin(script, &page, &view->bins[n]);
    }
    fputs("END\nset style fill solid 1 border\nset format cb '%g'\n", script);
    fprintf(script, "set multiplot layout 1,%d title heading.\"%s%swhite: no score%s\"\n", panels,
            page.shortening < 1 ? ", seen along z" : "", panels == 1 ? "\\n" : "; ",
            view->sums_groups ? "; a sum of bins has no known error" : "");
    fprintf(script, "%sset cbrange [%.9e:%.9e]\nset title quantity\n",
            page.scale.logarithmic ? "set logscale cb\n" : "", page.scale.low, page.scale.high);
    write_panel(script, &page, VALUE_PALETTE, 3);
    if (view->has_errors) {
        fprintf(script, "unset logscale cb\nset cbrange [0:%.4g]\n",
                worst_error > 0 ? fmin(worst_error, 100) : 1);
        fputs("set title 'relative error (%)'\n", script);
        write_panel(script, &page, ERROR_PALETTE, 4);
    }
    fputs("unset multiplot\n", script);
}
