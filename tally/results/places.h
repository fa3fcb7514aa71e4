/* Finding a bin's sums in a store. */
#ifndef TT_TALLY_RESULTS_PLACES_H
#define TT_TALLY_RESULTS_PLACES_H

#include "core/segment.h"
#include "tally/bins/layout.h"
#include "tally/store/passes.h"

/* Where a bin's column lies, or -1 if it has never scored. */
TT_INLINE int64_t tt_place_of_bin(const tt_layout *layout, const tt_pages *pages, int64_t address,
                                  int column)
{
    address += column * layout->column_stride;
    return pages->table != NULL ? tt_place_of(pages, address, false) : address;
}

/* The sum at a place. Notes an overflow if it is not finite. */
TT_INLINE double tt_value_at(const tt_sums *sums, int64_t place)
{
    if (sums->words == NULL || place < 0 || tt_is_blank(sums, place)) {
        return 0;
    }
    int64_t state[TT_MOST_DIGITS];
    tt_load_state(sums, place, state);
    const double value = tt_value_of_state(sums, state);
    if (!tt_is_finite(value)) {
        tt_note_range(sums, TT_OVERFLOWED);
    }
    return value;
}

/* The address of a box's row along i, less the offset of i. */
TT_INLINE int64_t tt_address_of_box_row(const tt_layout *layout, const tt_box *box, int32_t group,
                                        int64_t row)
{
    return group * layout->group_stride + layout->offset[1][box->first[1] + row % box->count[1]] +
           layout->offset[2][box->first[2] + row / box->count[1]];
}

tt_box tt_box_or_whole(const tt_layout *layout, const tt_box *box);
tt_status tt_check_box(const tt_layout *layout, const tt_box *box, int32_t group, int32_t column,
                       tt_error *error);
tt_status tt_check_bins(const tt_layout *layout, int64_t count, const int64_t *bins,
                        tt_error *error);

#endif
