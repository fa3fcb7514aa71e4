/* The gnuplot script that draws a view. It holds its data, and draws to standard output. */
#ifndef TT_CLI_PLOT_SCRIPT_H
#define TT_CLI_PLOT_SCRIPT_H

#include "cli/command.h"

typedef enum spectrum_measure { PER_LETHARGY, PER_EV, PER_GROUP, PER_SECOND } spectrum_measure;

typedef struct picture {
    const char *terminal; /* gnuplot's name for the format */
    double width, height; /* of one panel of a map, in the terminal's units */
    const char *source, *quantity;
    const char *unit;  /* of the quantity, less what it is per */
    const char *title; /* NULL: none */
    double range[2];   /* of the values; NaN: theirs */
    bool unrolled;
    spectrum_measure measure;
    tt_view view;
} picture;

void write_map(FILE *script, const picture *plot);
void write_line(FILE *script, const picture *plot);
void write_spectrum(FILE *script, const picture *plot);
void write_time_profile(FILE *script, const picture *plot);

/* ---- What those share ---- */

typedef struct value_scale {
    double low, high;
    bool logarithmic;
} value_scale;

/* The scale for values from `least` to `most`, unless the picture has a range of its own. */
value_scale choose_scale(const picture *plot, double least, double most);
/* Sets the terminal, and the variables `heading` and `quantity`; the latter has its unit. */
void start_script(FILE *script, const picture *plot, double width, double height, const char *per);
/* Sets the label and range of axis 'x' or 'y', and returns the number that it counts from. */
double write_axis(FILE *script, char axis, const tt_view_axis *span);
/* Sets x ticks whose texts stay apart in a panel that is so many characters wide. */
void write_ticks(FILE *script, double low, double high, double characters);

#endif
