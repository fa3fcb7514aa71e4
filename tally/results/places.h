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
tt_box tt_box_or_whole(const tt_layout *layout, const tt_box *box);
tt_status tt_check_box(const tt_layout *layout, const tt_box *box, int32_t group, int32_t column,
                       tt_error *error);
/* The address of a box's row along i, less the offset of i. */
int64_t tt_address_of_box_row(const tt_layout *layout, const tt_box *box, int32_t group,
                              int64_t row);
tt_status tt_check_bins(const tt_layout *layout, int64_t count, const int64_t *bins,
                        tt_error *error);

#endif
