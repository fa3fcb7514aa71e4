/* The gnuplot script that draws a slice. */
#ifndef TT_CLI_PLOT_SCRIPT_H
#define TT_CLI_PLOT_SCRIPT_H

#include "cli/command.h"

typedef struct picture {
    const char *terminal; /* gnuplot's name for the format */
    double width, height; /* of one panel, in the terminal's units */
    const char *source, *quantity;
    tt_slice slice;
} picture;

/* The script holds its data, and sends the picture to standard output. */
void write_script(FILE *script, const picture *plot);

#endif
