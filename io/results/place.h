/* Whether two rows stand for the same place, energies and times, though a file may keep few digits.
 */
#ifndef TT_IO_RESULTS_PLACE_H
#define TT_IO_RESULTS_PLACE_H

#include "io/results/rows.h"

/* "meshes", the plural of a filter, or NULL. The tolerance is that of the scores. */
const char *tt_place_difference(tt_mesh_kind kind, const double *a, const double *b,
                                double relative_tolerance);

#endif
