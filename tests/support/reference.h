/* A slow tally that shares no code or method with the library: it cuts a segment at every whole
 * surface of the mesh, in long double, and looks up the middle of each piece with libm.
 * It has no edge rule, so it is for segments in general position. */
#ifndef TT_TESTS_REFERENCE_H
#define TT_TESTS_REFERENCE_H

#include "tests/support/bins.h"

/* Weight times length by voxel, of host segments. */
bin_values reference_tally(const tt_mesh *mesh, const tt_buffer *segments);

#endif
