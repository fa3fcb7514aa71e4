/* Checking a tally's options, and keeping a copy of all that they point to. */
#ifndef TT_TALLY_OPTIONS_H
#define TT_TALLY_OPTIONS_H

#include "tracktally.h"

/* Free the copy whether or not copying succeeds. */
tt_status tt_options_copy(tt_tally_options *copy, const tt_tally_options *options, tt_error *error);
void tt_options_free(tt_tally_options *copy);
/* The same for details, which may be NULL. */
tt_status tt_details_copy(tt_tally_details *copy, const tt_tally_details *details,
                          const tt_tally_options *options, tt_error *error);
void tt_details_free(tt_tally_details *copy);
tt_status tt_check_source_rate(double rate, tt_error *error);

#endif
