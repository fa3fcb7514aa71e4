/* What a result records of how its scores were weighed: the rule that joins a response's points,
 * the particles of its rows, and the source rate. */
#ifndef TT_IO_RESULTS_SCALING_H
#define TT_IO_RESULTS_SCALING_H

#include "io/hdf5.h"

/* Whether any of them is other than the default, which is all that release 1.0 knows. */
bool tt_has_scaling(const tt_tally_details *details);
/* The attributes of the root. */
void tt_scaling_write(const tt_tally_details *details, tt_hdf5 *file);
bool tt_scaling_read(hid_t root, tt_tally_details *details);
/* For two tallies with these responses, like tt_options_difference. The rate is not in the sums. */
const char *tt_scaling_difference(const tt_tally_options *options, const tt_tally_details *a,
                                  const tt_tally_details *b);
/* "1e+08 a second", or "none". */
const char *tt_rate_text(double rate, char text[48]);

#endif
