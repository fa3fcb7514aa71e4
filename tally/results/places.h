/* Finding a bin's sums in a store on the host. */
#ifndef TT_TALLY_RESULTS_PLACES_H
#define TT_TALLY_RESULTS_PLACES_H

#include "tally/bins/layout.h"
#include "tally/store/passes.h"

/* Where a bin's column lies, or -1 if it has never scored. */
int64_t tt_place_of_bin(const tt_layout *layout, const tt_pages *pages, int64_t address,
                        int column);
/* The sum at a place. Notes an overflow if it is not finite. */
double tt_value_at(const tt_sums *sums, int64_t place);
tt_status tt_check_bins(const tt_layout *layout, int64_t count, const int64_t *bins,
                        tt_error *error);

#endif
