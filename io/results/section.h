/* Where a tetrahedron meets a plane, a line or a point, each parallel to the axes. */
#ifndef TT_IO_RESULTS_SECTION_H
#define TT_IO_RESULTS_SECTION_H

#include "io/results/tetrahedra.h"

/* A coordinate that is held counts as a little above its value, so that a plane in a face cuts just
 * one of its two cells. */
typedef struct tt_probe {
    bool is_held[3];
    bool is_below[3]; /* a little below it instead */
    double point[3];
} tt_probe;

/* In the coordinates that vary. */
typedef struct tt_section {
    double outline[4][2]; /* with a plane; a triangle repeats its last corner */
    double low[2], high[2];
} tt_section;

/* False if they do not meet, or only in less than the probe's own dimensions. */
bool tt_section_find(const double corners[TT_CORNER_VALUES], const tt_probe *probe,
                     tt_section *section);

#endif
